//! Finds the whole records of two players' games.

use std::{collections::HashMap, path::Path};

use anyhow::{Result, ensure};

use super::{
    games::Finished,
    journal::JournalReader,
    run::{GAMES, require_manifest},
};
use crate::{game::record::Record, support::usage::Usage};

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
