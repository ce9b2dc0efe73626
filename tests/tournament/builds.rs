//! What a build makes of a submission.

use std::fs;

use serde_json::Value;

use crate::support::*;

/// Plays everyone against `random`, and gives the report and the manifest.
fn play(desk: &Desk, arguments: &str) -> (Value, Value) {
    let report = desk.json(&format!("tournament {arguments} --against random --out run"));
    (report, serde_json::from_str(&desk.read("run/tournament.json")).unwrap())
}

/// Each entrant has a name, and `ready`, `forfeits`, or `failed: ` or `held: ` with words of its reason or remedy.
#[track_caller]
fn assert_outcomes((report, manifest): &(Value, Value), expected: &[(&str, &str)]) {
    let players = manifest["players"].as_array().unwrap();
    assert_eq!(players.iter().filter(|player| player["role"] == "entrant").count(), expected.len());
    for &(name, outcome) in expected {
        let status = &players.iter().find(|player| player["name"] == name).unwrap()["status"];
        match outcome.split_once(": ") {
            Some((kind, words)) => assert!(status[kind].to_string().contains(words), "{name}: {status}"),
            None => {
                assert_eq!(status, "ready", "{name}");
                assert_eq!(row(report, name)["forfeits"] == 0, outcome == "ready", "{}", report["forfeits"]);
            }
        }
    }
}

fn sample_source() -> String {
    include_str!("../course/sampleplayer.c").replace("DEPTH 10", "DEPTH 1")
}

/// A program that was compiled once, and forfeits.
fn add_stale(desk: &Desk, path: &str) {
    desk.write(path, "");
    fs::copy("/bin/false", desk.path(path)).unwrap();
}

#[test]
fn c_and_cpp_are_built_without_a_makefile() {
    let desk = Desk::new();
    desk.write(
        "class/c/hw/src/bot.c",
        "#include \"rules.h\"\nint main(int n, char **w) { return go(n, w); }",
    );
    desk.write(
        "class/c/hw/src/rules.c",
        sample_source().replace("int main(", "/* main() */ int go(").replace('\n', "\r\n"),
    );
    desk.write("class/c/hw/include/rules.h", "\u{feff}int go(int, char **);");
    desk.write("class/c/hw/tests/test_rules.c", "int main() { oops }");
    desk.write("class/cpp/-a b.cpp", sample_source());
    add_stale(&desk, "class/cpp/player");
    desk.write("class/windows/player.exe", b"MZ\x90\0");
    let expected = [("c", "ready"), ("cpp", "ready"), ("windows", "held: compiled for another system")];
    assert_outcomes(&play(&desk, "class --build auto"), &expected);
}

#[test]
fn rust_and_python_are_built_without_a_makefile() {
    let desk = Desk::new();
    let rust = format!(
        "fn main() {{ std::process::Command::new({:?}).args(std::env::args().skip(1)).status().unwrap(); }}",
        sample()
    );
    desk.write(
        "class/cargo/Cargo.toml",
        "[package]\nname = 'bot'\nversion = '0.1.0'\nedition = '2021'\n[workspace]",
    );
    desk.write("class/cargo/src/main.rs", &rust);
    desk.write("class/python/bot.py", "import os, sys, where\r\nos.execv(where.PATH, sys.argv)\r\n");
    desk.write(
        "class/python/where.py",
        format!("PATH = {:?}\nif __name__ == '__main__': print(PATH)", sample()),
    );
    desk.write("class/rustc/my bot.rs", &rust);
    assert_outcomes(
        &play(&desk, "class --build auto"),
        &[("cargo", "ready"), ("python", "ready"), ("rustc", "ready")],
    );
}

#[test]
#[ignore = "needs a JDK: make test-system"]
fn java_is_built_with_or_without_a_makefile() {
    let desk = Desk::new();
    let main = "package edu.kalah;\nclass Bot { public static void main(String[] a) throws Exception { \
                new ProcessBuilder(Where.PATH, a[0]).inheritIO().start().waitFor(); } }";
    let helper = format!(
        "package edu.kalah;\nclass Where {{ static String PATH = {:?}; public static void main(String[] a) {{}} }}",
        sample()
    );
    for folder in ["class/bare", "class/made"] {
        desk.write(&format!("{folder}/src/edu/kalah/Bot.java"), main);
        desk.write(&format!("{folder}/src/edu/kalah/Where.java"), &helper);
        desk.write(&format!("{folder}/src/edu/kalah/BotTest.java"), "import org.junit.Test;");
    }
    desk.write("class/made/Makefile", "all:\n\tjavac -d out -sourcepath src src/edu/kalah/Bot.java");
    assert_outcomes(&play(&desk, "class --build auto"), &[("bare", "ready"), ("made", "ready")]);
}

