//! Decides what is played next, until nothing is left. Most plans are one wave of games; a Swiss round
//! waits for the one before, and a sequential test goes a few rounds at a time.

use std::ops::ControlFlow;

use anyhow::Result;

use super::{cost::Cost, manifest::Format, openings, run::Run, schedule::Fixture, sprt::SprtState, swiss};
use crate::support::{progress::Progress, text};

/// Is shown the run as its games come in, and may call off the rest.
pub(crate) type Watch<'a> = dyn FnMut(&Run) -> ControlFlow<()> + 'a;

/// What plays a run's games: this machine, or a cluster.
pub(crate) trait Executor {
    /// Returns once every fixture is on file or `watch` has called off the rest.
    fn play(&self, run: &mut Run, fixtures: &[Fixture], watch: &mut Watch) -> Result<()>;

    /// How many rounds of a sequential test keep it busy.
    fn rounds_at_once(&self) -> u32;
}

/// Plays all that the run's plan still calls for.
pub(crate) fn complete(run: &mut Run, executor: &dyn Executor) -> Result<()> {
    let games = Cost::of(run).games.saturating_sub(run.unplayed(&run.manifest.exams()).len() as u64);
    let (progress, on_file) = (Progress::new(games, "games"), run.games.len());
    let mut test = SprtState::of(run);
    loop {
        let wave = match &test {
            Some(SprtState { end: Some(_), .. }) => break,
            Some(test) => rounds_up_to(run, test.rounds + 1, test.rounds + executor.rounds_at_once())?,
            None if run.manifest.plan.format == Format::Swiss => next_swiss_round(run)?,
            None => rounds_up_to(run, 1, u32::MAX)?,
        };
        if wave.is_empty() {
            break;
        }
        executor.play(run, &wave, &mut |run| {
            progress.set((run.games.len() - on_file) as u64);
            let Some(test) = &mut test else { return ControlFlow::Continue(()) };
            test.catch_up(run);
            progress.note(format!("LLR {:.2}", test.llr));
            if test.end.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
    }
    drop(progress);
    play_until(run, executor, &run.unplayed(&run.manifest.exams()), "", |_| false)
}

/// Plays these games under a progress bar that shows `note`, unless the run `is_enough` before their end.
pub(crate) fn play_until(
    run: &mut Run,
    executor: &dyn Executor,
    fixtures: &[Fixture],
    note: &str,
    mut is_enough: impl FnMut(&Run) -> bool,
) -> Result<()> {
    let (progress, on_file) = (Progress::new(fixtures.len() as u64, "games"), run.games.len());
    progress.note(text::escape(note));
    executor.play(run, fixtures, &mut |run| {
        progress.set((run.games.len() - on_file) as u64);
        if is_enough(run) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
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
