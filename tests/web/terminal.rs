//! `referee human …`, piped.

use std::{fs, path::Path};

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::programs::{PLAYER, REFEREE, fickle, with_sample};

/// The result, and all that the person saw.
fn play(folder: impl AsRef<Path>, args: &[&str], typed: impl Into<Vec<u8>>) -> (Value, String) {
    let mut command = Command::new(REFEREE);
    let run = command.args(args).arg("--json").current_dir(folder).write_stdin(typed).assert().success();
    let output = run.get_output();
    (serde_json::from_slice(&output.stdout).unwrap(), String::from_utf8(output.stderr.clone()).unwrap())
}

/// Tries every place again and again, so that most lines are slips and some move is always made.
fn every_bowl() -> String {
    (0..14).cycle().take(1400).map(|bowl| format!("{bowl}\n")).collect()
}

#[test]
fn a_person_plays_either_side_or_both_to_the_end() {
    let folder = with_sample();
    for players in [["human", "./sample"], ["./sample", "human"], ["level:2", "human"], ["human", "human"]] {
        let (result, seen) = play(&folder, &players, every_bowl());
        assert_eq!(result["reason"], "score", "{players:?}");
        assert!(!seen.contains('\x1b'));
    }
}

#[test]
fn piped_moves_may_end_their_lines_in_any_way() {
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(
            play(".", &["human", "human"], ["2", "5", "8", ""].join(end)).0["moves"],
            json!([2, 5, 8])
        );
    }
}

#[test]
fn a_finished_game_gives_the_command_that_reviews_it() {
    let args = ["human", "random", "--bowls", "3", "--stones", "2", "--capture", "opposite"];
    let (result, seen) = play(".", &args, every_bowl());
    let command = seen.lines().find_map(|line| line.strip_prefix("  referee ")).unwrap();
    let review = Command::new(REFEREE).args(shlex::split(command).unwrap()).arg("--json").assert().success();
    let review: Value = serde_json::from_slice(&review.get_output().stdout).unwrap();
    let moves: Value =
        review["moves"].as_array().unwrap().iter().map(|judged| judged["move"].clone()).collect();
    assert_eq!([&moves, &review["capture"]], [&result["moves"], &json!("opposite")]);
}

#[test]
fn a_slip_is_named_and_asked_again() {
    let typed = b"6\n9\n99\n-1\n\x1b[2J\xff\nundo\nredo\nsave no/such/folder\n2\n2\nquit\n5\n";
    let (result, seen) = play(".", &["human", "human"], typed);
    assert_eq!((&result["moves"], &result["winner"]), (&json!([2]), &Value::Null));
    for words in [
        "6 is a kalah",
        "bowl 9 is MAX's",
        "there is no bowl 99",
        "\"-1\" is no bowl",
        "\\x1b[2J",
        "nothing to undo",
        "nothing to redo",
        "cannot write no/such/folder",
        "1. MIN plays 2 and moves again",
        "bowl 2 is empty",
    ] {
        assert!(seen.contains(words), "{words} in {seen}");
    }
}

#[test]
fn the_board_shows_each_bowl_under_its_number() {
    let (_, seen) = play(".", &["human", "random", "--position", "1 2 30 4 5 100 MIN"], "");
    let board = "
       MAX: random
         [4]   [3]
+-----+-----+-----+-----+
| MAX |   5 |   4 |     |
| 100 +-----+-----+  30 |
|     |   1 |   2 | MIN |
+-----+-----+-----+-----+
         [0]   [1]
       MIN: human
";
    assert!(seen.contains(board), "{seen}");
}

#[test]
fn the_hint_gives_the_published_value() {
    let (_, seen) = play(".", &["human", "random", "--bowls", "4", "--stones", "3"], "hint\n");
    let best = seen.split("Hint: play ").nth(1).unwrap().chars().next().unwrap();
    assert!(seen.contains(&format!("bowl  {best}: +8 (proven)")), "{seen}");
}

#[test]
fn undo_and_redo_work_against_every_kind_of_player() {
    let folder = with_sample();
    let player = format!("'{PLAYER}' --level 1");
    for opponent in ["./sample", &player, "level:1"] {
        let moves = |typed: &str| play(&folder, &["human", opponent], typed).0["moves"].clone();
        assert_eq!(moves("0\nundo\n"), json!([]));
        let typed =
            format!("0\n4\nsave before\nundo\nundo\nredo\nredo\nsave after\nundo\n5\n{}", every_bowl());
        let (result, seen) = play(&folder, &["human", opponent], typed);
        assert_eq!(result["reason"], "score", "{opponent}");
        assert!(!seen.contains("chose differently"), "{opponent}");
        let saved = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(saved("before"), saved("after"));
    }
}

#[test]
fn a_program_that_strays_after_an_undo_does_not_forfeit() {
    let folder = TempDir::new().unwrap();
    let (result, seen) = play(&folder, &["human", fickle(&folder)], "0\n4\nundo\n3\n");
    assert!(seen.contains("chose differently at move 2"), "{seen}");
    assert_eq!((&result["moves"], &result["reason"]), (&json!([0, 8]), &Value::Null));
}

#[test]
fn a_program_still_forfeits() {
    let (result, _) = play(".", &["human", "sh -c 'read move; echo 13'"], "0\n");
    assert_eq!((&result["winner"], &result["reason"]), (&json!("MIN"), &json!("illegal_move")));
}

#[test]
fn save_overwrites_nothing_unasked_and_its_record_can_be_reviewed() {
    let folder = TempDir::new().unwrap();
    play(&folder, &["human", "human", "--bowls", "3", "--stones", "2"], "1\nsave\n0\nsave\n");
    for (file, moves) in [("kalah-1.json", json!([1])), ("kalah-2.json", json!([1, 0]))] {
        let record: Value = serde_json::from_slice(&fs::read(folder.path().join(file)).unwrap()).unwrap();
        assert_eq!(record["moves"], moves);
        Command::new(REFEREE).args(["review", file]).current_dir(&folder).assert().success();
    }
}

#[test]
fn what_was_undone_is_saved_as_a_variation_and_can_be_reviewed() {
    let folder = TempDir::new().unwrap();
    let args = ["human", "human", "--bowls", "3", "--stones", "2", "--record", "game.json"];
    let (result, seen) = play(&folder, &args, "1\n0\nundo\nundo\nsave early\n2\nundo\n1\nredo\n");
    assert!(seen.contains("Saved early: 0 moves, and what was undone as 1 variation."), "{seen}");
    let record: Value = fs::read_to_string(folder.path().join("game.json")).unwrap().parse().unwrap();
    assert_eq!(
        json!([result["moves"], record["moves"], record["variations"][0]["moves"]]),
        json!([[1, 0], [1, 0], [2]])
    );

    let review = |args: &[&str]| {
        Command::new(REFEREE).args(["review", "game.json"]).args(args).current_dir(&folder).output()
    };
    let says = |args: &[&str], words: &str| {
        let output = review(args).unwrap();
        assert!(
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap().contains(words),
            "{words}"
        );
    };
    says(&[], "The record also holds 1 variation;");
    says(
        &["--variation", "1"],
        "So far the last to change the outcome is move 1: MIN sowed bowl 2 in place of bowl 1",
    );
    says(&["--variation", "2"], "it holds 1 variation");
}
