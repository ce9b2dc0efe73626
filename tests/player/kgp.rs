//! The player on a small `kgp` server on loopback.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    time::Duration,
};

use kalah::{Capture, Opponent, Position, Side, protocol::kgp::Board};

use crate::support::{Dialogue, player};

/// No search ends on this board.
const HARD: &str = "<8,0,0,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8>";

struct Server {
    client: Dialogue,
    stream: BufReader<TcpStream>,
}

impl Server {
    /// `start` is given the port.
    fn greet(start: impl FnOnce(u16) -> std::process::Command) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let client = Dialogue::with(&mut start(listener.local_addr().unwrap().port()));
        let (stream, _) = listener.accept().unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let mut server = Server { client, stream: BufReader::new(stream) };
        server.say("2 kgp 1 0 1");
        assert_eq!(server.hear(), "mode freeplay");
        server
    }

    fn with(arguments: &str) -> Server {
        Server::greet(|port| player(&format!("--protocol kgp --connect 127.0.0.1:{port} {arguments}")))
    }

    fn say(&mut self, line: &str) {
        self.stream.get_mut().write_all(format!("{line}\r\n").as_bytes()).unwrap();
    }

    fn hear(&mut self) -> String {
        let mut line = String::new();
        self.stream.read_line(&mut line).unwrap();
        line.strip_suffix("\r\n").unwrap_or_else(|| panic!("{line:?} is no line")).to_owned()
    }

    /// The lines that come before `last`.
    fn hear_until(&mut self, last: &str) -> Vec<String> {
        std::iter::repeat_with(|| self.hear()).take_while(|line| line != last).collect()
    }

    /// The last move for a state before the client yields it.
    fn ask(&mut self, id: usize, board: impl std::fmt::Display) -> usize {
        self.say(&format!("{id} state {board}"));
        let lines = self.hear_until(&format!("@{id} yield"));
        lines
            .iter()
            .rev()
            .find_map(|line| line.strip_prefix(&format!("@{id} move ")))
            .unwrap()
            .parse()
            .unwrap()
    }

    /// Returns the client's stderr.
    fn goodbye(mut self) -> String {
        self.say("goodbye");
        self.client.finish()
    }
}

#[test]
fn a_game_that_can_be_proven_is_played_perfectly_under_the_opposite_rule() {
    let mut server = Server::greet(|port| {
        let mut command = player("--protocol kgp");
        command.env("KGP_HOST", "127.0.0.1").env("KGP_PORT", port.to_string());
        command
    });
    let (mut position, mut opponent) =
        (Position::start(5, 3).unwrap(), Opponent::Perfect.player(Capture::Opposite, 1));
    for id in 4.. {
        let bowl = match position.mover() {
            _ if position.is_over() => break,
            Side::Min => server.ask(id, Board::from(&position)) - 1,
            Side::Max => opponent.choose(&position).unwrap().bowl,
        };
        position = position.play(bowl, Capture::Opposite).unwrap();
    }
    assert_eq!((position.margin(Side::Min), server.goodbye().as_str()), (6, ""));
}

#[test]
fn it_thinks_about_several_states_and_answers_pings_until_it_is_stopped() {
    let mut server = Server::with("");
    server.say(&format!("4 state {HARD}\r\n6 state {HARD}\r\n8 set time:clock 5"));
    let mut moves = [0, 0];
    while moves.iter().any(|&count| count < 3) {
        let line = server.hear();
        moves[["@4 move ", "@6 move "].iter().position(|start| line.starts_with(start)).expect(&line)] += 1;
    }
    server.say("10 ping");
    assert!(server.hear_until("@10 pong").iter().all(|line| line.contains(" move ")));
    // A state that comes late is not kept waiting by the two that never end.
    assert_eq!(server.ask(12, "<3,0,0,0,0,1,1,1,1>"), 3);
    server.say("14@4 stop\r\n16@6 stop");
    server.ask(18, "<3,0,0,3,3,3,3,3,3>");
    server.say("20 state <3,0,0,2,2,2,2,2,2>");
    let lines = server.hear_until("@20 yield");
    assert!(lines.iter().all(|line| line.starts_with("@20 move ")), "{lines:?}");
    assert_eq!(server.goodbye(), "");
}

#[test]
fn it_yields_when_its_own_limit_is_reached() {
    for limit in ["--move-time 0.1", "--budget 1", "--depth 3", "--level 2"] {
        let mut server = Server::with(limit);
        assert!((1..=8).contains(&server.ask(4, HARD)));
        assert_eq!(server.goodbye(), "");
    }
}

#[test]
fn a_board_too_large_or_a_bad_line_does_not_end_the_connection() {
    let mut server = Server::with("");
    let large = format!("<17,0,0,0,0,0,0,0,0,0,0,0,5,0,0,0,0,0,0,0{}>", ",12".repeat(17));
    assert_eq!([server.ask(4, &large), server.ask(6, &large)], [10, 10]);
    for line in ["8 state <2,0,0,1>", "10 state <1,0,0,0,1>", "\u{1b}[2J", &"7".repeat(100_000)] {
        server.say(line);
        assert!(server.hear().contains("error \""));
    }
    assert_eq!(server.ask(12, "<1,0,0,1,1>"), 1);
    let stderr = server.goodbye();
    assert!(stderr.lines().next().unwrap().contains("1 to 16 bowls a side, not 17"), "{stderr}");
    assert!(stderr.lines().count() == 5 && !stderr.contains('\u{1b}'), "{stderr}");
}

#[test]
fn it_yields_once_the_win_is_proven_though_the_margin_is_not() {
    let mut server = Server::with("");
    // Its kalah holds more than half of all the stones.
    assert!((1..=12).contains(&server.ask(4, format!("<12,289,0{}>", ",12".repeat(24)))));
    // The book has the first move of 6,6.
    assert_eq!(server.ask(6, format!("<6,0,0{}>", ",6".repeat(12))), 1);
    assert_eq!(server.goodbye(), "");
}
