use std::{
    collections::{HashMap, HashSet},
    fs,
};

use kalah::{Capture, Position, Side};
use serde_json::{Value, json};

use crate::support::*;

const SMALL: &str = "--bowls 4 --stones 2";
const ONE_ROUND: &str = "--grade --grade-games 12 --seed 1";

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

/// The stones in `name`'s kalah at the end of its games against the panel.
fn stones_won(games: &[Value], name: &str) -> u64 {
    let graded = games.iter().filter(|game| seats(game).iter().any(|name| name.starts_with("panel ")));
    let kalah = |game: &Value| {
        let side = seats(game).iter().position(|&seated| seated == name)?;
        game["record"]["verdict"]["kalahs"][side].as_u64()
    };
    graded.filter_map(kalah).sum()
}

fn grade<'a>(report: &'a Value, name: &str) -> &'a Value {
    &row(report, name)["grade"]
}

/// The mark between the ends of its interval.
pub(crate) fn mark(report: &Value, name: &str) -> [f64; 3] {
    ["mark_low", "mark", "mark_high"].map(|key| grade(report, name)[key].as_f64().unwrap())
}

fn figures(object: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| object[key].clone()).collect()
}

/// These figures also pin the panel's play: a stored run's latecomers must meet the opponents that the others met.
#[test]
fn a_mark_is_the_share_of_the_stones_won_whoever_else_plays_and_whatever_the_effort() {
    let desk = Desk::new();
    let alone = desk.json(&format!("tournament depth:3 {ONE_ROUND} --effort 0.0001 --out alone"));
    assert_eq!(stones_won(&desk.games("alone"), "depth:3"), 280);
    let keys = "games stones_won stones_in_all full_share mark mark_low mark_high";
    assert_eq!(figures(grade(&alone, "depth:3"), keys), json!([12, 280, 576, 0.68, 71.5, 53.9, 89.1]));
    let weakest = &grade(&alone, "depth:3")["opponents"][0];
    assert_eq!(
        figures(weakest, "opponent games wins draws stones_won stones_in_all"),
        json!(["panel depth:2", 2, 2, 0, 64, 96])
    );

    let class = desk.json(&format!("tournament ./missing depth:3 {ONE_ROUND} --effort 0.0003 --out class"));
    assert_eq!(figures(grade(&class, "depth:3"), keys), figures(grade(&alone, "depth:3"), keys));
}

#[test]
fn a_player_that_never_varies_meets_new_games_in_each_round_and_on_each_seed() {
    let desk = Desk::new();
    desk.player("depth1", 1);
    let openings = |seed: u32| {
        desk.ok(&format!(
            "tune --player ./depth{{x}} --param x=1 --rounds 2 --no-grade --seed {seed} --out {seed}"
        ));
        let first_moves =
            |game: &Value| game["record"]["moves"].as_array().unwrap().iter().take(12).cloned().collect();
        desk.games(&seed.to_string()).iter().map(first_moves).collect::<HashSet<Vec<Value>>>()
    };
    let distinct = openings(1).union(&openings(2)).count();
    assert!(distinct >= 44, "{distinct} of 48");
}

#[test]
fn perfect_play_earns_100_by_its_share_alone() {
    let desk = Desk::new();
    let boards = ["--bowls 3 --stones 3", "--bowls 4 --stones 2 --capture opposite", "--bowls 2 --stones 5"];
    for (seed, board) in boards.iter().enumerate() {
        let arguments =
            format!("--player {{who}} --param who=perfect --no-grade {board} --seed {seed} --out {seed}");
        assert_eq!(desk.json(&format!("tune {arguments}"))["mark"], 100.0, "{board}");
        assert!(!desk.path(&format!("{seed}/solved")).exists());
    }
}

#[test]
fn the_marks_are_written_before_any_game_is_solved() {
    let desk = Desk::new();
    let _running = desk.start(&format!("tournament level:1 --stones 7 {ONE_ROUND} --effort 600 --out run"));
    let written = || crate::report::column(&desk, "run/standings.csv", "mark").concat();
    wait_until("the marks are written", || desk.path("run/feedback/level_1.html").exists());
    assert!(!written().is_empty());

    let report = desk.json("report run");
    assert_eq!(grade(&report, "level:1")["mark"].to_string(), written());
    let unsolved = figures(grade(&report, "level:1"), "full_share solved_games stones_lost exact worst_move");
    assert_eq!(unsolved, json!([0.64, 0, null, null, null]));
}

#[test]
fn a_late_crash_is_no_worse_than_an_early_one() {
    let desk = Desk::new();
    desk.script("early", "exit 1");
    let four_moves = "(for _ in 1 2 3 4; do read -r bowl; echo $bowl; done; echo oops)";
    desk.script("late", &format!("SAMPLE_DEPTH=1 '{}' \"$@\" | {four_moves}", sample()));
    let report = desk
        .json(&format!("tournament ./early ./late {ONE_ROUND} --capture empty --effort 0.0001 --out run"));
    for name in ["early", "late"] {
        assert_eq!(
            figures(grade(&report, name), "mark mark_high forfeits stones_won"),
            json!([0.0, 0.0, 12, 0])
        );
    }
}

