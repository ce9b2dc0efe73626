use std::collections::HashSet;

use serde_json::Value;

use crate::support::*;

fn sweep(desk: &Desk, arguments: &str) -> Vec<Value> {
    desk.ok(&format!("tune {arguments} --json"))
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn column(rows: &[Value], key: &str) -> Vec<Value> {
    rows.iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_climb_stops_at_the_first_value_that_overspends() {
    let desk = Desk::new();
    let arguments = format!(
        "--player 'env SAMPLE_DEPTH={{depth}} {}' --param depth=1,7,40,41 --budget 0.2 --against random --rounds 2 --no-grade --concurrency 1",
        sample()
    );
    let rows = sweep(&desk, &arguments);
    assert_eq!(column(&rows, "status"), ["fits", "fits", "overspends"]);
    assert_eq!(column(&rows, "recommended"), [false, true, false]);
    assert!(rows[2]["worst_cpu"].as_f64().unwrap() >= 0.2 && rows[2]["margin"].is_null());

    let played = desk.games("tuning").len();
    let shown = desk.ok(&format!("tune {arguments}")).stdout;
    assert_has(&shown, "Recommended: depth=7, the strongest whose every game took at most 0.15 s");
    assert_has(&shown, "overspends: 1.");
    assert_eq!(desk.games("tuning").len(), played);
    assert_has(&desk.read("tuning/tune.csv"), "depth,games,score_percent,margin,stones_lost,worst_cpu");
    assert_eq!(desk.read("tuning/tune.csv").lines().count(), 4);
    assert_has(&desk.read("tuning/tune.svg"), "Worst CPU");
}

#[test]
fn a_value_that_eats_the_reserve_or_forfeits_is_not_recommended() {
    let desk = Desk::new();
    let spend = "python3 -c 'import time\nwhile time.process_time() < 0.3: pass'";
    let before = &format!("case $1 in costly) {spend};; broken) exit 1;; esac; shift");
    desk.player_after("mine", 4, before);
    let rows = sweep(
        &desk,
        "--player './mine {how}' --param how=costly,broken,cheap --budget 20 --reserve 99 --rounds 1 --against random --no-grade",
    );
    assert_eq!(column(&rows, "status"), ["in_reserve", "forfeits", "fits"]);
    assert_eq!(column(&rows, "recommended"), [false, false, true]);
}

#[test]
fn a_define_is_swept_through_the_build() {
    let desk = Desk::new();
    desk.write("mine.c", std::fs::read(in_repository("tests/course/sampleplayer.c")).unwrap());
    let common = "--param depth=1,5 --param side=0,2 --against level:2 --rounds 1 --no-grade";
    let built =
        sweep(&desk, &format!("--build 'cc -DDEPTH={{depth}} -DSIDE={{side}} -o player mine.c' {common}"));
    let told = sweep(
        &desk,
        &format!(
            "--player 'env SAMPLE_DEPTH={{depth}} SAMPLE_SIDE={{side}} {}' {common} --out told",
            sample()
        ),
    );
    assert_eq!(built[3]["values"], serde_json::json!({"depth": "5", "side": "2"}));
    assert_eq!(column(&built, "margin"), column(&told, "margin"));
    assert_ne!(built[0]["margin"], built[1]["margin"]);
    assert!(!desk.path("player").exists());
}

#[test]
fn a_program_that_came_with_the_source_is_made_anew() {
    let desk = Desk::new();
    desk.player("source-1", 1);
    desk.player("source-6", 6);
    desk.write("Makefile", "player:\n\tcp source-$(DEPTH) player\n");
    desk.player("player", 3);
    let rows =
        sweep(&desk, "--build 'make DEPTH={depth}' --param depth=1,6 --rounds 2 --against random --no-grade");
    assert_ne!(rows[0]["margin"], rows[1]["margin"]);
}

#[test]
fn the_fewest_stones_lost_to_the_panel_win() {
    let rows = sweep(
        &Desk::new(),
        "--player {who} --param who=random,perfect --bowls 4 --stones 2 --rounds 1 --by lost",
    );
    assert_eq!(column(&rows, "games"), [12, 12]);
    assert!(rows[0]["stones_lost"].as_f64().unwrap() > 0.0);
    assert_eq!((&rows[1]["stones_lost"], &rows[1]["recommended"]), (&0.0.into(), &true.into()));
}

#[test]
fn wrong_calls_name_their_fault() {
    let desk = Desk::new();
    desk.refuses("tune --player './mine {dept}' --param depth=1", "has {depth} in it");
    desk.refuses("tune --player './mine {a} {b}' --param a=1", "values to {b}");
    desk.refuses("tune --player './mine {a}' --param a=1 --param a=2", "given twice");
    desk.refuses("tune --player './mine {a} {b}' --param a=1..99 --param b=1..99", "at most 500");
    desk.refuses("tune --player './mine {a}' --param a=1", "no value gives a player that starts");
    desk.refuses("tune --player level:{a} --param a=1 --against ./missing", "an opponent cannot start");
}

const SMALL: &str = "--bowls 4 --stones 3 --seed 5";

#[test]
fn the_mark_is_that_of_a_graded_tournament() {
    let desk = Desk::new();
    let rows = sweep(&desk, &format!("--player level:{{n}} --param n=1,5 --rounds 2 {SMALL}"));
    let report = desk.json(&format!("tournament level:5 {SMALL} --grade --grade-games 24 --out run"));
    for key in ["games", "mark", "mark_low", "mark_high", "stones_lost"] {
        assert_eq!(rows[1][key], row(&report, "level:5")["grade"][key], "{key}");
    }
    assert_eq!([column(&rows, "recommended"), column(&rows, "tied")], [[false, true], [false, false]]);
    assert_eq!(crate::report::column(&desk, "tuning/tune-excel.csv", "exact"), ["true", "true"]);
}

#[test]
fn values_that_cannot_be_told_apart_are_named() {
    let desk = Desk::new();
    let player = format!("--player 'env SAMPLE_DEPTH=2 SAMPLE_SEED={{seed}} {}'", sample());
    let shown =
        desk.ok(&format!("tune {player} --param seed=1,2 --against random --rounds 3 --no-grade")).stdout;
    assert_has(&shown, "cannot be told apart from seed=");
    assert_has(&shown, "More --rounds");
    assert!(!shown.contains("changed nothing"), "{shown}");
}

#[test]
fn a_parameter_that_changes_nothing_is_named() {
    let desk = Desk::new();
    let player = format!("--player 'env SAMPLE_DEPTH={{depth}} SAMPLE_TYPO={{typo}} {}'", sample());
    let arguments =
        format!("tune {player} --param depth=1,6 --param typo=1,2 --against level:2 --rounds 2 --no-grade");
    let shown = desk.ok(&format!("{arguments} --strict")).stdout;
    assert_has(&shown, "typo changed nothing");
    assert!(!shown.contains("depth changed nothing"), "{shown}");
    assert_has(&desk.ok(&format!("{arguments} --json")).stderr, "typo changed nothing");
}

#[test]
fn a_player_that_always_crashes_is_not_blamed_on_the_budget_and_fails_strict() {
    let desk = Desk::new();
    desk.script("mine", "exit 1");
    let arguments = "tune --player './mine {n}' --param n=1,2 --against random --rounds 1 --no-grade";
    let shown = desk.ok(arguments).stdout;
    assert_has(&shown, "Every value crashed");
    assert!(!shown.contains("changed nothing") && !shown.contains("reserve"), "{shown}");
    let strict = said(desk.command(&format!("{arguments} --strict")).output().unwrap(), 1);
    assert_has(&strict.stderr, "no value can be recommended");
}

#[test]
fn games_that_repeat_their_lines_do_not_set_two_values_apart() {
    let desk = Desk::new();
    desk.class(2);
    // `perfect` draws between its best moves only late in a game.
    let shown =
        desk.ok("tune --player class/d{n} --param n=1,2 --against perfect --rounds 4 --no-grade").stdout;
    let courses =
        HashSet::<Value>::from_iter(desk.games("tuning").iter().map(|game| game["record"]["moves"].clone()));
    assert!(courses.len() > 4, "{courses:?}");
    assert_eq!(shown.matches("0.0 to 100.0").count(), 2, "{shown}");
    assert_has(&shown, "The games repeat the same lines");
}

#[test]
fn a_deeper_search_that_clearly_loses_points_to_a_bug() {
    let desk = Desk::new();
    let arguments = "tune --player ./d{depth} --param depth=2,6 --rounds 2 --capture empty --no-grade";
    desk.player("d2", 6);
    desk.player("d6", 1);
    let shown = desk.ok(arguments).stdout;
    assert_has(
        &shown,
        "depth=6 searches far more than depth=2 and clearly plays worse. That points to a bug",
    );
    assert_has(&shown, "run: referee check ./d6 --capture empty --depth 6\n");

    // The same loss is no bug where the value is no depth and costs no more, nor is a gain.
    for arguments in ["--player depth:{n} --param n=6,1", "--player depth:{depth} --param depth=1,6"] {
        let shown = desk.ok(&format!("tune {arguments} --rounds 2 --bowls 4 --stones 3 --no-grade")).stdout;
        assert!(!shown.contains("bug") && !shown.contains("told apart"), "{shown}");
    }
}

/// The picture's elements, each from after its `<`.
fn elements<'a>(svg: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    svg.split('<').filter(move |element| element.starts_with(name))
}

fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    element.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap()
}

