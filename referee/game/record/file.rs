//! Records as files.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kalah::Side;
use serde_json::Value;

use super::{
    stored::{Record, VERSION_WITH_SWAP},
    verdict::Verdict,
};
use crate::session::Reason;
use crate::support::{encoding, files::replace_file, text, usage::Usage};

/// The longest game that the rules allow takes a small part of this.
pub(crate) const MOST_MIB: u64 = 1;

impl Record {
    /// Reads a record and checks it against the rules.
    pub(crate) fn parse(json: &str) -> Result<Record> {
        let damaged = |error: serde_json::Error| {
            let (message, place) =
                (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
            let message = text::shorten(message.trim_end_matches(&place), 200);
            anyhow!("it is damaged, or no record: {}{place}", text::escape(&message))
        };
        const NO_RECORD: &str = "it is no record of a game";
        ensure!(json.trim_start().starts_with('{'), "{NO_RECORD}, which is a JSON object");
        let keys: Value = serde_json::from_str(json).map_err(damaged)?;
        let version = keys.get("version").with_context(|| format!("{NO_RECORD}: missing field `version`"))?;
        let version = version.as_u64().with_context(|| format!("{NO_RECORD}, whose version is a number"))?;
        ensure!(
            (1..=VERSION_WITH_SWAP.into()).contains(&version),
            "it is a record of version {version}, and this referee reads version 1 or {VERSION_WITH_SWAP}"
        );
        let record: Record = serde_json::from_str(json).map_err(damaged)?;
        record.validate().context("it is damaged")?;
        Ok(record)
    }

    /// Fails unless the moves, their times and the verdict agree.
    pub(crate) fn validate(&self) -> Result<()> {
        let positions = self.replay()?;
        let end = positions[self.moves.len()];
        ensure!(
            !(self.pie || self.swapped) || self.start.mover() == Side::Min,
            "the pie rule needs MIN to begin"
        );
        ensure!(
            self.swapped == (self.version == VERSION_WITH_SWAP),
            "a game with a swap has version {VERSION_WITH_SWAP}, and any other version 1"
        );
        if self.swapped {
            let offered = positions[self.moves_before_swap()];
            ensure!(!offered.is_over() && offered.mover() == Side::Max, "MAX had no turn at which to swap");
        }
        let (moves, times) = (self.moves.len(), self.move_cpu.len());
        ensure!(moves == times, "it has {moves} moves but {times} CPU times");
        let is_time = |seconds: &f64| (0.0..1e12).contains(seconds);
        ensure!(
            self.move_cpu.iter().chain([&self.cpu.min, &self.cpu.max]).all(is_time),
            "a CPU time is impossible"
        );
        let Some(verdict) = &self.verdict else { return Ok(()) };
        let [min, max] = Side::BOTH.map(|side| end.kalah(side));
        ensure!(
            verdict.kalahs == [min, max],
            "its moves leave the kalahs at {min} and {max}, unlike its verdict"
        );
        if verdict.reason == Reason::Score
            && (!end.is_over() || Verdict::by_score(&end).winner != verdict.winner)
        {
            bail!("its moves do not end the game as its verdict says");
        }
        Ok(())
    }

    /// The text of a record's file: one key a line.
    pub(crate) fn to_json(&self) -> String {
        let pretty = serde_json::to_string_pretty(self).expect("a record has only plain keys");
        let mut json = String::new();
        for line in pretty.lines() {
            let starts_line = line.starts_with("  \"") || line == "}";
            json += if starts_line {
                "\n"
            } else if json.ends_with(',') {
                " "
            } else {
                ""
            };
            json += if starts_line { line } else { line.trim_start() };
        }
        json + "\n"
    }

    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        Record::ensure_replaceable(path)?;
        replace_file(path, self.to_json().as_bytes())
    }

    /// Fails for a file that holds something other than a record, of any version.
    pub(crate) fn ensure_replaceable(path: &Path) -> Result<()> {
        let is_record = |text: &str| {
            let keys = serde_json::from_str::<Value>(text).unwrap_or_default();
            ["version", "start", "moves"].iter().all(|&key| keys.get(key).is_some())
        };
        // The prefix keeps `-` from meaning stdin.
        let read = || encoding::read(&Path::new(".").join(path), MOST_MIB);
        ensure!(
            !path.is_file() || read().is_ok_and(|text| text.trim().is_empty() || is_record(&text)),
            Usage::new(format!("will not replace {}, which is no record of a game", text::escape_path(path)))
        );
        Ok(())
    }
}
