//! Does a player make the moves of a sound search?

mod bug;
mod endings;
mod evidence;
mod model;
mod words;

use kalah::{Capture, Side};
use serde::{Deserialize, Serialize};

use self::{
    endings::Endings,
    evidence::{Evidence, proof},
    model::Horizon,
};
use super::{findings::Status, played::Played};
use crate::{
    game::belief::Board,
    session::{Options, Session},
};

/// Played on both sides in turn, whatever they show.
const LEAST_GAMES: usize = 4;
/// For each of `--games`. Most of these games repeat an earlier one until its ending.
const GAMES: usize = 4;
/// For a player that gives stones away at the end. A lost game tells a bug from playing for the win alone.
const GAMES_IF_WASTEFUL: usize = 12;
/// Once it has failed, games go on until so many moves can name the bug, but not for long.
const MOVES_TO_NAME: usize = 5;
const GAMES_TO_NAME: usize = 24;
/// No game is begun once the player has used this much in them.
const CPU_SECONDS: f64 = 60.0;

/// The search that a player is said to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Search {
    pub depth: u8,
    /// None if it has one of its own.
    pub evaluation: Option<Evaluation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Evaluation {
    /// One kalah less the other
    Difference,
}

#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[group(id = "search-options")]
pub(crate) struct SearchArgs {
    /// Look for bugs in a search that looks N moves ahead, 1 to 16
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=16))]
    depth: Option<u8>,
    /// What that search makes of a position at its horizon [default: anything]
    #[arg(long, value_name = "NAME", requires = "depth", ignore_case = true)]
    evaluation: Option<Evaluation>,
}

impl SearchArgs {
    pub(crate) fn search(&self) -> Option<Search> {
        self.depth.map(|depth| Search { depth, evaluation: self.evaluation })
    }
}

/// The games that try a search, as far as they have come.
pub(super) struct SearchTest {
    search: Search,
    start: Board,
    evidence: Evidence,
    /// It looks for moves that lose the game, which alone are sure to be wrong.
    for_result: Endings,
    /// It looks for moves that lose stones. They are far commoner, and tell which bug it is.
    for_stones: Endings,
    games: usize,
    cpu: f64,
    games_since_failure: usize,
}

/// What they showed.
pub(super) struct SearchResult {
    pub status: Status,
    pub detail: String,
    pub bugs: Vec<String>,
    /// The index of the game with the move that is shown, and that of its ply.
    pub wrong_move: Option<(usize, usize)>,
}

impl SearchTest {
    /// Unless the rule is named, the search may follow either.
    pub(super) fn new(search: Search, options: &Options, start: Board, rule_is_named: bool) -> SearchTest {
        let horizon = search.evaluation.map_or(Horizon::Anything, |Evaluation::Difference| Horizon::Lead(0));
        let captures: &[Capture] = &[options.capture, options.capture.other()];
        let evidence =
            Evidence::new(search.depth, horizon, if rule_is_named { &captures[..1] } else { captures });
        SearchTest {
            search,
            start,
            for_result: Endings::new(proof(search.depth, options.capture), options.seed),
            for_stones: Endings::new(evidence.thrifty(), !options.seed),
            evidence,
            games: 0,
            cpu: 0.0,
            games_since_failure: 0,
        }
    }

    /// Takes in the moves of the game with this `index`. The first turn is left to an opening book or the pie rule.
    pub(super) fn add(&mut self, index: usize, game: &Played) {
        let is_own = |at: &usize| game.plies[*at].by == game.began_as;
        let later = (0..game.plies.len()).skip_while(|at| !is_own(at)).skip_while(is_own);
        for at in later.filter(is_own) {
            if let Some(bowl) = game.plies[at].played.bowl() {
                self.evidence.add(Board::from(&game.plies[at].before), bowl, (index, at));
            }
        }
        if self.games > 0 {
            self.cpu += game.record.cpu[game.side];
        }
    }

    /// The player's side and its opponent, unless there have been games enough.
    pub(super) fn next_game(&mut self, most_steered_games: usize) -> Option<(Side, Box<dyn Session>)> {
        let is_wanted = if self.evidence.sound_search().is_none() {
            self.games_since_failure += 1;
            self.games_since_failure <= GAMES_TO_NAME && self.evidence.odd().nth(MOVES_TO_NAME - 1).is_none()
        } else if self.evidence.faulty_sweep().is_some() {
            false
        } else {
            let is_wasteful = self.evidence.wasteful().next().is_some();
            self.games < most_steered_games * if is_wasteful { GAMES_IF_WASTEFUL } else { GAMES }
        };
        if !(is_wanted || self.games < LEAST_GAMES) || self.cpu > CPU_SECONDS {
            return None;
        }
        let lacks_waste = self.evidence.wasteful().nth(MOVES_TO_NAME).is_none();
        let is_for_stones =
            self.games.is_multiple_of(if self.games_since_failure > 0 || lacks_waste { 2 } else { 5 });
        let opponent = if is_for_stones { &self.for_stones } else { &self.for_result };
        let better = opponent.begin(&self.start);
        let side = if self.games < LEAST_GAMES { Side::BOTH[self.games % 2] } else { better };
        self.games += 1;
        Some((side, Box::new(opponent.clone())))
    }

    pub(super) fn result(&self, games: &[Played]) -> SearchResult {
        let evidence = &self.evidence;
        let plain = |status, detail| SearchResult { status, detail, bugs: Vec::new(), wrong_move: None };
        if evidence.choices().is_empty() {
            return plain(Status::Untested, "it had no choice of move after its first turn".to_owned());
        }
        let (bugs, shown) = match (evidence.sound_search(), evidence.faulty_sweep()) {
            (Some(sound), None) => return plain(Status::Ok, words::passed(self.search, evidence, sound)),
            (Some(_), Some(bug)) => (vec![bug], evidence.wasteful().next()),
            (None, sweep) => {
                let bugs = sweep.map_or_else(|| evidence.bugs(), |bug| vec![bug]);
                (bugs, evidence.wrong().chain(evidence.unusual()).next())
            }
        };
        let shown = shown.expect("a failure has a wrong move");
        SearchResult {
            status: Status::Failed,
            detail: words::failed(self.search, evidence, &bugs, shown, &games[shown.at.0]),
            bugs: bugs.into_iter().map(|bug| <&str>::from(bug).to_owned()).collect(),
            wrong_move: Some(shown.at),
        }
    }
}
