//! Seeded, distinct, balanced openings: a few random moves that leave the game close.

use std::collections::HashSet;

use anyhow::{Context, Result};
use kalah::{Capture, Position, Query, Settings, Solver};

use super::{manifest::Manifest, progress::Progress};
use crate::usage::Usage;

/// The largest lead, in stones, that counts as balanced.
const CLOSE: i32 = 2;
const FEWEST_MOVES: u32 = 4;
const TRIES: u32 = 400;
/// Every so many tries, the walk gets a move longer.
const TRIES_A_LENGTH: u32 = 40;
/// Up to this many stones in play, on up to six bowls, a proof takes milliseconds.
const PROVEN_STONES: u32 = 32;
/// Otherwise a search of fixed depth judges: one limited by time would not repeat.
const DEPTH: u32 = 9;

/// Gives each round up to `last` its opening, and says whether any was new.
pub fn extend(manifest: &mut Manifest, last: u32) -> Result<bool> {
    let known = manifest.openings.len() as u32;
    if !manifest.plan.openings || known >= last {
        return Ok(false);
    }
    let (start, capture) = (manifest.game.start()?, manifest.game.capture);
    let mut judge = Judge { capture, solver: None };
    let mut tried: HashSet<Position> = manifest.openings.iter().copied().collect();
    let progress = (last - known > 200).then(|| Progress::new((last - known).into(), "openings"));
    for round in known + 1..=last {
        let mut random = fastrand::Rng::with_seed(manifest.seed(round));
        let mut found = None;
        for attempt in 0..TRIES {
            let moves = FEWEST_MOVES + attempt / TRIES_A_LENGTH + random.u32(0..3);
            if let Some(position) = walk(start, capture, moves, &mut random)
                && tried.insert(position)
                && judge.lead(&position)?.abs() <= CLOSE
            {
                found = Some(position);
                break;
            }
        }
        // A small board runs out of openings, and its games then repeat.
        let opening = found.or_else(|| random.choice(&manifest.openings).copied());
        manifest
            .openings
            .push(opening.context(Usage::new("this board has no balanced opening; drop --openings"))?);
        progress.iter().for_each(|progress| progress.set((round - known).into()));
    }
    Ok(true)
}

fn walk(start: Position, capture: Capture, moves: u32, random: &mut fastrand::Rng) -> Option<Position> {
    let step = |position: Position, _| position.play(random.choice(position.legal_moves())?, capture).ok();
    (0..moves).try_fold(start, step).filter(|position| !position.is_over())
}

struct Judge {
    capture: Capture,
    solver: Option<Solver>,
}

impl Judge {
    fn lead(&mut self, position: &Position) -> Result<i32> {
        let in_play =
            position.stones() - kalah::Side::BOTH.map(|side| position.kalah(side)).iter().sum::<u32>();
        if in_play > PROVEN_STONES || position.bowls() > 6 {
            return Ok(self.search(position, DEPTH, -CLOSE - 1, CLOSE + 1));
        }
        let mut settings = Settings::default();
        settings.capture = self.capture;
        let solver = match &mut self.solver {
            Some(solver) => solver,
            none => none.insert(Solver::new(&settings)?),
        };
        Ok(solver.solve(position, &Query::default()).worth.value)
    }

    /// The mover's margin after `depth` moves, or the nearer of the bounds if it is not between them.
    fn search(&self, position: &Position, depth: u32, mut alpha: i32, beta: i32) -> i32 {
        let mover = position.mover();
        for next in position.bowls_of(mover).rev().filter_map(|bowl| position.play(bowl, self.capture).ok()) {
            alpha = alpha.max(match next.mover() {
                _ if depth == 1 || next.is_over() => next.margin(mover),
                again if again == mover => self.search(&next, depth - 1, alpha, beta),
                _ => -self.search(&next, depth - 1, -beta, -alpha),
            });
            if alpha >= beta {
                return beta;
            }
        }
        alpha
    }
}
