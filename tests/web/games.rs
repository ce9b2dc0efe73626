//! Engines and programs in games that are taken back, paused and changed.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    client::{Server, present},
    programs::{PLAYER, START, fickle, with_sample},
};

fn instant(folder: &TempDir, args: &[&str]) -> Server {
    let server = Server::start(folder, args);
    server.act(json!({"action": "pace", "pace": "instant"})).json();
    server
}

fn notice(game: &Value) -> &str {
    game["notice"].as_str().unwrap_or_default()
}

#[test]
fn a_course_program_is_led_back_through_the_game_after_each_undo() {
    let folder = with_sample();
    let server = instant(&folder, &["./sample"]);
    let mut game = server.take_turn();
    while game["result"].is_null() {
        server.take_turn();
        let undone = server.act(json!({"action": "undo"})).json();
        assert_eq!(present(&undone)["position"], present(&game)["position"]);
        game = server.take_turn();
        assert_eq!(notice(&game), "");
    }
    assert_eq!(game["result"]["forfeit"], Value::Null);
}

#[test]
fn a_course_program_is_kept_out_of_positions_that_it_cannot_know() {
    let folder = with_sample();
    let server = instant(&folder, &["./sample"]);
    server.take_turn();
    let seat_min = json!({"action": "seat", "side": "MIN", "choice": "program:0"});
    server.act(seat_min).assert_refused(400, "only play from the start");

    server.act(json!({"action": "restart", "position": "1 2 3 0 1 2 3 0 MAX", "capture": "empty"})).json();
    let stalled = server.until(|game| game["notice"].is_string());
    assert!(notice(&stalled).contains("only play from the start") && stalled["result"].is_null());

    let five = START.replace('4', "5");
    server.act(json!({"action": "restart", "position": five, "capture": "opposite"})).json();
    server.act(json!({"action": "seat", "side": "MIN", "choice": "program:0"})).json();
    assert_eq!(server.until(|game| game["result"].is_object())["result"]["forfeit"], Value::Null);
}

#[test]
fn a_program_that_strays_on_the_way_back_costs_no_move() {
    let folder = TempDir::new().unwrap();
    let server = instant(&folder, &[fickle(&folder)]);
    let answered = server.take_turn();
    server.act(json!({"action": "move", "bowl": 4, "position": present(&answered)["position"]})).json();
    server.until(|game| game["at"] == 4);
    let undone = server.act(json!({"action": "undo"})).json();
    server.act(json!({"action": "move", "bowl": 3, "position": present(&undone)["position"]})).json();
    let stalled = server.until(|game| game["notice"].is_string());
    assert!(notice(&stalled).contains("chose differently at move 2"));
    assert_eq!(stalled["at"], 3);
    server.act(json!({"action": "jump", "position": stalled["plies"][1]["position"]})).json();
    assert_eq!(server.until(|game| game["at"] == 2)["plies"][1]["move"]["bowl"], 8);
}

#[test]
fn a_program_that_reads_positions_joins_anywhere() {
    let folder = TempDir::new().unwrap();
    let player = format!("'{PLAYER}' --level 1");
    let server = instant(&folder, &[&player, "--bowls", "4", "--stones", "3"]);
    server.take_turn();
    server.until(|game| game["seats"][0]["choices"][1]["offered"] == true);
    server.act(json!({"action": "seat", "side": "MIN", "choice": "program:0"})).json();
    assert_eq!(server.until(|game| game["result"].is_object())["result"]["forfeit"], Value::Null);
}

#[test]
fn a_thinking_program_blocks_nothing_and_ends_when_its_seat_changes() {
    let folder = TempDir::new().unwrap();
    let server = instant(&folder, &["sh -c 'read move && echo $$ > new && mv new pid && exec sleep 100'"]);
    server.act(json!({"action": "move", "bowl": 0, "position": START})).json();
    let eventually = |holds: &dyn Fn() -> bool| {
        let began = Instant::now();
        while !holds() {
            assert!(began.elapsed() < Duration::from_secs(25));
            thread::sleep(Duration::from_millis(10));
        }
    };
    eventually(&|| folder.path().join("pid").exists());
    let process = format!("/proc/{}", fs::read_to_string(folder.path().join("pid")).unwrap().trim());
    assert!(fs::exists(&process).unwrap());
    server.act(json!({"action": "seat", "side": "MAX", "choice": "random"})).json();
    server.until(|game| game["at"] != 1);
    eventually(&|| !fs::exists(&process).unwrap());
}

#[test]
fn values_follow_the_capture_rule() {
    let server = Server::start(".", &[]);
    let start = "3 3 3 3 0 3 3 3 3 0 MIN";
    for (capture, value) in [("empty", 8), ("opposite", 6)] {
        server.act(json!({"action": "restart", "position": start, "capture": capture})).json();
        server.act(json!({"action": "analyse", "position": start, "longer": true})).json();
        let game = server.until(|game| present(game)["analysis"].is_object());
        assert_eq!(present(&game)["analysis"]["worth"], json!({"value": value, "exact": true}));
    }
}
