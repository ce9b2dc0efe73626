//! `--games DIR`.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    client::{Server, has_ended, makers, present},
    programs::{REFEREE, START, small_player},
};

const KEPT: [&str; 2] = ["--games", "."];
/// Every later release must open these.
const VERSION_1: &str = include_str!("stored-game-v1.json");
const VERSION_2: &str = include_str!("stored-game-v2.json");

#[test]
fn open_games_outlive_a_killed_server_and_closed_ones_do_not() {
    let (folder, program) = (TempDir::new().unwrap(), small_player("board", ""));
    let args = [&program, "--games", "new/games"];
    let server = Server::instant(&folder, &args);
    server.act(json!({"action": "name", "side": "MIN", "name": "Zoë"})).json();
    server.take_turn();
    server.take_turn();
    let before = server.act(json!({"action": "undo"})).json();
    let guest =
        server.act(json!({"action": "invite", "side": "MIN"})).json()["seats"][0]["invitation"].clone();
    for _ in 0..2 {
        server.open(json!({"position": "1 0 2 0 MIN"}));
    }
    assert_eq!(server.send("DELETE /api/games/2", "").status, 200);
    let file = fs::read_to_string(folder.path().join("new/games/game-1.json")).unwrap();
    assert!(!file.contains(&server.secret) && !file.contains(guest.as_str().unwrap()));
    drop(server);

    let server = Server::start(&folder, &args);
    let after = server.until(|_| true);
    assert_eq!((server.ids(), makers(&after)), (vec![1, 3], makers(&before)));
    for key in ["at", "end", "main", "seats", "pace", "paused", "stored"] {
        assert_eq!(after[key], before[key], "{key}");
    }
    assert!(server.take_turn()["at"].as_u64() > before["at"].as_u64());
}

#[test]
fn a_server_starts_with_the_last_game_unless_it_is_newly_asked_for_a_board() {
    let folder = TempDir::new().unwrap();
    let start = |board: &[&str]| Server::start(&folder, &[&KEPT, board].concat());
    let lobby = |server: &Server| server.send("GET /api/games", "").json();
    let server = start(&["--stones", "3"]);
    for (after, stones) in [(1, "5"), (2, "6")] {
        let id = server.open(json!({"after": after, "position": START.replace('4', stones)}));
        server
            .act_in(id, json!({"action": "move", "at": 0, "bowl": 6 - stones.parse::<usize>().unwrap()}))
            .json();
    }
    server.until_in(2, |_| true);
    assert_eq!(
        lobby(&server)["games"][0],
        json!({"id": 2, "title": "Player 1 v Level 3 · unfinished · 1 move · 6 bowls of 5"})
    );
    drop(server);
    for (board, current) in
        [(&["--stones", "3"][..], 2), (&[], 2), (&["--stones", "6"], 3), (&["--stones", "7"], 4)]
    {
        assert_eq!(lobby(&start(board))["current"], current, "{board:?}");
    }
}

#[test]
fn only_the_hosts_own_pause_sticks_after_a_restart() {
    for (action, sticks) in
        [(json!({"action": "undo"}), false), (json!({"action": "pause", "paused": true}), true)]
    {
        let folder = TempDir::new().unwrap();
        let server = Server::instant(&folder, &["--games", ".", "--position", "1 2 3 0 3 3 1 0 MAX"]);
        let moved = server.until(|game| present(game)["mover"] == "MIN");
        server.act(action).json();
        drop(server);
        let server = Server::start(&folder, &KEPT);
        assert_eq!(server.until(|_| true)["paused"], true);
        assert_eq!(server.act(json!({"action": "jump", "at": moved["at"]})).json()["paused"], sticks);
    }
}

#[test]
fn a_game_of_version_1_opens_whole() {
    for text in [VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("game-7.json"), text).unwrap();
        let server = Server::start(&folder, &KEPT);
        let game = server.until_in(7, |_| true);
        assert_eq!(makers(&game), ["Ann", "Level 3", "Ann", "Level 5"]);
        assert_eq!(
            json!([game["at"], game["pie"], game["paused"], game["pace"]]),
            json!([3, true, true, "fast"])
        );
        assert_eq!(json!([game["budget"], game["nodes"][3]["clocks"]]), json!([10.0, [0.25, 7.5]]));
        assert_eq!(json!([game["seats"][0]["choice"], game["seats"][1]["name"]]), json!(["level:5", "Ann"]));
        let record = &VERSION_1.parse::<Value>().unwrap()["record"];
        assert_eq!((&server.record(7), server.ids()), (record, vec![7]));
        let rewritten: Value =
            fs::read_to_string(folder.path().join("game-7.json")).unwrap().parse().unwrap();
        assert_eq!(
            json!([rewritten["version"], rewritten["record"], rewritten["clocks"], rewritten["pause"]]),
            json!([2, record, [[0.0, 0.25, 7.5, 0.5]], "automatic"])
        );
    }
}

