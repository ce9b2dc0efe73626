//! Classes as course sites deliver them.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::*;

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn zipped(files: Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A name, the size that its header claims, and the target of a link or else the contents.
type TarEntry<'a> = (&'a str, Option<u64>, Result<&'a [u8], &'a str>);

fn tarred(entries: &[TarEntry]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for &(name, size, contents) in entries {
        let (mut header, bytes) = (tar::Header::new_gnu(), contents.unwrap_or_default());
        header.set_mode(0o644);
        header.set_size(size.unwrap_or(bytes.len() as u64));
        match contents {
            Ok(_) => tar.append_data(&mut header, name, bytes).unwrap(),
            Err(target) => {
                header.set_entry_type(tar::EntryType::Symlink);
                tar.append_link(&mut header, name, target).unwrap();
            }
        }
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// A player's script, as Windows saves it.
fn script() -> Vec<u8> {
    format!("\u{feff}#!/bin/sh\r\nSAMPLE_DEPTH=1 exec {} $1\r\n", sample()).into_bytes()
}

/// Plays everyone against `random`, and gives the manifest.
pub(crate) fn play(desk: &Desk, arguments: &str) -> (Value, Value) {
    let report = desk.json(&format!("tournament {arguments} --against random --update --out run"));
    (report, serde_json::from_str(&desk.read("run/tournament.json")).unwrap())
}

/// Those that `expected` gives no words play without a forfeit. The others fail, with those words.
#[track_caller]
pub(crate) fn assert_outcomes((report, manifest): &(Value, Value), expected: &[(&str, &str)]) {
    let entrants = Vec::from_iter(
        manifest["players"].as_array().unwrap().iter().filter(|player| player["role"] == "entrant"),
    );
    assert_eq!(
        Vec::from_iter(entrants.iter().map(|player| player["name"].as_str().unwrap())),
        Vec::from_iter(expected.iter().map(|it| it.0))
    );
    for (player, &(name, words)) in entrants.iter().zip(expected) {
        match words {
            "" => assert!(
                row(report, name)["forfeits"] == 0 && player["failure"].is_null(),
                "{player}\n{}",
                report["forfeits"]
            ),
            _ => assert_has(player["failure"].as_str().unwrap_or(name), words),
        }
    }
}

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
    for class in ["submissions.zip", "unpacked"] {
        let outcome = play(&desk, class);
        let expected = [
            ("leeann (11)", ""),
            ("leeann (12)", ""),
            ("nested", ""),
            ("ozbob", "only report.pdf"),
            ("pathfinder", "only link.html"),
            ("rarely", "mine.rar: it is not a zip"),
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
        // The same files are the same players, however they came.
        desk.assert_each_once("run", 12);
    }
    assert_eq!(std::fs::read_dir(desk.path(".tmp")).unwrap().count(), 0);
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
    assert_outcomes(&outcome, &[("Ann Lee & Bob Oz", ""), ("Cy Po", "holds no files")]);
    let students = &outcome.1["players"][0]["students"];
    assert_eq!(
        [&students[0]["id"], &students[0]["email"], &students[1]["id"]],
        ["007", "ann@example.edu", "8"]
    );
}

#[test]
fn an_unsound_archive_fails_its_own_entry_alone() {
    let (desk, script) = (Desk::new(), script());
    desk.write("outside/keep", "");
    let (outside, whole) = (desk.path("outside").display().to_string(), zipped(&[("player", &script)]));
    desk.write(
        "class.zip",
        zipped(&[
            ("a_1_1_big.tgz", &tarred(&[("player", Some(300 << 20), Ok(b""))])),
            ("b_2_2_cut.zip", &whole[..whole.len() / 2]),
            ("c_3_3_link.tgz", &tarred(&[("out", None, Err(&outside)), ("out/player", None, Ok(&script))])),
            ("d_4_4_rooted.zip", &zipped(&[(&format!("{outside}/player"), &script)])),
            ("e_5_5_up.zip", &zipped(&[("../../../../outside/player", &script)])),
            ("f_6_6_sound.zip", &whole),
            ("Gil_7_assignsubmission_file/../../../outside/player", &script),
            ("../../outside/player", &script),
        ]),
    );
    let (outcome, out) = (play(&desk, "class.zip"), "leads out of the archive's folder");
    let expected = [
        ("a", "more than 256 MiB"),
        ("b", "cannot be unpacked: cut.zip"),
        ("c", out),
        ("d", out),
        ("e", out),
        ("f", ""),
        ("Gil", out),
    ];
    assert_outcomes(&outcome, &expected);
    assert_has(outcome.1["left_out"][0]["reason"].as_str().unwrap(), out);
    assert!(!desk.path("outside/player").exists());

    desk.write("cut.zip", &whole[..whole.len() / 2]);
    desk.refuses("tournament cut.zip random --out other", "cannot unpack cut.zip");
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
    ["class/ann", "class/bob", "needs --build auto", "has no execute bit"]
        .iter()
        .for_each(|words| assert_has(&left_out, words));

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
fn a_dry_run_lists_what_an_override_can_change() {
    let desk = Desk::new();
    let two = zipped(&[
        ("v1/a.py", b"import sys; sys.argv"),
        ("v2/b.py", b"import sys; sys.argv"),
        ("v2/go", &script()),
    ]);
    desk.write(
        "class.zip",
        zipped(&[("ann_LATE_1_1_mine.c", b"int main() {}"), ("bob_2_2_two.zip", &two), ("readme", b"")]),
    );
    let listing = desk.ok("tournament class.zip --dry-run --out run").stdout;
    for words in [
        "ann (id 1, late)",
        "build     cc -O2 -o player ./mine.c",
        "any of v1/a.py, v2/b.py could be",
        "class.zip/readme",
    ] {
        assert_has(&listing, words);
    }
    assert!(!desk.path("run").exists());

    let fixes = format!(
        "[[override]]\nname = 'ann'\nbuild = 'cp {} player'\n[[override]]\nname = '2'\nfolder = 'v2'\ncommand = './go'",
        sample()
    );
    desk.write("fixes.toml", fixes);
    assert_outcomes(&play(&desk, "class.zip fixes.toml"), &[("ann", ""), ("bob", "")]);
    desk.write("fixes.toml", "[[override]]\nname = 'anne'\nbuild = 'make'");
    desk.refuses("tournament class.zip fixes.toml --out run", "override 1: no player is named \"anne\"");
}
