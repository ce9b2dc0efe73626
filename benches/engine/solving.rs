//! Whole solves by `player solve`, from nothing: no book, no stored table.

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::{
    measure::{Timed, player, spread, timed},
    peers::{self, Irving, ratio},
};

const RUNS: usize = 5;

fn solve(arguments: &str) -> Result<(Timed, Value)> {
    let run = timed(&mut player(&format!("solve --no-book --json {arguments}")), "")?;
    let answer: Value = serde_json::from_str(&run.stdout)?;
    ensure!(answer["exact"] == true, "not proven: {answer}");
    Ok((run, answer))
}

pub(crate) fn usual_start(irving: Option<Irving>) -> Result<()> {
    let peers = [
        ("empty", 10, irving.map(|irving| irving.seconds), "girving/kalah"),
        ("opposite", 8, peers::cmancala()?, "CMancala"),
    ];
    for (capture, value, theirs, name) in peers {
        let mut runs = [Vec::new(), Vec::new()];
        for threads in [1, 2].repeat(RUNS) {
            let (run, answer) = solve(&format!("--capture {capture} --threads {threads}"))?;
            ensure!(answer["value"] == value, "wrong value: {answer}");
            runs[threads - 1].push((run, answer));
        }
        let [least, median, most] = spread(runs[0].iter().map(|(run, _)| run.cpu));
        let (nodes, against) = (&runs[0][0].1["nodes"], ratio(theirs, median, name));
        println!(
            "6,4 {capture}, one thread: {median:.2} s of CPU ({least:.2} to {most:.2}), {nodes} nodes{against}"
        );
        let [one, two] = runs.map(|runs| spread(runs.iter().map(|(run, _)| run.wall))[1]);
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

pub(crate) fn five_stones(irving: Option<Irving>) -> Result<()> {
    const MIB: usize = 12 * 1024;
    let memory = kalah::Settings::half_of_free_memory().map_or(MIB, |half| MIB.min(half * 3 / 2));
    let (run, answer) = solve(&format!("--stones 5 --threads 2 --memory {memory}"))?;
    ensure!(answer["value"] == 12, "wrong value: {answer}");
    let against = irving.map_or(String::new(), |irving| {
        format!(", {:.2} times girving/kalah's time for 6,4", run.wall / irving.seconds)
    });
    println!(
        "6,5 empty, two threads, {memory} MiB: {:.1} s by the wall, {:.1} s of CPU, {} nodes{against}",
        run.wall, run.cpu, answer["nodes"]
    );
    Ok(())
}
