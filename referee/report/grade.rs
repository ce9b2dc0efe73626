//! A player's mark, and the stones that its moves give away against perfect play.

use std::{cmp::Reverse, time::Duration};

use anyhow::Result;
use kalah::{Position, Side};
use serde::{Serialize, Serializer};

use super::marks::{Mark, Scores, Working};
pub(crate) use crate::tournament::grading::graded_matches;
use crate::{
    analysis::{ReviewedMove, serialize_move},
    session::Move,
    support::text::rounded,
    tournament::{Fixture, Match, Role, Run, grading::Solved},
};

#[derive(Serialize)]
pub(crate) struct Grade {
    pub games: usize,
    pub forfeits: usize,
    #[serde(flatten)]
    pub mark: Mark,
    /// Whether an override gave the mark.
    pub set_by_hand: bool,
    /// Absent only for a mark that was set by hand, until the player's games are played.
    #[serde(flatten)]
    pub working: Option<Working>,
    /// Absent until its games are solved. No mark waits for that.
    #[serde(flatten, serialize_with = "serialize_losses")]
    pub solved: Option<Losses>,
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
    is_perfect: bool,
    #[serde(skip)]
    games: Vec<Fixture>,
}

/// The keys are there before any game is solved.
fn serialize_losses<S: Serializer>(losses: &Option<Losses>, serializer: S) -> Result<S::Ok, S::Error> {
    match losses {
        Some(losses) => losses.serialize(serializer),
        None => {
            serde_json::json!({"solved_games": 0, "stones_lost": null, "exact": null, "worst_move": null})
                .serialize(serializer)
        }
    }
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
    /// The first twelve games or the first round, whichever is more; and the rest too if those show no mistake.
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

/// Each player's grade, by its place in the manifest. Only the entrants of a graded run have one.
pub(crate) fn grades(run: &Run, solved: &Solved) -> Vec<Option<Grade>> {
    let is_graded = !run.manifest.in_role(Role::Examiner).is_empty();
    let grade = |(player, matches): (usize, Vec<Match>)| {
        let is_marked = is_graded && run.manifest.players[player].role == Role::Entrant;
        is_marked.then(|| Grade::of(run, solved, player, &matches))?
    };
    graded_matches(run).into_iter().enumerate().map(grade).collect()
}

impl Grade {
    /// None for a player that is held or has not played all these matches, unless its mark is set by hand.
    pub(crate) fn of(run: &Run, solved: &Solved, player: usize, matches: &[Match]) -> Option<Grade> {
        let player = &run.manifest.players[player];
        let scores = Scores::of(run, matches).filter(|_| !player.status.is_held());
        let solved = scores.as_ref().and_then(|_| Losses::of(run, solved, matches, Sample::First));
        let working = scores.map(|scores| {
            let first_game = run.manifest.fixtures(&matches[..1])[0][0].id;
            let has_full_marks = run.manifest.marking.full_marks.contains(&first_game);
            scores.working(if has_full_marks { Mark::exactly(100.0) } else { scores.mark() })
        });
        let opponents = working.iter().flat_map(|working| &working.opponents);
        Some(Grade {
            games: opponents.clone().map(|against| against.games as usize).sum(),
            forfeits: opponents.map(|against| against.forfeits as usize).sum(),
            mark: player.mark.map(Mark::exactly).or(working.as_ref().map(|working| working.earned))?,
            set_by_hand: player.mark.is_some(),
            working,
            solved,
        })
    }
}

impl Losses {
    pub(crate) fn is_solved(&self, fixture: &Fixture) -> bool {
        self.games.contains(fixture)
    }

    pub(crate) fn of(run: &Run, solved: &Solved, matches: &[Match], sample: Sample) -> Option<Losses> {
        Losses::over(run, solved, sample.of(run, solved, matches))
    }

    fn over(run: &Run, solved: &Solved, matches: &[Match]) -> Option<Losses> {
        let (mut total, mut exact, mut is_perfect) = (0, true, true);
        let (mut mistakes, mut games) = (Vec::new(), Vec::new());
        for game in run.own_games(matches) {
            let (fixture, game, seat) = game?;
            let reviewed = solved.review(run, game, seat)?;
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
            games.push(fixture);
            total += reviewed.lost;
            exact &= reviewed.exact;
            is_perfect &= reviewed.is_perfect;
        }
        mistakes.sort_by_key(|mistake| Reverse(mistake.lost));
        let solved_games = games.len() as u32;
        (solved_games > 0).then(|| Losses {
            solved_games,
            stones_lost: rounded(f64::from(total) / f64::from(solved_games), 2),
            exact,
            worst_move: mistakes.first().cloned(),
            mistakes,
            games,
            is_perfect,
        })
    }
}
