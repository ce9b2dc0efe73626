//! Classes as course sites deliver them.

use std::{fs, os::unix::ffi::OsStrExt, path::Path};

use serde_json::{Value, json};

use crate::{packing::*, support::*};

/// A player's script, as Windows saves it.
pub(crate) fn script() -> Vec<u8> {
    format!("\u{feff}#!/bin/sh\r\nSAMPLE_DEPTH=1 exec {} $1\r\n", sample()).into_bytes()
}

/// Plays everyone against `random`, and gives the manifest.
pub(crate) fn play(desk: &Desk, arguments: &str) -> (Value, Value) {
    let report = desk.json(&format!("tournament {arguments} --against random --update --out run"));
    (report, serde_json::from_str(&desk.read("run/tournament.json")).unwrap())
}

/// Those that `expected` gives no words play without a forfeit. The others cannot play, and those words are in
/// `failed: REASON` or `held: REASON`.
#[track_caller]
pub(crate) fn assert_outcomes((report, manifest): &(Value, Value), expected: &[(&str, &str)]) {
    let entrants = entrants(manifest);
    assert_eq!(
        Vec::from_iter(entrants.iter().map(|player| player["name"].as_str().unwrap())),
        Vec::from_iter(expected.iter().map(|it| it.0))
    );
    for (player, &(name, words)) in entrants.iter().zip(expected) {
        match player["status"].as_object().and_then(|status| status.iter().next()) {
            None => assert!(
                words.is_empty() && row(report, name)["forfeits"] == 0,
                "{player}\n{}",
                report["forfeits"]
            ),
            Some((fate, facts)) => {
                assert!(!words.is_empty(), "{player}");
                assert_has(&format!("{fate}: {}", facts["reason"].as_str().unwrap()), words);
            }
        }
    }
}

pub(crate) fn entrants(manifest: &Value) -> Vec<&Value> {
    manifest["players"].as_array().unwrap().iter().filter(|player| player["role"] == "entrant").collect()
}

/// Each name with its reason.
pub(crate) fn left_out(manifest: &Value) -> Vec<String> {
    let line = |it: &Value| format!("{} {}", it["name"].as_str().unwrap(), it["reason"].as_str().unwrap());
    manifest["left_out"].as_array().unwrap().iter().map(line).collect()
}

/// The paths of the files that an entrant played with.
pub(crate) fn files_of(manifest: &Value, name: &str) -> Vec<String> {
    let player = entrants(manifest).into_iter().find(|player| player["name"] == name).unwrap();
    let folder = Path::new(player["kind"]["program"]["folder"].as_str().unwrap());
    let files =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|found| found.unwrap().into_path());
    files
        .filter(|path| path.is_file())
        .map(|path| path.strip_prefix(folder).unwrap().display().to_string())
        .collect()
}

const CRASHES: &[u8] = b"#!/bin/sh\nexit 1\n";

#[test]
fn a_canvas_download_plays_as_an_archive_and_as_its_folder() {
    let (desk, script) = (Desk::new(), script());
    let inner = zipped(&[("kalah\\player", &script), ("__MACOSX/kalah/._player.c", b"int main(")]);
    let twice = zipped(&[("final.tar.gz", &tarred(&[("a/b/player", None, Ok(&script))]))]);
    let files: Files = &[
        ("leeann_11_501_project.zip", &inner),
        ("leeann_11_502_report.pdf", b"%PDF"),
        ("leeann_LATE_12_503_Makefile-2", b"player:\r\n\tcp bot.sh player\r\n"),
        ("leeann_LATE_12_504_bot-1.sh", &script),
        ("nested_13_505_all-1.zip", &twice),
        ("ozbob_14_506_report.pdf", b"%PDF"),
        ("pathfinder_15_link.html", b"<a>"),
        ("rarely_16_507_mine.rar", b"Rar!"),
        ("notes.txt", b""),
    ];
    desk.write("submissions.zip", zipped(files));
    files.iter().for_each(|(name, contents)| desk.write(&format!("unpacked/{name}"), contents));
    let mut games = Vec::new();
    for class in ["submissions.zip", "unpacked"] {
        let outcome = play(&desk, class);
        let expected = [
            ("leeann (11)", ""),
            ("leeann (12)", ""),
            ("nested", ""),
            ("ozbob", "report.pdf"),
            ("pathfinder", "link.html"),
            ("rarely", "held: cannot be unpacked: mine.rar: it is not a zip"),
        ];
        assert_outcomes(&outcome, &expected);
        assert_eq!(
            outcome.1["players"][1]["students"],
            json!([{"site": "canvas", "name": "leeann", "id": "12", "late": true}])
        );
        assert_eq!(
            outcome.1["left_out"],
            json!([{"name": format!("{class}/notes.txt"), "reason": "is no program"}])
        );
        games.push(desk.games("run").len());
    }
    assert_eq!(games[0], games[1], "the same files are the same players, however they came");
    assert_eq!(fs::read_dir(desk.path(".tmp")).unwrap().count(), 0);
}

