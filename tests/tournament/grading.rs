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

/// The mark between the ends of its interval.
pub(crate) fn mark(report: &Value, name: &str) -> [f64; 3] {
    ["mark_low", "mark", "mark_high"].map(|key| row(report, name)["grade"][key].as_f64().unwrap())
}

#[test]
fn a_mark_is_the_share_of_the_stones_won_whoever_else_plays() {
    let desk = Desk::new();
    let alone = desk.json(&format!("tournament level:1 {SMALL} --grade --out alone"));
    let games = desk.games("alone");
    let own_kalah = |game: &Value| {
        game["record"]["verdict"]["kalahs"][usize::from(seats(game)[0] != "level:1")].as_f64().unwrap()
    };
    let share = games.iter().map(own_kalah).sum::<f64>() / (120.0 * 16.0);
    let [low, mark_alone, high] = mark(&alone, "level:1");
    assert!(games.len() == 120 && (mark_alone - 100.0 * share * 1.5).abs() < 0.051);
    assert!(low < mark_alone && mark_alone < high);

    let class =
        desk.json(&format!("tournament perfect ./missing level:1 random {SMALL} --grade --out class"));
    assert_eq!(row(&class, "level:1")["grade"], row(&alone, "level:1")["grade"]);
    assert!(mark(&class, "random")[0] > mark(&class, "missing")[2]);
}

#[test]
fn a_late_crash_is_no_worse_than_an_early_one() {
    let desk = Desk::new();
    desk.script("early", "exit 1");
    desk.script(
        "late",
        &format!(
            "SAMPLE_DEPTH=1 '{}' \"$@\" | (for _ in 1 2 3 4; do read -r bowl; echo $bowl; done; echo oops)",
            sample()
        ),
    );
    desk.player("sound", 1);
    let report =
        desk.json("tournament ./early ./late ./sound --grade --grade-games 12 --effort 0.001 --out run");
    assert_eq!(["early", "late"].map(|name| mark(&report, name)), [[0.0; 3]; 2]);
    assert!(mark(&report, "sound")[0] > 0.0);
}

#[test]
fn the_intervals_of_other_seeds_hold_the_mean_mark() {
    let desk = Desk::new();
    let of_seed = |seed| {
        let grade = format!("--grade --grade-games 36 --seed {seed} --out run{seed}");
        mark(&desk.json(&format!("tournament random --bowls 3 --stones 3 {grade}")), "random")
    };
    let marks: Vec<[f64; 3]> = (0..20).map(of_seed).collect();
    let mean = marks.iter().map(|mark| mark[1]).sum::<f64>() / 20.0;
    assert!(marks.iter().filter(|[low, _, high]| (*low..=*high).contains(&mean)).count() >= 17, "{marks:?}");
    assert!(marks.iter().all(|[low, _, high]| high - low < 30.0), "{marks:?}");
}

#[test]
fn more_games_can_be_asked_for_later_and_the_run_keeps_their_number() {
    let desk = Desk::new();
    let games = |arguments: &str| rows(&desk.json(arguments))[0]["grade"]["games"].clone();
    assert_eq!(games(&format!("tournament random {SMALL} --grade --grade-games 12 --out run")), 12);
    assert_eq!(games("report run --grade --grade-games 24"), 24);
    assert_eq!(games("report run --grade"), 24);
    assert_eq!(games(&format!("tournament random {SMALL} --grade --out run")), 24);
    assert_eq!(games(&format!("tournament random {SMALL} --grade --grade-games 36 --out run")), 36);
    desk.assert_each_once("run", 36);
    desk.refuses("report run --grade --grade-games 100", "a multiple of 12");
    desk.refuses("report run --grade --grade-games 1200000000", "at most");
}

#[test]
fn after_a_swap_each_result_and_move_goes_to_its_player() {
    let desk = Desk::new();
    let report =
        desk.json("tournament perfect random --bowls 4 --stones 2 --pie --rounds 6 --grade --out run");
    let games = desk.games("run");
    let swapped =
        |name: &str| games.iter().any(|game| game["record"]["swapped"] == true && seats(game)[0] == name);
    assert!(swapped("perfect") && report["swaps"].as_u64().unwrap() > 0);
    assert_eq!(row(&report, "perfect")["grade"]["stones_lost"], 0.0);
    assert_eq!(mark(&report, "perfect"), [100.0; 3]);

    let graded =
        games.iter().filter(|game| seats(game).contains(&"random") && !seats(game).contains(&"perfect"));
    let lead: i64 =
        graded.map(|game| if seats(game)[0] == "random" { margin(game) } else { -margin(game) }).sum();
    assert!((mark(&report, "random")[1] - (50.0 + 50.0 * lead as f64 / (120.0 * 16.0)) * 1.5).abs() < 0.051);
}

#[test]
fn the_stones_lost_are_what_minimax_says() {
    let desk = Desk::new();
    desk.write("list.toml", "[[player]]\nname = 'weak'\ncommand = 'random'");
    let grade =
        desk.json(&format!("tournament list.toml {SMALL} --grade --grade-games 12 --out run"))["standings"]
            [0]["grade"]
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
    assert_eq!(["perfect", "missing"].map(|name| mark(&report, name)), [[100.0; 3], [0.0; 3]]);
    assert_eq!(
        ["perfect", "missing"].map(|name| row(&report, name)["grade"]["solved_games"].clone()),
        [120, 12]
    );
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
    let shown = desk
        .ok("tournament level:5 level:4 --stones 6 --grade --grade-games 12 --effort 0.001 --out run")
        .stdout;
    assert_has(&shown, "about ");
    assert!(crate::report::column(&desk, "run/standings.csv", "exact").iter().all(|exact| exact == "false"));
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
