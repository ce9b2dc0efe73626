//! The player under small referees that speak `board` and `manchester`. Their lines are written here by hand, so
//! that a mistake in the library's cannot cancel itself.

use kalah::{Capture, Opponent, Position, Query, Settings, Side, Solver};

use crate::support::{Dialogue, player, run};

fn value(position: &Position, capture: Capture, side: Side) -> i32 {
    let mut settings = Settings::default();
    settings.capture = capture;
    let value = Solver::new(&settings).unwrap().solve(position, &Query::default()).worth.value;
    if position.mover() == side { value } else { -value }
}

/// Plays on from `position` against a built-in opponent, and returns the end.
fn board_game(
    ours: &mut Dialogue,
    side: Side,
    mut position: Position,
    capture: Capture,
    opponent: Opponent,
) -> Position {
    let mut opponent = opponent.player(capture, 1);
    while !position.is_over() {
        let bowl = if position.mover() == side {
            ours.say(position);
            ours.hear().parse().unwrap()
        } else {
            opponent.choose(&position).unwrap().bowl
        };
        position = position.play(bowl, capture).unwrap();
    }
    position
}

#[test]
fn board_takes_any_position_and_carries_no_promise_into_another_game() {
    let mut ours = Dialogue::with(&mut player("--protocol board --cunning-time 0.5 --seed 1"));
    // After a lost game, a floor that was kept would allow the player to give most of the next one away.
    let games = [("1 1 1 1 1 0 4 4 4 4 4 9 MIN", Side::Min), ("3 3 3 3 3 0 3 3 3 3 3 0 MIN", Side::Min)];
    for (start, side) in games.into_iter().chain([("3 3 3 3 0 3 3 3 3 0 MAX", Side::Max)]) {
        let start = start.parse().unwrap();
        let end = board_game(&mut ours, side, start, Capture::Empty, Opponent::Perfect);
        let value = value(&start, Capture::Empty, side);
        assert!(end.margin(side) >= if value < 0 { value - 4 } else { value }, "{start} to {end}");
    }
    assert_eq!(ours.finish(), "");
}

#[test]
fn board_follows_the_opponents_turns_and_finds_the_capture_rule() {
    let mut ours = Dialogue::with(&mut player("--protocol board --style perfect --trace"));
    board_game(&mut ours, Side::Min, Position::start(5, 3).unwrap(), Capture::Opposite, Opponent::Level(4));
    let stderr = ours.finish();
    assert!(
        stderr.contains("MAX plays") && stderr.matches("switching to --capture").count() == 1,
        "{stderr}"
    );
    assert!(stderr.contains("switching to --capture opposite"), "{stderr}");
}

#[test]
fn board_gives_each_game_its_own_budget() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = player("--protocol board --budget 100 --depth 9 --stats moves.csv");
    let mut ours = Dialogue::with(command.current_dir(&folder));
    // The second line may be the same game, though no one turn leads to it. The third has lost a kalah's stones.
    let lines =
        ["4 4 4 0 4 4 4 0 MIN", "\u{feff}[1, 2, 3, 7, 1, 2, 3, 5] min", "4 4 4 0 4 4 4 0 MIN", "1 0 1 0 MIN"];
    for line in lines {
        ours.say(line);
        ours.hear();
    }
    ours.finish();
    let rows =
        csv::Reader::from_path(folder.path().join("moves.csv")).unwrap().into_records().map(Result::unwrap);
    let is_first = |row: csv::StringRecord| {
        let [used, left] = [4, 5].map(|column| row[column].parse::<f64>().unwrap());
        (&row[0] == "1", (used + left - 100.0).abs() < 1e-5)
    };
    assert_eq!(Vec::from_iter(rows.map(is_first)), [true, false, true, true].map(|first| (first, first)));
}

fn change(action: &str, position: &Position, ours: Side) -> String {
    let counts: Vec<String> = position.counts().iter().map(u32::to_string).collect();
    let (south, north) = counts.split_at(position.bowls() + 1);
    let turn = if position.is_over() { "END" } else { ["OPP", "YOU"][usize::from(position.mover() == ours)] };
    format!("CHANGE;{action};{},{};{turn}", north.join(","), south.join(","))
}

/// What the other player does about the pie rule.
#[derive(Clone, Copy, Debug)]
enum Other {
    Opens(usize),
    Swaps(bool),
}

