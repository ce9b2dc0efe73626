//! Reads moves out of whatever a program writes, in bounded memory.

use crate::support::text;

const LONGEST_LINE: usize = 8192;
const MOST_BLANK_BYTES: usize = 1 << 16;
const SHOWN_BYTES: usize = 80;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Line {
    /// Digits, perhaps after a sign.
    Number(String),
    /// Words for what was written instead.
    Junk(String),
}

#[derive(Default)]
pub(crate) struct Lines {
    unread: Vec<u8>,
    blank_bytes: usize,
    ended: bool,
}

impl Lines {
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.unread.extend_from_slice(bytes);
    }

    /// No more will come, so a last line needs no newline.
    pub(crate) fn end(&mut self) {
        self.ended = true;
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.ended
    }

    /// The start of what has come and is no move yet, escaped.
    pub(crate) fn unread(&self) -> Option<String> {
        Some(self.unread.trim_ascii()).filter(|bytes| !bytes.is_empty()).map(shown)
    }

    /// The next line that is not blank. Junk does not wait for its newline, since a prompt has none.
    pub(crate) fn next(&mut self) -> Option<Line> {
        let rest = self.unread.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.unread).trim_ascii_start();
        let blank = self.unread.len() - rest.len();
        self.unread.drain(..blank);
        self.blank_bytes += blank;
        if self.blank_bytes > MOST_BLANK_BYTES {
            return Some(Line::Junk("nothing but blank space, without end".to_owned()));
        }
        let newline = self.unread.iter().position(|&byte| byte == b'\n');
        let line = &self.unread[..newline.unwrap_or(self.unread.len())];
        let whole = newline.is_some() || self.ended;
        if line.is_empty() || (!whole && BYTE_ORDER_MARK.starts_with(line)) {
            return None;
        }
        let word = line.trim_ascii_end();
        let digits = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
        if !digits.iter().all(u8::is_ascii_digit) || (whole && digits.is_empty()) {
            return Some(Line::Junk(format!("\"{}\"", shown(line))));
        }
        if line.len() > LONGEST_LINE {
            return Some(Line::Junk(format!("a line without end, \"{}\"", shown(line))));
        }
        let number = whole.then(|| String::from_utf8_lossy(word).into_owned())?;
        self.unread.drain(..line.len());
        self.blank_bytes = 0;
        Some(Line::Number(number))
    }
}

fn shown(bytes: &[u8]) -> String {
    let more = if bytes.len() > SHOWN_BYTES { "..." } else { "" };
    text::escape_bytes(&bytes[..bytes.len().min(SHOWN_BYTES)]) + more
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_read_alike_however_they_are_cut() {
        let written = "\u{feff}3\r\n\n  03 \t\n-1\n+12\n7".as_bytes();
        for size in 1..=written.len() {
            let (mut lines, mut read) = (Lines::default(), Vec::new());
            for piece in written.chunks(size) {
                lines.push(piece);
                read.extend(std::iter::from_fn(|| lines.next()).take(9));
            }
            lines.end();
            read.extend(lines.next());
            assert_eq!(read, ["3", "03", "-1", "+12", "7"].map(|number| Line::Number(number.to_owned())));
        }
    }

    #[test]
    fn junk_is_known_at_its_first_wrong_byte() {
        for junk in ["M", "3 4", "3.", "--", "-\n", "\0", "3\r4"] {
            let mut lines = Lines::default();
            lines.push(junk.as_bytes());
            assert!(matches!(lines.next(), Some(Line::Junk(_))), "{junk:?}");
        }
    }
}
