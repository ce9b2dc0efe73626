//! A game's positions and moves as the page gets them, with what the analysis has found so far.

use std::time::Duration;

use kalah::{Change, Position, Side, Step};
use serde::Serialize;

use super::{players::label, questions::to_solve, room::Room, scoresheet::ply_number};
use crate::{
    analysis::{Evaluation, Line, Loss, Value, last_swing, serialize_move, swing_words},
    game::{History, NodeId, ROOT},
    session::{Move, Offer, Reason},
};

/// Whatever comes in pairs is MIN's and MAX's, as the sides stand in this node.
#[derive(Serialize)]
pub(super) struct NodeView {
    id: NodeId,
    parent: Option<NodeId>,
    position: Position,
    counts: Vec<u32>,
    mover: Option<Side>,
    swapped: bool,
    clocks: [f64; 2],
    cpu: [f64; 2],
    ply: Option<PlyView>,
    legal: Vec<Sowing>,
    may_swap: bool,
    analysis: Option<Values>,
    pending: bool,
    result: Option<ResultView>,
    swing: Option<Swing>,
}

#[derive(Serialize)]
struct PlyView {
    number: usize,
    side: Side,
    by: String,
    sowing: Option<Sowing>,
    steps: Vec<Step>,
    lost: Option<LossView>,
}

#[derive(Default, Serialize)]
struct Sowing {
    bowl: usize,
    places: Vec<usize>,
    again: bool,
    captured: u32,
    captured_from: Vec<usize>,
    ends_game: bool,
}

#[derive(Serialize)]
struct Values {
    worth: Figure,
    best: Option<usize>,
    moves: Vec<BowlValue>,
    swap: Option<Figure>,
}

#[derive(Serialize)]
struct Figure {
    value: i32,
    exact: bool,
}

#[derive(Serialize)]
struct BowlValue {
    bowl: usize,
    value: i32,
    exact: bool,
}

#[derive(Serialize)]
struct LossView {
    value: i32,
    exact: bool,
    before: i32,
    #[serde(serialize_with = "serialize_move")]
    best: Move,
}

#[derive(Serialize)]
struct ResultView {
    winner: Option<Side>,
    forfeit: Option<String>,
    names: [String; 2],
}

#[derive(Serialize)]
struct Swing {
    words: String,
    node: Option<NodeId>,
}

pub(super) fn of(room: &Room) -> Vec<NodeView> {
    let (mut history, main) = (room.history().clone(), room.sheet.main);
    let ends: Vec<NodeId> =
        history.variations(main).chain([main, history.present(), history.end()]).collect();
    let view = |node| {
        history.visit(node);
        of_node(room, &history, ends.contains(&node))
    };
    (ROOT..room.history().nodes()).map(view).collect()
}

/// The node at which `history` stands.
fn of_node(room: &Room, history: &History, ends_line: bool) -> NodeView {
    let (id, position, verdict) = (history.present(), history.position(), history.verdict());
    let (at, is_forfeit) =
        (history.standing().len(), verdict.as_ref().is_some_and(|end| end.reason != Reason::Score));
    let players = Side::BOTH.map(|side| history.side_of(side));
    let legal = position.legal_moves().into_iter().filter(|_| !is_forfeit);
    NodeView {
        id,
        parent: history.path().iter().rev().nth(1).copied(),
        position,
        counts: position.counts(),
        mover: verdict.is_none().then(|| position.mover()),
        swapped: history.is_swapped(),
        clocks: players.map(|player| clock(room, history, player).as_secs_f64()),
        cpu: players.map(|player| history.cpu(player).as_secs_f64()),
        ply: at.checked_sub(1).filter(|_| !is_forfeit).map(|last| of_ply(room, history, last)),
        legal: legal.map(|bowl| sowing(history, at, bowl).0).collect(),
        may_swap: !is_forfeit && history.turn().offer == Offer::Swap,
        analysis: values(room, history),
        pending: to_solve(history, at).iter().any(|position| room.questions.is_asked(position)),
        result: verdict.map(|verdict| ResultView {
            winner: verdict.winner.side(),
            forfeit: is_forfeit.then(|| verdict.words()),
            names: players.map(|player| label(&room.sheet.credits[id].players[player])),
        }),
        swing: ends_line.then(|| swing(room, history)).flatten(),
    }
}

