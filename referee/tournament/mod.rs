//! Many games between many players, kept in a folder from which a run can always go on.
//!
//! ```text
//! manifest → schedule → director → executor → journal → games → tally, ranking, sprt
//! ```

mod changes;
mod cost;
mod director;
mod executor;
mod game;
mod games;
mod grading;
mod id;
mod journal;
mod local;
mod lock;
mod lookup;
mod manifest;
mod openings;
pub(crate) mod panel;
mod projection;
mod queue;
mod ranking;
mod replay;
mod run;
mod schedule;
pub(crate) mod slurm;
mod sprt;
mod swiss;
mod tally;

pub(crate) use self::{
    changes::carry_over,
    cost::Cost,
    director::{complete, play_until},
    executor::Executor,
    games::{Forfeit, GameSummary},
    grading::play_panel,
    journal::{Journal, JournalReader},
    local::LocalExecutor,
    lock::Lock,
    lookup::records_between,
    manifest::{Format, Manifest, Match, Plan},
    panel::{GAMES_A_ROUND, GRADE_ROUNDS},
    ranking::{Ranked, ranking},
    replay::{annul_excusable_forfeits, annul_games_of, count_excusable_forfeits},
    run::{Run, read_manifest},
    schedule::{Fixture, MOST_ROUNDS},
    sprt::{SprtEnd, SprtState},
    tally::{Score, tally},
};
pub(crate) use crate::player::Role;
