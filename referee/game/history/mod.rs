//! All that has happened in a game. Its moves can be taken back and made again, and none is ever lost: a line that
//! is left stays as a variation.

mod records;
mod tree;

use std::time::Duration;

use anyhow::{Result, ensure};
use kalah::{Capture, Position, Side};

use self::tree::{Event, Tree};
pub(crate) use self::tree::{NodeId, ROOT};
use super::record::{Limits, Pair, Verdict};
use crate::{
    player::PlayerName,
    session::{Move, Offer, Options, Ply, Turn},
};

/// The pie rule: at its first turn, MAX may swap in place of moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pie {
    Off,
    /// The first move earns no extra turn.
    AfterFirstMove,
    /// Extra turns are as usual, since a `course` program cannot be told otherwise.
    AfterFirstTurn,
}

#[derive(Clone)]
pub(crate) struct History {
    /// By the side that each began with.
    pub players: Pair<PlayerName>,
    /// What programs played under.
    pub limits: Option<Limits>,
    start: Position,
    capture: Capture,
    /// The form in which the next line from the start begins.
    pie: Pie,
    tree: Tree,
    /// The line that undo and redo move along, from the start.
    line: Vec<NodeId>,
    plies: Vec<Ply>,
    /// How many of that line's plies stand; the rest were undone.
    at: usize,
}

impl History {
    /// A game with no move yet. It fails if the options make no game.
    pub(crate) fn new(options: &Options, players: Pair<PlayerName>) -> Result<History> {
        let pie = if options.pie { Pie::AfterFirstMove } else { Pie::Off };
        Ok(History::empty(options.start()?, options.capture, pie, players, Some(options.into())))
    }

    fn empty(
        start: Position,
        capture: Capture,
        pie: Pie,
        players: Pair<PlayerName>,
        limits: Option<Limits>,
    ) -> History {
        let (tree, line, plies) = (Tree::new(), vec![ROOT], Vec::new());
        History { players, limits, start, capture, pie, tree, line, plies, at: 0 }
    }

    pub(crate) fn start(&self) -> Position {
        self.start
    }

    pub(crate) fn capture(&self) -> Capture {
        self.capture
    }

    pub(crate) fn has_pie(&self) -> bool {
        self.pie != Pie::Off
    }

    /// Whether the pie rule denies the first move an extra turn.
    pub(crate) fn has_pie_opening(&self) -> bool {
        self.pie() == Pie::AfterFirstMove
    }

    fn pie(&self) -> Pie {
        if self.present() == ROOT { self.pie } else { self.tree[self.present()].pie }
    }

    /// Chooses the form of the pie rule that the players can follow, if the game has that rule. A line that has begun
    /// keeps its own.
    pub(crate) fn adapt_pie(&mut self, has_course_program: bool) {
        if self.has_pie() {
            self.pie = if has_course_program { Pie::AfterFirstTurn } else { Pie::AfterFirstMove };
        }
    }

    /// Lets MAX swap in a game that has no move yet.
    pub(crate) fn allow_swap(&mut self) {
        if self.pie == Pie::Off {
            self.pie = Pie::AfterFirstTurn;
        }
    }

    /// The plies that lead to the present position.
    pub(crate) fn standing(&self) -> &[Ply] {
        &self.plies[..self.at]
    }

    /// Those plies, and then the ones that were undone.
    pub(crate) fn all(&self) -> &[Ply] {
        &self.plies
    }

    pub(crate) fn position(&self) -> Position {
        self.standing().last().map_or(self.start, |ply| ply.after)
    }

    pub(crate) fn turn(&self) -> Turn {
        self.turn_at(self.at)
    }

    /// The turn that follows the first `at` plies.
    pub(crate) fn turn_at(&self, at: usize) -> Turn {
        let earlier = &self.plies[..at];
        let position = earlier.last().map_or(self.start, |ply| ply.after);
        let is_first_of_max = !position.is_over()
            && position.mover() == Side::Max
            && earlier.iter().all(|ply| ply.before.mover() == Side::Min);
        let offer = match self.pie() {
            Pie::AfterFirstMove if at == 0 => Offer::Opening,
            Pie::AfterFirstMove | Pie::AfterFirstTurn if is_first_of_max => Offer::Swap,
            _ => Offer::Usual,
        };
        Turn { position, number: at + 1 - usize::from(has_swap(earlier)), offer }
    }

    /// The present side of the player that began with `side`. It also gives the side that the present holder of
    /// `side` began with.
    pub(crate) fn side_of(&self, side: Side) -> Side {
        if self.is_swapped() { side.other() } else { side }
    }

    pub(crate) fn is_swapped(&self) -> bool {
        has_swap(self.standing())
    }

    /// The player to move, unless the game has ended.
    pub(crate) fn to_move(&self) -> Option<Side> {
        self.verdict().is_none().then(|| self.side_of(self.position().mover()))
    }

    pub(crate) fn has_moved(&self, player: Side) -> bool {
        self.standing().iter().any(|ply| ply.by == player)
    }

