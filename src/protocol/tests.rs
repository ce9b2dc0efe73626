use std::{
    fmt::{Debug, Display},
    str::FromStr,
};

use proptest::prelude::*;

use super::{
    Hole, LineError, Protocol, board, bth, course,
    kgp::{self, Client, Line, Server},
    manchester::{Action, Message, Turn},
};
use crate::{
    board::testing::check,
    rules::{Capture, MAX_BOWLS, Position, PositionError, Side},
};

/// Positions that are not over.
fn positions() -> impl Strategy<Value = Position> {
    let counts = (1..=MAX_BOWLS).prop_flat_map(|bowls| prop::collection::vec(0..=13u32, 2 * bowls + 2));
    (counts, prop::sample::select(&Side::BOTH[..]))
        .prop_map(|(counts, mover)| Position::new(&counts, mover).unwrap())
        .prop_filter("over", |position| !position.is_over())
}

fn round_trip<T: Display + FromStr<Err = LineError> + PartialEq + Debug>(protocol: Protocol, value: T) {
    let line = value.to_string();
    assert!(!line.contains(['\r', '\n']), "{line:?}");
    assert_eq!(format!("{line}{}", protocol.line_end()).parse::<T>().as_ref(), Ok(&value));
    assert_eq!(format!(" {line} \r\n").parse(), Ok(value));
}

#[test]
fn moves_and_positions_survive_every_protocol() {
    check(500, (positions(), any::<prop::sample::Index>()), |(position, index)| {
        let bowl = *index.get(&position.legal_moves());
        let (hole, after) = (Hole::of_bowl(&position, bowl), position.play(bowl, Capture::Opposite).unwrap());
        assert_eq!((hole.bowl(&position), course::Move::of_bowl(bowl).bowl()), (Some(bowl), Some(bowl)));
        round_trip(Protocol::Course, course::Move::of_bowl(bowl));
        round_trip(Protocol::Board, board::Request(position));
        for (action, side) in [(Action::Move(hole), Side::Min), (Action::Swap, Side::Max)] {
            round_trip(Protocol::Manchester, action);
            round_trip(Protocol::Manchester, Message::Start(side));
            round_trip(Protocol::Manchester, Message::change(action, &after, side));
        }
        round_trip(Protocol::Bth, bth::Request::Move(hole, bth::number(position.mover())));
        round_trip(Protocol::Bth, bth::Reply::Board(after));
        let state = kgp::Board::from(&position);
        let as_min = state.position().unwrap();
        assert_eq!(
            (as_min.side(Side::Min), as_min.side(Side::Max), as_min.lead()),
            (position.side(position.mover()), position.side(position.mover().other()), position.lead())
        );
        let simple = state.simple_move().and_then(|hole| hole.bowl(&position)).unwrap();
        assert!(position.legal_moves().contains(&simple));
        round_trip(Protocol::Kgp, Line::plain(Server::State(state)));
    });
}

#[test]
fn a_bth_board_begins_with_the_second_players_kalah() {
    let position: Position = "1 2 3 4 5 6 MAX".parse().unwrap();
    assert_eq!(bth::Reply::Board(position).to_string(), "6;1;2;3;4;5;2");
    let winners = ["1 2 3 4 MIN", "0 2 0 1 MIN", "0 1 0 2 MIN", "0 2 0 2 MAX"];
    assert_eq!(
        winners.map(|end| bth::Reply::winner(&end.parse().unwrap())),
        [-1, 1, 2, 0].map(bth::Reply::Number)
    );
}

#[test]
fn kgp_commands_survive_with_any_numbers_and_text() {
    check(300, (any::<Option<u64>>(), any::<Option<u64>>(), "\\PC{0,12}"), |(id, reference, text)| {
        let set = Server::Set("time:clock 5".to_owned());
        let (version, error) = (Server::Version(Server::VERSION), Server::Error(text.clone()));
        for command in [version, Server::Stop, Server::Ping, set, Server::Ok, error, Server::Goodbye] {
            round_trip(Protocol::Kgp, Line { id, reference, command });
        }
        let (set, error, play) =
            (Client::set("info:name", &text), Client::Error(text), Client::Move(Hole(3)));
        for command in [Client::Freeplay, play, Client::Yield, Client::Pong, set, Client::Ok, error] {
            round_trip(Protocol::Kgp, Line { id, reference, command });
        }
    });
}

