//! Chooses one side's moves through a game, within its budget.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use fastrand::Rng;

use super::{EngineError, Settings, Style, Worth, handicap::Handicap};
use crate::{
    book::Oracle,
    opponent::Cunning,
    rules::{Board, Bowl, Position},
    search::{
        depth_limited::{Estimate, Limits},
        proof::{Bounds, likely_nodes},
        time_manager::TimeManager,
    },
    system::{clock::Deadline, vector::Level},
};

/// A built-in opponent proves what is likely to take no more than this, and gives up at ten times as much.
const QUICK_PROOF_NODES: u64 = 3_000_000;
const VARIED_NODES: f64 = 50_000.0;
const QUICK_DEPTH: u32 = 14;

/// A player's move, and what it knows of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// The place to sow from.
    pub bowl: usize,
    /// The worth of the position that was put to the player.
    pub worth: Worth,
    /// How far a depth-limited search looked; zero if none was needed.
    pub depth: u32,
    /// The nodes of all searches for this move.
    pub nodes: u64,
}

/// A [`Choice`] in the engine's own terms.
struct Decision {
    bowl: Bowl,
    worth: Worth,
    depth: u32,
}

/// Chooses one side's moves through one game. Any position may be put to it, so a game can be taken back.
pub struct Player {
    settings: Settings,
    handicap: Option<Handicap>,
    /// The CPU left for the game; none for a built-in opponent, which counts nodes so as to repeat exactly.
    left: Option<Duration>,
    cancel: Option<Arc<AtomicBool>>,
    random: Rng,
    oracle: Option<Oracle>,
    cunning: Option<Cunning>,
    /// Whether the last position was proven, so that this one will be cheap.
    proving: bool,
}

impl Player {
    /// A player for a game from `start`.
    ///
    /// # Errors
    /// If stored tables were named and cannot be used.
    pub fn new(settings: &Settings, start: &Position) -> Result<Player, EngineError> {
        let mut player = Player {
            left: Some(settings.budget),
            ..Player::quick(settings, Handicap::of_level(settings.level))
        };
        let deadline = player.deadline();
        player.oracle = Some(player.settings.oracle(start.bowls(), Level::widest(), &deadline.share(0.3))?);
        player.left = deadline.left();
        if settings.style == Style::Cunning && player.handicap.is_none() && settings.depth.is_none() {
            player.cunning =
                Some(Cunning::new(start.rules(settings.capture), 2 * settings.search_bytes(), settings.risk));
        }
        Ok(player)
    }

    pub(super) fn quick(settings: &Settings, handicap: Option<Handicap>) -> Player {
        let mut settings = settings.clone();
        if let Some(handicap) = handicap {
            (settings.evaluation, settings.memory) = (handicap.evaluation, settings.memory.min(24));
        }
        let random = Rng::with_seed(settings.seed);
        Player {
            settings,
            handicap,
            left: None,
            cancel: None,
            random,
            oracle: None,
            cunning: None,
            proving: false,
        }
    }

    /// Tells the player that its opponent sowed `bowl` in `before`.
    pub fn observe(&mut self, before: &Position, bowl: usize) {
        let same_board = self.oracle.as_ref().is_some_and(|oracle| oracle.rules.bowls() == before.bowls());
        if let (Some(cunning), Ok(bowl), true) = (&mut self.cunning, before.own_bowl(bowl), same_board) {
            cunning.observe(before, bowl);
        }
    }

    /// Lets another thread hurry [`Player::choose`] by setting the flag.
    pub fn set_cancel(&mut self, cancel: Arc<AtomicBool>) {
        self.cancel = Some(cancel);
    }

    /// Corrects the CPU left for the game, for a caller that spends some of the budget itself.
    pub fn set_budget_left(&mut self, left: Duration) {
        self.left = Some(left);
    }

    /// Chooses a move for the side to move.
    ///
    /// # Errors
    /// If the game is over, or the system refuses even the smallest tables.
    pub fn choose(&mut self, position: &Position) -> Result<Choice, EngineError> {
        self.choose_preferring(position, &[])
    }

    /// As [`Player::choose`], but takes one of the `preferred` bowls if that is proven to be as good.
    ///
    /// # Errors
    /// As [`Player::choose`].
    pub fn choose_preferring(
        &mut self,
        position: &Position,
        preferred: &[usize],
    ) -> Result<Choice, EngineError> {
        if position.is_over() {
            return Err(EngineError::GameOver);
        }
        let game = self.deadline();
        let mut oracle = match self.oracle.take().filter(|oracle| oracle.rules.bowls() == position.bowls()) {
            Some(oracle) => oracle,
            None => {
                self.cunning = None;
                self.settings.oracle(position.bowls(), Level::widest(), &game.share(0.3))?
            }
        };
        let nodes = |player: &Player, oracle: &Oracle| {
            oracle.nodes() + player.cunning.as_ref().map_or(0, Cunning::nodes)
        };
        let nodes_before = nodes(self, &oracle);
        let mut choice = self.think(&mut oracle, position, &game);
        let preferred: Vec<Bowl> =
            preferred.iter().filter_map(|&bowl| position.own_bowl(bowl).ok()).collect();
        if self.proving && !preferred.is_empty() && !preferred.contains(&choice.bowl) {
            let (board, deadline) = (position.board(), game.share(0.2));
            let need = oracle
                .prove_after(board, choice.bowl, &deadline)
                .upper
                .min(choice.worth.upper - position.lead());
            let as_good = |&bowl: &Bowl| oracle.move_reaches(board, bowl, need, &deadline) == Some(true);
            choice.bowl = preferred.into_iter().find(as_good).unwrap_or(choice.bowl);
        }
        let choice = Choice {
            bowl: position.place_of(choice.bowl),
            nodes: nodes(self, &oracle) - nodes_before,
            worth: choice.worth,
            depth: choice.depth,
        };
        (self.oracle, self.left) = (Some(oracle), game.left());
        Ok(choice)
    }

