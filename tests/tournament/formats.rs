use std::collections::{HashMap, HashSet};

use crate::support::*;

#[test]
fn a_round_robin_decides_each_match_by_its_total_margin() {
    let desk = Desk::new();
    desk.class(5);
    let report = desk.json("tournament class --out run");
    let games = desk.games("run");
    let margins: HashMap<[&str; 2], i64> = games.iter().map(|game| (seats(game), margin(game))).collect();
    assert_eq!((&report["games"], margins.len()), (&20.into(), 20));
    for name in sorted_names(&report) {
        let rivals = sorted_names(&report).into_iter().filter(|&rival| rival != name);
        let totals: Vec<i64> =
            rivals.map(|rival| margins[&[name, rival]] - margins[&[rival, name]]).collect();
        let points: i64 = totals.iter().map(|total| total.signum() + 1).sum();
        assert_eq!(row(&report, name)["match_points"], points as f64 / 2.0);
        assert_eq!(row(&report, name)["margin"], totals.iter().sum::<i64>());
    }
    assert!(rows(&report).is_sorted_by_key(|row| -row["match_points"].as_f64().unwrap()));
    assert_eq!(report, desk.json("report run"));
}

#[test]
fn repeats_count_in_the_standings_but_once_in_the_ratings() {
    let desk = Desk::new();
    desk.class(3);
    let once = desk.json("tournament class --out run");
    assert_has(&desk.ok("tournament class --out run --rounds 4").stdout, "18 games only repeated");
    let often = desk.json("report run");
    for key in ["rating", "rating_margin"] {
        assert!(row(&once, "d2")[key].is_number());
        assert_eq!(row(&once, "d2")[key], row(&often, "d2")[key]);
    }
    assert_eq!(row(&often, "d2")["games"], 16);
}

#[test]
fn a_gauntlet_has_one_player_or_all_meet_the_others() {
    let desk = Desk::new();
    let games = |report| {
        rows(&report)
            .iter()
            .map(|row| format!("{}:{}", row["name"].as_str().unwrap(), row["games"]))
            .collect::<HashSet<_>>()
    };
    let expect = |listed: &str| listed.split(' ').map(str::to_owned).collect::<HashSet<_>>();
    let first = desk.json("tournament level:1 level:2 random --format gauntlet --out a");
    assert_eq!(games(first), expect("level:1:4 level:2:2 random:2"));
    let all = desk.json("tournament level:1 level:2 level:3 --against random --out b");
    assert_eq!(games(all), expect("level:1:2 level:2:2 level:3:2 random:6"));
}

#[test]
fn a_swiss_pairs_winners_and_no_two_twice() {
    let desk = Desk::new();
    desk.class(8);
    let report = desk.json("tournament class --format swiss --rounds 3 --out run");
    let games = desk.games("run");
    assert_eq!(games.iter().map(seats).collect::<HashSet<_>>().len(), 24);
    assert!(rows(&report).iter().all(|row| row["games"] == 6));

    let after_one = desk.json("tournament class --format swiss --rounds 1 --out first");
    let leaders = [0, 1].map(|place| rows(&after_one)[place]["name"].as_str().unwrap());
    assert!(games.iter().any(|game| game["round"] == 2 && seats(game) == leaders));
}

#[test]
fn the_odd_player_out_plays_for_its_point() {
    let desk = Desk::new();
    desk.class(5);
    let report = desk.json("tournament class --format swiss --rounds 2 --out run");
    assert!(rows(&report).iter().all(|row| row["games"] == 4));
    assert_eq!((&report["games"], &report["games_left"]), (&12.into(), &0.into()));
    let manifest: serde_json::Value = serde_json::from_str(&desk.read("run/tournament.json")).unwrap();
    let [first, second] = [0, 1].map(|round| &manifest["swiss"][round][2]);
    assert!(first["one_sided"] == true && first["players"][0] != second["players"][0]);
}

#[test]
fn the_worst_case_is_told_before_anything_is_done() {
    let desk = Desk::new();
    (0..200).for_each(|number| desk.script(&format!("class/p{number}"), ""));
    let told = |more: &str| desk.ok(&format!("tournament class --out run --dry-run {more}")).stderr;
    assert_has(&told(""), "up to 39800, at worst 2653 core-hours");
    assert_has(&told("--format swiss"), "up to 2000, at worst 133 core-hours");
    assert!(!desk.path("run").exists());
}

#[test]
fn the_options_of_a_game_reach_the_players() {
    let desk = Desk::new();
    desk.player_after("a", 2, "echo \"$KALAH_STONES $KALAH_CAPTURE $KALAH_BUDGET\" >&2");
    let report =
        desk.json("tournament a random --stones 3 --capture opposite --budget 7 --logs logs --out run");
    assert_eq!(row(&report, "a")["forfeits"], 0);
    let folders: Vec<_> = std::fs::read_dir(desk.path("logs"))
        .unwrap()
        .map(|found| found.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    assert_eq!(folders.len(), 2);
    for folder in folders {
        let log = std::fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
        assert_has(&std::fs::read_to_string(log).unwrap(), "3 opposite 7");
    }
}

#[test]
fn plans_that_make_no_sense_are_refused() {
    let desk = Desk::new();
    for (arguments, because) in [
        ("random", "needs two players"),
        ("random human", "a person cannot play"),
        ("random level:1 --format swiss --rounds 2", "at most 1 round"),
        ("random level:1 --format swiss --against level:2", "gauntlet"),
        ("random level:1 level:2 --sprt 0 5", "two players, not 3"),
        ("random true --openings", "--takes-position"),
        ("random level:1 --openings --pie", "choose one"),
        ("random true --takes-position nobody", "none of"),
        ("random true --build make", "none has"),
        ("random level:1 --bowls 17", "no such board"),
        ("random level:1 level:2 level:3 level:4 level:5 --rounds 100000", "at most 2000000 games"),
        ("missing.toml", "cannot read missing.toml"),
        ("random level:1 -- --time=1", "--slurm"),
    ] {
        desk.refuses(&format!("tournament --out run {arguments}"), because);
    }
    assert!(!desk.path("run").exists());
}
