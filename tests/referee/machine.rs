//! A fault of the machine is an error, never a forfeit. Each limit and mount is private to one test's processes.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::harness::{REFEREE, Room, Run, assert_says, is_sandboxed};

/// Runs `script` as an ordinary user who is root of new user and mount namespaces, with the referee as `./referee`.
fn in_namespace(room: &Room, script: &str) -> Run {
    room.run(room.as_ordinary_user("unshare").args(["-rm", "sh", "-ec", script]))
}

#[track_caller]
fn assert_spoiled(run: &Run, words: &[&str]) {
    assert_eq!((run.code, run.stdout.as_str()), (Some(1), ""), "{run:?}");
    assert_says(&run.stderr, words);
}

/// The lines of the games that a tournament has filed in `run`.
fn filed(room: &Room) -> String {
    let files = fs::read_dir(room.path("run/games")).into_iter().flatten();
    files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

#[test]
fn an_inherited_limit_that_stops_a_program_is_named() {
    let room = Room::new();
    room.add_script("writer", "exec head -c 100000 /dev/zero >file");
    for (limit, player, words) in [
        ("-v 500000", "./s exit 1", "ulimit -v allows a program 488 MiB"),
        ("-d 500000", "./s exit 1", "ulimit -d"),
        ("-s 4096", "./s exit 1", "ulimit -s allows a program 4096, less than its due of 8192"),
        ("-n 100", "./s exit 1", "ulimit -n"),
        ("-t 1", "./s burn 2", "ulimit -t"),
        ("-f 8", "./writer", "ulimit -f"),
    ] {
        let script = format!("ulimit {limit}; exec \"$@\"");
        assert_spoiled(&room.run(&mut room.referee_in_shell(&script, &[player, "./s", "--json"])), &[words]);
    }
}

#[test]
fn a_program_starts_the_same_from_any_shell() {
    let room = Room::new();
    let state = "ulimit -s; ulimit -n; ulimit -c; ulimit -t; ulimit -f; umask; grep SigIgn /proc/self/status | tail -c 8";
    room.add_script("show", &format!("{{ {state}; }} >&2; exec ./s \"$@\""));
    let sandbox = if is_sandboxed() { "--sandbox" } else { "--seed=0" };
    for shell in [
        "ulimit -Ss 4096; ulimit -Sn 100; umask 077; trap '' HUP INT TERM CHLD",
        "ulimit -Ss 65536; ulimit -Sn hard; ulimit -Sc hard; ulimit -St 100; ulimit -Sf 100000; umask 0",
    ] {
        let mut command = room.command("bash");
        command.args(["-c", &format!("{shell}; exec \"$@\""), "bash"]).arg(&*REFEREE);
        room.run(command.args(["./show", "random", "--json", "--logs", "logs", sandbox])).game().scored();
        let expected = "8192\n1024\n0\nunlimited\nunlimited\n0022\n0000000\n";
        assert_eq!(room.read("logs/MIN.log"), expected, "{shell}");
    }
}

#[test]
fn a_limit_that_leaves_a_program_its_due_excuses_nothing() {
    let room = Room::new();
    let args = ["./s exit 1", "./s", "--json", "--memory", "100"];
    let run = room
        .run(&mut room.referee_in_shell("ulimit -v 1500000; ulimit -t 60; ulimit -f 8; exec \"$@\"", &args));
    run.game().forfeited("MIN", "crash", &["status 1"]);
}

#[test]
fn a_lack_of_descriptors_is_never_a_forfeit() {
    let room = Room::new();
    let outcomes = (4..=20).map(|limit| {
        // Whatever runs the tests may have left descriptors open.
        let script = format!("exec 3<&- 4<&- 5<&- 6<&- 7<&- 8<&- 9<&-; ulimit -n {limit}; exec \"$@\"");
        let run = room.run(&mut room.referee_in_shell(&script, &["./s", "./s", "--json", "--bowls", "1"]));
        if run.code == Some(0) {
            run.game().scored();
        } else {
            assert_spoiled(&run, &["Too many open files"]);
        }
        run.code
    });
    let outcomes: Vec<_> = outcomes.collect();
    assert_eq!((outcomes[0], outcomes[16]), (Some(1), Some(0)));
}

#[test]
#[ignore = "needs user namespaces"]
fn a_lack_of_processes_is_never_a_forfeit() {
    let room = Room::new();
    // It fails while it runs, for want of a child.
    room.add_script("wrapper", "./s \"$@\" || exit 1");
    let outcomes = (1..=7).map(|limit| {
        let run =
            in_namespace(&room, &format!("exec prlimit --nproc={limit} ./referee ./wrapper ./s --json"));
        if run.code == Some(0) {
            run.game().scored();
        } else {
            assert_spoiled(&run, &["Resource temporarily unavailable"]);
        }
        run.code
    });
    let outcomes: Vec<_> = outcomes.collect();
    assert_eq!((outcomes[0], outcomes[6]), (Some(1), Some(0)));
}

#[test]
#[ignore = "needs user namespaces"]
fn a_player_that_takes_every_process_forfeits() {
    let run = in_namespace(&Room::new(), "exec prlimit --nproc=540 ./referee './s crowd 600' random --json");
    run.game().forfeited("MIN", "memory", &["processes and threads"]);
}

#[test]
#[ignore = "needs user namespaces"]
fn a_temporary_folder_that_cannot_hold_a_copy_is_named() {
    for (options, words) in [("noexec", "noexec"), ("ro", "Read-only"), ("size=4k", "No space left")] {
        let room = Room::new();
        room.add_player("class/ann/player");
        let mount = format!("mkdir small; mount -t tmpfs -o {options} none small");
        assert_spoiled(
            &in_namespace(&room, &format!("{mount}; TMPDIR=$PWD/small ./referee check class/ann")),
            &[words],
        );
    }
}

/// A tournament in which `hog` writes to a disk of this size until it is full, and `neat` then needs a little.
fn fill_disk(room: &Room, mib: u32) -> Run {
    room.add_script("class/hog/player", "head -c 100M /dev/zero >debug.log\nexec ./s \"$@\"");
    room.add_script(
        "class/neat/player",
        "sleep 1; head -c 100000 /dev/zero >cache || exit 1\nexec ./s \"$@\"",
    );
    room.add_player("class/hog/s");
    room.add_player("class/neat/s");
    let mount = format!("mkdir small; mount -t tmpfs -o size={mib}m none small");
    in_namespace(
        room,
        &format!("{mount}; TMPDIR=$PWD/small ./referee tournament class --concurrency 1 --out run"),
    )
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_disk_is_no_fault_of_the_player_that_meets_it() {
    let room = Room::new();
    let run = fill_disk(&room, 4);
    assert_eq!(run.code, Some(1), "{run:?}");
    assert_says(&run.stderr, &["small"]);
    assert_eq!(filed(&room), "");
}

#[test]
#[ignore = "needs user namespaces"]
fn a_player_that_fills_a_disk_with_more_than_its_share_forfeits() {
    let room = Room::new();
    fill_disk(&room, 80).succeeded();
    assert_eq!(filed(&room).matches("and so filled the disk").count(), 2, "{}", filed(&room));
}

#[test]
#[ignore = "needs user namespaces"]
fn a_kill_for_memory_that_a_player_did_not_use_is_no_forfeit() {
    // A file stands in for the kernel's counters, so that no memory need run out.
    let room = Room::new();
    room.add_script("victim", "echo oom_kill 8 >counters; kill -9 $$");
    room.add_script("suicide", "kill -9 $$");
    let game = |player| {
        let mock = "echo oom_kill 7 >counters; mount --bind counters /proc/vmstat";
        in_namespace(&room, &format!("{mock}; ./referee {player} ./s --json"))
    };
    assert_spoiled(&game("./victim"), &["ran out of memory"]);
    game("./suicide").game().forfeited("MIN", "crash", &["SIGKILL"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn forbidden_user_namespaces_are_named_with_their_remedy() {
    let room = Room::new();
    let script = "echo 0 >/proc/sys/user/max_user_namespaces; ./referee ./s random --sandbox";
    // Root of that namespace has no user `nobody` to become, so the referee runs there under another number.
    let mut command = room.as_ordinary_user("unshare");
    room.run(
        command
            .args(["--map-user=1000", "--map-group=1000", "--keep-caps", "sh", "-ec"])
            .arg(script.replace("./referee", "setpriv --inh-caps=-all --ambient-caps=-all ./referee")),
    )
    .refused(&["bubblewrap cannot run here", "sysctl user.max_user_namespaces=", "--no-sandbox"]);
}

#[test]
fn a_missing_dependency_is_noted_in_the_verdict() {
    let room = Room::new();
    room.add_script("wrapper", "exec no-such-interpreter");
    for (player, is_missing) in [("./wrapper", true), ("./s exit 1", false)] {
        room.game(player, "./s", &["--record", "game.json"]).forfeited("MIN", "crash", &[]);
        assert_eq!(room.read("game.json").contains("\"missing_dependency\": true"), is_missing);
    }
}

#[test]
fn the_real_cause_of_a_failed_start_is_named() {
    let room = Room::new();
    room.add_executable("marked", "\u{feff}#!/bin/sh\n");
    room.add_executable("asks", "#!/usr/bin/env no-such-python\n");
    room.add_executable("windows", "#!/usr/bin/env sh\r\n");
    room.add_executable("player.c", "int main() {}\n");
    room.write("class.toml", "");
    room.write("plain.py", "");
    room.write("plain", "#!/bin/sh\n");
    fs::set_permissions(room.path("plain"), PermissionsExt::from_mode(0o644)).unwrap();
    for (player, why) in [
        ("./marked", "byte order mark"),
        ("./asks", "its interpreter, no-such-python, is missing"),
        ("./windows", "CRLF"),
        ("player.c", "it is source code"),
        ("class.toml", "it is neither a program"),
        ("plain.py", "name its interpreter"),
        ("./plain", "chmod +x"),
    ] {
        room.run(&mut room.game_command(player, "random", &[])).refused(&[why]);
    }
}
