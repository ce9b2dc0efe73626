//! Marks a player by the stones that its moves give away against perfect play.

use kalah::Position;
use serde::Serialize;

use super::solved::{Solved, review};
use crate::{
    analysis::{ReviewedMove, serialize_move},
    seat::Move,
    support::text::rounded,
    tournament::{Fixture, Match, Run},
};

#[derive(Clone, Serialize)]
pub(crate) struct Grade {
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
    #[serde(serialize_with = "serialize_move")]
    pub played: Move,
    #[serde(serialize_with = "serialize_move")]
    pub best: Move,
    pub lost: i32,
    pub exact: bool,
    #[serde(skip)]
    pub fixture: Fixture,
    /// How many bowls were sown before it.
    #[serde(skip)]
    pub ply: usize,
}

/// The grade for those matches in which `player` comes first; none until all are played and solved.
pub(crate) fn grade(run: &Run, solved: &Solved, player: usize, matches: &[Match]) -> Option<Grade> {
    let matches: Vec<Match> =
        matches.iter().copied().filter(|pairing| pairing.players[0] == player).collect();
    let mut grade = Grade { games: 0, forfeits: 0, stones_lost: 0.0, exact: true, worst_move: None };
    let mut total = 0;
    for game in run.own_games(&matches) {
        let (fixture, game, side) = game?;
        let reviewed = review(run, game, side, &mut |position| solved.evaluate(position))?;
        for &ReviewedMove { ply, at, loss, .. } in &reviewed.moves {
            if loss.lost > grade.worst_move.as_ref().map_or(0, |worst| worst.lost) {
                grade.worst_move = Some(Blunder {
                    opponent: run.manifest.players[fixture.seats[side.other().index()]].name.clone(),
                    position: ply.before,
                    played: loss.played,
                    best: loss.best,
                    lost: loss.lost,
                    exact: loss.exact,
                    fixture,
                    ply: at,
                });
            }
        }
        total += reviewed.lost;
        grade.exact &= reviewed.exact;
        grade.forfeits += u32::from(game.forfeit_by(side).is_some());
        grade.games += 1;
    }
    (grade.games > 0)
        .then(|| Grade { stones_lost: rounded(f64::from(total) / f64::from(grade.games), 2), ..grade })
}
