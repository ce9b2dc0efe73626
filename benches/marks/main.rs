//! Whether marks can be trusted. Name the parts to run, as in `cargo bench --bench marks -- scale`; by default all do.
//!
//! - `agreement`: how well marks rank a class, by the number of games, and how often their intervals hold
//! - `scale`: what perfect play, a search of depth 4 and a memorised table earn, under both capture rules
//! - `ties`: how often `tune` sets equal values apart
//! - `time`: how long a class of 100 waits for its marks

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use kalah::{Capture, Position};
use serde_json::Value;
use statrs::statistics::Statistics;

const PLAYERS: usize = 30;
const ROUND_ROBIN: &str = "30";
const SEEDS: u32 = 5;
/// Of twelve games each. In rising order, since each sweep goes on from the one before.
const ROUNDS: [u32; 4] = [1, 2, 6, 10];
const STUDENTS: u32 = 100;
const SAMPLE: &str = "tests/course/sampleplayer.c";

type Part = fn(&Path) -> Result<()>;
const PARTS: [(&str, Part); 4] = [("agreement", agreement), ("scale", scale), ("ties", ties), ("time", time)];

fn main() -> Result<()> {
    let named = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    for (name, part) in PARTS.iter().filter(|(name, _)| named.is_empty() || named.iter().any(|it| it == name))
    {
        let folder = tempfile::tempdir()?;
        for (program, source) in
            [("variant", "benches/marks/variant.c"), ("table", "benches/marks/table.c"), ("sample", SAMPLE)]
        {
            output(Command::new("cc").arg("-O2").arg("-o").arg(folder.path().join(program)).arg(source))?;
        }
        println!("\n{name}");
        part(folder.path())?;
    }
    Ok(())
}

fn agreement(folder: &Path) -> Result<()> {
    let points = output(Command::new(folder.join("variant")).arg(ROUND_ROBIN))?;
    let truth = points.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let (from_start, from_openings) = truth.split_at(PLAYERS);
    println!("the two round robins have a rank correlation of {:.3}", spearman(from_start, from_openings));
    println!(
        "games  correlation from the start (least)  from openings (least)  interval  intervals that hold"
    );
    for rounds in ROUNDS {
        let marks_of = |seed| {
            let options =
                format!("--param n=0..{} --rounds {rounds} --seed {seed} --out {seed}", PLAYERS - 1);
            let rows = sweep(folder, "./variant {n}", &options)?;
            let [low, marks, high] = ["mark_low", "mark", "mark_high"].map(|key| figures(&rows, key));
            let margins = Vec::from_iter(low?.iter().zip(high?).map(|(low, high)| (high - low) / 2.0));
            anyhow::Ok((marks?, margins))
        };
        let seeds = (1..=SEEDS).map(marks_of).collect::<Result<Vec<_>>>()?;
        let [with_start, with_openings] = [from_start, from_openings].map(|truth| {
            let correlations = seeds.iter().map(|(marks, _)| spearman(marks, truth));
            format!("{:.3} ({:.3})", correlations.clone().mean(), correlations.fold(1.0, f64::min))
        });
        // If the intervals hold, two seeds' marks differ by no more than their joint margin 95 times in 100.
        let pairs = seeds.iter().enumerate().flat_map(|(at, a)| seeds[..at].iter().map(move |b| (a, b)));
        let holding = pairs.flat_map(|(a, b)| {
            (0..PLAYERS).map(move |at| f64::from((a.0[at] - b.0[at]).abs() <= a.1[at].hypot(b.1[at])))
        });
        println!(
            "{:>5} {with_start:>35} {with_openings:>22} {:>9} {:>19.0}%",
            12 * rounds,
            format!("± {:.1}", seeds.iter().flat_map(|(_, margins)| margins).mean()),
            100.0 * holding.mean(),
        );
    }
    Ok(())
}

