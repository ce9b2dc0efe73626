//! The first turn of the usual game, weighed ahead of time by `player book`.
//!
//! A file has a line for each move: the position, the bowl, its proven value and its expected utility,
//! with tabs between.

use std::fmt::Write;

use super::{Cunning, Promise, cunning::Candidate};
use crate::{
    book::{self, Oracle},
    rules::{Board, Capture, Position, Rules, Side},
    system::{clock::Deadline, limits::MIB},
};

/// Moves expected within this many stones of the best are chosen between by the seed.
pub const VARIETY: f32 = 1.0;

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
    text.lines().filter_map(candidate).filter(|candidate| candidate.sure_gain >= least).collect()
}

/// The file for one rule. Each board is weighed for `nodes`, so the result does not depend on the machine.
pub fn compile(oracle: &mut Oracle, nodes: u64) -> String {
    let mut preparer = Preparer { oracle, nodes, text: String::new() };
    let start = Position::start(book::BOWLS, book::STONES_A_BOWL).expect("a legal board");
    preparer.our_turn(start, &[], None);
    preparer.their_turn(start, &[]);
    preparer.text
}

struct Preparer<'a> {
    oracle: &'a mut Oracle,
    nodes: u64,
    text: String,
}

impl Preparer<'_> {
    fn after(&self, position: Position, bowl: usize) -> Position {
        position.play(position.numbered(bowl), self.oracle.rules.capture()).expect("a legal move")
    }

    fn their_turn(&mut self, position: Position, seen: &[(Board, usize)]) {
        if position.mover() == Side::Max {
            return self.our_turn(position, seen, None);
        }
        for bowl in position.board().moves() {
            self.their_turn(self.after(position, bowl), &[seen, &[(position.board(), bowl)]].concat());
        }
    }

    fn our_turn(&mut self, position: Position, seen: &[(Board, usize)], promise: Option<Promise>) {
        let (board, lead) = (position.board(), position.lead());
        let value = lead + self.oracle.prove(board, &Deadline::NEVER).lower;
        let mut promise = promise.unwrap_or(Promise::new(value, None));
        let least = promise.least(value) - lead;
        let mut cunning = Cunning::new(self.oracle.rules, 512 * MIB, None);
        seen.iter().for_each(|&(board, bowl)| cunning.observe(board, bowl));
        cunning.most_nodes = self.nodes;
        let candidates = cunning.weigh(self.oracle, board, lead, least, promise.floor(), &Deadline::NEVER);
        drop(cunning);
        let best = candidates.iter().map(|candidate| candidate.utility).fold(f32::MIN, f32::max);
        for Candidate { bowl, utility, .. } in candidates {
            let gain = self.oracle.prove_after(board, bowl, &Deadline::NEVER).lower;
            let _ =
                writeln!(self.text, "{position}\t{}\t{}\t{utility:.2}", position.numbered(bowl), lead + gain);
            let next = self.after(position, bowl);
            if next.mover() == position.mover() && utility > best - VARIETY {
                self.our_turn(next, seen, Some(promise));
            }
        }
    }
}
