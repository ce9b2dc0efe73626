//! Opponents of kinds that the cunning style has no model of.

use std::io;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use kalah::{Capture, Position, Side};

pub(crate) const KINDS: [&str; 3] = ["turns", "mcts", "greedy"];
const TURNS: u32 = 6;
const PLAYOUTS: usize = 20_000;

/// Plays the usual game over stdin and stdout.
pub(crate) fn play(kind: &str, seed: u64, side: Side) -> Result<()> {
    let (mut position, mut random, mut lines) =
        (Position::start(6, 4)?, Rng::with_seed(seed), io::stdin().lines());
    while !position.is_over() {
        let bowl = if position.mover() == side {
            let mut moves = position.legal_moves();
            random.shuffle(&mut moves);
            let moves = moves.into_iter();
            let bowl = match kind {
                "turns" => moves.max_by_key(|&bowl| by_turns(&position, bowl, TURNS, -9999, 9999)),
                "mcts" => tree_search(position, &mut random),
                "greedy" => moves.max_by_key(|&bowl| banked_this_turn(&position, bowl)),
                _ => bail!("no rival is called {kind}"),
            };
            bowl.inspect(|bowl| println!("{bowl}")).context("no move")?
        } else {
            lines.next().context("no more input")??.parse()?
        };
        position = after(&position, bowl);
    }
    Ok(())
}

fn after(position: &Position, bowl: usize) -> Position {
    position.play(bowl, Capture::Empty).expect("a legal move")
}

fn banked_this_turn(position: &Position, bowl: usize) -> i32 {
    let next = after(position, bowl);
    let more = next.legal_moves().into_iter().filter(|_| next.mover() == position.mover());
    more.map(|bowl| banked_this_turn(&next, bowl)).max().unwrap_or(next.margin(position.mover()))
}

/// Alpha-beta that counts its depth in whole turns, and values each playable bowl at half a stone.
fn by_turns(position: &Position, bowl: usize, turns: u32, alpha: i32, beta: i32) -> i32 {
    let (next, mover) = (after(position, bowl), position.mover());
    let passed = next.mover() != mover;
    if next.is_over() || passed && turns == 1 {
        let counts = next.counts();
        let mobility = |side| next.bowls_of(side).filter(|&bowl| counts[bowl] > 0).count() as i32;
        return 2 * next.margin(mover) + mobility(mover) - mobility(mover.other());
    }
    let (mut alpha, beta) = if passed { (-beta, -alpha) } else { (alpha, beta) };
    for bowl in next.legal_moves().into_iter().rev() {
        if alpha < beta {
            alpha = alpha.max(by_turns(&next, bowl, turns - u32::from(passed), alpha, beta));
        }
    }
    if passed { -alpha } else { alpha }
}

struct Node {
    position: Position,
    visits: f64,
    /// MIN's summed results, each from -1 to 1.
    results: f64,
    children: Vec<Node>,
}

/// UCT with random play-outs, scored by the margin.
fn tree_search(position: Position, random: &mut Rng) -> Option<usize> {
    let mut root = Node::new(position);
    (0..PLAYOUTS).for_each(|_| _ = root.visit(random));
    let visited = position.legal_moves().into_iter().zip(root.children);
    visited.max_by_key(|(_, child)| child.visits as u64).map(|(bowl, _)| bowl)
}

impl Node {
    fn new(position: Position) -> Node {
        Node { position, visits: 0.0, results: 0.0, children: Vec::new() }
    }

    fn visit(&mut self, random: &mut Rng) -> f64 {
        if self.visits == 1.0 {
            self.children = self
                .position
                .legal_moves()
                .into_iter()
                .map(|bowl| Node::new(after(&self.position, bowl)))
                .collect();
        }
        let (sign, curiosity) =
            (if self.position.mover() == Side::Min { 1.0 } else { -1.0 }, 0.7 * self.visits.ln().sqrt());
        let appeal = |child: &Node| match child.visits {
            0.0 => f64::INFINITY,
            visits => sign * child.results / visits + curiosity / visits.sqrt(),
        };
        let result = match self.children.iter_mut().max_by(|a, b| appeal(a).total_cmp(&appeal(b))) {
            Some(child) => child.visit(random),
            None => {
                let mut position = self.position;
                while let Some(bowl) = random.choice(position.legal_moves()) {
                    position = after(&position, bowl);
                }
                (f64::from(position.margin(Side::Min)) / 12.0).tanh()
            }
        };
        (self.visits, self.results) = (self.visits + 1.0, self.results + result);
        result
    }
}
