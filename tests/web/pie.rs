//! The pie rule, for people, built-in opponents and programs.

use serde_json::{Value, json};

use crate::{
    client::{Server, present},
    programs::{small_player, with_sample},
};

/// Bowl 1 ends in the kalah.
const SMALL: [&str; 5] = ["--pie", "--bowls", "4", "--stones", "3"];

fn swap(game: &Value) -> Value {
    json!({"action": "swap", "position": present(game)["position"]})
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
    assert_eq!(start["legal"][1]["again"], false);
    server.act(swap(&start)).assert_refused(400, "only MAX can swap");
    let offered = server.sow(1);
    assert_eq!(offered["may_swap"], true);
    server.act(swap(&offered)).assert_refused(403, "does not allow");

    let swapped = as_guest(swap(&offered)).json();
    assert_eq!((seated(&swapped), &swapped["seats"][0]["yours"]), (["Player 2", "Player 1"], &json!(true)));
    as_guest(swap(&offered)).assert_refused(403, "does not allow");
    let game = server.sow(5);
    let credits: Vec<_> =
        (0..3).map(|at| json!([game["plies"][at]["number"], game["plies"][at]["by"]])).collect();
    assert_eq!(json!(credits), json!([[1, "Player 1"], [0, "Player 2"], [2, "Player 1"]]));
    let record = server.record(1);
    assert_eq!((&record["swapped"], &record["players"]["MIN"]["name"]), (&json!(true), &json!("Player 2")));

    for (swapped, at) in [(true, 2), (false, 1)] {
        let jump = json!({"action": "jump", "position": present(&offered)["position"], "swapped": swapped});
        assert_eq!(server.act(jump).json()["at"], at);
    }
    assert_eq!(seated(&server.until(|_| true)), ["Player 1", "Player 2"]);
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
        assert_eq!((seated(&swapped), &swapped["plies"][1]["by"]), ([name, "Player 1"], &json!(name)));
        server.seat("MAX", "random");
        let ended = server.until(|game| game["result"].is_object());
        assert_eq!(
            (&ended["result"]["names"], &ended["result"]["forfeit"]),
            (&json!([name, "Random"]), &Value::Null)
        );
    }
}

#[test]
fn a_course_program_keeps_the_first_extra_turn_and_never_forfeits() {
    let folder = with_sample();
    let server = Server::instant(&folder, &["./sample", "--pie"]);
    assert_eq!(present(&server.sow(2))["mover"], "MIN");
    server.seat("MIN", "level:1");
    let ended = server.until(|game| game["result"].is_object() || game["notice"].is_string());
    assert_eq!((&ended["notice"], &ended["result"]["forfeit"]), (&Value::Null, &Value::Null));
}

#[test]
fn values_count_the_swap() {
    let server = Server::start(".", &SMALL);
    server.seat("MAX", "human");
    server.sow(1);
    server.act(json!({"action": "review"})).json();
    let game = server.until(|game| game["pending"] == json!([]));
    let (opening, reply) = (&game["plies"][0]["analysis"], &game["plies"][1]["analysis"]);
    let values = |analysis: &Value| -> Vec<i64> {
        analysis["moves"].as_array().unwrap().iter().map(|bowl| bowl["value"].as_i64().unwrap()).collect()
    };
    let (kept, swap) = (values(reply).into_iter().max().unwrap(), reply["swap"]["value"].as_i64().unwrap());
    assert_eq!((swap, values(opening)[1]), (-kept, -kept.abs()));
    assert_eq!(opening["worth"]["value"], values(opening).into_iter().max().unwrap());
}
