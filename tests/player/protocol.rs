use kalah::{Capture, Player, Position, Settings, Side, Style};

use crate::support::{game, player, run, sample, seated, usual_start};

/// A game on a small board: MAX's moves as text, and what the player answers as MIN.
fn small_game() -> (Vec<String>, String) {
    let start = Position::start(4, 3).unwrap();
    let played =
        game([player(SMALL), player("--bowls 4 --stones 3 --level 3 --seed 1")], start, Capture::Empty);
    let (mine, theirs): (Vec<usize>, Vec<usize>) = played.moves.iter().partition(|&&bowl| bowl < 4);
    (theirs.iter().map(usize::to_string).collect(), mine.iter().map(|bowl| format!("{bowl}\n")).collect())
}

const SMALL: &str = "--bowls 4 --stones 3 --style perfect";

#[test]
fn moves_are_read_as_others_really_send_them() {
    let (moves, answers) = small_game();
    for (before, between, after) in
        [("", "\r\n", "\r\n"), ("\u{feff}", "\n", ""), ("\n\n 0", " \n\n\t", " "), ("", " ", "\nGoodbye\n")]
    {
        let ran =
            run(&mut player(&format!("min {SMALL}")), format!("{before}{}{after}", moves.join(between)));
        assert_eq!((ran.code, &ran.stdout, ran.stderr.as_str()), (Some(0), &answers, ""));
    }
}

#[test]
fn bad_input_gets_one_line_that_names_the_cause() {
    let endless = "7".repeat(1 << 20);
    let cases: [(&[u8], &str); 8] = [
        (b"", "the input ended before MIN's move"),
        (b"6\n", "6 is a kalah"),
        (b"8\n", "bowl 8 is MAX's"),
        (b"2\n2\n", "bowl 2 is empty"),
        (b"99\n", "there is no bowl 99"),
        (b"-1\n", "but read \"-1\""),
        (b"\xff\x1b[2J\n", "but read \"\\xff\\x1b[2J\""),
        (endless.as_bytes(), "but read \"7777"),
    ];
    for (input, cause) in cases {
        let ran = run(&mut player("MAX"), input);
        assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.lines().count()), (Some(2), "", 1));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

/// MIN's bowl 1 puts a lone stone in bowl 2, opposite an empty bowl: only under `opposite` does it stay.
const PARTING: &str = "0 1 0 3 0 0 0 3 0 0 MIN";

#[test]
fn a_move_that_disproves_the_default_switches_the_rule() {
    let ran = run(player("MAX --style perfect --position").arg(PARTING), "1\n2\n");
    assert!(
        ran.stderr
            .starts_with("player: the game does not fit --capture empty; switching to --capture opposite\n"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_named_rule_is_kept_but_the_other_is_pointed_out() {
    let ran = run(player("MAX --style perfect --capture empty --position").arg(PARTING), "1\n2\n");
    assert_eq!((ran.code, ran.stderr.lines().count()), (Some(2), 1));
    assert!(ran.stderr.contains("fits the other capture rule: try --capture opposite"), "{}", ran.stderr);
}

#[test]
fn a_preferred_move_is_played_only_if_it_is_as_good() {
    let position: Position = "3 2 1 1 13 1 6 2 1 0 4 0 0 14 MIN".parse().unwrap();
    let mut settings = Settings::default();
    settings.style = Style::Perfect;
    let mut player = Player::new(&settings, &position).unwrap();
    let taken = (0..6).filter(|&bowl| player.choose_preferring(&position, &[bowl]).unwrap().bowl == bowl);
    assert_eq!(taken.collect::<Vec<_>>(), [0, 1, 2, 5]);
}

#[test]
fn the_trace_shows_each_delta_with_the_value_and_the_board() {
    let ran = run(player("MIN --trace --position").arg("1 0 0 2 0 0 MIN"), "");
    let expected = "\
MIN plays 0
  lift 1 from 0                value   +0  board 0 0 0 2 0 0
  sow 1                        value   +0  board 0 1 0 2 0 0
  capture 3 from 1 and 3       value   +3  board 0 0 3 0 0 0
  sweep 0 to MIN and 0 to MAX  value   +3  board 0 0 3 0 0 0
  pass to MAX                  value   +3  board 0 0 3 0 0 0
";
    assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.as_str()), (Some(0), "0\n", expected));
}

#[test]
fn only_the_statistics_asked_for_are_written() {
    let folder = tempfile::tempdir().unwrap();
    let mut ours = player("--style perfect --stats moves.csv");
    ours.current_dir(&folder);
    let played = game(seated(Side::Max, ours, sample(6, 0, Capture::Empty)), usual_start(), Capture::Empty);
    assert_eq!((folder.path().read_dir().unwrap().count(), played.stderr[1].as_str()), (1, ""));

    let mut reader = csv::Reader::from_path(folder.path().join("moves.csv")).unwrap();
    assert_eq!(
        reader.headers().unwrap(),
        vec!["move", "bowl", "depth", "nodes", "cpu_used", "cpu_left", "value", "proven"]
    );
    let (mut left, mut value, mut rows) = (120.0, -10, 0);
    for row in reader.deserialize() {
        let row: (usize, usize, u32, u64, f64, f64, i32, bool) = row.unwrap();
        assert!(
            row.1 == played.moves[row.0 - 1]
                && (left - row.4 - row.5).abs() < 1e-5
                && row.6 >= value
                && row.7,
            "{row:?}"
        );
        (left, value, rows) = (row.5, row.6, rows + 1);
    }
    assert_eq!(rows, played.moves.iter().filter(|&&bowl| bowl > 6).count());
}
