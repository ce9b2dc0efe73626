//! The values of the positions in graded games. Each is solved once, for all games, and kept in the run.

use std::{
    collections::HashMap,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use anyhow::Result;
use kalah::{Position, Query, Settings, Side, Solver};
use serde::{Deserialize, Serialize};

use crate::{
    support::{progress::Progress, work_queue::share_out},
    tournament::{Journal, Match, Reader, Run},
};

/// What is known of a position with empty kalahs and MIN to move.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry {
    position: Position,
    value: i16,
    best: Option<u8>,
    /// The seconds that did not suffice to prove it; absent if the value is exact.
    gave_up_after: Option<f64>,
}

/// A position under perfect play.
pub(crate) struct Outlook {
    /// The final margin of the side that was asked about.
    pub margin: i32,
    pub best: Option<usize>,
    pub exact: bool,
}

pub(crate) struct Solved(HashMap<Position, Entry>);

impl Solved {
    pub(crate) fn read(run: &Run) -> Result<Solved> {
        let mut entries = HashMap::new();
        let capture = run.manifest.game.capture.to_string();
        Reader::default().read(&run.folder.join("solved"), &capture, |entry: Entry| {
            entries.insert(entry.position, entry);
            true
        })?;
        Ok(Solved(entries))
    }

    pub(crate) fn outlook(&self, position: &Position, side: Side) -> Option<Outlook> {
        if position.is_over() {
            return Some(Outlook { margin: position.margin(side), best: None, exact: true });
        }
        let (entry, mover) = (self.0.get(&essence(position))?, position.mover());
        Some(Outlook {
            margin: position.margin(side) + i32::from(entry.value) * if side == mover { 1 } else { -1 },
            best: entry.best.map(|bowl| position.bowls_of(mover).start + usize::from(bowl)),
            exact: entry.gave_up_after.is_none(),
        })
    }

    /// Solves what the marks of these matches' first players need, with at most `effort` for a position.
    pub(crate) fn extend(
        &mut self,
        run: &Run,
        matches: &[Match],
        effort: Duration,
        threads: usize,
    ) -> Result<()> {
        let capture = run.manifest.game.capture;
        let settled = |entries: &HashMap<Position, Entry>, position: &Position| {
            entries
                .get(position)
                .is_some_and(|entry| entry.gave_up_after.is_none_or(|tried| tried >= effort.as_secs_f64()))
        };
        let mut lines: Vec<Vec<Position>> = Vec::new();
        for (_, game, side) in run.own_games(matches).flatten() {
            let positions = game.positions();
            let last = positions.len() - 1;
            let needed = |ply: &usize| {
                *ply == last || positions[ply.saturating_sub(1)..=*ply].iter().any(|p| p.mover() == side)
            };
            // From the end backwards, since what the solver learns there shortens the rest.
            let line = (0..=last)
                .rev()
                .filter(needed)
                .map(|ply| &positions[ply])
                .filter(|position| !position.is_over());
            lines.push(line.map(essence).filter(|position| !settled(&self.0, position)).collect());
        }
        lines.retain(|line| !line.is_empty());

        let progress = Progress::new(lines.len() as u64, "games graded");
        let (entries, done) = (Mutex::new(&mut self.0), AtomicUsize::new(0));
        share_out(&lines, threads, |share| {
            let mut settings = Settings::default();
            settings.capture = capture;
            let mut solver = Solver::new(&settings)?;
            let mut journal = Journal::new(&run.folder.join("solved"), &capture.to_string());
            for line in share {
                for &position in line.iter().filter(|position| !settled(&entries.lock().unwrap(), position)) {
                    let entry = solve(&mut solver, position, effort);
                    entries.lock().unwrap().insert(position, entry);
                    journal.add(&entry)?;
                }
                journal.save()?;
                progress.set(done.fetch_add(1, Ordering::Relaxed) as u64 + 1);
            }
            Ok(())
        })
    }
}

fn solve(solver: &mut Solver, position: Position, effort: Duration) -> Entry {
    let mut query = Query::default();
    query.budget = Some(effort);
    let solution = solver.solve(&position, &query);
    Entry {
        position,
        value: solution.worth.value as i16,
        best: solution.best.map(|bowl| bowl as u8),
        gave_up_after: (!solution.worth.is_exact()).then_some(effort.as_secs_f64()),
    }
}

/// The same bowls with empty kalahs and MIN to move: neither changes what is still to be won.
fn essence(position: &Position) -> Position {
    let counts = position.counts();
    let side = |side: Side| [&counts[position.bowls_of(side)], &[0]].concat();
    let counts = [side(position.mover()), side(position.mover().other())].concat();
    Position::new(&counts, Side::Min).expect("a board with fewer stones is a board")
}
