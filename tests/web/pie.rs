//! The pie rule, for people, built-in opponents and programs.

use serde_json::{Value, json};

use crate::{
    client::{Server, has_ended, has_thought, makers, present},
    programs::{START, small_player, with_sample},
};

/// Bowl 1 ends in the kalah.
const SMALL: [&str; 5] = ["--pie", "--bowls", "4", "--stones", "3"];

fn swap(game: &Value) -> Value {
    json!({"action": "move", "at": game["at"]})
}

fn seated(game: &Value) -> [&str; 2] {
    [0, 1].map(|side| game["seats"][side]["name"].as_str().unwrap())
}

#[test]
fn a_guest_who_swaps_takes_its_seat_and_its_link_to_the_other_side() {
    let server = Server::start(".", &SMALL);
    server.seat("MAX", "human");
    let start = server.act(json!({"action": "invite", "side": "MAX"})).json();
    let as_guest = |action: Value| {
        server.send_as(
            start["seats"][1]["invitation"].as_str().unwrap(),
            "POST /api/games/1",
            &action.to_string(),
        )
    };
    assert_eq!(present(&start)["legal"][1]["again"], false);
    server.act(swap(&start)).assert_refused(400, "only MAX can swap");
    let offered = server.sow(1);
    assert_eq!(present(&offered)["may_swap"], true);
    server.act(swap(&offered)).assert_refused(403, "does not allow");

    let swapped = as_guest(swap(&offered)).json();
    assert_eq!((seated(&swapped), &swapped["seats"][0]["yours"]), (["Player 2", "Player 1"], &json!(true)));
    as_guest(swap(&offered)).assert_refused(400, "moved on");
    let game = server.sow(5);
    let credits: Vec<_> = (1..4)
        .map(|at| json!([game["nodes"][at]["ply"]["number"], game["nodes"][at]["ply"]["by"]]))
        .collect();
    assert_eq!(json!(credits), json!([[1, "Player 1"], [0, "Player 2"], [2, "Player 1"]]));
    let record = server.record(1);
    assert_eq!((&record["swapped"], &record["players"]["MIN"]["name"]), (&json!(true), &json!("Player 2")));

    // A new game takes its people, and the guest's link, by their sides in the position that it starts from.
    for (at, names, guest) in [(3, ["Player 2", "Player 1"], 0), (0, ["Player 1", "Player 2"], 1)] {
        let id = server.open(json!({"at": at, "position": "1 2 0 1 2 0 MIN", "pie": false}));
        let game = server.until_in(id, |_| true);
        assert_eq!(
            (seated(&game), &game["seats"][guest]["invitation"]),
            (names, &start["seats"][1]["invitation"])
        );
    }
    assert_eq!(seated(&server.act(json!({"action": "jump", "at": 1})).json()), ["Player 1", "Player 2"]);
}

#[test]
fn a_machine_that_swaps_is_credited_with_the_swap_and_the_result() {
    let manchester = small_player("manchester", "swap");
    let lopsided = ["--pie", "--position", "2 2 2 9 1 1 1 0 MIN"];
    for (choice, name, board) in [("perfect", "Perfect", &lopsided[..]), ("program:0", &manchester, &SMALL)] {
        let server = Server::instant(".", &[&[manchester.as_str()], board].concat());
        server.seat("MAX", choice);
        server.sow(1);
        let swapped = server.until(|game| game["at"] == 2);
        assert_eq!((seated(&swapped), makers(&swapped)[1]), ([name, "Player 1"], name));
        server.seat("MAX", "random");
        let ended = server.until(has_ended);
        assert_eq!(
            (&present(&ended)["result"]["names"], &present(&ended)["result"]["forfeit"]),
            (&json!([name, "Random"]), &Value::Null)
        );
    }
}

#[test]
fn a_course_program_keeps_the_first_extra_turn_and_its_coming_and_going_costs_no_move() {
    let folder = with_sample();
    let server = Server::instant(&folder, &["./sample", "--pie"]);
    assert_eq!(present(&server.sow(2))["mover"], "MIN");
    let early = server.record(1);
    server.send("POST /api/records", &early.to_string()).json();
    let loaded = server.until_in(2, |_| true);
    assert_eq!(
        (json!([loaded["pie"], loaded["pie_opening"]]), server.record(2)),
        (json!([true, false]), early)
    );

    server.seat("MIN", "level:1");
    let ended = server.until(|game| has_ended(game) || game["notice"].is_string());
    assert_eq!((&ended["notice"], &present(&ended)["result"]["forfeit"]), (&Value::Null, &Value::Null));
    let played = server.record(1);
    server.act(json!({"action": "jump", "at": 0})).json();
    server.seat("MIN", "human");
    assert_eq!((&server.seat("MAX", "human")["pie_opening"], &server.record(1)), (&json!(true), &played));

    // The same bowl now ends the turn, so it begins another line.
    assert_eq!(present(&server.sow(2))["mover"], "MAX");
    let both = server.record(1);
    let variation = &both["variations"][0];
    assert_eq!(
        json!([both["moves"], variation["moves"], variation["pie"]]),
        json!([played["moves"], [2], true])
    );
    server.send("POST /api/records", &both.to_string()).json();
    assert_eq!(server.record(3), both);
}

#[test]
fn a_new_game_credits_nobody_from_an_earlier_one() {
    let server = Server::start(".", &["--position", "1 2 0 1 2 0 MIN"]);
    server.seat("MAX", "human");
    for (side, name) in [("MIN", "Ann"), ("MAX", "Bob")] {
        server.act(json!({"action": "name", "side": side, "name": name})).json();
    }
    server.seat("MAX", "random");
    server.act(json!({"action": "pause", "paused": true})).json();
    for (seats, names) in
        [(["random", "human"], ["Random", "Ann"]), (["human", "human"], ["Ann", "Player 2"])]
    {
        let id = server.open(json!({"position": START, "seats": seats}));
        assert_eq!(seated(&server.until_in(id, |_| true)), names);
    }
}

#[test]
fn values_count_the_swap() {
    let server = Server::start(".", &SMALL);
    server.seat("MAX", "human");
    server.sow(1);
    server.act(json!({"action": "review", "at": 1})).json();
    let game = server.until(has_thought);
    let (opening, reply) = (&game["nodes"][0]["analysis"], &game["nodes"][1]["analysis"]);
    let values = |analysis: &Value| -> Vec<i64> {
        analysis["moves"].as_array().unwrap().iter().map(|bowl| bowl["value"].as_i64().unwrap()).collect()
    };
    let (kept, swap) = (values(reply).into_iter().max().unwrap(), reply["swap"]["value"].as_i64().unwrap());
    assert_eq!((swap, values(opening)[1]), (-kept, -kept.abs()));
    assert_eq!(opening["worth"]["value"], values(opening).into_iter().max().unwrap());
}
