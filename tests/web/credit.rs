//! A move and a result belong to whoever made them, and a record loses nothing on its way through the server.

use std::{fs, process::Command};

use serde_json::json;
use tempfile::TempDir;

use crate::{
    client::{Server, has_ended, makers, present},
    programs::{REFEREE, small_player},
};

#[test]
fn a_result_stays_with_its_players_when_the_seats_change() {
    let cheat = "board:sh -c 'read board; echo 13'";
    for args in [&["--bowls", "3", "--stones", "2"][..], &["--position", "1 0 0 1 5 0 MIN"], &[cheat]] {
        let server = Server::instant(".", args);
        while !has_ended(&server.take_turn()) {}
        let (ended, record) = (server.until(|_| true), server.record(1));
        server.seat("MAX", "level:1");
        let reseated = server.seat("MIN", "random");
        assert_eq!(
            (&present(&reseated)["result"], makers(&reseated)),
            (&present(&ended)["result"], makers(&ended))
        );
        let saved = server.record(1);
        assert_eq!((&saved["players"], &saved["verdict"]), (&record["players"], &record["verdict"]));
    }
}

#[test]
fn a_side_that_changed_hands_credits_each_move_in_its_record() {
    let server = Server::start(".", &[]);
    let name = |side, name| server.act(json!({"action": "name", "side": side, "name": name})).json();
    server.seat("MAX", "human");
    server.sow(0);
    name("MIN", "Ann");
    server.sow(7);
    name("MIN", "Bob");
    let game = server.sow(1);
    assert_eq!(makers(&game), ["Ann", "Player 2", "Bob"]);

    let record = server.record(1);
    assert_eq!(record["earlier_players"], json!([{"name": "Ann", "kind": "human", "moves": [1]}]));
    server.send("POST /api/records", &record.to_string()).json();
    assert_eq!(makers(&server.until_in(2, |_| true)), makers(&game));
    assert_eq!(server.record(2), record);
}

#[test]
fn a_typed_name_comes_back_with_the_seat() {
    let server = Server::start(".", &[]);
    server.seat("MAX", "human");
    server.act(json!({"action": "name", "side": "MAX", "name": "Zoë"})).json();
    server.seat("MAX", "random");
    assert_eq!(server.seat("MAX", "human")["seats"][1]["name"], "Zoë");
}

#[test]
fn a_loaded_record_is_saved_as_it_was() {
    let (folder, honest) = (TempDir::new().unwrap(), small_player("board", ""));
    let server = Server::start(&folder, &[&honest]);
    for (id, max) in (2..).zip([&honest, "board:sh -c 'read board; while :; do :; done'"]) {
        let mut referee = Command::new(REFEREE);
        referee.args([&honest, max, "--budget", "0.1", "--record", "game.json"]).current_dir(&folder);
        assert!(referee.output().unwrap().status.success());
        let file = fs::read_to_string(folder.path().join("game.json")).unwrap();
        assert!(file.contains("meter"), "{file}");
        server.send("POST /api/records", &file).json();
        assert_eq!(server.send(&format!("GET /api/games/{id}/record"), "").body, file);
        assert_eq!(server.until_in(id, |_| true)["budget"], 0.1);
    }
}

#[test]
fn a_loaded_game_goes_on_under_its_own_budget_and_the_servers_other_limits() {
    let server = Server::start(".", &[&small_player("board", ""), "--memory", "900"]);
    server.act(json!({"action": "pause", "paused": true})).json();
    server.sow(0);
    let mut record = server.record(1);
    (record["limits"]["budget"], record["limits"]["memory"]) = (json!(7.0), json!(99999));
    server.send("POST /api/records", &record.to_string()).json();
    server.until_in(2, |game| game["at"] != 1);
    let limits = &server.record(2)["limits"];
    assert_eq!((&limits["budget"], &limits["memory"]), (&json!(7.0), &json!(900)));
}
