//! A tournament's folder, and the games in it.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use kalah::Side;
use serde_json::Value;

use super::{
    games::{Finished, GameSummary, Games},
    journal::JournalReader,
    manifest::{Manifest, Match, VERSION},
    migration,
    schedule::Fixture,
};
use crate::{
    game::record::Record,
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

fn require_manifest(folder: &Path) -> Result<Manifest> {
    let missing = Usage::new(format!("{} holds no tournament: it has no {MANIFEST}", folder.display()));
    read_manifest(folder)?.context(missing)
}

pub(crate) fn read_manifest(folder: &Path) -> Result<Option<Manifest>> {
    let path = folder.join(MANIFEST);
    let read = || {
        let keys: Value = serde_json::from_str(&encoding::read(&path, MANIFEST_MIB)?)?;
        let version = keys.get("version").and_then(Value::as_u64).context("missing field `version`")?;
        ensure!(version <= VERSION.into(), "it has format {version}, which needs a newer referee");
        let mut manifest =
            if version == 1 { migration::from_version_1(keys, folder) } else { Manifest::of(keys) }
                .context("it is damaged")?;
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

/// The games between the players named `a` and `b` in the run in `folder`: by round, and in each round first the
/// one that `a` began as MIN. There is at least one.
pub(crate) fn records_between(folder: &Path, a: &str, b: &str) -> Result<Vec<Record>> {
    let manifest = require_manifest(folder)?;
    let (these, those) = (manifest.players_named(a)?, manifest.players_named(b)?);
    let meets = |this, that| these.contains(&this) && those.contains(&that);
    let mut fixtures = manifest.all_fixtures();
    fixtures.retain(|fixture| {
        meets(fixture.seats[0], fixture.seats[1]) || meets(fixture.seats[1], fixture.seats[0])
    });
    fixtures.sort_by_key(|fixture| (fixture.round, !these.contains(&fixture.seats[0])));

    let mut found: HashMap<_, Option<Record>> = fixtures.iter().map(|fixture| (fixture.id, None)).collect();
    JournalReader::default().read(&folder.join(GAMES), "", |finished: Finished| {
        if let Some(record) = found.get_mut(&finished.id) {
            finished.verdict()?;
            record.get_or_insert(finished.record);
        }
        Ok(())
    })?;
    let records: Vec<Record> = fixtures.iter().filter_map(|fixture| found.remove(&fixture.id)?).collect();
    ensure!(!records.is_empty(), Usage::new(format!("{a:?} and {b:?} have not met in this run")));
    Ok(records)
}
