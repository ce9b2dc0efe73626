//! Marks a player by the stones that its moves give away against perfect play.

use kalah::Position;
use serde::Serialize;

use super::solved::Solved;
use crate::{
    support::text::rounded,
    tournament::{Fixture, Match, Run},
};

#[derive(Clone, Serialize)]
pub(crate) struct Mark {
    pub games: u32,
    pub forfeits: u32,
    /// The mean for a game.
    pub stones_lost: f64,
    /// Whether every position was proven.
    pub exact: bool,
    /// Absent if no move lost anything.
    pub worst_move: Option<Blunder>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Blunder {
    pub opponent: String,
    pub position: Position,
    pub played: usize,
    pub best: Option<usize>,
    pub lost: i32,
    #[serde(skip)]
    pub fixture: Fixture,
    /// How many moves came before it.
    #[serde(skip)]
    pub ply: usize,
}

/// The mark for those matches in which `player` comes first; none until all are played and solved.
pub(crate) fn mark(run: &Run, solved: &Solved, player: usize, matches: &[Match]) -> Option<Mark> {
    let matches: Vec<Match> =
        matches.iter().copied().filter(|pairing| pairing.players[0] == player).collect();
    let mut mark = Mark { games: 0, forfeits: 0, stones_lost: 0.0, exact: true, worst_move: None };
    let mut total = 0;
    for game in run.own_games(&matches) {
        let (fixture, game, side) = game?;
        let positions = game.positions();
        for (ply, &position) in
            positions[..game.moves.len()].iter().enumerate().filter(|(_, p)| p.mover() == side)
        {
            let (before, after) =
                (solved.outlook(&position, side)?, solved.outlook(&positions[ply + 1], side)?);
            // Only estimates can make a move seem to gain.
            let lost = (before.margin - after.margin).max(0);
            total += lost;
            mark.exact &= before.exact && after.exact;
            if lost > mark.worst_move.as_ref().map_or(0, |worst| worst.lost) {
                let opponent = run.manifest.players[fixture.seats[side.other().index()]].name.clone();
                let played = usize::from(game.moves[ply]);
                mark.worst_move =
                    Some(Blunder { opponent, position, played, best: before.best, lost, fixture, ply });
            }
        }
        if game.forfeit_by(side).is_some() {
            let thrown_away = solved.outlook(positions.last()?, side)?;
            total += thrown_away.margin - game.margin_of(side);
            mark.exact &= thrown_away.exact;
            mark.forfeits += 1;
        }
        mark.games += 1;
    }
    (mark.games > 0)
        .then(|| Mark { stones_lost: rounded(f64::from(total) / f64::from(mark.games), 2), ..mark })
}
