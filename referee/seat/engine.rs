//! A built-in opponent in a seat. It thinks on the thread that asks.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result};
use kalah::{Capture, Opponent};

use super::{
    interface::{Answer, Seat},
    ply::{Move, Offer, Turn},
};
use crate::process::os;

pub(crate) struct Engine {
    player: kalah::Player,
    random: fastrand::Rng,
    random_moves_left: u8,
    cpu: Duration,
}

impl Engine {
    /// Its first `random_moves` are drawn by lot, so that its games differ from seed to seed.
    pub(crate) fn new(opponent: Opponent, capture: Capture, seed: u64, random_moves: u8) -> Engine {
        Engine {
            player: opponent.player(capture, seed),
            random: fastrand::Rng::with_seed(!seed),
            random_moves_left: random_moves,
            cpu: Duration::ZERO,
        }
    }

    fn choose(&mut self, Turn { position, offer, .. }: &Turn) -> Result<Move> {
        match offer {
            Offer::Opening => return Ok(Move::Sow(self.player.choose_pie_opening(position)?.bowl)),
            Offer::Swap if self.player.wants_swap(position)? => return Ok(Move::Swap),
            Offer::Swap | Offer::Usual => {}
        }
        if let Some(left) = self.random_moves_left.checked_sub(1) {
            self.random_moves_left = left;
            return self.random.choice(position.legal_moves()).map(Move::Sow).context("the game is over");
        }
        Ok(Move::Sow(self.player.choose(position)?.bowl))
    }
}

impl Seat for Engine {
    fn poll_move(&mut self, turn: &Turn, cancel: &Arc<AtomicBool>) -> Result<Answer> {
        self.player.set_cancel(cancel.clone());
        let before = os::thread_cpu();
        let chosen = self.choose(turn)?;
        self.cpu += os::thread_cpu() - before;
        // A hurried move is not its choice.
        Ok(if cancel.load(Ordering::Relaxed) { Answer::Pending } else { Answer::Move(chosen) })
    }

    fn cpu(&self) -> Duration {
        self.cpu
    }
}
