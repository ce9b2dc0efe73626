//! Turns entries into players: builds them, and finds those that cannot play.

mod builder;
mod listing;
mod recipe;
mod tidy;
mod toolchain;

use std::{path::Path, time::Duration};

use anyhow::Result;
use kalah::protocol::Protocol;

pub(crate) use self::builder::Builder;
use crate::{
    entry::{Build, Defaults, words},
    game::Options,
    support::seconds::parse_seconds,
};

#[derive(clap::Args)]
pub(crate) struct BuildArgs {
    /// Build each player that has a folder, in a copy of it: `auto`, or a command, which no shell runs
    /// [default: auto for archives, downloads and source files]
    #[arg(long, value_name = "COMMAND")]
    pub build: Option<String>,
    /// How long one build may take, by the wall clock
    #[arg(long, value_name = "SECONDS", default_value_t = 300.0, value_parser = parse_seconds)]
    pub build_time: f64,
    /// What the players speak, unless they name their own: course, board, manchester or kgp [default: course]
    #[arg(long, value_name = "NAME")]
    pub protocol: Option<Protocol>,
}

impl BuildArgs {
    pub(crate) fn command(&self) -> Result<Option<Vec<String>>> {
        Ok(self.build.as_deref().map(words).transpose()?.filter(|words| !words.is_empty()))
    }

    pub(crate) fn defaults(&self) -> Result<Defaults> {
        Ok(Defaults { build: self.command()?.and_then(Build::of), protocol: self.protocol })
    }

    pub(crate) fn builder<'a>(&self, run_folder: &'a Path, game: &Options, threads: usize) -> Builder<'a> {
        let time_limit = Duration::from_secs_f64(self.build_time);
        Builder { run_folder, time_limit, game: game.clone(), threads, retry: true, rebuild: Vec::new() }
    }
}