#[test]
fn a_moodle_download_plays_with_or_without_folders() {
    let (desk, script) = (Desk::new(), script());
    desk.write(
        "moodle.zip",
        zipped(&[
            ("Zoë Lee_701_assignsubmission_file/kalah.zip", &zipped(&[("player", &script)])),
            ("Zoë Lee_701_assignsubmission_onlinetext/onlinetext.html", b"Hello"),
            ("王小明_702_assignsubmission_file_player", &script),
        ]),
    );
    let outcome = play(&desk, "moodle.zip");
    assert_outcomes(&outcome, &[("Zoë Lee", ""), ("王小明", "")]);
    assert_eq!(outcome.1["players"][0]["students"][0]["id"], "701");
}

#[test]
fn a_gradescope_export_names_its_students_and_groups() {
    let (desk, script) = (Desk::new(), script());
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Ann Lee\n    :sid: '007'\n    :email: ann@example.edu\n  \
                    - :name: Bob Oz\n    :sid: 8\n  :created_at: 2026-01-01 00:00:00.000000000 Z\n...\n\
                    submission_2:\n  :submitters:\n  - :name: Cy Po\n    :sid:\n";
    let files: Files =
        &[("export/submission_metadata.yml", metadata.as_bytes()), ("export/submission_1/player", &script)];
    desk.write("submissions.zip", zipped(files));
    let outcome = play(&desk, "submissions.zip");
    assert_outcomes(&outcome, &[("Ann Lee & Bob Oz", ""), ("Cy Po", "no files")]);
    let students = &outcome.1["players"][0]["students"];
    assert_eq!(
        [&students[0]["id"], &students[0]["email"], &students[1]["id"]],
        ["007", "ann@example.edu", "8"]
    );
}

#[test]
fn everything_in_a_plain_folder_plays_or_is_listed() {
    let (desk, script) = (Desk::new(), script());
    desk.player("class/player", 1);
    for folder in ["ann", "bob"] {
        desk.write(&format!("class/{folder}/Makefile"), format!("kalah:\n\tcp {} kalah\n", sample()));
    }
    desk.write("class/cy.zip", zipped(&[("player", &script)]));
    desk.write("class/di.c", "int main() { oops }");
    desk.write("class/ed", &script);
    let outcome = play(&desk, "class");
    assert_outcomes(&outcome, &[("cy.zip", ""), ("player", "")]);
    let left_out = outcome.1["left_out"].to_string();
    for words in ["class/ann", "class/bob", "needs --build auto", "has no execute bit"] {
        assert_has(&left_out, words);
    }

    let outcome = play(&desk, "class --build auto");
    assert_outcomes(
        &outcome,
        &[("ann", ""), ("bob", ""), ("cy.zip", ""), ("di.c", "oops"), ("ed", ""), ("player", "")],
    );
    assert_has(
        &desk.read(&format!("run/{}", outcome.1["players"][3]["build_log"].as_str().unwrap())),
        "oops",
    );
    assert_outcomes(
        &play(&desk, "class --build make"),
        &[("ann", ""), ("bob", ""), ("cy.zip", "status 2"), ("player", "")],
    );
}

