//! Erlangen's bigger boards: the search's speed on each, and matches against that course's agents.

use std::{env, process::Command};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::measure::timed;

const SIZES: [u32; 3] = [8, 10, 12];
const PAIRS: u32 = 10;
/// The variable that holds each rival's command, and the seconds that we get for a move against it. About 0.01 s of
/// those are the player's reserve.
const RIVALS: [(&str, f64); 3] = [("BENCH_GO_KGP", 0.012), ("BENCH_JKGP", 0.012), ("BENCH_KOCAK", 0.066)];

pub(crate) fn widths() -> Result<()> {
    for bowls in [6, 8, 10, 12, 16] {
        let options =
            "--protocol board --capture opposite --move-time 3 --budget 1000 --no-book --stats moves.csv";
        let (folder, side) = (tempfile::tempdir()?, format!("{bowls} ").repeat(bowls));
        let mut player = Command::new(env!("CARGO_BIN_EXE_player"));
        timed(
            player.env_clear().args(options.split(' ')).current_dir(&folder),
            &format!("{side}0 {side}0 MIN\n"),
        )?;
        let mut rows = csv::Reader::from_path(folder.path().join("moves.csv"))?;
        let (_, _, depth, nodes, cpu): (u32, u32, u32, f64, f64) =
            rows.deserialize().next().context("no move")??;
        println!("{bowls},{bowls}: depth {depth}, {:.1} M nodes a second", nodes / cpu / 1e6);
    }
    Ok(())
}

pub(crate) fn matches() -> Result<()> {
    for (variable, seconds) in RIVALS {
        let Ok(rival) = env::var(variable) else {
            println!("{variable} is not set to a player, so there is no match against it");
            continue;
        };
        let ours = shlex::try_join([
            env!("CARGO_BIN_EXE_player"),
            "--style",
            "perfect",
            "--move-time",
            &seconds.to_string(),
        ])?;
        for size in SIZES {
            let folder = tempfile::tempdir()?;
            let options = format!(
                "--bowls {size} --stones {size} --capture opposite --openings --rounds {PAIRS} --budget 3600 --seed 1 \
                 --no-sandbox --out run --json"
            );
            let mut referee = Command::new(env!("CARGO_BIN_EXE_referee"));
            referee.args(["tournament", &format!("board:{ours}"), &rival]).args(options.split(' '));
            let report: Value = serde_json::from_str(&timed(referee.current_dir(&folder), "")?.stdout)?;
            let mut rows = report["standings"].as_array().context("no standings")?.clone();
            rows.sort_by_key(|row| row["name"].as_str().is_none_or(|name| !name.contains("--move-time")));
            let [ours, theirs] = &rows[..] else { bail!("not two players: {report}") };
            ensure!(ours["forfeits"] == 0 && theirs["forfeits"] == 0, "forfeits: {}", report["forfeits"]);
            println!(
                "{variable} {size},{size}: {} of {PAIRS} pairs; {} games won, {} lost; CPU {} s against {} s",
                ours["match_points"], ours["wins"], ours["losses"], ours["cpu"], theirs["cpu"]
            );
        }
    }
    Ok(())
}
