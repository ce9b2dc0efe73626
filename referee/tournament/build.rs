//! Turns candidates into players: builds them, and finds those that cannot start.

use std::{path::Path, time::Duration};

use anyhow::Result;
use kalah::protocol::Protocol;

use super::{manifest::Player, roster::Candidate};
pub(crate) use crate::submission::{Builder, words};
use crate::{
    game::Options,
    seat::Kind,
    submission::{Build, Built, Defaults},
    support::{progress::say, seconds::parse_seconds, text},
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

    /// With `retry`, a build that failed before is tried again.
    pub(crate) fn builder<'a>(
        &self,
        run_folder: &'a Path,
        game: &Options,
        threads: usize,
        retry: bool,
    ) -> Builder<'a> {
        let time_limit = Duration::from_secs_f64(self.build_time);
        Builder {
            run_folder,
            time_limit,
            sandbox: game.sandbox,
            settings: game.process.clone(),
            threads,
            retry,
        }
    }
}

impl Builder<'_> {
    pub(crate) fn prepare(&self, candidates: Vec<Candidate>) -> Result<Vec<Player>> {
        let submissions =
            Vec::from_iter(candidates.iter().filter_map(|candidate| candidate.submission.as_ref()));
        let mut built = self.build_all(&submissions)?.into_iter();
        let finish = |Candidate { mut player, submission, .. }| {
            if let Some(Built { program, fingerprint, failure, origin }) =
                submission.and_then(|_| built.next())
            {
                player = Player { kind: Kind::Program(program), fingerprint, failure, origin, ..player };
            }
            if let Some(failure) = &player.failure {
                say(&format!("warning: {} forfeits: it {failure}", text::escape(&player.name)));
            }
            player
        };
        Ok(candidates.into_iter().map(finish).collect())
    }
}
