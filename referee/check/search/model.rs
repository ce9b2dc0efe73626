//! A fixed-depth alpha-beta search as a student writes it, in each honest way or with a bug.
//!
//! What an author is free to choose is a range of values, not one. Minimax is monotone, so a search that takes one
//! end of every range gives that end of the root's. A move is wrong if its most is less than another's least.

use kalah::{Capture, Side};

use super::bug::Bug;
use crate::game::belief::{Board, Rules};

/// Values are in quarters of a stone, so that a window can lie just below one.
const STONE: i32 = 4;
const WIN: i32 = 100_000;
const INFINITY: i32 = 1_000_000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Model {
    pub depth: u8,
    pub capture: Capture,
    pub counting: Counting,
    pub horizon: Horizon,
    pub ending: Ending,
    pub bug: Option<Bug>,
    pub style: Style,
}

/// Which moves use up depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Counting {
    pub extra_turn: ExtraTurn,
    pub root: RootMove,
}

/// What a move that earns another costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ExtraTurn {
    Counts,
    IsFree,
    /// It counts, but the search never stops in the middle of a turn.
    Extends,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RootMove {
    AsAnyOther,
    IsFree,
    /// Even if it earns another.
    Counts,
}

/// The value of a position at which the depth runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Horizon {
    Anything,
    /// The kalahs' difference, and so many quarters for each stone more in one's own bowls.
    Lead(i32),
}

/// The value of an ended game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Margin,
    WinOrLoss,
    /// Anything that has the result's sign. So may a game have that a kalah has decided.
    Signed,
}

/// How the pruning is written. A sound search's moves do not depend on it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    starts_at_first_bowl: bool,
    result: Returned,
    root_window: RootWindow,
}

/// What a node gives for a value outside its window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Returned {
    #[default]
    Best,
    AtLeastAlpha,
    WithinWindow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum RootWindow {
    Full,
    FromBest,
    #[default]
    FromBelowBest,
}

/// Which end of each range a side gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Least,
    Most,
}

#[derive(Clone, Copy)]
struct Node {
    board: Board,
    depth: u8,
    /// The side for which a greater value is better here. Only a bug makes that another than the mover.
    view: Side,
    bound: Bound,
    /// The side that is to move at the root.
    player: Side,
}

impl Counting {
    /// The commonest first.
    pub(super) const ALL: [Counting; 7] = [
        Counting { extra_turn: ExtraTurn::Counts, root: RootMove::AsAnyOther },
        Counting { extra_turn: ExtraTurn::IsFree, root: RootMove::AsAnyOther },
        Counting { extra_turn: ExtraTurn::Counts, root: RootMove::IsFree },
        Counting { extra_turn: ExtraTurn::IsFree, root: RootMove::IsFree },
        Counting { extra_turn: ExtraTurn::IsFree, root: RootMove::Counts },
        Counting { extra_turn: ExtraTurn::Extends, root: RootMove::AsAnyOther },
        Counting { extra_turn: ExtraTurn::Extends, root: RootMove::IsFree },
    ];

    fn depth_after(self, depth: u8, moves_again: bool, is_root: bool) -> u8 {
        match (self.root, self.extra_turn) {
            (RootMove::IsFree, _) if is_root => depth,
            (RootMove::Counts, _) if is_root => depth - 1,
            (_, ExtraTurn::IsFree) if moves_again => depth,
            (_, ExtraTurn::Extends) if moves_again => (depth - 1).max(1),
            _ => depth - 1,
        }
    }
}

impl Style {
    /// All that make a difference to `bug`.
    pub(super) fn all(bug: Bug) -> Vec<Style> {
        let mut styles = vec![Style::default()];
        if bug.spoils_pruning() {
            let results = [Returned::Best, Returned::AtLeastAlpha, Returned::WithinWindow];
            let windows = [RootWindow::Full, RootWindow::FromBest, RootWindow::FromBelowBest];
            let with = |root_window| results.map(|result| Style { result, root_window, ..Style::default() });
            styles = windows.into_iter().flat_map(with).collect();
        }
        if bug.depends_on_order() {
            styles.extend(
                styles.clone().into_iter().map(|style| Style { starts_at_first_bowl: true, ..style }),
            );
        }
        styles
    }
}

impl Bound {
    fn other(self) -> Bound {
        if self == Bound::Least { Bound::Most } else { Bound::Least }
    }
}

impl Model {
    /// A sound search that counts every move.
    pub(super) fn new(depth: u8, capture: Capture, horizon: Horizon, ending: Ending) -> Model {
        Model {
            depth,
            capture,
            counting: Counting::ALL[0],
            horizon,
            ending,
            bug: None,
            style: Style::default(),
        }
    }

