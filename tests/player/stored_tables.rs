use std::{fs, path::Path};

use kalah::{Capture, Position, Side};

use crate::support::{game, json, player, run};

/// Written by `player tables --bowls 3 --up-to 8`, in format version 1.
const SAMPLE: &[u8] = include_bytes!("../data/endgame-v1.table");
const NAME: &str = "endgame-3-empty.table";

fn folder_with(name: &str, bytes: &[u8]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    folder
}

fn write_tables(arguments: &str, folder: &Path) {
    assert_eq!(run(player(&format!("tables {arguments}")).arg(folder), "").code, Some(0));
}

#[test]
fn a_table_of_version_1_answers_without_a_search() {
    let (folder, solve) = (folder_with(NAME, SAMPLE), "solve 2 0 2 0 1 2 1 0 MIN --all-moves");
    let stored = json(player(solve).env("KALAH_TABLES", folder.path()), "").remove(0);
    assert_eq!((&stored["moves"], &stored["nodes"]), (&serde_json::json!({"0": -6, "2": -6}), &0.into()));
}

#[test]
fn tables_are_written_as_the_sample_was_and_leave_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    write_tables("--bowls 3 --up-to 8", folder.path());
    assert!(fs::read(folder.path().join(NAME)).unwrap() == SAMPLE);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn two_players_share_a_table_and_outgrow_it() {
    let folder = tempfile::tempdir().unwrap();
    write_tables("--bowls 5 --up-to 6", folder.path());
    let commands = [(); 2].map(|()| {
        let mut command = player("--bowls 5 --style perfect --tables");
        command.arg(folder.path());
        command
    });
    assert_eq!(game(commands, Position::start(5, 4).unwrap(), Capture::Empty).end.margin(Side::Min), 12);
}

#[test]
fn an_unfit_file_is_refused_by_name() {
    let flipped = |at: usize| {
        let mut bytes = SAMPLE.to_vec();
        bytes[at] ^= 1;
        bytes
    };
    let cases = [
        ("empty", SAMPLE[..SAMPLE.len() - 1].to_vec(), "truncated"),
        ("empty", SAMPLE[..100].to_vec(), "truncated"),
        ("empty", Vec::new(), "not a table"),
        ("empty", flipped(11), "damaged"),
        ("empty", flipped(SAMPLE.len() - 200), "damaged"),
        ("opposite", SAMPLE.to_vec(), "made for 3 bowls and the `empty` capture rule"),
    ];
    for ((capture, bytes, cause), command) in cases.iter().flat_map(|case| [(case, "solve"), (case, "MIN")]) {
        let name = format!("endgame-3-{capture}.table");
        let folder = folder_with(&name, bytes);
        let ran =
            run(player(&format!("{command} --bowls 3 --capture {capture} --tables")).arg(folder.path()), "");
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""));
        assert!(ran.stderr.contains(&name) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_while_writing_keeps_the_old_table_and_leaves_no_draft() {
    use std::os::unix::process::ExitStatusExt;

    let folder = folder_with(NAME, SAMPLE);
    // The limit on a file's size kills the writer part of the way through.
    let script = "ulimit -c 0 && ulimit -f 16 && exec \"$0\" tables --bowls 3 --up-to 20 \"$1\"";
    let mut shell = std::process::Command::new("/bin/sh");
    let status = shell.env_clear().args(["-c", script, crate::support::PLAYER]).arg(folder.path()).status();
    assert_eq!(status.unwrap().signal(), Some(libc::SIGXFSZ));
    assert!(fs::read(folder.path().join(NAME)).unwrap() == SAMPLE);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