fn number(element: &str, name: &str) -> i32 {
    attribute(element, name).parse().unwrap()
}

fn words(element: &str) -> &str {
    element.split_once('>').unwrap().1.trim()
}

fn picture(desk: &Desk, arguments: &str) -> String {
    desk.ok(&format!("tune {arguments} --against random --rounds 1 --no-grade"));
    desk.read("tuning/tune.svg")
}

#[test]
fn the_picture_has_a_colour_and_a_place_for_each_line_and_a_legend_below_the_data() {
    let svg = picture(&Desk::new(), "--player depth:{depth}{same} --param depth=1 --param same=0..2");
    let keys = elements(&svg, "polyline").filter(|line| attribute(line, "stroke-width") == "3");
    assert_eq!(
        HashSet::<&str>::from_iter(keys.map(|key| attribute(key, "stroke"))).len(),
        3 + 1,
        "and the limit"
    );
    let dots = elements(&svg, "circle").filter(|dot| attribute(dot, "r") == "3");
    assert_eq!(Vec::from_iter(dots.take(3).map(|dot| number(dot, "cx"))), [237, 244, 251]);
    let labels = elements(&svg, "text").filter(|label| words(label).starts_with("same="));
    assert_eq!(labels.filter(|label| number(label, "y") > 560).count(), 3);
}

