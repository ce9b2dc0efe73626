//! Brings the panel to a tournament that is already on file.

use anyhow::{Result, ensure};

use super::{
    build::builds_folder, cost::Cost, director::play_until, local::LocalExecutor, manifest::Role, panel,
    run::Run, slurm,
};
use crate::{
    seat::Kind,
    support::{progress::say, usage::Usage},
};

/// Plays whatever games against the panel are missing. The caller holds the run's lock.
pub(crate) fn play_panel(run: &mut Run, concurrency: usize) -> Result<()> {
    slurm::wait_for_earlier_job(&run.folder)?;
    run.read_games("")?;
    if run.manifest.in_role(Role::Examiner).is_empty() {
        run.manifest.players.extend(panel::members(Role::Examiner));
    }
    let missing = run.unplayed(&run.manifest.exams());
    let mut seated: Vec<usize> = missing.iter().flat_map(|fixture| fixture.seats).collect();
    seated.sort_unstable();
    seated.dedup();
    for player in seated.into_iter().map(|player| &run.manifest.players[player]) {
        let Kind::Program(program) = &player.kind else { continue };
        let is_built = program
            .folder
            .as_ref()
            .is_some_and(|folder| folder.ends_with(builds_folder("".as_ref()).join(&player.fingerprint)));
        let is_unchanged = || player.kind.fingerprint(None).is_ok_and(|now| now == player.fingerprint);
        ensure!(
            is_built || player.failure.is_some() || is_unchanged(),
            Usage::new(format!(
                "{:?} has changed since it played; run the tournament with --update --grade",
                player.name
            ))
        );
    }
    run.save()?;
    if !missing.is_empty() {
        say(&format!("{}.", Cost::of_games(&run.manifest, &missing)));
    }
    play_until(run, &LocalExecutor::new(concurrency), &missing, "", |_| false)
}
