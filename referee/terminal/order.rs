//! What a person types.

use std::{
    env,
    io::{BufRead, Read},
    path::PathBuf,
};

use crate::text;

pub const HELP: &str = "Type a bowl's number, or hint, undo, redo, save [FILE], board, help or quit.";
const LONGEST_LINE: u64 = 4096;

#[derive(Debug, PartialEq, Eq)]
pub enum Order {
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

impl Order {
    /// The next line. The end of the input, or its loss, is `quit`.
    pub fn read(input: &mut impl BufRead) -> Order {
        let mut line = Vec::new();
        match input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => Order::Quit,
            Ok(length) if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") => {
                let _ = input.skip_until(b'\n');
                Order::Slip("That line is too long.".to_owned())
            }
            Ok(_) => Order::parse(&String::from_utf8_lossy(&line)),
        }
    }

    fn parse(line: &str) -> Order {
        let line = line.trim_start_matches('\u{feff}').trim();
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

    #[test]
    fn lines_are_read_as_people_type_them() {
        let mut typed = "\u{feff}2\r\n [11] \n\nUNDO\nsave\nSave \"my game.json\"\n".as_bytes();
        let expected = [
            Order::Sow(2),
            Order::Sow(11),
            Order::Nothing,
            Order::Undo,
            Order::Save(None),
            Order::Save(Some("my game.json".into())),
            Order::Quit,
        ];
        for order in expected {
            assert_eq!(Order::read(&mut typed), order);
        }
    }

    #[test]
    fn a_long_line_is_one_slip() {
        let typed = "2".repeat(100_000) + "\n3";
        let mut typed = typed.as_bytes();
        assert!(matches!(Order::read(&mut typed), Order::Slip(_)));
        assert_eq!(Order::read(&mut typed), Order::Sow(3));
    }
}