    pub(super) fn with_bug(self, bug: Bug, style: Style) -> Model {
        let model = Model { bug: Some(bug), style, ..self };
        match bug {
            Bug::OtherDepth(depth) => Model { depth, ..model },
            Bug::OtherCapture(capture) => Model { capture, ..model },
            _ => model,
        }
    }

    /// Whether such a search may play `bowl`.
    pub(super) fn allows(&self, board: &Board, bowl: usize) -> bool {
        if self.bug.is_some() {
            return self.choices(board).contains(&bowl);
        }
        board.moves().nth(1).is_none() || {
            let most = self.value(board, bowl, Bound::Most);
            let least = |other| self.after(&self.root(board, Bound::Least), other, true, most, most + 1);
            board.moves().rev().all(|other| other == bowl || least(other) <= most)
        }
    }

    /// All the moves that such a search may play.
    pub(super) fn choices(&self, board: &Board) -> Vec<usize> {
        let moves = Vec::from_iter(self.ordered_moves(board));
        let reaching = |floor: i32| {
            let most = |bowl| self.after(&self.root(board, Bound::Most), bowl, true, floor - 1, floor);
            moves.iter().copied().filter(|&bowl| most(bowl) >= floor).collect()
        };
        match self.bug {
            Some(Bug::FixedBowl) => vec![moves[0]],
            Some(Bug::WorstMove) => {
                let values = Vec::from_iter(moves.iter().map(|&bowl| self.value(board, bowl, Bound::Least)));
                let worst = values.iter().min();
                moves
                    .iter()
                    .zip(&values)
                    .filter(|&(_, value)| Some(value) == worst)
                    .map(|(&bowl, _)| bowl)
                    .collect()
            }
            Some(bug) if bug.spoils_pruning() => self.as_written(board),
            Some(Bug::BestStartsAtZero) if self.least(board) <= 0 => moves,
            _ => reaching(self.least(board)),
        }
    }

    /// The moves that such a search may play, if an end in sight rules any out.
    pub(super) fn right_moves(&self, board: &Board) -> Option<Vec<usize>> {
        (self.least(board) > -WIN)
            .then(|| self.choices(board))
            .filter(|right| right.len() < board.moves().count())
    }

    /// What the mover can be sure of.
    pub(super) fn least(&self, board: &Board) -> i32 {
        let root = self.root(board, Bound::Least);
        self.ordered_moves(board)
            .fold(-INFINITY, |best, bowl| best.max(self.after(&root, bowl, true, best, INFINITY)))
    }

    pub(super) fn value(&self, board: &Board, bowl: usize, bound: Bound) -> i32 {
        self.after(&self.root(board, bound), bowl, true, -INFINITY, INFINITY)
    }

    /// The moves that bear out [`Model::value`], from `bowl` on, and the board after them.
    pub(super) fn line(&self, board: &Board, bowl: usize, bound: Bound) -> (Vec<usize>, Board) {
        let (mut line, mut node) = (vec![bowl], self.child(&self.root(board, bound), bowl, true));
        while self.leaf(&node).is_none() {
            let value = |&bowl: &usize| self.after(&node, bowl, false, -INFINITY, INFINITY);
            let Some(bowl) = node.board.moves().max_by_key(value) else { break };
            line.push(bowl);
            node = self.child(&node, bowl, false);
        }
        (line, node.board)
    }

    /// The moves that the root, as its author wrote it, takes for the best.
    fn as_written(&self, board: &Board) -> Vec<usize> {
        let (root, mut best, mut moves) = (self.root(board, Bound::Least), -INFINITY, Vec::new());
        let sees_ties = self.style.root_window != RootWindow::FromBest || self.bug == Some(Bug::BoundAsValue);
        for bowl in self.ordered_moves(board) {
            let alpha = match self.style.root_window {
                RootWindow::Full => -INFINITY,
                RootWindow::FromBest => best,
                RootWindow::FromBelowBest => best - 1,
            };
            let value = self.after(&root, bowl, true, alpha, INFINITY);
            if value > best {
                (best, moves) = (value, vec![bowl]);
            } else if value == best && sees_ties {
                moves.push(bowl);
            }
        }
        moves
    }

    fn root(&self, board: &Board, bound: Bound) -> Node {
        Node { board: *board, depth: self.depth, view: board.mover, bound, player: board.mover }
    }

    fn ordered_moves(&self, board: &Board) -> impl Iterator<Item = usize> {
        let (mut moves, is_rising) = (board.moves(), self.style.starts_at_first_bowl);
        std::iter::from_fn(move || if is_rising { moves.next() } else { moves.next_back() })
    }

