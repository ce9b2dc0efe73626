//! Brings the panel to a tournament that is already on file.

use anyhow::Result;

use super::{panel, run::Run, schedule::Fixture, slurm};
use crate::player::Role;

/// Returns the games against the panel that are missing. The caller holds the run's lock.
pub(crate) fn play_panel(run: &mut Run, rounds: Option<u32>) -> Result<Vec<Fixture>> {
    slurm::wait_for_earlier_job(&run.folder)?;
    run.read_games("")?;
    if run.manifest.in_role(Role::Examiner).is_empty() {
        run.manifest.players.extend(panel::members(Role::Examiner));
        run.manifest.plan.grade_rounds = panel::GRADE_ROUNDS;
    }
    run.manifest.plan.grade_rounds = rounds.unwrap_or(run.manifest.plan.grade_rounds);
    run.manifest.check_size()?;
    let missing = run.unplayed(&run.manifest.exams());
    let mut seated: Vec<usize> = missing.iter().flat_map(|fixture| fixture.seats).collect();
    seated.sort_unstable();
    seated.dedup();
    seated.into_iter().try_for_each(|player| run.manifest.players[player].ensure_unchanged())?;
    run.save()?;
    Ok(missing)
}
