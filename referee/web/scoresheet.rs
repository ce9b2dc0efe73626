//! A game's history, with who made each move. A seat can change hands, but a move and a result stay their maker's.

use std::time::Duration;

use anyhow::Result;
use kalah::Side;

use super::occupant::Occupant;
use crate::{
    game::{
        History, Options,
        record::{EarlierPlayer, Pair, PlayerName, Record},
    },
    session::{Move, Offer, Reason},
    support::seconds::is_duration,
};

#[derive(Clone)]
pub(super) struct Scoresheet {
    pub history: History,
    /// One for each of the history's plies, undone ones included.
    pub credits: Vec<Credit>,
}

#[derive(Clone)]
pub(super) struct Credit {
    pub by: PlayerName,
    /// The time on its clock.
    pub time: Duration,
}

impl Scoresheet {
    pub(super) fn new(options: &Options) -> Result<Scoresheet> {
        let nobody = Pair::from_fn(|side| Occupant::person(side).name());
        Ok(Scoresheet { history: History::new(options, nobody)?, credits: Vec::new() })
    }

    /// The game of a record that has been validated.
    pub(super) fn of_record(record: &Record) -> Result<Scoresheet> {
        let mut sheet = Scoresheet { history: History::of_record(record)?, credits: Vec::new() };
        for (at, ply) in sheet.history.all().iter().enumerate() {
            let earlier =
                record.earlier_players.iter().find(|earlier| earlier.moves.contains(&sheet.number(at)));
            let by = earlier.map_or(&sheet.history.players[ply.by], |earlier| &earlier.player).clone();
            sheet.credits.push(Credit { by, time: ply.cpu });
        }
        Ok(sheet)
    }

    /// Each program's CPU. A loaded game keeps its own.
    pub(super) fn budget(&self) -> Option<f64> {
        self.history.limits.map(|limits| limits.budget).filter(|&budget| is_duration(budget))
    }

    /// A ply's number among the moves, from 1; a swap has 0.
    pub(super) fn number(&self, at: usize) -> usize {
        let is_swap = self.history.all().get(at).is_some_and(|ply| ply.played == Move::Swap);
        if is_swap { 0 } else { self.history.turn_at(at).number }
    }

    pub(super) fn is_swapped_at(&self, at: usize) -> bool {
        self.history.all()[..at].iter().any(|ply| ply.played == Move::Swap)
    }

    /// Whether the first move earns no extra turn.
    pub(super) fn has_pie_opening(&self) -> bool {
        self.history.turn_at(0).offer == Offer::Opening
    }

    /// The history, with each side named for whoever made its last move, or else for whoever has its seat. A
    /// result keeps the names that it had when it came about.
    pub(super) fn signed(&self, seats: &Pair<Occupant>) -> History {
        let (mut history, reason) =
            (self.history.clone(), self.history.verdict().map(|verdict| verdict.reason));
        let seated = Pair::from_fn(|side| seats[side].name());
        for side in Side::BOTH {
            let last =
                self.history.standing().iter().rposition(|ply| ply.by == side).map(|at| &self.credits[at].by);
            let player = match reason {
                None => last.or(Some(&seated[side])),
                Some(Reason::Score) => last,
                Some(_) => None,
            };
            // Under the same name, the history knows more: a program's meter.
            if let Some(player) = player.filter(|player| !is_same(player, &history.players[side])) {
                history.players[side] = player.clone();
            }
        }
        history
    }

    /// Takes over a signed history in which `player` has just moved.
    pub(super) fn add(&mut self, history: History, player: Side, time: Duration) {
        let at = history.standing().len() - 1;
        let credit = Credit { by: history.players[player].clone(), time };
        self.credits.splice(at..self.credits.len().min(at + 1), [credit]);
        self.take_over(history);
    }

    /// Takes over a history that has no new move.
    pub(super) fn take_over(&mut self, history: History) {
        self.credits.truncate(history.all().len());
        self.history = history;
    }

    /// Gives the moves that were made without a name to the person who has now typed one.
    pub(super) fn sign_nameless(&mut self, player: Side, person: &PlayerName) {
        let nameless = Occupant::person(player);
        let plies = self.history.all().to_vec();
        let own = self.credits.iter_mut().zip(plies).filter(|(_, ply)| ply.by == player);
        let names = own.map(|(credit, _)| &mut credit.by).chain([&mut self.history.players[player]]);
        names.filter(|name| **name == nameless.name()).for_each(|name| *name = person.clone());
    }

    pub(super) fn record(&self, seats: &Pair<Occupant>) -> Record {
        let history = self.signed(seats);
        let mut earlier_players: Vec<EarlierPlayer> = Vec::new();
        for (at, (ply, Credit { by, .. })) in history.standing().iter().zip(&self.credits).enumerate() {
            match earlier_players.iter_mut().find(|earlier| is_same(&earlier.player, by)) {
                _ if is_same(by, &history.players[ply.by]) => {}
                Some(earlier) => earlier.moves.push(self.number(at)),
                None => {
                    earlier_players.push(EarlierPlayer { player: by.clone(), moves: vec![self.number(at)] })
                }
            }
        }
        Record { earlier_players, ..history.record() }
    }
}

fn is_same(one: &PlayerName, other: &PlayerName) -> bool {
    (one.kind, &one.name) == (other.kind, &other.name)
}
