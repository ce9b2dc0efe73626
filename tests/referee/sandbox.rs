//! What `--sandbox` keeps from a player. Each probe is aimed only at files, processes and a port of the test's
//! own, and first shown to work without the sandbox where that is harmless.

use std::{fs, net::TcpListener, os::unix::fs::PermissionsExt};

use crate::harness::{Room, assert_says};

/// What `ann/player` prints on stderr when it runs `probe` and then plays against `bob/player`.
fn probed(room: &Room, probe: &str, sandboxed: bool) -> String {
    // Were the room closed to others, root's players would be kept out by that alone.
    fs::set_permissions(room.path(""), PermissionsExt::from_mode(0o777)).unwrap();
    room.add_executable(
        "ann/player",
        &format!("#!/bin/bash\n{{ {probe}\n}} >&2 2>/dev/null\nexec ann/s \"$@\"\n"),
    );
    room.add_player("ann/s");
    room.add_player("bob/player");
    let mut command =
        room.referee(&["ann/player", "bob/player", "--json", "--logs", "logs", "--record", "game.json"]);
    room.run(command.args(sandboxed.then_some("--sandbox"))).game().scored();
    room.read("logs/MIN.log")
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_player_sees_its_own_files_and_no_others() {
    let room = Room::new();
    for file in ["ann/book", "bob/book", "marks"] {
        room.write(file, format!("{file}\n"));
    }
    std::os::unix::fs::symlink(room.path("bob/book"), room.path("ann/link")).unwrap();
    let probe = format!("cat ann/book bob/book marks ann/link {}", room.path("bob/book").display());
    assert_eq!(probed(&room, &probe, false), "ann/book\nbob/book\nmarks\nbob/book\nbob/book\n");
    assert_eq!(probed(&room, &probe, true), "ann/book\n");
}

#[test]
#[ignore = "needs bubblewrap"]
fn players_of_one_folder_do_not_see_each_other() {
    let room = Room::new();
    room.add_script("spy", "ls >&2");
    room.write("rival.c", "");
    room.game("./spy", "./s", &["--sandbox", "--logs", "logs"]).forfeited("MIN", "crash", &[]);
    assert_eq!(room.read("logs/MIN.log"), "spy\n");

    room.add_player("inner/player");
    room.game("./spy", "inner/player", &["--sandbox", "--logs", "logs"]);
    assert_eq!(room.read("logs/MIN.log"), "rival.c\ns\nspy\n");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_folder_opened_for_reading_is_read_only_and_hides_the_opponent() {
    let room = Room::new();
    fs::set_permissions(room.path(""), PermissionsExt::from_mode(0o777)).unwrap();
    room.write("library", "library\n");
    room.add_player("bob/player");
    room.add_script("ann/player", "{ cat library; ls bob; echo >new && echo wrote; } >&2 2>/dev/null");
    let mut command = room.game_command("ann/player", "bob/player", &["--sandbox", "--logs", "logs"]);
    room.run(command.env("KALAH_SANDBOX_READ", room.path(""))).game();
    assert_eq!(room.read("logs/MIN.log"), "library\n");
    assert!(!room.path("new").exists());
}

#[test]
#[ignore = "needs bubblewrap"]
fn what_a_player_writes_is_capped_and_thrown_away() {
    let room = Room::new();
    room.write("results", "kept");
    let probe = "echo 1.5 >ann/timing && cat ann/timing; echo forged >results; echo forged >logs/MAX.log
        [ -w /usr -o -w /etc -o -w /dev ] && echo the system is writable
        for file in ann/big /tmp/big /dev/shm/big; do head -c 80M /dev/zero >$file || echo full; rm $file; done";
    assert_eq!(probed(&room, probe, true), "1.5\nfull\nfull\nfull\n");
    assert!(!room.path("ann/timing").exists());
    assert_eq!([room.read("results"), room.read("logs/MAX.log")], ["kept", ""]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_player_has_no_network() {
    let (room, listener) = (Room::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let probe =
        format!("(: </dev/tcp/127.0.0.1/{}) && echo connected", listener.local_addr().unwrap().port());
    assert_eq!([probed(&room, &probe, false), probed(&room, &probe, true)], ["connected\n", ""]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_player_reaches_no_process_but_its_own() {
    let room = Room::new();
    let probe = format!(
        "kill -0 {} && echo the test; ls /proc/$PPID/fd/ >/dev/null && echo its parent",
        std::process::id()
    );
    assert_eq!(probed(&room, &probe, false), "the test\nits parent\n");
    assert_eq!(probed(&room, &format!("{probe}; echo /proc/[0-9]*"), true), "/proc/1 /proc/2\n");
}

#[test]
#[ignore = "needs bubblewrap"]
fn processes_are_capped() {
    let game = Room::new().game("./s fork-many 600", "./s", &["--sandbox"]);
    let started: u32 =
        game.forfeited("MIN", "crash", &[]).detail().rsplit(' ').next().unwrap().parse().unwrap();
    assert!((500..512).contains(&started), "{started}");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_folder_too_big_to_copy_is_named() {
    let room = Room::new();
    room.add_player("class/ann/player");
    fs::File::create(room.path("class/ann/table")).unwrap().set_len(300 << 20).unwrap();
    let run = room.run(&mut room.referee(&["check", "class", "--sandbox"]));
    assert_says(run.succeeded(), &["NOT fit", "class/ann: a copy holds at most 256 MiB"]);
    // A folder that was only guessed at, such as a whole project, gives way to the program alone.
    room.game("class/ann/player", "random", &["--sandbox"]).scored();
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_folder_is_opened_for_reading_through_links() {
    let room = Room::new();
    fs::set_permissions(room.path(""), PermissionsExt::from_mode(0o777)).unwrap();
    room.write("data/conda-1/library", "library\n");
    room.write("opt/other", "");
    for (target, link) in [("conda-1", "data/conda"), ("../data/conda", "opt/conda")] {
        std::os::unix::fs::symlink(target, room.path(link)).unwrap();
    }
    room.add_script("ann/player", &format!("cat {} >&2", room.path("opt/conda/library").display()));
    // The link may lie in a folder that is itself in sight, as /opt is.
    for folders in [&["opt/conda"][..], &["opt", "opt/conda/"]] {
        let mut command = room.game_command("ann/player", "random", &["--sandbox", "--logs", "logs"]);
        let folders = std::env::join_paths(folders.iter().map(|folder| room.path(folder))).unwrap();
        room.run(command.env("KALAH_SANDBOX_READ", folders)).game();
        assert_eq!(room.read("logs/MIN.log"), "library\n");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn an_interpreter_that_the_sandbox_hides_is_named_with_the_remedy() {
    let room = Room::new();
    room.add_player("home/python");
    room.add_executable("ann/player", &format!("#!{}\n", room.path("home/python").display()));
    let mut command = room.game_command("ann/player", "random", &["--sandbox"]);
    room.run(&mut command).refused(&["home/python, is missing in the sandbox", "KALAH_SANDBOX_READ"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn an_old_bubblewrap_serves_with_one_warning() {
    // Like 0.6, this one neither lists the newer options nor takes them.
    let room = Room::new();
    fs::set_permissions(room.path(""), PermissionsExt::from_mode(0o777)).unwrap();
    let script = "case \"$*\" in --help) exit 0;; *--size*|*--disable-userns*) exit 1;; esac; PATH=${PATH#*:} exec bwrap \"$@\"";
    room.add_script("old/bwrap", script);
    let path = format!("{}:{}", room.path("old").display(), std::env::var("PATH").unwrap());
    let run = room.run(room.referee(&["./s", "./s", "--sandbox", "--json"]).env("PATH", path));
    assert_eq!((&run.json()["reason"], run.stderr.lines().count()), (&"score".into(), 1));
    assert_says(&run.stderr, &["older than 0.8", "write files", "user namespaces"]);
}