    fn child(&self, node: &Node, bowl: usize, is_root: bool) -> Node {
        let mut child = *node;
        let mistake = if let Some(Bug::WrongRule(mistake)) = self.bug { Some(mistake) } else { None };
        child.board.play(bowl, Rules::new(self.capture, mistake));
        let moves_again = child.board.mover == node.board.mover;
        child.depth = self.counting.depth_after(node.depth, moves_again, is_root);
        child.view = match self.bug {
            Some(Bug::MinAndMaxAlternate) => node.view.other(),
            Some(Bug::OpponentHelps) => node.view,
            _ => child.board.mover,
        };
        if let Some(Bug::LateEnd) = self.bug {
            child.board.is_over = child.board.is_empty(child.board.mover);
        }
        if child.view != node.view || matches!(self.bug, Some(Bug::SignFlippedOnExtraTurn)) {
            child.bound = node.bound.other();
        }
        child
    }

    /// The value of a move for the side that makes it.
    fn after(&self, node: &Node, bowl: usize, is_root: bool, alpha: i32, beta: i32) -> i32 {
        let child = self.child(node, bowl, is_root);
        match (child.view == node.view, self.bug) {
            (true, Some(Bug::WindowFlippedOnExtraTurn)) | (false, Some(Bug::SignNotFlipped)) => {
                self.search(&child, -beta, -alpha)
            }
            (false, Some(Bug::WindowNotFlipped)) => -self.search(&child, alpha, beta),
            (false, Some(Bug::WindowNotSwapped)) => -self.search(&child, -alpha, -beta),
            (true, Some(Bug::SignFlippedOnExtraTurn)) | (false, _) => -self.search(&child, -beta, -alpha),
            (true, _) => self.search(&child, alpha, beta),
        }
    }

    fn search(&self, node: &Node, alpha: i32, beta: i32) -> i32 {
        if let Some(value) = self.leaf(node) {
            return value;
        }
        let mut best = match (self.bug, self.style.result) {
            (Some(Bug::BestStartsAtZero), _) => 0,
            (_, Returned::Best) => -INFINITY,
            _ => alpha,
        };
        let skipped = matches!(self.bug, Some(Bug::SkipsBowl)).then(|| {
            let bowls = node.board.bowls_of(node.board.mover);
            if self.style.starts_at_first_bowl { bowls.start } else { bowls.end - 1 }
        });
        // A loop that tests its window first tries no move in an empty one.
        if alpha >= beta && self.style.result == Returned::AtLeastAlpha {
            return alpha;
        }
        for bowl in self.ordered_moves(&node.board) {
            if skipped != Some(bowl) {
                best = best.max(self.after(node, bowl, false, alpha.max(best), beta));
            }
            if alpha.max(best) >= beta {
                return if self.style.result == Returned::WithinWindow { beta } else { best };
            }
        }
        best
    }

    /// None where the search goes on.
    fn leaf(&self, &Node { ref board, depth, view, bound, player }: &Node) -> Option<i32> {
        // With an unknown horizon, a decided game that goes on may be worth anything.
        let may_stop_early = self.ending == Ending::Signed && self.horizon != Horizon::Anything;
        let is_decided = || may_stop_early && board.is_decided();
        if depth > 0 && !board.is_over && !is_decided() {
            return None;
        }
        let view =
            if let Some(Bug::EvaluationForOneSide(side)) = self.bug { side.unwrap_or(player) } else { view };
        let lead = STONE * (board.kalah(view) - board.kalah(view.other()));
        let in_bowls = || board.in_bowls(view) - board.in_bowls(view.other());
        let (least, most) = match self.horizon {
            Horizon::Anything => (-WIN, WIN),
            Horizon::Lead(0) if self.bug == Some(Bug::EvaluationFlipped) => (-lead, -lead),
            Horizon::Lead(0) => (lead, lead),
            Horizon::Lead(weight) => (lead + weight * in_bowls(), lead + weight * in_bowls()),
        };
        let (least, most) = if board.is_over {
            let ended = self.ending.range(match self.bug {
                Some(Bug::NoSweep) => lead,
                Some(Bug::SweepToWrongSide) => lead - STONE * in_bowls(),
                Some(Bug::EndFlipped) => -lead - STONE * in_bowls(),
                _ => lead + STONE * in_bowls(),
            });
            // A search may test its depth first, and evaluate without seeing that the game is over.
            let may_not_see =
                depth == 0 && (self.ending == Ending::Signed || self.horizon == Horizon::Anything);
            if may_not_see { (ended.0.min(least), ended.1.max(most)) } else { ended }
        } else if is_decided() {
            self.ending.range(lead)
        } else {
            (least, most)
        };
        Some(if bound == Bound::Least { least } else { most })
    }
}

impl Ending {
    fn range(self, margin: i32) -> (i32, i32) {
        match (self, margin.signum()) {
            (Ending::Margin, _) => (margin, margin),
            (Ending::Signed, 1) => (1, WIN),
            (Ending::Signed, -1) => (-WIN, -1),
            (_, sign) => (sign * WIN, sign * WIN),
        }
    }
}
