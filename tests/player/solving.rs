mod files;
mod long;

use std::collections::BTreeMap;

use kalah::{Capture, Position, Query, Settings, Solver, VectorLevel};
use serde_json::{Value, json};

use crate::support::{json, player, rows, run};

fn solve(arguments: &str) -> Value {
    json(&mut player(&format!("solve {arguments}")), "").remove(0)
}

#[test]
fn perft_counts() {
    let rows = rows(include_str!("../data/perft.tsv"));
    assert_eq!(rows.len(), 26);
    for row in rows {
        let arguments =
            format!("perft {} --capture {} --bowls {} --stones {}", row[3], row[0], row[1], row[2]);
        assert_eq!(run(&mut player(&arguments), "").stdout, format!("{}\n", row[4]));
    }
}

/// One run of the solver for each rule, so that the positions profit from the tables of the start.
#[test]
fn every_bowl_of_the_usual_start_and_of_the_solved_positions_without_the_book() {
    for (capture, value, published) in
        [("empty", "10", "-14 -8 10 -2 -6 4"), ("opposite", "8", "-14 -10 8 -2 -8 4")]
    {
        let mut rows = rows(include_str!("../data/solved.tsv"));
        rows.retain(|row| row[0] == capture);
        rows.insert(0, vec![capture, "4 4 4 4 4 4 0 4 4 4 4 4 4 0 MIN", value, published]);
        let input: String = rows.iter().map(|row| format!("{}\n", row[1])).collect();
        let arguments = format!("solve --file - --all-moves --no-book --threads 2 --capture {capture}");
        let answers = json(&mut player(&arguments), input);
        assert_eq!(answers.len(), 201);
        for (row, answer) in rows.iter().zip(answers) {
            let position: Position = row[1].parse().unwrap();
            let values = position.bowls_of(position.mover()).zip(row[3].split(' '));
            let moves: BTreeMap<_, i32> =
                values.filter_map(|(bowl, value)| Some((bowl, value.parse().ok()?))).collect();
            let value: i32 = row[2].parse().unwrap();
            assert_eq!(
                ["capture", "lower", "value", "upper", "exact", "moves"].map(|key| answer[key].clone()),
                [json!(capture), json!(value), json!(value), json!(value), json!(true), json!(moves)]
            );
            assert_eq!(answer["moves"][answer["best"].to_string()], value);
            let line: Vec<usize> = serde_json::from_value(answer["line"].clone()).unwrap();
            let end = line
                .iter()
                .fold(position, |position, &bowl| position.play(bowl, capture.parse().unwrap()).unwrap());
            assert_eq!((end.is_over(), end.margin(position.mover())), (true, value), "{position}");
        }
    }
}

#[test]
fn the_published_values_of_small_boards() {
    for (bowls, stones, values) in
        [(4, 3, [8, 6]), (4, 4, [2, 2]), (5, 3, [8, 6]), (5, 4, [12, 10]), (6, 2, [10, 6]), (6, 3, [2, 2])]
    {
        let found = ["empty", "opposite"].map(|rule| {
            solve(&format!("--bowls {bowls} --stones {stones} --capture {rule}"))["value"].clone()
        });
        assert_eq!(found, values, "{bowls},{stones}");
    }
}

#[test]
fn bench_has_its_node_count() {
    let widest = Settings::default().vector.name();
    let ran = run(&mut player(&format!("bench --vector {widest}")), "");
    assert_eq!(ran.stdout.lines().next(), Some("627209 nodes"));
}

#[test]
fn every_vector_level_proves_a_board_in_the_same_nodes() {
    for (bowls, stones, capture, value) in [(6, 3, Capture::Empty, 2), (4, 4, Capture::Opposite, 2)] {
        let solved = Vec::from_iter(VectorLevel::available().into_iter().map(|vector| {
            let mut settings = Settings::default();
            (settings.capture, settings.vector) = (capture, vector);
            let solution = Solver::new(&settings)
                .unwrap()
                .solve(&Position::start(bowls, stones).unwrap(), &Query::default());
            (solution.worth.value, solution.nodes)
        }));
        assert!(solved[0].1 > 1000 && solved.iter().all(|&one| one == (value, solved[0].1)), "{solved:?}");
    }
}

#[test]
fn a_depth_gives_one_estimate_under_all_algorithms() {
    let answers = ["minimax", "alphabeta", "negascout", "MTDF"]
        .map(|name| solve(&format!("--depth 7 --algorithm {name}")));
    assert!(answers.iter().all(|answer| answer["value"] == answers[0]["value"] && answer["exact"] == false));
    assert!(answers[0]["nodes"].as_u64() > answers[1]["nodes"].as_u64());
    assert_eq!(solve("--depth 2 --evaluation difference")["value"], 2);
}

