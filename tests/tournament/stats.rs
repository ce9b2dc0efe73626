use std::fs;

use crate::support::*;

/// The figures are from the unit tests of fastchess.
#[test]
fn the_figures_of_fastchess_come_out_within_one_percent() {
    let table = fs::read_to_string(in_repository("tests/data/statistics.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
    let mut compared = 0;
    for row in &rows[1..] {
        let test = if row[1] == "-" {
            String::new()
        } else {
            format!("--model {} --sprt {} {}", row[1], row[2], row[3])
        };
        let figures = Desk::new().json(&format!("stats {} {test}", row[0]));
        for (key, expected) in rows[0].iter().zip(row).skip(4).filter(|(_, cell)| **cell != "-") {
            let ratio = figures[key].as_f64().unwrap() / expected.parse::<f64>().unwrap();
            assert!((ratio - 1.0).abs() < 0.01, "{key} of {row:?} is {}", figures[key]);
            compared += 1;
        }
    }
    assert_eq!(compared, 23);
}

#[test]
fn five_counts_are_six_with_the_middle_two_joined() {
    let desk = Desk::new();
    assert_eq!(
        desk.json("stats [34, 54, 63, 64, 75] --sprt -5 -1"),
        desk.json("stats 34 54 31 32 64 75 --sprt -5 -1")
    );
}

#[test]
fn counts_without_spread_give_words() {
    for (counts, words) in [
        ("0 0 0", "no games"),
        ("9 0 0", "won every game"),
        ("0 9 0", "lost every game"),
        ("0 0 9", "drew every game"),
        ("0 0 9 0 0", "every pair had the same score"),
        ("9 1 0", "too few games"),
    ] {
        let shown = Desk::new().ok(&format!("stats {counts} --sprt 0 5")).stdout;
        assert_has(&shown, words);
        assert!(!shown.contains("NaN") && !shown.contains("inf"), "{shown}");
    }
}

#[test]
fn wrong_calls_name_their_fault() {
    let desk = Desk::new();
    desk.refuses("stats 1 2 3 4", "not 4");
    desk.refuses("stats 1 -2 3", "not \"-2\"");
    desk.refuses("stats 1,200 2 3", "not \"1,200\"");
    desk.refuses("stats 18446744073709551615 1 1", "whole number");
    desk.refuses("stats 1 2 3 --sprt 5 5", "ELO0 below ELO1");
    desk.refuses("stats 1 2 3 --sprt nan 5", "ELO0 below ELO1");
}
