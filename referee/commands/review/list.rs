//! A bare list of moves, as other referees print them.

use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};
use kalah::{Capture, Side};
use serde::{Deserialize, de::IgnoredAny};

use crate::{
    analysis::move_name,
    game::{
        History, Options,
        record::{Pair, Record},
    },
    player::{Category, PlayerName},
    session::{Move, Offer},
    support::{encoding, text},
};

#[derive(Default)]
pub(super) struct List {
    moves: Vec<Move>,
    /// Whether its first move earned no extra turn, where the list itself says so.
    pie: bool,
    /// Whether there was a swap that `moves` leaves out.
    swapped: bool,
}

/// The moves of a game under one rule, as far as they go.
struct Attempt {
    history: History,
    slip: Option<Error>,
}

impl List {
    /// Numbers, and perhaps `swap`, with any usual separator between them. Brackets, quotes, the sides' names, a
    /// first word such as `moves:` and `#` comments are passed over.
    pub(super) fn parse(list: &str) -> Result<List> {
        let is_separator = |c: char| c.is_whitespace() || ",;:=|[]()\"'".contains(c);
        let is_label = |word: &str| {
            kalah::input::name::<Side>(word).is_ok() || ["move", "moves"].contains(&&*word.to_lowercase())
        };
        let mut moves = Vec::new();
        for (number, row) in encoding::rows(list) {
            for word in without_decimal_commas(row).split(is_separator) {
                match word.strip_suffix(".0").unwrap_or(word).parse() {
                    Ok(bowl) => moves.push(Move::Sow(bowl)),
                    Err(_) if word.eq_ignore_ascii_case("swap") => moves.push(Move::Swap),
                    Err(_) if word.is_empty() || is_label(word) => {}
                    Err(_) => bail!(
                        "line {number}: \"{}\" is no bowl's number",
                        text::escape(&text::shorten(word, 40))
                    ),
                }
            }
        }
        ensure!(!moves.is_empty(), "it holds no moves");
        Ok(List { moves, ..List::default() })
    }

    /// The moves of a JSON object that is no record but has them, such as the output of `referee --json`.
    pub(super) fn in_json(json: &str) -> Option<List> {
        #[derive(Deserialize)]
        struct Outcome {
            moves: Vec<usize>,
            #[serde(default)]
            pie: bool,
            #[serde(default)]
            swapped: bool,
            version: Option<IgnoredAny>,
            start: Option<IgnoredAny>,
        }
        let Outcome { moves, pie, swapped, version, start } = serde_json::from_str(json).ok()?;
        let moves = moves.into_iter().map(Move::Sow).collect();
        (version.is_none() && start.is_none()).then_some(List { moves, pie, swapped })
    }

    /// The game that the moves make. With no rule named it takes the one that they fit, and the default if both do.
    pub(super) fn into_record(self, options: &Options, named: Option<Capture>) -> Result<Record> {
        let rule = named.unwrap_or_default();
        let (first, other) = (self.attempt(options, rule)?, self.attempt(options, rule.other())?);
        let merit = |tried: &Attempt| (tried.history.standing().len(), tried.history.verdict().is_some());
        let other_fits = other.slip.is_none();
        let Attempt { history, slip } =
            if named.is_none() && merit(&other) > merit(&first) { other } else { first };
        match slip {
            None => Ok(history.record()),
            Some(slip) if other_fits => {
                Err(slip.context(format!("the moves fit --capture {}, not {rule}", rule.other())))
            }
            Some(slip) => {
                Err(slip.context(format!("the moves fit neither capture rule; under {}", history.capture())))
            }
        }
    }

    fn attempt(&self, options: &Options, capture: Capture) -> Result<Attempt> {
        let players = Pair::from_fn(|side| PlayerName::new(side.to_string(), Category::Human));
        let mut history =
            History::new(&Options { capture, pie: options.pie || self.pie, ..options.clone() }, players)?;
        if self.swapped || self.moves.contains(&Move::Swap) {
            history.allow_swap();
        }
        let mut play = |played: Move| {
            let (number, name) = (history.turn().number, move_name(played));
            let tried = history.play(played, Duration::ZERO);
            tried.with_context(|| format!("move {number} ({name}) cannot be played"))?;
            if self.swapped && history.turn().offer == Offer::Swap {
                history.play(Move::Swap, Duration::ZERO)?;
            }
            Ok(())
        };
        let slip = self.moves.iter().copied().try_for_each(&mut play).err();
        Ok(Attempt { history, slip })
    }
}

/// A spreadsheet's row such as `2,0;5,0` holds the moves 2 and 5, and no move 0.
fn without_decimal_commas(row: &str) -> String {
    let cells =
        row.split([';', '\t']).map(|cell| cell.trim_matches([' ', '"'])).filter(|cell| !cell.is_empty());
    let whole: Option<Vec<&str>> = cells
        .map(|cell| cell.trim_end_matches('0').strip_suffix(',').filter(|_| cell.ends_with('0')))
        .collect();
    whole
        .filter(|cells| cells.len() > 1 && !cells.concat().contains(','))
        .map_or(row.to_owned(), |cells| cells.join(" "))
}
