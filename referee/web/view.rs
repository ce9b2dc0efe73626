//! A game as the page gets it, with all that follows from the rules worked out. `page/types.js` describes it.

use std::sync::Arc;

use kalah::{Capture, Side};
use serde::Serialize;

use super::{
    clock::Pace,
    guard::Visitor,
    lobby::Lobby,
    nodes::{self, NodeView},
    players::{can_join, is_absent, is_person, label, name_of, person},
    questions::Progress,
    room::Room,
    shared::SharedRoom,
};
use crate::{
    game::NodeId,
    player::{Category, Player},
    session::Reason,
    support::text::counted,
};

#[derive(Serialize)]
pub(super) struct LobbyView {
    games: Vec<Title>,
    current: u64,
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
    title: String,
    version: u64,
    host: bool,
    bowls: usize,
    capture: Capture,
    pie: bool,
    pie_opening: bool,
    seats: [SeatView; 2],
    nodes: Vec<NodeView>,
    at: NodeId,
    end: NodeId,
    main: NodeId,
    paused: bool,
    pace: Pace,
    running: Option<f64>,
    budget: f64,
    pending: Progress,
    notice: Option<String>,
    newest: u64,
    host_away: bool,
    stored: bool,
    store_error: Option<String>,
}

#[derive(Serialize)]
struct SeatView {
    side: Side,
    name: String,
    choice: String,
    kind: Category,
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
    let games = lobby
        .rooms_of(visitor)
        .into_iter()
        .map(|shared| Title { id: shared.id, title: title(&shared.lock()) });
    LobbyView { games: games.collect(), current: lobby.current(), origin: lobby.origin.clone() }
}

/// What tells a game from the others: its players, its main line's result and length, and its board.
fn title(room: &Room) -> String {
    let (game, main) = (room.history().at(room.sheet.main), room.sheet.main);
    let verdict = game.verdict();
    // A finished game belongs to those who played it, whoever has the seats now.
    let [min, max] = Side::BOTH.map(|side| game.side_of(side)).map(|player| match verdict {
        Some(_) => label(&room.sheet.credits[main].players[player]),
        None => label(&name_of(&room.seats[player])),
    });
    let result =
        verdict.map_or("unfinished".to_owned(), |verdict| match (verdict.reason, verdict.winner.side()) {
            (Reason::Score, _) => format!("{}–{}", verdict.kalahs[0], verdict.kalahs[1]),
            (_, Some(winner)) => format!("{} forfeited", winner.other()),
            (_, None) => "both forfeited".to_owned(),
        });
    let (moves, bowls) = (counted(game.turn().number as u64 - 1, "move"), game.start().bowls());
    let board = match game.starting_stones() {
        Some(stones) => format!("{} of {stones}", counted(bowls as u64, "bowl")),
        None => format!("from {}", game.start()),
    };
    format!("{min} v {max} · {result} · {moves} · {board}")
}

pub(super) fn of_game(shared: &SharedRoom, lobby: &Lobby, visitor: Visitor) -> GameView {
    // Before this room is locked, since nobody may hold two.
    let newest = lobby.rooms_of(visitor).last().map_or(shared.id, |newest| newest.id);
    let host_away = lobby.current() != shared.id;
    let room = shared.lock();
    let history = room.history();
    GameView {
        id: shared.id,
        title: title(&room),
        version: shared.version(),
        host: visitor == Visitor::Host,
        bowls: history.start().bowls(),
        capture: history.capture(),
        pie: history.has_pie(),
        pie_opening: history.has_pie_opening(),
        seats: Side::BOTH.map(|side| of_seat(side, &room, lobby, visitor)),
        nodes: nodes::of(&room),
        at: history.present(),
        end: history.end(),
        main: room.sheet.main,
        paused: room.is_paused(),
        pace: room.pace,
        running: room.clock.running().map(|time| time.as_secs_f64()),
        budget: room.sheet.budget().unwrap_or(lobby.options.budget),
        pending: room.questions.progress(),
        notice: room.notice.clone(),
        newest,
        host_away,
        stored: shared.is_stored() && room.store_error.is_none(),
        store_error: room.store_error.clone().filter(|_| visitor == Visitor::Host),
    }
}

fn of_seat(side: Side, room: &Room, lobby: &Lobby, visitor: Visitor) -> SeatView {
    let (player, host) = (room.history().side_of(side), visitor == Visitor::Host);
    let (seated, key) = (&room.seats[player], lobby.programs.key(&room.seats[player]));
    let choice = |other: &Arc<Player>| {
        let value = lobby.programs.key(other);
        let offered = value == key || can_join(other, player, room.history());
        let name = if is_person(other) { "Person".to_owned() } else { label(&name_of(other)) };
        let note = if offered { "" } else { " (only from the start)" };
        let note = if is_absent(other) { " (not on this server)" } else { note };
        Choice { value, label: name.clone() + note, name, offered }
    };
    let mut menu: Vec<_> = [person(&room.names[player])].into_iter().chain(lobby.programs.menu()).collect();
    if menu.iter().all(|other| lobby.programs.key(other) != key) {
        menu.insert(0, seated.clone());
    }
    SeatView {
        side,
        name: label(&name_of(seated)),
        kind: name_of(seated).kind,
        yours: visitor.plays(player, room),
        invitation: room.invitations[player].filter(|_| host).map(|secret| secret.to_string()),
        choices: menu.iter().filter(|_| host).map(choice).collect(),
        choice: key,
    }
}
