//! Opens reports in Chromium, with `drive.js` working the page.

use std::process::Command;

use serde_json::Value;

use crate::{
    report::{HOSTILE, hostile_class},
    support::*,
};

/// What `drive.js` saw in the run's report.
fn visit(desk: &Desk) -> Value {
    let driver = format!("<script type=\"module\">{}</script></body>", include_str!("drive.js"));
    desk.write("driven.html", desk.read("run/report.html").replace("</body>", &driver));
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    chromium.args(["--disable-component-update", "--disable-sync", "--dump-dom"]);
    chromium.args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", desk.path("profile").display())).arg(desk.path("driven.html"));
    let page = said(chromium.output().unwrap(), 0).stdout;
    let bytes = page
        .split_once("<output>")
        .and_then(|(_, rest)| rest.split_once("</output>"))
        .expect("the driver ran")
        .0;
    serde_json::from_slice(&serde_json::from_str::<Vec<u8>>(bytes).unwrap()).unwrap()
}

#[test]
#[ignore = "needs Chromium: make test-system"]
fn every_game_replays_to_the_kalahs_of_its_record() {
    for rules in
        ["", "--capture opposite --openings", "--bowls 2 --stones 14", "--bowls 8 --stones 3", "--pie"]
    {
        let desk = Desk::new();
        desk.ok(&format!("tournament random random level:1 --rounds 5 {rules} --out run"));
        let ending =
            |game: &Value| format!("{} {}", seats(game).join(" v "), game["record"]["verdict"]["kalahs"]);
        let mut recorded: Vec<String> = desk.games("run").iter().map(ending).collect();
        let mut shown: Vec<String> = serde_json::from_value(visit(&desk)["endings"].clone()).unwrap();
        recorded.sort();
        shown.sort();
        assert_eq!(shown, recorded, "{rules}");
    }
}

#[test]
#[ignore = "needs Chromium: make test-system"]
fn a_cell_opens_its_games_and_names_stay_text() {
    let desk = Desk::new();
    hostile_class(&desk);
    let report = desk.json("tournament list.toml --out run");
    let seen = visit(&desk);
    assert_eq!(seen["title"], "Kalah tournament: run");
    assert!(HOSTILE.iter().all(|name| seen["text"].as_str().unwrap().contains(name.lines().last().unwrap())));
    assert_has(seen["text"].as_str().unwrap(), "<img src=x");
    assert_eq!(seen["clicked"], serde_json::json!([rows(&report)[1]["name"], rows(&report)[0]["name"]]));
    assert_eq!(seen["rowTotals"], rows(&report).iter().map(|row| row["margin"].clone()).collect::<Value>());
    assert_has(seen["afterForward"].as_str().unwrap(), "Move 2 of");
    assert_eq!(seen["forfeiter"], HOSTILE[2]);
}
