//! Nothing that was typed is silently passed over.

use crate::support::{player, run};

#[test]
fn an_option_that_has_no_effect_gets_a_warning_and_the_work_is_done() {
    let cases = [
        ("perft 2 --level 3", "35\n", "--level has no effect on `perft`"),
        ("--no-book perft 2", "35\n", "--no-book has no effect on `perft`"),
        ("--protocol kgp perft 2", "35\n", "--protocol has no effect on `perft`"),
        ("perft 1 1 0 1 0 MIN --bowls 3", "1\n", "--bowls has no effect on `perft`"),
        ("--protocol board --stones 3", "", "--stones has no effect on a game under the board protocol"),
        ("MIN --bowls 1 --stones 1 --pie", "0\n", "--pie has no effect on a game under the course protocol"),
    ];
    for (call, output, warning) in cases {
        let ran = run(&mut player(call), "");
        assert_eq!(
            (ran.code, ran.stdout.as_str(), ran.stderr),
            (Some(0), output, format!("player: {warning}\n"))
        );
    }
    let ran = run(player("perft 2 --bowls 6 --capture empty").env("KALAH_LEVEL", "3"), "");
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("35\n", ""));
}

#[test]
fn perft_keeps_to_its_budget() {
    let [free, timed] = ["", "--budget 100"].map(|budget| run(&mut player(&format!("perft 9 {budget}")), ""));
    assert_eq!((timed.code, timed.stdout, timed.stderr.as_str()), (Some(0), free.stdout, ""));
    let ran = run(&mut player("perft 40 --budget 0.1"), "");
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""));
    assert!(ran.stderr.contains("did not finish within --budget 0.1"), "{}", ran.stderr);
}

#[test]
fn a_spreadsheets_error_value_is_no_comment() {
    for value in ["#SPILL!", "#CALC!", "#WERT!", "#¿NOMBRE?", "#NV", "#N/A", "#DIV/0!"] {
        let ran = run(&mut player("solve --file -"), format!("#Fine!\n1;0;1;0;MIN #OK\n{value};0;1;0;MIN\n"));
        assert!(
            ran.code == Some(2) && ran.stderr.contains("line 3") && ran.stderr.contains(value),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_header_is_refused_with_advice() {
    let ran = run(&mut player("solve --file -"), "bowl,kalah,bowl,kalah,side\n1,0,1,0,MIN\n");
    assert!(
        ran.code == Some(2) && ran.stderr.contains("line 1 (a title or header must begin with #)"),
        "{}",
        ran.stderr
    );
}
