//! A game as it is stored: rules, players, moves, CPU and verdict.

mod file;
mod verdict;

use std::{
    ops::{Index, IndexMut},
    time::Duration,
};

use anyhow::{Context, Result};
pub(crate) use file::MOST_MIB;
use kalah::{Capture, Position, Side};
use serde::{Deserialize, Serialize};
pub(crate) use verdict::{Verdict, Winner};

pub(crate) use crate::seat::Reason;
use crate::{
    process::Meter,
    seat::{Entrant, Kind},
    support::text::rounded,
};

pub(crate) const VERSION: u32 = 1;
const CPU_DECIMALS: i32 = 4;

/// One thing for each side; index it by [`Side`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) struct Pair<T> {
    pub min: T,
    pub max: T,
}

impl<T> Pair<T> {
    pub(crate) fn from_fn(mut of: impl FnMut(Side) -> T) -> Pair<T> {
        Pair { min: of(Side::Min), max: of(Side::Max) }
    }
}

impl<T> Index<Side> for Pair<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        if side == Side::Min { &self.min } else { &self.max }
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        if side == Side::Min { &mut self.min } else { &mut self.max }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SeatKind {
    Human,
    Builtin,
    Program,
}

/// Who played a side. It holds no command, so opening a record can never run one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Participant {
    pub name: String,
    pub kind: SeatKind,
    /// Which built-in opponent it was, such as `level:3`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    /// How a program's CPU was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meter: Option<Meter>,
}

impl From<&Entrant> for Participant {
    fn from(entrant: &Entrant) -> Participant {
        let (kind, opponent) = match &entrant.kind {
            Kind::Human => (SeatKind::Human, None),
            Kind::Builtin(opponent) => (SeatKind::Builtin, Some(opponent.to_string())),
            Kind::Program(_) => (SeatKind::Program, None),
        };
        Participant { name: entrant.name.clone(), kind, opponent, meter: None }
    }
}

/// The limits that programs played under.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub budget: f64,
    pub memory: u64,
    pub silence: f64,
    pub sandbox: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub version: u32,
    pub capture: Capture,
    pub start: Position,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<Limits>,
    pub players: Pair<Participant>,
    pub moves: Vec<usize>,
    /// For each move, the seconds that its player used since its move before.
    pub move_cpu: Vec<f64>,
    /// Each side's seconds in all.
    pub cpu: Pair<f64>,
    /// Absent in an unfinished game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
}

/// Seconds, to the 0.1 ms that records keep.
pub(crate) fn seconds(cpu: Duration) -> f64 {
    rounded(cpu.as_secs_f64(), CPU_DECIMALS)
}

impl Record {
    /// A game with no move yet.
    pub(crate) fn new(start: Position, capture: Capture, entrants: [&Entrant; 2]) -> Record {
        Record {
            version: VERSION,
            capture,
            start,
            limits: None,
            players: Pair::from_fn(|side| entrants[side.index()].into()),
            moves: Vec::new(),
            move_cpu: Vec::new(),
            cpu: Pair::default(),
            verdict: None,
        }
    }

    /// Adds a move of `side`'s, and its CPU to that side's total.
    pub(crate) fn push(&mut self, side: Side, bowl: usize, cpu: Duration) {
        self.moves.push(bowl);
        self.move_cpu.push(seconds(cpu));
        self.cpu[side] = rounded(self.cpu[side] + seconds(cpu), CPU_DECIMALS);
    }

    /// The start, and the position after each move.
    pub(crate) fn replay(&self) -> Result<Vec<Position>> {
        let mut positions = vec![self.start];
        for (at, &bowl) in self.moves.iter().enumerate() {
            let next = positions[at].play(bowl, self.capture);
            positions.push(next.with_context(|| format!("move {} ({bowl}) cannot be played", at + 1))?);
        }
        Ok(positions)
    }

    /// The position after the last move.
    pub(crate) fn end(&self) -> Result<Position> {
        Ok(self.replay()?.pop().unwrap_or(self.start))
    }
}
