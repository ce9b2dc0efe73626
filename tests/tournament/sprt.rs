use std::collections::HashSet;

use kalah::{Position, Query, Settings, Solver};

use crate::support::*;

#[test]
fn a_test_stops_once_decided_however_many_games_run_at_once() {
    let desk = Desk::new();
    let command = "tournament level:4 random --sprt 0 100";
    let report = desk.json(&format!("{command} --concurrency 1 --out one"));
    let test = &report["sprt"];
    assert_eq!((&test["decision"], &test["end"]), (&"H1".into(), &"decided".into()));
    assert!(desk.games("one").len() < 200);
    assert_eq!(*test, desk.json(&format!("{command} --concurrency 6 --out six"))["sprt"]);
    assert_eq!(
        test["llr"],
        desk.json(&format!("stats {} --sprt 0 100", test["pairs"].to_string().replace(',', " ")))["llr"]
    );
    assert_has(&desk.ok(&format!("{command} --out one")).stderr, "No games to play");
    assert_eq!(desk.json("tournament random level:4 --sprt -50 50 --out reversed")["sprt"]["decision"], "H0");
}

#[test]
fn a_test_is_undecided_at_its_limit_or_when_games_only_repeat() {
    let desk = Desk::new();
    assert_has(
        &desk.ok("tournament random random --sprt 0 5 --rounds 5 --out a").stdout,
        "undecided at the limit",
    );
    desk.class(2);
    let shown = desk.ok("tournament class --sprt 0 5 --out b").stdout;
    assert_has(&shown, ": 1 distinct pair ");
    assert_has(&shown, "undecided: the games only repeat; try --against panel");
}

#[test]
fn deterministic_versions_are_compared_against_the_same_opponents() {
    let desk = Desk::new();
    desk.player("old", 1);
    desk.player("new", 6);
    let test = |players: &str, run: &str| {
        let command =
            format!("tournament {players} --sprt 0 100 --against random --against level:2 --out {run}");
        desk.json(&command)["sprt"].clone()
    };
    assert_eq!(test("new old", "better")["decision"], "H1");
    assert_eq!(test("old new", "worse")["decision"], "H0");
    // An opponent that treats both alike makes equal versions tie every pair.
    let same = test("old old", "same");
    assert_eq!([0, 1, 3, 4].map(|bin| same["pairs"][bin].clone()), [0; 4]);
    assert_eq!(same["decision"], "H0");
}

#[test]
fn the_panel_varies_its_games_and_treats_all_alike() {
    let desk = Desk::new();
    desk.player("old", 3);
    let report = desk.json("tournament old old --against panel --rounds 4 --out run");
    assert!(report["repeats"].as_u64().unwrap() <= 8, "{} of 96", report["repeats"]);
    assert_eq!(row(&report, "old")["margin"], row(&report, "old (2)")["margin"]);
    assert!(row(&report, "panel level:9")["cpu"].as_f64().unwrap() > 0.0);
    assert!(desk.games("run").iter().all(|game| !game.to_string().contains("human")));
}

#[test]
fn openings_are_paired_seeded_distinct_and_balanced() {
    let desk = Desk::new();
    let starts = |options: &str, run: &str| {
        desk.ok(&format!("tournament level:1 level:2 --bowls 4 --stones 2 --openings {options} --out {run}"));
        let mut games = desk.games(run);
        games.sort_by_key(|game| game["round"].as_u64());
        games
            .iter()
            .map(|game| game["record"]["start"].as_str().unwrap().parse().unwrap())
            .collect::<Vec<Position>>()
    };
    let all = starts("--rounds 20", "a");
    assert!(all.chunks(2).all(|pair| pair[0] == pair[1]));
    assert_eq!(all.iter().collect::<HashSet<_>>().len(), 20);
    let mut solver = Solver::new(&Settings::default()).unwrap();
    assert!(all.iter().all(|start| solver.solve(start, &Query::default()).worth.value.abs() <= 2));
    starts("--rounds 7", "b");
    assert_eq!(starts("--rounds 20", "b"), all);
    assert_ne!(starts("--rounds 20 --seed 1", "c"), all);
}

#[test]
fn openings_too_big_to_prove_do_not_depend_on_where_a_run_was_resumed() {
    let desk = Desk::new();
    let openings = |rounds: u32, run: &str| {
        desk.ok(&format!("tournament level:1 level:2 --openings --rounds {rounds} --out {run}"));
        serde_json::from_str::<serde_json::Value>(&desk.read(&format!("{run}/tournament.json"))).unwrap()["openings"].clone()
    };
    openings(3, "resumed");
    assert_eq!(openings(8, "resumed"), openings(8, "whole"));
    desk.assert_each_once("resumed", 16);
}

#[test]
fn only_players_marked_for_it_get_an_opening() {
    let desk = Desk::new();
    desk.script("marked", "echo \"$KALAH_POSITION\" >&2");
    desk.player("course", 2);
    desk.ok("tournament marked course level:1 --openings --takes-position ./marked --out run");
    for game in desk.games("run") {
        let start = game["record"]["start"].as_str().unwrap();
        assert_eq!(start == "4 4 4 4 4 4 0 4 4 4 4 4 4 0 MIN", seats(&game).contains(&"course"));
        if !seats(&game).contains(&"course") {
            assert_has(game["record"]["verdict"]["detail"].as_str().unwrap(), start);
        }
    }
}
