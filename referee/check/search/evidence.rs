//! A player's moves, held against each sound search and each bug.

use std::cell::OnceCell;

use kalah::Capture;

use super::{
    bug::Bug,
    model::{Counting, Ending, Horizon, Model, Style},
};
use crate::game::belief::Board;

/// A proof that needs more is rare, and costly to look for.
const DEEPEST_PROOF: u8 = 10;
/// A bug can account for one wrong move by chance.
const ODD_MOVES_TO_NAME: usize = 2;
/// A player that plays for the win alone gives stones away too. Where a faulty sweep would narrow its choice, it
/// goes against that about one time in four, and so not for this many in a row.
const TELLING_MOVES: usize = 40;
/// A longer list would be no help.
const MOST_BUGS: usize = 2;
/// What is left of the surprise at a player's ties, if it breaks them all towards the same end.
const FIXED_TIES: f64 = 0.1;
/// As the logarithm of a ratio of likelihoods: a bug that is so much less likely than another is not named.
const FAR_LESS_LIKELY: f64 = 5.0;

/// A move of the player's.
pub(super) struct Choice {
    pub board: Board,
    pub bowl: usize,
    /// The index of its game, and its own there.
    pub at: (usize, usize),
    /// For each sound search, once it has been asked.
    is_allowed: Vec<OnceCell<bool>>,
    is_wasteful: OnceCell<bool>,
}

pub(super) struct Evidence {
    depth: u8,
    /// The honest ways to write the search, the commonest first.
    sound: Vec<Model>,
    /// Those with the fewest stones in play first, which are the cheapest to judge and the easiest to follow.
    choices: Vec<Choice>,
}

/// What holds of every sound search that looks `depth` moves ahead or more.
pub(super) fn proof(depth: u8, capture: Capture) -> Model {
    Model::new(depth.min(DEEPEST_PROOF), capture, Horizon::Anything, Ending::Signed)
}

impl Evidence {
    /// The first of the `captures` is that of the games.
    pub(super) fn new(depth: u8, horizon: Horizon, captures: &[Capture]) -> Evidence {
        let sound = captures.iter().flat_map(|&capture| match horizon {
            // Every other way to count only looks further.
            Horizon::Anything => vec![proof(depth, capture)],
            _ => {
                let usual = Model::new(depth, capture, horizon, Ending::Signed);
                Counting::ALL.map(|counting| Model { counting, ..usual }).to_vec()
            }
        });
        Evidence { depth, sound: sound.collect(), choices: Vec::new() }
    }

    /// A move that was forced, or is known, adds nothing.
    pub(super) fn add(&mut self, board: Board, bowl: usize, at: (usize, usize)) {
        if board.moves().nth(1).is_some()
            && !self.choices.iter().any(|it| (it.board, it.bowl) == (board, bowl))
        {
            let place = self.choices.partition_point(|choice| choice.board.in_play() <= board.in_play());
            let is_allowed = vec![OnceCell::new(); self.sound.len()];
            self.choices.insert(place, Choice { board, bowl, at, is_allowed, is_wasteful: OnceCell::new() });
        }
    }

    pub(super) fn choices(&self) -> &[Choice] {
        &self.choices
    }

    pub(super) fn usual(&self) -> &Model {
        &self.sound[0]
    }

    fn allows(&self, sound: usize, choice: &Choice) -> bool {
        *choice.is_allowed[sound].get_or_init(|| self.sound[sound].allows(&choice.board, choice.bowl))
    }

    /// The first sound search that could have made every move.
    pub(super) fn sound_search(&self) -> Option<&Model> {
        let fits = |&sound: &usize| self.choices.iter().all(|choice| self.allows(sound, choice));
        (0..self.sound.len()).find(fits).map(|sound| &self.sound[sound])
    }

    /// The moves that no sound search makes.
    pub(super) fn wrong(&self) -> impl Iterator<Item = &Choice> {
        self.choices.iter().filter(|choice| (0..self.sound.len()).all(|sound| !self.allows(sound, choice)))
    }

    /// The moves that the usual search does not make.
    pub(super) fn unusual(&self) -> impl Iterator<Item = &Choice> {
        self.choices.iter().filter(|choice| !self.allows(0, choice))
    }

    /// The moves that are sure to end with fewer stones than another would, whoever wins.
    pub(super) fn wasteful(&self) -> impl Iterator<Item = &Choice> {
        self.choices.iter().filter(|choice| self.is_wasteful(choice))
    }

    fn is_wasteful(&self, choice: &Choice) -> bool {
        *choice.is_wasteful.get_or_init(|| !self.thrifty().allows(&choice.board, choice.bowl))
    }

    /// What holds of such a search if it also plays for the most stones.
    pub(super) fn thrifty(&self) -> Model {
        Model { ending: Ending::Margin, ..proof(self.depth, self.usual().capture) }
    }

