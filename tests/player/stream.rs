//! `player solve --stream`.

use serde_json::Value;

use crate::support::{Dialogue, player};

fn ask(solver: &mut Dialogue, line: &str) -> Value {
    solver.say(line);
    serde_json::from_str(&solver.hear()).unwrap()
}

#[test]
fn each_line_is_answered_before_the_next_is_sent_and_tables_are_kept() {
    let mut solver = Dialogue::with(&mut player("solve --stream --threads 1 --no-book"));
    let [first, again] = [(); 2].map(|()| ask(&mut solver, "3 3 3 3 3 3 0 3 3 3 3 3 3 0 MIN"));
    assert_eq!([&first["value"], &again["value"]], [2, 2]);
    assert!(10 * again["nodes"].as_u64().unwrap() < first["nodes"].as_u64().unwrap(), "{first} {again}");
    assert_eq!(solver.finish(), "");
}

#[test]
fn a_bad_line_gets_an_error_and_the_stream_goes_on() {
    let mut solver = Dialogue::with(&mut player("solve --stream"));
    let too_long = format!("1 0 1 0 MIN{}x", " ".repeat(40_000));
    for (line, cause) in [("1 x 1 0 MIN", "found \"x\""), ("", "MIN or MAX"), (&too_long, "MIN or MAX")] {
        let error = ask(&mut solver, line);
        assert!(error["error"].as_str().unwrap().contains(cause), "{error}");
        assert_eq!(ask(&mut solver, "\u{feff}[3, 3, 3, 3, 0, 3, 3, 3, 3, 0] MIN\r")["value"], 8);
    }
    assert_eq!(solver.finish(), "");
}
