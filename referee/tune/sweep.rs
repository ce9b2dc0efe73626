//! Plays the values one after another. They are the entrants of a gauntlet that grows as it goes, so a sweep
//! resumes as a tournament does.

use std::time::Duration;

use anyhow::Result;

use super::{
    parameter::Setting,
    results::{Row, Status, forfeits, overspends},
};
use crate::{
    build::Builder,
    entry::Entry,
    report::{Losses, Sample},
    support::progress::say,
    tournament::{LocalExecutor, Match, Run, grading::Solved, play_until},
};

pub(crate) struct Sweep<'a> {
    pub run: Run,
    pub solved: Solved,
    pub builder: Builder<'a>,
    /// The CPU for solving one position; none if stones lost are not wanted.
    pub effort: Option<Duration>,
    pub sample: Sample,
    /// The budget less the reserve.
    pub allowed: f64,
}

impl Sweep<'_> {
    /// Goes up through `settings` until one overspends.
    pub(crate) fn climb(
        &mut self,
        settings: &[Setting],
        entry: &dyn Fn(&Setting) -> Result<Entry>,
    ) -> Result<Vec<Row>> {
        let mut rows: Vec<Row> = Vec::new();
        for setting in settings {
            if rows.last().is_some_and(|row| row.status == Status::Overspends) {
                break;
            }
            let matches = self.enter(entry(setting)?)?;
            self.play(&matches, &setting.label(0))?;
            let losses = self.effort.and_then(|_| Losses::of(&self.run, &self.solved, &matches, self.sample));
            rows.push(Row::of(setting, &self.run, losses, &matches, self.allowed));
        }
        Ok(rows)
    }

    /// Returns the new entrant's matches.
    fn enter(&mut self, entry: Entry) -> Result<Vec<Match>> {
        let manifest = &mut self.run.manifest;
        let entrant = manifest.players.len();
        manifest.players.extend(self.builder.build_all(&[entry])?);
        let all = (1..=manifest.plan.rounds).flat_map(|round| manifest.matches(round));
        let matches = all.filter(|pairing| pairing.players[0] == entrant).collect();
        self.run.save()?;
        Ok(matches)
    }

    fn play(&mut self, matches: &[Match], label: &str) -> Result<()> {
        let (run, threads) = (&mut self.run, self.builder.threads);
        if run.manifest.players[matches[0].players[0]].status.reason().is_some() || overspends(run, matches) {
            return Ok(());
        }
        let fixtures = run.unplayed(matches);
        play_until(run, &LocalExecutor::new(threads), &fixtures, label, |run| overspends(run, matches))?;
        if overspends(run, matches) {
            return Ok(());
        }
        if let Some(forfeit) = forfeits(run, matches).next() {
            say(&format!("warning: {label} forfeits: {}", forfeit.words()));
            return Ok(());
        }
        self.effort.map_or(Ok(()), |effort| {
            self.sample.solve(run, &self.solved, &[matches.to_vec()], effort, threads)
        })
    }
}
