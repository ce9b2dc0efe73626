//! Programs of each protocol, sound and faulty, and the clock for a move.

use serde_json::json;

use crate::harness::{Room, assert_says};

/// Each of these sows its first bowl that has stones.
const PLAYERS: [&str; 4] = ["board:./board", "manchester:./manchester", "kgp:./kgp", "bth:./bth"];

pub(crate) fn room_with_players() -> Room {
    let room = Room::new();
    room.add_executable("board", include_str!("players/board.bash"));
    room.add_executable("manchester", include_str!("players/manchester.bash"));
    room.add_executable("kgp", include_str!("players/kgp.bash"));
    room.add_executable("bth", include_str!("players/bth.bash"));
    room
}

#[test]
fn any_two_protocols_play_the_same_game() {
    let room = room_with_players();
    let rules = ["--bowls", "6", "--stones", "2", "--capture", "empty", "--no-pie"];
    let expected = room.game(PLAYERS[0], PLAYERS[0], &rules).scored().0["moves"].clone();
    for min in PLAYERS {
        for max in PLAYERS {
            assert_eq!(room.game(min, max, &rules).scored().0["moves"], expected, "{min} {max}");
        }
        room.game(min, "./s", &[]).scored();
        room.game("./s", min, &[]).scored();
    }
}

#[test]
fn a_protocol_brings_its_rules_unless_others_are_named() {
    let room = room_with_players();
    let cases: [(&str, &str, &[&str], _); 7] = [
        (PLAYERS[3], "random", &[], json!([6, "6", "opposite", null])),
        (PLAYERS[1], "random", &[], json!([7, "7", "opposite", true])),
        (PLAYERS[1], PLAYERS[2], &["--stones", "1", "--no-pie"], json!([7, "1", "opposite", null])),
        (PLAYERS[1], "random", &["--bowls", "2", "--capture", "empty"], json!([2, "7", "empty", true])),
        (PLAYERS[2], "random", &[], json!([6, "4", "opposite", null])),
        (PLAYERS[0], "random", &[], json!([6, "4", "empty", null])),
        (PLAYERS[1], "./s", &[], json!([6, "4", "empty", null])),
    ];
    for (min, max, options, expected) in cases {
        room.game(min, max, &[options, &["--record", "game.json"]].concat()).scored();
        let record: serde_json::Value = serde_json::from_str(&room.read("game.json")).unwrap();
        let start = Vec::from_iter(record["start"].as_str().unwrap().split(' '));
        assert_eq!(
            json!([start.len() / 2 - 1, start[0], record["capture"], record["pie"]]),
            expected,
            "{min} {max}"
        );
    }
}

#[test]
fn a_bth_client_that_spins_is_kept_waiting_and_hears_who_won() {
    let room = room_with_players();
    room.add_script("slow", "read -r board; sleep 1; echo 0");
    room.game("board:./slow", "bth:./bth", &["--position", "1 0 0 1 0 3 MIN", "--logs", "logs"]).scored();
    let log = room.read("logs/MAX.log");
    let lines: u32 = log
        .strip_prefix("player 2 heard of winner 2 in ")
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!(lines < 20, "{log}");
}

#[test]
fn a_faulty_bth_client_is_told_what_it_did() {
    let room = room_with_players();
    room.game("bth:./bth junk", "random", &[]).forfeited("MIN", "bad_output", &["\"NEW\"", "HELLO, PLAYER"]);
    room.game("bth:./bth stubborn", "random", &[]).forfeited(
        "MIN",
        "illegal_move",
        &["hole 1, but it is empty"],
    );
    room.add_script("absent", "exit 3");
    room.game("bth:./bth", "bth:./absent", &[]).forfeited("MAX", "crash", &["status 3"]);
}

#[test]
fn a_kgp_client_that_yields_with_no_move_gets_one_by_lot() {
    let room = room_with_players();
    let options = ["--position", "1 0 0 1 1 0 MIN", "--record", "game.json"];
    assert_eq!(room.game("kgp:./kgp undecided", "random", &options).scored().0["random_moves"]["MIN"][0], 1);
    assert_says(&room.read("game.json"), &["\"random_moves\": [1"]);
}

#[test]
fn a_manchester_program_hears_every_move_and_the_end() {
    let room = room_with_players();
    let options = [
        "--bowls",
        "2",
        "--stones",
        "1",
        "--capture",
        "empty",
        "--no-pie",
        "--logs",
        "logs",
        "--record",
        "game.json",
    ];
    let game = room.game("board:./board", "manchester:./manchester", &options);
    assert_eq!(game.scored().0["moves"], json!([0, 3, 1]));
    let heard = "START;North;;\nCHANGE;1;1,1,0,0,2,0;YOU\nCHANGE;1;0,2,0,0,2,0;OPP\nCHANGE;2;0,0,3,0,0,1;END\nEND;;;\n";
    assert_eq!(room.read("logs/MAX.log"), heard);
    assert_says(&room.read("game.json"), &["\"version\": 1", "\"protocol\": \"manchester\""]);
}

