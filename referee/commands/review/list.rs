//! A bare list of moves, as other referees print them.

use anyhow::{Context, Result, bail, ensure};
use kalah::{Capture, Position, Side};
use serde::Deserialize;

use crate::{
    game::record::{Pair, Record, Verdict},
    seat::{Participant, SeatKind},
    support::{encoding, text},
};

/// Numbers with any usual separator between them. Brackets, quotes, the sides' names, a first word such as
/// `moves:` and `#` comments are passed over.
pub(crate) fn parse(list: &str) -> Result<Vec<usize>> {
    let is_separator = |c: char| c.is_whitespace() || ",;:=|[]()\"'".contains(c);
    let is_label =
        |word: &str| word.parse::<Side>().is_ok() || ["move", "moves"].contains(&&*word.to_lowercase());
    let mut moves = Vec::new();
    for (number, row) in encoding::rows(list) {
        for word in row.split(is_separator) {
            match word.strip_suffix(".0").unwrap_or(word).parse() {
                Ok(bowl) => moves.push(bowl),
                Err(_) if word.is_empty() || is_label(word) => {}
                Err(_) => {
                    bail!("line {number}: \"{}\" is no bowl's number", text::escape(&text::shorten(word, 40)))
                }
            }
        }
    }
    ensure!(!moves.is_empty(), "it holds no moves");
    Ok(moves)
}

/// The moves of a JSON object that is no record but has them, such as the output of `referee --json`.
pub(crate) fn in_json(json: &str) -> Option<Vec<usize>> {
    #[derive(Deserialize)]
    struct Outcome {
        moves: Vec<usize>,
        version: Option<serde::de::IgnoredAny>,
        start: Option<serde::de::IgnoredAny>,
    }
    let outcome: Outcome = serde_json::from_str(json).ok()?;
    (outcome.version.is_none() && outcome.start.is_none()).then_some(outcome.moves)
}

/// The game that `moves` make. With no rule named it takes the one that they fit, and the default if both do.
pub(crate) fn into_record(moves: &[usize], start: Position, named: Option<Capture>) -> Result<Record> {
    let under = |capture| {
        let players = Pair::from_fn(|side| Participant::new(side.to_string(), SeatKind::Human));
        let mut record = Record::new(start, capture, players);
        (record.moves, record.move_cpu) = (moves.to_vec(), vec![0.0; moves.len()]);
        let end = record.end()?;
        record.verdict = end.is_over().then(|| Verdict::by_score(&end));
        anyhow::Ok(record)
    };
    let rule = named.unwrap_or_default();
    match (under(rule), under(rule.other())) {
        (Ok(first), Ok(other)) if named.is_none() && first.verdict.is_none() && other.verdict.is_some() => {
            Ok(other)
        }
        (Ok(first), _) => Ok(first),
        (Err(_), Ok(other)) if named.is_none() => Ok(other),
        (Err(error), Ok(_)) => {
            Err(error).context(format!("the moves fit --capture {}, not {rule}", rule.other()))
        }
        (Err(error), Err(_)) => {
            Err(error).context(format!("the moves fit neither capture rule; under {rule}"))
        }
    }
}