#[test]
fn what_does_not_fit_the_budget_is_called_an_estimate() {
    let answer = solve("--bowls 8 --stones 15 --budget 0.2 --all-moves");
    assert_eq!(
        (&answer["exact"], &answer["estimated_moves"]),
        (&json!(false), &json!([0, 1, 2, 3, 4, 5, 6, 7]))
    );
    assert!([&answer["lower"], &answer["value"], &answer["upper"]].map(Value::as_i64).is_sorted());
}

#[test]
fn an_outcome_is_the_sign_of_the_value_and_costs_less() {
    let rows = Vec::from_iter(
        rows(include_str!("../data/solved.tsv")).into_iter().filter(|row| row[0] == "opposite"),
    );
    let input: String = rows.iter().step_by(3).map(|row| format!("{}\n", row[1])).collect();
    let answers =
        json(&mut player("solve --file - --all-moves --outcome --no-book --capture opposite"), input);
    let word =
        |value: &str| Some(["loss", "draw", "win"][(value.parse::<i32>().ok()?.signum() + 1) as usize]);
    for (row, answer) in rows.iter().step_by(3).zip(answers) {
        let position: Position = row[1].parse().unwrap();
        let moves = position.bowls_of(position.mover()).zip(row[3].split(' '));
        let moves = BTreeMap::from_iter(moves.filter_map(|(bowl, value)| Some((bowl, word(value)?))));
        assert_eq!([&answer["outcome"], &answer["move_outcomes"]], [&json!(word(row[2])), &json!(moves)]);
        assert_eq!(answer["move_outcomes"][answer["best"].to_string()], answer["outcome"], "{answer}");
    }
    let [value, outcome] = ["", "--outcome"].map(|flag| solve(&format!("--no-book --threads 1 {flag}")));
    assert!(
        outcome["outcome"] == "win"
            && 10 * outcome["nodes"].as_u64().unwrap() < value["nodes"].as_u64().unwrap()
    );
}

#[test]
fn under_the_pie_rule_an_opening_is_worth_minus_its_distance_from_a_draw() {
    let answer = solve("--pie --all-moves --capture opposite --bowls 3 --stones 3");
    let start = Position::start(3, 3).unwrap();
    let worth = |bowl| {
        let after = start.play_pie_opening(bowl, Capture::Opposite).unwrap();
        -solve(&format!("--capture opposite {after}"))["value"].as_i64().unwrap().abs()
    };
    let moves = BTreeMap::from([0, 1, 2].map(|bowl| (bowl, worth(bowl))));
    assert_eq!([&answer["moves"], &answer["value"]], [&json!(moves), &json!(moves.values().max())]);
    assert!(answer["exact"] == true && answer["pie"] == true && moves[&0] != moves[&2], "{answer}");
    assert_eq!(answer["moves"][answer["best"].to_string()], answer["value"]);
}

#[test]
fn a_finished_game_has_a_value_and_no_move() {
    let answer = solve("0 0 5 1 1 4 MAX");
    assert_eq!([&answer["value"], &answer["best"], &answer["line"]], [&json!(1), &json!(null), &json!([])]);
}

#[test]
fn wrong_calls_exit_with_2() {
    let calls = [
        "",
        "SIDEWAYS",
        "MIN solve",
        "MIN --budget 0",
        "MIN --budget nan",
        "MIN --level 11",
        "solve 1 2 3",
        "solve --file /no/such/file",
        "MIN --stats /no/such/file",
        "perft",
        "tables",
    ];
    for call in calls {
        let ran = run(&mut player(call), "");
        assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.is_empty()), (Some(2), "", false), "{call}");
    }
}

#[test]
fn options_are_variables_too() {
    let variables = [
        ("KALAH_BOWLS", "4"),
        ("KALAH_STONES", "3"),
        ("KALAH_CAPTURE", "Opposite"),
        ("KALAH_NO_BOOK", "1"),
        ("KALAH_DEPTH", ""),
    ];
    assert_eq!(json(player("solve").envs(variables), "")[0]["value"], 6);
    assert_eq!(json(player("solve --capture empty").envs(variables), "")[0]["value"], 8);
}

#[test]
fn a_solution_in_words_names_its_rule() {
    let ran = run(&mut player("solve 1 0 0 0 2 0 MIN --capture opposite"), "");
    let expected = ["1 0 0 0 2 0 MIN", "  capture opposite", "  value   +1, proven"];
    assert_eq!(Vec::from_iter(ran.stdout.lines().take(3)), expected);
}
