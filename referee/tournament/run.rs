//! A tournament's folder, and the games in it.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use kalah::Side;
use serde::Deserialize;

use super::{
    games::{GameSummary, Games},
    manifest::{Manifest, Match, VERSION},
    schedule::Fixture,
};
use crate::{
    player::tree::MANIFEST,
    support::{encoding, files::replace_file, usage::Usage},
};

pub(super) const GAMES: &str = "games";
const MANIFEST_MIB: u64 = 512;

pub(crate) struct Run {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub games: Games,
}

impl Run {
    /// Reading needs no lock, so a tournament can be looked at while it runs.
    pub(crate) fn open(folder: &Path) -> Result<Run> {
        Run::with(folder, require_manifest(folder)?)
    }

    pub(crate) fn with(folder: &Path, manifest: Manifest) -> Result<Run> {
        let mut run = Run { folder: folder.to_owned(), manifest, games: Games::default() };
        run.read_games("")?;
        Ok(run)
    }

    pub(crate) fn games_folder(&self) -> PathBuf {
        self.folder.join(GAMES)
    }

    /// Takes in the games of the writers whose name starts with `writer`.
    pub(crate) fn read_games(&mut self, writer: &str) -> Result<()> {
        self.games.read(&self.games_folder(), writer)
    }

    /// The games of these matches that are not on file, each once.
    pub(crate) fn unplayed(&self, matches: &[Match]) -> Vec<Fixture> {
        let (mut fixtures, mut listed) = (self.manifest.fixtures(matches).into_flattened(), HashSet::new());
        fixtures.retain(|fixture| self.games.get(fixture.id).is_none() && listed.insert(fixture.id));
        fixtures
    }

    /// Each game of these matches, if it is on file, with the side of its match's first player.
    pub(crate) fn own_games(
        &self,
        matches: &[Match],
    ) -> impl Iterator<Item = Option<(Fixture, &GameSummary, Side)>> {
        let fixtures = self.manifest.fixtures(matches).into_iter();
        let sided = fixtures.flat_map(|both| both.into_iter().zip(Side::BOTH));
        sided.map(|(fixture, side)| Some((fixture, self.games.get(fixture.id)?, side)))
    }

    pub(crate) fn save(&self) -> Result<()> {
        replace_file(&self.folder.join(MANIFEST), &serde_json::to_vec_pretty(&self.manifest)?)
    }
}

pub(super) fn require_manifest(folder: &Path) -> Result<Manifest> {
    let missing = Usage::new(format!("{} holds no tournament: it has no {MANIFEST}", folder.display()));
    read_manifest(folder)?.context(missing)
}

pub(crate) fn read_manifest(folder: &Path) -> Result<Option<Manifest>> {
    #[derive(Deserialize)]
    struct Version {
        version: u32,
    }

    let path = folder.join(MANIFEST);
    let read = || {
        let json = &encoding::read(&path, MANIFEST_MIB)?;
        let Version { version } = serde_json::from_str(json)?;
        ensure!(version <= VERSION, "it has format {version}, which needs a newer referee");
        let mut manifest: Manifest = serde_json::from_str(json)?;
        manifest.validate().context("it is damaged")?;
        // The run's folder may have been renamed or copied.
        for player in &mut manifest.players {
            if let (Some(copy), Some(program)) = (player.kept_copy(), player.agent.command_mut()) {
                program.folder = Some(folder.join(copy));
            }
        }
        Ok(manifest)
    };
    path.exists().then(read).transpose().context(Usage::new(format!("cannot read {}", path.display())))
}
