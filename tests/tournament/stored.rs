//! Folders that each release wrote open whole, and their runs go on.

use std::process::Command;

use serde_json::Value;

use crate::support::*;

/// The command that made `format-1-later` and `format-2`.
const COMMAND: &str =
    "tournament class perfect --protocol board --bowls 3 --stones 3 --format swiss --grade --out run";

fn copy_of(sample: &str, into: &str) -> Desk {
    let (desk, sample) = (Desk::new(), in_repository(&format!("tests/tournament/{sample}/.")));
    said(Command::new("cp").arg("-R").args([sample, desk.path(into)]).output().unwrap(), 0);
    desk
}

/// These columns of `standings.csv`, by player.
fn columns(desk: &Desk, names: &str) -> Vec<Vec<String>> {
    let mut reader = csv::Reader::from_path(desk.path("run/standings.csv")).unwrap();
    let heads = reader.headers().unwrap().clone();
    let places =
        Vec::from_iter(names.split(' ').map(|name| heads.iter().position(|head| head == name).unwrap()));
    let mut rows = Vec::from_iter(reader.records().map(|row| {
        let row = row.unwrap();
        Vec::from_iter(places.iter().map(|&place| row[place].to_owned()))
    }));
    rows.sort();
    rows
}

#[test]
fn the_first_releases_folder_keeps_its_games_and_its_losses() {
    const KEPT: &str = "name games wins draws losses match_points margin rating forfeits cpu stones_lost";
    let desk = copy_of("format-1", "run");
    let before = columns(&desk, KEPT);
    let report = desk.json("report run");
    assert_eq!((&report["games_left"], columns(&desk, KEPT)), (&0.into(), before));
    assert!(rows(&report).iter().all(|row| row["projected_points"].is_number()));
}

#[test]
fn later_folders_keep_their_marks_and_go_on() {
    const KEPT: &str =
        "name rank games wins match_points margin forfeits stones_lost mark mark_low mark_high";
    for sample in ["format-1-later", "format-2"] {
        let desk = copy_of(sample, "");
        let (before, games) = (columns(&desk, KEPT), desk.games("run").len());
        let report = desk.json("report run");
        assert_eq!(columns(&desk, KEPT), before);
        assert_eq!(row(&report, "perfect")["grade"]["mark"], 100.0);
        let crash = report["forfeits"].as_array().unwrap().iter().find(|row| row["name"] == "Cy").unwrap();
        assert_has(crash["detail"].as_str().unwrap(), "exited with status 3 when its move was due");
        let public = desk.read("run/public.html");

        assert_has(&desk.ok(COMMAND).stderr, "No games to play");
        assert_eq!(columns(&desk, KEPT), before);
        assert_eq!(desk.read("run/public.html"), public, "the aliases stay");
        let manifest: Value = serde_json::from_str(&desk.read("run/tournament.json")).unwrap();
        assert_eq!(manifest["version"], 2);

        desk.ok(&format!("{COMMAND} --rounds 3"));
        desk.assert_each_once("run", games + 4);
        assert_eq!(
            columns(&desk, "name mark"),
            Vec::from_iter(before.iter().map(|row| vec![row[0].clone(), row[8].clone()]))
        );
    }
}
