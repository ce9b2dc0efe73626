//! Archives of each kind, and the limits on what is unpacked.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use zip::CompressionMethod;

use crate::{
    downloads::{assert_outcomes, entrants, files_of, play, script},
    packing::*,
    support::*,
};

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
        ("b", "failed: cannot be unpacked: cut.zip"),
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
fn every_usual_kind_of_archive_is_unpacked() {
    let (desk, script) = (Desk::new(), script());
    let player: Files = &[("kalah/player", &script)];
    for method in [
        CompressionMethod::Deflated,
        CompressionMethod::Bzip2,
        CompressionMethod::Ppmd,
        CompressionMethod::Xz,
    ] {
        desk.write(&format!("class/{method:?}.zip"), zipped_by(method, player));
    }
    desk.write("class/renamed.txt", zipped(player));
    desk.write("class/single/player.gz", gzipped(&script));
    // Windows writes names in its old code page.
    let mut windows = zipped(&[("Zo?/player", &script)]);
    (3..windows.len())
        .filter(|&at| windows[at - 2..=at] == *b"Zo?")
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|at| windows[at] = 0x89);
    desk.write("class/windows.zip", windows);
    for found in fs::read_dir(in_repository("tests/tournament/archives")).unwrap().flatten() {
        fs::copy(found.path(), desk.path("class").join(found.file_name())).unwrap();
    }
    let (_, manifest) = play(&desk, "class --build auto --protocol board");
    let mut held = Vec::new();
    for player in entrants(&manifest) {
        let name = player["name"].as_str().unwrap();
        match player["status"]["held"]["reason"].as_str() {
            Some(reason) => held.push(format!("{name} {}", reason.rsplit(": ").next().unwrap())),
            None => assert_eq!((name, files_of(&manifest, name)), (name, vec!["player".to_owned()])),
        }
    }
    assert_eq!(held, ["locked.7z it needs a password", "locked.zip it needs a password"]);
    assert_eq!(entrants(&manifest).len(), 17);
}

#[test]
fn installed_packages_count_against_no_limit() {
    let desk = Desk::new();
    for folder in ["class/ann", "class/bob"] {
        desk.player(&format!("{folder}/player"), 1);
        desk.write(&format!("{folder}/venv/pyvenv.cfg"), "");
        desk.write(&format!("{folder}/venv/lib/big.so"), "");
        fs::File::create(desk.path(&format!("{folder}/venv/lib/big.so")))
            .unwrap()
            .set_len(300 << 20)
            .unwrap();
    }
    assert_outcomes(&play(&desk, "class"), &[("ann", ""), ("bob", "")]);

    // The zip's list claims 300 MiB for the first member, before the file that shows what its folder is.
    let mut zip = zipped(&[("venv/lib/big.so", b""), ("venv/pyvenv.cfg", b""), ("player", &script())]);
    let list = zip.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
    zip[list + 24..][..4].copy_from_slice(&(300u32 << 20).to_le_bytes());
    desk.write("cy.zip", zip);
    assert_outcomes(&play(&desk, "cy.zip"), &[("cy.zip", "")]);
}

/// Under a cap on memory. It gives all that the referee printed.
fn dry_run_in_little_memory(desk: &Desk, class: &str, status: i32) -> String {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        "ulimit -c 0; ulimit -v 480000; exec \"$0\" \"$@\"",
        REFEREE,
        "tournament",
        class,
        "random",
    ]);
    command.args(["--dry-run", "--out", "run"]).current_dir(desk.path("")).env("KALAH_NO_SANDBOX", "1");
    let Said { stdout, stderr } = said(command.output().unwrap(), status);
    stdout + &stderr
}

