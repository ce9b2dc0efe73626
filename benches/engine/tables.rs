//! Endgame entries a second.

use std::time::Instant;

use anyhow::Result;
use kalah::{Settings, tools};

use crate::{
    measure::spread,
    peers::{Irving, ratio},
};

const STONES: u32 = 20;
const RUNS: usize = 5;

pub(crate) fn run(irving: Option<Irving>) -> Result<()> {
    let levels = tools::vector_levels();
    let widest = levels.last().map(|&level| (level, 2));
    for (level, threads) in levels.iter().map(|&level| (level, 1)).chain(widest) {
        let mut settings = Settings::default();
        settings.threads = threads;
        let once = |_| {
            let began = Instant::now();
            let (_, entries) = tools::build_table(&settings, 6, STONES, Some(level), None)?;
            anyhow::Ok(began.elapsed().as_nanos() as f64 / entries as f64)
        };
        let [least, median, most] = spread((0..RUNS).map(once).collect::<Result<Vec<_>>>()?);
        let against = ratio(
            irving.filter(|_| threads == 1).map(|irving| irving.seconds_an_entry * 1e9),
            median,
            "girving/kalah",
        );
        println!(
            "{STONES} stones, {level}, {threads} thread(s): {median:.2} ns an entry ({least:.2} to {most:.2}){against}"
        );
    }
    Ok(())
}