#[test]
fn a_forfeit_and_a_swap_to_come_survive_the_migration() {
    let mut stored: Value = VERSION_1.parse().unwrap();
    let verdict = json!({"winner": "MAX", "reason": "crash", "detail": "MIN exited", "kalahs": [0, 0]});
    stored["record"] = json!({
        "version": 1, "capture": "empty", "start": START, "players": stored["seats"], "moves": [], "move_cpu": [],
        "cpu": {"MIN": 0.0, "MAX": 0.0}, "verdict": verdict,
    });
    (stored["at"], stored["clocks"]) = (json!(0), json!([]));
    let server = Server::start(".", &[]);
    server.send("POST /api/records", &stored.to_string()).json();
    let game = server.until_in(2, |_| true);
    assert_eq!(json!([present(&game)["result"]["forfeit"], game["pie"]]), json!(["MIN exited", true]));
}

#[test]
fn a_game_of_version_2_opens_whole_and_either_can_be_loaded_or_reviewed() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game-1.json");
    fs::write(&path, VERSION_2).unwrap();
    let server = Server::start(&folder, &KEPT);
    let game = server.until(|_| true);
    assert!(
        !has_ended(&game) && game["nodes"][game["main"].as_u64().unwrap() as usize]["result"].is_object()
    );
    assert_eq!(present(&game)["ply"]["sowing"]["bowl"], 1);
    assert_eq!(
        fs::read_to_string(&path).unwrap().parse::<Value>().unwrap(),
        VERSION_2.parse::<Value>().unwrap()
    );

    for (id, text) in (2..).zip([VERSION_1, VERSION_2]) {
        server.send("POST /api/records", text).json();
        assert_eq!(server.record(id), text.parse::<Value>().unwrap()["record"]);
    }
    assert!(Command::new(REFEREE).arg("review").arg(path).output().unwrap().status.success());
}

#[test]
fn a_stored_name_is_never_run() {
    let folder = TempDir::new().unwrap();
    let mut stored: Value = VERSION_1.parse().unwrap();
    stored["seats"]["MAX"] = json!({"name": "touch ran", "kind": "program"});
    fs::write(folder.path().join("game-1.json"), stored.to_string()).unwrap();
    let server = Server::start(&folder, &KEPT);
    server.act(json!({"action": "step"})).json();
    let stalled = server.until(|game| game["notice"].is_string());
    assert!(stalled["notice"].as_str().unwrap().starts_with("touch ran is not on this server"));
    assert!(!folder.path().join("ran").exists());
}

#[test]
fn a_damaged_or_newer_file_is_named_and_left_alone() {
    let folder = TempDir::new().unwrap();
    let files = [
        (VERSION_1[..100].to_owned(), "it is damaged, or no stored game"),
        (VERSION_1.replacen("\"version\": 1", "\"version\": 3", 1), "it has version 3"),
        (
            VERSION_1.replace("\"at\": 3", "\"at\": 30"),
            "it is damaged: its moves, clocks and place do not agree",
        ),
        (VERSION_1.replace("[1, 5, 0]", "[1, 4, 0]"), "it is damaged: move 2 (4) cannot be played"),
    ];
    let path = |at: usize| folder.path().join(format!("game-{}.json", at + 1));
    files.iter().enumerate().for_each(|(at, (text, _))| fs::write(path(at), text).unwrap());
    let mut command = Command::new(REFEREE);
    command.args(["serve", "--port", "0"]).args(KEPT).current_dir(&folder);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child.kill().unwrap();
    let warnings = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    for (at, (text, why)) in files.iter().enumerate() {
        assert!(warnings.contains(&format!("game-{}.json is passed over: {why}", at + 1)), "{warnings}");
        assert_eq!(&fs::read_to_string(path(at)).unwrap(), text);
    }
    assert!(path(files.len()).exists());
}

#[test]
fn a_folder_serves_one_server_at_a_time() {
    let folder = TempDir::new().unwrap();
    let _first = Server::start(&folder, &KEPT);
    let second = Command::new(REFEREE)
        .args(["serve", "--port", "0"])
        .args(KEPT)
        .current_dir(&folder)
        .output()
        .unwrap();
    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&second.stderr).contains("another server keeps its games in ."));
}

#[test]
fn a_game_that_cannot_be_written_says_so_and_goes_on() {
    let folder = TempDir::new().unwrap();
    let server = Server::start(&folder, &["--games", "games"]);
    fs::remove_dir_all(folder.path().join("games")).unwrap();
    let game = server.sow(2);
    assert!(
        game["stored"] == false
            && game["store_error"].as_str().unwrap().contains("cannot write games/game-1.json")
    );
    fs::create_dir(folder.path().join("games")).unwrap();
    assert_eq!(server.sow(0)["stored"], true);
}
