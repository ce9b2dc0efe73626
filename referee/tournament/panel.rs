//! The built-in opponents that stand in for a class.
//!
//! By themselves the stronger levels play one or two games against a deterministic player, whatever their
//! seed. A member of a panel may therefore make its first moves at random.

use anyhow::Result;
use kalah::Opponent::{self, Depth, Level, Random};

use crate::{
    game::Options,
    player::{Opening, Player, Role},
};

/// Each member with the number of its random moves, from the weakest to the strongest.
type Panel = [(Opponent, u8); 6];

/// For `--against panel`, where a test needs hundreds of distinct games. `level:10` is left out, since it costs
/// many times what all the others do.
const VARIED: Panel =
    [(Random, 3), (Level(2), 3), (Level(4), 3), (Level(6), 3), (Level(8), 3), (Level(9), 3)];
/// For marks. A class is full of fixed-depth players, so results against these say most about a round robin.
/// Their habits change with the seed, and random first moves would reward punishing blunders.
const MARKING: Panel =
    [(Depth(2), 0), (Depth(4), 0), (Depth(6), 0), (Depth(8), 0), (Depth(10), 0), (Depth(12), 0)];

/// A game on each side against each member.
pub(crate) const GAMES_A_ROUND: u32 = 2 * MARKING.len() as u32;
/// The rounds that a mark rests on by default. `cargo bench --bench marks` shows what more or fewer would give.
pub(crate) const GRADE_ROUNDS: u32 = 10;

/// The opponents that the word `panel` among these `words` of `--against` stands for.
pub(crate) fn named_in(words: &[String]) -> impl Iterator<Item = Player> {
    words.iter().find(|word| *word == "panel").into_iter().flat_map(|_| members(Role::Opponent))
}

/// Examiners are the marking panel.
pub(crate) fn members(role: Role) -> [Player; 6] {
    let panel = if role == Role::Examiner { MARKING } else { VARIED };
    panel.map(|(opponent, random_moves)| Player {
        name: format!("panel {opponent}"),
        role,
        fingerprint: format!("{opponent} after {random_moves}"),
        opening: Opening { random_moves },
        ..Player::builtin(opponent)
    })
}

/// The share of the stones that earns 100 against the marking panel under these rules.
pub(crate) fn full_share(_game: &Options) -> Result<f64> {
    Ok(2.0 / 3.0)
}
