//! Turns entries into players: builds each one's candidates, and asks them for a move.
//!
//! ```text
//! builder → trial → candidates → project, native, java, python
//!                 → choice → probe
//! ```

mod builder;
mod bytecode;
mod candidates;
mod choice;
mod course;
mod diagnosis;
mod folder;
mod java;
mod listing;
mod native;
mod outcome;
mod probe;
mod project;
mod python;
mod recipe;
mod tidy;
mod trial;

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use kalah::protocol::Protocol;

pub(crate) use self::builder::Builder;
use crate::{
    entry::{Build, Defaults, words},
    session::Options,
    support::seconds::parse_seconds,
};

#[derive(clap::Args)]
pub(crate) struct BuildArgs {
    /// Build each player that has a folder, in a copy of it: `auto`, or a command, which no shell runs
    /// [default: auto for archives, downloads and source files, and with --overlay]
    #[arg(long, value_name = "COMMAND")]
    pub build: Option<String>,
    /// How long one player's build may take
    #[arg(long, value_name = "SECONDS", default_value_t = 300.0, value_parser = parse_seconds)]
    pub build_time: f64,
    /// What the course handed out; a program in it is never marked as a student's
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(folder))]
    pub starter: Option<PathBuf>,
    /// The staff's files, which are laid over each entrant's before its build
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(folder))]
    pub overlay: Option<PathBuf>,
    /// What the players speak, unless they name their own: course, board, manchester, kgp or bth [default: course]
    #[arg(long, value_name = "NAME")]
    pub protocol: Option<Protocol>,
}

fn folder(path: PathBuf) -> io::Result<PathBuf> {
    path.read_dir().and_then(|_| path.canonicalize())
}

impl BuildArgs {
    /// The folders that no program may see.
    pub(crate) fn hidden(&self) -> Vec<PathBuf> {
        self.starter.iter().chain(&self.overlay).cloned().collect()
    }

    pub(crate) fn command(&self) -> Result<Option<Vec<String>>> {
        Ok(self.build.as_deref().map(words).transpose()?.filter(|words| !words.is_empty()))
    }

    pub(crate) fn defaults(&self) -> Result<Defaults> {
        let usual = self.overlay.is_some().then_some(Build::Auto);
        Ok(Defaults { build: self.command()?.and_then(Build::of).or(usual), protocol: self.protocol })
    }

    pub(crate) fn builder<'a>(&self, run_folder: &'a Path, game: &Options, threads: usize) -> Builder<'a> {
        let time_limit = Duration::from_secs_f64(self.build_time);
        let (mut game, starter, overlay) = (game.clone(), self.starter.clone(), self.overlay.clone());
        game.process.hidden.extend(self.hidden());
        Builder { run_folder, time_limit, game, threads, retry: true, rebuild: Vec::new(), starter, overlay }
    }
}
