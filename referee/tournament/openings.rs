//! Seeded, distinct, balanced openings: a few random moves that leave the game close.

use std::collections::HashSet;

use anyhow::{Context, Result};
use kalah::{Capture, Position, Query, Settings, Side, Solver};

use super::manifest::Manifest;
use crate::support::{progress::Progress, usage::Usage};

/// The largest lead, in stones, that counts as balanced.
const CLOSE: i32 = 2;
const FEWEST_MOVES: u32 = 4;
const TRIES: u32 = 400;
/// Every so many tries, the walk gets a move longer.
const TRIES_A_LENGTH: u32 = 40;
/// Up to this many stones in play, on up to six bowls, a proof takes milliseconds.
const PROVEN_STONES: u32 = 30;
/// Otherwise a search of fixed depth judges: one limited by time would not repeat.
const DEPTH: u32 = 10;
const SEARCH_MIB: usize = 16;

/// Gives each round up to `last` its opening, and says whether any was new.
pub(crate) fn extend(manifest: &mut Manifest, last: u32) -> Result<bool> {
    let known = manifest.openings.len() as u32;
    if !manifest.plan.openings || known >= last {
        return Ok(false);
    }
    let (start, capture) = (manifest.game.start()?, manifest.game.capture);
    let mut judge = Judge::new(capture)?;
    let mut tried: HashSet<Position> = manifest.openings.iter().copied().collect();
    let progress = (last - known > 50).then(|| Progress::new((last - known).into(), "openings"));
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
    settings: Settings,
    prover: Solver,
}

impl Judge {
    fn new(capture: Capture) -> Result<Judge> {
        let mut settings = Settings::default();
        settings.capture = capture;
        let prover = Solver::new(&settings)?;
        (settings.depth, settings.memory) = (Some(DEPTH), SEARCH_MIB);
        Ok(Judge { settings, prover })
    }

    fn lead(&mut self, position: &Position) -> Result<i32> {
        let in_play = position.stones() - position.kalah(Side::Min) - position.kalah(Side::Max);
        let solution = if in_play <= PROVEN_STONES && position.bowls() <= 6 {
            self.prover.solve(position, &Query::default())
        } else {
            // A new solver remembers nothing, so its answer does not depend on where a run was resumed.
            Solver::new(&self.settings)?.solve(position, &Query::default())
        };
        Ok(solution.worth.value)
    }
}
