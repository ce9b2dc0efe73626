//! How near a Swiss of 30 variants of the sample player comes to their round robin, over several seeds.

use std::{collections::HashMap, fs, path::Path, process::Command};

use anyhow::{Result, ensure};
use serde::Deserialize;

const PLAYERS: u32 = 30;
const SEEDS: u32 = 8;

#[derive(Deserialize)]
struct Report {
    standings: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    name: String,
    rank: u32,
    rank_low: Option<u32>,
    rank_high: Option<u32>,
}

/// `folder` holds the sample player.
pub(crate) fn compare_with_round_robin(folder: &Path) -> Result<()> {
    let entry = |number: u32| {
        let (depth, side) = (1 + number % 10, u32::from(number / 10 == 1));
        let env = format!("SAMPLE_DEPTH = {depth}, SAMPLE_SIDE = {side}, SAMPLE_SEED = {}", 100 + number);
        format!("[[player]]\nname = 'player {number}'\ncommand = './sample'\nenv = {{ {env} }}\n")
    };
    fs::write(folder.join("class.toml"), (0..PLAYERS).map(entry).collect::<String>())?;
    let truth: HashMap<String, u32> =
        standings(folder, "--out all")?.into_iter().map(|row| (row.name, row.rank)).collect();

    let (mut errors, mut worst_errors, mut held, mut widths) = (0, 0, 0, 0);
    for seed in 1..=SEEDS {
        let rows = standings(folder, &format!("--format swiss --seed {seed} --out swiss{seed}"))?;
        let error = |row: &Row| row.rank.abs_diff(truth[&row.name]);
        errors += rows.iter().map(error).sum::<u32>();
        worst_errors += rows.iter().map(error).max().unwrap_or(0);
        for row in &rows {
            let (Some(low), Some(high)) = (row.rank_low, row.rank_high) else { anyhow::bail!("no range") };
            held += u32::from((low..=high).contains(&truth[&row.name]));
            widths += high - low + 1;
        }
    }
    let mean = |total: u32| f64::from(total) / f64::from(PLAYERS * SEEDS);
    println!("places from the round robin's rank: {:.2} on average", mean(errors));
    println!("the same for a Swiss's worst-placed player: {:.1}", f64::from(worst_errors) / f64::from(SEEDS));
    println!("likely ranks: {:.1} places wide, and hold it for {:.0}%", mean(widths), 100.0 * mean(held));
    Ok(())
}

fn standings(folder: &Path, arguments: &str) -> Result<Vec<Row>> {
    let mut referee = Command::new(env!("CARGO_BIN_EXE_referee"));
    referee.args(["tournament", "class.toml", "--json"]).args(arguments.split(' '));
    let output = referee.current_dir(folder).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice::<Report>(&output.stdout)?.standings)
}
