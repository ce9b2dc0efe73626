//! Engines and programs in games that are taken back, paused and changed.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    client::{Server, present},
    programs::{PLAYER, START, fickle, small_player, with_sample},
};

fn eventually(holds: &dyn Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(25));
        thread::sleep(Duration::from_millis(10));
    }
}

fn notice(game: &Value) -> &str {
    game["notice"].as_str().unwrap_or_default()
}

#[test]
fn a_course_program_is_led_back_through_the_game_after_each_undo() {
    let folder = with_sample();
    let server = Server::instant(&folder, &["./sample"]);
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
    let server = Server::instant(&folder, &["./sample"]);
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
    let server = Server::instant(&folder, &[fickle(&folder)]);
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
    let server = Server::instant(&folder, &[&player, "--bowls", "4", "--stones", "3"]);
    server.take_turn();
    server.until(|game| game["seats"][0]["choices"][1]["offered"] == true);
    server.act(json!({"action": "seat", "side": "MIN", "choice": "program:0"})).json();
    assert_eq!(server.until(|game| game["result"].is_object())["result"]["forfeit"], Value::Null);
}

#[test]
fn a_thinking_program_blocks_nothing_and_ends_when_its_seat_changes() {
    let folder = TempDir::new().unwrap();
    let server =
        Server::instant(&folder, &["sh -c 'read move && echo $$ > new && mv new pid && exec sleep 100'"]);
    server.act(json!({"action": "move", "bowl": 0, "position": START})).json();
    eventually(&|| folder.path().join("pid").exists());
    let process = format!("/proc/{}", fs::read_to_string(folder.path().join("pid")).unwrap().trim());
    assert!(fs::exists(&process).unwrap());
    server.act(json!({"action": "seat", "side": "MAX", "choice": "random"})).json();
    server.until(|game| game["at"] != 1);
    eventually(&|| !fs::exists(&process).unwrap());
}

#[test]
fn pause_holds_a_program_that_is_thinking() {
    let folder = TempDir::new().unwrap();
    let thinker = "board:sh -c 'read board; echo $$ > new; mv new pid; until [ -e go ]; do :; done; echo 7; read board'";
    let server = Server::instant(&folder, &[thinker, "--budget", "20"]);
    server.sow(0);
    eventually(&|| folder.path().join("pid").exists());
    let stat = format!("/proc/{}/stat", fs::read_to_string(folder.path().join("pid")).unwrap().trim());
    let stat = || fs::read_to_string(&stat).unwrap();
    server.act(json!({"action": "pause", "paused": true})).json();
    eventually(&|| stat().contains(") T "));

    // Its state, and its user and system CPU.
    let progress = || [2, 13, 14].map(|field| stat().split(' ').nth(field).unwrap().to_owned());
    let held = progress();
    fs::write(folder.path().join("go"), "").unwrap();
    thread::sleep(Duration::from_millis(300));
    assert_eq!((progress(), &server.until(|_| true)["at"]), (held, &json!(1)));
    server.act(json!({"action": "step"})).json();
    server.until(|game| game["at"] == 2);
    eventually(&|| stat().contains(") T "));
    server.act(json!({"action": "pause", "paused": false})).json();
    eventually(&|| !stat().contains(") T "));
}

#[test]
fn a_program_that_cannot_start_is_a_notice_and_no_win() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("broken");
    fs::write(&file, "#!/no/such/interpreter\n").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    fs::copy("/bin/true", folder.path().join("vanishing")).unwrap();
    let server = Server::instant(&folder, &["board:./vanishing"]);
    fs::rename(file, folder.path().join("vanishing")).unwrap();
    let stalled = server.take_turn();
    assert!(notice(&stalled).starts_with("MAX ") && stalled["result"].is_null(), "{stalled}");
    assert_eq!(server.record(1)["verdict"], Value::Null);
    server.seat("MAX", "random");
    server.until(|game| game["at"] != 1);
}

#[test]
fn programs_of_every_protocol_take_a_seat_and_follow_an_undo() {
    for protocol in ["board", "manchester", "kgp"] {
        let server = Server::instant(".", &[&small_player(protocol, ""), "--bowls", "4", "--stones", "3"]);
        let first = server.take_turn();
        server.take_turn();
        let undone = server.act(json!({"action": "undo"})).json();
        assert_eq!(present(&undone)["position"], present(&first)["position"]);
        assert_eq!(undone["seats"][0]["choices"][1]["offered"], protocol != "manchester");
        server.seat("MIN", "level:1");
        let ended = server.until(|game| game["result"].is_object() || game["notice"].is_string());
        assert_eq!((notice(&ended), &ended["result"]["forfeit"]), ("", &Value::Null));
        assert_eq!(server.record(1)["players"]["MAX"]["protocol"], protocol);
    }
}

#[test]
fn redo_ends_the_pause_that_undo_began_but_only_the_host_ends_the_hosts() {
    let server = Server::instant(".", &["--position", "1 2 3 0 3 3 1 0 MAX"]);
    server.until(|game| present(game)["mover"] == "MIN");
    assert_eq!(server.act(json!({"action": "undo"})).json()["paused"], true);
    assert_eq!(server.act(json!({"action": "redo"})).json()["paused"], false);

    server.act(json!({"action": "pause", "paused": true})).json();
    let study = json!({"action": "restart", "position": "1 2 3 0 1 2 3 0 MAX", "capture": "empty"});
    let game = server.act(study).json();
    assert_eq!((&game["paused"], &game["at"]), (&json!(true), &json!(0)));
}

#[test]
fn a_replaced_game_comes_back_with_its_seats() {
    let server = Server::start(".", &[]);
    server.act(json!({"action": "restore"})).assert_refused(400, "no game to bring back");
    server.sow(2);
    let before = server.record(1);
    for _ in 0..2 {
        let restart = json!({"action": "restart", "position": START, "capture": "opposite", "seats": ["human", "human"]});
        assert_eq!(server.act(restart).json()["seats"][1]["choice"], "human");
    }
    assert_eq!(server.act(json!({"action": "restore"})).json()["seats"][1]["choice"], "level:3");
    assert_eq!(server.record(1), before);
}
