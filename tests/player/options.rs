//! What each command takes. Nothing that was typed is silently passed over.

use crate::support::{player, run};

/// The long options that a command's help lists.
fn options_of(command: &str) -> Vec<String> {
    let help = run(&mut player(&format!("{command} -h")), "").stdout;
    let options = help.lines().filter_map(|line| line.strip_prefix("      --")?.split([' ', '[']).next());
    let mut options: Vec<String> = options.map(str::to_owned).collect();
    let variables = help.matches("[env: KALAH_").count();
    assert_eq!(
        options.len(),
        variables + usize::from(command == "solve"),
        "each but `solve --pie` is a variable"
    );
    options.sort();
    options
}

#[test]
fn each_command_lists_only_the_options_that_it_uses() {
    let game = "algorithm bowls budget capture connect cunning-time depth evaluation level memory move-time name no-book \
        pace pie position protocol risk seed stats stones style tables threads trace vector";
    let solve = "algorithm all-moves bowls budget capture checkpoint depth evaluation file interval json memory \
        no-book outcome pie position stones stream tables threads trace vector";
    let cases = [
        ("", game),
        ("solve", solve),
        ("perft", "bowls budget capture position stones"),
        ("bench", "vector"),
        ("tables", "bowls capture memory position tables threads up-to vector"),
        ("book", "algorithm capture evaluation memory only tables threads vector"),
        ("train", "bowls effort position seed threads"),
    ];
    for (command, options) in cases {
        assert_eq!(options_of(command).join(" "), options, "{command}");
    }
}

#[test]
fn another_commands_option_is_refused_but_its_variable_is_not_read() {
    for (call, cause) in [
        ("perft 2 --level 3", "unexpected argument '--level'"),
        ("solve --style perfect", "unexpected argument '--style'"),
        ("MIN --json", "unexpected argument '--json'"),
        ("--no-book solve", "--no-book comes before it"),
    ] {
        let ran = run(&mut player(call), "");
        assert!(
            ran.code == Some(2) && ran.stdout.is_empty() && ran.stderr.contains(cause),
            "{call}: {}",
            ran.stderr
        );
    }
    let variables =
        [("KALAH_LEVEL", "99"), ("KALAH_PROTOCOL", "ours"), ("KALAH_MEMORY", "0"), ("KALAH_PIE", "1")];
    let ran = run(player("perft 2").envs(variables), "");
    assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.as_str()), (Some(0), "35\n", ""));
}

#[test]
fn an_option_that_another_leaves_without_effect_gets_a_warning_and_its_variable_none() {
    let cases = [
        ("perft 1 1 0 1 0 MIN", "bowls", "3", "1\n", "when a position is given"),
        ("--protocol board", "stones", "3", "", "under the board protocol"),
        ("MIN --bowls 1 --stones 1", "pie", "yes", "0\n", "under the course protocol"),
    ];
    for (call, option, value, output, when) in cases {
        let typed = run(&mut player(&format!("{call} --{option}={value}")), "");
        let warning = format!("player: --{option} has no effect {when}\n");
        assert_eq!((typed.code, typed.stdout.as_str(), typed.stderr), (Some(0), output, warning));
        let set = run(player(call).env(format!("KALAH_{}", option.to_uppercase()), value), "");
        assert_eq!((set.code, set.stdout.as_str(), set.stderr.as_str()), (Some(0), output, ""));
    }
}

#[test]
fn a_board_past_the_limits_is_refused_wherever_it_comes_in() {
    let (wide, full) = (format!("{}MIN", "1,".repeat(36)), "600,0,600,0,MIN");
    let (too_wide, too_full) = ("1 to 16 bowls a side, not 17", "at most 1000 stones, not 1200");
    let cases = [
        ("MIN --bowls 17".to_owned(), String::new(), too_wide),
        ("MIN --bowls 2 --stones 300".to_owned(), String::new(), too_full),
        (format!("MAX --position {full}"), String::new(), too_full),
        (format!("solve {wide}"), String::new(), too_wide),
        (format!("perft 1 {full}"), String::new(), too_full),
        ("tables --bowls 9 unmade".to_owned(), String::new(), "up to 8 bowls"),
        ("train order --bowls 9 .".to_owned(), String::new(), "1 to 8 bowls"),
        ("solve --bowls 9 --checkpoint unmade".to_owned(), String::new(), "up to 8 bowls"),
        ("solve --file -".to_owned(), full.to_owned(), too_full),
        ("--protocol board".to_owned(), wide.replace(',', " "), too_wide),
        ("--protocol board".to_owned(), full.to_owned(), too_full),
        ("--protocol manchester".to_owned(), "START;North\nCHANGE;1;600,0,600,0;YOU\n".to_owned(), too_full),
    ];
    for (call, input, cause) in cases {
        let ran = run(&mut player(&call), input);
        assert!(
            ran.code == Some(2) && ran.stdout.is_empty() && ran.stderr.contains(cause),
            "{call}: {}",
            ran.stderr
        );
    }
}

#[test]
fn perft_keeps_to_its_budget() {
    let ran = run(&mut player("perft 9 --budget 100"), "");
    assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.as_str()), (Some(0), "2743126\n", ""));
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
