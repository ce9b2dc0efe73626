//! A built-in opponent in a seat. It thinks on the thread that asks.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::Result;
use kalah::{Capture, Opponent};

use super::{
    interface::{Answer, Seating, Session},
    ply::{Move, Offer, Turn},
};
use crate::{
    player::{Opening, Player, fingerprint::digest},
    process::os,
};

pub(super) struct Engine {
    player: kalah::Player,
    random: fastrand::Rng,
    /// What is left of it.
    opening: Opening,
    capture: Capture,
    cpu: Duration,
}

impl Engine {
    pub(super) fn new(player: &Player, opponent: Opponent, seating: &Seating) -> Engine {
        let (capture, opening) = (seating.options.capture, player.opening);
        let seed = match opening.random_moves {
            0 => seating.options.seed.wrapping_mul(2).wrapping_add(seating.began_as.index() as u64),
            _ => digest([&seating.options.seed.to_string(), &player.fingerprint]),
        };
        Engine {
            player: opponent.player(capture, seed),
            random: fastrand::Rng::with_seed(!seed),
            opening,
            capture,
            cpu: Duration::ZERO,
        }
    }

    fn choose(&mut self, Turn { position, offer, .. }: &Turn) -> Result<Move> {
        match offer {
            Offer::Opening => return Ok(Move::Sow(self.player.choose_pie_opening(position)?.bowl)),
            Offer::Swap if self.player.wants_swap(position)? => return Ok(Move::Swap),
            Offer::Swap | Offer::Usual => {}
        }
        Ok(Move::Sow(match self.opening.next(position, self.capture, &mut self.random)? {
            Some(bowl) => bowl,
            None => self.player.choose(position)?.bowl,
        }))
    }
}

impl Session for Engine {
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
