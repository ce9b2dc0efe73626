//! The CSV file of `--stats`.

use std::{fs::File, path::Path, time::Duration};

use anyhow::{Context, Result};
use kalah::{Choice, tools::usage::Usage};

pub(super) struct Stats(csv::Writer<File>);

impl Stats {
    pub(super) fn create(path: &Path) -> Result<Stats> {
        let created = || -> Result<Stats> {
            let mut writer = csv::Writer::from_path(path)?;
            writer.write_record([
                "move", "bowl", "depth", "nodes", "cpu_used", "cpu_left", "value", "proven",
            ])?;
            writer.flush()?;
            Ok(Stats(writer))
        };
        created().context(Usage::new(format!("cannot write {path:?}")))
    }

    /// Flushed at once, since a referee may end the player after its last move.
    pub(super) fn add(
        &mut self,
        number: usize,
        choice: &Choice,
        used: Duration,
        left: Duration,
    ) -> Result<()> {
        let [used, left] = [used, left].map(|time| format!("{:.6}", time.as_secs_f64()));
        let Choice { bowl, depth, nodes, worth, .. } = choice;
        self.0.serialize((number, bowl, depth, nodes, used, left, worth.value, worth.is_exact()))?;
        Ok(self.0.flush()?)
    }
}
