//! How well marks agree with a long round robin of 30 variants of the sample player, by the number of graded
//! games, and how often their intervals hold.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use statrs::statistics::Statistics;

const PLAYERS: usize = 30;
/// The variants play at random, so a short round robin ranks them differently in each run.
const ROUND_ROBIN: &str = "--rounds 100";
const SEEDS: u32 = 5;
/// In rising order, since each run goes on from the one before.
const GRADED_GAMES: [u32; 4] = [12, 36, 72, 120];

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/marks/variant.c");
    let built = Command::new("cc").args(["-O2", "-o", "variant", source]).current_dir(folder).status()?;
    ensure!(built.success(), "cannot compile the sample player");
    fs::write(folder.join("class.toml"), (0..PLAYERS).map(variant).collect::<String>())?;

    let round_robin = tournament(folder, &format!("{ROUND_ROBIN} --out round-robin"))?;
    let truth: Vec<f64> = figures(&round_robin, "/rank")?.iter().map(|rank| -rank).collect();
    let mut by_games = Vec::new();
    for games in GRADED_GAMES {
        // A gauntlet is the cheapest format, and no mark needs the stones lost.
        let grade = format!("--format gauntlet --grade --grade-games {games} --effort 0.0001");
        let graded = |seed| {
            let rows = tournament(folder, &format!("{grade} --seed {seed} --out seed{seed}"))?;
            let [low, mark, high] =
                ["mark_low", "mark", "mark_high"].map(|key| figures(&rows, &format!("/grade/{key}")));
            anyhow::Ok([low?, mark?, high?])
        };
        by_games.push((1..=SEEDS).map(graded).collect::<Result<Vec<_>>>()?);
    }

    println!("games  rank correlation (least)  interval  intervals that hold");
    for (games, seeds) in GRADED_GAMES.iter().zip(&by_games) {
        let correlations = seeds.iter().map(|[_, marks, _]| spearman(marks, &truth));
        let half_width = |[low, _, high]: &[Vec<f64>; 3], player: usize| (high[player] - low[player]) / 2.0;
        // If the intervals hold, two seeds' marks differ by no more than their joint margin 95 times in 100.
        let pairs =
            seeds.windows(2).flat_map(|pair| (0..PLAYERS).map(move |player| (&pair[0], &pair[1], player)));
        let holding = pairs.clone().map(|(a, b, player)| {
            f64::from(
                (a[1][player] - b[1][player]).abs() <= half_width(a, player).hypot(half_width(b, player)),
            )
        });
        println!(
            "{games:>5} {:>17.3} ({:.3}) {:>8} {:>19.0}%",
            correlations.clone().mean(),
            correlations.fold(1.0, f64::min),
            format!("± {:.1}", pairs.map(|(a, _, player)| half_width(a, player)).mean()),
            100.0 * holding.mean(),
        );
    }
    Ok(())
}

/// The lengths of the cycles have no common factor, so that the settings mix.
fn variant(number: usize) -> String {
    let (depth, side, seed) = (1 + number % 8, number % 3, usize::from(number % 5 >= 3));
    let blunder = [0, 0, 0, 5, 0, 0, 15][number % 7];
    let env = format!(
        "SAMPLE_DEPTH = {depth}, SAMPLE_SIDE = {side}, SAMPLE_SEED = {seed}, SAMPLE_BLUNDER = {blunder}"
    );
    format!("[[player]]\nname = '{number:02}'\ncommand = './variant'\nenv = {{ {env} }}\n")
}

/// The standings, by name.
fn tournament(folder: &Path, options: &str) -> Result<Vec<Value>> {
    let mut referee = Command::new(env!("CARGO_BIN_EXE_referee"));
    let output = referee
        .args(["tournament", "class.toml", "--json"])
        .args(options.split(' '))
        .current_dir(folder)
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout)?;
    ensure!(report["forfeits"] == serde_json::json!([]), "games went wrong: {}", report["forfeits"]);
    let mut rows = report["standings"].as_array().context("no standings")?.clone();
    rows.sort_by_key(|row| row["name"].to_string());
    Ok(rows)
}

fn figures(rows: &[Value], pointer: &str) -> Result<Vec<f64>> {
    let figures = rows.iter().map(|row| row.pointer(pointer)?.as_f64());
    figures.collect::<Option<_>>().with_context(|| format!("a player has no {pointer}"))
}

/// Equal figures share the mean of their ranks.
fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let centred_ranks = |all: &[f64]| -> Vec<f64> {
        all.iter().map(|own| all.iter().map(|other| f64::from(own.total_cmp(other) as i8)).sum()).collect()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (a, b) = (centred_ranks(a), centred_ranks(b));
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}
