//! `solve --file`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{json, player, run};

#[test]
fn an_untidy_file_reads_as_a_clean_one() {
    let values = |input: &[u8]| {
        json(&mut player("solve --file -"), input)
            .iter()
            .map(|answer| answer["value"].clone())
            .collect::<Vec<_>>()
    };
    let clean = values(b"3 3 3 3 0 3 3 3 3 0 MIN\n1 2 5 3 0 1 MAX\n");
    assert_eq!(clean, [8, -2]);
    let untidy = "\u{feff}# openings\r\n3,3,3,3,0,3,3,3,3,0,min\r\n\r\n;;;\r\n\"1\";2\t5; 3;0;1;Max;; # late";
    assert_eq!(values(untidy.as_bytes()), clean);
    assert_eq!(values(&untidy.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()), clean);
}

#[test]
fn a_bad_line_is_named_and_costs_no_other_its_answer() {
    let ran = run(&mut player("solve --json --file -"), "1 0 1 0 MIN\r\r1 x\u{1b} 1 0 MIN\r2 0 1 0 MIN\r");
    let answers = Vec::from_iter(ran.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let why = "line 3: expected a count of stones, found \"x\\u{1b}\"";
    assert_eq!(
        [&answers[0]["value"], &answers[1]["error"], &answers[2]["value"]],
        [&json!(0), &json!(why), &json!(-1)]
    );
    assert_eq!((ran.code, ran.stderr.lines().next()), (Some(2), Some(&*format!("player: \"-\", {why}"))));
}

#[test]
fn a_missing_or_broken_cell_is_not_passed_over() {
    for (line, cause) in
        [("1,,1,0,1,,1,0,MIN", "a count in every cell"), ("#REF!,0,1,0,MIN", "found \"#REF!\"")]
    {
        let ran = run(&mut player("solve --file -"), format!("1.0,0,1,0,MIN\n{line}\n"));
        assert!(
            ran.code == Some(2) && ran.stderr.contains("line 2") && ran.stderr.contains(cause),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn answers_keep_the_order_of_their_lines_over_batches_and_board_sizes() {
    let line = |number: u32| {
        format!(
            "{} 1 0 MIN",
            if number.is_multiple_of(7) { "1 0 2 0".to_owned() } else { format!("1 {}", number % 900) }
        )
    };
    let positions =
        Vec::from_iter((0..40_000).map(|number| line(number).parse::<kalah::Position>().unwrap()));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), String::from_iter(positions.iter().map(|it| format!("{it}\n"))))
        .unwrap();
    let answers = json(player("solve --file in --threads 3").current_dir(&folder), "");
    assert!(
        answers
            .iter()
            .map(|answer| answer["position"].as_str().unwrap().parse())
            .eq(positions.into_iter().map(Ok))
    );
}

#[test]
fn a_checkpoint_keeps_finished_lines_through_a_kill_and_refuses_other_options() {
    let folder = tempfile::tempdir().unwrap();
    let (path, lines) =
        (|name| folder.path().join(name), "1 0 1 0 MIN\n3 3 3 3 0 3 3 3 3 0 MIN\n1 2 5 3 0 1 MAX\n");
    let solve =
        |options: &str| run(player(&format!("solve --json --file in {options}")).current_dir(&folder), "");
    fs::write(path("in"), lines).unwrap();
    // The sample has a made-up answer to line 2, which shows that it is not solved again, and half a line.
    fs::write(path("kept"), include_str!("../../data/answers-v1.checkpoint")).unwrap();
    let first = solve("--checkpoint kept").stdout;
    let values = Vec::from_iter(
        first.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["value"].take()),
    );
    assert_eq!(values, [0, 77, -2]);
    assert_eq!(solve("--checkpoint kept").stdout, first);
    let kept = fs::read_to_string(path("kept")).unwrap();
    assert_eq!(kept.lines().count(), 4);

    for (options, cause) in
        [("--checkpoint kept --capture opposite", "--capture empty"), ("--checkpoint in", "not written by")]
    {
        let ran = solve(options);
        assert!(ran.code == Some(2) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
    assert_eq!(
        [fs::read_to_string(path("kept")).unwrap(), fs::read_to_string(path("in")).unwrap()],
        [&kept, lines]
    );
    fs::write(path("in"), lines.replace("3 3 3 3 0 3 3 3 3", "2 2 2 2 0 2 2 2 2")).unwrap();
    assert!(!solve("--checkpoint kept").stdout.contains(":77"), "a line that has changed is solved again");
}

#[test]
fn a_file_with_no_line_end_is_refused() {
    let ran = run(&mut player("solve --file /dev/zero"), "");
    assert!(ran.code == Some(2) && ran.stderr.contains("a line has no end"), "{}", ran.stderr);
}
