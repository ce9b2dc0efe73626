//! A game's positions and moves as the page gets them, with what the analysis has found so far.

use kalah::{Change, Position, Side, Step};
use serde::Serialize;

use super::{occupant::label, room::Room};
use crate::{
    analysis::{Evaluation, Line, Loss, Value, serialize_move},
    session::{Move, Offer},
};

#[derive(Serialize)]
pub(super) struct PlyView {
    position: Position,
    counts: Vec<u32>,
    mover: Option<Side>,
    swapped: bool,
    clocks: [f64; 2],
    cpu: [f64; 2],
    number: usize,
    by: Option<String>,
    r#move: Option<Sowing>,
    analysis: Option<Values>,
    lost: Option<LossView>,
}

#[derive(Serialize)]
pub(super) struct Sowing {
    bowl: usize,
    lands: usize,
    again: bool,
    captured: u32,
    steps: Vec<Step>,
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
pub(super) struct Decided {
    at: Option<usize>,
    exact: bool,
}

/// The plies, and what decided the game once every move has a value.
pub(super) fn of(room: &Room) -> (Vec<PlyView>, Option<Decided>) {
    let history = room.history();
    let line = Line { plies: history.all(), capture: history.capture(), pie: room.sheet.has_pie_opening() };
    let losses: Vec<_> = (0..line.plies.len()).map(|at| line.loss(at, &mut known(room))).collect();
    let (mut clocks, mut cpu) = ([0.0; 2], [0.0; 2]);
    let view = |(at, position): (usize, Position)| {
        let (ply, credit) = (line.plies.get(at), room.sheet.credits.get(at));
        let loss = losses.get(at).copied().flatten();
        let view = PlyView {
            position,
            counts: position.counts(),
            mover: (!position.is_over()).then(|| position.mover()),
            swapped: room.sheet.is_swapped_at(at),
            clocks,
            // A program that overspent has used more than its moves show.
            cpu: if at == history.standing().len() { present_cpu(room) } else { cpu },
            number: room.sheet.number(at),
            by: credit.map(|credit| label(&credit.by)),
            r#move: ply.and_then(|ply| ply.played.bowl()).map(|bowl| sowing(room, at, bowl)),
            analysis: values(room, &line, at),
            lost: loss.map(|Loss { lost, exact, value, best, .. }| LossView {
                value: lost,
                exact,
                before: value,
                best,
            }),
        };
        if let Some((ply, credit)) = ply.zip(credit) {
            clocks[history.side_of(ply.by).index()] += credit.time.as_secs_f64();
            cpu[history.side_of(ply.by).index()] += ply.cpu.as_secs_f64();
        }
        view
    };
    let plies = history.positions().enumerate().map(view).collect();
    (
        plies,
        losses.into_iter().collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()).map(|all| decided(&all)),
    )
}

fn present_cpu(room: &Room) -> [f64; 2] {
    Side::BOTH.map(|side| room.history().cpu(room.history().side_of(side)).as_secs_f64())
}

fn known(room: &Room) -> impl FnMut(&Position) -> Option<Evaluation> {
    |position| room.questions.solution(position).map(Evaluation::from)
}

fn decided(losses: &[Loss]) -> Decided {
    let at = losses.iter().rposition(Loss::changes_result);
    Decided { at, exact: losses[at.unwrap_or(0)..].iter().all(|loss| loss.exact) }
}

/// What sowing `bowl` does after the first `at` plies.
pub(super) fn sowing(room: &Room, at: usize, bowl: usize) -> Sowing {
    let turn = room.history().turn_at(at);
    let steps = turn.position.steps(bowl, room.history().capture()).unwrap_or_default();
    let (mut lands, mut captured, mut again) = (bowl, 0, turn.offer != Offer::Opening);
    for step in &steps {
        match &step.change {
            Change::Lift { .. } => {}
            Change::Sow { places } => lands = places.last().copied().unwrap_or(bowl),
            Change::Capture { stones, .. } => captured = *stones,
            Change::Sweep { .. } | Change::Pass { .. } => again = false,
        }
    }
    Sowing { bowl, lands, again, captured, steps }
}

fn values(room: &Room, line: &Line, at: usize) -> Option<Values> {
    let turn = room.history().turn_at(at);
    let (position, mover) = (&turn.position, turn.position.mover());
    let (whole, plain) = (line.evaluate(at, position, &mut known(room))?, room.questions.solution(position));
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
