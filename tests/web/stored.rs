//! `--games DIR`.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    client::Server,
    programs::{REFEREE, START, small_player},
};

const KEPT: [&str; 2] = ["--games", "."];
/// Every later release must open this.
const VERSION_1: &str = include_str!("stored-game-v1.json");

fn ids(server: &Server) -> Vec<u64> {
    let lobby = server.send("GET /api/games", "").json();
    lobby["games"].as_array().unwrap().iter().map(|game| game["id"].as_u64().unwrap()).collect()
}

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
        server
            .send(
                "POST /api/games",
                &json!({"position": "1 0 1 0 MIN", "capture": "empty", "seats_of": 1}).to_string(),
            )
            .json();
    }
    assert_eq!(server.send("DELETE /api/games/2", "").status, 200);
    let file = fs::read_to_string(folder.path().join("new/games/game-1.json")).unwrap();
    assert!(!file.contains(&server.secret) && !file.contains(guest.as_str().unwrap()));
    drop(server);

    let server = Server::start(&folder, &args);
    let after = server.until(|_| true);
    let moves = |game: &Value| -> Vec<Value> {
        game["plies"].as_array().unwrap().iter().map(|ply| json!([ply["position"], ply["by"]])).collect()
    };
    assert_eq!((ids(&server), moves(&after)), (vec![1, 3], moves(&before)));
    for key in ["at", "seats", "pace", "paused", "stored"] {
        assert_eq!(after[key], before[key], "{key}");
    }
    assert!(server.take_turn()["at"].as_u64() > before["at"].as_u64());
    drop(server);
    assert_eq!(ids(&Server::start(&folder, &[&args[..], &["--stones", "6"]].concat())), [1, 3, 4]);
}

#[test]
fn a_game_of_version_1_opens_whole() {
    for text in [VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("game-7.json"), text).unwrap();
        let server = Server::start(&folder, &KEPT);
        let game = server.until_in(7, |_| true);
        let makers: Vec<_> = game["plies"].as_array().unwrap().iter().map(|ply| &ply["by"]).collect();
        assert_eq!(json!(makers), json!(["Ann", "Level 3", "Ann", "Level 5", null]));
        assert_eq!(
            json!([game["at"], game["pie"], game["paused"], game["pace"]]),
            json!([3, true, true, "fast"])
        );
        assert_eq!(json!([game["budget"], game["plies"][3]["clocks"]]), json!([10.0, [0.25, 7.5]]));
        assert_eq!(json!([game["seats"][0]["choice"], game["seats"][1]["name"]]), json!(["level:5", "Ann"]));
        let rewritten = fs::read_to_string(folder.path().join("game-7.json")).unwrap();
        assert_eq!(rewritten.parse::<Value>().unwrap(), VERSION_1.parse::<Value>().unwrap());
    }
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
        (VERSION_1.replacen("\"version\": 1", "\"version\": 2", 1), "it has version 2"),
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
    let game = server.act(json!({"action": "move", "bowl": 2, "position": START})).json();
    assert!(
        game["stored"] == false
            && game["store_error"].as_str().unwrap().contains("cannot write games/game-1.json")
    );
    fs::create_dir(folder.path().join("games")).unwrap();
    assert_eq!(server.sow(0)["stored"], true);
}
