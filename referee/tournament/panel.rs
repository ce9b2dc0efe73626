//! The built-in opponents that stand in for a class.
//!
//! By themselves the stronger levels play one or two games against a deterministic player, whatever their
//! seed. A member of the panel therefore makes its first moves at random.

use kalah::Opponent;

use super::manifest::{Player, Role};
use crate::seat::Kind;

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
        origin: Default::default(),
    })
}