#[test]
fn board_and_kgp_programs_take_any_position_and_an_undo() {
    let room = room_with_players();
    room.write("typed", "0\nundo\n1\n");
    for player in ["board:./board", "kgp:./kgp"] {
        let game = room.game("random", player, &["--position", "1 1 0 0 0 2 1 0 MAX"]);
        assert_eq!(game.scored().0["moves"][0], 5);
        let run = room.run(&mut room.referee_in_shell("\"$@\" <typed", &["human", player, "--json"]));
        assert_eq!(run.json()["moves"], json!([1, 7]));
    }
}

#[test]
fn a_kgp_client_that_never_yields_is_stopped_and_its_last_move_counts() {
    let room = room_with_players();
    let options =
        ["--bowls", "2", "--stones", "1", "--capture", "empty", "--move-time", "0.5", "--logs", "logs"];
    assert_eq!(room.game("kgp:./kgp unending", PLAYERS[0], &options).scored().0["moves"], json!([0, 3, 1]));
    assert_says(&room.read("logs/MIN.log"), &["stdout is no part"]);
}

#[test]
fn a_faulty_kgp_client_is_told_what_it_did() {
    let room = room_with_players();
    let cases: [(&str, &str, &[&str]); 7] = [
        ("./kgp illegal", "illegal_move", &["played hole 9", "the legal moves were 1 2 3 4 5 6"]),
        ("./kgp junk", "bad_output", &["\"my move is 1\"", "expected mode freeplay, @<id> move"]),
        ("./kgp mute", "silence", &["did nothing"]),
        ("./kgp modeless", "silence", &["has not asked for \"mode freeplay\""]),
        ("./kgp gone", "crash", &["closed its connection"]),
        ("sleep 20", "silence", &["never connected"]),
        ("false", "crash", &["never connected", "status 1"]),
    ];
    for (command, reason, words) in cases {
        room.game(&format!("kgp:{command}"), "random", &["--silence", "0.5"]).forfeited("MIN", reason, words);
    }
}

#[test]
fn a_line_that_the_protocol_does_not_allow_is_quoted_with_the_one_expected() {
    let room = Room::new();
    room.add_script("say", "printf '%s\\n' \"$1\"; sleep 20");
    let cases: [(&str, &str, &[&str]); 9] = [
        ("manchester:./say MOVE:3", "bad_output", &["\"MOVE:3\"", "expected MOVE;<hole> or SWAP"]),
        ("manchester:./say 3", "bad_output", &["course and board protocols"]),
        ("manchester:./say MOVE\\;7", "illegal_move", &["played hole 7", "--bowls 7 --stones 7"]),
        ("manchester:./say SWAP", "illegal_move", &["only MAX can swap", "--pie"]),
        ("board:./say three", "bad_output", &["\"three\"", "expected the number of a bowl"]),
        ("board:./say 7", "illegal_move", &["bowl 7 is MAX's"]),
        ("./say -", "bad_output", &["\"-\""]),
        ("./say MOVE\\;3", "bad_output", &["write manchester: before its command"]),
        ("./say 'mode freeplay'", "bad_output", &["write kgp: before its command"]),
    ];
    for (player, reason, words) in cases {
        room.game(player, "random", &["--bowls", "6", "--no-pie"]).forfeited("MIN", reason, words);
    }
}

#[test]
fn a_program_that_waits_for_a_board_is_told_of_the_other_protocols() {
    let game = room_with_players().game("./manchester", "random", &["--silence", "0.3"]);
    game.forfeited("MIN", "silence", &["write board: or manchester: before"]);
}

#[test]
fn every_protocol_has_the_same_limits() {
    let room = Room::new();
    for protocol in ["board", "manchester", "kgp"] {
        let game = room.game(&format!("{protocol}:./s spin MIN"), "random", &["--budget", "0.1"]);
        game.forfeited("MIN", "cpu", &["budget of 0.1 s"]);
    }
}

#[test]
fn a_move_that_takes_too_long_is_named() {
    let room = room_with_players();
    room.add_script("dozes", "echo 2; sleep 20");
    let limit = ["--move-time", "0.3"];
    room.game("./dozes", "random", &limit).forfeited("MIN", "move_time", &["over move 2", "limit of 0.3 s"]);
    room.game("./s spin", "random", &limit).forfeited("MIN", "move_time", &["over move 1"]);
    room.game("kgp:./kgp mute", "random", &limit).forfeited("MIN", "move_time", &["over move 1"]);
    room.game("./s", "./s", &limit).scored();
}
