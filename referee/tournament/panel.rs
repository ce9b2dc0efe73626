//! The built-in opponents that stand in for a class, and the scale of the marks that are earned against them.
//!
//! By themselves they play few distinct games against a deterministic player, whatever their seed. A member of a
//! panel therefore varies its first moves.

use std::sync::Arc;

use anyhow::{Context, Result};
use kalah::{
    Opponent::{self, Depth, Level, Perfect, Random},
    Side,
};

use crate::{
    game::{Game, Options},
    player::{Opening, Player, Role},
    stats::Mean,
    support::progress::Progress,
};

/// For `--against panel`, where a test needs hundreds of distinct games. `level:10` is left out, since it costs
/// many times what all the others do.
const VARIED: [Opponent; 6] = [Random, Level(2), Level(4), Level(6), Level(8), Level(9)];
const RANDOM_MOVES: u8 = 3;
/// For marks. A class is full of fixed-depth players, so results against these say most about a round robin.
const MARKING_DEPTHS: [u8; 6] = [2, 4, 6, 8, 10, 12];
/// On more than eight bowls, those would take hours.
const WIDE_MARKING_DEPTHS: [u8; 6] = [1, 2, 3, 4, 5, 6];
/// Enough that learning games by heart earns little. Random moves would reward only the punishing of blunders.
const MISJUDGED_MOVES: u8 = 6;
const MISJUDGED_STONES: u8 = 12;
/// A deeper search would be lost in the error.
const MISJUDGED_DEPTH: u8 = 6;

/// A game on each side against each member.
pub(crate) const GAMES_A_ROUND: u32 = 2 * MARKING_DEPTHS.len() as u32;
/// The rounds that a mark rests on by default. `cargo bench --bench marks` shows what more or fewer would give.
pub(crate) const GRADE_ROUNDS: u32 = 10;

/// What earns 100 on the usual board, and on the bigger ones, where measuring would take minutes.
const USUAL_SHARE: f64 = 0.68;
const BIG_SHARE: f64 = 0.64;
/// The scale lies this many margins of a 95% interval below perfect play, so that no seed takes its 100 away.
const MARGINS_BELOW: f64 = 3.0;

/// The opponents that the word `panel` among these `words` of `--against` stands for.
pub(crate) fn named_in(words: &[String]) -> impl Iterator<Item = Player> {
    words.iter().find(|word| *word == "panel").into_iter().flat_map(|_| VARIED).map(|opponent| {
        let opening = Opening { random_moves: RANDOM_MOVES, misjudged: None };
        member(opponent, Role::Opponent, opening, format!("after {RANDOM_MOVES}"))
    })
}

/// The marking panel for a game, from the weakest to the strongest.
pub(crate) fn examiners(game: &Options) -> Result<[Player; 6]> {
    let depths = if game.start()?.bowls() > 8 { WIDE_MARKING_DEPTHS } else { MARKING_DEPTHS };
    Ok(depths.map(|depth| {
        let opening = Opening::misjudging(MISJUDGED_MOVES, depth.min(MISJUDGED_DEPTH), MISJUDGED_STONES);
        member(
            Depth(depth),
            Role::Examiner,
            opening,
            format!("misjudging {MISJUDGED_MOVES} by {MISJUDGED_STONES}"),
        )
    }))
}

fn member(opponent: Opponent, role: Role, opening: Opening, how: String) -> Player {
    let (name, fingerprint) = (format!("panel {opponent}"), format!("{opponent} {how}"));
    Player { name, role, fingerprint, opening, ..Player::builtin(opponent) }
}

/// The share of the stones that earns 100 against the marking panel under these rules. It is the same for every seed.
pub(crate) fn full_share(game: &Options) -> Result<f64> {
    Ok(match (game.position, game.bowls, game.stones) {
        (None, 6, 4) => USUAL_SHARE,
        (None, 6.., 4..) => BIG_SHARE,
        _ => {
            let perfect = share_of_perfect_play(game)?;
            // Over both sides of a match, perfect play never takes less than half.
            (100.0 * (perfect.value - MARGINS_BELOW * perfect.margin())).floor().max(50.0) / 100.0
        }
    })
}

fn share_of_perfect_play(game: &Options) -> Result<Mean> {
    let progress = Progress::new((GAMES_A_ROUND * GRADE_ROUNDS).into(), "games to set the scale");
    let (perfect, mut played) = (Arc::new(Player::builtin(Perfect)), 0);
    let mut share = |member: &Arc<Player>, seat: Side| {
        let mut seats = [member.clone(), member.clone()];
        seats[seat.index()] = perfect.clone();
        let options = Options { seed: played, logs: None, ..game.clone() };
        let record = Game::new(&options, seats)?.play_out(&Arc::default(), |_| {})?;
        let (verdict, stones) =
            (record.verdict.as_ref().context("a game did not end")?, record.start.stones());
        played += 1;
        progress.set(played);
        anyhow::Ok(0.5 + 0.5 * f64::from(verdict.margin(record.side_of(seat), stones)) / f64::from(stones))
    };
    let matches = examiners(game)?.map(Arc::new).map(|member| {
        let of_match = |_| Ok((share(&member, Side::Min)? + share(&member, Side::Max)?) / 2.0);
        (0..GRADE_ROUNDS).map(of_match).collect::<Result<Vec<f64>>>()
    });
    Ok(Mean::stratified(&matches.into_iter().collect::<Result<Vec<_>>>()?))
}