#[test]
fn an_override_finds_its_student_and_settles_a_held_entry() {
    let (desk, script) = (Desk::new(), script());
    let two = zipped(&[("v1/go", CRASHES), ("v2/go", &script)]);
    let files: Files = &[
        ("ann_LATE_1_1_mine.c", b"int main() {}"),
        ("bob_2_2_two.zip", &two),
        ("bob_3_3_work.rar", b"Rar!"),
        ("2_4_4_work.rar", b"Rar!"),
        ("readme", b""),
    ];
    desk.write("class.zip", zipped(files));
    let listing = desk.ok("tournament class.zip --dry-run --out run").stdout;
    ["ann (id 1, late)", "work.rar", "class.zip/readme"].iter().for_each(|words| assert_has(&listing, words));
    assert!(!desk.path("run").exists());

    desk.write("by hand/player", &script);
    let fixes = format!(
        "[[override]]\nname = 'ann'\nbuild = 'cp {} player'\n\
         [[override]]\nname = 2\nfolder = 'v2'\ncommand = './go'\n\
         [[override]]\nname = 'bob (3)'\nfolder = {:?}\n\
         [[override]]\nid = '4'\nmark = 55",
        sample(),
        desk.path("by hand")
    );
    desk.write("fixes.toml", fixes);
    let outcome = play(&desk, "class.zip fixes.toml");
    assert_outcomes(&outcome, &[("2", "held"), ("ann", ""), ("bob (2)", ""), ("bob (3)", "")]);
    assert_eq!(outcome.1["players"][0]["mark"], 55.0);
    for (keys, because) in [
        ("name = 'anne'\nbuild = 'make'", "override 1: no player is named \"anne\""),
        ("name = 'bob'\nmark = 1", "2 players are named \"bob\""),
        ("name = 'ann'\nmark = 101", "from 0 to 100"),
        ("name = 'ann'\nmark = nan", "from 0 to 100"),
    ] {
        desk.write("fixes.toml", format!("[[override]]\n{keys}"));
        desk.refuses("tournament class.zip fixes.toml --out run", because);
    }
}

#[test]
fn what_lies_beside_the_code_spoils_nothing() {
    let (desk, script) = (Desk::new(), script());
    let code = zipped(&[("player", &script)]);
    let huge = |name| (name, Some(300 << 20), Ok(&b""[..]));
    let litter = zipped(&[
        ("p/env/lib/python3/m.py", b"import sys; sys.argv"),
        ("p/env/pyvenv.cfg", b""),
        ("p/node_modules/x/player", CRASHES),
        ("p/out/Makefile", b""),
        ("p/out/CMakeCache.txt", b""),
        ("p/target/CACHEDIR.TAG", b""),
        ("p/.git/HEAD", b""),
        ("p/._player", b"\0\x05\x16\x07"),
        ("p/player", &script),
    ]);
    let files: Files = &[
        ("a_1_11_code.zip", &code),
        ("a_1_12_big.tgz", &tarred(&[huge("results")])),
        ("a_1_13_cut.zip", &code[..50]),
        ("a_1_14_slides.rar", b"Rar!"),
        ("b_2_21_bot.sh", &script),
        ("b_2_22_old.zip", &zipped(&[("bot.sh", CRASHES)])),
        ("b_2_23_book.gz", &gzipped(b"1,2")),
        ("c_3_31_work.zip", &litter),
        (
            "d_4_41_work.zip",
            &zipped(&[
                ("p/player", &script),
                ("p/tournament.json", b"{}"),
                ("p/tournament.lock", b""),
                ("p/builds/1/player", CRASHES),
            ]),
        ),
    ];
    files.iter().for_each(|(name, contents)| desk.write(&format!("class/{name}"), contents));
    let outcome = play(&desk, "class");
    assert_outcomes(&outcome, &[("a", ""), ("b", ""), ("c", ""), ("d", "")]);
    assert_eq!(files_of(&outcome.1, "b"), ["book.gz", "bot.sh", "old.zip"]);
    assert_eq!(files_of(&outcome.1, "c"), ["env/pyvenv.cfg", "player"]);
    assert_eq!(files_of(&outcome.1, "d"), ["player", "tournament.json", "tournament.lock"]);
}

