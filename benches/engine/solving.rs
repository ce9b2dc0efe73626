//! Whole solves by `player solve`, from nothing: no book, no stored table.

use std::{fs, path::Path, process::Command};

use anyhow::{Result, ensure};
use kalah::{Capture, Position, Side};
use serde_json::Value;
use statrs::statistics::Statistics;

use crate::{
    measure::{Timed, spread, timed},
    peers::{self, Irving, baseline, ratio},
};

/// A shared machine changes speed from second to second, so ours are averaged over about as long as a peer runs.
const RUNS: usize = 30;
/// No network was trained, and no constant tuned, on the positions of this seed.
const UNEVEN_SEED: u64 = 4050;
const LISTED: usize = 3000;

fn solve(arguments: &str) -> Result<(Timed, Value)> {
    solve_with(Path::new(env!("CARGO_BIN_EXE_player")), arguments)
}

fn solve_with(program: &Path, arguments: &str) -> Result<(Timed, Value)> {
    let mut command = Command::new(program);
    let run =
        timed(command.env_clear().args(["solve", "--no-book", "--json"]).args(arguments.split(' ')), "")?;
    let answer: Value = serde_json::from_str(&run.stdout)?;
    ensure!(answer["exact"] == true, "not proven: {answer}");
    Ok((run, answer))
}

pub(crate) fn usual_start(irving: Option<Irving>) -> Result<()> {
    let peers = [
        ("empty", 10, irving.map(|irving| irving.seconds), "girving/kalah"),
        ("opposite", 8, peers::cmancala()?, "CMancala"),
    ];
    let baseline = baseline()?;
    for (capture, value, theirs, name) in peers {
        let (mut runs, mut baseline_runs) = ([Vec::new(), Vec::new()], Vec::new());
        for threads in [1, 2].repeat(RUNS) {
            let arguments = format!("--capture {capture} --threads {threads}");
            if let Some(program) = baseline.as_ref().filter(|_| threads == 1) {
                baseline_runs.push(solve_with(program, &arguments)?.0.cpu);
            }
            let (run, answer) = solve(&arguments)?;
            ensure!(answer["value"] == value, "wrong value: {answer}");
            runs[threads - 1].push((run, answer));
        }
        let seconds = runs[0].iter().map(|(run, _)| run.cpu);
        let (mean, [least, _, most]) = (seconds.clone().mean(), spread(seconds));
        let (nodes, against) = (&runs[0][0].1["nodes"], ratio(theirs, mean, name));
        println!(
            "6,4 {capture}, one thread: {mean:.2} s of CPU ({least:.2} to {most:.2}), {nodes} nodes{against}"
        );
        if baseline.is_some() {
            println!(
                "6,4 {capture}, one thread: {:.3} times the baseline's CPU",
                mean / baseline_runs.mean()
            );
        }
        let [one, two] = runs.map(|runs| runs.iter().map(|(run, _)| run.wall).mean());
        println!("6,4 {capture}, two threads: {two:.2} s by the wall, {:.2}x one thread", one / two);
    }
    Ok(())
}

pub(crate) fn growth() -> Result<()> {
    for stones in (24..=54).step_by(6) {
        let side = [0, 1, 0, 1, 0, 1].map(|odd| ((stones + 6 * odd) / 12).to_string()).join(",");
        let (run, answer) = solve(&format!("--threads 1 {side},0,{side},0,MIN"))?;
        println!("{stones} stones ({side} a side): {:.3} s, {} nodes", run.cpu, answer["nodes"]);
    }
    Ok(())
}