#[test]
fn the_intervals_of_other_seeds_hold_the_mean_mark() {
    let desk = Desk::new();
    let of_seed = |seed| {
        let arguments = format!("--player {{who}} --param who=random --rounds 2 --no-grade --seed {seed}");
        let row = desk.json(&format!("tune {arguments} --bowls 2 --stones 3 --out {seed}"));
        ["mark_low", "mark", "mark_high"].map(|key| row[key].as_f64().unwrap())
    };
    let marks: Vec<[f64; 3]> = (0..12).map(of_seed).collect();
    let mean = marks.iter().map(|mark| mark[1]).sum::<f64>() / 12.0;
    assert!(marks.iter().filter(|[low, _, high]| (*low..=*high).contains(&mean)).count() >= 10, "{marks:?}");
    assert!(marks.iter().all(|[low, _, high]| high - low < 60.0), "{marks:?}");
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
fn a_run_that_is_graded_later_draws_its_seed_and_keeps_it_with_its_scale() {
    let desk = Desk::new();
    let marking = |run: &str, options: &str| {
        desk.ok(&format!("tournament random level:1 {SMALL} --out {run}"));
        desk.ok(&format!("report {run} --grade --grade-games 12 {options}"));
        serde_json::from_str::<Value>(&desk.read(&format!("{run}/tournament.json"))).unwrap()["marking"]
            .take()
    };
    assert_ne!(marking("drawn", "")["seed"], marking("other", "")["seed"]);
    assert_eq!(marking("run", "--seed 1"), json!({"seed": 1, "full_share": 0.59}));
    desk.refuses("report run --grade --seed 2", "another seed");

    desk.write("run/tournament.json", desk.read("run/tournament.json").replace("0.59", "1.0"));
    let report = desk.json("report run --grade");
    assert_eq!(figures(grade(&report, "random"), "stones_won stones_in_all mark"), json!([44, 192, 22.9]));
}

#[test]
fn programs_that_are_marked_together_need_the_sandbox() {
    let desk = Desk::new();
    ["a", "b"].iter().for_each(|name| desk.player(name, 1));
    desk.ok("tournament ./a ./b --out run");
    let mut without_bubblewrap = desk.command("report run --grade");
    without_bubblewrap.env_remove("KALAH_NO_SANDBOX").env("PATH", desk.path(".tmp"));
    let output = without_bubblewrap.output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "--no-sandbox");
    desk.assert_each_once("run", 2);
}

#[test]
fn after_a_swap_each_result_and_move_goes_to_its_player() {
    let desk = Desk::new();
    let report = desk.json(&format!("tournament perfect random {SMALL} --pie {ONE_ROUND} --out run"));
    let games = desk.games("run");
    for name in ["perfect", "random"] {
        let own = Vec::from_iter(games.iter().filter(|game| seats(game).contains(&name)));
        assert!(own.iter().any(|game| game["record"]["swapped"] == true));
        assert_eq!(grade(&report, name)["stones_won"], stones_won(&games, name));
    }
    assert_eq!(grade(&report, "perfect")["stones_lost"], 0.0);
}

#[test]
fn the_stones_lost_are_what_minimax_says() {
    let desk = Desk::new();
    let report = desk.json(&format!("tournament random {SMALL} {ONE_ROUND} --out run"));
    let (grade, known) = (grade(&report, "random"), &mut HashMap::new());
    let losses: Vec<i32> = desk.games("run").iter().flat_map(|game| losses(game, "random", known)).collect();
    assert_eq!(figures(grade, "solved_games exact"), json!([12, true]));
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
    let report = desk.json("report run --grade --grade-games 24");
    assert_eq!(figures(grade(&report, "perfect"), "stones_lost solved_games"), json!([0.0, 24]));
    assert_eq!(figures(grade(&report, "missing"), "stones_lost solved_games mark"), json!([16.0, 12, 0.0]));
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
    desk.ok(&format!("tournament level:3 {SMALL} {ONE_ROUND} --concurrency 1 --out run"));
    let for_one = solved();
    let report = desk.json(&format!("tournament level:3 level:3 {SMALL} --seed 1 --update --out run"));
    assert_eq!(grade(&report, "level:3"), grade(&report, "level:3 (2)"));
    assert!(for_one > 0 && solved() == for_one);
}

#[test]
fn a_player_that_has_changed_is_not_graded_in_its_old_name() {
    let desk = Desk::new();
    desk.class(2);
    desk.ok("tournament class --capture empty --out run");
    desk.player("class/d1", 9);
    desk.refuses("report run --grade", "\"d1\" has changed");
}

#[test]
fn an_estimate_is_marked_and_never_blames_the_best_move() {
    let desk = Desk::new();
    let shown =
        desk.ok(&format!("tournament level:4 --stones 6 {ONE_ROUND} --effort 0.0005 --out run")).stdout;
    assert_has(&shown, "about ");
    assert_eq!(crate::report::column(&desk, "run/standings.csv", "exact"), ["false"]);
    let report = desk.json("report run");
    let worst = &grade(&report, "level:4")["worst_move"];
    assert!(worst["played"] != worst["best"], "{worst}");
}

#[test]
fn an_impossible_value_on_file_is_named_and_solved_again() {
    let desk = Desk::new();
    let before = desk.json(&format!("tournament random {SMALL} {ONE_ROUND} --concurrency 1 --out run"));
    let file = fs::read_dir(desk.path("run/solved")).unwrap().next().unwrap().unwrap().path();
    let text = fs::read_to_string(&file).unwrap();
    fs::write(&file, text.replacen("\"value\":", "\"value\":400,\"was\":", 1)).unwrap();
    assert_has(&desk.ok("report run").stderr, "damaged");
    let lost = |report: &Value| rows(report)[0]["grade"]["stones_lost"].clone();
    assert_eq!(lost(&desk.json("report run --grade")), lost(&before));
}
