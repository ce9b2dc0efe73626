//! The budget and the memory are promises, so they are tested; how fast the player is within them is not.

use std::process::Command;

use kalah::{Capture, Position, Side};

use crate::support::{PLAYER, game, player, seated, usual_start};

#[test]
fn the_budget_holds_on_any_board() {
    let cases = [
        (6, 4, 0.05, ""),
        (6, 4, 0.3, "--no-book"),
        (8, 15, 0.05, ""),
        (1, 120, 0.05, ""),
        (3, 40, 0.2, ""),
        (6, 6, 0.5, "--threads 3 --pace defensive"),
        (6, 20, 0.1, "--depth 60 --algorithm minimax"),
        (7, 5, 0.1, "--level 9"),
        (4, 4, 0.1, ""),
    ];
    for (bowls, stones, budget, more) in cases {
        let arguments = format!("--bowls {bowls} --stones {stones} --budget {budget} {more}");
        let played = game(
            [player(&arguments), player(&arguments)],
            Position::start(bowls, stones).unwrap(),
            Capture::Empty,
        );
        assert!(played.cpu.iter().all(|&cpu| cpu <= budget), "{arguments}: {:?}", played.cpu);
    }
}

fn under_shell(setup: &str, arguments: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.env_clear().args(["-c", &format!("{setup}; exec \"$0\" {arguments} \"$1\""), PLAYER]);
    command
}

#[test]
#[cfg(target_os = "linux")]
fn it_stays_inside_its_memory() {
    for (memory, more, side) in [(16, "--budget 0.7", Side::Max), (48, "--budget 1.5 --no-book", Side::Min)] {
        let ours = player(&format!("--memory {memory} {more}"));
        let played = game(seated(side, ours, player("--level 7 --seed 1")), usual_start(), Capture::Empty);
        let peak = played.peak_mib[side.index()];
        assert!(1.0 < peak && peak <= f64::from(memory), "{peak} of {memory} MiB");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn under_a_tight_ulimit_it_still_plays_perfectly() {
    let limited = |kibibytes: u32, more: &str| {
        under_shell(&format!("ulimit -v {kibibytes}"), &format!("--style perfect {more}"))
    };
    let played = game([limited(30_000, ""), limited(90_000, "--threads 4")], usual_start(), Capture::Empty);
    assert_eq!((played.end.margin(Side::Min), played.stderr.concat()), (10, String::new()));
}

/// The CPU of each of MIN's moves in a game against a quick opponent.
fn cpu_of_moves(board: (usize, u32), arguments: &str) -> Vec<f64> {
    let (folder, size) = (tempfile::tempdir().unwrap(), format!("--bowls {} --stones {}", board.0, board.1));
    let mut ours = player(&format!("{size} --stats moves.csv {arguments}"));
    ours.current_dir(&folder);
    let theirs = player(&format!("{size} --level 7 --seed 1"));
    game([ours, theirs], Position::start(board.0, board.1).unwrap(), Capture::Empty);
    let rows = csv::Reader::from_path(folder.path().join("moves.csv")).unwrap().into_records();
    rows.map(|row| row.unwrap()[4].parse().unwrap()).collect()
}

#[test]
fn the_move_time_holds_however_large_the_budget() {
    for (board, more) in [((8, 8), ""), ((6, 4), "--no-book"), ((6, 4), ""), ((7, 7), "--depth 60")] {
        let moves = cpu_of_moves(board, &format!("--budget 1e6 --move-time 0.05 {more}"));
        assert!(moves.iter().all(|&cpu| cpu <= 0.05), "{board:?} {more}: {moves:?}");
    }
}

#[test]
fn cunning_keeps_to_its_own_time_however_large_the_budget() {
    let moves = cpu_of_moves((6, 3), "--budget 1e6 --cunning-time 2");
    // The first move also proves the game.
    assert!(moves.iter().sum::<f64>() <= 2.0 && moves[1..].iter().all(|&cpu| cpu <= 0.2), "{moves:?}");
}
