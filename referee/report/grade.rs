//! A player's mark, and the stones that its moves give away against perfect play.

use std::{cmp::Reverse, time::Duration};

use anyhow::Result;
use kalah::{Position, Side};
use serde::Serialize;

use super::{
    marks::{Mark, Scores},
    solved::{Solved, review},
};
use crate::{
    analysis::{ReviewedMove, serialize_move},
    session::Move,
    support::text::rounded,
    tournament::{Fixture, Match, Run},
};

#[derive(Serialize)]
pub(crate) struct Grade {
    pub games: usize,
    pub forfeits: usize,
    #[serde(flatten)]
    pub mark: Mark,
    #[serde(flatten)]
    pub losses: Losses,
}

#[derive(Serialize)]
pub(crate) struct Losses {
    pub solved_games: u32,
    /// The mean for a solved game.
    pub stones_lost: f64,
    /// Whether every position was proven.
    pub exact: bool,
    /// Absent if no move lost anything.
    pub worst_move: Option<Mistake>,
    /// The costliest first.
    #[serde(skip)]
    pub mistakes: Vec<Mistake>,
    #[serde(skip)]
    pub is_perfect: bool,
}

#[derive(Clone, Serialize)]
pub(crate) struct Mistake {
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
    #[serde(skip)]
    pub seat: Side,
    /// How many plies came before it.
    #[serde(skip)]
    pub at: usize,
}

/// Which of a player's matches are solved. Solving a game costs many times what playing it does.
#[derive(Clone, Copy)]
pub(crate) enum Sample {
    /// The first twelve games or the first round, whichever is more; and the rest too if those are perfect.
    First,
    All,
}

impl Sample {
    fn of<'a>(self, run: &Run, solved: &Solved, matches: &'a [Match]) -> &'a [Match] {
        let first =
            &matches[..matches.partition_point(|pairing| pairing.round == 1).max(6).min(matches.len())];
        match self {
            Sample::First if !Losses::over(run, solved, first).is_some_and(|first| first.is_perfect) => first,
            _ => matches,
        }
    }

    /// Solves the sample of each player's matches, with at most `effort` for a position.
    pub(crate) fn solve(
        self,
        run: &Run,
        solved: &Solved,
        by_player: &[Vec<Match>],
        effort: Duration,
        threads: usize,
    ) -> Result<()> {
        // The first pass shows whose sample has to grow.
        (0..2).try_for_each(|_| {
            let sample = by_player.iter().flat_map(|matches| self.of(run, solved, matches));
            solved.extend(run, &sample.copied().collect::<Vec<_>>(), effort, threads)
        })
    }
}

/// Each player's matches against the panel of `--grade`, in the order of the rounds.
pub(crate) fn graded_matches(run: &Run) -> Vec<Vec<Match>> {
    let mut by_player = vec![Vec::new(); run.manifest.players.len()];
    run.manifest.exams().into_iter().for_each(|pairing| by_player[pairing.players[0]].push(pairing));
    by_player
}

impl Grade {
    /// Of the first player of these matches; none until they are played and their sample is solved.
    pub(super) fn of(run: &Run, solved: &Solved, matches: &[Match]) -> Option<Grade> {
        let (scores, losses) = (Scores::of(run, matches)?, Losses::of(run, solved, matches, Sample::First)?);
        let forfeits = run.own_games(matches).flatten().filter_map(|(_, game, seat)| game.forfeit_by(seat));
        let mark = scores.mark(losses.is_perfect);
        Some(Grade { games: 2 * matches.len(), forfeits: forfeits.count(), mark, losses })
    }
}

impl Losses {
    pub(crate) fn of(run: &Run, solved: &Solved, matches: &[Match], sample: Sample) -> Option<Losses> {
        Losses::over(run, solved, sample.of(run, solved, matches))
    }

    fn over(run: &Run, solved: &Solved, matches: &[Match]) -> Option<Losses> {
        let (mut solved_games, mut total, mut exact, mut has_forfeit) = (0, 0, true, false);
        let mut mistakes = Vec::new();
        for game in run.own_games(matches) {
            let (fixture, game, seat) = game?;
            let reviewed = review(run, game, seat, &mut |position| solved.evaluate(position))?;
            let mistake = |&ReviewedMove { ply, at, loss, .. }: &ReviewedMove| Mistake {
                opponent: run.manifest.players[fixture.seats[seat.other().index()]].name.clone(),
                position: ply.before,
                played: loss.played,
                best: loss.best,
                lost: loss.lost,
                exact: loss.exact,
                fixture,
                seat,
                at,
            };
            mistakes.extend(reviewed.moves.iter().filter(|made| made.loss.lost > 0).map(mistake));
            solved_games += 1;
            total += reviewed.lost;
            exact &= reviewed.exact;
            has_forfeit |= game.forfeit_by(seat).is_some();
        }
        mistakes.sort_by_key(|mistake| Reverse(mistake.lost));
        (solved_games > 0).then(|| Losses {
            solved_games,
            stones_lost: rounded(f64::from(total) / f64::from(solved_games), 2),
            exact,
            worst_move: mistakes.first().cloned(),
            mistakes,
            is_perfect: total == 0 && exact && !has_forfeit,
        })
    }
}
