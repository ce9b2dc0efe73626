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
    client::{Server, has_ended, present},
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
fn a_course_program_is_led_back_after_each_undo_and_kept_out_of_positions_that_it_cannot_know() {
    let folder = with_sample();
    let server = Server::instant(&folder, &["./sample"]);
    let mut game = server.take_turn();
    for _ in 0..3 {
        server.take_turn();
        let undone = server.act(json!({"action": "undo"})).json();
        assert_eq!(present(&undone)["position"], present(&game)["position"]);
        // Another bowl than before, so that the program has heard too much.
        server.sow(present(&undone)["legal"][1]["bowl"].as_u64().unwrap() as usize);
        game = server.until(|game| present(game)["mover"] != "MAX" || game["notice"].is_string());
        assert_eq!((notice(&game), &present(&game)["result"]), ("", &Value::Null));
    }

    let seat_min = json!({"action": "seat", "side": "MIN", "choice": "program:0"});
    server.act(seat_min).assert_refused(400, "only play from the start");

    let typed = server.open(json!({"position": "1 2 3 0 1 2 3 0 MAX"}));
    let stalled = server.until_in(typed, |game| game["notice"].is_string());
    assert!(notice(&stalled).contains("only play from the start") && !has_ended(&stalled));

    let ones = server.open(json!({"position": START.replace('4', "1"), "capture": "opposite", "seats": ["program:0", "program:0"]}));
    assert_eq!(present(&server.until_in(ones, has_ended))["result"]["forfeit"], Value::Null);
}

#[test]
fn a_program_that_strays_on_the_way_back_costs_no_move() {
    let folder = TempDir::new().unwrap();
    let server = Server::instant(&folder, &[fickle(&folder)]);
    server.take_turn();
    server.sow(4);
    server.until(|game| game["at"] == 4);
    server.act(json!({"action": "undo"})).json();
    server.sow(3);
    let stalled = server.until(|game| game["notice"].is_string());
    assert!(notice(&stalled).contains("chose differently at move 2"));
    assert_eq!(server.record(1)["moves"], json!([0, 7, 3]));
    server.act(json!({"action": "jump", "at": 1})).json();
    server.until(|game| game["at"] != 1);
    let record = server.record(1);
    let lines = [&record["moves"], &record["variations"][0]["moves"], &record["variations"][1]["moves"]];
    assert_eq!(json!(lines), json!([[0, 8], [0, 7, 4, 10], [0, 7, 3]]));
}

#[test]
fn a_program_that_reads_positions_joins_anywhere() {
    let folder = TempDir::new().unwrap();
    let player = format!("'{PLAYER}' --level 1");
    let server = Server::instant(&folder, &[&player, "--bowls", "4", "--stones", "3"]);
    server.take_turn();
    server.until(|game| game["seats"][0]["choices"][1]["offered"] == true);
    server.act(json!({"action": "seat", "side": "MIN", "choice": "program:0"})).json();
    assert_eq!(present(&server.until(has_ended))["result"]["forfeit"], Value::Null);
}

#[test]
fn a_thinking_program_blocks_nothing_and_ends_when_its_seat_changes() {
    let folder = TempDir::new().unwrap();
    let server =
        Server::instant(&folder, &["sh -c 'read move && echo $$ > new && mv new pid && exec sleep 100'"]);
    server.sow(0);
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
    assert!(notice(&stalled).starts_with("MAX ") && present(&stalled)["result"].is_null(), "{stalled}");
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
        let ended = server.until(|game| has_ended(game) || game["notice"].is_string());
        assert_eq!((notice(&ended), &present(&ended)["result"]["forfeit"]), ("", &Value::Null));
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
    let id = server.open(json!({"position": "1 2 3 0 1 2 3 0 MAX"}));
    let game = server.until_in(id, |_| true);
    assert_eq!(json!([game["paused"], game["at"], game["pace"]]), json!([true, 0, "instant"]));
}

#[test]
fn a_game_that_is_left_stays_open_without_its_program_unless_it_is_blank() {
    let folder = TempDir::new().unwrap();
    let program = "board:sh -c 'read board && echo $$ > pid && echo 7 && read board'";
    let server = Server::instant(&folder, &[program]);
    server.take_turn();
    let process = format!("/proc/{}", fs::read_to_string(folder.path().join("pid")).unwrap().trim());
    let before = server.record(1);
    for (after, position) in [(1, START), (2, "1 2 3 0 1 2 3 0 MIN"), (3, START)] {
        server.open(json!({"after": after, "position": position, "seats": ["human", "human"]}));
    }
    assert_eq!((server.ids(), server.record(1)), (vec![1, 3, 4], before));
    eventually(&|| !fs::exists(&process).unwrap());
}