pub(crate) fn uneven() -> Result<()> {
    let (baseline, mut random) = (baseline()?, fastrand::Rng::with_seed(UNEVEN_SEED));
    let (mut ours, mut theirs) = (0.0, baseline.as_ref().map(|_| 0.0));
    for (stones, capture) in (40..=50).step_by(2).zip(Capture::BOTH.into_iter().cycle()) {
        // Places 6 and 13 are the kalahs.
        let mut counts = [0; 14];
        (0..stones).for_each(|_| counts[random.usize(..6) + 7 * random.usize(..2)] += 1);
        let arguments = format!("--threads 1 --capture {capture} {}", Position::new(&counts, Side::Min)?);
        let (cpu, before) = compare(&arguments, baseline.as_deref())?;
        (ours, theirs) = (ours + cpu, theirs.zip(before).map(|(sum, cpu)| sum + cpu));
    }
    println!("all together: {ours:.2} s of CPU{}", ratio(theirs, ours, "the baseline"));
    Ok(())
}

pub(crate) fn five_stones() -> Result<()> {
    let arguments = format!("--stones 5 --threads 1 --memory {}", memory(12 * 1024));
    compare(&arguments, baseline()?.as_deref()).map(drop)
}

pub(crate) fn six_stones() -> Result<()> {
    let (memory, baseline) = (memory(14 * 1024), baseline()?);
    for (capture, value) in [("empty", 2), ("opposite", 4)] {
        let arguments = format!("--stones 6 --capture {capture} --threads 2 --memory {memory}");
        let (run, answer) = solve(&arguments)?;
        ensure!(answer["value"] == value, "wrong value: {answer}");
        let before = baseline.as_ref().map(|program| solve_with(program, &arguments)).transpose()?;
        let against = ratio(before.map(|(run, _)| run.wall), run.wall, "the baseline");
        println!(
            "{arguments}: {:.0} s by the wall, {:.0} s of CPU, {} nodes{against}",
            run.wall, run.cpu, answer["nodes"]
        );
    }
    Ok(())
}

/// Every move of the positions of random games, with no option set.
pub(crate) fn file() -> Result<()> {
    let (mut random, mut lines) = (fastrand::Rng::with_seed(UNEVEN_SEED), Vec::new());
    while lines.len() < LISTED {
        let mut position = Position::start(6, 4)?;
        while let Some(bowl) = random.choice(position.legal_moves()) {
            lines.push(position.to_string());
            position = position.play(bowl, Capture::Empty)?;
        }
    }
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, lines[..LISTED].join("\n"))?;
    let run = |program: &Path| {
        let arguments = ["solve", "--all-moves", "--json", "--file"];
        let run = timed(Command::new(program).env_clear().args(arguments).arg(file.path()), "")?;
        let values = run.stdout.lines().map(|line| Ok(serde_json::from_str::<Value>(line)?["moves"].take()));
        anyhow::Ok((run.wall, values.collect::<Result<Vec<Value>>>()?))
    };
    let (wall, values) = run(Path::new(env!("CARGO_BIN_EXE_player")))?;
    let before = baseline()?.map(|program| run(&program)).transpose()?;
    ensure!(before.iter().all(|(_, theirs)| *theirs == values), "the baseline disagrees");
    println!(
        "{LISTED} positions: {wall:.1} s by the wall{}",
        ratio(before.map(|it| it.0), wall, "the baseline")
    );
    Ok(())
}

/// At most so many MiB, and no more than three quarters of what is free.
fn memory(most: usize) -> usize {
    kalah::Settings::half_of_free_memory().map_or(most, |half| most.min(half * 3 / 2))
}

/// The CPU seconds of our solve and of the baseline's, which must find the same value.
fn compare(arguments: &str, baseline: Option<&Path>) -> Result<(f64, Option<f64>)> {
    let (run, answer) = solve(arguments)?;
    let before = baseline.map(|program| solve_with(program, arguments)).transpose()?;
    ensure!(
        before.iter().all(|(_, theirs)| theirs["value"] == answer["value"]),
        "the baseline disagrees: {answer}"
    );
    let before = before.map(|(run, _)| run.cpu);
    let against = ratio(before, run.cpu, "the baseline");
    println!(
        "{arguments}: value {}, {:.2} s of CPU, {} nodes{against}",
        answer["value"], run.cpu, answer["nodes"]
    );
    Ok((run.cpu, before))
}
