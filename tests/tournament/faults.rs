//! A fault of the machine is never a player's forfeit.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::json;

use crate::support::*;

#[test]
fn a_game_that_the_machine_spoils_stops_the_run_and_is_played_later() {
    let desk = Desk::new();
    desk.class(3);
    let command = "tournament class --capture empty --concurrency 3 --out run";
    let output = desk.command(command).env("TMPDIR", desk.path("missing")).output().unwrap();
    let stderr = said(output, 1).stderr;
    for part in ["again, 1 at a time", "referee: cannot play d", "No such file"] {
        assert_has(&stderr, part);
    }
    desk.assert_each_once("run", 0);
    assert_eq!(desk.json(command)["forfeits"], json!([]));
    desk.assert_each_once("run", 6);
}

#[test]
fn a_fault_that_passes_costs_no_game() {
    let desk = Desk::new();
    desk.class(3);
    let mut command = desk.command("tournament class --capture empty --concurrency 3 --out run");
    command.env("TMPDIR", desk.path("late")).stderr(fs::File::create(desk.path("log")).unwrap());
    let mut running = Running(command.stdout(fs::File::create(desk.path("shown")).unwrap()).spawn().unwrap());
    wait_until("a game fails", || desk.read("log").contains("warning: trying"));
    fs::create_dir(desk.path("late")).unwrap();
    assert!(running.0.wait().unwrap().success(), "{}", desk.read("log"));
    assert_eq!(desk.json("report run")["forfeits"], json!([]));
    desk.assert_each_once("run", 6);
}

#[test]
fn a_thread_that_cannot_start_is_no_panic() {
    let desk = Desk::new();
    let command = "tournament random level:1 --out run";
    // No machine has room for a stack of this size.
    let output = desk.command(command).env("RUST_MIN_STACK", (1_u64 << 60).to_string()).output().unwrap();
    assert_has(&said(output, 1).stderr, "cannot start a thread");
    assert_eq!(desk.json(command)["games"], 2);
}

#[test]
fn a_player_whose_interpreter_is_missing_is_held_until_an_update() {
    let desk = Desk::new();
    desk.class(2);
    desk.write("class/late", format!("#!{}\nexec '{}' \"$@\"\n", desk.path("sh").display(), sample()));
    fs::set_permissions(desk.path("class/late"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(row(&desk.json("tournament class --out run"), "late")["status"], "held");
    std::os::unix::fs::symlink("/bin/sh", desk.path("sh")).unwrap();
    assert_eq!(desk.json("tournament class --out run --update")["forfeits"], json!([]));
    desk.assert_each_once("run", 6);
}

#[test]
fn update_replays_only_the_games_lost_for_want_of_a_command() {
    let desk = Desk::new();
    desk.player("class/sound", 1);
    desk.script("class/quitter", "exit 1");
    desk.script("class/needy", &format!("exec '{}' \"$@\"", desk.path("tool").display()));
    let command = "tournament class --out run --update";
    assert_has(&desk.ok(command).stderr, "lacked a command or library in 3 games");
    desk.player("tool", 2);
    assert!(!desk.ok(command).stderr.contains("lacked"));
    assert_eq!(row(&desk.json("report run"), "needy")["forfeits"], 0);
    desk.assert_each_once("run", 6 + 3);
}

#[test]
fn a_player_that_is_replaced_while_it_plays_stops_the_run() {
    let desk = Desk::new();
    desk.script("bad", "echo oops");
    let swap = format!("cd {} && test -e bad && cp -p mine good && mv bad mine", desk.path("").display());
    desk.player_after("mine", 2, &swap);
    let command = "tournament ./mine random level:1 --concurrency 1 --out run";
    desk.refuses(command, "\"mine\" has changed");
    desk.assert_each_once("run", 0);
    fs::rename(desk.path("good"), desk.path("mine")).unwrap();
    assert_eq!(desk.json(command)["forfeits"], json!([]));
}

#[test]
fn players_that_never_start_get_nothing_and_each_its_own_fault() {
    let desk = Desk::new();
    for name in ["a", "b"] {
        desk.script(&format!("class/{name}"), "");
        desk.write(&format!("class/{name}"), format!("#!/missing-{name}\n"));
    }
    let report = desk.json("tournament class --out run");
    for (name, forfeits) in ["a", "b"].into_iter().zip(report["forfeits"].as_array().unwrap()) {
        let row = row(&report, name);
        assert_eq!(
            [&row["draws"], &row["match_points"], &row["rating"]],
            [&json!(0), &json!(0.0), &json!(null)]
        );
        let detail = forfeits["detail"].as_str().unwrap();
        assert_eq!(
            ["a", "b"].map(|other| detail.contains(&format!("missing-{other}"))),
            [name == "a", name == "b"]
        );
    }
}
