//! One game of a check.

use std::sync::Arc;

use anyhow::Result;
use kalah::{Capture, Opponent, Side};

use super::steering::{Aim, Steering};
use crate::{
    game::{
        Game, Options,
        belief::{Board, Rules, Transcript},
        record::{Reason, Record},
    },
    player::{Agent, Player},
    session::{Exit, Ply},
};

pub(super) enum Rival {
    Builtin(Opponent),
    Steering(Aim),
}

pub(super) struct Played {
    /// The player's, after any swap.
    pub side: Side,
    pub began_as: Side,
    pub record: Record,
    pub plies: Vec<Ply>,
    pub exit: Exit,
    /// Whether KALAH_CAPTURE was set.
    pub was_told: bool,
    pub opponent: Option<Opponent>,
    /// Whether the player's fitness goes by it. The others find its capture rule or its mistake.
    pub counts: bool,
    named: Option<usize>,
}

impl Played {
    pub(super) fn play(
        player: &Arc<Player>,
        began_as: Side,
        rival: Rival,
        options: &Options,
    ) -> Result<Played> {
        let (capture, seed, start) = (options.capture, options.seed, Board::from(&options.start()?));
        let (opponent, aim) = match rival {
            Rival::Builtin(opponent) => (Some(opponent), None),
            Rival::Steering(aim) => (None, Some(aim)),
        };
        let steering = || Player::new("the check's own opponent", Agent::Builtin(Opponent::Random));
        let rival = Arc::new(opponent.map_or_else(steering, Player::builtin));
        let players = if began_as == Side::Min { [player.clone(), rival] } else { [rival, player.clone()] };
        let mut game = Game::new(options, players)?;
        if let Some(aim) = aim {
            game.stand_in(began_as.other(), Box::new(Steering::new(&aim, start, capture, seed)));
        }
        let record = game.play_out(&Arc::default(), |_| {})?;
        Ok(Played {
            side: record.side_of(began_as),
            began_as,
            record,
            plies: game.history.standing().to_vec(),
            exit: game.exits[began_as].clone(),
            was_told: !options.capture_is_untold,
            opponent,
            counts: false,
            named: game.fault.as_ref().and_then(|fault| fault.named),
        })
    }

    pub(super) fn forfeit(&self) -> Option<Reason> {
        self.record.verdict.as_ref().map(|verdict| verdict.reason).filter(|&reason| reason != Reason::Score)
    }

    pub(super) fn has_moved(&self) -> bool {
        self.plies.iter().any(|ply| ply.by == self.began_as)
    }

    pub(super) fn transcript(&self) -> Transcript<'_> {
        let reason = self.forfeit().unwrap_or(Reason::Score);
        Transcript { record: &self.record, side: self.side, reason, named: self.named }
    }

    /// Whether a program that keeps to `rule` could have played it, as far as its limits let it.
    pub(super) fn fits_capture(&self, rule: Capture) -> bool {
        let reason = if self.passed_limit() { Reason::Score } else { self.transcript().reason };
        Transcript { reason, ..self.transcript() }.could_be(Rules::sound(rule))
    }

    /// Such a forfeit says nothing of its board.
    pub(super) fn passed_limit(&self) -> bool {
        matches!(self.forfeit(), Some(Reason::Cpu | Reason::MoveTime | Reason::Memory))
    }

    /// The board before each move, and the bowl that was sown.
    pub(super) fn sowings(&self) -> Vec<(Board, usize)> {
        self.plies.iter().filter_map(|ply| Some((Board::from(&ply.before), ply.played.bowl()?))).collect()
    }
}