/// Returns the position after the opening, the end, and our side at the end.
fn manchester_game(
    arguments: &str,
    start: Position,
    other: Other,
    opponent: Opponent,
) -> (Position, Position, Side) {
    let mut ours = Dialogue::with(&mut player(&format!("--protocol manchester {arguments}")));
    let (mut opponent, mut position, mut opening) = (opponent.player(Capture::Opposite, 1), start, None);
    let mut side = if matches!(other, Other::Swaps(_)) { Side::Min } else { Side::Max };
    ours.say(["START;South", "START;North"][side.index()]);
    for number in 0.. {
        let first = position.bowls_of(position.mover()).start;
        let answer = match (other, number) {
            _ if position.is_over() => break,
            _ if position.mover() == side => ours.hear(),
            (Other::Opens(bowl), 0) => format!("MOVE;{}", bowl + 1),
            (Other::Swaps(true), 1) => "SWAP".to_owned(),
            _ => format!("MOVE;{}", opponent.choose(&position).unwrap().bowl - first + 1),
        };
        if answer == "SWAP" {
            assert_eq!(number, 1);
            side = side.other();
            if side == Side::Max {
                ours.say(change("SWAP", &position, side));
            }
            continue;
        }
        let hole = answer.strip_prefix("MOVE;").unwrap();
        let play = if number == 0 { Position::play_pie_opening } else { Position::play };
        position = play(&position, first + hole.parse::<usize>().unwrap() - 1, Capture::Opposite).unwrap();
        opening.get_or_insert(position);
        ours.say(change(hole, &position, side));
    }
    ours.say("END");
    assert_eq!(ours.finish(), "");
    (opening.unwrap(), position, side)
}

#[test]
fn manchester_gets_the_value_of_the_pie_game_on_either_side() {
    let (start, mut sides) = (Position::start(4, 3).unwrap(), Vec::new());
    for other in (0..4).map(Other::Opens).chain([false, true].map(Other::Swaps)) {
        let arguments = "--bowls 4 --stones 3 --cunning-time 0.2 --risk 0";
        let (opening, end, side) = manchester_game(arguments, start, other, Opponent::Perfect);
        let value = value(&opening, Capture::Opposite, side);
        assert_eq!(end.margin(side), value, "{other:?}");
        if matches!(other, Other::Opens(_)) {
            assert!(value >= 0, "{other:?}");
            sides.push(side);
        }
    }
    assert!(sides.contains(&Side::Min) && sides.contains(&Side::Max));
}

#[test]
fn manchester_has_that_courses_board_by_default() {
    let start = Position::start(7, 7).unwrap();
    for other in [Other::Opens(0), Other::Swaps(true)] {
        let (_, end, side) =
            manchester_game("--budget 0.25 --style perfect", start, other, Opponent::Level(1));
        assert!(end.margin(side) > 0, "{end}");
    }
}

#[test]
fn without_the_pie_rule_manchester_keeps_an_extra_turn_and_never_swaps() {
    let small = "--protocol manchester --bowls 2 --stones 2 --style perfect";
    let lost = "START;North\nCHANGE;2;0,1,0,2,0,5;YOU\nEND\n";
    assert_eq!(run(&mut player(small), lost).stdout, "SWAP\n");
    assert_eq!(run(&mut player(&format!("{small} --pie=no")), lost).stdout, "MOVE;2\n");
    let ran = run(player(small).env("KALAH_PIE", "0"), "START;South\nCHANGE;1;2,2,0,0,3,1;YOU\nEND\n");
    assert_eq!((ran.code, ran.stdout.lines().nth(1)), (Some(0), Some("MOVE;2")));
}

#[test]
fn a_bad_line_gets_one_line_that_names_the_cause() {
    let endless = "7".repeat(1 << 20);
    let cases = [
        ("MAX", "START;North\n", "try --protocol manchester"),
        ("--protocol board", "START;North\n", "try --protocol manchester"),
        ("--protocol board", "1 2 3 MIN\n", "an even number of counts"),
        ("--protocol board", "0 0 5 1 1 4 MAX\n", "a position that is not over"),
        ("--protocol board", &endless, "but read \"7777"),
        ("--protocol manchester", "1 0 1 0 MIN\n", "try --protocol board"),
        ("--protocol manchester", "START;West\n", "expected START;<South or North>"),
        ("--protocol manchester", "START;North\nSTART;North\n", "expected CHANGE or END"),
        ("--protocol manchester", "START;North\n", "the input ended before END"),
        ("--protocol kgp", "", "--connect HOST:PORT"),
    ];
    for (call, input, cause) in cases {
        let ran = run(&mut player(call), input);
        assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.lines().count()), (Some(2), "", 1), "{call}");
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