fn clock(room: &Room, history: &History, player: Side) -> Duration {
    let own = history.standing().iter().zip(&history.path()[1..]).filter(|(ply, _)| ply.by == player);
    own.map(|(_, &node)| room.sheet.credits[node].time).sum()
}

fn of_ply(room: &Room, history: &History, at: usize) -> PlyView {
    let ply = history.standing()[at];
    let (sowing, steps) = ply.played.bowl().map(|bowl| sowing(history, at, bowl)).unzip();
    let loss = Line::of(history).loss(at, &mut known(room));
    PlyView {
        number: ply_number(history, at),
        side: ply.before.mover(),
        by: label(room.sheet.maker(history, at)),
        sowing,
        steps: steps.unwrap_or_default(),
        lost: loss.map(|Loss { lost, exact, value, best, .. }| LossView {
            value: lost,
            exact,
            before: value,
            best,
        }),
    }
}

fn known(room: &Room) -> impl FnMut(&Position) -> Option<Evaluation> {
    |position| room.questions.solution(position).map(Evaluation::from)
}

/// What the review says of the plies that stand, once each has a value.
fn swing(room: &Room, history: &History) -> Option<Swing> {
    let moves = Line::of(history).review(&Side::BOTH, &mut known(room))?;
    let words = swing_words(&moves, history.verdict().as_ref(), |made| {
        format!("{} ({})", label(room.sheet.maker(history, made.at)), made.side)
    })?;
    Some(Swing { words, node: last_swing(&moves).map(|at| history.path()[at + 1]) })
}

/// What sowing `bowl` does after the first `at` plies, in short and step by step.
fn sowing(history: &History, at: usize, bowl: usize) -> (Sowing, Vec<Step>) {
    let turn = history.turn_at(at);
    let steps = turn.position.steps(bowl, history.capture()).unwrap_or_default();
    let mut sowing = Sowing { bowl, again: turn.offer != Offer::Opening, ..Sowing::default() };
    for step in &steps {
        match step.change {
            Change::Lift { .. } => {}
            Change::Sow { ref places } => sowing.places.extend(places),
            Change::Capture { bowl, opposite, stones } => {
                (sowing.captured, sowing.captured_from) = (stones, vec![bowl, opposite]);
            }
            Change::Sweep { .. } => (sowing.again, sowing.ends_game) = (false, true),
            Change::Pass { .. } => sowing.again = false,
        }
    }
    (sowing, steps)
}

fn values(room: &Room, history: &History) -> Option<Values> {
    let (line, turn) = (Line::of(history), history.turn());
    let (position, mover) = (&turn.position, turn.position.mover());
    let whole = line.evaluate(line.plies.len(), position, &mut known(room))?;
    let plain = room.questions.solution(position);
    let moves = match turn.offer {
        Offer::Opening => line.openings(position, &mut known(room))?,
        _ => plain.iter().flat_map(|plain| &plain.moves).map(|&(bowl, worth)| (bowl, worth.into())).collect(),
    };
    let figure = |value: Value, side| Figure { value: value.seen_by(side, mover).margin, exact: value.exact };
    Some(Values {
        worth: figure(whole.value, Side::Min),
        best: whole.best.and_then(Move::bowl).or(plain.and_then(|plain| plain.best)),
        moves: moves
            .iter()
            .map(|&(bowl, Value { margin, exact })| BowlValue { bowl, value: margin, exact })
            .collect(),
        swap: plain
            .filter(|_| turn.offer == Offer::Swap)
            .map(|plain| figure(plain.worth.into(), mover.other())),
    })
}
