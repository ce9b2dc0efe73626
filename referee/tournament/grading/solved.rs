//! The values of the positions in graded games. Each is solved once, for all games, and kept in the run.

use std::{
    collections::HashMap,
    sync::{
        RwLock,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use anyhow::{Result, ensure};
use kalah::{Position, Query, Settings, Side, Solver, support::work_queue::share_out};
use serde::{Deserialize, Serialize};

use crate::{
    analysis::{Evaluate, Evaluation, Line, ReviewedMove, Value},
    session::Move,
    support::progress::Progress,
    tournament::{GameSummary, Journal, JournalReader, Match, Run},
};

/// A line of `RUN/solved/*.jsonl`. Its position is [`canonical`].
#[derive(Clone, Copy, Serialize, Deserialize)]
struct SolvedPosition {
    position: Position,
    value: i16,
    best: Option<u8>,
    /// The seconds that did not suffice to prove it; absent if the value is exact.
    gave_up_after: Option<f64>,
}

#[derive(Default)]
pub(crate) struct Solved(RwLock<HashMap<Position, SolvedPosition>>);

/// One player's part in a game.
pub(crate) struct Review {
    pub moves: Vec<ReviewedMove>,
    /// By its moves, and by a forfeit the drop to a loss by all the stones.
    pub lost: i32,
    pub exact: bool,
    /// Whether it is proven to have lost nothing, and played to the end.
    pub is_perfect: bool,
}

/// None if `evaluate` does not know some position.
fn review(run: &Run, game: &GameSummary, player: Side, evaluate: &mut Evaluate) -> Option<Review> {
    let plies = game.plies();
    let line = Line { plies: &plies, capture: run.manifest.game.capture, pie: game.pie };
    let (mut lost, mut exact) = (0, true);
    if game.forfeit_by(player).is_some() {
        let last = plies.last().map_or(game.start, |ply| ply.after);
        let thrown_away = line.evaluate(plies.len(), &last, evaluate)?.value.seen_by(player, last.mover());
        (lost, exact) = (thrown_away.margin + game.start.stones() as i32, thrown_away.exact);
    }
    let moves = line.review(&[player], evaluate)?;
    lost += moves.iter().map(|made| made.loss.lost).sum::<i32>();
    exact &= moves.iter().all(|made| made.loss.exact);
    Some(Review { moves, lost, exact, is_perfect: lost == 0 && exact && game.forfeit_by(player).is_none() })
}

impl Solved {
    pub(crate) fn read(run: &Run) -> Result<Solved> {
        let (solved, capture) = (Solved::default(), run.manifest.game.capture.to_string());
        JournalReader::default().read(&run.folder.join("solved"), &capture, |entry: SolvedPosition| {
            ensure!(entry.is_possible(), "its position cannot have that value and best move");
            solved.insert(entry);
            Ok(())
        })?;
        Ok(solved)
    }

    fn insert(&self, entry: SolvedPosition) {
        self.0.write().unwrap().insert(entry.position, entry);
    }

    /// None unless all that it needs is solved.
    pub(crate) fn review(&self, run: &Run, game: &GameSummary, player: Side) -> Option<Review> {
        review(run, game, player, &mut |position| self.evaluate(position))
    }

    fn evaluate(&self, position: &Position) -> Option<Evaluation> {
        self.evaluate_with(position, Duration::ZERO)
    }

    /// None also for an estimate that was given less than `effort`.
    fn evaluate_with(&self, position: &Position, effort: Duration) -> Option<Evaluation> {
        let (entry, mover) = (*self.0.read().unwrap().get(&canonical(position))?, position.mover());
        let margin = position.margin(mover) + i32::from(entry.value);
        entry.gave_up_after.is_none_or(|tried| tried >= effort.as_secs_f64()).then(|| Evaluation {
            value: Value { margin, exact: entry.gave_up_after.is_none() },
            best: entry.best.map(|bowl| Move::Sow(position.bowls_of(mover).start + usize::from(bowl))),
        })
    }

    /// Solves what the games of these matches' first players need, with at most `effort` for a position.
    pub(crate) fn extend(
        &self,
        run: &Run,
        matches: &[Match],
        effort: Duration,
        threads: usize,
    ) -> Result<()> {
        let mut games: Vec<_> = run.own_games(matches).flatten().collect();
        games.retain(|&(_, game, side)| {
            review(run, game, side, &mut |position| self.evaluate_with(position, effort)).is_none()
        });
        if games.is_empty() {
            return Ok(());
        }
        let (progress, done) = (Progress::new(games.len() as u64, "games solved"), AtomicU64::new(0));
        share_out(&games, threads, |share| {
            let mut settings = Settings::default();
            settings.capture = run.manifest.game.capture;
            let mut solver = Solver::new(&settings)?;
            let mut journal = Journal::new(&run.folder.join("solved"), &settings.capture.to_string());
            for &(_, game, side) in share {
                let mut new = Vec::new();
                review(run, game, side, &mut |position| {
                    self.evaluate_with(position, effort).or_else(|| {
                        new.push(SolvedPosition::of(canonical(position), &mut solver, effort));
                        self.insert(new[new.len() - 1]);
                        self.evaluate(position)
                    })
                });
                new.iter().try_for_each(|entry| journal.add(entry))?;
                journal.save()?;
                progress.set(done.fetch_add(1, Ordering::Relaxed) + 1);
            }
            Ok(())
        })
    }
}

impl SolvedPosition {
    fn of(position: Position, solver: &mut Solver, effort: Duration) -> SolvedPosition {
        let mut query = Query::default();
        query.budget = Some(effort);
        let solution = solver.solve(&position, &query);
        SolvedPosition {
            position,
            value: solution.worth.value as i16,
            best: solution.best.map(|bowl| bowl as u8),
            gave_up_after: (!solution.worth.is_exact()).then_some(effort.as_secs_f64()),
        }
    }

    /// What can be checked without solving it again. A proven margin has the parity of the stones.
    fn is_possible(&self) -> bool {
        let (stones, value) = (self.position.stones(), u32::from(self.value.unsigned_abs()));
        self.position == canonical(&self.position)
            && value <= stones
            && (self.gave_up_after.is_some() || value % 2 == stones % 2)
            && self.best.is_some_and(|bowl| self.position.legal_moves().contains(&bowl.into()))
    }
}

/// The same bowls with empty kalahs and MIN to move: neither changes what is still to be won.
fn canonical(position: &Position) -> Position {
    let counts = position.counts();
    let side = |side: Side| [&counts[position.bowls_of(side)], &[0]].concat();
    let counts = [side(position.mover()), side(position.mover().other())].concat();
    Position::new(&counts, Side::Min).expect("a board with fewer stones is a board")
}