#[test]
fn the_picture_marks_failed_values_and_draws_no_line_across_them() {
    let desk = Desk::new();
    ["p1", "p2", "p5"].iter().for_each(|name| desk.player(name, 1));
    desk.script("p3", "exit 1");
    let svg = picture(&desk, "--player ./p{n} --param n=1..5");
    let lines = elements(&svg, "polyline").filter(|line| attribute(line, "stroke-width") == "2");
    let points = Vec::from_iter(lines.map(|line| attribute(line, "points").split_whitespace().count()));
    assert_eq!(points, [2; 3], "in each panel, only the first two values are joined");
    assert_eq!(elements(&svg, "circle").filter(|dot| attribute(dot, "r") == "3").count(), 3 * 3);
    let texts = Vec::from_iter(elements(&svg, "text").map(words));
    assert_eq!(texts.iter().filter(|&&text| text == "failed").count(), 3);
    let scale = texts.split(|text| text.contains("logarithmic")).nth(1).unwrap();
    assert_has(&scale.join(" "), "0.1 1 10 100 failed");
}

#[test]
fn the_pictures_labels_neither_overprint_nor_leave_it() {
    let desk = Desk::new();
    desk.player_after("mine", 1, "shift");
    let svg = picture(&desk, "--player './mine {nodes}' --param nodes=100000..1000000:100000");
    let labels =
        Vec::from_iter(elements(&svg, "text").filter(|label| words(label).ends_with("00000")).take(5));
    assert_eq!(
        Vec::from_iter(labels.iter().map(|label| words(label))),
        ["100000", "300000", "500000", "700000", "900000"]
    );
    assert_eq!(Vec::from_iter(labels.iter().map(|label| number(label, "x"))), [80, 153, 226, 299, 371]);

    let svg = picture(&desk, &format!("--player './mine {{how}}' --param how=plain,{}", "long".repeat(20)));
    let upright = elements(&svg, "text").filter(|label| label.contains("rotate(270"));
    assert_eq!(Vec::from_iter(upright.take(2).map(|label| words(label).chars().count() <= 27)), [true; 2]);
}
