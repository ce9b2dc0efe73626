//! Reads lines out of whatever a program writes, in bounded memory.

use kalah::protocol::{Protocol, kgp};

use super::fault::{Cause, Fault, shown};

const LONGEST_LINE: usize = kgp::LONGEST_LINE;
const MOST_BLANK_BYTES: usize = 1 << 16;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) struct Lines {
    protocol: Protocol,
    unread: Vec<u8>,
    blank_bytes: usize,
    ended: bool,
}

impl Lines {
    pub(crate) fn new(protocol: Protocol) -> Lines {
        Lines { protocol, unread: Vec::new(), blank_bytes: 0, ended: false }
    }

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
    pub(crate) fn next(&mut self) -> Option<Result<String, Fault>> {
        let rest = self.unread.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.unread).trim_ascii_start();
        let blank = self.unread.len() - rest.len();
        self.unread.drain(..blank);
        self.blank_bytes += blank;
        if self.blank_bytes > MOST_BLANK_BYTES {
            return Some(Err(Cause::EndlessBlank { protocol: self.protocol }.into()));
        }
        let newline = self.unread.iter().position(|&byte| byte == b'\n');
        let line = &self.unread[..newline.unwrap_or(self.unread.len())];
        let whole = newline.is_some() || self.ended;
        if line.is_empty() || (!whole && BYTE_ORDER_MARK.starts_with(line)) {
            return None;
        }
        if line.len() > LONGEST_LINE {
            return Some(Err(Cause::EndlessLine { start: shown(line), protocol: self.protocol }.into()));
        }
        if !can_begin_a_line(self.protocol, line.trim_ascii_end()) {
            return Some(Err(Fault::bad_line(line, self.protocol)));
        }
        let text = whole.then(|| String::from_utf8_lossy(line.trim_ascii_end()).into_owned())?;
        self.unread.drain(..line.len());
        self.blank_bytes = 0;
        Some(Ok(text))
    }
}

/// Whether a line that a program of this protocol may write can start so.
fn can_begin_a_line(protocol: Protocol, start: &[u8]) -> bool {
    let begins_number = |word: &[u8]| {
        word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word).iter().all(u8::is_ascii_digit)
    };
    match protocol {
        Protocol::Course | Protocol::Board => begins_number(start),
        Protocol::Manchester => {
            b"SWAP".starts_with(start)
                || b"MOVE;".starts_with(start)
                || start.strip_prefix(b"MOVE;").is_some_and(begins_number)
        }
        Protocol::Kgp | Protocol::Bth => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_read_alike_however_they_are_cut() {
        let written = "\u{feff}3\r\n\n  03 \t\n-1\n+12\n7".as_bytes();
        for size in 1..=written.len() {
            let (mut lines, mut read) = (Lines::new(Protocol::Course), Vec::new());
            for piece in written.chunks(size) {
                lines.push(piece);
                read.extend(std::iter::from_fn(|| lines.next()?.ok()).take(9));
            }
            lines.end();
            read.extend(lines.next().and_then(Result::ok));
            assert_eq!(read, ["3", "03", "-1", "+12", "7"]);
        }
    }

    #[test]
    fn junk_is_known_at_its_first_wrong_byte() {
        for junk in ["M", "3 4", "3.", "--", "\0", "3\r4"] {
            let mut lines = Lines::new(Protocol::Course);
            lines.push(junk.as_bytes());
            assert!(matches!(lines.next(), Some(Err(_))), "{junk:?}");
        }
    }
}
