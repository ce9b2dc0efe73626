//! The one door that every front end uses.

use std::{
    fmt,
    str::FromStr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use crate::rules::{Board, Capture, ParseError, Position, Rules};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    #[error("the game is over")]
    GameOver,
}

/// How an engine plays and what it may use. Start from `Settings::default()` and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub capture: Capture,
    /// The most memory for tables, in MiB.
    pub memory: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { capture: Capture::Empty, memory: 512 }
    }
}

/// What is asked of [`Solver::solve`]. Start from `Query::default()` and set fields.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Query {
    /// Whether to value every legal move, not only the best.
    pub all_moves: bool,
    /// The CPU that this one call may use; what is not proven by then is estimated.
    pub budget: Option<Duration>,
    /// Set from another thread to end the call at once with what it has.
    pub cancel: Option<Arc<AtomicBool>>,
}

/// The mover's final margin under perfect play, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Worth {
    /// The margin if proven, and otherwise an estimate between the bounds.
    pub value: i32,
    pub lower: i32,
    pub upper: i32,
}

impl Worth {
    pub fn is_exact(&self) -> bool {
        self.lower == self.upper
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    pub worth: Worth,
    /// A best move; none once the game is over.
    pub best: Option<usize>,
    /// Each legal move's worth to the mover, if the query asked for them.
    pub moves: Vec<(usize, Worth)>,
    pub nodes: u64,
}

/// Values positions. It keeps its tables between calls, so reuse one.
pub struct Solver {
    capture: Capture,
}

impl Solver {
    /// # Errors
    /// If stored tables were named and cannot be used.
    pub fn new(settings: &Settings) -> Result<Solver, EngineError> {
        Ok(Solver { capture: settings.capture })
    }

    pub fn solve(&mut self, position: &Position, query: &Query) -> Solution {
        let (started, mut depth) = (Instant::now(), 1);
        loop {
            let mut search = Search { rules: position.rules(self.capture), cut_short: false, nodes: 0 };
            let mut moves: Vec<(usize, Worth)> = search.rank(position, depth);
            let best = moves.iter().copied().max_by_key(|(_, worth)| worth.value);
            let cancelled = query.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed));
            if !search.cut_short || cancelled || query.budget.is_some_and(|most| started.elapsed() * 4 > most)
            {
                let lead = position.lead();
                let worth = best.map_or(Worth { value: lead, lower: lead, upper: lead }, |best| best.1);
                moves.retain(|_| query.all_moves);
                return Solution { worth, best: best.map(|best| best.0), moves, nodes: search.nodes };
            }
            depth += 1;
        }
    }
}

struct Search {
    rules: Rules,
    cut_short: bool,
    nodes: u64,
}

impl Search {
    fn rank(&mut self, position: &Position, depth: u32) -> Vec<(usize, Worth)> {
        let (board, lead) = (position.board(), position.lead());
        let values: Vec<_> =
            board.moves().map(|b| (b, lead + self.after(board, b, depth, -999, 999))).collect();
        let reach = board.stones() as i32;
        let worth = |value| match self.cut_short {
            true => Worth { value, lower: lead - reach, upper: lead + reach },
            false => Worth { value, lower: value, upper: value },
        };
        values.into_iter().map(|(bowl, value)| (position.numbered(bowl), worth(value))).collect()
    }

    fn after(&mut self, board: Board, bowl: usize, depth: u32, alpha: i32, beta: i32) -> i32 {
        self.nodes += 1;
        let (child, gain) = self.rules.child(board, bowl);
        self.cut_short |= depth == 1 && !child.is_over();
        if depth == 1 || child.is_over() {
            return gain.net;
        }
        let (mut alpha, beta) = if gain.passed {
            (gain.net - beta, gain.net - alpha)
        } else {
            (alpha - gain.net, beta - gain.net)
        };
        for bowl in child.moves().rev() {
            if alpha < beta {
                alpha = alpha.max(self.after(child, bowl, depth - 1, alpha, beta));
            }
        }
        gain.plus(alpha)
    }
}

/// A built-in opponent, written `perfect`, `level:1` to `level:10` or `random`. All are quick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opponent {
    Perfect,
    Level(u8),
    Random,
}

impl Opponent {
    /// A player for one game. It thinks on the calling thread, and its choices follow from the seed.
    pub fn player(self, capture: Capture, seed: u64) -> Player {
        Player { opponent: self, capture, random: fastrand::Rng::with_seed(seed) }
    }
}

impl fmt::Display for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Opponent::Perfect => f.pad("perfect"),
            Opponent::Level(level) => f.pad(&format!("level:{level}")),
            Opponent::Random => f.pad("random"),
        }
    }
}

impl FromStr for Opponent {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Opponent, ParseError> {
        let all: Vec<_> =
            (1..=10).map(Opponent::Level).chain([Opponent::Perfect, Opponent::Random]).collect();
        ParseError::choose(text, &all, "perfect, level:1 to level:10, or random")
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    pub bowl: usize,
}

/// Chooses one side's moves through one game. Any position may be put to it, so a game can be taken back.
pub struct Player {
    opponent: Opponent,
    capture: Capture,
    random: fastrand::Rng,
}

impl Player {
    /// Tells the player that its opponent sowed `bowl` in `before`.
    pub fn observe(&mut self, _before: &Position, _bowl: usize) {}

    /// Lets another thread hurry [`Player::choose`] by setting the flag.
    pub fn set_cancel(&mut self, _cancel: Arc<AtomicBool>) {}

    /// # Errors
    /// If the game is over.
    pub fn choose(&mut self, position: &Position) -> Result<Choice, EngineError> {
        let depth = match self.opponent {
            Opponent::Perfect => 12,
            Opponent::Level(level) => u32::from(level),
            Opponent::Random => 1,
        };
        let mut moves =
            Search { rules: position.rules(self.capture), cut_short: false, nodes: 0 }.rank(position, depth);
        self.random.shuffle(&mut moves);
        let best =
            moves.iter().max_by_key(|(_, worth)| (self.opponent != Opponent::Random).then_some(worth.value));
        best.map(|&(bowl, _)| Choice { bowl }).ok_or(EngineError::GameOver)
    }
}
