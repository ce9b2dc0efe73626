//! How many games are played at once.

use std::thread;

use kalah::Settings;

use crate::game::Options;

const MOST_BY_DEFAULT: usize = 8;

/// The option of that name, which several commands share.
#[derive(clap::Args, Default)]
pub(super) struct Concurrency {
    /// How many games to play at once [default: what cores and free memory allow, at most 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    pub concurrency: Option<u16>,
}

impl Concurrency {
    /// By default there is a core for each game, and room for both its players to use all their memory.
    pub(super) fn here(&self, game: &Options) -> usize {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let room = Settings::half_of_free_memory().map_or(cores, |half| half / game.memory.max(1) as usize);
        self.concurrency.map_or(cores.min(room).clamp(1, MOST_BY_DEFAULT), usize::from)
    }
}