#[test]
fn an_archive_past_a_limit_fails_alone_in_little_memory_and_few_words() {
    let desk = Desk::new();
    let long_header = |kind| {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(kind);
        header.set_size(600 << 20);
        header.set_cksum();
        [gzipped(header.as_bytes()), gzipped(&[b'a'; 1 << 16]).repeat(9600)].concat()
    };
    let deep = Vec::from_iter((0..340).map(|number| format!("{number}/{}f", "a/".repeat(60))));
    // A Zip64 record that claims forty million members.
    let many =
        [&b"PK\x06\x06\x2c"[..], &[0; 19], &[40_000_000u64.to_le_bytes(); 4].concat(), &zipped(&[])].concat();
    // An xz block whose dictionary takes 4 GiB.
    let block = [2, 0, 0x21, 1, 40, 0, 0, 0];
    let xz =
        [&b"\xfd7zXZ\0\0\0\xff\x12\xd9\x41"[..], &block, &crc32fast::hash(&block).to_le_bytes(), &[0; 99]]
            .concat();
    for (name, contents, because) in [
        ("name.tgz", long_header(tar::EntryType::GNULongName), "its headers are too long"),
        ("pax.tgz", long_header(tar::EntryType::XHeader), "its headers are too long"),
        ("path.zip", zipped(&[(&"a/".repeat(30_000), b"")]), "longer than 1,000 bytes"),
        (
            "folders.zip",
            zipped(&Vec::from_iter(deep.iter().map(|name| (&name[..], &b""[..])))),
            "256 MiB or 20,000 files",
        ),
        ("members.zip", many, "200,000 files"),
        ("dictionary.tar.xz", xz, "needs more memory"),
    ] {
        desk.write("class/ann_1_11_player", script());
        desk.write(&format!("class/bob_2_21_{name}"), contents);
        let said = dry_run_in_little_memory(&desk, "class", 0);
        assert!(said.contains(because) && said.contains("ann (id 1)") && said.len() < 2000, "{name}: {said}");
        fs::remove_dir_all(desk.path("class")).unwrap();
    }
}

#[test]
fn metadata_past_a_limit_is_refused_and_aliases_cost_nothing() {
    let desk = Desk::new();
    let doubled = String::from_iter((1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)));
    let chained = String::from_iter((1..99).map(|n| format!("  - &a{n} [*a{}]\n", n - 1)));
    let students = "submission_1:\n  :submitters:\n  - &ann {':name': Ann, ':sid': 7}\nsubmission_2:\n  :submitters: [*ann]\n";
    for (yaml, status, words) in [
        ("- ".repeat(200_000) + "x", 2, "nested more than 64 deep"),
        (format!("a:\n b:\n  - &a0 x\n{chained}"), 2, "nested more than 64 deep"),
        (format!("[[{}]]", "a,".repeat(200_000)), 2, "too long"),
        (format!("a0: &a0 x\n{doubled}{students}"), 0, "Ann (id 7)"),
    ] {
        desk.write("class/submission_metadata.yml", yaml);
        assert_has(&dry_run_in_little_memory(&desk, "class", status), words);
    }
}

#[test]
fn what_is_unpacked_is_private_and_goes_once_a_killed_run_is_finished() {
    let desk = Desk::new();
    desk.write("class.zip", zipped(&[("ann_1_11_player", &script())]));
    let [started, go] = ["started", "go"].map(|name| desk.path(name).display().to_string());
    desk.script("build", &format!("touch {started}; test -e {go} || exec sleep 60"));
    let command = format!("tournament class.zip random --build {} --out run", desk.path("build").display());
    let unpacked = || {
        let files = walkdir::WalkDir::new(desk.path(".tmp")).into_iter().flatten();
        Vec::from_iter(
            files.map(walkdir::DirEntry::into_path).filter(|path| path.ends_with("ann_1_11_player")),
        )
    };
    let running = desk.start(&command);
    wait_until("the build has started", || desk.path("started").exists());
    let file = unpacked().remove(0);
    let top = file.ancestors().find(|path| path.parent() == Some(&desk.path(".tmp"))).unwrap();
    assert_eq!(top.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    desk.ok("tournament class.zip random --dry-run --out other");
    assert!(file.exists(), "another referee leaves a living one's files alone");

    drop(running);
    desk.write("go", "");
    desk.write(".tmp/kalah-private-notes/mine", "");
    desk.ok(&command);
    assert!(unpacked().is_empty() && desk.path(".tmp/kalah-private-notes/mine").exists());
}
