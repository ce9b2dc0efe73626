//! A run's games against the marking panel, and the values of their positions.

mod solved;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

pub(crate) use self::solved::Solved;
use super::{Fixture, GameId, Marking, Match, Run, draw_secret, panel, slurm};
use crate::{player::Role, support::usage::Usage};

/// Gives a run the panel, unless it has one, and returns the graded games that are missing. The caller holds
/// the run's lock.
pub(crate) fn play_panel(run: &mut Run, rounds: Option<u32>, seed: Option<u64>) -> Result<Vec<Fixture>> {
    slurm::wait_for_earlier_job(&run.folder)?;
    run.read_games("")?;
    let manifest = &mut run.manifest;
    if manifest.in_role(Role::Examiner).is_empty() {
        manifest.players.extend(panel::examiners(&manifest.game)?);
        manifest.plan.grade_rounds = panel::GRADE_ROUNDS;
        let (seed, full_share) = (seed.map_or_else(draw_secret, Ok)?, panel::full_share(&manifest.game)?);
        manifest.marking = Marking { seed, full_share, ..Marking::default() };
    }
    ensure!(
        seed.is_none_or(|seed| seed == manifest.marking.seed),
        Usage::new("this run was graded with another seed, which it keeps; leave out --seed")
    );
    manifest.plan.grade_rounds = rounds.unwrap_or(manifest.plan.grade_rounds);
    manifest.check_size()?;
    let missing = run.unplayed(&run.manifest.exams());
    let seated = BTreeSet::from_iter(missing.iter().flat_map(|fixture| fixture.seats));
    seated.into_iter().try_for_each(|player| run.manifest.players[player].ensure_unchanged())?;
    if run.manifest.game.sandbox && !missing.is_empty() {
        run.manifest.game.process.check_sandbox()?;
    }
    run.save()?;
    Ok(missing)
}

/// Each player's matches against the panel, in the order of the rounds.
pub(crate) fn graded_matches(run: &Run) -> Vec<Vec<Match>> {
    let mut by_player = vec![Vec::new(); run.manifest.players.len()];
    run.manifest.exams().into_iter().for_each(|pairing| by_player[pairing.players[0]].push(pairing));
    by_player
}

/// The first graded game of each player whose every graded move is on file as perfect.
pub(crate) fn proven_perfect(run: &Run) -> Result<BTreeSet<GameId>> {
    let solved = Solved::read(run)?;
    let first_if_perfect = |matches: &Vec<Match>| {
        let mut reviews = run.own_games(matches).map(|game| solved.review(run, game?.1, game?.2));
        let first = run.manifest.fixtures(matches.get(..1)?)[0][0].id;
        reviews.all(|review| review.is_some_and(|review| review.is_perfect)).then_some(first)
    };
    Ok(graded_matches(run).iter().filter_map(first_if_perfect).collect())
}
