//! No process or descriptor outlives its game. Every run of the harness checks the first after a normal end.

use std::{
    fs,
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Child, Command, Stdio},
};

use nix::{
    sys::signal::{Signal, kill, killpg},
    unistd::Pid,
};

use crate::harness::{Room, is_sandboxed, wait_until};

/// A game that stands still, in which MIN has a daemon.
fn stalled_game(room: &Room) -> Child {
    let command = room.game_command("./s leave-child-and-sleep", "./s", &["--logs", "logs"]);
    stall(room, command, "logs/MIN.log")
}

/// The same under `check`, which plays on threads.
fn stalled_check(room: &Room) -> Child {
    let mut command =
        room.referee(&["check", "./s leave-child-and-sleep", "--logs", "logs", "--silence", "60"]);
    command.args(is_sandboxed().then_some("--sandbox"));
    stall(room, command, "logs/player-1/game-1/MIN.log")
}

fn shown(pid: i32, file: &str) -> String {
    fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default()
}

fn stall(room: &Room, mut command: Command, log: &str) -> Child {
    let heed_interrupts = || {
        // SAFETY: it installs no handler. A shell starts its background jobs with SIGINT ignored.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: `signal` is async-signal-safe.
    unsafe { command.pre_exec(heed_interrupts) };
    let referee = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the daemon runs", || fs::read(room.path(log)).is_ok_and(|log| !log.is_empty()));
    assert!(room.processes().len() >= 4);
    // An ordinary user cannot read the mark of a sandboxed supervisor.
    assert!(is_sandboxed() || room.processes().into_iter().any(|pid| shown(pid, "comm") == "kalah-seat\n"));
    referee
}

#[test]
fn a_daemon_does_not_outlive_its_game() {
    let room = Room::new();
    room.game("./s leave-child", "./s", &["--logs", "logs"]).scored();
    assert_eq!(room.read("logs/MIN.log"), "escaped\n");
}

#[test]
fn a_child_that_keeps_changing_its_id_does_not_outlive_its_game() {
    let room = Room::new();
    room.game("./s hop 20", "./s nap 0.1", &["--logs", "logs"]).scored();
    assert_eq!(room.read("logs/MIN.log"), "hopping\n");
    // A list of processes could miss it, but its lock cannot be had while it lives.
    if !is_sandboxed() {
        fs::File::open(room.path("held")).unwrap().try_lock().unwrap();
    }
}

#[test]
fn no_signal_to_the_referee_leaves_a_process() {
    for (signal, to_group) in
        [(Signal::SIGINT, true), (Signal::SIGTERM, false), (Signal::SIGKILL, false), (Signal::SIGKILL, true)]
    {
        for start in [stalled_game, stalled_check] {
            let room = Room::new();
            let mut referee = start(&room);
            let pid = Pid::from_raw(referee.id() as i32);
            if to_group { killpg(pid, signal) } else { kill(pid, signal) }.unwrap();
            assert_eq!(referee.wait().unwrap().signal(), Some(signal as i32));
            wait_until("all are gone", || room.processes().is_empty());
        }
    }
}

#[test]
fn killing_all_that_bears_the_referees_name_leaves_no_process() {
    for start in [stalled_game, stalled_check] {
        let room = Room::new();
        let mut referee = start(&room);
        let is_named =
            |&pid: &i32| ["comm", "cmdline"].iter().any(|file| shown(pid, file).contains("referee"));
        // MAX's supervisor may be only just starting, and has no player until it has its own name.
        wait_until("only the referee has its name", || {
            room.processes().into_iter().filter(is_named).eq([referee.id() as i32])
        });
        referee.kill().unwrap();
        referee.wait().unwrap();
        wait_until("all are gone", || room.processes().is_empty());
    }
}

#[test]
fn a_supervisor_holds_none_of_the_referees_descriptors() {
    // One that kept a socket would hide the referee's death from a supervisor.
    let room = Room::new();
    let mut command = room.referee(&["./s sleep", "./s", "--json"]);
    let mut referee = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("both players run", || room.processes().len() == 5);
    let held = |pid: i32| -> Vec<_> {
        let open = fs::read_dir(format!("/proc/{pid}/fd")).unwrap().flatten();
        open.filter_map(|fd| fs::read_link(fd.path()).ok()?.into_os_string().into_string().ok()).collect()
    };
    let own = referee.id() as i32;
    let mut private: Vec<_> = held(own).into_iter().filter(|name| name.starts_with("socket:")).collect();
    assert_eq!(private.len(), 2);
    private.extend(
        [1, 2].map(|fd| fs::read_link(format!("/proc/{own}/fd/{fd}")).unwrap().display().to_string()),
    );
    let others = room.processes().into_iter().filter(|&pid| pid != own);
    let shared: Vec<_> = others.flat_map(held).filter(|name| private.contains(name)).collect();
    referee.kill().unwrap();
    referee.wait().unwrap();
    assert_eq!(shared, [""; 0]);
    wait_until("all are gone", || room.processes().is_empty());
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
fn a_player_that_cripples_its_supervisor_forfeits() {
    let room = Room::new();
    room.game("./s", "./s limit-parent", &[]).forfeited("MAX", "crash", &["its supervisor"]);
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
