//! The weaker ways to play.

use fastrand::Rng;

use crate::{
    book::Oracle,
    eval::{Evaluation, STONE},
    opponent::Student,
    rules::Board,
    search::depth_limited::{Estimate, Limits},
    system::clock::Deadline,
};

pub(super) const FULL_STRENGTH: u8 = 10;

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
        board: Board,
        Oracle { rules, search, .. }: &mut Oracle,
        random: &mut Rng,
        deadline: &Deadline,
    ) -> Estimate {
        if let Some(bowl) = self.student.and_then(|student| student.choose(*rules, board, random, deadline)) {
            return Estimate { complete: false, ..search.after(board, bowl, Limits::exactly(1), deadline) };
        }
        let moves = board.moves().count();
        let noisy = (1..=moves).rev().zip(board.moves()).map(|(left, bowl)| {
            let estimate =
                search.after(board, bowl, Limits::exactly(self.depth), &deadline.share(1.0 / left as f64));
            (estimate.value + (self.noise * STONE as f32 * random.f32()) as i32, estimate)
        });
        let (_, best) = noisy.max_by_key(|&(value, _)| value).expect("the board has a move");
        Estimate { complete: false, ..best }
    }
}
