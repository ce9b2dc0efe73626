//! Each row of the table of verdicts in docs/referee.md.

use crate::harness::{Room, assert_says, is_sandboxed};

#[test]
fn every_way_of_writing_a_move_plays_the_same_game() {
    let room = Room::new();
    let plain = room.game("./s", "./s", &[]);
    for habit in ["crlf", "padded", "zeros", "split", "batch", "no-last-newline"] {
        let player = format!("./s {habit}");
        assert_eq!(room.game(&player, &player, &[]).scored().0["moves"], plain.0["moves"], "{habit}");
    }
}

#[test]
fn stderr_is_no_move_and_is_kept_capped() {
    let room = Room::new();
    room.game("./s loud", "./s", &[]).scored();
    room.game("./s", "./s loud", &["--logs", "logs/deep"]).scored();
    let log = room.read("logs/deep/MAX.log");
    assert!(log.starts_with("3\nfirst words\n") && log.ends_with("\nlast words\n") && log.len() <= 1 << 20);
    assert_says(&log, &["bytes left out]"]);
    assert_eq!(room.read("logs/deep/MIN.log"), "");
}

#[test]
fn a_player_may_leave_after_its_last_move() {
    // MIN's one move passes the turn, and MAX ends the game with three of its own.
    let room = Room::new();
    room.add_script("gone", "echo 0");
    room.add_script("slow", "sleep 0.2; printf '6\\n5\\n6'");
    let game = room.game("./gone", "./slow", &["--position", "1 1 0 0 0 2 1 0 MIN"]);
    assert_eq!(game.scored().0["moves"], serde_json::json!([0, 6, 5, 6]));
}

#[test]
fn a_last_move_needs_no_newline_though_a_child_keeps_stdout_open() {
    let room = Room::new();
    room.add_script("parent", "sleep 20 & printf 0");
    room.game("./parent", "./s", &["--bowls", "1", "--stones", "1"]).scored();
}

#[test]
fn the_score_stands_whatever_follows_the_game() {
    let room = Room::new();
    room.game("./s farewell", "./s sulk", &[]).scored();
    room.game("./s linger", "./s spin-after", &["--budget", "0.3"]).scored();
}

#[test]
fn a_player_has_a_moment_for_its_files_and_no_more() {
    let room = Room::new();
    room.game("./s slow-file 0.1", "./s slow-file 20", &["--logs", "logs"]).scored();
    assert_eq!([room.read("logs/MIN.log"), room.read("logs/MAX.log")], ["written\n", ""]);
    assert_eq!(room.path("written").exists(), !is_sandboxed());
}

#[test]
fn a_player_may_be_any_file_or_command() {
    let room = Room::new();
    room.add_player("my players/it's mine");
    room.add_player("tune");
    room.add_script("wrapped/run", "\"${0%/*}/real\" \"$@\"");
    room.add_player("wrapped/real");
    room.write("plain.sh", "exec ./s \"$@\"\n");
    for player in [
        "my players/it's mine",
        "\"my players/it's mine\" crlf",
        "s",
        "s crlf",
        "./tune",
        "wrapped/run",
        "sh plain.sh",
    ] {
        room.game(player, "random", &[]).scored();
    }
}

#[test]
fn a_player_that_is_gone_when_its_move_is_due_has_crashed() {
    let room = Room::new();
    let segfault = ["signal 11 (SIGSEGV)", "early\n  \\x1b[31mlast words"];
    room.game("./s", "./s segfault", &[]).forfeited("MAX", "crash", &segfault);
    room.game("./s exit 7", "./s", &[]).forfeited("MIN", "crash", &["status 7", "last words"]);
    // The referee writes MIN's moves to a pipe that nobody reads.
    room.game("./s nap 0.1", "./s quit-after 0", &[]).forfeited("MAX", "crash", &["status 0"]);
    room.game("./s quit-after 3", "./s", &[]).forfeited("MIN", "crash", &["status 0"]);
}

#[test]
fn closing_stdout_or_leaving_it_to_a_child_is_a_crash() {
    let room = Room::new();
    room.game("./s close", "./s", &[]).forfeited("MIN", "crash", &["closed its stdout"]);
    room.game("./s exit-leaving-child", "./s", &[]).forfeited("MIN", "crash", &["status 3"]);
}

#[test]
fn an_illegal_move_is_shown_with_the_board_and_the_legal_moves() {
    let room = Room::new();
    room.add_script("say", "printf '%s\\n' $1");
    let cases = [
        ("'2 2'", "bowl 2 is empty; the legal moves were 0 1 3 4 5"),
        ("8", "bowl 8 is MAX's"),
        ("6", "6 is a kalah"),
        ("13", "13 is a kalah"),
        ("14", "there is no bowl 14"),
        ("-1", "played -1, but there is no such bowl"),
        ("4294967298", "played 4294967298"),
        ("99999999999999999999999999", "there is no such bowl"),
    ];
    for (moves, why) in cases {
        let game = room.game(&format!("./say {moves}"), "./s", &[]);
        assert!(
            !game.forfeited("MIN", "illegal_move", &[why, "(  4)(  4)"]).detail().contains("Hint"),
            "{moves}"
        );
    }
    room.game("./s", "./s from-zero", &[]).forfeited("MAX", "illegal_move", &["numbered 7-12, not 0-5"]);
}

