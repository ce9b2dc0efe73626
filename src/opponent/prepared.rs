//! The likeliest first turns of the usual game, searched ahead of time by `player book`.
//!
//! A file has a line for each position, with tabs between: our bowls, the opponent's, our lead, the seconds
//! of effort that it got, and `bowl:value:utility` for each move that keeps the default promise. The values
//! are proven, and bowls are counted from our first.

use std::collections::BTreeMap;

use super::{
    Promise,
    belief::Belief,
    expansion::Expander,
    expectimax::{Context, Expectimax, efforts, move_probabilities},
    fixed_depth::ModelSearch,
    model::ByBowl,
    tree::{GameState, Node},
};
use crate::{
    board::{Board, Bowl, Bowls, PACKED_BOWLS},
    book::{self, Oracle},
    rules::{Capture, Position, Side},
    search::proof::WHOLE,
    system::clock::Deadline,
};

const EFFORT_A_SECOND: f32 = 1e6;
/// Each side's share of the effort. MIN may risk nothing at first, so it has fewer lines to search.
const SHARES: [(Side, f32); 2] = [(Side::Max, 0.75), (Side::Min, 0.25)];
/// An early position is kept if it got at least this share of the effort.
const LEAST_SHARE: f32 = 2.5e-4;
/// A game's own search is preferred when it has this many times the effort; it has smaller tables.
const OWN_SEARCH_FACTOR: f64 = 2.0;

/// The file that goes with an oracle's book; empty if it has none.
pub(crate) fn embedded(oracle: &Oracle) -> &'static str {
    match oracle.rules.capture() {
        _ if oracle.book().is_empty() => "",
        Capture::Empty => include_str!("../../embedded/prepared-empty.tsv"),
        Capture::Opposite => include_str!("../../embedded/prepared-opposite.tsv"),
    }
}

fn key(state: GameState) -> String {
    let counts = |side: Bowls| side.counts().map(|count| count.to_string())[..book::BOWLS].join(" ");
    format!("{}\t{}\t{}\t", counts(state.board.mine), counts(state.board.theirs), state.lead)
}

/// The utilities of the prepared moves whose value is at least `least`. None if there are none, or if a
/// search of `seconds` would be better.
pub(super) fn find(file: &str, state: GameState, least: i32, seconds: f64) -> Option<ByBowl> {
    let key = key(state);
    let mut fields = file.lines().find_map(|line| line.strip_prefix(&key))?.split('\t');
    if OWN_SEARCH_FACTOR * fields.next()?.parse::<f64>().ok()? < seconds {
        return None;
    }
    let mut utilities = [f32::NEG_INFINITY; PACKED_BOWLS];
    for field in fields {
        let [bowl, value, utility] = field.split(':').collect::<Vec<_>>()[..] else { return None };
        if value.parse::<i32>().ok()? >= least {
            utilities[bowl.parse::<usize>().ok()?] = utility.parse().ok()?;
        }
    }
    utilities.iter().any(|utility| utility.is_finite()).then_some(utilities)
}

/// The file for a start of six bowls, with a tree of at most `bytes`. Its `seconds` are effort and not
/// time, so the machine's speed changes nothing. `report` is told the share that is done.
pub(crate) fn compile(
    oracle: &mut Oracle,
    start: &Position,
    seconds: f32,
    bytes: usize,
    mut report: impl FnMut(f32),
) -> String {
    let mut model_search = ModelSearch::new(oracle.rules);
    model_search.transpositions.grow(bytes / 32);
    let gain = oracle.prove(Board::of(start), &Deadline::NEVER).lower;
    let (whole, mut done, mut lines) = (seconds * EFFORT_A_SECOND, 0.0, BTreeMap::new());
    for (side, share) in SHARES {
        let (state, posterior) = (GameState::of(start, side), &Belief::prior());
        let context = Context { state, posterior, promise: Promise::new(state.margin(gain), None) };
        let mut root = Node::proven(state.margin(gain));
        let expander =
            Expander::new(oracle, &mut model_search, &Deadline::NEVER).within(&root, bytes / 16 * 15);
        let mut expectimax = Expectimax::new(expander);
        for effort in efforts(share * whole) {
            expectimax.visit(&mut root, context, effort);
            report(done + effort / whole);
        }
        Collector { expectimax, least_effort: LEAST_SHARE * whole, lines: &mut lines }.write(
            &mut root,
            context,
            share * whole,
        );
        done += share;
    }
    let line = |(key, (effort, moves)): (String, (f32, String))| {
        format!("{key}{:.1}{moves}\n", effort / EFFORT_A_SECOND)
    };
    lines.into_iter().map(line).collect()
}

/// Collects the positions of a tree that a game may reach.
struct Collector<'a> {
    expectimax: Expectimax<'a>,
    least_effort: f32,
    /// The effort and the moves by key. Of two lines to one position, the one with more effort is kept.
    lines: &'a mut BTreeMap<String, (f32, String)>,
}

impl Collector<'_> {
    /// `effort` is that of the node's parent.
    fn write(&mut self, node: &mut Node, context: Context, effort: f32) {
        let (state, rules, effort) =
            (context.state, self.expectimax.expander.oracle.rules, node.effort.min(effort));
        if !node.is_expanded() || effort < self.least_effort || !state.is_early() {
            return;
        }
        if !state.ours {
            let (posteriors, _) = self.expectimax.split(node, context, 0.0);
            for (bowl, child) in state.board.moves().zip(&mut node.children) {
                let (state, posterior) = (state.after(rules, bowl), &posteriors[bowl]);
                if posterior.weight() > 0.0 {
                    self.write(child, Context { state, posterior, ..context }, effort);
                }
            }
            return;
        }
        let (oracle, mut promise) = (&mut self.expectimax.expander.oracle, context.promise);
        let least = promise.least(state.margin(oracle.prove(state.board, &Deadline::NEVER).lower));
        let (mut utilities, mut moves) = (node.utilities(state, least), String::new());
        for (bowl, utility) in utilities.iter_mut().enumerate().filter(|(_, utility)| utility.is_finite()) {
            match state
                .margin(oracle.prove_after(state.board, Bowl::new(bowl), WHOLE, &Deadline::NEVER).lower)
            {
                value if value >= least => moves += &format!("\t{bowl}:{value}:{utility:.1}"),
                _ => *utility = f32::NEG_INFINITY,
            }
        }
        if !moves.is_empty() && state.board.moves().count() > 1 {
            let line = self.lines.entry(key(state)).or_default();
            if line.0 < effort {
                *line = (effort, moves);
            }
        }
        let probabilities = move_probabilities(state, utilities);
        for (bowl, child) in
            state.board.moves().zip(&mut node.children).filter(|(bowl, _)| probabilities[*bowl] > 0.01)
        {
            self.write(child, Context { state: state.after(rules, bowl), promise, ..context }, effort);
        }
    }
}
