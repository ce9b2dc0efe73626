use std::{path::PathBuf, time::Duration};

use strum::{Display, EnumString, VariantArray, VariantNames};

use super::{EngineError, levels::FULL_STRENGTH};
use crate::{
    board::Rules,
    book::{Oracle, Setup},
    eval::Evaluation,
    rules::{Capture, ParseError, Position},
    search::{depth_limited::Algorithm, proof::Resources, time_manager::Pace},
    support::work_queue::STACK_BYTES,
    system::{
        clock::{Clock, Deadline},
        memory::{MIB, free_memory, memory_allowed},
        vector::Level,
    },
};

/// The program itself, its stack, the networks and the book.
const BYTES_BESIDE_TABLES: usize = 10 * MIB;
/// A sixteenth of the memory, up to this, goes to the depth-limited search.
const MOST_SEARCH_BYTES: usize = 64 * MIB;

/// What a player does with the time that its proofs leave.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantArray, VariantNames,
)]
#[strum(serialize_all = "lowercase", parse_err_ty = ParseError, parse_err_fn = ParseError::unknown::<Style>)]
#[non_exhaustive]
pub enum Style {
    /// Plays for the opponent's mistakes, within a proven floor.
    #[default]
    Cunning,
    /// Plays a move of the best proven value, at once.
    Perfect,
}

impl Style {
    /// Every variant, in order.
    pub const ALL: &[Style] = <Style as VariantArray>::VARIANTS;
}

/// Vector instructions that this processor has, written `portable`, `neon`, `avx2` or `avx512`. All give the same results.
#[derive(Clone, Copy, Debug)]
pub struct VectorLevel(pub(super) Level);

impl VectorLevel {
    /// Every level that runs here, narrowest first.
    pub fn available() -> Vec<VectorLevel> {
        Level::available().into_iter().map(VectorLevel).collect()
    }

    /// The name that it is written by.
    pub fn name(self) -> &'static str {
        self.0.into()
    }
}

/// How an engine plays and what it may use. Start from `Settings::default()` and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The capture rule.
    pub capture: Capture,
    /// The most memory, in MiB. Tables grow towards it only as the work demands.
    pub memory: usize,
    /// With one thread, CPU is read from the calling thread's clock; with more, from the process's.
    pub threads: usize,
    /// A [`Player`](crate::Player)'s CPU for its whole game.
    pub budget: Duration,
    /// A [`Player`](crate::Player)'s most CPU for one move.
    pub move_time: Option<Duration>,
    /// Searches to this depth and no further, with no book, table or proof.
    pub depth: Option<u32>,
    /// A player's strength, from 1 to 10.
    pub level: u8,
    /// The algorithm of the depth-limited search.
    pub algorithm: Algorithm,
    /// The evaluation of the depth-limited search.
    pub evaluation: Evaluation,
    /// How a player shares its budget between moves.
    pub pace: Pace,
    /// What a player does with the time that its proofs leave.
    pub style: Style,
    /// Whether only the winner counts. A player then proves a win where it cannot yet prove the margin, and keeps it.
    pub to_win: bool,
    /// The stones that a cunning player may risk of its first proven value; by default some from a lost
    /// start and none otherwise.
    pub risk: Option<u32>,
    /// The most CPU that a cunning player spends in a game once it has solved the board. One move gets under
    /// a tenth of it.
    pub cunning_time: Duration,
    /// Seeds every random choice.
    pub seed: u64,
    /// Whether to use the opening book.
    pub book: bool,
    /// A folder of stored endgame tables.
    pub tables: Option<PathBuf>,
    /// The vector instructions to use; by default the widest that the processor has.
    pub vector: VectorLevel,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            capture: Capture::default(),
            memory: 512,
            threads: 1,
            budget: Duration::from_secs(120),
            move_time: None,
            depth: None,
            level: FULL_STRENGTH,
            algorithm: Algorithm::default(),
            evaluation: Evaluation::default(),
            pace: Pace::default(),
            style: Style::default(),
            to_win: false,
            risk: None,
            cunning_time: Duration::from_secs(10),
            seed: 0,
            book: true,
            tables: None,
            vector: VectorLevel(Level::widest()),
        }
    }
}

impl Settings {
    /// Half the memory that is free now, in MiB, where the system tells.
    pub fn half_of_free_memory() -> Option<usize> {
        free_memory().map(|bytes| bytes / 2 / MIB)
    }

    pub(super) fn clock(&self) -> Clock {
        if self.threads > 1 { Clock::Process } else { Clock::Thread }
    }

    /// The bytes for all tables together.
    fn table_bytes(&self) -> usize {
        let asked = self.memory.saturating_mul(MIB);
        let allowed = memory_allowed(self.threads.saturating_mul(STACK_BYTES));
        allowed.map_or(asked, |left| asked.min(left)).saturating_sub(BYTES_BESIDE_TABLES)
    }

    pub(super) fn search_bytes(&self) -> usize {
        (self.table_bytes() / 16).min(MOST_SEARCH_BYTES)
    }

    /// A stored table is verified for as long as the deadline allows.
    pub(super) fn oracle(&self, bowls: usize, deadline: &Deadline) -> Result<Oracle, EngineError> {
        Position::start(bowls, 1)?;
        let Settings { book, algorithm, evaluation, .. } = *self;
        let search_bytes = self.search_bytes();
        // A cunning player's models take twice as much as the depth-limited search.
        let memory = self.table_bytes().saturating_sub(3 * search_bytes);
        let proofs = Resources { memory, threads: self.threads.max(1), vector: self.vector.0 };
        let setup =
            Setup { book, tables: self.tables.as_deref(), algorithm, evaluation, search_bytes, proofs };
        Oracle::new(Rules::new(bowls, self.capture), &setup, deadline)
    }
}
