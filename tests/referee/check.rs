//! `referee check`.

use serde_json::Value;

use crate::harness::{Room, assert_says};

/// A board on which `perfect` costs nothing.
const SMALL: [&str; 6] = ["--bowls", "4", "--stones", "3", "--silence", "0.3"];

fn check(room: &Room, args: &[&str]) -> Value {
    room.run(room.referee(&["check", "--json"]).args(SMALL).args(args)).json()
}

/// The names of the checks with this status.
fn with_status<'a>(findings: &'a Value, status: &str) -> Vec<&'a str> {
    let checks = findings["checks"].as_array().unwrap().iter();
    checks.filter(|check| check["status"] == status).map(|check| check["name"].as_str().unwrap()).collect()
}

#[test]
fn a_sound_player_is_led_through_every_corner_and_its_rule_is_found() {
    let room = Room::new();
    for rule in ["empty", "opposite"] {
        let findings = check(&room, &[&format!("./s {rule}")]);
        assert_eq!((findings["fit"].as_bool(), findings["capture"].as_str()), (Some(true), Some(rule)));
        assert_eq!(with_status(&findings, "ok").len(), 8, "{findings}");
    }
}

#[test]
fn the_courses_rule_counts_once_it_is_named() {
    let room = Room::new();
    let deaf = check(&room, &["./s opposite", "--capture", "empty"]);
    assert!(
        deaf["fit"] == false
            && deaf["capture"] == "opposite"
            && with_status(&deaf, "failed").contains(&"capture")
    );
    // This one reads KALAH_CAPTURE, which a course's referee does not set.
    let attentive = check(&room, &["./s", "--capture", "opposite"]);
    assert!(attentive["fit"] == true && with_status(&attentive, "warning") == ["capture"], "{attentive}");
}

#[test]
fn each_fault_fails_its_own_check() {
    let room = Room::new();
    let cases = [
        ("from-zero", "moves"),
        ("prompt", "stdout"),
        ("no-flush", "flushing"),
        ("fear-laps", "exit"),
        ("spin", "cpu"),
    ];
    for (habit, failed) in cases {
        let findings = check(&room, &[&format!("./s {habit}"), "--budget", "0.1"]);
        assert!(findings["fit"] == false && with_status(&findings, "failed") == [failed], "{findings}");
    }
}

#[test]
fn bad_manners_are_warnings() {
    let room = Room::new();
    for (habit, warned) in [("farewell", "stdout"), ("sulk", "exit")] {
        let findings = check(&room, &[&format!("./s {habit}")]);
        assert!(findings["fit"] == true && with_status(&findings, "warning") == [warned], "{findings}");
    }
}

#[test]
fn a_folder_is_checked_in_order_and_in_copies() {
    let room = Room::new();
    room.add_script("class/ann/player", "echo >timing; exec ./real \"$@\"");
    room.add_player("class/ann/real");
    room.add_player("class/bob");
    room.write("class/cat/player.c", "");
    room.write("class/notes.txt", "");
    room.write("class/run/tournament.lock", "");
    room.write("scratch/keep", "");
    let run = room.run(room.referee(&["check", "class"]).args(SMALL).env("TMPDIR", room.path("scratch")));
    let headings: Vec<&str> =
        run.succeeded().lines().filter(|line| !line.is_empty() && !line.starts_with(' ')).collect();
    let expected = ["class/ann: fit", "class/bob: fit", "class/cat: NOT fit", "2 of 3 players are fit"];
    assert_eq!(
        headings.iter().map(|line| line.split(" to hand in").next().unwrap()).collect::<Vec<_>>(),
        expected
    );
    assert_says(&run.stdout, &["player: no such file"]);
    assert!(!room.path("class/ann/timing").exists());
    assert_eq!(std::fs::read_dir(room.path("scratch")).unwrap().count(), 1);
}

