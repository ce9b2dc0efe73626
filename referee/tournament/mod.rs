//! Many games between many players, kept in a folder from which a run can always go on.
//!
//! ```text
//! manifest → schedule → director → executor → journal → games → tally, ranking, sprt
//! ```

mod capture;
mod changes;
mod cost;
mod director;
mod games;
pub(crate) mod grading;
mod journal;
mod local;
mod lock;
mod manifest;
mod migration;
mod openings;
pub(crate) mod panel;
mod projection;
mod ranking;
mod run;
mod schedule;
pub(crate) mod slurm;
mod sprt;
mod swiss;
mod tally;

pub(crate) use self::{
    capture::capture_of_class,
    changes::{
        annul_excusable_forfeits, annul_games_of, carry_over, count_excusable_forfeits, ensure_same_rules,
        keep_names,
    },
    cost::Cost,
    director::{Executor, complete, play_until},
    games::{Forfeit, GameSummary},
    grading::play_panel,
    journal::{Journal, JournalReader},
    local::LocalExecutor,
    lock::Lock,
    manifest::{Format, Manifest, Marking, Match, Plan, draw_secret},
    panel::{GAMES_A_ROUND, GRADE_ROUNDS},
    ranking::{Ranked, ranking},
    run::{Run, read_manifest, records_between},
    schedule::{Fixture, GameId, MOST_ROUNDS},
    sprt::{SprtEnd, SprtState},
    tally::{Score, tally},
};
pub(crate) use crate::player::Role;
