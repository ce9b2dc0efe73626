//! The likeliest first turns of the usual game, weighed ahead of time by `player book`.
//!
//! A file has a line for each move: the position, the bowl, its proven value and its expected utility,
//! with tabs between.

use std::collections::HashSet;

use super::{Cunning, Promise, belief::Belief, cunning::Candidate};
use crate::{
    book::{self, Oracle},
    rules::{Board, Capture, Position, Rules, Side},
    system::{clock::Deadline, limits::MIB},
};

/// A move expected to do this many stones worse than another is drawn e times less often. It is far more
/// than later in the game, so that one lucky line does not win every time. Only moves within it are followed.
pub const VARIETY: f32 = 0.7;
/// A line is prepared while it is at least this likely, and has at least this many stones in play.
const LEAST_CHANCE: f32 = 0.05;
const LEAST_STONES: u32 = 36;

/// The prepared moves of a board that gain at least `least`.
pub fn find(rules: Rules, board: Board, lead: i32, least: i32) -> Vec<Candidate> {
    let text = match (rules.bowls(), rules.capture()) {
        (book::BOWLS, Capture::Empty) => include_str!("../../embedded/prepared-empty.tsv"),
        (book::BOWLS, Capture::Opposite) => include_str!("../../embedded/prepared-opposite.tsv"),
        _ => "",
    };
    let candidate = |line: &str| {
        let [position, bowl, value, utility] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        let position =
            position.parse::<Position>().ok().filter(|it| (it.board(), it.lead()) == (board, lead))?;
        let gain = value.parse::<i32>().ok()? - lead;
        Some(Candidate {
            bowl: position.own_bowl(bowl.parse().ok()?).ok()?,
            sure_gain: gain,
            utility: utility.parse().ok()?,
        })
    };
    if board.stones() < LEAST_STONES {
        return Vec::new();
    }
    text.lines().filter_map(candidate).filter(|candidate| candidate.sure_gain >= least).collect()
}

/// The file for one rule. Each board is weighed for `nodes`, so the result does not depend on the machine's speed.
pub fn compile(oracle: &mut Oracle, nodes: u64) -> String {
    let mut cunning = Cunning::new(oracle.rules, 512 * MIB, None);
    cunning.most_nodes = nodes;
    let mut preparer = Preparer { oracle, cunning, done: HashSet::new(), text: String::new() };
    let position = Position::start(book::BOWLS, book::STONES_A_BOWL).expect("a legal board");
    // MIN may stake nothing at first, so it has few choices and only its main line is prepared.
    for (side, chance) in [(Side::Max, 1.0), (Side::Min, 0.1)] {
        preparer.follow(Line { side, position, belief: Belief::prior(), promise: None, chance });
    }
    preparer.text
}

/// One way that a game may begin.
#[derive(Clone)]
struct Line {
    /// Ours.
    side: Side,
    position: Position,
    belief: Belief,
    promise: Option<Promise>,
    chance: f32,
}

struct Preparer<'a> {
    oracle: &'a mut Oracle,
    cunning: Cunning,
    done: HashSet<Position>,
    text: String,
}

impl Preparer<'_> {
    fn follow(&mut self, line: Line) {
        if line.chance < LEAST_CHANCE || line.position.board().stones() < LEAST_STONES {
            return;
        }
        self.cunning.belief = line.belief.clone();
        if line.position.mover() != line.side {
            self.their_move(&line);
        } else if self.done.insert(line.position) {
            self.our_move(line);
        }
    }

    fn after(&self, line: &Line, bowl: usize, chance: f32) -> Line {
        let position = line.position.play(line.position.numbered(bowl), self.oracle.rules.capture());
        Line { position: position.expect("a legal move"), chance: line.chance * chance, ..line.clone() }
    }

    fn their_move(&mut self, line: &Line) {
        let predictions = self.cunning.predict(self.oracle, line.position.board(), &Deadline::NEVER);
        for bowl in line.position.board().moves() {
            let chance = line
                .belief
                .0
                .iter()
                .zip(&predictions)
                .map(|((_, weight), chances)| weight * chances[bowl])
                .sum();
            let mut next = self.after(line, bowl, chance);
            next.belief.update(&predictions, bowl);
            self.follow(next);
        }
    }

    fn our_move(&mut self, mut line: Line) {
        let (position, board, lead) = (line.position, line.position.board(), line.position.lead());
        let value = lead + self.oracle.prove(board, &Deadline::NEVER).lower;
        let promise = line.promise.get_or_insert(Promise::new(value, None));
        let (least, floor) = (promise.least(value) - lead, promise.floor());
        let mut candidates = self.cunning.weigh(self.oracle, board, lead, least, floor, &Deadline::NEVER);
        for &Candidate { bowl, utility, .. } in &candidates {
            let value = lead + self.oracle.prove_after(board, bowl, &Deadline::NEVER).lower;
            self.text += &format!("{position}\t{}\t{value}\t{utility:.2}\n", position.numbered(bowl));
        }
        let best = candidates.iter().map(|candidate| candidate.utility).fold(f32::MIN, f32::max);
        candidates.retain(|candidate| candidate.utility > best - VARIETY);
        for candidate in &candidates {
            self.follow(self.after(&line, candidate.bowl, 1.0 / candidates.len() as f32));
        }
    }
}