    fn deadline(&self) -> Deadline {
        Deadline::after(self.settings.clock(), self.left, self.cancel.clone())
    }

    fn think(&mut self, oracle: &mut Oracle, position: &Position, game: &Deadline) -> Decision {
        let (board, lead) = (position.board(), position.lead());
        let guessed = |bounds, estimate: Estimate| Decision {
            bowl: estimate.best,
            worth: Worth::estimated(lead, bounds, estimate),
            depth: estimate.depth,
        };
        if let Some(depth) = self.settings.depth {
            let estimate = oracle.search.deepen(board, Limits::exactly(depth), &game.share(0.3), |_| true);
            return guessed(Bounds::widest(board), estimate);
        }
        if let Some(handicap) = self.handicap {
            let deadline = game.share(self.settings.pace.fraction(board));
            return guessed(
                Bounds::widest(board),
                handicap.choose(board, &mut oracle.search, &mut self.random, &deadline),
            );
        }
        let proof = self.proof_deadline(oracle, board, game);
        let bounds = oracle.prove(board, &proof);
        let proven =
            bounds.is_exact().then(|| oracle.move_reaching(board, bounds.lower, &game.share(0.5))).flatten();
        self.proving = proven.is_some();
        if let Some(best) = proven {
            let bowl = match &mut self.cunning {
                Some(cunning) => cunning.choose(oracle, position, bounds.lower, &mut self.random, game),
                None if self.left.is_none() => self.any_best(oracle, board, bounds.lower, game),
                None => None,
            };
            let bowl = bowl.unwrap_or(best);
            return Decision { bowl, worth: Worth::proven(lead, bounds), depth: 0 };
        }
        let mut choice = guessed(bounds, self.guess(oracle, board, game));
        // A promise outranks a guess, and so does a half-finished proof that the guess is not the best.
        let promised = self
            .cunning
            .as_ref()
            .and_then(Cunning::floor)
            .map(|floor| floor - lead)
            .filter(|&need| need <= bounds.upper);
        let refuted = oracle.known_after(board, choice.bowl).upper < bounds.lower;
        if let Some(need) = promised.max(refuted.then_some(bounds.lower))
            && oracle.move_reaches(board, choice.bowl, need, &game.share(0.2)) != Some(true)
        {
            choice.bowl = oracle.move_reaching(board, need, &game.share(0.3)).unwrap_or(choice.bowl);
        }
        choice
    }

    /// One proof makes the rest of the game nearly free, so it is worth a large stake where it is likely to finish.
    fn proof_deadline(&self, oracle: &mut Oracle, board: Board, game: &Deadline) -> Deadline {
        let Some(left) = game.left().map(|left| left.as_secs_f64()) else {
            let tried = self.proving || likely_nodes(oracle.rules, board) <= QUICK_PROOF_NODES as f64;
            oracle.prover.node_limit = oracle.prover.nodes + 10 * QUICK_PROOF_NODES;
            return if tried { game.clone() } else { game.within(Duration::ZERO) };
        };
        let likely = oracle.prover.likely_seconds(board);
        game.share(match () {
            () if self.proving => 0.6,
            () if board.moves().count() == 1 && likely > 0.01 * left => 0.0,
            () if likely <= 0.15 * left => 0.5,
            () if likely <= 0.4 * left => 0.25,
            () => 0.0,
        })
    }

    /// A built-in opponent varies between equally good moves, where ruling out the others is cheap.
    fn any_best(&mut self, oracle: &mut Oracle, board: Board, gain: i32, game: &Deadline) -> Option<Bowl> {
        let mut bowls: Vec<Bowl> =
            board.moves().filter(|_| likely_nodes(oracle.rules, board) <= VARIED_NODES).collect();
        self.random.shuffle(&mut bowls);
        bowls.into_iter().find(|&bowl| oracle.move_reaches(board, bowl, gain, game) == Some(true))
    }

    fn guess(&self, oracle: &mut Oracle, board: Board, game: &Deadline) -> Estimate {
        if self.left.is_none() {
            return oracle.estimate(board, game, |estimate| estimate.depth < QUICK_DEPTH);
        }
        let mut time = TimeManager::new(self.settings.pace, board, game);
        let deadline = time.deadline.clone();
        oracle.estimate(board, &deadline, |estimate| board.moves().count() > 1 && time.go_on(estimate))
    }
}
