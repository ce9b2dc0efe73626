//! A game as the page gets it, with all that follows from the rules worked out. `page/types.js` describes it.

use kalah::{Capture, Position, Side};
use serde::Serialize;

use super::{
    clock::Pace,
    lobby::{Lobby, Visitor},
    occupant::{ABSENT, Occupant, label},
    plies::{self, Decided, PlyView, Sowing},
    room::Room,
    shared::SharedRoom,
};
use crate::{
    player::Category,
    session::{Offer, Reason},
};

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
    pie: bool,
    seats: [SeatView; 2],
    plies: Vec<PlyView>,
    at: usize,
    legal: Vec<Sowing>,
    may_swap: bool,
    result: Option<ResultView>,
    decided: Option<Decided>,
    paused: bool,
    pace: Pace,
    running: Option<f64>,
    budget: f64,
    pending: Vec<Position>,
    notice: Option<String>,
    replaced: bool,
    host_away: bool,
    stored: bool,
    store_error: Option<String>,
}

#[derive(Serialize)]
struct ResultView {
    winner: Option<Side>,
    forfeit: Option<String>,
    names: [String; 2],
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
    name: String,
    label: String,
    offered: bool,
}

pub(super) fn of_lobby(lobby: &Lobby, visitor: Visitor) -> LobbyView {
    let games = lobby.rooms().into_iter().filter(|shared| visitor.may_see(shared.id));
    let games = games.map(|shared| Title { id: shared.id, title: names(&shared.lock()).join(" v ") });
    LobbyView { games: games.collect(), origin: lobby.origin.clone() }
}

/// MIN's and MAX's: those in the seats, or those who played the game once it is over.
fn names(room: &Room) -> [String; 2] {
    let history = room.sheet.signed(&room.seats);
    Side::BOTH.map(|side| history.side_of(side)).map(|player| match history.verdict() {
        Some(_) => label(&history.players[player]),
        None => room.seats[player].label(),
    })
}

pub(super) fn of_game(shared: &SharedRoom, lobby: &Lobby, visitor: Visitor) -> GameView {
    let room = shared.lock();
    let (history, (plies, decided)) = (room.history(), plies::of(&room));
    let (present, at) = (history.position(), history.standing().len());
    let mut pending: Vec<Position> = room.questions.pending().collect();
    if room.sheet.has_pie_opening()
        && room.to_solve(history.start()).iter().any(|after| pending.contains(after))
    {
        pending.push(history.start());
    }
    GameView {
        id: shared.id,
        version: shared.version(),
        host: visitor == Visitor::Host,
        bowls: present.bowls(),
        capture: history.capture(),
        pie: history.has_pie(),
        seats: Side::BOTH.map(|side| of_seat(side, &room, lobby, visitor)),
        plies,
        at,
        legal: present.legal_moves().iter().map(|&bowl| plies::sowing(&room, at, bowl)).collect(),
        may_swap: history.turn().offer == Offer::Swap,
        result: history.verdict().map(|verdict| ResultView {
            winner: verdict.winner.side(),
            forfeit: (verdict.reason != Reason::Score).then(|| verdict.words()),
            names: names(&room),
        }),
        decided,
        paused: room.is_paused(),
        pace: room.pace,
        running: room.clock.running().map(|time| time.as_secs_f64()),
        budget: room.sheet.budget().unwrap_or(lobby.options.budget),
        pending,
        notice: room.notice.clone(),
        replaced: room.replaced.is_some(),
        host_away: room.host_away,
        stored: shared.is_stored() && room.store_error.is_none(),
        store_error: room.store_error.clone().filter(|_| visitor == Visitor::Host),
    }
}

fn of_seat(side: Side, room: &Room, lobby: &Lobby, visitor: Visitor) -> SeatView {
    let (player, host) = (room.history().side_of(side), visitor == Visitor::Host);
    let occupant = &room.seats[player];
    let choice = |other: &Occupant| {
        let offered = other.key == occupant.key || other.can_join(player, room.history());
        let name = if other.is_person() { "Person".to_owned() } else { other.label() };
        let note = if offered { "" } else { " (only from the start)" };
        let note = if other.key == ABSENT { " (not on this server)" } else { note };
        Choice { value: other.key.clone(), label: name.clone() + note, name, offered }
    };
    let absent = (occupant.key == ABSENT).then_some(occupant);
    let menu = absent.into_iter().chain([&room.people[player]]).chain(&lobby.offered.0);
    SeatView {
        side,
        name: occupant.label(),
        choice: occupant.key.clone(),
        kind: match occupant.name().kind {
            Category::Human => "person",
            Category::Builtin => "engine",
            Category::Program => "program",
        },
        yours: visitor.plays(player, room),
        invitation: room.invitations[player].as_ref().filter(|_| host).map(ToString::to_string),
        choices: menu.filter(|_| host).map(choice).collect(),
    }
}
