//! Words and figures for people to read, some of which come from players that cannot be trusted.

use std::{
    fmt::{Display, Write as _},
    io::{self, Write},
    path::Path,
};

/// One line of text in which nothing can move the cursor, recolour the screen or reorder what follows.
pub(crate) fn escape(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let invisible = matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match c {
            '\n' | '\r' | '\t' => shown.extend(c.escape_default()),
            _ if c.is_ascii_control() => drop(write!(shown, "\\x{:02x}", c as u32)),
            _ if c.is_control() || invisible => shown.extend(c.escape_unicode()),
            _ => shown.push(c),
        }
    }
    shown
}

/// As [`escape`], but line breaks stay.
pub(crate) fn escape_lines(text: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join("\n")
}

/// As [`escape`], for the name of a file.
pub(crate) fn escape_path(path: &Path) -> String {
    escape(&path.to_string_lossy())
}

/// As [`escape`], for bytes that need not be UTF-8.
pub(crate) fn escape_bytes(bytes: &[u8]) -> String {
    bytes
        .utf8_chunks()
        .map(|chunk| format!("{}{}", escape(chunk.valid()), chunk.invalid().escape_ascii()))
        .collect()
}

/// At most `most` characters, and an ellipsis if there were more.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Numbers or words with a space between them.
pub(crate) fn spaced(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// `1 game`, `2 games`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Rounds a figure to what is worth showing or storing, and never to a negative zero.
pub(crate) fn rounded(figure: f64, decimals: i32) -> f64 {
    (figure * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

/// Prints a line on stdout. A reader that has gone, as after `| head`, is no error.
pub(crate) fn print_line(line: impl Display) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_terminal_would_obey_is_escaped() {
        assert_eq!(escape("Zoë \x1b[2J\r\n\u{9b}\u{202e}"), r"Zoë \x1b[2J\r\n\u{9b}\u{202e}");
        assert_eq!(escape_lines("a\x07\r\nb"), "a\\x07\nb");
        assert_eq!(escape_bytes(b"\xff\0ok"), r"\xff\x00ok");
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!([shorten("ééé", 2), shorten("éé", 2)], ["éé...", "éé"]);
    }
}
