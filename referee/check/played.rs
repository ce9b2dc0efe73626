//! One game of a check.

use std::sync::{Arc, atomic::AtomicBool};

use anyhow::Result;
use kalah::{
    Capture, Opponent, Side,
    protocol::{Hole, Protocol, manchester},
};

use crate::{
    game::{
        Game,
        belief::{Board, Rules, Transcript},
        record::Record,
    },
    player::{Agent, Player},
    session::{Exit, Fault, Move, Options, Ply, Reason, Session},
};

pub(super) struct Played {
    /// The player's, after any swap.
    pub side: Side,
    pub began_as: Side,
    pub protocol: Protocol,
    /// It has no verdict if the game was cancelled.
    pub record: Record,
    pub plies: Vec<Ply>,
    pub exit: Exit,
    /// Whether KALAH_CAPTURE was set.
    pub was_told: bool,
    /// None for one of the check's own.
    pub opponent: Option<Opponent>,
    /// Whether the player's fitness goes by it. The others find its capture rule or its mistake.
    pub counts: bool,
}

impl Played {
    pub(super) fn against(
        opponent: Opponent,
        player: &Arc<Player>,
        began_as: Side,
        options: &Options,
        cancel: &Arc<AtomicBool>,
    ) -> Result<Played> {
        let game = seat(player, began_as, Player::builtin(opponent), options)?;
        Ok(Played { opponent: Some(opponent), ..Played::play(game, player, began_as, options, cancel)? })
    }

    /// Against one of the check's own opponents.
    pub(super) fn steered(
        steering: Box<dyn Session>,
        player: &Arc<Player>,
        began_as: Side,
        options: &Options,
        cancel: &Arc<AtomicBool>,
    ) -> Result<Played> {
        let opponent = Player::new("the check's own opponent", Agent::Builtin(Opponent::Random));
        let mut game = seat(player, began_as, opponent, options)?;
        game.stand_in(began_as.other(), steering);
        Played::play(game, player, began_as, options, cancel)
    }

    fn play(
        mut game: Game,
        player: &Player,
        began_as: Side,
        options: &Options,
        cancel: &Arc<AtomicBool>,
    ) -> Result<Played> {
        let record = game.play_out(cancel, |_| {})?;
        Ok(Played {
            side: record.side_of(began_as),
            began_as,
            protocol: player.protocol().unwrap_or_default(),
            record,
            plies: game.history.standing().to_vec(),
            exit: game.exits[began_as].clone(),
            was_told: !options.capture_is_untold,
            opponent: None,
            counts: false,
        })
    }

    pub(super) fn fault(&self) -> Option<&Fault> {
        Some(self.record.verdict.as_ref()?.fault(self.side)?)
    }

    pub(super) fn forfeit(&self) -> Option<Reason> {
        self.fault().map(Fault::reason)
    }

    /// Such a forfeit says nothing of its board.
    pub(super) fn passed_limit(&self) -> bool {
        matches!(self.forfeit(), Some(Reason::Cpu | Reason::MoveTime | Reason::Memory))
    }

    pub(super) fn has_moved(&self) -> bool {
        self.plies.iter().any(|ply| ply.by == self.began_as)
    }

    pub(super) fn transcript(&self) -> Transcript<'_> {
        let (reason, named) = (self.forfeit().unwrap_or(Reason::Score), self.fault().and_then(Fault::named));
        Transcript { record: &self.record, side: self.side, reason, named }
    }

    /// Whether a program that keeps to `rule` could have played it, as far as its limits let it.
    pub(super) fn fits_capture(&self, rule: Capture) -> bool {
        let reason = if self.passed_limit() { Reason::Score } else { self.transcript().reason };
        Transcript { reason, ..self.transcript() }.could_be(Rules::sound(rule))
    }

    /// The board before each move, and the bowl that was sown.
    pub(super) fn sowings(&self) -> Vec<(Board, usize)> {
        self.plies.iter().filter_map(|ply| Some((Board::from(&ply.before), ply.played.bowl()?))).collect()
    }

    /// The lines that the player had read after `count` plies. A client reads none from its stdin.
    pub(super) fn input(&self, count: usize) -> Vec<String> {
        let (plies, is_own) = (self.plies[..count].iter(), |ply: &Ply| ply.by == self.began_as);
        match self.protocol {
            Protocol::Course => plies
                .filter(|ply| !is_own(ply))
                .filter_map(|ply| Some(ply.played.bowl()?.to_string()))
                .collect(),
            Protocol::Board => {
                let end = self.plies[..count].last().map_or(self.record.start, |ply| ply.after);
                let unanswered = Some(end).filter(|end| !end.is_over() && end.mover() == self.side);
                let asked = plies.filter(|ply| is_own(ply)).map(|ply| ply.before).chain(unanswered);
                asked.map(|position| position.to_string()).collect()
            }
            Protocol::Manchester => {
                let mut side = self.began_as;
                let changes = plies.filter_map(|ply| {
                    let action = match ply.played {
                        Move::Sow(bowl) => manchester::Action::Move(Hole::of_bowl(&ply.before, bowl)),
                        Move::Swap => {
                            side = side.other();
                            Some(manchester::Action::Swap).filter(|_| !is_own(ply))?
                        }
                    };
                    Some(manchester::Message::change(action, &ply.after, side))
                });
                let all = [manchester::Message::Start(self.began_as)].into_iter().chain(changes);
                all.map(|line| line.to_string()).collect()
            }
            Protocol::Kgp | Protocol::Bth => Vec::new(),
        }
    }
}

fn seat(player: &Arc<Player>, side: Side, opponent: Player, options: &Options) -> Result<Game> {
    let (player, opponent) = (player.clone(), Arc::new(opponent));
    Game::new(options, if side == Side::Min { [player, opponent] } else { [opponent, player] })
}
