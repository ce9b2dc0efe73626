//! Endgame entries a second.

use std::time::Instant;

use anyhow::Result;
use kalah::{Settings, VectorLevel, precompute::EndgameTable};

use crate::{
    measure::spread,
    peers::{Irving, ratio},
};

const STONES: u32 = 20;
const RUNS: usize = 5;

pub(crate) fn run(irving: Option<Irving>) -> Result<()> {
    let levels = VectorLevel::available();
    let widest = levels.last().map(|&level| (level, 2));
    for (level, threads) in levels.iter().map(|&level| (level, 1)).chain(widest) {
        let mut settings = Settings::default();
        (settings.threads, settings.vector) = (threads, level);
        let once = |_| {
            let began = Instant::now();
            let entries = EndgameTable::build(&settings, 6, STONES)?.entries();
            anyhow::Ok(began.elapsed().as_nanos() as f64 / entries as f64)
        };
        let [least, median, most] = spread((0..RUNS).map(once).collect::<Result<Vec<_>>>()?);
        let against = ratio(
            irving.filter(|_| threads == 1).map(|irving| irving.seconds_an_entry * 1e9),
            median,
            "girving/kalah",
        );
        println!(
            "{STONES} stones, {}, {threads} thread(s): {median:.2} ns an entry ({least:.2} to {most:.2}){against}",
            level.name()
        );
    }
    Ok(())
}
