//! Other solvers, built elsewhere, each run from nothing at its best setting.

use std::{env, path::PathBuf, process::Command};

use anyhow::{Result, ensure};

use crate::measure::timed;

const TABLE_STONES: &str = "16";
/// The boards of up to 16 stones: 28 choose 12.
const TABLE_ENTRIES: f64 = 30_421_755.0;

#[derive(Clone, Copy)]
pub(crate) struct Irving {
    /// CPU seconds for the table and the search of the usual start.
    pub seconds: f64,
    pub seconds_an_entry: f64,
}

fn path_in(variable: &str, what: &str) -> Result<Option<PathBuf>> {
    let path = env::var_os(variable).map(std::path::absolute).transpose()?;
    if path.is_none() {
        println!("{variable} is not set to {what}, so there is no ratio against it");
    }
    Ok(path)
}

pub(crate) fn baseline() -> Result<Option<PathBuf>> {
    path_in("BENCH_BASELINE", "another build of `player`")
}

pub(crate) fn irving() -> Result<Option<Irving>> {
    let Some(built) = path_in("BENCH_IRVING", "the folder of a built girving/kalah")? else {
        return Ok(None);
    };
    let folder = tempfile::tempdir()?;
    // Without the `q`, the generator loops for ever at the end of its input.
    let table = timed(
        Command::new(built.join("generator")).current_dir(&folder),
        &format!("4\nc {TABLE_STONES}\nq\n"),
    )?;
    let arguments = ["-t", "24", "-e", TABLE_STONES, "-j", "s", "4"];
    let search = timed(Command::new(built.join("kalah-s")).args(arguments).current_dir(&folder), "")?;
    ensure!(search.stdout.contains("m 2, r 10,"), "girving/kalah gave another answer: {}", search.stdout);
    println!("girving/kalah: table {:.2} s, search {:.2} s", table.cpu, search.cpu);
    Ok(Some(Irving { seconds: table.cpu + search.cpu, seconds_an_entry: table.cpu / TABLE_ENTRIES }))
}

/// CPU seconds for the usual start under `opposite`.
pub(crate) fn cmancala() -> Result<Option<f64>> {
    let Some(program) = path_in("BENCH_CMANCALA", "a built LifesLight/CMancala")? else { return Ok(None) };
    let folder = tempfile::tempdir()?;
    // Its code for a board: a bit for the side to move, then a byte for each place.
    let code =
        [4, 4, 4, 4, 4, 4, 0].repeat(2).iter().rev().fold(0u128, |code, count| code << 8 | count) << 1 | 1;
    let arguments = ["--api", "--egdb", TABLE_STONES, "--cache", "24"];
    let run = timed(
        Command::new(program).args(arguments).current_dir(&folder),
        &format!("SOLVE {code:027x}\nQUIT\n"),
    )?;
    ensure!(run.stdout.contains("OK EVAL 8 MOVE 2"), "CMancala gave another answer: {}", run.stdout);
    println!("CMancala: {:.2} s", run.cpu);
    Ok(Some(run.cpu))
}

/// `, 12.3x girving/kalah`, or nothing without that peer.
pub(crate) fn ratio(theirs: Option<f64>, ours: f64, name: &str) -> String {
    theirs.map_or(String::new(), |theirs| format!(", {:.1}x {name}", theirs / ours))
}
