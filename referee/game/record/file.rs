//! Records as files.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kalah::Side;
use serde_json::Value;

use super::{Record, VERSION_WITH_SWAP, Verdict};
use crate::session::Reason;
use crate::support::{encoding, files::replace_file, text, usage::Usage};

/// The longest game that the rules allow takes a small part of this.
pub(crate) const MOST_MIB: u64 = 1;

impl Record {
    /// Reads a record, or the one in a file of `serve --games`, and checks it against the rules.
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
        if let Some(inner) = keys.get("record").filter(|_| keys.get("moves").is_none()) {
            return Record::parse(&inner.to_string());
        }
        let version = keys.get("version").with_context(|| format!("{NO_RECORD}: missing field `version`"))?;
        let version = version.as_u64().with_context(|| format!("{NO_RECORD}, whose version is a number"))?;
        ensure!(
            (1..=VERSION_WITH_SWAP.into()).contains(&version),
            "it is a record of version {version}, and this referee reads version 1 or {VERSION_WITH_SWAP}"
        );
        // A game on too big a board is sound, and must not be called damaged.
        if let Some(start) = keys["start"].as_str() {
            kalah::input::position(start).context("its start is no position that this referee plays")?;
        }
        let record: Record = serde_json::from_str(json).map_err(damaged)?;
        record.validate().context("it is damaged")?;
        Ok(record)
    }

    /// Fails unless the moves, their times and the verdict agree, in the game and in each variation.
    pub(crate) fn validate(&self) -> Result<()> {
        self.validate_line()?;
        let rules = |record: &Record| (record.start, record.capture, record.has_pie());
        for (number, variation) in (1..).zip(&self.variations) {
            ensure!(rules(variation) == rules(self), "variation {number} has another start or other rules");
            ensure!(variation.variations.is_empty(), "variation {number} has variations of its own");
            variation.validate_line().with_context(|| format!("in variation {number}"))?;
        }
        Ok(())
    }

    fn validate_line(&self) -> Result<()> {
        let positions = self.replay()?;
        let end = positions[self.moves.len()];
        ensure!(!self.has_pie() || self.start.mover() == Side::Min, "the pie rule needs MIN to begin");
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

    /// The text of a record's file: a line for each key, and for each variation.
    pub(crate) fn to_json(&self) -> String {
        let pretty = serde_json::to_string_pretty(self).expect("a record has only plain keys");
        let (mut json, mut in_variations) = (String::new(), false);
        for line in pretty.lines() {
            if line.starts_with("  \"") || line == "}" || in_variations && line == "    {" {
                json += "\n";
                json += line;
            } else {
                json += if json.ends_with(',') { " " } else { "" };
                json += line.trim_start();
            }
            in_variations |= line.starts_with("  \"variations\"");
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
