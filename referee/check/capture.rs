//! A quick look at the capture rule that a program is bound to, for finding a class's rule.

use std::sync::Arc;

use anyhow::Result;
use kalah::{Capture, protocol::Protocol};

use super::{
    exam::sides,
    played::Played,
    steering::{Aim, Steering},
};
use crate::{
    game::{Options, belief::Rules},
    player::Player,
};

const MOST_GAMES_A_RULE: usize = 4;
/// Over all games under one rule. A game that this cuts short still shows what it can.
const CPU_SECONDS_A_RULE: f64 = 20.0;
const SILENCE_SECONDS: f64 = 1.0;

/// The rule that a `course` program follows whichever it is told. None if it follows either, heeds `KALAH_CAPTURE` or
/// shows nothing. It mostly takes one game under each rule.
pub(crate) fn own_capture(player: &Player, options: &Options) -> Result<Option<Capture>> {
    if player.protocol() != Some(Protocol::Course) || !player.status.is_ready() {
        return Ok(None);
    }
    let player = Arc::new(player.clone());
    let Some(first) = followed_under(Capture::Empty, &player, options)? else { return Ok(None) };
    Ok(followed_under(Capture::Opposite, &player, options)?.filter(|&second| second == first))
}

/// Plays under `capture` until a game fits one rule only.
fn followed_under(capture: Capture, player: &Arc<Player>, options: &Options) -> Result<Option<Capture>> {
    let (mut cpu_left, silence) = (CPU_SECONDS_A_RULE, options.silence.min(SILENCE_SECONDS));
    for (seed, side) in (0..).zip(sides().take(MOST_GAMES_A_RULE)) {
        let budget = options.budget.min(cpu_left);
        let options = Options { capture, budget, silence, seed, pie: false, logs: None, ..options.clone() };
        let aim = Aim::against(&[Rules::sound(capture.other())], 0, Default::default());
        let game =
            Played::steered(Steering::session(&aim, &options)?, player, side, &options, &Arc::default())?;
        cpu_left -= game.record.cpu[game.side];
        match Vec::from_iter(Capture::BOTH.into_iter().filter(|&rule| game.fits_capture(rule)))[..] {
            [rule] => return Ok(Some(rule)),
            [_, _] if game.forfeit().is_none() && cpu_left > 0.0 => {}
            _ => break,
        }
    }
    Ok(None)
}
