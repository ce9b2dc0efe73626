//! A game as the page gets it, with all that follows from the rules worked out. `page/types.js` describes it.

use kalah::{Capture, Change, Position, Side, Solution, Step, Worth};
use serde::Serialize;

use super::{
    clock::Pace,
    lobby::{Lobby, Visitor},
    occupant::{ABSENT, Occupant},
    room::Room,
    shared::SharedRoom,
};
use crate::seat::{Reason, SeatKind};

#[derive(Serialize)]
pub(super) struct LobbyView {
    games: Vec<Title>,
    origin: Option<String>,
}

#[derive(Serialize)]
struct Title {
    id: u64,
    title: String,
}

#[derive(Serialize)]
pub(super) struct GameView {
    id: u64,
    version: u64,
    host: bool,
    bowls: usize,
    capture: Capture,
    seats: [SeatView; 2],
    plies: Vec<PlyView>,
    at: usize,
    legal: Vec<Sowing>,
    result: Option<ResultView>,
    paused: bool,
    pace: Pace,
    running: Option<f64>,
    budget: f64,
    pending: Vec<Position>,
    notice: Option<String>,
}

#[derive(Serialize)]
struct ResultView {
    winner: Option<Side>,
    forfeit: Option<String>,
}

#[derive(Serialize)]
struct SeatView {
    side: Side,
    name: String,
    choice: String,
    kind: &'static str,
    yours: bool,
    invitation: Option<String>,
    choices: Vec<Choice>,
}

#[derive(Serialize)]
struct Choice {
    value: String,
    label: String,
    offered: bool,
}

#[derive(Serialize)]
struct PlyView {
    position: Position,
    counts: Vec<u32>,
    mover: Option<Side>,
    clocks: [f64; 2],
    cpu: [f64; 2],
    r#move: Option<Sowing>,
    analysis: Option<Values>,
    lost: Option<Figure>,
}

#[derive(Serialize)]
struct Sowing {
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

pub(super) fn of_lobby(lobby: &Lobby, visitor: Visitor) -> LobbyView {
    let games = lobby.rooms().into_iter().filter(|shared| visitor.may_see(shared.id)).map(|shared| {
        let seats = &shared.lock().seats;
        Title { id: shared.id, title: format!("{} v {}", seats.min.label(), seats.max.label()) }
    });
    LobbyView { games: games.collect(), origin: lobby.origin.clone() }
}

pub(super) fn of_game(shared: &SharedRoom, lobby: &Lobby, visitor: Visitor) -> GameView {
    let room = shared.lock();
    let (present, capture) = (room.history.position(), room.history.capture());
    GameView {
        id: shared.id,
        version: shared.version(),
        host: visitor == Visitor::Host,
        bowls: present.bowls(),
        capture,
        seats: Side::BOTH.map(|side| of_seat(side, &room, lobby, visitor)),
        plies: of_plies(&room),
        at: room.history.standing().len(),
        legal: present.legal_moves().iter().map(|&bowl| of_sowing(&present, bowl, capture)).collect(),
        result: room.history.verdict().map(|verdict| ResultView {
            winner: verdict.winner.side(),
            forfeit: (verdict.reason != Reason::Score).then_some(verdict.detail),
        }),
        paused: room.paused,
        pace: room.pace,
        running: room.clock.running().map(|time| time.as_secs_f64()),
        budget: lobby.options.budget,
        pending: room.questions.pending().collect(),
        notice: room.notice.clone(),
    }
}

fn of_seat(side: Side, room: &Room, lobby: &Lobby, visitor: Visitor) -> SeatView {
    let (occupant, host, person) = (&room.seats[side], visitor == Visitor::Host, Occupant::person(side));
    let choice = |other: &Occupant| {
        let offered = other.key == occupant.key || other.can_join(side, &room.history);
        let name = if other.is_person() { "Person".to_owned() } else { other.label() };
        let note = if offered { "" } else { " (only from the start)" };
        let note = if other.key == ABSENT { " (not on this server)" } else { note };
        Choice { value: other.key.clone(), label: name + note, offered }
    };
    let menu =
        (occupant.key == ABSENT).then_some(occupant).into_iter().chain([&person]).chain(&lobby.offered.0);
    SeatView {
        side,
        name: occupant.label(),
        choice: occupant.key.clone(),
        kind: match occupant.participant().kind {
            SeatKind::Human => "person",
            SeatKind::Builtin => "engine",
            SeatKind::Program => "program",
        },
        yours: visitor.plays(side, room),
        invitation: room.invitations[side].as_ref().filter(|_| host).map(ToString::to_string),
        choices: menu.filter(|_| host).map(choice).collect(),
    }
}

fn of_plies(room: &Room) -> Vec<PlyView> {
    let (mut clocks, mut cpu) = ([0.0; 2], [0.0; 2]);
    let view = |(at, position): (usize, Position)| {
        let (ply, solution) = (room.history.all().get(at), room.questions.solution(&position));
        let bowl = ply.and_then(|ply| ply.played.bowl());
        let view = PlyView {
            position,
            counts: position.counts(),
            mover: (!position.is_over()).then(|| position.mover()),
            clocks,
            cpu,
            r#move: bowl.map(|bowl| of_sowing(&position, bowl, room.history.capture())),
            analysis: solution.map(|solution| of_solution(&position, solution)),
            lost: bowl.zip(solution).and_then(|(bowl, solution)| of_loss(bowl, solution)),
        };
        if let Some(ply) = ply {
            clocks[position.mover().index()] += ply.time.as_secs_f64();
            cpu[position.mover().index()] += ply.cpu.as_secs_f64();
        }
        view
    };
    room.history.positions().enumerate().map(view).collect()
}

fn of_sowing(before: &Position, bowl: usize, capture: Capture) -> Sowing {
    let steps = before.steps(bowl, capture).unwrap_or_default();
    let (mut lands, mut captured, mut again) = (bowl, 0, true);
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

fn of_solution(position: &Position, solution: &Solution) -> Values {
    let sign = if position.mover() == Side::Min { 1 } else { -1 };
    let valued =
        |&(bowl, worth): &(usize, Worth)| BowlValue { bowl, value: worth.value, exact: worth.is_exact() };
    Values {
        worth: Figure { value: sign * solution.worth.value, exact: solution.worth.is_exact() },
        best: solution.best,
        moves: solution.moves.iter().map(valued).collect(),
    }
}

fn of_loss(played: usize, solution: &Solution) -> Option<Figure> {
    let (_, kept) = solution.moves.iter().find(|(bowl, _)| *bowl == played)?;
    let exact = kept.is_exact() && solution.worth.is_exact();
    Some(Figure { value: (solution.worth.value - kept.value).max(0), exact })
}
