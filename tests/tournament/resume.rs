use std::{fs, os::unix::fs::PermissionsExt, process::Command, thread, time::Duration};

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn twenty_kills_lose_and_repeat_no_game() {
    let desk = Desk::new();
    desk.class(7);
    let mut random = fastrand::Rng::with_seed(4);
    for (name, plan) in [("all", "--rounds 2"), ("swiss", "--format swiss --rounds 6")] {
        let command = |run: &str| format!("tournament class {plan} --concurrency 3 --out {run}");
        let expected = results(&desk.json(&command(name)));
        let mut kills = 0;
        // Only a kill that finds the referee at work counts, so one run may not give enough.
        for run in (1..).map(|number| format!("{name}{number}")) {
            while kills < 20 && kill_at_random(&desk, &command(&run), &run, &mut random) {
                kills += 1;
            }
            assert_eq!(results(&desk.json(&command(&run))), expected);
            desk.assert_each_once(&run, desk.games(name).len());
            if kills == 20 {
                break;
            }
        }
    }
}

/// Says whether the run was still going.
fn kill_at_random(desk: &Desk, command: &str, run: &str, random: &mut fastrand::Rng) -> bool {
    let before = desk.games(run);
    let (goal, mut running) = (before.len() + random.usize(..3), desk.start(command));
    wait_until("the run gets on", || {
        desk.games(run).len() >= goal || running.0.try_wait().unwrap().is_some()
    });
    thread::sleep(Duration::from_micros(random.u64(..15_000)));
    running.0.kill().unwrap();
    let status = running.0.wait().unwrap().code();
    assert!(matches!(status, None | Some(0)) && desk.games(run).starts_with(&before));
    status.is_none()
}

#[test]
fn a_line_torn_anywhere_is_played_again() {
    let desk = Desk::new();
    let command = "tournament random level:1 level:2 --out run";
    let expected = results(&desk.json(command));
    for lost_bytes in [1, 2, 40, 300] {
        let journal = desk.journals("run").pop().unwrap();
        let file = fs::File::options().write(true).open(journal).unwrap();
        file.set_len(file.metadata().unwrap().len() - lost_bytes).unwrap();
        assert!(!desk.ok(command).stderr.contains("warning"));
        assert_eq!(results(&desk.json("report run")), expected);
        desk.assert_each_once("run", 6);
    }
}

#[test]
fn a_damaged_line_is_named_and_a_copied_journal_counts_once() {
    let desk = Desk::new();
    let command = "tournament random level:1 level:2 --out run";
    let expected = results(&desk.json(command));
    let journal = desk.journals("run").pop().unwrap();
    let damaged = fs::read_to_string(&journal).unwrap().replacen("\"moves\":[", "\"moves\":[99,", 1);
    fs::write(&journal, &damaged).unwrap();
    desk.write("run/games/copy.jsonl", damaged.replace('\n', "\r\n\r\n"));
    let said = desk.ok(command);
    assert_has(&said.stderr, "damaged lines");
    assert_has(&said.stderr, "up to 1 (5 on file)");
    desk.write("run/games/joined.jsonl", damaged.replace('\n', "\r"));
    assert_has(&desk.ok(command).stderr, "joined.jsonl: 1");
    assert_eq!(results(&desk.json("report run")), expected);
}

/// A limit on the size of files fails a write halfway, as a full disk does.
#[test]
fn a_run_that_cannot_write_stops_and_goes_on_later() {
    let desk = Desk::new();
    let command = "tournament random level:1 level:2 --rounds 10 --out run";
    let mut limited = Command::new("sh");
    limited.args(["-c", &format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {command}"), REFEREE]);
    assert_has(&said(limited.current_dir(desk.path("")).output().unwrap(), 1).stderr, "cannot write");
    assert!((1..60).contains(&desk.games("run").len()));
    assert_has(&desk.ok("report run").stdout, "Unfinished");
    assert_eq!(desk.json(command)["games"], 60);
    desk.assert_each_once("run", 60);
}

#[test]
fn a_second_process_may_read_but_not_play() {
    let desk = Desk::new();
    desk.script("slow", "exec sleep 200");
    let command = "tournament slow slow --silence 200 --out run";
    let _running = desk.start(command);
    wait_until("the run begins", || desk.path("run/tournament.json").exists());
    desk.refuses(command, "another referee is playing");
    let shown = desk.ok("report run").stdout;
    assert_has(&shown, "no games");
    assert_has(&shown, "up to 2 games still to play");
}

#[test]
fn a_game_that_its_moves_do_not_bear_out_is_named_and_played_again() {
    let desk = Desk::new();
    let command = "tournament level:1 level:5 --out run";
    let expected = results(&desk.json(command));
    for (key, edited, cause) in [
        ("/verdict/kalahs", json!([400, 3]), "unlike its verdict"),
        ("/cpu/MIN", json!(-1), "CPU time is impossible"),
        ("/verdict", json!(null), "no verdict"),
    ] {
        let mut games = desk.games("run");
        *games[0]["record"].pointer_mut(key).unwrap() = edited;
        fs::remove_dir_all(desk.path("run/games")).unwrap();
        desk.write("run/games/edited.jsonl", format!("{}\n{}\n", games[0], games[1]));
        let said = desk.ok("report run");
        assert_has(&said.stderr, "damaged lines");
        assert_has(&said.stderr, cause);
        assert_has(&said.stdout, "up to 1 game still");
        assert_eq!(results(&desk.json(command)), expected);
        desk.write("run/games/edited.jsonl", format!("\u{feff}{}\n", games[1]));
        assert!(!desk.ok("report run").stderr.contains("damaged"));
        desk.write("run/games/edited.jsonl", format!("{}\n", games[1]));
    }
}

#[test]
fn a_damaged_manifest_is_named() {
    let desk = Desk::new();
    desk.ok("tournament random level:1 level:2 level:3 --format swiss --rounds 1 --out run");
    let sound: Value = serde_json::from_str(&desk.read("run/tournament.json")).unwrap();
    for (key, edited, cause) in [
        ("/swiss/0/0/players", json!([1, 1]), "Swiss pairing"),
        ("/swiss/0/0/players", json!([0, 4]), "Swiss pairing"),
        ("/game/budget", json!(-1), "budget cannot be"),
        ("/openings", json!(["0 1 0 1 MIN"]), "finished game"),
    ] {
        let mut manifest = sound.clone();
        *manifest.pointer_mut(key).unwrap() = edited;
        desk.write("run/tournament.json", manifest.to_string());
        desk.refuses("report run", cause);
    }
}

#[test]
fn a_report_keeps_the_standings_private() {
    let desk = Desk::new();
    desk.ok("tournament random level:1 --out run");
    let csv = desk.path("run/standings.csv");
    fs::set_permissions(&csv, fs::Permissions::from_mode(0o600)).unwrap();
    for command in ["report run", "tournament random level:1 level:2 --update --out run"] {
        desk.ok(command);
        assert_eq!(csv.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    assert_has(&desk.read("run/standings.csv"), "level:2");
}
