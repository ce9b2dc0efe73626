//! What a person types.

use std::{env, io::Read, mem, path::PathBuf};

use crate::{session::Move, support::text};

pub(crate) const HELP: &str = "Type a bowl's number, or hint, undo, redo, save [FILE], board, help or quit.";
const LONGEST_LINE: usize = 4096;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Play(Move),
    Hint,
    Undo,
    Redo,
    Save(Option<PathBuf>),
    Board,
    Help,
    Quit,
    Nothing,
    /// Why the line was not understood.
    Unknown(String),
}

/// Hands on each line of a keyboard, or of a file piped in as any system saves it, until the input or `take` ends.
pub(crate) fn read_all(mut source: impl Read, mut take: impl FnMut(Command) -> bool) {
    let (mut decoder, mut bytes) = (encoding_rs::UTF_8.new_decoder(), [0; 1024]);
    let (mut line, mut after_return) = (String::new(), false);
    while let Ok(count @ 1..) = source.read(&mut bytes) {
        let mut text = String::with_capacity(4 * bytes.len());
        let _ = decoder.decode_to_string(&bytes[..count], &mut text, false);
        for character in text.chars() {
            // A return ends its line at once, since a newline may never follow it.
            match (mem::replace(&mut after_return, character == '\r'), character) {
                (true, '\n') => {}
                (_, '\n' | '\r') if !take(Command::parse(&mem::take(&mut line))) => return,
                (_, '\n' | '\r') => {}
                _ if line.len() <= LONGEST_LINE => line.push(character),
                _ => {}
            }
        }
    }
    if !line.is_empty() {
        take(Command::parse(&line));
    }
}

impl Command {
    fn parse(line: &str) -> Command {
        if line.len() > LONGEST_LINE {
            return Command::Unknown("That line is too long.".to_owned());
        }
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (word.to_lowercase().as_str(), rest.trim()) {
            ("", _) => Command::Nothing,
            ("swap", "") => Command::Play(Move::Swap),
            ("hint" | "h", "") => Command::Hint,
            ("undo" | "u", "") => Command::Undo,
            ("redo" | "r", "") => Command::Redo,
            ("save" | "s", file) => Command::Save((!file.is_empty()).then(|| path_of(file))),
            ("board" | "b", "") => Command::Board,
            ("help" | "?", "") => Command::Help,
            ("quit" | "q" | "exit", "") => Command::Quit,
            _ => {
                line.trim_matches(['[', ']']).parse().map(Move::Sow).map(Command::Play).unwrap_or_else(|_| {
                    Command::Unknown(format!(
                        "\"{}\" is no bowl and no command.",
                        text::escape(&text::shorten(line, 40))
                    ))
                })
            }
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

    fn commands(typed: &[u8]) -> Vec<Command> {
        let mut commands = Vec::new();
        read_all(typed, |command| {
            commands.push(command);
            true
        });
        commands
    }

    #[test]
    fn lines_are_read_as_people_type_and_save_them() {
        let expected = [
            Command::Play(Move::Sow(2)),
            Command::Play(Move::Sow(11)),
            Command::Nothing,
            Command::Undo,
            Command::Save(None),
            Command::Save(Some("čč's game.json".into())),
        ];
        for end in ["\n", "\r\n", "\r"] {
            let typed = "\u{feff}2\n [11] \n\nUNDO\nsave\nSave \"čč's game.json\"".replace('\n', end);
            assert_eq!(commands(typed.as_bytes()), expected, "{end:?}");
            for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_eq!(
                    commands(&Vec::from_iter(typed.encode_utf16().flat_map(bytes))),
                    expected,
                    "{end:?}"
                );
            }
        }
    }

    #[test]
    fn a_long_line_is_one_mistake() {
        let typed = "2".repeat(100_000) + "\n3";
        assert!(matches!(commands(typed.as_bytes())[..], [Command::Unknown(_), Command::Play(Move::Sow(3))]));
    }
}
