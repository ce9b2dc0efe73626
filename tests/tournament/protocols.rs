//! Other courses' protocols, the pie rule and the clock for a move, in a tournament.

use serde_json::json;

use crate::support::*;

/// A TOML entry for the test player of `protocol`.
fn entry(name: &str, protocol: &str, habit: &str) -> String {
    let script = in_repository(&format!("tests/referee/players/{protocol}.bash"));
    format!(
        "[[player]]\nname = '{name}'\nprotocol = '{protocol}'\ncommand = \"bash '{}' {habit}\"\n",
        script.display()
    )
}

#[test]
fn openings_go_to_the_protocols_that_carry_a_board() {
    let desk = Desk::new();
    desk.write(
        "list.toml",
        ["board", "kgp", "manchester"].map(|protocol| entry(protocol, protocol, "")).concat(),
    );
    for (run, flag) in [("plain", ""), ("marked", "--takes-position all")] {
        assert_eq!(
            desk.json(&format!("tournament list.toml --openings --bowls 6 --stones 4 {flag} --out {run}"))["forfeits"],
            json!([])
        );
        desk.assert_each_once(run, 6);
        for game in desk.games(run) {
            let is_usual = game["record"]["start"] == "4 4 4 4 4 4 0 4 4 4 4 4 4 0 MIN";
            assert_eq!(is_usual, seats(&game).contains(&"manchester"), "{game}");
        }
    }
}

#[test]
fn after_a_swap_each_player_keeps_its_own_result_and_cpu() {
    let desk = Desk::new();
    desk.write("list.toml", entry("swapper", "manchester", "swap") + &entry("opener", "manchester", "4"));
    let report = desk.json("tournament list.toml --pie --out run");
    let games = desk.games("run");
    assert_eq!(games.iter().filter(|game| game["record"]["swapped"] == true).count(), 1);
    // It began one game as MIN, and swapped to MIN in the other.
    assert!(games.iter().all(|game| seats(game) == ["swapper", "opener"] && margin(game) != 0));
    assert_eq!(row(&report, "swapper")["margin"], games.iter().map(margin).sum::<i64>());
    for (name, side) in [("swapper", "MIN"), ("opener", "MAX")] {
        let cpu: f64 = games.iter().map(|game| game["record"]["cpu"][side].as_f64().unwrap()).sum();
        assert!((row(&report, name)["cpu"].as_f64().unwrap() - cpu).abs() < 0.0006);
    }
}

#[test]
fn a_forfeit_after_a_swap_is_its_makers() {
    let desk = Desk::new();
    desk.script(
        "quitter",
        "read start; test \"$start\" = 'START;North' && read move && echo SWAP; echo oops; cat >/dev/null",
    );
    desk.write(
        "list.toml",
        entry("sound", "manchester", "")
            + "[[player]]\nname = 'quitter'\nprotocol = 'manchester'\ncommand = './quitter'",
    );
    let report = desk.json("tournament list.toml --pie --out run");
    assert!(desk.games("run").iter().any(|game| game["record"]["swapped"] == true));
    assert_eq!([&row(&report, "sound")["forfeits"], &row(&report, "quitter")["forfeits"]], [0, 2]);
    assert_eq!(row(&report, "sound")["margin"], 2 * 98);
}

#[test]
fn a_slow_move_forfeits() {
    let desk = Desk::new();
    desk.script("slow", "exec sleep 20");
    let report = desk.json("tournament slow random --move-time 0.2 --out run");
    assert_eq!(
        [&report["forfeits"][0]["reason"], &report["forfeits"][0]["games"]],
        [&json!("move_time"), &json!(2)]
    );
}

/// Ids are stored, so none of these may change. The first is the first release's.
#[test]
fn a_later_option_changes_a_games_id_only_when_it_is_set() {
    let desk = Desk::new();
    let ids: Vec<String> = ["", "--pie", "--move-time 9", "--replay random"]
        .into_iter()
        .zip(["a", "b", "c", "a"])
        .map(|(option, run)| {
            desk.ok(&format!("tournament random level:1 --concurrency 1 {option} --out {run}"));
            desk.games(run).pop().unwrap()["id"].as_str().unwrap().to_owned()
        })
        .collect();
    assert_eq!(ids, ["559478ad199251f8", "0d35fe71f6049fcd", "4be86b652f82aae4", "b7c0262b4f027ad7"]);
}

#[test]
fn bth_clients_play_several_games_at_once_though_they_fix_the_port() {
    let desk = Desk::new();
    desk.write("list.toml", ["a", "b", "c"].map(|name| entry(name, "bth", name)).concat());
    assert_eq!(desk.json("tournament list.toml --concurrency 3 --out run")["forfeits"], json!([]));
    desk.assert_each_once("run", 6);
}

#[test]
fn a_wide_board_has_standings_marks_and_a_review() {
    let desk = Desk::new();
    let report = desk.json("tournament depth:2 random --bowls 10 --stones 1 --grade --grade-games 12 --seed 1 --effort 0.001 --out run");
    let mark = |name| row(&report, name)["grade"]["mark"].as_f64().unwrap();
    assert!(mark("depth:2") > mark("random"), "{report}");
    desk.ok("random level:2 --bowls 16 --stones 31 --record game.json");
    assert!(desk.json("review game.json --budget 0.0001")["moves"].as_array().unwrap().len() > 100);
}
