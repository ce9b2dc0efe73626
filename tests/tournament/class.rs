//! What holds for a class when no option is given: its capture rule, its seed, its students and its sandbox.

use serde_json::Value;

use crate::support::*;

const QUICK: &str = "--against random --silence 1 --out run";

/// A player that follows `rule` whatever it is told.
fn submit(desk: &Desk, name: &str, rule: &str) {
    desk.player_after(&format!("class/{name}"), 2, &format!("export KALAH_CAPTURE={rule}"));
}

fn manifest(desk: &Desk, run: &str) -> Value {
    serde_json::from_str(&desk.read(&format!("{run}/tournament.json"))).unwrap()
}

#[test]
fn a_class_plays_by_its_own_capture_rule_and_the_run_keeps_it() {
    let desk = Desk::new();
    ["a", "b", "c"].iter().for_each(|name| submit(&desk, name, "opposite"));
    submit(&desk, "odd", "empty");
    let said = desk.ok(&format!("tournament class {QUICK}"));
    assert_has(
        &said.stderr,
        "Capture rule: opposite, as 3 of the 4 that showed a rule play it. These follow empty: odd.",
    );
    assert!(desk.games("run").iter().all(|game| game["record"]["capture"] == "opposite"));

    ["a", "b", "c"].iter().for_each(|name| submit(&desk, name, "empty"));
    desk.ok(&format!("tournament class {QUICK} --update"));
    assert_eq!(manifest(&desk, "run")["game"]["capture"], "opposite");
}

#[test]
fn a_split_class_is_asked_about_unless_a_rule_is_named() {
    let desk = Desk::new();
    for (name, rule) in [("a", "opposite"), ("b", "opposite"), ("c", "empty")] {
        submit(&desk, name, rule);
    }
    desk.refuses(&format!("tournament class {QUICK}"), "opposite: 2 (a, b)\n  empty: 1 (c)");
    assert!(desk.games("run").is_empty());
    said(
        desk.command(&format!("tournament class {QUICK}")).env("KALAH_CAPTURE", "Opposite").output().unwrap(),
        0,
    );
    assert_eq!(manifest(&desk, "run")["game"]["capture"], "opposite");
}

#[test]
fn a_graded_run_draws_a_seed_and_keeps_it_from_its_players() {
    let desk = Desk::new();
    desk.player_after("a", 1, "{ env; echo \"$@\"; } >&2");
    let command = "tournament a --capture empty --stones 2 --grade --grade-games 12 --effort 0.001";
    let seeds = ["one", "two"].map(|run| {
        desk.ok(&format!("{command} --logs {run}-logs --out {run}"));
        manifest(&desk, run)["marking"]["seed"].to_string()
    });
    assert_ne!(seeds[0], seeds[1]);
    assert_has(&desk.ok(&format!("{command} --out one")).stderr, "No games to play");
    assert_eq!(manifest(&desk, "one")["marking"]["seed"].to_string(), seeds[0]);
    let mut grep = std::process::Command::new("grep");
    grep.args(["-r", &seeds[0], "one-logs", "one/feedback", "one/public.html"]).current_dir(desk.path(""));
    said(grep.output().unwrap(), 1);

    let marks = |run: &str| results(&desk.json(&format!("report {run}")))[0]["grade"]["mark"].clone();
    desk.ok(&format!("{command} --seed {} --out again", seeds[0]));
    assert_eq!(marks("again"), marks("one"));
}

#[test]
fn a_student_keeps_her_games_when_a_namesake_comes_or_her_name_changes() {
    let desk = Desk::new();
    desk.player("class/ann_1_11_player", 1);
    desk.write("class/ann_1_12_notes.txt", "");
    let command = format!("tournament class --capture empty --update {QUICK}");
    desk.ok(&command);
    desk.player("class/ann_2_21_player", 2);
    assert_eq!(sorted_names(&desk.json(&command)), ["ann", "ann (2)", "random"]);
    for file in ["11_player", "12_notes.txt"] {
        std::fs::rename(desk.path(&format!("class/ann_1_{file}")), desk.path(&format!("class/lee_1_{file}")))
            .unwrap();
    }
    assert_eq!(row(&desk.json(&command), "ann")["students"][0]["name"], "lee");
    desk.assert_each_once("run", 4);
    desk.ok(&format!("{command} --replay 2"));
    desk.assert_each_once("run", 6);
}

#[test]
fn a_held_entry_has_no_games_in_any_format() {
    let desk = Desk::new();
    (1..=3).for_each(|id| desk.player(&format!("class/S{id}_{id}_assignsubmission_file/player"), id));
    desk.write("class/Held_9_assignsubmission_file/work.rar", b"Rar!\x1a\x07\x01\x00");
    for (format, games) in [("round-robin", 6), ("swiss --rounds 1", 4), ("gauntlet --against random", 6)] {
        let run = &format[..5];
        let report = desk.json(&format!("tournament class --capture empty --format {format} --out {run}"));
        assert_eq!(
            [&report["games"], &report["games_left"], &row(&report, "Held")["games"]],
            [games, 0, 0],
            "{format}"
        );
    }
}

#[test]
fn other_peoples_programs_need_the_sandbox_and_ones_own_does_not() {
    let desk = Desk::new();
    desk.class(2);
    ["a.c", "b.c"].iter().for_each(|file| desk.write(file, "int main(void) { return 0; }"));
    let without_bubblewrap = |arguments: &str, status| {
        let mut command = desk.command(arguments);
        said(
            command.env_remove("KALAH_NO_SANDBOX").env("PATH", desk.path("nowhere")).output().unwrap(),
            status,
        )
    };
    for arguments in [
        "tournament class --out run",
        "tournament class/d1 class/d2 --grade --out run",
        "tournament a.c b.c --out run",
        "tournament random --against class --out run",
        "check class",
        "tune --player level:{n} --param n=1 --against class",
    ] {
        let refusal = without_bubblewrap(arguments, 2).stderr;
        assert!(refusal.contains("bubblewrap") && refusal.contains("--no-sandbox"), "{arguments}: {refusal}");
    }
    for arguments in [
        "class/d1 class/d2",
        "tournament class/d1 class/d2 --out own",
        "tournament class --capture empty --no-sandbox --out run",
    ] {
        without_bubblewrap(arguments, 0);
    }
}

#[test]
fn copies_and_the_unchanged_starter_are_listed_for_the_instructor_alone() {
    let desk = Desk::new();
    let code = |pick: &str| {
        format!(
            "import sys\nfor line in sys.stdin:\n    words = line.split()\n    first = 3 * (words[-1] == 'MAX')\n    \
             print({pick}(at for at in (first, first + 1) if words[at] != '0'), flush=True)\n"
        )
    };
    desk.write("starter/player.py", code("next"));
    desk.write("class/Ann/player.py", code("max"));
    desk.write("class/Bob/bot.py", format!("# By Bob\n\n{}", code("max ")).replace('\n', "\r\n"));
    desk.write("class/Cy/player.py", code("min"));
    desk.write("class/Di/player.py", code("next"));
    let report =
        desk.json("tournament class --build auto --starter starter --protocol board --bowls 2 --out run");
    let copies = serde_json::json!([
        {"names": ["Di"], "is_starter": true},
        {"names": ["Ann", "Bob"], "is_starter": false},
    ]);
    assert_eq!(report["copies"], copies);
    assert_has(&desk.read("run/report.html"), "Same source");
    assert!(!desk.read("run/public.html").contains("Same source"));
}
