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
    let expected = [("c", ""), ("cpp", ""), ("windows", "held: compiled for another system")];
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
    assert_outcomes(&play(&desk, "class --build auto"), &[("cargo", ""), ("python", ""), ("rustc", "")]);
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
    assert_outcomes(&play(&desk, "class --build auto"), &[("bare", ""), ("made", "")]);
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
            &makefiles.map(|(name, _)| (name, "")),
        );
    }
}

#[test]
fn a_project_named_alone_is_one_player_and_loose_sources_are_a_class() {
    let desk = Desk::new();
    desk.write("mine/Makefile", "kalah: src/bot.c\n\tcc -o $@ $<");
    desk.write("mine/src/bot.c", sample_source());
    assert_outcomes(&play(&desk, "mine --build auto"), &[("mine", "")]);
    desk.write("class/ann.c", sample_source());
    desk.write("class/bob.c", "int main() { oops }");
    assert_outcomes(&play(&desk, "class --build auto --update"), &[("ann.c", ""), ("bob.c", "failed: oops")]);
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
    assert_outcomes(&play(&desk, "class --build auto"), &[("ann", ""), ("deep", "failed: too long")]);
}

#[test]
fn a_folder_that_is_edited_during_a_run_plays_as_it_was_fingerprinted() {
    let desk = Desk::new();
    desk.player_after("mine/player", 1, &format!("echo 'exit 1' > {}", desk.path("mine/player").display()));
    assert_outcomes(&play(&desk, "mine --concurrency 1 --rounds 2"), &[("mine", "")]);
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
