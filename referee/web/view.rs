//! A game as the page gets it, with all that follows from the rules worked out. `page/types.js` describes it.

use kalah::{Capture, Change, Position, Side, Solution, Worth};
use serde_json::{Value, json};

use super::{
    game::Game,
    lobby::{Lobby, Visitor},
    occupant::Occupant,
    table::Table,
};
use crate::game::record::Reason;

pub(crate) fn of_lobby(lobby: &Lobby, visitor: Visitor) -> Value {
    let tables = lobby.tables();
    let games = tables.iter().filter(|table| visitor.may_see(table.id)).map(|table| {
        let seats = &table.lock().seats;
        json!({"id": table.id, "title": format!("{} v {}", seats.min.label(), seats.max.label())})
    });
    json!({"games": games.collect::<Vec<_>>(), "origin": lobby.lan_origin})
}

pub(crate) fn of_game(table: &Table, lobby: &Lobby, visitor: Visitor) -> Value {
    let game = table.lock();
    let (present, capture) = (game.line.position(), game.line.capture());
    let legal: Vec<Value> =
        present.legal_moves().iter().map(|&bowl| of_move(&present, bowl, capture)).collect();
    let result = game.line.verdict().map(|verdict| {
        let forfeit = (verdict.reason != Reason::Score).then_some(&verdict.detail);
        json!({"winner": verdict.winner.side(), "forfeit": forfeit})
    });
    json!({
        "id": table.id,
        "version": table.version(),
        "host": visitor == Visitor::Host,
        "bowls": present.bowls(),
        "capture": capture,
        "seats": Side::BOTH.map(|side| of_seat(side, &game, lobby, visitor)),
        "plies": of_plies(&game),
        "at": game.line.standing().len(),
        "legal": legal,
        "result": result,
        "paused": game.paused,
        "pace": game.pace,
        "running": game.running().map(|time| time.as_secs_f64()),
        "budget": lobby.options.budget,
        "pending": game.study.pending().collect::<Vec<_>>(),
        "notice": game.notice,
    })
}

fn of_seat(side: Side, game: &Game, lobby: &Lobby, visitor: Visitor) -> Value {
    let (occupant, host) = (&game.seats[side], visitor == Visitor::Host);
    json!({
        "side": side,
        "name": occupant.label(),
        "choice": occupant.key(),
        "kind": match occupant {
            Occupant::Person(_) => "person",
            Occupant::Engine(_) => "engine",
            Occupant::Program(..) | Occupant::Absent(_) => "program",
        },
        "yours": visitor.plays(side, game),
        "invitation": game.invitations[side].as_ref().filter(|_| host).map(ToString::to_string),
        "choices": if host { occupant.choices(side, &game.line, &lobby.programs) } else { Vec::new() },
    })
}

fn of_plies(game: &Game) -> Vec<Value> {
    let (mut clocks, mut cpu) = ([0.0; 2], [0.0; 2]);
    let ply = |(at, position): (usize, Position)| {
        let (played, solution) = (game.line.all().get(at), game.study.solution(&position));
        let bowl = played.and_then(|ply| ply.played.bowl());
        let ply = json!({
            "position": position,
            "counts": position.counts(),
            "mover": (!position.is_over()).then(|| position.mover()),
            "clocks": clocks,
            "cpu": cpu,
            "move": bowl.map(|bowl| of_move(&position, bowl, game.line.capture())),
            "analysis": solution.map(|solution| of_solution(&position, solution)),
            "lost": bowl.zip(solution).and_then(|(bowl, solution)| of_loss(bowl, solution)),
        });
        if let Some(played) = played {
            clocks[position.mover().index()] += played.time.as_secs_f64();
            cpu[position.mover().index()] += played.cpu.as_secs_f64();
        }
        ply
    };
    game.line.positions().enumerate().map(ply).collect()
}

fn of_move(before: &Position, bowl: usize, capture: Capture) -> Value {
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
    json!({"bowl": bowl, "lands": lands, "again": again, "captured": captured, "steps": steps})
}

fn of_solution(position: &Position, solution: &Solution) -> Value {
    let sign = if position.mover() == Side::Min { 1 } else { -1 };
    let valued = |(bowl, worth): &(usize, Worth)| json!({"bowl": bowl, "value": worth.value, "exact": worth.is_exact()});
    json!({
        "worth": {"value": sign * solution.worth.value, "exact": solution.worth.is_exact()},
        "best": solution.best,
        "moves": solution.moves.iter().map(valued).collect::<Vec<_>>(),
    })
}

fn of_loss(played: usize, solution: &Solution) -> Option<Value> {
    let (_, kept) = solution.moves.iter().find(|(bowl, _)| *bowl == played)?;
    let exact = kept.is_exact() && solution.worth.is_exact();
    Some(json!({"value": (solution.worth.value - kept.value).max(0), "exact": exact}))
}
