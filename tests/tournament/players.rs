use std::fs;

use crate::support::*;

#[test]
fn a_folder_gives_its_executables_and_its_sub_folders_players() {
    let desk = Desk::new();
    desk.player("class/ann lee", 1);
    desk.write("class/bob/depth", "2");
    desk.script(
        "class/bob/player",
        &format!("SAMPLE_DEPTH=$(cat depth) || exit; export SAMPLE_DEPTH; exec {} $1", sample()),
    );
    desk.write("class/cy/player", "not executable");
    desk.write("class/notes.txt", "no player");
    desk.write("class/docs/notes.txt", "no player");
    desk.player("class/.hidden/player", 1);
    assert_has(&desk.ok("tournament class --out class/run").stderr, "leaving out class/docs");
    let report = desk.json("tournament class --out class/run");
    assert_eq!(sorted_names(&report), ["ann lee", "bob", "cy"]);
    assert_eq!(["ann lee", "bob", "cy"].map(|name| row(&report, name)["forfeits"].clone()), [0, 0, 4]);
}

#[test]
fn one_players_folder_is_no_class_even_when_it_is_named_alone() {
    let desk = Desk::new();
    desk.write("ready/data/book", "");
    desk.player_after("ready/player", 1, "cat data/book || exit 1");
    desk.write("source/Makefile", format!("player:\n\tcp {} player\n", sample()));
    for (folder, options) in [("ready", ""), ("source", "--build make")] {
        let report = desk.json(&format!("tournament {folder} {options} --against random --out {folder}-run"));
        assert_eq!([&row(&report, folder)["games"], &row(&report, folder)["forfeits"]], [2, 0]);
    }
}

#[test]
fn a_name_that_differs_from_a_built_in_opponents_by_case_is_the_users_own() {
    let desk = Desk::new();
    desk.script("Random/player", "exit 1");
    desk.script("Perfect", "exit 1");
    desk.write("list.toml", "[[player]]\ncommand = 'Perfect'\n[[player]]\ncommand = 'Level:1'");
    let report = desk.json("tournament Random list.toml --out run");
    let reasons = report["forfeits"].as_array().unwrap().iter().map(|row| [&row["name"], &row["reason"]]);
    assert_eq!(reasons.collect::<Vec<_>>(), [["Perfect", "crash"], ["Random", "crash"]]);
}

#[test]
fn equal_file_names_become_distinct() {
    let desk = Desk::new();
    ["x/a/player", "y/a/player", "b/player", "c"].into_iter().for_each(|path| desk.player(path, 1));
    let report = desk.json("tournament x/a/player y/a/player b/player c ./c random random --out run");
    assert_eq!(
        sorted_names(&report),
        ["b/player", "c", "c (2)", "random", "random (2)", "x/a/player", "y/a/player"]
    );
    assert_eq!(report["games"], 42);
}

