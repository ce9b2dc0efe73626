//! What a player is given: the copy of its files, and its variables.

use std::fs;

use crate::harness::{Room, assert_says};

/// Plays a tournament into `run`, and gives how many of its games were played to the end.
fn scored_games(room: &Room, args: &[&str]) -> usize {
    room.run(room.referee(&["tournament", "--out", "run", "--bowls", "2"]).args(args)).succeeded();
    let files = fs::read_dir(room.path("run/games")).unwrap();
    let lines: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    lines.matches("\"reason\":\"score\"").count()
}

#[test]
fn a_large_history_is_no_part_of_a_player() {
    let room = Room::new();
    room.add_player("class/ann/player");
    room.write("class/ann/.git/pack", "");
    fs::File::create(room.path("class/ann/.git/pack")).unwrap().set_len(300 << 20).unwrap();
    assert_eq!(scored_games(&room, &["class", "random"]), 2);
}

#[test]
fn logs_inside_a_players_folder_are_neither_copied_nor_fingerprinted() {
    let room = Room::new();
    room.add_script("class/ann/player", "[ -e out ] || exec ./s \"$@\"");
    room.add_player("class/ann/s");
    for _ in 0..2 {
        assert_eq!(scored_games(&room, &["class", "random", "--logs", "class/ann/out/logs"]), 2);
    }
}

#[test]
fn an_installed_interpreter_runs_beside_its_libraries() {
    let room = Room::new();
    room.add_script("env/bin/python3", "[ -d \"${0%/*}/../lib/python3.11\" ] && exec \"./$@\"");
    room.write("env/lib/python3.11/helper.py", "");
    room.add_player("ann/bot");
    let player = |path: &str| {
        format!(
            "[[player]]\nname = \"{}\"\nfolder = \"ann\"\ncommand = \"{path}/bin/python3 bot\"\n",
            path.len()
        )
    };
    room.write("players.toml", player("../env") + &player(room.path("env").to_str().unwrap()));
    assert_eq!(scored_games(&room, &["players.toml"]), 2);
}

#[test]
fn a_folder_with_paths_too_long_stops_nobody_else() {
    let room = Room::new();
    room.add_player("class/bob/player");
    // The first cannot be listed; the second can, but its copy's paths are too long.
    for (name, length) in [("deep", 4200), ("edge", 4090)] {
        room.add_player(&format!("class/{name}/player"));
        let left = length - room.path(&format!("class/{name}")).as_os_str().len();
        let path = String::from_iter((1..left).map(|at| if at % 200 == 0 { '/' } else { 'x' }));
        let script = format!("cd class/{name}; mkdir -p {path}");
        room.run(room.command("sh").args(["-ec", &script])).succeeded();
    }
    assert_eq!(scored_games(&room, &["class", "random"]), 2);
}

#[test]
fn whatever_a_player_leaves_in_its_copy_is_removed() {
    let room = Room::new();
    let nest = "long/".repeat(1100);
    room.add_script("class/ann/player", &format!("mkdir -p {nest}; chmod 0 long/long long\nexec ./s \"$@\""));
    room.add_player("class/ann/s");
    fs::create_dir(room.path("tmp")).unwrap();
    let mut command = room.as_ordinary_user("./referee");
    command.args(["tournament", "class", "random", "--out", "run"]).env("TMPDIR", room.path("tmp"));
    room.run(&mut command).succeeded();
    assert_eq!(fs::read_dir(room.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_copy_is_closed_to_others_and_goes_even_if_its_supervisor_is_killed() {
    let room = Room::new();
    room.add_script(
        "class/ann/player",
        "stat -c %a \"$TMPDIR\"/kalah-* >>\"$KALAH_TEST_ROOM/modes\"; kill -9 $PPID",
    );
    room.write("tmp/kalah.notes", "not the referee's");
    let mut command = room.referee(&["tournament", "class", "random", "--out", "run", "--concurrency", "1"]);
    command.env("TMPDIR", room.path("tmp")).output().unwrap();
    let modes = room.read("modes");
    assert!(!modes.is_empty() && modes.lines().all(|mode| mode == "700"), "{modes}");
    let left = fs::read_dir(room.path("tmp")).unwrap().map(|file| file.unwrap().file_name());
    assert_eq!(Vec::from_iter(left), ["kalah.notes"]);
}

#[test]
fn a_verdict_names_a_players_files_as_they_lie_in_its_own_folder() {
    let room = Room::new();
    room.add_script("class/ann/player", "echo \"File <$PWD/./player.py>, <$PWD/lib/b.py>\" >&2; exit 1");
    room.run(&mut room.referee(&["tournament", "class", "random", "--out", "run"])).succeeded();
    let games = room.run(room.command("sh").args(["-c", "cat run/games/*"]));
    assert_says(&games.stdout, &["File <player.py>, <lib/b.py>"]);
}

#[test]
fn a_clean_environment_holds_only_what_is_named() {
    let room = Room::new();
    room.add_script("show", "echo \"$TOKEN,$WANTED,$LC_TIME,$KALAH_OWN,$KALAH_BOWLS,${PATH:+path}\" >&2");
    let shown = |options: &[&str]| {
        let mut command = room.game_command("./show", "random", &[&["--logs", "logs"], options].concat());
        room.run(command.envs([
            ("TOKEN", "secret"),
            ("WANTED", "yes"),
            ("LC_TIME", "C"),
            ("KALAH_OWN", "1"),
        ]))
        .game();
        room.read("logs/MIN.log")
    };
    assert_eq!(shown(&[]), "secret,yes,C,1,6,path\n");
    assert_eq!(shown(&["--clean-env"]), ",,C,1,6,path\n");
    assert_eq!(shown(&["--clean-env", "--keep-env", "WANTED,UNSET"]), ",yes,C,1,6,path\n");
}

#[test]
fn a_build_gets_the_clean_environment_too() {
    let room = Room::new();
    room.add_player("class/ann/s");
    let build = "sh -c 'test -z \"$TOKEN\" && cp s player'";
    let mut command =
        room.referee(&["tournament", "class", "random", "--build", build, "--clean-env", "--out", "run"]);
    let run = room.run(command.env("TOKEN", "secret"));
    assert!(!run.succeeded().contains("cannot_start"), "{run:?}");
}

#[test]
#[ignore = "needs a JDK"]
fn a_jvm_learns_of_the_memory_limit() {
    let room = Room::new();
    room.write("Garbage.java", include_str!("Garbage.java"));
    room.run(room.command("javac").arg("Garbage.java")).succeeded();
    let game = |flags| {
        room.game(
            &format!("java {flags} -cp . Garbage"),
            "random",
            &["--bowls", "1", "--stones", "1", "--memory", "128"],
        )
    };
    game("").scored();
    assert_says(game("-Xms400m -Xmn300m").forfeited("MIN", "memory", &[]).detail(), &["-Xmx"]);
}
