//! Turns candidates into players: builds them, and finds those that cannot start.

use std::{collections::HashMap, path::Path};

use anyhow::Result;

use super::{
    manifest::Player,
    roster::{Candidate, Defaults},
};
pub(crate) use crate::submission::build::{Builder, builds_folder, words};
use crate::{
    game::Options,
    seat::Kind,
    support::{progress::say, seconds::parse_seconds, text},
};

#[derive(clap::Args)]
pub(crate) struct BuildArgs {
    /// Build each player that has a folder, in a copy of it; split as a shell would, but not run by one
    #[arg(long, value_name = "COMMAND")]
    pub build: Option<String>,
    /// How long one build may take, by the wall clock
    #[arg(long, value_name = "SECONDS", default_value_t = 300.0, value_parser = parse_seconds)]
    pub build_time: f64,
}

impl BuildArgs {
    pub(crate) fn defaults(&self) -> Result<Defaults> {
        Ok(Defaults { build: self.command()? })
    }

    /// With `retry`, a build that failed before is tried again.
    pub(crate) fn builder<'a>(
        &self,
        run_folder: &'a Path,
        game: &Options,
        threads: usize,
        retry: bool,
    ) -> Builder<'a> {
        Builder { run_folder, seconds: self.build_time, sandbox: game.sandbox, threads, retry }
    }

    pub(crate) fn command(&self) -> Result<Option<Vec<String>>> {
        Ok(self.build.as_deref().map(words).transpose()?.filter(|words| !words.is_empty()))
    }
}

impl Builder<'_> {
    pub(crate) fn prepare(&self, candidates: Vec<Candidate>) -> Result<Vec<Player>> {
        let mut jobs = HashMap::new();
        for Candidate { player, build, .. } in &candidates {
            if let (Kind::Program(program), Some(command), None) = (&player.kind, build, &player.failure) {
                jobs.extend(
                    program.folder.as_deref().map(|folder| (&player.fingerprint[..], (folder, &command[..]))),
                );
            }
        }
        let failures = self.build_all(jobs)?;
        let finish = |Candidate { mut player, build, .. }| {
            if let (Kind::Program(program), None) = (&mut player.kind, &player.failure) {
                if build.is_some() {
                    program.folder = Some(builds_folder(self.run_folder).join(&player.fingerprint));
                    player.failure = failures[&player.fingerprint].clone();
                }
                player.failure =
                    player.failure.or(program.executable().err().map(|why| format!("cannot start: {why}")));
            }
            if let Some(failure) = &player.failure {
                say(&format!("warning: {} forfeits: it {failure}", text::escape(&player.name)));
            }
            player
        };
        Ok(candidates.into_iter().map(finish).collect())
    }
}