#[test]
fn a_toml_file_gives_names_commands_folders_and_environment() {
    let desk = Desk::new();
    desk.player("d1", 1);
    desk.player("d5", 5);
    desk.player("lists/zoë/player", 3);
    let list = format!(
        "[[player]]\nname = 'd1'\ncommand = '{0}'\nenv = {{ SAMPLE_DEPTH = 1 }}\n\n\
         [[player]]\nname = 'd5'\ncommand = ['env', 'SAMPLE_DEPTH=5', '{0}']\n\n\
         [[player]]\nfolder = 'zoë'\n\n[[player]]\ncommand = 'level:2'\n",
        sample()
    );
    let expected = results(&desk.json("tournament d1 d5 lists/zoë level:2 --out plain"));
    let windows = format!("\u{feff}{}", list.replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let old_mac = list.replace('\n', "\r").into_bytes();
    for (number, bytes) in [list.into_bytes(), windows.into_bytes(), wide, old_mac].into_iter().enumerate() {
        desk.write("lists/all.TOML", bytes);
        assert_eq!(results(&desk.json(&format!("tournament lists/all.TOML --out run{number}"))), expected);
    }
}

#[test]
fn a_faulty_toml_file_is_explained() {
    let desk = Desk::new();
    for (list, because) in [
        ("", "no [[player]]"),
        ("[[player]]\ncomand = 'a'", "unknown field `comand`"),
        ("[[player]]\nname = 'a'", "player 1: it needs a command"),
        ("[[player]]\ncommand = 3", "a string or a list of strings"),
        ("[[player]]\ncommand = []", "command is empty"),
        ("[[player]]\ncommand = 'a \"b'", "quote is left open"),
        ("[[player]]\ncommand = 'a'\nenv = { A = [1] }", "the variable \"A\""),
        (
            "[[player]]\nname = 'a'\ncommand = 'x'\n[[player]]\nname = 'a'\ncommand = 'y'",
            "player 2: the name \"a\" is taken",
        ),
    ] {
        desk.write("list.toml", list);
        desk.refuses("tournament list.toml --out run", because);
    }
    desk.write("list.toml", b"[[player]]\nname = 'Zo\xeb'\ncommand = 'random'");
    desk.refuses("tournament list.toml --out run", "line 2 is not UTF-8");
    desk.write("list.toml", " ".repeat((4 << 20) + 1));
    desk.refuses("tournament list.toml --out run", "the most is 4 MiB");
}

#[test]
fn submissions_are_built_in_a_copy_and_those_that_fail_forfeit() {
    let desk = Desk::new();
    for (name, depth) in [("ann", 2), ("bob", 3)] {
        desk.player(&format!("class/{name}/source"), depth);
        desk.script(
            &format!("class/{name}/build"),
            &format!("echo >> '{}'; cp source player", desk.path("builds").display()),
        );
    }
    desk.script("class/broken/build", "echo 'main.c:3: oh no' >&2; exit 1");
    desk.script("class/idle/build", "");
    let command = "tournament class --build ./build --out run";
    let report = desk.json(command);
    assert_eq!(
        ["ann", "bob", "broken", "idle"].map(|name| row(&report, name)["forfeits"].clone()),
        [0, 0, 6, 6]
    );
    assert_eq!(row(&report, "broken")["margin"], -4 * 48);
    assert_has(report["forfeits"][0]["detail"].as_str().unwrap(), "main.c:3: oh no");
    assert_has(report["forfeits"][1]["detail"].as_str().unwrap(), "no such file");
    assert!(!desk.path("class/ann/player").exists());
    assert_eq!(desk.json(command), report);
    assert_eq!(desk.read("builds").len(), 2, "a resumed run builds nothing again");
}

#[test]
fn a_failed_build_is_tried_again_by_update() {
    let desk = Desk::new();
    desk.player("ann/source", 2);
    let command =
        format!("tournament ann random --build 'cp {} player' --out run", desk.path("library").display());
    assert_eq!(row(&desk.json(&command), "ann")["forfeits"], 2);
    desk.player("library", 2);
    assert_eq!(row(&desk.json(&command), "ann")["forfeits"], 2);
    assert_eq!(row(&desk.json(&format!("{command} --update")), "ann")["forfeits"], 0);
}

#[test]
fn no_two_games_share_a_working_folder() {
    let desk = Desk::new();
    desk.player_after("class/in-folder/player", 1, "mkdir taken || exit 1");
    desk.player_after("class/loose", 2, "mkdir taken || exit 1");
    let report = desk.json("tournament class --rounds 4 --concurrency 4 --out run");
    assert_eq!(report["forfeits"], serde_json::json!([]));
    assert!(["taken", "class/taken", "class/in-folder/taken"].iter().all(|path| !desk.path(path).exists()));
}

#[test]
fn a_player_that_misses_a_file_beside_it_gets_a_hint() {
    let desk = Desk::new();
    desk.write("book", "");
    desk.player_after("mine", 1, "cat book || exit 1");
    assert_has(&desk.ok("tournament mine random --out run").stdout, "give it a folder");
}

#[test]
fn a_player_that_vanishes_stops_the_run_and_forfeits_nothing() {
    let desk = Desk::new();
    let [here, gone] = ["class/a", "gone"].map(|path| desk.path(path).display().to_string());
    desk.player("class/a", 1);
    desk.player_after("class/b", 2, &format!("test -e {gone} || mv {here} {gone}"));
    let command = "tournament class --rounds 2 --concurrency 1 --out run";
    assert_has(&said(desk.command(command).output().unwrap(), 1).stderr, "a is out of reach");
    fs::copy(gone, here).unwrap();
    assert_eq!(desk.json(command)["forfeits"], serde_json::json!([]));
}

#[test]
#[ignore = "needs bubblewrap: make test-system"]
fn a_sandboxed_class_is_built_and_plays_as_it_would_outside() {
    let desk = Desk::new();
    let marks = desk.path("marks").display().to_string();
    for (name, depth) in [("ann", 2), ("bob", 5)] {
        desk.write(
            &format!("class/{name}/mine.c"),
            fs::read(in_repository("tests/course/sampleplayer.c")).unwrap(),
        );
        desk.script(
            &format!("class/{name}/build"),
            &format!("echo >> {marks}; cc -DDEPTH={depth} -o player mine.c"),
        );
    }
    fs::copy(sample(), desk.path("class/loose")).unwrap();
    let said = desk.ok("tournament class --build ./build --sandbox --out inside");
    assert!(!said.stderr.contains("warning") && !desk.path("marks").exists(), "{}", said.stderr);
    let outside = desk.json("tournament class --build ./build --out outside");
    assert!(desk.path("marks").exists() && outside["forfeits"] == serde_json::json!([]));
    assert_eq!(results(&desk.json("report inside")), results(&outside));
}
