//! `kgp`: the freeplay mode of the Kalah Game Protocol, version 1, by Philip Kaludercic and Tobias Völk.
//!
//! ```text
//! server: kgp 1 0 1
//! client: mode freeplay
//! server: 4 state <3,0,0,3,3,3,3,3,3>
//! client: @4 move 1
//! server: 6@4 stop
//! ```

mod board;
mod client;
mod server;

use std::{fmt, str::FromStr};

pub use board::Board;
pub use client::Client;
pub use server::Server;

use super::line::LineError;

/// The most characters that the specification allows in a line.
pub const LONGEST_LINE: usize = 16384;

/// What one side can say.
pub trait Command: Sized + fmt::Display {
    /// What a line of this side must be.
    const EXPECTED: &str;

    /// None if the name is unknown or the arguments do not fit it.
    fn parse(name: &str, arguments: &str) -> Option<Self>;
}

/// A command, with the numbers that tie answers to requests: `[id][@reference] name arguments`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<C> {
    /// What later lines call this one.
    pub id: Option<u64>,
    /// The id of the line that this one answers.
    pub reference: Option<u64>,
    /// What it says.
    pub command: C,
}

impl<C> Line<C> {
    /// A line with no id and no reference.
    pub fn plain(command: C) -> Line<C> {
        Line { id: None, reference: None, command }
    }

    /// An answer to the line with that id, which has no id itself.
    pub fn answering(reference: Option<u64>, command: C) -> Line<C> {
        Line { id: None, reference, command }
    }
}

impl<C: Command> fmt::Display for Line<C> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let command = &self.command;
        match (self.id, self.reference) {
            (None, None) => write!(f, "{command}"),
            (Some(id), None) => write!(f, "{id} {command}"),
            (None, Some(reference)) => write!(f, "@{reference} {command}"),
            (Some(id), Some(reference)) => write!(f, "{id}@{reference} {command}"),
        }
    }
}

impl<C: Command> FromStr for Line<C> {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Line<C>, LineError> {
        parse(line.trim_ascii()).ok_or_else(|| LineError::new(C::EXPECTED, line))
    }
}

fn parse<C: Command>(line: &str) -> Option<Line<C>> {
    let is_numbered = line.starts_with(|first: char| first == '@' || first.is_ascii_digit());
    let (numbers, rest) = if is_numbered { first_word(line) } else { ("", line) };
    let (id, reference) = match numbers.split_once('@') {
        Some((id, reference)) => (id, Some(reference.parse().ok()?)),
        None => (numbers, None),
    };
    let id = if id.is_empty() { None } else { Some(id.parse().ok()?) };
    let (name, arguments) = first_word(rest);
    Some(Line { id, reference, command: C::parse(name, arguments)? })
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim_ascii_start())
}

/// A string argument. The grammar has no way to write a line break, so control characters become spaces.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}

/// The text of an argument that is a word or a string.
fn unquoted(argument: &str) -> String {
    let Some(inside) = argument.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return argument.to_owned();
    };
    let mut characters = inside.chars();
    std::iter::from_fn(|| characters.next().and_then(|c| if c == '\\' { characters.next() } else { Some(c) }))
        .collect()
}
