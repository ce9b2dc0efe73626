//! A game as it is stored: rules, players, moves, CPU and verdict.

mod file;
mod verdict;

use std::{
    ops::{Index, IndexMut, Not},
    time::Duration,
};

use anyhow::{Context, Result};
use kalah::{Capture, Position, Side};
use serde::{Deserialize, Serialize};

pub(crate) use self::{
    file::MOST_MIB,
    verdict::{Verdict, Winner},
};
pub(crate) use crate::{
    player::{Category, PlayerName},
    session::Reason,
};
use crate::{session::Options, support::text::rounded};

/// A reader of version 1 would credit a swapped game's first move to the wrong player. Other games stay version 1.
const VERSION_WITH_SWAP: u32 = 2;
const CPU_DECIMALS: i32 = 4;

/// One thing for each side. Index it by [`Side`].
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

/// The limits that programs played under.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub budget: f64,
    pub memory: u64,
    pub silence: f64,
    pub sandbox: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub move_time: Option<f64>,
}

impl From<&Options> for Limits {
    fn from(&Options { budget, memory, silence, sandbox, move_time, .. }: &Options) -> Limits {
        Limits { budget, memory, silence, sandbox, move_time }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub version: u32,
    pub capture: Capture,
    pub start: Position,
    /// Whether the first move earned no extra turn.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub pie: bool,
    /// Whether the players exchanged sides at MAX's first turn. All other keys go by the sides after that.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub swapped: bool,
    /// Whether the game has the pie rule although neither `pie` nor `swapped` shows it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub may_swap: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<Limits>,
    pub players: Pair<PlayerName>,
    /// Who made those moves that the last holder of their side did not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_players: Vec<EarlierPlayer>,
    pub moves: Vec<usize>,
    /// For each move, the seconds that its player used since its move before.
    pub move_cpu: Vec<f64>,
    /// Each side's seconds in all.
    pub cpu: Pair<f64>,
    /// Absent in an unfinished game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The other lines that were played, each whole from the start. The game is complete without them, so a reader
    /// may ignore them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variations: Vec<Record>,
}

/// Someone who gave up a seat in mid-game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EarlierPlayer {
    #[serde(flatten)]
    pub player: PlayerName,
    /// Numbered from 1; 0 is the swap.
    pub moves: Vec<usize>,
}

/// Seconds, to the 0.1 ms that records keep.
pub(crate) fn seconds(cpu: Duration) -> f64 {
    rounded(cpu.as_secs_f64(), CPU_DECIMALS)
}

impl Record {
    /// A game with no move yet.
    pub(crate) fn new(start: Position, capture: Capture, players: Pair<PlayerName>) -> Record {
        Record {
            version: 1,
            capture,
            start,
            pie: false,
            swapped: false,
            may_swap: false,
            limits: None,
            players,
            earlier_players: Vec::new(),
            moves: Vec::new(),
            move_cpu: Vec::new(),
            cpu: Pair::default(),
            verdict: None,
            variations: Vec::new(),
        }
    }

    pub(crate) fn mark_swapped(&mut self) {
        (self.version, self.swapped) = (VERSION_WITH_SWAP, true);
    }

    pub(crate) fn has_pie(&self) -> bool {
        self.pie || self.swapped || self.may_swap
    }

    pub(crate) fn players_as_they_began(&self) -> Pair<PlayerName> {
        Pair::from_fn(|began_as| self.players[self.side_of(began_as)].clone())
    }

    /// The side in this record of the player that began the game with `side`, and the other way round.
    pub(crate) fn side_of(&self, side: Side) -> Side {
        if self.swapped { side.other() } else { side }
    }

    /// The start, and the position after each move.
    pub(crate) fn replay(&self) -> Result<Vec<Position>> {
        let mut positions = vec![self.start];
        for (at, &bowl) in self.moves.iter().enumerate() {
            let play = if self.pie && at == 0 { Position::play_pie_opening } else { Position::play };
            let next = play(&positions[at], bowl, self.capture);
            positions.push(next.with_context(|| format!("move {} ({bowl}) cannot be played", at + 1))?);
        }
        Ok(positions)
    }

    /// The position after the last move.
    pub(crate) fn end(&self) -> Result<Position> {
        Ok(self.replay()?.pop().unwrap_or(self.start))
    }

    /// How many moves came before the swap: MIN's first turn, which `players.max` played. Zero without a swap.
    pub(crate) fn moves_before_swap(&self) -> usize {
        let of_min = self.start.bowls_of(Side::Min);
        self.moves.iter().take_while(|bowl| self.swapped && of_min.contains(bowl)).count()
    }
}