#[test]
fn a_stale_program_never_plays_and_a_sound_makefile_works() {
    let desk = Desk::new();
    let makefiles = [
        (
            "folders",
            "player: obj/bot.o\n\tcc -o $@ $<\nobj/bot.o: bot.c | obj\n\tcc -c -o $@ $<\nobj: ; mkdir obj",
        ),
        ("no-prerequisites", "player:\n\tcc -o player bot.c"),
        ("other-name", "kalah: bot.c\n\tcc -o $@ $<"),
        ("script", "kalah: bot.c\n\tcc -o $@ $<"),
    ];
    for (name, makefile) in makefiles {
        desk.write(&format!("class/{name}/Makefile"), makefile);
        desk.write(&format!("class/{name}/bot.c"), sample_source());
        ["player", "kalah", "obj/bot.o"]
            .iter()
            .for_each(|file| add_stale(&desk, &format!("class/{name}/{file}")));
    }
    desk.script("class/script/player", "exit 1");
    for build in ["make", "auto"] {
        assert_outcomes(
            &play(&desk, &format!("class --build {build} --update")),
            &makefiles.map(|(name, _)| (name, "ready")),
        );
    }
}

#[test]
fn a_project_named_alone_is_one_player_and_loose_sources_are_a_class() {
    let desk = Desk::new();
    desk.write("mine/Makefile", "kalah: src/bot.c\n\tcc -o $@ $<");
    desk.write("mine/src/bot.c", sample_source());
    assert_outcomes(&play(&desk, "mine --build auto"), &[("mine", "ready")]);
    desk.write("class/ann.c", sample_source());
    desk.write("class/bob.c", "int main() { oops }");
    assert_outcomes(
        &play(&desk, "class --build auto --update"),
        &[("ann.c", "ready"), ("bob.c", "failed: oops")],
    );
}

#[test]
fn a_missing_compiler_is_not_the_authors_fault() {
    let desk = Desk::new();
    desk.write("mine/source", "");
    let outcome = play(&desk, "mine --build no-such-compiler");
    assert_outcomes(&outcome, &[("mine", "held: Install no-such-compiler and")]);
}

#[test]
#[ignore = "needs bubblewrap: make test-system"]
fn rust_in_the_sandbox_is_built() {
    let desk = Desk::new();
    desk.write("mine.rs", "fn main() {}");
    let player = &play(&desk, "mine.rs --sandbox").1["players"][0];
    assert_eq!(player["status"], "ready");
}

#[test]
fn an_odd_folder_stops_nobody_else() {
    let desk = Desk::new();
    desk.player("class/ann/player", 1);
    desk.write("class/deep/Makefile", "");
    let script = "cd class/deep; for _ in $(seq 17); do d=$(printf %0250d 0); mkdir $d; cd -P $d; done";
    std::process::Command::new("bash").args(["-c", script]).current_dir(desk.path("")).status().unwrap();
    assert_outcomes(&play(&desk, "class --build auto"), &[("ann", "ready"), ("deep", "failed: too long")]);
}

#[test]
fn a_folder_that_is_edited_during_a_run_plays_as_it_was_fingerprinted() {
    let desk = Desk::new();
    desk.player_after("mine/player", 1, &format!("echo 'exit 1' > {}", desk.path("mine/player").display()));
    assert_outcomes(&play(&desk, "mine --concurrency 1 --rounds 2"), &[("mine", "ready")]);
}

#[test]
fn a_protocol_is_named_for_a_folder_or_in_a_toml_file() {
    let desk = Desk::new();
    ["class/a", "class/b/player"].iter().for_each(|path| desk.script(path, "exit 1"));
    desk.write("list.toml", "[[player]]\ncommand = 'class/a'\nprotocol = 'course'\n[[player]]\nname = 'm'\ncommand = 'manchester:class/a'");
    let (_, manifest) = play(&desk, "class list.toml --protocol board");
    let protocols = [0, 1, 2, 3].map(|at| manifest["players"][at]["kind"]["program"]["protocol"].as_str());
    assert_eq!(protocols, [Some("board"), Some("board"), None, Some("manchester")]);
}

/// The first release gave the entry in `an_outcome_of_the_first_format_stands` this fingerprint.
const FIRST_OUTCOME: &str = "run/builds/ed03ddd3ec1f94d0.json";

/// A desk whose `mine.toml` lists the folder `mine` as one player, whatever it holds.
fn desk_with_mine() -> Desk {
    let desk = Desk::new();
    desk.write("mine.toml", "[[player]]\nfolder = 'mine'");
    desk
}

