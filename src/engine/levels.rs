//! The built-in opponents, and the weaker ways in which they play.

use std::{fmt, str::FromStr};

use fastrand::Rng;

use super::{Player, Settings, Style};
use crate::{
    board::{PACKED_BOWLS, Rules, WideBoard},
    book::Oracle,
    eval::{Evaluation, STONE},
    opponent::Student,
    rules::{Capture, ParseError},
    search::depth_limited::Estimate,
    system::clock::Deadline,
};

/// A deeper search would not be quick on the big boards.
const DEEPEST_STUDENT: u8 = 12;

/// A built-in opponent, written `perfect`, `level:1` to `level:10`, `depth:1` to `depth:12` or `random`. All are quick:
/// on boards that take more than a few seconds to solve, `perfect` and `level:10` search to a depth until they can prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opponent {
    /// Plays a move of the best value.
    Perfect,
    /// A strength from 1 to 10.
    Level(u8),
    /// Plays any legal move.
    Random,
    /// A player as students write one, which looks 1 to 12 moves ahead. The seed picks its evaluation and its way
    /// to break ties.
    Depth(u8),
}

impl Opponent {
    /// A player for one game. It thinks on the calling thread, and its choices follow from the seed.
    pub fn player(self, capture: Capture, seed: u64) -> Player {
        let handicap = match self {
            Opponent::Perfect => None,
            Opponent::Level(level) => Handicap::of_level(level),
            Opponent::Random => Some(Handicap::RANDOM),
            Opponent::Depth(depth) => Some(Handicap::of_student(depth.clamp(1, DEEPEST_STUDENT), seed)),
        };
        Player::built_in(
            &Settings { capture, seed, style: Style::Perfect, memory: 256, ..Settings::default() },
            handicap,
        )
    }
}

impl fmt::Display for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Opponent::Perfect => f.pad("perfect"),
            Opponent::Level(level) => f.pad(&format!("level:{level}")),
            Opponent::Random => f.pad("random"),
            Opponent::Depth(depth) => f.pad(&format!("depth:{depth}")),
        }
    }
}

impl FromStr for Opponent {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Opponent, ParseError> {
        let numbered =
            (1..=FULL_STRENGTH).map(Opponent::Level).chain((1..=DEEPEST_STUDENT).map(Opponent::Depth));
        let named = numbered.chain([Opponent::Perfect, Opponent::Random]).find(|one| one.to_string() == text);
        named.ok_or_else(|| {
            ParseError::new("perfect, level:1 to level:10, depth:1 to depth:12, or random", text)
        })
    }
}

pub(super) const FULL_STRENGTH: u8 = 10;

/// What takes about as long under these rules as `depth` does on eight bowls.
pub(super) fn quick_depth(depth: u32, rules: Rules) -> u32 {
    let shallower = (depth * PACKED_BOWLS as u32).div_ceil(rules.bowls() as u32);
    shallower.min(depth)
}

/// A search to a fixed depth with random noise on each move's value.
#[derive(Clone, Copy)]
pub(super) struct Handicap {
    pub depth: u32,
    pub evaluation: Evaluation,
    /// The most that is added to a move's worth at random, in stones.
    noise: f32,
    /// Chooses the moves instead.
    student: Option<Student>,
}

impl Handicap {
    /// So noisy that every move is as likely as any other.
    pub(super) const RANDOM: Handicap =
        Handicap { depth: 1, evaluation: Evaluation::Difference, noise: 1e7, student: None };

    pub(super) fn of_student(depth: u8, seed: u64) -> Handicap {
        let student = Some(Student::drawn(depth, seed));
        Handicap { depth: depth.into(), evaluation: Evaluation::Difference, noise: 0.0, student }
    }

    /// None at full strength.
    pub(super) fn of_level(level: u8) -> Option<Handicap> {
        let (depth, evaluation, noise) = match level {
            0 | 1 => (1, Evaluation::Difference, 12.0),
            2 => (1, Evaluation::Difference, 1.5),
            3 => (3, Evaluation::Difference, 1.5),
            4 => (5, Evaluation::Difference, 1.0),
            5 => (6, Evaluation::Handmade, 1.0),
            6 => (8, Evaluation::Handmade, 0.5),
            7 => (6, Evaluation::Learned, 0.5),
            8 => (9, Evaluation::Learned, 0.25),
            9 => (12, Evaluation::Learned, 0.125),
            _ => return None,
        };
        Some(Handicap { depth, evaluation, noise, student: None })
    }

    /// A random error in stones, as likely above zero as below.
    pub(super) fn error(self, random: &mut Rng) -> f32 {
        self.noise * (random.f32() - 0.5)
    }

    /// The move of the best noisy value, on a board that is not over.
    pub(super) fn choose(
        self,
        board: WideBoard,
        oracle: &mut Oracle,
        random: &mut Rng,
        deadline: &Deadline,
    ) -> Estimate {
        if let Some(bowl) =
            self.student.and_then(|student| student.choose(oracle.rules, board, random, deadline))
        {
            return Estimate { complete: false, ..oracle.search_after(board, bowl, 1, deadline) };
        }
        let moves = board.moves().count();
        let noisy = (1..=moves).rev().zip(board.moves()).map(|(left, bowl)| {
            let estimate = oracle.search_after(
                board,
                bowl,
                quick_depth(self.depth, oracle.rules),
                &deadline.share(1.0 / left as f64),
            );
            (estimate.value + (self.noise * STONE as f32 * random.f32()) as i32, estimate)
        });
        let (_, best) = noisy.max_by_key(|&(value, _)| value).expect("the board has a move");
        Estimate { complete: false, ..best }
    }
}
