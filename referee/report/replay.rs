//! The games as a page's script gets them: what `report.js` calls `Data`.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    hash::Hash,
};

use kalah::{Capture, Side};
use serde::{Serialize, Serializer};

use super::standings::{Report, Standing};
use crate::{
    analysis::move_name,
    support::text::rounded,
    tournament::{Fixture, GameSummary, Role, Run},
};

/// The address, within a page, of a game as `seat` played it: after `at` plies, or else at its end.
pub(super) fn link(fixture: &Fixture, seat: Side, at: Option<usize>) -> String {
    let at = at.map_or("end".to_owned(), |at| at.to_string());
    format!("game={}&move={at}&seat={}", fixture.id, seat.index())
}

#[derive(Serialize)]
pub(super) struct Replay<'a> {
    #[serde(skip)]
    run: &'a Run,
    /// Each player's place in `names`.
    #[serde(skip)]
    places: Vec<usize>,
    /// The players whose forfeits may be quoted.
    #[serde(skip)]
    quoted: HashSet<usize>,
    capture: Capture,
    names: Numbering<&'a str>,
    /// The players that the page is about.
    ranked: Vec<usize>,
    starts: Numbering<Start>,
    forfeits: Numbering<String>,
    games: Vec<GameRow>,
    /// By game: the ply, a better move, the stones lost, and whether that is proven.
    mistakes: BTreeMap<String, Vec<(usize, String, i32, bool)>>,
    /// Row, column, margin, and whether it counts for the row.
    cross: Vec<(usize, usize, i32, bool)>,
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
    /// Players to which `name_of` gives one name become one player. Only the players of `rows` are quoted.
    pub(super) fn new(run: &'a Run, name_of: &dyn Fn(usize) -> &'a str, rows: &[&Standing]) -> Replay<'a> {
        let (mut names, mut mistakes) = (Numbering::new(), BTreeMap::<_, Vec<_>>::new());
        // These come first, so that a student's number says nothing of the others.
        let ranked = rows.iter().map(|row| names.number(name_of(row.player))).collect();
        for mistake in
            rows.iter().filter_map(|row| row.grade.as_ref()).flat_map(|grade| &grade.losses.mistakes)
        {
            let note = (mistake.at, move_name(mistake.best), mistake.lost, mistake.exact);
            mistakes.entry(mistake.fixture.id.to_string()).or_default().push(note);
        }
        Replay {
            run,
            places: (0..run.manifest.players.len()).map(|player| names.number(name_of(player))).collect(),
            quoted: rows.iter().map(|row| row.player).collect(),
            capture: run.manifest.game.capture,
            names,
            ranked,
            starts: Numbering::new(),
            forfeits: Numbering::new(),
            games: Vec::new(),
            mistakes,
            cross: Vec::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    pub(super) fn add(&mut self, fixture: &Fixture, game: &GameSummary) {
        let forfeits = Side::BOTH.into_iter().filter_map(|seat| {
            let forfeit = game.forfeit_by(seat)?;
            Some(match self.quoted.contains(&fixture.seats[seat.index()]) {
                true => format!("Forfeit ({}): {}", forfeit.reason, forfeit.detail),
                false => format!("{} forfeited ({}).", game.final_side(seat), forfeit.reason),
            })
        });
        let forfeits = forfeits.reduce(|min, max| format!("{min}\n{max}"));
        let digit = |bowl: usize| char::from_digit(bowl as u32, 36);
        let moves =
            game.plies().into_iter().map(|ply| ply.played.bowl().and_then(digit).unwrap_or('-')).collect();
        let is_graded =
            fixture.seats.iter().any(|&player| self.run.manifest.players[player].role == Role::Examiner);
        let start = game.start;
        self.games.push(GameRow(
            fixture.id.to_string(),
            fixture.seats.map(|player| self.places[player]),
            if is_graded { 0 } else { fixture.round },
            self.starts.number(Start { counts: start.counts(), mover: start.mover().index(), pie: game.pie }),
            moves,
            game.margin_of(Side::Min),
            Side::BOTH.map(|seat| rounded(game.cpu_of(seat), 2)),
            forfeits.map(|words| self.forfeits.number(words)),
        ));
    }

    /// Where two players also met in a match that counts, one that does not is left out.
    pub(super) fn add_cross_table(&mut self, report: &Report) {
        let mut cells = BTreeMap::new();
        for (pairing, both) in report.matches.iter().zip(self.run.manifest.fixtures(&report.matches)) {
            let games = both
                .iter()
                .zip(Side::BOTH)
                .filter_map(|(fixture, seat)| Some((self.run.games.get(fixture.id)?, seat)));
            let [first, second] = pairing.players.map(|player| self.places[player]);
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
