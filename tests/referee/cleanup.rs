//! No process or descriptor outlives its game. Every run of the harness checks the first after a normal end.

use std::{
    fs,
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Child, Stdio},
};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::harness::{Room, is_sandboxed, wait_until};

/// A game that stands still, in which MIN has a daemon.
fn stalled_game(room: &Room) -> Child {
    let mut command = room.game_command("./s leave-child", "./s sleep", &["--logs", "logs"]);
    let heed_interrupts = || {
        // SAFETY: it installs no handler. A shell starts its background jobs with SIGINT ignored.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: `signal` is async-signal-safe.
    unsafe { command.pre_exec(heed_interrupts) };
    let referee = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the daemon runs", || fs::read(room.path("logs/MIN.log")).is_ok_and(|log| !log.is_empty()));
    assert!(room.processes().len() >= 4);
    referee
}

#[test]
fn a_daemon_does_not_outlive_its_game() {
    let room = Room::new();
    room.game("./s leave-child", "./s", &["--logs", "logs"]).scored();
    assert_eq!(room.read("logs/MIN.log"), "escaped\n");
}

#[test]
fn no_signal_to_the_referee_leaves_a_process() {
    for (signal, to_group) in
        [(Signal::INT, true), (Signal::TERM, false), (Signal::KILL, false), (Signal::KILL, true)]
    {
        let room = Room::new();
        let mut referee = stalled_game(&room);
        let send = if to_group { kill_process_group } else { kill_process };
        send(Pid::from_child(&referee), signal).unwrap();
        assert_eq!(referee.wait().unwrap().signal(), Some(signal.as_raw()));
        wait_until("all are gone", || room.processes().is_empty());
    }
}

#[test]
fn a_player_that_signals_those_around_it_harms_only_itself() {
    let room = Room::new();
    room.game("./s kill-group", "./s", &[]).forfeited("MIN", "crash", &["SIGKILL"]);
    for harmless in [libc::SIGTERM, libc::SIGSTOP] {
        room.game("./s", &format!("./s kill-parent {harmless}"), &[]).scored();
    }
    let mut command = room.game_command("./s", "./s kill-parent 9", &[]);
    let game: serde_json::Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    if is_sandboxed() {
        assert_eq!(game["reason"], "score");
    } else {
        assert_eq!([&game["winner"], &game["reason"]], ["MIN", "crash"]);
    }
    wait_until("all are gone", || room.processes().is_empty());
}

#[test]
fn a_player_inherits_three_descriptors_and_no_blocked_signal() {
    let room = Room::new();
    room.add_script(
        "list",
        "for fd in 3 4 5 6 7 8 9; do [ -e /proc/self/fd/$fd ] && echo open $fd; done >&2\nexec ./s \"$@\"",
    );
    let sandbox = if is_sandboxed() { "--sandbox" } else { "--seed=0" };
    let args = ["./list", "random", "--json", "--logs", "logs", sandbox];
    room.run(&mut room.referee_in_shell("exec \"$@\" 7>results", &args)).game().scored();
    assert_eq!(room.read("logs/MIN.log"), "");
    room.game("./s raise 15", "./s", &[]).forfeited("MIN", "crash", &["SIGTERM"]);
    room.game("./s raise 13", "./s", &[]).forfeited("MIN", "crash", &["SIGPIPE"]);
}

#[test]
fn games_leave_no_descriptor_open() {
    // The limit leaves fewer descriptors to spare than there are games.
    let room = Room::new();
    let args = ["check", "./s", "--bowls", "1", "--logs", "logs"];
    let run = room.run(&mut room.referee_in_shell("ulimit -n 18; exec \"$@\"", &args));
    assert!(run.succeeded().starts_with("./s: fit"), "{run:?}");
    assert!(room.path("logs/player-1/game-14").exists());
}
