//! A tournament's folder, and the games in it.

use std::{
    collections::HashSet,
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use kalah::Side;
use serde::Deserialize;

use super::{
    games::{GameSummary, Games},
    manifest::{Manifest, Match, VERSION},
    schedule::Fixture,
};
use crate::{
    submission::run_folder::{LOCK, MANIFEST},
    support::{encoding, files::replace_file, usage::Usage},
};

const MANIFEST_MIB: u64 = 512;

pub(crate) struct Run {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub games: Games,
}

impl Run {
    /// Reading needs no lock, so a tournament can be looked at while it runs.
    pub(crate) fn open(folder: &Path) -> Result<Run> {
        let missing = Usage::new(format!("{} holds no tournament: it has no {MANIFEST}", folder.display()));
        Run::with(folder, read_manifest(folder)?.context(missing)?)
    }

    pub(crate) fn with(folder: &Path, manifest: Manifest) -> Result<Run> {
        let mut run = Run { folder: folder.to_owned(), manifest, games: Games::default() };
        run.read_games("")?;
        Ok(run)
    }

    pub(crate) fn games_folder(&self) -> PathBuf {
        self.folder.join("games")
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
        let manifest: Manifest = serde_json::from_str(json)?;
        manifest.validate().context("it is damaged")?;
        Ok(manifest)
    };
    path.exists().then(read).transpose().context(Usage::new(format!("cannot read {}", path.display())))
}

/// The right to play in a folder. The kernel takes it back however the process ends.
pub(crate) struct Lock {
    _held: File,
}

impl Lock {
    pub(crate) fn take(folder: &Path) -> Result<Lock> {
        let open = || File::options().append(true).create(true).open(folder.join(LOCK));
        let unwritable = Usage::new(format!("cannot write to {}", folder.display()));
        let file = fs::create_dir_all(folder).and_then(|()| open()).context(unwritable)?;
        // A process that was just killed, or a child that it had only half started, may hold on for a moment.
        for _ in 0..40 {
            match file.try_lock() {
                Ok(()) => return Ok(Lock { _held: file }),
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(25)),
                Err(TryLockError::Error(error)) => bail!("cannot lock {}: {error}", folder.display()),
            }
        }
        bail!(Usage::new(format!("another referee is playing in {}", folder.display())))
    }
}
