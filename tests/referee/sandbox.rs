//! What the sandbox keeps from a player. Each probe is aimed only at files, processes and a port of the test's
//! own, and first shown to work without the sandbox where that is harmless.

use std::{
    fs,
    net::TcpListener,
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

use crate::harness::{REFEREE, Room, assert_says};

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
    symlink(room.path("bob/book"), room.path("ann/link")).unwrap();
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
        symlink(target, room.path(link)).unwrap();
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

#[test]
fn without_bubblewrap_a_class_is_refused_with_both_ways_out() {
    let room = Room::new();
    room.add_player("class/ann/player");
    room.add_script("broken/bwrap", "echo 'bwrap: cannot mount proc' >&2; exit 1");
    for (path, remedy) in [("none", "apt install bubblewrap"), ("broken", "able to mount /proc")] {
        let mut command = room.referee(&["tournament", "class", "random", "--out", "run"]);
        command.env_remove("KALAH_NO_SANDBOX").env("PATH", room.path(path));
        room.run(&mut command).refused(&[remedy, "--no-sandbox"]);
    }
}

/// A room that every user may enter, and in which `ann/player` runs `probe` with its output in the log.
fn open_room(probe: &str) -> Room {
    let room = Room::new();
    fs::set_permissions(room.path(""), PermissionsExt::from_mode(0o777)).unwrap();
    let probe = probe.replace("ROOM", room.path("").to_str().unwrap());
    room.add_script("ann/player", &format!("{{ {probe}\n}} >&2 2>/dev/null"));
    room
}

/// What `ann/player` logs in a sandboxed game under this command.
fn logged(room: &Room, command: &mut Command) -> String {
    room.run(command.args(["ann/player", "random", "--json", "--logs", "logs", "--sandbox"])).game();
    room.read("logs/MIN.log")
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_environment_is_clean_and_the_locale_fixed() {
    let room = open_room(
        "echo $TOKEN,$WANTED,$KALAH_SEED,$KALAH_NO_SANDBOX,$LC_ALL,$HOME,$TMPDIR; cat /proc/1/environ",
    );
    let variables = [("TOKEN", "secret"), ("WANTED", "yes"), ("KALAH_SEED", "7"), ("LC_ALL", "C")];
    assert_eq!(logged(&room, room.referee(&[]).envs(variables)), ",,,,C.UTF-8,/tmp,/tmp\n");
    let mut command = room.referee(&["--keep-env", "WANTED,LC_ALL"]);
    assert_eq!(logged(&room, command.envs(variables)), ",yes,,,C,/tmp,/tmp\n");
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_class_and_the_run_are_hidden_wherever_they_lie() {
    // `share` is the name of a system folder, and `closed` one that root's bubblewrap cannot enter.
    for place in ["share", "closed"] {
        let room = open_room("");
        room.write("library", "library\n");
        room.write("tmp/unpacked", "secret\n");
        let [class, run, archive] = ["class", "run", "late.tar"].map(|name| format!("{place}/{name}"));
        let probe =
            format!("cd {}; cat library tmp/* {archive} {class}/bob/* {run}/*", room.path("").display());
        room.add_script(
            &format!("{class}/ann/player"),
            &format!("({probe}) >&2 2>/dev/null; exec ./s \"$@\""),
        );
        room.add_player(&format!("{class}/ann/s"));
        room.add_script(&format!("{class}/bob/player"), "# secret");
        room.add_player("cy/player");
        room.run(room.command("tar").args(["cf", &archive, "cy"])).succeeded();
        let mode = if place == "closed" { 0o700 } else { 0o755 };
        fs::set_permissions(room.path(place), PermissionsExt::from_mode(mode)).unwrap();
        let mut command =
            room.referee(&["tournament", &class, &archive, "--against", "random", "--out", &run]);
        command.args(["--bowls", "1", "--logs", "logs", "--sandbox", "--sandbox-read", "."]);
        room.run(command.env("TMPDIR", room.path("tmp"))).succeeded();
        let logs = room.run(room.command("sh").args(["-c", "find logs -name '*.log' -exec cat {} +"]));
        assert_eq!(logs.stdout, "library\n".repeat(2), "{place}");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_class_that_holds_a_shown_folder_still_plays() {
    let room = open_room("");
    room.write("class/.venv/lib/library", "library\n");
    room.add_script(
        "class/ann/player",
        &format!("cat {} >&2 && exec ./s \"$@\"", room.path("class/.venv/lib/library").display()),
    );
    room.add_player("class/ann/s");
    let mut command =
        room.referee(&["tournament", "class", "random", "--out", "run", "--sandbox", "--bowls", "1"]);
    room.run(command.args(["--sandbox-read", ".:class/.venv"])).succeeded();
    let games = room.run(room.command("sh").args(["-c", "cat run/games/*"]));
    assert_eq!(games.stdout.matches("\"reason\":\"score\"").count(), 2, "{games:?}");
}

#[test]
#[ignore = "needs bubblewrap"]
fn our_programs_are_out_of_reach_unless_the_user_names_them() {
    let files =
        "tools/referee tools/player prefix/bin/player store/engine-1.0 on/the/path/player tools/other";
    let room = open_room(&format!(
        "cd ROOM; for file in {files}; do head -c 1 $file >/dev/null && echo $file; done"
    ));
    for file in ["tools/player", "tools/other", "store/engine-1.0", "on/the/path/player"] {
        room.add_player(file);
    }
    room.run(room.command("cp").arg(&*REFEREE).arg("tools/referee")).succeeded();
    fs::create_dir_all(room.path("prefix/bin")).unwrap();
    symlink("../../store/engine-1.0", room.path("prefix/bin/player")).unwrap();
    let referee = || {
        let mut command = room.command(room.path("tools/referee"));
        let path = format!("/usr/bin:/bin:{}", room.path("on/the/path").display());
        command.env("PATH", path).env("KALAH_SANDBOX_READ", room.path(""));
        command
    };
    assert_eq!(logged(&room, &mut referee()), "tools/other\n");
    for named in ["tools/player", "prefix/bin/player", "player"] {
        room.run(referee().args([named, "random", "--json", "--sandbox"])).game().scored();
        room.run(referee().env_remove("KALAH_SANDBOX_READ").args([named, "random", "--json", "--sandbox"]))
            .game()
            .scored();
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_referees_file_cannot_be_had_through_proc() {
    let room = open_room(
        "for file in /proc/1/exe /proc/1/fd/1 /proc/1/task/1/exe; do head -c 4 $file; $file --version; done",
    );
    assert_eq!(logged(&room, &mut room.referee(&[])), "");
    // Until its `exec`, a program's process is a copy of the referee.
    room.add_executable("ann/inner", "#! /proc/thread-self/exe --version\n");
    for script in ["#!/proc/self/exe --version\n", "#!ann/inner\n"] {
        room.add_executable("ann/player", script);
        let run = room.run(&mut room.referee(&["ann/player", "random", "--sandbox"]));
        run.refused(&["neither a program"]);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_python_on_path_runs_with_its_libraries_and_shows_nothing_else() {
    let room = open_room(
        "python3 -c 'import course; print(course.NAME)'; cat ROOM/home/env/marks ROOM/home/.local/share/key",
    );
    room.run(room.command("/usr/bin/python3").args(["-m", "venv", "--without-pip", "home/env"])).succeeded();
    let version = fs::read_dir(room.path("home/env/lib")).unwrap().next().unwrap().unwrap().file_name();
    for (prefix, name) in [("env", "venv"), (".local", "user")] {
        let library = format!("home/{prefix}/lib/{}/site-packages/course.py", version.display());
        room.write(&library, format!("NAME = '{name}'"));
    }
    room.write("home/env/marks", "secret");
    room.write("home/.local/share/key", "secret");
    room.add_script(
        "home/shims/python3",
        &format!("exec {} \"$@\"", room.path("home/env/bin/python3").display()),
    );
    fs::create_dir(room.path("home/.local/bin")).unwrap();
    symlink("/usr/bin/python3", room.path("home/.local/bin/python3")).unwrap();
    // As /root is.
    fs::set_permissions(room.path("home"), PermissionsExt::from_mode(0o700)).unwrap();
    for (folder, found) in [("env/bin", "venv\n"), ("shims", "venv\n"), (".local/bin", "user\n")] {
        let path = format!("{}:/usr/bin:/bin", room.path("home").join(folder).display());
        assert_eq!(
            logged(&room, room.referee(&[]).env("PATH", path).env("HOME", room.path("home"))),
            found,
            "{folder}"
        );
    }
}

#[test]
#[ignore = "needs root"]
fn as_root_gradescope_builds_and_plays_as_nobody() {
    // The room, with the submission and the temporary folder in it, is closed to `nobody`.
    let (room, staff) = (Room::new(), open_room(""));
    fs::set_permissions(room.path(""), PermissionsExt::from_mode(0o700)).unwrap();
    staff.write("notes", "secret");
    staff.write("seen", "");
    for (file, mode) in [("notes", 0o640), ("seen", 0o666)] {
        fs::set_permissions(staff.path(file), PermissionsExt::from_mode(mode)).unwrap();
    }
    let probe = format!(
        "echo $0 $(id -u; id -G; echo $TOKEN; cat {}; touch own $HOME/own && echo writes; touch {}
        kill -0 $PPID || kill -0 {} && echo signals) >>{}",
        staff.path("notes").display(),
        room.path("forged").display(),
        std::process::id(),
        staff.path("seen").display(),
    );
    room.add_script("ann/build", &format!("{probe}\ncp start player"));
    room.add_script("ann/start", &format!("{probe}\nexec ./s \"$@\""));
    room.add_player("ann/s");
    let mut command = room.command("setpriv");
    command.args(["--groups", "0,4"]).arg(&*REFEREE).env("TOKEN", "secret").env("TMPDIR", room.path(""));
    command.args(["check", "ann", "--build", "./build", "--bowls", "1", "--gradescope", "results.json"]);
    assert_says(room.run(&mut command).succeeded(), &[": fit"]);
    let seen = staff.read("seen");
    let mut lines = Vec::from_iter(seen.lines());
    lines.dedup();
    assert_eq!(lines, ["./build 65534 65534 writes", "./player 65534 65534 writes"]);
    assert!(!room.path("forged").exists());
}