fn scale(folder: &Path) -> Result<()> {
    println!("capture   seed  perfect (share)  depth 4  table of the seed before");
    for capture in [Capture::Empty, Capture::Opposite] {
        for seed in 0..=SEEDS {
            let play = |player: &str, value: &str| {
                let options = format!(
                    "--param x={value} --capture {capture} --seed {seed} --out {capture}{seed}{value}"
                );
                sweep(folder, player, &options)
            };
            let perfect = play("{x}", "perfect")?;
            if seed > 0 {
                let share = 50.0 + 50.0 * figures(&perfect, "margin")?[0] / 48.0;
                let rows = [
                    perfect,
                    play("env SAMPLE_DEPTH={x} ./sample", "4")?,
                    play("board:./table {x}", "moves")?,
                ];
                let [perfect, searched, memorised] = rows.map(|rows| rows[0]["mark"].to_string());
                println!("{capture:<9} {seed:>4} {perfect:>8} ({share:.1}%) {searched:>8} {memorised:>25}");
            }
            fs::write(
                folder.join("moves"),
                memorise(&folder.join(format!("{capture}{seed}perfect")), capture)?,
            )?;
        }
    }
    Ok(())
}

/// The moves of the one player that was swept in `run`, in the form that `table.c` reads.
fn memorise(run: &Path, capture: Capture) -> Result<String> {
    let mut table = BTreeMap::new();
    for journal in fs::read_dir(run.join("games"))? {
        for line in fs::read_to_string(journal?.path())?.lines() {
            let record = &serde_json::from_str::<Value>(line)?["record"];
            let mut position = Position::start(6, 4)?;
            for bowl in serde_json::from_value::<Vec<usize>>(record["moves"].clone())? {
                if record["players"][position.mover().to_string()]["name"] == "x=perfect" {
                    table.insert(position.to_string(), bowl);
                }
                position = position.play(bowl, capture)?;
            }
        }
    }
    ensure!(!table.is_empty(), "there is no move to memorise");
    Ok(table.iter().map(|(position, bowl)| format!("{bowl} {position}\n")).collect())
}

/// Variant 3 makes one move in twenty at random, so that its copies often play the same lines, but not always.
fn ties(folder: &Path) -> Result<()> {
    println!("values  games  sweeps  values set apart from the recommended one");
    for (values, rounds, sweeps) in [(2, 2, 60), (5, 2, 20)] {
        let mut apart = 0;
        for seed in 0..sweeps {
            let options =
                format!("--param n=1..{values} --rounds {rounds} --seed {seed} --out {values}-{seed}");
            let rows = sweep(folder, "env COPY={n} ./variant 3", &options)?;
            apart += rows.iter().filter(|row| row["recommended"] == false && row["tied"] == false).count();
        }
        println!("{values:>6} {:>6} {sweeps:>7}  {apart} of {}", 12 * rounds, (values - 1) * sweeps);
    }
    Ok(())
}

/// From a download of source files, with no option but `--grade`.
fn time(folder: &Path) -> Result<()> {
    let source = fs::read_to_string(SAMPLE)?;
    for id in 1..=STUDENTS {
        let own = folder.join(format!("class/Student {id}_{id}_assignsubmission_file"));
        fs::create_dir_all(&own)?;
        let settings = format!("#define DEPTH 6\n#define SIDE {}\n#define SEED {id}\n", id % 3);
        fs::write(own.join("player.c"), settings + &source)?;
    }
    let (started, mut command) = (Instant::now(), referee(folder, "tournament class --grade --out run"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let mut said = String::new();
    for line in BufReader::new(child.stderr.take().context("no stderr")?).lines() {
        let line = line?;
        if line.starts_with("The marks are written") {
            let marks = fs::read_to_string(folder.join("run/moodle.csv"))?.lines().count() - 1;
            println!("{marks} marks after {:.0} s", started.elapsed().as_secs_f64());
        }
        said = line;
    }
    ensure!(child.wait()?.success(), "{said}");
    println!("the whole feedback after {:.0} s", started.elapsed().as_secs_f64());
    Ok(())
}

/// `tune` gives the marks of `--grade`, and needs no tournament, solver or pages for them.
fn sweep(folder: &Path, player: &str, options: &str) -> Result<Vec<Value>> {
    let rows =
        output(referee(folder, &format!("tune --no-grade --json {options}")).args(["--player", player]))?;
    let rows = rows.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    ensure!(rows.iter().all(|row| row["status"] == "fits"), "games went wrong: {rows:?}");
    Ok(rows)
}

fn referee(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_referee"));
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn figures(rows: &[Value], key: &str) -> Result<Vec<f64>> {
    rows.iter()
        .map(|row| row[key].as_f64())
        .collect::<Option<_>>()
        .with_context(|| format!("a value has no {key}"))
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
