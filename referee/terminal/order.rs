//! What a person types.

use std::{env, io::BufRead, mem, path::PathBuf};

use crate::support::{encoding, text};

pub(crate) const HELP: &str = "Type a bowl's number, or hint, undo, redo, save [FILE], board, help or quit.";
const LONGEST_LINE: usize = 4096;
const NEWLINE: u16 = b'\n' as u16;
const RETURN: u16 = b'\r' as u16;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Sow(usize),
    Hint,
    Undo,
    Redo,
    Save(Option<PathBuf>),
    Board,
    Help,
    Quit,
    Nothing,
    /// Why the line was not understood.
    Slip(String),
}

/// A keyboard, or a file piped in as any system saves it.
pub(crate) struct Input<R> {
    source: R,
    /// The byte order mark of UTF-16, or else empty. It is known once reading has begun.
    mark: Option<&'static [u8]>,
    after_return: bool,
}

impl<R: BufRead> Input<R> {
    pub(crate) fn new(source: R) -> Input<R> {
        Input { source, mark: None, after_return: false }
    }

    /// The next line; none at the end of the input, or at its loss.
    pub(crate) fn read(&mut self) -> Option<Order> {
        let waiting = self.source.fill_buf().ok().filter(|waiting| !waiting.is_empty())?;
        let mark = *self.mark.get_or_insert(match waiting {
            [0xff, 0xfe, ..] => &[0xff, 0xfe],
            [0xfe, 0xff, ..] => &[0xfe, 0xff],
            _ => &[],
        });
        let (mut line, mut unit) = (mark.to_vec(), vec![0; mark.len().max(1)]);
        while self.source.read_exact(&mut unit).is_ok() {
            let code = match mark {
                [0xff, 0xfe] => u16::from_le_bytes([unit[0], unit[1]]),
                _ => unit.iter().fold(0, |code, &byte| code << 8 | u16::from(byte)),
            };
            // A return ends its line at once, since a newline may never follow it.
            match (mem::replace(&mut self.after_return, code == RETURN), code) {
                (true, NEWLINE) => {}
                (_, NEWLINE | RETURN) => break,
                _ if line.len() <= LONGEST_LINE => line.extend(&unit),
                _ => {}
            }
        }
        Some(match line.len() > LONGEST_LINE {
            true => Order::Slip("That line is too long.".to_owned()),
            false => Order::parse(&encoding::decode(&line)),
        })
    }
}

impl Order {
    fn parse(line: &str) -> Order {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (word.to_lowercase().as_str(), rest.trim()) {
            ("", _) => Order::Nothing,
            ("hint" | "h", "") => Order::Hint,
            ("undo" | "u", "") => Order::Undo,
            ("redo" | "r", "") => Order::Redo,
            ("save" | "s", file) => Order::Save((!file.is_empty()).then(|| path_of(file))),
            ("board" | "b", "") => Order::Board,
            ("help" | "?", "") => Order::Help,
            ("quit" | "q" | "exit", "") => Order::Quit,
            _ => line.trim_matches(['[', ']']).parse().map(Order::Sow).unwrap_or_else(|_| {
                Order::Slip(format!(
                    "\"{}\" is no bowl and no command.",
                    text::escape(&text::shorten(line, 40))
                ))
            }),
        }
    }
}

/// No shell has seen the name, so quotes and `~/` are still in it.
fn path_of(file: &str) -> PathBuf {
    let file =
        ['"', '\''].iter().find_map(|&quote| file.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(file);
    let in_home = file.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| file.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn orders(typed: &[u8]) -> Vec<Order> {
        let mut input = Input::new(typed);
        std::iter::from_fn(|| input.read()).collect()
    }

    #[test]
    fn lines_are_read_as_people_type_and_save_them() {
        let expected = [
            Order::Sow(2),
            Order::Sow(11),
            Order::Nothing,
            Order::Undo,
            Order::Save(None),
            Order::Save(Some("čč's game.json".into())),
        ];
        for end in ["\n", "\r\n", "\r"] {
            let typed = "\u{feff}2\n [11] \n\nUNDO\nsave\nSave \"čč's game.json\"".replace('\n', end);
            assert_eq!(orders(typed.as_bytes()), expected, "{end:?}");
            for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_eq!(
                    orders(&Vec::from_iter(typed.encode_utf16().flat_map(bytes))),
                    expected,
                    "{end:?}"
                );
            }
        }
    }

    #[test]
    fn a_long_line_is_one_slip() {
        let typed = "2".repeat(100_000) + "\n3";
        assert!(matches!(orders(typed.as_bytes())[..], [Order::Slip(_), Order::Sow(3)]));
    }
}
