//! The built-in opponents that stand in for a class.
//!
//! By themselves the stronger levels play one or two games against a deterministic player, whatever their
//! seed. A member of the panel therefore makes its first moves at random.

use std::time::Duration;

use kalah::{Capture, Opponent, Position};
use rustix::time::{ClockId, clock_gettime};

use super::manifest::{Player, Role};
use crate::{seat::Kind, submission::fingerprint::digest};

/// `level:10` is left out, since it costs many times what all the others do.
const MEMBERS: [Opponent; 6] = [
    Opponent::Random,
    Opponent::Level(2),
    Opponent::Level(4),
    Opponent::Level(6),
    Opponent::Level(8),
    Opponent::Level(9),
];
const RANDOM_MOVES: u8 = 3;

/// From the weakest to the strongest.
pub(crate) fn members(role: Role) -> [Player; 6] {
    MEMBERS.map(|opponent| Player {
        name: format!("panel {opponent}"),
        role,
        kind: Kind::Builtin(opponent),
        fingerprint: format!("{opponent} after {RANDOM_MOVES}"),
        takes_position: true,
        random_moves: RANDOM_MOVES,
        failure: None,
    })
}

/// A member in one game.
pub(crate) struct Member {
    engine: kalah::Player,
    random: fastrand::Rng,
    random_moves: usize,
    /// For each of its moves so far.
    pub cpu: Vec<Duration>,
}

impl Member {
    /// None for a player that makes no random moves, and so takes its seat as any other does.
    pub(crate) fn of(player: &Player, capture: Capture, seed: u64) -> Option<Member> {
        let (Kind::Builtin(opponent), 1..) = (&player.kind, player.random_moves) else { return None };
        let seed = digest([&seed.to_string(), &player.fingerprint]);
        let (engine, random) = (opponent.player(capture, seed), fastrand::Rng::with_seed(!seed));
        Some(Member { engine, random, random_moves: player.random_moves.into(), cpu: Vec::new() })
    }

    pub(crate) fn choose(&mut self, position: &Position) -> Option<usize> {
        let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
        let started = now();
        let bowl = match self.cpu.len() < self.random_moves {
            true => self.random.choice(position.legal_moves()),
            false => self.engine.choose(position).ok().map(|choice| choice.bowl),
        };
        self.cpu.push(now().saturating_sub(started));
        bowl
    }
}