#[test]
fn what_is_no_move_is_bad_output_at_once() {
    let room = Room::new();
    let cases = [
        ("prompt", "\"Your move: \""),
        ("board", "\"4 4 4 4 4 4\""),
        ("binary", r#""\x00\xff\x1b[2J""#),
        ("endless-digits", "a line without end, \"1111"),
        ("endless-blanks", "nothing but blank space"),
    ];
    for (habit, shown) in cases {
        let game = room.game("./s", &format!("./s {habit}"), &[]);
        assert!(game.forfeited("MAX", "bad_output", &[shown]).detail().len() < 400);
    }
}

#[test]
fn a_player_that_does_nothing_is_silent() {
    let room = Room::new();
    let short = ["--silence", "0.3"];
    room.game("./s", "./s no-flush", &short).forfeited("MAX", "silence", &["Flush stdout"]);
    room.game("./s no-newline", "./s", &short).forfeited("MIN", "silence", &["\"5\" with no newline"]);
    assert!(
        !room
            .game("./s sleep", "./s", &short)
            .forfeited("MIN", "silence", &["0.3 s"])
            .detail()
            .contains("Hint")
    );
}

#[test]
fn a_player_that_trickles_meets_the_wall_limit() {
    let game = Room::new().game("./s trickle", "./s", &["--silence", "0.25", "--budget", "0.25"]);
    game.forfeited("MIN", "silence", &["wall limit of 1.5 s"]);
}

#[test]
fn a_player_that_spins_runs_out_of_cpu() {
    let room = Room::new();
    room.add_script("wrapper", "./s spin \"$@\"; exit");
    for player in ["./s spin", "./wrapper", "./s spin-escaped"] {
        room.game(player, "random", &["--budget", "0.1"]).forfeited("MIN", "cpu", &["budget of 0.1 s"]);
    }
}

#[test]
fn a_player_that_allocates_runs_out_of_memory() {
    let room = Room::new();
    for habit in ["allocate", "allocate-in-children", "allocate-headless"] {
        let game = room.game("./s", &format!("./s {habit} 48"), &["--memory", "24"]);
        game.forfeited("MAX", "memory", &["limit of 24 MiB"]);
    }
}

#[test]
fn a_player_of_the_other_capture_rule_is_told_so() {
    let room = Room::new();
    let mut forfeits = 0;
    for seed in 0..8 {
        let (rule, other) = if seed % 2 == 0 { ("empty", "opposite") } else { ("opposite", "empty") };
        let (player, text) = (format!("./s {other}"), seed.to_string());
        let (min, max, side) =
            if seed < 4 { (&*player, "random", "MIN") } else { ("random", &*player, "MAX") };
        let game = room.game(min, max, &["--capture", rule, "--seed", &text, "--silence", "0.3"]);
        if game.0["reason"] != "score" {
            game.forfeited(side, game.0["reason"].as_str().unwrap(), &[&format!("--capture {other}")]);
            forfeits += 1;
        }
    }
    assert!(forfeits >= 5, "{forfeits}");
}

#[test]
fn a_player_that_cannot_start_makes_no_game() {
    let room = Room::new();
    room.write("source.c", "");
    room.write("folder/file", "");
    room.add_executable("windows", "#!/bin/sh\r\necho 0\r\n");
    room.add_executable("foreign", "#!/no/such/python\n");
    room.add_executable("headless", "echo 0\n");
    let cases = [
        ("./missing", "./missing: no such file"),
        ("no such/player", "no (in \"no such/player\"): no such file or command"),
        ("source.c", "source.c: it is source code"),
        ("./folder", "folder: it is a folder"),
        ("folder", "folder: it is a folder"),
        ("./windows", "CRLF"),
        ("./foreign", "/no/such/python, is missing"),
        ("./headless", "./headless: it is neither a program"),
    ];
    for (player, why) in cases {
        room.run(&mut room.game_command("./s", player, &["--record", "game.json"])).refused(&[why]);
        assert!(!room.path("game.json").exists());
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_java_player_plays_and_is_told_to_flush() {
    let room = Room::new();
    room.write("Player.java", include_str!("Player.java"));
    room.run(room.command("javac").arg("Player.java")).succeeded();
    let small = ["--position", "1 1 0 0 0 2 1 0 MIN", "--memory", "256", "--silence", "1"];
    room.add_script("max", "printf '6\\n5\\n6\\n'");
    room.game("java -cp . Player", "./max", &small).scored();
    room.game("java -cp . Player forgetful", "./max", &small).forfeited(
        "MIN",
        "silence",
        &["for 1 s", "Flush"],
    );
}
