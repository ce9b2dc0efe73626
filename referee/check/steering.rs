//! An opponent that plays not to win but to reach what the player has not met yet.

use std::sync::{Arc, atomic::AtomicBool};

use anyhow::{Context, Result};
use kalah::{Capture, Position, Side};

use super::situations::{Situation, Situations};
use crate::seat::{Answer, Move, Ply, Seat, Turn};

const PLAY_OUTS: u32 = 12;

pub(crate) struct Steering {
    pub capture: Capture,
    /// The side of the player under test.
    pub side: Side,
    pub met: Situations,
    /// The game as a player of the other capture rule sees it, until a move there is impossible.
    pub under_other_rule: Option<Position>,
    /// Whether the game is to show the capture rule above all.
    pub seeks_rule: bool,
    pub random: fastrand::Rng,
}

impl Seat for Steering {
    fn observe(&mut self, ply: &Ply, _: bool) {
        let Move::Sow(bowl) = ply.played else { return };
        self.met = self.met.with(Situations::of_move(&ply.before, bowl, self.capture, self.side));
        self.under_other_rule =
            self.under_other_rule.and_then(|other| other.play(bowl, self.capture.other()).ok());
    }

    /// The move whose random continuations show the most.
    fn poll_move(&mut self, &Turn { position, .. }: &Turn, _: &Arc<AtomicBool>) -> Result<Answer> {
        let moves = self.candidates(&position, self.met).into_iter();
        let best =
            moves.max_by_key(|&bowl| (0..PLAY_OUTS).map(|_| self.play_out(position, bowl)).sum::<u32>());
        Ok(Answer::Move(Move::Sow(best.context("the game is over")?)))
    }
}

impl Steering {
    /// While no lap has been seen, the fullest bowl is left to grow into one.
    fn candidates(&self, position: &Position, met: Situations) -> Vec<usize> {
        let mut moves = position.legal_moves();
        if position.mover() != self.side && !self.seeks_rule && !met.has(Situation::Lap) && moves.len() > 1 {
            let counts = position.counts();
            let fullest = moves.iter().copied().max_by_key(|&bowl| counts[bowl]);
            let laps = |bowl: usize| counts[bowl] as usize > 2 * position.bowls();
            moves.retain(|&bowl| (Some(bowl) == fullest) == fullest.is_some_and(laps));
        }
        moves
    }

    /// A point for each situation met, and for each of the player's moves once the other rule is left behind.
    fn play_out(&mut self, mut position: Position, first: usize) -> u32 {
        let (mut met, mut next) = (self.met, Some(first));
        let (mut other, mut moves_apart) = (self.under_other_rule, 0);
        while let Some((bowl, Ok(after))) = next.map(|bowl| (bowl, position.play(bowl, self.capture))) {
            met = met.with(Situations::of_move(&position, bowl, self.capture, self.side));
            other = other.and_then(|other| other.play(bowl, self.capture.other()).ok());
            moves_apart += u32::from(self.seeks_rule && other.is_none() && position.mover() == self.side);
            position = after;
            let moves = self.candidates(&position, met);
            next = self.random.choice(moves);
        }
        met.count() + moves_apart
    }
}