#[test]
fn a_loose_file_gets_none_of_a_classmates() {
    let desk = Desk::new();
    let player = |first: &str| {
        format!("{first}\nimport os, sys\nos.execv({:?}, ['sample'] + sys.argv[1:])\n", sample())
    };
    desk.write("class/ann.py", player("import os; os.environ['SAMPLE_DEPTH'] = '1'"));
    desk.write("class/bob.py", player("import ann"));
    desk.write("class/cy.py", player("import os; os.environ['SAMPLE_DEPTH'] = '1'  # as in ann.py"));
    for arguments in ["class --build auto", "class/ann.py class/bob.py class/cy.py"] {
        let outcome = play(&desk, arguments);
        assert_outcomes(&outcome, &[("ann.py", ""), ("bob.py", "held: needs ann.py"), ("cy.py", "")]);
        assert_eq!(files_of(&outcome.1, "cy.py"), ["cy.py"]);
    }
    // Named alone, it is someone's own project.
    assert!(files_of(&play(&desk, "class/bob.py").1, "bob.py").contains(&"ann.py".to_owned()));
}

#[test]
fn whatever_its_name_it_plays_or_is_listed() {
    let (desk, script) = (Desk::new(), script());
    let names = ["__MACOSX", "level:3", "panel", "random", "src", "tests"];
    for name in names.iter().chain(&[".hidden", "node_modules"]) {
        desk.write(&format!("class/{name}/player"), &script);
    }
    desk.write("class/tests/tournament.json", "{}");
    desk.write("class/.DS_Store", "");
    desk.write("class/._bot", &script);
    fs::write(desk.path("class").join(std::ffi::OsStr::from_bytes(b"Zo\xeb")), &script).unwrap();
    let (report, manifest) = play(&desk, "class --build auto");
    let expected = ["__MACOSX", "level:3", "panel", "class/random", "src", "tests"];
    assert_outcomes(&(report, manifest.clone()), &expected.map(|name| (name, "")));
    assert_eq!(
        left_out(&manifest),
        [
            "class/._bot is hidden",
            "class/.hidden is hidden",
            "class/node_modules was made by a tool",
            "class/Zo\u{fffd} has a name that is not UTF-8"
        ]
    );

    let names = [". Lee", "._Oz", "__MACOSX", "node_modules"];
    let paths = Vec::from_iter(
        (1..).zip(names).map(|(id, name)| format!("{name}_{id}_assignsubmission_file/player")),
    );
    desk.write("moodle.zip", zipped(&Vec::from_iter(paths.iter().map(|path| (&path[..], &script[..])))));
    assert_outcomes(&play(&desk, "moodle.zip"), &names.map(|name| (name, "")));

    desk.write("random/player", &script);
    assert_has(&desk.ok("tournament random level:1 --dry-run --out other").stderr, "write ./random");
}

#[test]
fn canvas_renames_are_undone_up_to_the_uuid() {
    let (desk, script) = (Desk::new(), script());
    desk.write("class/team_7_401_9001_player-7", CRASHES);
    desk.write("class/team_7_401_9002_player-3f2b8c1e-7a4d-4e59-9b10-5c6d7e8f9a0b", &script);
    let outcome = play(&desk, "class");
    assert_outcomes(&outcome, &[("team_7", "")]);
    assert_eq!(outcome.1["players"][0]["students"][0]["id"], "401");
    assert_eq!(files_of(&outcome.1, "team_7"), ["player"]);
}

