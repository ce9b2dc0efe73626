//! Plays one fixture.

use std::sync::{Arc, atomic::AtomicBool};

use anyhow::{Result, anyhow};

use super::{manifest::Manifest, schedule::Fixture};
use crate::{
    game::{Game, Options, record::Record},
    support::text,
};

/// The record has no verdict if the game was called off.
pub(crate) fn play(manifest: &Manifest, fixture: &Fixture, called_off: &Arc<AtomicBool>) -> Result<Record> {
    let players = fixture.seats.map(|player| &manifest.players[player]);
    let log_folder = format!("{}-{}-{}", players[0].file_name(), players[1].file_name(), fixture.id);
    let options = Options {
        position: manifest.opening(fixture).or(manifest.game.position),
        seed: manifest.seed(fixture.round),
        logs: manifest.game.logs.as_ref().map(|logs| logs.join(log_folder)),
        ..manifest.game.clone()
    };
    for player in players.iter().filter(|player| player.status.is_ready()) {
        // It could start when the run began, so this is no fault of its author's.
        player
            .ensure_startable()
            .map_err(|why| anyhow!("{} is out of reach: {why}", text::escape(&player.name)))?;
    }
    let ensure_unchanged = || players.iter().try_for_each(|player| player.ensure_unchanged());
    ensure_unchanged()?;
    let record =
        Game::new(&options, players.map(|player| Arc::new(player.clone())))?.play_out(called_off, |_| {})?;
    ensure_unchanged().map(|()| record)
}
