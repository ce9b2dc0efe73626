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
        "--player 'env SAMPLE_DEPTH={{depth}} {}' --param depth=1,7,40,41 --budget 0.4 --against random --rounds 2 --no-grade",
        sample()
    );
    let rows = sweep(&desk, &arguments);
    assert_eq!(column(&rows, "status"), ["fits", "fits", "overspends"]);
    assert_eq!(column(&rows, "recommended"), [false, true, false]);
    assert!(rows[2]["worst_cpu"].as_f64().unwrap() >= 0.4 && rows[2]["margin"].is_null());

    let played = desk.games("tuning").len();
    let shown = desk.ok(&format!("tune {arguments}")).stdout;
    assert_has(&shown, "Recommended: depth=7, the strongest whose every game took at most 0.3 s");
    assert_has(&shown, "overspends: 1.");
    assert_eq!(desk.games("tuning").len(), played);
    assert_has(&desk.read("tuning/tune.csv"), "depth,games,score_percent,margin,stones_lost,worst_cpu");
    assert_eq!(desk.read("tuning/tune.csv").lines().count(), 4);
    assert_has(&desk.read("tuning/tune.svg"), "Worst CPU");
}

#[test]
fn a_value_that_eats_the_reserve_or_forfeits_is_not_recommended() {
    let desk = Desk::new();
    // `ulimit -t 1` ends the busy loop after a second of CPU, whatever the machine's speed.
    let before = "case $1 in costly) (ulimit -t 1; while :; do :; done);; broken) exit 1;; esac; shift";
    desk.player_after("mine", 4, before);
    let rows = sweep(
        &desk,
        "--player './mine {how}' --param how=costly,broken,cheap --budget 50 --reserve 99 --rounds 1 --against random --no-grade",
    );
    assert_eq!(column(&rows, "status"), ["in_reserve", "forfeits", "fits"]);
    assert_eq!(column(&rows, "recommended"), [false, false, true]);
}

#[test]
fn a_define_is_swept_through_the_build() {
    let desk = Desk::new();
    desk.write("mine.c", std::fs::read(in_repository("tests/course/sampleplayer.c")).unwrap());
    let common = "--param depth=1,5 --param side=0,2 --against level:2 --rounds 2 --no-grade";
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
    let rows =
        sweep(&Desk::new(), "--player {who} --param who=random,perfect --bowls 4 --stones 2 --rounds 1");
    assert_eq!(column(&rows, "games"), [12, 12]);
    assert!(rows[0]["stones_lost"].as_f64().unwrap() > 0.0);
    assert_eq!(rows[1]["mark"], 100.0);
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

const SMALL: &str = "--bowls 4 --stones 3";

#[test]
fn the_mark_is_that_of_a_graded_tournament() {
    let desk = Desk::new();
    let rows = sweep(&desk, &format!("--player level:{{n}} --param n=1,3 {SMALL}"));
    let report = desk.json(&format!("tournament level:3 {SMALL} --grade --out run"));
    for key in ["games", "mark", "mark_low", "mark_high", "stones_lost"] {
        assert_eq!(rows[1][key], row(&report, "level:3")["grade"][key], "{key}");
    }
    assert_eq!([column(&rows, "recommended"), column(&rows, "tied")], [[false, true], [false, false]]);
    assert_eq!(crate::report::column(&desk, "tuning/tune-excel.csv", "exact"), ["true", "true"]);
}

#[test]
fn values_that_cannot_be_told_apart_are_named() {
    let desk = Desk::new();
    let player = format!("--player 'env SAMPLE_DEPTH=2 SAMPLE_SEED={{seed}} {}'", sample());
    let shown = desk.ok(&format!("tune {player} --param seed=1,2 --against level:2 --no-grade")).stdout;
    assert_has(&shown, "cannot be told apart");
    assert!(!shown.contains("changed nothing"), "{shown}");
}

#[test]
fn a_parameter_that_changes_nothing_is_named() {
    let desk = Desk::new();
    let player = format!("--player 'env SAMPLE_DEPTH={{depth}} SAMPLE_TYPO={{typo}} {}'", sample());
    let arguments =
        format!("tune {player} --param depth=1,6 --param typo=1,2 --against level:2 --rounds 4 --no-grade");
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
fn the_picture_has_a_colour_for_each_line_and_a_legend_below_the_data() {
    let desk = Desk::new();
    let player = format!("--player 'env SAMPLE_DEPTH={{depth}} SAMPLE_SIDE={{side}} {}'", sample());
    desk.ok(&format!(
        "tune {player} --param depth=1,2 --param side=0..11 --against random --rounds 1 --no-grade"
    ));
    let svg = desk.read("tuning/tune.svg");
    let attribute = |tag: &str, name: &str| {
        tag.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    let tags: Vec<&str> = svg.split('<').collect();
    let keys = tags.iter().filter(|tag| tag.starts_with("polyline") && tag.contains("stroke-width=\"3\""));
    let colours: std::collections::HashSet<String> = keys.map(|key| attribute(key, "stroke")).collect();
    assert_eq!(colours.len(), 12 + 1, "the lines and the limit");
    let labels = tags.iter().filter(|tag| tag.contains("side=") || tag.contains("recommended"));
    let below_the_panels = labels.filter(|label| attribute(label, "y").parse::<u32>().unwrap() > 540);
    assert_eq!(below_the_panels.count(), 12 + 1, "the lines and the ring");
}