#[test]
fn a_folder_with_just_a_player_is_one_submission() {
    let room = Room::new();
    room.add_script("mine/player", "exec lib/real \"$@\"");
    room.add_player("mine/lib/real");
    let findings = check(&room, &["mine"]);
    assert!(findings["player"] == "mine" && findings["fit"] == true, "{findings}");
}

#[test]
fn what_is_no_program_is_refused() {
    let room = Room::new();
    room.write("empty/notes.txt", "");
    for (player, why) in
        [("./absent", "./absent"), ("random", "no program"), ("empty", "holds no executable")]
    {
        room.run(&mut room.referee(&["check", player])).refused(&[why]);
    }
}

#[test]
fn strict_fails_for_an_unfit_player_only() {
    let room = Room::new();
    for (player, status) in [("./s", 0), ("./s sulk", 0), ("./s prompt", 1)] {
        let run = room.run(room.referee(&["check", player, "--strict", "--games", "0"]).args(SMALL));
        assert_eq!(run.code, Some(status), "{run:?}");
    }
}

#[test]
fn source_and_toml_files_are_checked_as_a_tournament_takes_them() {
    let room = Room::new();
    room.write("rules.c", include_str!("scripted.c").replace("int main(", "int play_game("));
    room.write("rules.h", "int play_game(int, char **);");
    room.write(
        "player.c",
        "#include \"rules.h\"\nint main(int n, char **words) { return play_game(n, words); }",
    );
    room.write("unrelated.c", "not C");
    assert_eq!(check(&room, &["player.c", "--games", "0"])["fit"], true);
    room.write(
        "class.toml",
        "[[player]]\nname = 'chatty'\ncommand = './s prompt'\n[[player]]\ncommand = 'random'",
    );
    let findings = check(&room, &["class.toml"]);
    assert!(findings["player"] == "chatty" && findings["reason"] == "bad_output", "{findings}");
}

#[test]
fn gradescope_gets_results_whatever_was_handed_in() {
    let room = Room::new();
    room.add_player("good/player");
    room.write("broken/player.c", "int main() { oops }");
    room.write("essay/a.txt", "");
    for (folder, score, is_held, words) in
        [("good", 5.0, false, "all legal"), ("broken", 0.0, false, "oops"), ("essay", 0.0, true, "a.txt")]
    {
        check(
            &room,
            &[folder, "--build", "auto", "--games", "0", "--gradescope", "results.json", "--points", "5"],
        );
        let results: Value = serde_json::from_str(&room.read("results.json")).unwrap();
        let has_failure = results["tests"].as_array().unwrap().iter().any(|test| test["status"] == "failed");
        assert!(results["score"] == score && has_failure == (folder == "broken"), "{results}");
        assert_eq!(results["extra_data"]["held"], is_held);
        assert_says(&results.to_string(), &[words]);
    }
}

#[test]
fn a_player_of_any_protocol_is_checked() {
    let room = Room::new();
    let players = [
        ("board", include_str!("players/board.bash")),
        ("manchester", include_str!("players/manchester.bash")),
        ("kgp", include_str!("players/kgp.bash")),
    ];
    for (protocol, script) in players {
        room.add_executable("mine/player", script);
        let findings = check(&room, &["mine", "--protocol", protocol, "--pie", "--games", "1"]);
        assert!(findings["fit"] == true && findings["capture"] == "either", "{findings}");
    }
}

#[test]
fn the_failed_game_of_another_protocol_has_that_protocols_input() {
    let room = Room::new();
    for (protocol, line, first) in
        [("board", "0", "3 3 3 3 0 3 3 3 3 0 MIN\n"), ("manchester", "MOVE\\;1", "START;South\nCHANGE;1;")]
    {
        room.add_script("stuck", &format!("while read -r line; do echo {line}; done"));
        let findings = check(&room, &[&format!("{protocol}:./stuck")]);
        assert!(findings["fit"] == false && findings["mistakes"] == serde_json::json!([]), "{findings}");
        assert!(room.read(findings["failed_game"]["input"].as_str().unwrap()).starts_with(first));
    }
}
