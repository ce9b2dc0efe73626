//! A program's stderr: its start goes to a file as it comes, and its end is kept for the verdict.

use std::{fs::File, io::Write};

use crate::support::text;

const TAIL_BYTES: usize = 16 << 10;
const SHOWN_LINES: usize = 8;
const SHOWN_CHARACTERS: usize = 200;

pub(super) struct Log {
    file: Option<File>,
    head_bytes: u64,
    total: u64,
    tail: Vec<u8>,
}

impl Log {
    /// The file never passes `most_bytes`.
    pub(super) fn new(file: Option<File>, most_bytes: u64) -> Log {
        const NOTE_BYTES: u64 = 64;
        Log { file, head_bytes: most_bytes - TAIL_BYTES as u64 - NOTE_BYTES, total: 0, tail: Vec::new() }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        let room = self.head_bytes.saturating_sub(self.total).min(bytes.len() as u64);
        self.write(&bytes[..room as usize]);
        self.total += bytes.len() as u64;
        self.tail.extend_from_slice(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    /// Adds the end to the file.
    pub(super) fn close(&mut self) {
        let unwritten = self.total.saturating_sub(self.head_bytes);
        let tail = std::mem::take(&mut self.tail);
        let kept = unwritten.min(tail.len() as u64);
        if unwritten > kept {
            self.write(format!("\n[{} bytes left out]\n", unwritten - kept).as_bytes());
        }
        self.write(&tail[tail.len() - kept as usize..]);
    }

    fn write(&mut self, bytes: &[u8]) {
        // A full disk costs the log, not the game.
        self.file.take_if(|file| file.write_all(bytes).is_err());
    }

    /// The last lines that are not blank, shortened and escaped.
    pub(super) fn last_lines(&self) -> Vec<String> {
        let lines = self
            .tail
            .rsplit(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
            .filter(|line| !line.is_empty());
        let shown = |line: &[u8]| {
            let start = &line[..line.len().min(4 * SHOWN_CHARACTERS + 1)];
            text::shorten(&text::escape_bytes(start), SHOWN_CHARACTERS)
        };
        let mut lines: Vec<String> = lines.take(SHOWN_LINES).map(shown).collect();
        lines.reverse();
        lines
    }
}
