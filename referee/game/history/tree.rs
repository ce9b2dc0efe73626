//! Every line of a game. Nothing is ever taken out, so a node's number stands for good.

use std::{iter, ops::Index, time::Duration};

use super::Pie;
use crate::{
    game::record::{Pair, Verdict},
    session::Ply,
};

/// Nodes are numbered as they are made, so each comes after its parent.
pub(crate) type NodeId = usize;

/// The start of the game.
pub(crate) const ROOT: NodeId = 0;

#[derive(Clone)]
pub(super) struct Tree(Vec<Node>);

#[derive(Clone)]
pub(super) struct Node {
    pub parent: Option<NodeId>,
    pub event: Event,
    /// The form of the pie rule under which its line began.
    pub pie: Pie,
    /// Each player's CPU, if it was read here: more than its plies show.
    pub cpu: Pair<Option<Duration>>,
}

/// What led to a node.
#[derive(Clone)]
pub(super) enum Event {
    Start,
    Ply(Ply),
    /// Nothing follows it. A game that goes on after all does so from the node before.
    Forfeit(Verdict),
}

impl Node {
    pub(super) fn ply(&self) -> Option<Ply> {
        if let Event::Ply(ply) = self.event { Some(ply) } else { None }
    }

    pub(super) fn forfeit(&self) -> Option<&Verdict> {
        if let Event::Forfeit(verdict) = &self.event { Some(verdict) } else { None }
    }
}

impl Tree {
    pub(super) fn new() -> Tree {
        Tree(vec![Node { parent: None, event: Event::Start, pie: Pie::Off, cpu: Pair::default() }])
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The child of `parent` for this event. One that is there already stays as it is.
    pub(super) fn add(&mut self, parent: NodeId, event: Event, pie: Pie) -> NodeId {
        let is_same = |&child: &NodeId| match (&self[child].event, &event) {
            // The form of the pie rule can give one first move two results.
            (Event::Ply(old), Event::Ply(new)) => (old.played, old.after) == (new.played, new.after),
            (Event::Forfeit(old), Event::Forfeit(new)) => old == new,
            _ => false,
        };
        let known = self.children(parent).find(is_same);
        known.unwrap_or_else(|| {
            let cpu = if matches!(event, Event::Forfeit(_)) { self[parent].cpu } else { Pair::default() };
            self.0.push(Node { parent: Some(parent), event, pie, cpu });
            self.len() - 1
        })
    }

    pub(super) fn cpu_mut(&mut self, node: NodeId) -> &mut Pair<Option<Duration>> {
        &mut self.0[node].cpu
    }

    fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        (parent + 1..self.len()).filter(move |&node| self[node].parent == Some(parent))
    }

    /// The nodes from the start to `end`.
    pub(super) fn path(&self, end: NodeId) -> Vec<NodeId> {
        let mut path: Vec<_> = iter::successors(Some(end), |&node| self[node].parent).collect();
        path.reverse();
        path
    }

    /// The end of the oldest line through `node`.
    pub(super) fn first_end(&self, node: NodeId) -> NodeId {
        iter::successors(Some(node), |&node| self.children(node).next()).last().unwrap_or(node)
    }

    /// The nodes that nothing follows, the oldest first.
    pub(super) fn ends(&self) -> Vec<NodeId> {
        let mut is_end = vec![true; self.len()];
        self.0.iter().filter_map(|node| node.parent).for_each(|parent| is_end[parent] = false);
        (ROOT..self.len()).filter(|&node| is_end[node]).collect()
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.0[node]
    }
}
