//! The run's folder: whose it is, and where it may lie.

use std::{fs, process::Command};

use crate::support::*;

#[test]
fn a_first_run_replaces_no_file_that_is_not_its_own() {
    for name in ["standings.csv", "report.html", "tune.svg", "feedback/ann.html", "tournament.json"] {
        let desk = Desk::new();
        desk.write(&format!("mine/{name}"), "precious");
        for command in ["tournament random level:1", "tune --player level:{n} --param n=1"] {
            desk.refuses(&format!("{command} --out mine"), name.split('/').next().unwrap());
        }
        assert_eq!(desk.read(&format!("mine/{name}")), "precious");
        assert_eq!(fs::read_dir(desk.path("mine")).unwrap().count(), 1);
    }
}

#[test]
fn a_run_may_share_its_folder_with_other_files() {
    let desk = Desk::new();
    desk.write("run/notes.txt", "precious");
    desk.ok("tournament random level:1 --out run");
    desk.ok("tournament random level:1 --rounds 2 --out run");
    assert_eq!(desk.read("run/notes.txt"), "precious");
}

#[test]
fn a_renamed_run_is_graded_from_its_own_builds() {
    let desk = Desk::new();
    desk.player("class/ann/source", 2);
    desk.ok("tournament class random --build 'cp source player' --stones 1 --out run");
    fs::rename(desk.path("run"), desk.path("renamed")).unwrap();
    fs::remove_dir_all(desk.path("class")).unwrap();
    assert_eq!(row(&desk.json("report renamed --grade"), "ann")["grade"]["forfeits"], 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_system_without_locks_gets_a_warning() {
    let desk = Desk::new();
    desk.write("no.c", "#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }\n");
    let mut cc = Command::new("cc");
    said(
        cc.args(["-shared", "-fPIC", "-o", "no.so", "no.c"]).current_dir(desk.path("")).output().unwrap(),
        0,
    );
    let output =
        desk.command("tournament random level:1 --out run").env("LD_PRELOAD", desk.path("no.so")).output();
    assert_has(&said(output.unwrap(), 0).stderr, "warning: cannot lock");
    desk.assert_each_once("run", 2);
}

#[test]
fn the_referees_output_is_no_part_of_the_player_that_it_lies_in() {
    let desk = Desk::new();
    desk.player_after("player", 2, "test -e logs -o -e out && exit 1");
    let mut command = desk.command("tournament . random --logs logs --out out/run");
    // The usual place for copies lies in this player's folder too.
    let elsewhere = tempfile::tempdir().unwrap();
    said(command.env("TMPDIR", elsewhere.path()).output().unwrap(), 0);
    let again = said(command.output().unwrap(), 0);
    assert_has(&again.stderr, "No games to play");
    assert!(!again.stdout.contains("crash"), "{}", again.stdout);
}