    /// The stones in each bowl at the start, unless the game began in some other position.
    pub(crate) fn starting_stones(&self) -> Option<u32> {
        let stones = self.start.counts()[0];
        (Position::start(self.start.bowls(), stones) == Ok(self.start)).then_some(stones)
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        let forfeit = self.tree[self.present()].forfeit().cloned();
        forfeit.or_else(|| self.position().is_over().then(|| Verdict::by_score(&self.position())))
    }

    /// What `played` would be after the first `at` plies, if it is legal there.
    pub(super) fn ply_at(&self, at: usize, played: Move, cpu: Duration) -> Result<Ply> {
        let Turn { position: before, offer, .. } = self.turn_at(at);
        let after = match (played, offer) {
            (Move::Sow(bowl), Offer::Opening) => before.play_pie_opening(bowl, self.capture)?,
            (Move::Sow(bowl), _) => before.play(bowl, self.capture)?,
            (Move::Swap, _) => {
                ensure!(self.has_pie(), "this game has no pie rule (see --pie)");
                ensure!(offer == Offer::Swap, "only MAX can swap, and only at its first turn");
                before
            }
        };
        let by = if has_swap(&self.plies[..at]) { before.mover().other() } else { before.mover() };
        Ok(Ply { before, played, after, by, cpu })
    }

    /// Makes a move, or says why it is illegal. One that was made here before leads on along its line.
    pub(crate) fn play(&mut self, played: Move, cpu: Duration) -> Result<Ply> {
        let ply = self.ply_at(self.at, played, cpu)?;
        self.go_on(Event::Ply(ply));
        Ok(ply)
    }

    /// Ends the game here.
    pub(super) fn end_by(&mut self, forfeit: Verdict) {
        self.go_on(Event::Forfeit(forfeit));
    }

    fn go_on(&mut self, event: Event) {
        let node = self.tree.add(self.line[self.at], event, self.pie());
        self.visit(node);
    }

    /// Notes what a player has used in all, if no ply was undone.
    pub(super) fn set_final_cpu(&mut self, player: Side, cpu: Duration) {
        if self.at == self.plies.len() {
            self.tree.cpu_mut(self.present())[player] = Some(cpu);
        }
    }

    /// Lets the first `at` plies of the line stand.
    pub(crate) fn go_to(&mut self, at: usize) {
        self.at = at.min(self.plies.len());
    }

    /// Where undo leads: the last move that a person made.
    pub(crate) fn earlier_turn(&self, is_person: impl Fn(Side) -> bool) -> Option<usize> {
        self.standing().iter().rposition(|ply| is_person(ply.by))
    }

    /// Where redo leads: a person's next turn, or else the last move made.
    pub(crate) fn later_turn(&self, is_person: impl Fn(Side) -> bool) -> Option<usize> {
        let last = self.plies.len();
        (self.at + 1..=last).find(|&at| at == last || is_person(self.plies[at].by))
    }

    /// What a player has used up to the present position.
    pub(crate) fn cpu(&self, player: Side) -> Duration {
        let of_plies = || self.standing().iter().filter(|ply| ply.by == player).map(|ply| ply.cpu).sum();
        self.tree[self.present()].cpu[player].unwrap_or_else(of_plies)
    }

    /// How many nodes there are: the start, and one for each ply and each forfeit of every line.
    pub(crate) fn nodes(&self) -> usize {
        self.tree.len()
    }

    /// The nodes that lead to the present one, from the start: one more than the plies that stand, and a forfeit's.
    pub(crate) fn path(&self) -> &[NodeId] {
        if self.at == self.plies.len() { &self.line } else { &self.line[..=self.at] }
    }

    pub(crate) fn present(&self) -> NodeId {
        self.path().last().copied().unwrap_or(ROOT)
    }

    /// Where the line ends that undo and redo move along.
    pub(crate) fn end(&self) -> NodeId {
        self.line.last().copied().unwrap_or(ROOT)
    }

    /// The ends of all lines but the one that ends at `main`, the oldest first.
    pub(crate) fn variations(&self, main: NodeId) -> impl Iterator<Item = NodeId> {
        self.tree.ends().into_iter().filter(move |&end| end != main)
    }

    /// Stands at `node`, on the present line if that has it, and otherwise on the oldest that does. The game can go on
    /// from the node before a forfeit.
    pub(crate) fn visit(&mut self, node: NodeId) {
        let end = if self.line.contains(&node) { self.end() } else { self.tree.first_end(node) };
        let is_pardon = self.tree[end].forfeit().is_some() && self.tree[end].parent == Some(node);
        let end = if is_pardon { node } else { end };
        if end != self.end() {
            self.line = self.tree.path(end);
            self.plies = self.line.iter().filter_map(|&node| self.tree[node].ply()).collect();
        }
        self.go_to(self.line.iter().take_while(|&&own| own != node).count());
    }

    /// A copy that stands at `node`.
    pub(crate) fn at(&self, node: NodeId) -> History {
        let mut history = self.clone();
        history.visit(node);
        history
    }
}

fn has_swap(plies: &[Ply]) -> bool {
    plies.iter().any(|ply| ply.played == Move::Swap)
}
