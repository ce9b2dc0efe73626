use std::{collections::HashMap, fs};

use kalah::{Capture, Position, Side};
use serde_json::Value;

use crate::support::*;

const SMALL: &str = "--bowls 4 --stones 2";

/// MIN's final margin, by plain minimax.
fn value(position: Position, known: &mut HashMap<Position, i32>) -> i32 {
    if let Some(&value) = known.get(&position) {
        return value;
    }
    let after = position
        .legal_moves()
        .into_iter()
        .map(|bowl| value(position.play(bowl, Capture::Empty).unwrap(), known));
    let best = if position.mover() == Side::Min { after.max() } else { after.min() };
    *known.entry(position).or_insert(best.unwrap_or(position.margin(Side::Min)))
}

/// What each of `name`'s moves lost.
fn losses(game: &Value, name: &str, known: &mut HashMap<Position, i32>) -> Vec<i32> {
    let mut position: Position = game["record"]["start"].as_str().unwrap().parse().unwrap();
    let mut losses = Vec::new();
    for bowl in game["record"]["moves"].as_array().unwrap() {
        let next = position.play(bowl.as_u64().unwrap() as usize, Capture::Empty).unwrap();
        if seats(game)[position.mover().index()] == name {
            losses.push((value(position, known) - value(next, known)).abs());
        }
        position = next;
    }
    losses
}

#[test]
fn a_mark_is_what_minimax_says_was_lost() {
    let desk = Desk::new();
    desk.write("list.toml", "[[player]]\nname = 'weak'\ncommand = 'random'");
    let grade =
        desk.json(&format!("tournament list.toml {SMALL} --grade --out run"))["standings"][0]["grade"]
            .clone();
    let known = &mut HashMap::new();
    let losses: Vec<i32> = desk.games("run").iter().flat_map(|game| losses(game, "weak", known)).collect();
    assert_eq!((&grade["games"], &grade["exact"]), (&12.into(), &true.into()));
    assert!(
        (grade["stones_lost"].as_f64().unwrap() - f64::from(losses.iter().sum::<i32>()) / 12.0).abs() < 0.006
    );

    let worst = &grade["worst_move"];
    let position: Position = worst["position"].as_str().unwrap().parse().unwrap();
    let mut after = |key: &str| {
        value(position.play(worst[key].as_u64().unwrap() as usize, Capture::Empty).unwrap(), known)
    };
    assert_eq!(worst["lost"], (after("best") - after("played")).abs());
    assert_eq!(worst["lost"], *losses.iter().max().unwrap());
}

#[test]
fn perfect_play_loses_nothing_and_a_forfeit_all_the_stones() {
    let desk = Desk::new();
    let ungraded = desk.json(&format!("tournament perfect ./missing {SMALL} --out run"));
    let report = desk.json("report run --grade");
    assert_eq!(row(&report, "perfect")["grade"]["stones_lost"], 0.0);
    assert_eq!(row(&report, "missing")["grade"]["stones_lost"], 16.0);
    assert_eq!(
        (&report["games"], &row(&report, "perfect")["margin"]),
        (&2.into(), &row(&ungraded, "perfect")["margin"])
    );
    assert_eq!(desk.json("report run"), report, "the marks are on file");
}

#[test]
fn a_position_is_solved_once_for_all_games_and_runs() {
    let desk = Desk::new();
    let solved = || {
        let files = fs::read_dir(desk.path("run/solved")).unwrap();
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap().lines().count()).sum::<usize>()
    };
    desk.ok(&format!("tournament level:3 {SMALL} --grade --concurrency 1 --out run"));
    let for_one = solved();
    let report = desk.json(&format!("tournament level:3 level:3 {SMALL} --update --out run"));
    assert_eq!(row(&report, "level:3")["grade"], row(&report, "level:3 (2)")["grade"]);
    assert!(for_one > 0 && solved() == for_one);
}

#[test]
fn a_player_that_has_changed_is_not_graded_in_its_old_name() {
    let desk = Desk::new();
    desk.class(2);
    desk.ok("tournament class --out run");
    desk.player("class/d1", 9);
    desk.refuses("report run --grade", "\"d1\" has changed");
}

#[test]
fn an_estimate_is_marked_and_never_blames_the_best_move() {
    let desk = Desk::new();
    let shown = desk.ok("tournament level:5 level:4 --stones 6 --grade --effort 0.001 --out run").stdout;
    assert_has(&shown, "about ");
    for row in rows(&desk.json("report run")) {
        let worst = &row["grade"]["worst_move"];
        assert!(worst["played"] != worst["best"] && row["grade"]["exact"] == false, "{row}");
    }
}

#[test]
fn an_impossible_value_on_file_is_named_and_solved_again() {
    let desk = Desk::new();
    let before = desk.json(&format!("tournament random {SMALL} --grade --concurrency 1 --out run"));
    let file = fs::read_dir(desk.path("run/solved")).unwrap().next().unwrap().unwrap().path();
    let text = fs::read_to_string(&file).unwrap();
    fs::write(&file, text.replacen("\"value\":", "\"value\":400,\"was\":", 1)).unwrap();
    assert_has(&desk.ok("report run").stderr, "damaged");
    let lost = |report: &Value| rows(report)[0]["grade"]["stones_lost"].clone();
    assert_eq!(lost(&desk.json("report run --grade")), lost(&before));
}