/// A script that first notes its start in the file `starts`.
fn add_counted(desk: &Desk, path: &str, then: &str) {
    desk.script(path, &format!("echo >> '{}'; {then}", desk.path("starts").display()));
}

#[test]
fn one_candidate_is_the_player_and_of_several_the_one_that_answers() {
    let desk = Desk::new();
    desk.script("lone/bot", "exit 1");
    desk.script("one/tool", "echo done");
    ["one/bot", "both/a", "both/b", "called/player", "called/other"]
        .iter()
        .for_each(|path| desk.player(path, 1));
    ["none/a", "none/b"].iter().for_each(|path| desk.script(path, "exit 3"));
    desk.write("essay/a.txt", "");
    let expected = [
        ("lone", "forfeits"),
        ("one", "ready"),
        ("called", "ready"),
        ("both", r#"held: command = \"./a\"\n# command = \"./b\""#),
        ("none", "held: b exited with status 3"),
        ("essay", "held: only a.txt"),
    ];
    desk.write("class.toml", expected.map(|(name, _)| format!("[[player]]\nfolder = '{name}'\n")).concat());
    assert_outcomes(&play(&desk, "class.toml --build auto"), &expected);
}

#[test]
fn sixteen_candidates_are_asked_and_again_only_under_update_or_other_rules() {
    let desk = desk_with_mine();
    (0..20).for_each(|number| add_counted(&desk, &format!("mine/candidate{number}"), "exit 1"));
    for (options, starts) in [("", 16), ("", 16), ("--update", 32)] {
        assert_outcomes(
            &play(&desk, &format!("mine.toml --build auto {options}")),
            &[("mine", "held: no program")],
        );
        assert_eq!(desk.read("starts").len(), starts);
    }
    // As when a run was killed before its first game.
    fs::remove_file(desk.path("run/tournament.json")).unwrap();
    play(&desk, "mine.toml --build auto --stones 3");
    assert_eq!(desk.read("starts").len(), 48);
}

#[test]
fn replay_builds_again() {
    let desk = desk_with_mine();
    desk.player("mine/source", 1);
    add_counted(&desk, "mine/build", "cp source player");
    for (options, builds) in [("", 1), ("--update", 1), ("--replay mine", 2)] {
        assert_outcomes(&play(&desk, &format!("mine.toml --build ./build {options}")), &[("mine", "ready")]);
        assert_eq!(desk.read("starts").len(), builds);
    }
}

#[test]
fn a_build_that_ran_out_of_time_is_held_until_it_gets_more() {
    let desk = desk_with_mine();
    desk.player("mine/source", 1);
    desk.script(
        "mine/build",
        &format!("test -e '{}' || sleep 60; cp source player", desk.path("quick").display()),
    );
    let held = [("mine", "held: Raise --build-time")];
    assert_outcomes(&play(&desk, "mine.toml --build ./build --build-time 0.2"), &held);
    desk.write("quick", "");
    assert_outcomes(&play(&desk, "mine.toml --build ./build"), &[("mine", "ready")]);
}

#[test]
fn an_outcome_of_the_first_format_stands() {
    let desk = desk_with_mine();
    desk.script("mine/build", "echo >> \"$STARTS\"; ln -s \"$SAMPLE\" player");
    let builds = || {
        let mut command = desk.command("tournament mine.toml --build ./build --against random --out run");
        command.env("STARTS", desk.path("starts")).env("SAMPLE", sample()).env("SAMPLE_DEPTH", "1");
        said(command.output().unwrap(), 0);
        desk.read("starts").len()
    };
    assert_eq!(builds(), 1);
    desk.write(FIRST_OUTCOME, r#"{"command":null,"failure":null,"missing_tool":null}"#);
    assert_eq!(builds(), 1);
    desk.write(FIRST_OUTCOME, "null");
    assert_eq!(builds(), 2, "what cannot be read is built again");
    desk.assert_each_once("run", 2);
}

#[test]
fn a_dry_run_shows_the_candidates() {
    let desk = desk_with_mine();
    ["starter/given.c", "mine/given.c"].iter().for_each(|path| desk.write(path, "int main() {}"));
    desk.write("mine/bot.py", "import rules");
    desk.write("mine/rules.py", "SIDES = 2");
    let said = desk.ok("tournament mine.toml random --build auto --starter starter --dry-run --out run");
    assert_has(&said.stdout, "  candidate given.c, as in the starter\n  candidate bot.py: python3 ./bot.py");
    assert!(!said.stdout.contains("rules.py"));
    desk.refuses("tournament mine.toml random --starter nowhere --out run", "--starter");
}
