//! The games as a page's script gets them: what `report.js` calls `Data`.

use std::{
    collections::{BTreeMap, HashMap},
    hash::Hash,
};

use kalah::{Capture, Side};
use serde::{Serialize, Serializer};

use super::{
    audience::Audience,
    standings::{Report, Standing, games},
    words,
};
use crate::{
    analysis::move_name,
    support::text::rounded,
    tournament::{Fixture, GameSummary, Role, Run},
};

#[derive(Serialize)]
pub(super) struct Replay<'a> {
    #[serde(skip)]
    run: &'a Run,
    #[serde(skip)]
    audience: Audience,
    /// Each player's place in `names`, if it is in the page.
    #[serde(skip)]
    places: HashMap<usize, usize>,
    capture: Capture,
    names: Vec<String>,
    /// How many of the names, from the first, are the players that the page is about.
    pub ranked: usize,
    /// The players of the marking panel.
    panel: Vec<usize>,
    starts: Numbering<Start>,
    /// Their words, and the bowl that an illegal move named.
    forfeits: Numbering<(String, Option<usize>)>,
    games: Vec<GameRow>,
    /// For each game that was solved: the ply, a better move, the stones lost, and whether that is proven.
    mistakes: BTreeMap<String, Vec<(usize, String, i32, bool)>>,
    /// Row, column, margin, and whether it counts for the row.
    pub cross: Vec<(usize, usize, i32, bool)>,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
struct Start {
    counts: Vec<u32>,
    mover: usize,
    pie: bool,
}

/// A bare array, as there may be tens of thousands.
#[derive(Serialize)]
struct GameRow(String, [usize; 2], u32, usize, String, i32, [f64; 2], Option<usize>);

impl<'a> Replay<'a> {
    /// Of a page about the players of `rows`. All else is put in order by the names that the audience sees, since
    /// the run's own order would tell who is who.
    pub(super) fn new(
        run: &'a Run,
        audience: Audience,
        rows: &[&Standing],
        mut fixtures: Vec<Fixture>,
    ) -> Replay<'a> {
        let is_examiner = |player: usize| run.manifest.players[player].role == Role::Examiner;
        let mut is_other = vec![false; run.manifest.players.len()];
        fixtures.iter().flat_map(|fixture| fixture.seats).for_each(|player| is_other[player] = true);
        rows.iter().for_each(|row| is_other[row.player] = false);
        let mut others = Vec::from_iter((0..is_other.len()).filter(|&player| is_other[player]));
        // The panel stays in its order, from the weakest to the strongest.
        others.sort_by_cached_key(|&player| (!is_examiner(player)).then(|| audience.name(run, player)));
        let players = Vec::from_iter(rows.iter().map(|row| row.player).chain(others));
        let mut replay = Replay {
            run,
            audience,
            places: players.iter().copied().zip(0..).collect(),
            capture: run.manifest.game.capture,
            names: players.iter().map(|&player| audience.name(run, player)).collect(),
            ranked: rows.len(),
            panel: (0..players.len()).filter(|&place| is_examiner(players[place])).collect(),
            starts: Numbering::new(),
            forfeits: Numbering::new(),
            games: Vec::new(),
            mistakes: BTreeMap::new(),
            cross: Vec::new(),
        };
        fixtures.sort_by_cached_key(|fixture| {
            (fixture.round, fixture.seats.map(|player| replay.places[&player]))
        });
        games(run, &fixtures).for_each(|(fixture, game)| replay.add(fixture, game));
        rows.iter().filter(|row| audience.may_see(row.player)).for_each(|row| replay.add_mistakes(row));
        replay
    }

    pub(super) fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    fn add(&mut self, fixture: &Fixture, game: &GameSummary) {
        let forfeits = Side::BOTH.into_iter().filter_map(|seat| {
            let forfeit = game.forfeit_by(seat)?;
            Some(match self.audience.may_see(fixture.seats[seat.index()]) {
                true => (words::forfeit(self.run, forfeit), forfeit.fault.named()),
                false => (format!("{} forfeited.", forfeit.side), None),
            })
        });
        let forfeits = forfeits.reduce(|(min, _), (max, _)| (format!("{min}\n{max}"), None));
        let digit = |bowl: usize| char::from_digit(bowl as u32, 36);
        let moves =
            game.plies().into_iter().map(|ply| ply.played.bowl().and_then(digit).unwrap_or('-')).collect();
        let start = game.start;
        self.games.push(GameRow(
            self.audience.game_id(self.run, fixture),
            fixture.seats.map(|player| self.places[&player]),
            fixture.round,
            self.starts.number(Start { counts: start.counts(), mover: start.mover().index(), pie: game.pie }),
            moves,
            game.margin_of(Side::Min),
            Side::BOTH.map(|seat| rounded(game.cpu_of(seat), 2)),
            forfeits.map(|forfeits| self.forfeits.number(forfeits)),
        ));
    }

    fn add_mistakes(&mut self, row: &Standing) {
        let Some(losses) = row.grade.as_ref().and_then(|grade| grade.solved.as_ref()) else { return };
        for (fixture, _) in row.seats.iter().filter(|(fixture, _)| losses.is_solved(fixture)) {
            let mistakes = losses.mistakes.iter().filter(|mistake| mistake.fixture == *fixture);
            let notes =
                mistakes.map(|mistake| (mistake.at, move_name(mistake.best), mistake.lost, mistake.exact));
            self.mistakes.insert(self.audience.game_id(self.run, fixture), notes.collect());
        }
    }

    /// Where two players also met in a match that counts, one that does not is left out.
    pub(super) fn add_cross_table(&mut self, report: &Report) {
        let mut cells = BTreeMap::new();
        for (pairing, both) in report.matches.iter().zip(self.run.manifest.fixtures(&report.matches)) {
            let games = both
                .iter()
                .zip(Side::BOTH)
                .filter_map(|(fixture, seat)| Some((self.run.games.get(fixture.id)?, seat)));
            let [Some(&first), Some(&second)] = pairing.players.map(|player| self.places.get(&player)) else {
                continue;
            };
            for (game, seat) in games {
                *cells.entry((first, second, true)).or_insert(0) += game.margin_of(seat);
                *cells.entry((second, first, !pairing.one_sided)).or_insert(0) +=
                    game.margin_of(seat.other());
            }
        }
        let shown = cells
            .iter()
            .filter(|&(&(row, column, counts), _)| counts || !cells.contains_key(&(row, column, true)));
        self.cross = shown.map(|(&(row, column, counts), &margin)| (row, column, margin, counts)).collect();
    }
}

/// Gives equal values one number, so that each is in the page once. It is written as their list.
struct Numbering<T>(HashMap<T, usize>);

impl<T: Hash + Eq> Numbering<T> {
    fn new() -> Self {
        Numbering(HashMap::new())
    }

    fn number(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }
}

impl<T: Serialize> Serialize for Numbering<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let by_number: BTreeMap<_, _> = self.0.iter().map(|(value, number)| (number, value)).collect();
        serializer.collect_seq(by_number.values())
    }
}
