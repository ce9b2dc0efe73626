//! Many games between many players, kept in a folder from which a run can always go on.
//!
//! ```text
//! roster → build → manifest → schedule → director → local or slurm → bout → journal → games → tally, trial
//! ```

mod bout;
mod build;
mod changes;
mod command;
mod concurrency;
mod cost;
mod director;
mod games;
mod grading;
mod journal;
mod local;
mod manifest;
mod openings;
mod panel;
mod roster;
mod run;
mod schedule;
mod slurm;
mod swiss;
mod tally;
mod trial;

pub(crate) use self::{
    build::{BuildArgs, Builder, words},
    command::{Args, checked, run},
    concurrency::Concurrency,
    cost::Cost,
    games::Game,
    grading::play_panel,
    journal::{Journal, Reader},
    local::Machine,
    manifest::{Format, Manifest, Match, Plan, Role},
    roster::{Candidate, Roster, program},
    run::{Lock, Run, read_manifest},
    schedule::Fixture,
    slurm::worker::{Args as WorkerArgs, run as work},
    tally::{Score, rank, tally},
    trial::{End, Trial},
};
