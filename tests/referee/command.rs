//! The command line of a single game.

use serde_json::json;

use crate::harness::{Room, assert_says};

#[test]
fn a_game_is_shown_move_by_move_and_then_summed_up() {
    let room = Room::new();
    room.add_player("evil\x1b[2J");
    let run = room.run(&mut room.referee(&["evil\x1b[2J", "level:1", "--bowls", "1", "--stones", "1"]));
    let shown =
        ["1. MIN plays 0 (", "[  1]     [  1]", "Draw between MIN (evil\\x1b[2J) and MAX (level:1)", "CPU:"];
    assert_says(run.succeeded(), &shown);
    let run = room.run(&mut room.referee(&["./s exit 3", "./s"]));
    assert_says(
        run.succeeded(),
        &["status 3", "Winner: MAX (./s), by forfeit (crash)", "Kalahs: MIN 0, MAX 0"],
    );
}

#[test]
fn json_has_the_promised_keys() {
    let game = Room::new().game("./s", "./s", &["--bowls", "2", "--stones", "1"]).0;
    assert_eq!(
        [&game["winner"], &game["kalahs"], &game["moves"]],
        [&json!("MIN"), &json!([3, 1]), &json!([1, 0])]
    );
    assert!(game["cpu"]["MIN"].as_f64() > Some(0.0) && game["cpu"]["MAX"].is_f64());
}

#[test]
fn the_seed_decides_a_built_in_game() {
    let room = Room::new();
    let moves = |seed| room.game("random", "random", &["--seed", seed]).0["moves"].clone();
    assert_eq!(moves("1"), moves("1"));
    assert_ne!(moves("1"), moves("2"));
}

#[test]
fn players_are_told_exactly_the_rules_in_force() {
    let room = Room::new();
    let told = "echo $KALAH_BOWLS $KALAH_STONES $KALAH_CAPTURE $KALAH_BUDGET \
                ${KALAH_POSITION-none} ${KALAH_MEMORY-none} $KALAH_LEVEL \"$@\" >&2";
    room.add_script("tell", told);
    let variables = |options: &[&str]| {
        let mut command =
            room.game_command("./tell 'a b' $HOME", "random", &[options, &["--logs", "logs"]].concat());
        command.envs([("KALAH_BOWLS", "3"), ("KALAH_POSITION", "stale"), ("KALAH_LEVEL", "7")]);
        room.run(command.env_remove("KALAH_MEMORY")).game();
        room.read("logs/MIN.log")
    };
    assert_eq!(variables(&[]), "6 4 empty 120 none none 7 a b $HOME MIN\n");
    let options =
        ["--position", "1 2 0 3 4 0 MIN", "--capture", "opposite", "--budget", "1.5", "--memory", "100"];
    assert_eq!(variables(&options), "2 4 opposite 1.5 1 2 0 3 4 0 MIN 100 7 a b $HOME MIN\n");
}

#[test]
fn a_subcommand_is_never_taken_for_a_player() {
    let room = Room::new();
    room.add_player("help");
    room.add_player("check");
    assert_says(
        room.run(&mut room.referee(&["help", "check"])).succeeded(),
        &["Say whether players are fit"],
    );
    assert_says(room.run(&mut room.referee(&["check", "./s", "--bowls", "1"])).succeeded(), &["./s: fit"]);
    room.game("./help", "./check", &[]).scored();
}

#[test]
fn a_wrong_call_is_refused_before_any_game() {
    let room = Room::new();
    let cases: [(&[&str], &str); 12] = [
        (&["./s"], "MAX_PLAYER"),
        (&["./s", ""], "it is empty"),
        (&["./s", "level:11"], "level:1 to level:10"),
        (&["./s", "depth:13"], "depth:1 to depth:12"),
        (&["./s", "it's"], "a quote is left open"),
        (&["./s", "./s", "--bowls", "17"], "1 to 16 bowls"),
        (&["./s", "./s", "--stones", "84"], "at most 1000"),
        (&["./s", "./s", "--budget", "NaN"], "expected seconds"),
        (&["./s", "./s", "--silence", "0"], "expected seconds"),
        (&["./s", "./s", "--position", "0 3 1 0 MIN"], "already over"),
        (&["./s", "./s", "--record", "no/such/game.json"], "cannot write no/such/game.json"),
        (&["./s", "./s", "--logs", "s"], "s/MIN.log"),
    ];
    for (args, why) in cases {
        room.run(&mut room.referee(args)).refused(&[why]);
    }
}

#[test]
fn a_closed_stdout_costs_neither_a_panic_nor_the_record() {
    let room = Room::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = room.run(room.referee(&["./s", "random", "--record", "game.json"]).stdout(writer));
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
    assert_says(&room.read("game.json"), &["\"reason\": \"score\""]);
}

#[test]
fn without_a_working_sandbox_no_player_runs() {
    let room = Room::new();
    room.add_script("mark", ": >ran");
    room.add_script("broken/bwrap", "echo 'bwrap: No permissions to create a new namespace' >&2; exit 1");
    room.add_script("killed/bwrap", "exit 137");
    std::fs::set_permissions(room.path(""), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    for (path, why) in [
        ("nothing", "needs bubblewrap"),
        ("broken", "No permissions to create a new namespace"),
        ("killed", "the sandbox does not work here"),
    ] {
        room.run(room.referee(&["./mark", "random", "--sandbox"]).env("PATH", room.path(path)))
            .refused(&[why]);
        assert!(!room.path("ran").exists());
    }
}