    /// A fault in the final sweep that accounts for every move, of which some give stones away.
    pub(super) fn faulty_sweep(&self) -> Option<Bug> {
        let wasteful = Vec::from_iter(self.wasteful());
        let is_borne_out = |model: &Model| {
            let is_telling = |Choice { board, .. }: &&Choice| {
                model.choices(board).len() < self.usual().choices(board).len()
            };
            self.fits(model, &wasteful) && self.choices.iter().filter(is_telling).nth(TELLING_MOVES).is_some()
        };
        let has =
            |&bug: &Bug| self.searches_with(bug).any(|it| it.ending == Ending::Margin && is_borne_out(&it));
        [Bug::NoSweep, Bug::SweepToWrongSide]
            .into_iter()
            .filter(|_| wasteful.len() >= ODD_MOVES_TO_NAME)
            .find(has)
    }

    /// Whether `model` allows every move. The `odd` ones go first, since they are the likeliest to refute it.
    fn fits(&self, model: &Model, odd: &[&Choice]) -> bool {
        odd.iter().copied().chain(&self.choices).all(|choice| model.allows(&choice.board, choice.bowl))
    }

    /// The moves that a bug has to account for.
    pub(super) fn odd(&self) -> impl Iterator<Item = &Choice> {
        self.choices.iter().filter(|choice| !self.allows(0, choice) || self.is_wasteful(choice))
    }

    /// The bugs that account for every move, unless another does so far better.
    pub(super) fn bugs(&self) -> Vec<Bug> {
        let odd = Vec::from_iter(self.odd());
        let fits = |model: &Model| self.fits(model, &odd);
        if odd.len() < ODD_MOVES_TO_NAME {
            return Vec::new();
        }
        // Several bugs come to this, and nothing tells them apart.
        if Style::all(Bug::FixedBowl)
            .into_iter()
            .any(|style| fits(&self.usual().with_bug(Bug::FixedBowl, style)))
        {
            return vec![Bug::FixedBowl];
        }
        let mut ranked = Vec::from_iter(Bug::all(self.depth, self.usual().capture).filter_map(|bug| {
            self.searches_with(bug).filter(fits).find_map(|model| Some((self.surprise(&model)?, bug, model)))
        }));
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let limit = ranked.first().map_or(0.0, |(least, ..)| least + FAR_LESS_LIKELY);
        ranked.retain(|&(surprise, ..)| surprise <= limit);
        let mut bugs = Vec::new();
        for &(_, bug, _) in &ranked {
            if bugs.iter().all(|&named| <&str>::from(named) != <&str>::from(bug)) {
                bugs.push(bug);
            }
        }
        // With an unknown horizon a search allows much, so it must have had no right move to choose from.
        let foretells = |model: &Model| {
            model.horizon != Horizon::Anything || self.foretold(model, &odd) >= ODD_MOVES_TO_NAME
        };
        let is_borne_out = bugs.len() <= MOST_BUGS && ranked.iter().any(|(.., model)| foretells(model));
        if is_borne_out { bugs } else { Vec::new() }
    }

    /// How unlikely all the moves are under a `model` that allows them, as a logarithm. None if it has an evaluation
    /// and still allows nearly anything.
    fn surprise(&self, model: &Model) -> Option<f64> {
        let (mut surprise, mut by_chance, mut takes_first, mut takes_last) = (0.0, 0.0, true, true);
        for Choice { board, bowl, .. } in &self.choices {
            let allowed = model.choices(board);
            surprise += (allowed.len() as f64).ln();
            by_chance += (board.moves().count() as f64).ln();
            takes_first &= allowed.first() == Some(bowl);
            takes_last &= allowed.last() == Some(bowl);
        }
        let surprise = if takes_first || takes_last { FIXED_TIES * surprise } else { surprise };
        (model.horizon == Horizon::Anything || 2.0 * surprise < by_chance).then_some(surprise)
    }

    /// In how many of the `odd` positions `model` has no right move to choose from.
    fn foretold(&self, model: &Model, odd: &[&Choice]) -> usize {
        let is_foretold = |Choice { board, .. }: &&&Choice| {
            model.choices(board).iter().all(|&bowl| !self.thrifty().allows(board, bowl))
        };
        odd.iter().filter(is_foretold).count()
    }

    /// The ways to write a search with `bug`, those that allow least first. An evaluation that was not named may
    /// still be the difference.
    fn searches_with(&self, bug: Bug) -> impl Iterator<Item = Model> {
        let usual = *self.usual();
        let needs_values = bug.depends_on_order() || matches!(bug, Bug::WorstMove | Bug::OtherDepth(_));
        let difference = Model { depth: self.depth, horizon: Horizon::Lead(0), ..usual };
        let unknown = Some(usual).filter(|usual| usual.horizon == Horizon::Anything && !needs_values);
        let countings = Counting::ALL[..3].iter().map(move |&counting| Model { counting, ..difference });
        countings
            .chain(unknown)
            .flat_map(|model| [Ending::Margin, Ending::WinOrLoss].map(|ending| Model { ending, ..model }))
            .flat_map(move |model| Style::all(bug).into_iter().map(move |style| model.with_bug(bug, style)))
    }
}
