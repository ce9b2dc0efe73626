//! Plays one fixture.

use std::sync::{Arc, atomic::AtomicBool};

use anyhow::{Result, anyhow};

use super::{
    manifest::{Manifest, Player},
    schedule::Fixture,
};
use crate::{
    game::{Game, Options, record::Record},
    seat::{Contender, Engine, Entrant, Kind},
    submission::fingerprint::digest,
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
    let contenders = [contender(players[0])?, contender(players[1])?];
    let ensure_unchanged = || players.iter().try_for_each(|player| player.ensure_unchanged());
    ensure_unchanged()?;
    let record = Game::new(&options, contenders)?.play_out(called_off, |_| {})?;
    ensure_unchanged().map(|()| record)
}

fn contender(player: &Player) -> Result<Arc<Contender>> {
    let entrant = &Entrant { name: player.name.clone(), kind: player.kind.clone() };
    Ok(match (&player.failure, &player.kind, player.random_moves) {
        (Some(failure), ..) => Contender::absent(entrant.into(), failure),
        (None, &Kind::Builtin(opponent), random_moves @ 1..) => {
            let fingerprint = player.fingerprint.clone();
            Contender::custom(entrant.into(), move |seating| {
                let seed = digest([&seating.options.seed.to_string(), &fingerprint]);
                Engine::new(opponent, seating.options.capture, seed, random_moves)
            })
        }
        _ => {
            // It could start when the run began, so this is no fault of its author's.
            let out_of_reach = |why| anyhow!("{} is out of reach: {why}", text::escape(&player.name));
            entrant.ensure_startable().map_err(out_of_reach)?;
            Contender::new(entrant)
        }
    })
}