#[test]
fn blackboards_latest_attempt_plays_under_the_receipts_names() {
    let (desk, script) = (Desk::new(), script());
    let (first, last) =
        ("Lab_1_a_lee_attempt_2025-03-01-10-11-12", "Lab_1_a_lee_attempt_2025-03-02-09-00-00");
    let receipt = format!(
        "Name: Ann Lee (a_lee)\r\nAssignment: Lab_1\r\n\r\nFiles:\r\n\tOriginal filename: my book\r\n\tFilename: {last}_my20book\r\n\r\n\
         \tOriginal filename: player\r\n\tFilename: 1f3a\r\n\r\n"
    );
    let files: Files = &[
        (&format!("{first}_player"), CRASHES),
        (&format!("{last}.txt"), receipt.as_bytes()),
        (&format!("{last}_my20book"), b""),
        ("1f3a", &script),
        ("Lab_1_b_oz_attempt_2025-03-01-10-11-12_player", &script),
    ];
    desk.write("gradebook.zip", zipped(files));
    let outcome = play(&desk, "gradebook.zip");
    assert_outcomes(&outcome, &[("b_oz", ""), ("Ann Lee", "")]);
    assert_eq!(
        outcome.1["players"][1]["students"],
        json!([{"site": "blackboard", "name": "Ann Lee", "id": "a_lee", "late": false}])
    );
    assert_eq!(files_of(&outcome.1, "Ann Lee"), ["my book", "player"]);
    assert_eq!(
        left_out(&outcome.1),
        [format!("gradebook.zip/{first}_player was replaced by a later submission")]
    );
}

#[test]
fn brightspaces_latest_attempt_with_code_plays() {
    let (desk, script) = (Desk::new(), script());
    let files: Files = &[
        ("11-80 - Ann Lee - Mar 29, 2025 1159 PM/player", CRASHES),
        ("11-80 - Ann Lee - Apr 2, 2025 905 AM/player", &script),
        ("11-80 - Ann Lee - Apr 3, 2025 905 AM/report.pdf", b"%PDF"),
        ("12-80 - Bob Oz - Apr 2, 2025 905 AM - player", &script),
        ("13-80 - Cy Po - 03-04-2025 905 AM/player", &script),
        ("13-80 - Cy Po - 04-03-2025 905 AM/player", &script),
        ("index.html", b""),
    ];
    desk.write("download.zip", zipped(files));
    let outcome = play(&desk, "download.zip");
    assert_outcomes(&outcome, &[("Ann Lee", ""), ("Bob Oz", ""), ("Cy Po", "held: has several attempts")]);
    assert_has(&left_out(&outcome.1)[0], "Apr 3, 2025 905 AM has no code, so an earlier submission plays");
}

#[test]
fn a_later_download_replaces_a_students_entry_also_in_a_group() {
    let (desk, script) = (Desk::new(), script());
    desk.write("first/annlee_1_11_player", CRASHES);
    desk.write("late/annoz_LATE_1_31_player-1", &script);
    for (folder, contents) in [("first", CRASHES), ("late", &script)] {
        desk.write(&format!("{folder}/Bob_1_assignsubmission_file/player"), contents);
    }
    assert_outcomes(&play(&desk, "first late"), &[("annoz", ""), ("Bob", "")]);
    // Canvas's numbers tell which is later, whatever the order of the arguments.
    assert_has(
        &desk.ok("tournament late first --dry-run --out other").stderr,
        "first/annlee_1_11_player, which was replaced",
    );

    let submission = |number: u32, names: &[&str]| {
        let submitters = String::from_iter(
            names.iter().map(|name| format!("  - :name: {name}\n    :email: {name}@example.edu\n")),
        );
        desk.write(
            &format!("export{number}/submission_metadata.yml"),
            format!("submission_{number}:\n  :submitters:\n{submitters}"),
        );
        desk.write(&format!("export{number}/submission_{number}/player"), &script);
    };
    submission(1, &["Cy", "Di", "Ed"]);
    submission(2, &["Di"]);
    assert_outcomes(&play(&desk, "export1 export2"), &[("Cy & Ed", ""), ("Di", "")]);
}