#[test]
fn any_line_is_read_as_it_would_be_written_or_refused() {
    fn parse<T: Display + FromStr<Err = LineError> + PartialEq + Debug>(line: &str) {
        match line.parse::<T>() {
            Ok(value) => {
                let written = value.to_string();
                assert_eq!(written.parse::<T>().map(|again| again.to_string()), Ok(written));
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
    let piece = "START|CHANGE|MOVE|SWAP|END|YOU|South|kgp|state|move|mode|error|set|MIN|[;,@<> \"\\\\+-]|[0-9]{1,22}|.";
    let near_misses = [
        "CHANGE;[0-9]{0,2};([0-9]{1,2},){0,19}[0-9]{0,11};(YOU|OPP|END)",
        "[0-9]{0,2}@?[0-9]{0,2} state <[0-3](,[0-9]{1,10}){0,9}>",
    ];
    // A bare pattern would be compiled again for each case.
    let compiled = |pattern| prop::string::string_regex(pattern).unwrap();
    let pieces = prop::collection::vec(compiled(piece), 0..12).prop_map(|pieces| pieces.concat());
    check(4000, prop_oneof![pieces, compiled(near_misses[0]), compiled(near_misses[1])], |line| {
        parse::<course::Move>(&line);
        parse::<board::Request>(&line);
        parse::<Action>(&line);
        parse::<Message>(&line);
        parse::<Line<Client>>(&line);
        parse::<Line<Server>>(&line);
    });
}

#[test]
fn manchester_lists_north_first_and_counts_holes_from_one() {
    let start = Position::start(3, 3).unwrap();
    let after = start.play(Hole(2).bowl(&start).unwrap(), Capture::Opposite).unwrap();
    let change = |reader| Message::change(Action::Move(Hole(2)), &after, reader).to_string();
    assert_eq!(Side::BOTH.map(change), ["CHANGE;2;4,3,3,0,3,0,4,1;OPP", "CHANGE;2;4,3,3,0,3,0,4,1;YOU"]);
    let holes = [-1, 0, 1, 3, 4, i64::MAX].map(|hole| Hole(hole).bowl(&after));
    assert_eq!(holes, [None, None, Some(4), Some(6), None, None]);
    let over = Message::change(Action::Move(Hole(1)), &"0 3 0 5 MAX".parse().unwrap(), Side::Max);
    assert!(matches!(over, Message::Change { turn: Turn::End, .. }));
    for line in ["move;1", "MOVE; 1", "MOVE;", "MOVE;1;", "SWAP;1", "3"] {
        assert_eq!(line.parse::<Action>().unwrap_err().expected, Action::EXPECTED, "{line}");
    }
}

#[test]
fn kgp_shows_the_board_from_the_mover() {
    let position = "4 2 0 2 1 2 3 10 MAX".parse().unwrap();
    assert_eq!(kgp::Board::from(&position).to_string(), "<3,10,2,1,2,3,4,2,0>");
    for line in ["state <3,0,0,1,1,1,1,1>", "state <0,0,0>", "state <1,0,0,1,1", "4@ stop", "kgp 1 0", "4"] {
        assert!(line.parse::<Line<Server>>().is_err(), "{line}");
    }
    let quoted_mode = Line { id: Some(3), reference: None, command: Client::Freeplay };
    assert_eq!("3 mode \"freeplay\"\r\n".parse(), Ok(quoted_mode));
}

#[test]
fn a_kgp_board_too_large_for_a_position_still_has_a_move() {
    let line = format!("state <17,0,0,1,9,1,0,0,0,0,0,0,0,0,0,0,0,3,0,0{}>", ",1".repeat(17));
    let Ok(Line { command: Server::State(board), .. }) = line.parse() else { panic!("{line}") };
    assert_eq!((board.position(), board.simple_move()), (Err(PositionError::Bowls(17)), Some(Hole(15))));
}

#[test]
fn a_number_of_any_size_is_a_move() {
    let moves = ["+03", "-1", "99999999999999999999"].map(|line| line.parse().map(|course::Move(bowl)| bowl));
    assert_eq!(moves, [Ok(3), Ok(-1), Ok(i64::MAX)]);
    for line in ["", "-", "3 4", "3.", "99999999999999999999x"] {
        assert!(line.parse::<course::Move>().is_err(), "{line}");
    }
}

#[test]
fn a_stray_line_names_its_protocol() {
    use Protocol::{Board, Course, Kgp, Manchester};
    let players = ["3", "MOVE;3", "SWAP", "1 mode \"freeplay\"", "@4 move 2", "move 3", "1 0 1 0 MIN", "END"];
    let expected = [Some(Course), Some(Manchester), Some(Manchester), Some(Kgp), Some(Kgp), None, None, None];
    assert_eq!(players.map(Protocol::of_player_line), expected);
    let referees = ["3", "1 0 1 0 MIN", "START;North", "2 kgp 1 0 1", "ok"];
    let expected = [Some(Course), Some(Board), Some(Manchester), Some(Kgp), None];
    assert_eq!(referees.map(Protocol::of_referee_line), expected);
}
