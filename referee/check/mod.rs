//! Is a player fit to hand in? Games that try it, and what they show.

mod capture;
mod diagnosis;
mod exam;
mod failed_game;
mod findings;
mod gradescope;
mod judge;
mod played;
mod search;
mod situations;
mod steering;

use std::sync::Arc;

use anyhow::Result;

pub(crate) use self::{
    capture::own_capture,
    exam::{Exam, Syllabus},
    failed_game::{FailedGame, save_failed_game},
    findings::{Check, Finding, Findings, Status},
    gradescope::{Gradescope, Score},
    judge::judge,
    search::{Search, SearchArgs},
};
use crate::{game::Options, player::Player};

/// The most games that steer towards a fault, unless `--games` says otherwise.
pub(crate) const STEERED_GAMES: u16 = 24;
/// A check is for finding faults, so it does not wait as long as a game that counts.
pub(crate) const SILENCE_SECONDS: f64 = 5.0;

/// What `referee check --capture RULE` finds of a program under a run's options. The run's seed plays no part, so
/// the findings cannot give it away, and the player's author can repeat them.
pub(crate) fn examine(player: &Player, options: &Options, search: Option<Search>) -> Result<Findings> {
    let options =
        Options { seed: 0, logs: None, silence: options.silence.min(SILENCE_SECONDS), ..options.clone() };
    let syllabus = Syllabus {
        options,
        rule_is_named: true,
        most_steered_games: STEERED_GAMES.into(),
        search,
        time_is_up: Arc::default(),
    };
    Ok(judge(&Exam::hold(Arc::new(player.clone()), syllabus)?))
}
