//! The player on a small `bth` server on loopback.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
    time::{Duration, Instant},
};

use kalah::{Capture, Opponent, Position, Side};

use crate::support::{Ran, player, run};

/// Runs the player against a server that answers each line, or hangs up where `reply` gives nothing.
fn against(mut reply: impl FnMut(&str) -> Option<String> + Send) -> Ran {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command =
        player(&format!("--protocol bth --style perfect --connect {}", listener.local_addr().unwrap()));
    thread::scope(|scope| {
        scope.spawn(|| {
            let (stream, _) = listener.accept().unwrap();
            for answer in BufReader::new(&stream).lines().map_while(|line| reply(&line.ok()?)) {
                (&stream).write_all(format!("{answer}\r\n").as_bytes()).unwrap();
            }
        });
        run(&mut command, "")
    })
}

#[test]
fn it_waits_for_the_game_without_spinning_plays_it_perfectly_and_exits() {
    let (mut position, mut opponent) =
        (Position::start(5, 3).unwrap(), Opponent::Perfect.player(Capture::Opposite, 1));
    let (mut greeted, mut early_polls) = (None, 0);
    let ran = against(|line| {
        while !position.is_over() && position.mover() == Side::Min {
            position = position.play(opponent.choose(&position).unwrap().bowl, Capture::Opposite).unwrap();
        }
        if let Some(hole) = line.strip_prefix("MOVE ").map(|rest| rest.strip_suffix(" 2").unwrap()) {
            position = position.play(5 + hole.parse::<usize>().unwrap(), Capture::Opposite).unwrap();
        }
        let counts = position.counts();
        let board =
            String::from_iter(counts[11..].iter().chain(&counts[..11]).map(|count| format!("{count};")));
        Some(match line {
            "HELLO" => "HELLO 2".to_owned(),
            _ if greeted.get_or_insert_with(Instant::now).elapsed() < Duration::from_millis(500) => {
                early_polls += 1;
                "ERROR GAME_NOT_FULL".to_owned()
            }
            "PLAYER" => "2".to_owned(),
            "WINNER" => if position.is_over() { "1" } else { "-1" }.to_owned(),
            _ => format!("{board}{}", 1 + position.mover().index()),
        })
    });
    assert_eq!((ran.code, ran.stderr.as_str(), position.margin(Side::Max)), (Some(0), "", -6));
    assert!(early_polls < 40, "{early_polls}");
}

#[test]
fn a_server_that_hangs_up_or_answers_wrongly_is_named() {
    let wide = format!("{}1", "1;".repeat(36));
    let cases: [(&[&str], _, _); 5] = [
        (&[], 1, "closed the connection"),
        (&["HELLO 1", "-1"], 1, "closed the connection"),
        (&["kgp 1 0 1"], 2, "after HELLO"),
        (&["HELLO 1", "-1", "1", &wide], 2, "1 to 16 bowls"),
        (&["HELLO 1", "-1", "1", "0;1;0;1;1", "ERROR WRONG_PLAYER"], 2, "WRONG_PLAYER"),
    ];
    for (replies, code, cause) in cases {
        let mut replies = replies.iter();
        let ran = against(|_| replies.next().map(ToString::to_string));
        assert!(ran.code == Some(code) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
