//! Decides what is played next, until nothing is left. Most plans are one wave of games; a Swiss round
//! waits for the one before, and a sequential test goes a few rounds at a time.

use std::ops::ControlFlow;

use anyhow::Result;

use super::{
    cost::Cost, local::Machine, manifest::Format, openings, run::Run, schedule::Fixture, slurm::Cluster,
    swiss, trial::Trial,
};
use crate::support::progress::Progress;

/// Is shown the run as its games come in, and may call off those not yet begun.
pub(crate) type Watch<'a> = dyn FnMut(&Run) -> ControlFlow<()> + 'a;

pub(crate) enum Venue {
    Local(Machine),
    Slurm(Cluster),
}

impl Venue {
    fn play(&self, run: &mut Run, fixtures: &[Fixture], watch: &mut Watch) -> Result<()> {
        match self {
            Venue::Local(machine) => machine.play(run, fixtures, watch),
            Venue::Slurm(cluster) => cluster.play(run, fixtures, watch),
        }
    }

    /// How many rounds of a test keep it busy.
    fn rounds_at_once(&self) -> u32 {
        match self {
            Venue::Local(machine) => 8 * machine.concurrency as u32,
            Venue::Slurm(_) => 200,
        }
    }
}

pub(crate) fn complete(run: &mut Run, venue: &Venue) -> Result<()> {
    let games = Cost::of(run).games.saturating_sub(run.unplayed(&run.manifest.exams()).len() as u64);
    let (progress, on_file) = (Progress::new(games, "games"), run.games.len());
    let mut trial = Trial::of(run);
    loop {
        let wave = match &trial {
            Some(Trial { end: Some(_), .. }) => break,
            Some(trial) => rounds_up_to(run, trial.rounds + 1, trial.rounds + venue.rounds_at_once())?,
            None if run.manifest.plan.format == Format::Swiss => next_swiss_round(run)?,
            None => rounds_up_to(run, 1, u32::MAX)?,
        };
        if wave.is_empty() {
            break;
        }
        venue.play(run, &wave, &mut |run| {
            progress.set((run.games.len() - on_file) as u64);
            trial.iter_mut().for_each(|trial| trial.catch_up(run));
            trial.iter().for_each(|trial| progress.note(format!("LLR {:.2}", trial.llr)));
            if trial.as_ref().is_some_and(|trial| trial.end.is_some()) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
    }
    drop(progress);
    play_all(run, venue, &run.unplayed(&run.manifest.exams()))
}

pub(crate) fn play_all(run: &mut Run, venue: &Venue, fixtures: &[Fixture]) -> Result<()> {
    let (progress, on_file) = (Progress::new(fixtures.len() as u64, "games"), run.games.len());
    venue.play(run, fixtures, &mut |run| {
        progress.set((run.games.len() - on_file) as u64);
        ControlFlow::Continue(())
    })
}

/// What is left to play of these rounds, with the openings that they need now on file.
fn rounds_up_to(run: &mut Run, first: u32, last: u32) -> Result<Vec<Fixture>> {
    let last = last.min(run.manifest.plan.rounds);
    if openings::extend(&mut run.manifest, last)? {
        run.save()?;
    }
    Ok(run.unplayed(&(first..=last).flat_map(|round| run.manifest.matches(round)).collect::<Vec<_>>()))
}

fn next_swiss_round(run: &mut Run) -> Result<Vec<Fixture>> {
    for round in 1..=run.manifest.plan.rounds {
        let added = swiss::missing_matches(run, round);
        if !added.is_empty() {
            let swiss = &mut run.manifest.swiss;
            swiss.resize(swiss.len().max(round as usize), Vec::new());
            swiss[round as usize - 1].extend(added);
            run.save()?;
        }
        let wave = rounds_up_to(run, round, round)?;
        if !wave.is_empty() {
            return Ok(wave);
        }
    }
    Ok(Vec::new())
}
