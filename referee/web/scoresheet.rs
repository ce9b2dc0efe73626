//! A game's history, with who made each move and which line is the game itself. A seat can change hands, but a move
//! and a result stay their maker's.

use std::{iter, sync::Arc, time::Duration};

use anyhow::{Result, ensure};
use kalah::Side;

use super::players::{default_name, name_of};
use crate::{
    game::{
        History, NodeId, Options, ROOT,
        record::{Category, EarlierPlayer, Pair, Record},
    },
    player::{Player, PlayerName},
    session::Move,
    support::seconds::is_duration,
};

/// It keeps a record well under its greatest size, and the page quick.
const MOST_VARIATIONS: usize = 200;

pub(super) struct Scoresheet {
    pub history: History,
    /// The end of the main line: the first that was finished, and until then the last that got a move.
    pub main: NodeId,
    /// One for each of the history's nodes.
    pub credits: Vec<Credit>,
}

#[derive(Clone)]
pub(super) struct Credit {
    /// Who made each side's last move up to the node, or else had its seat.
    pub players: Pair<PlayerName>,
    /// The time on the clock for the move that led there.
    pub time: Duration,
}

impl Scoresheet {
    pub(super) fn new(options: &Options) -> Result<Scoresheet> {
        let nobody = Pair::from_fn(|side| PlayerName::new(default_name(side), Category::Human));
        let credits = vec![Credit { players: nobody.clone(), time: Duration::ZERO }];
        Ok(Scoresheet { history: History::new(options, nobody)?, main: ROOT, credits })
    }

    /// The game of a record that has been validated, and the end of each of its lines, the main one first.
    pub(super) fn of_record(record: &Record) -> Result<(Scoresheet, Vec<NodeId>)> {
        let count = record.variations.len();
        ensure!(count <= MOST_VARIATIONS, "it has {count} variations, and the most is {MOST_VARIATIONS}");
        let history = History::of_record(record)?;
        let credits = vec![Credit { players: history.players.clone(), time: Duration::ZERO }];
        let mut sheet = Scoresheet { main: history.present(), history, credits };
        let mut ends = Vec::new();
        for line in iter::once(record).chain(&record.variations) {
            sheet.history.add_line(line)?;
            sheet.credit_as_in(line);
            ends.push(sheet.history.present());
        }
        sheet.history.visit(sheet.main);
        Ok((sheet, ends))
    }

    /// Credits the new nodes of the line that stands, whose record this is.
    fn credit_as_in(&mut self, record: &Record) {
        let last = record.players_as_they_began();
        let mut players = last.clone();
        for (at, (ply, &node)) in self.history.standing().iter().zip(&self.history.path()[1..]).enumerate() {
            let number = ply_number(&self.history, at);
            let earlier = record.earlier_players.iter().find(|earlier| earlier.moves.contains(&number));
            players[ply.by] = earlier.map_or(&last[ply.by], |earlier| &earlier.player).clone();
            if node == self.credits.len() {
                self.credits.push(Credit { players: players.clone(), time: ply.cpu });
            }
        }
        // A forfeit has a node, and no ply.
        self.credits.resize(self.history.nodes(), Credit { players: last, time: Duration::ZERO });
    }

    /// Each program's CPU. A loaded game keeps its own.
    pub(super) fn budget(&self) -> Option<f64> {
        self.history.limits.map(|limits| limits.budget).filter(|&budget| is_duration(budget))
    }

    /// Who made the ply at this place in the line that stands in `history`.
    pub(super) fn maker(&self, history: &History, at: usize) -> &PlayerName {
        &self.credits[history.path()[at + 1]].players[history.standing()[at].by]
    }

    fn credited(&self, mut history: History) -> History {
        history.players = self.credits[history.present()].players.clone();
        history
    }

    /// A copy of the history, with each side named for whoever made its last move, or else for whoever has its seat.
    /// A result keeps the names that it had when it came about.
    pub(super) fn signed(&self, history: History, seats: &Pair<Arc<Player>>) -> History {
        let mut history = self.credited(history);
        for side in Side::BOTH {
            let (seated, is_open) =
                (name_of(&seats[side]), history.to_move().is_some() && !history.has_moved(side));
            // Under the same name, the credit knows more: a program's meter.
            if is_open && !is_same(&seated, &history.players[side]) {
                history.players[side] = seated;
            }
        }
        history
    }

    /// Takes over a signed copy of the history that has gone on by a move, which took `time`, or has ended.
    pub(super) fn take_over(&mut self, history: History, time: Duration) -> Result<()> {
        let (present, players) = (history.present(), history.players.clone());
        if history.nodes() > self.credits.len() {
            let is_main = history.path().contains(&self.main) || history.at(self.main).verdict().is_none();
            let main = if is_main { present } else { self.main };
            ensure!(
                history.variations(main).count() <= MOST_VARIATIONS,
                "this game has {MOST_VARIATIONS} variations, which is the most; Edit position goes on in a new one"
            );
            self.main = main;
            self.credits.resize(history.nodes(), Credit { players, time });
        } else {
            // More is known of a program once it has left.
            let credited = &mut self.credits[present].players;
            for side in Side::BOTH.into_iter().filter(|_| history.verdict().is_some()) {
                if is_same(&credited[side], &players[side]) {
                    credited[side] = players[side].clone();
                }
            }
        }
        self.history = history;
        Ok(())
    }

    /// Gives the moves that a seat's person made without a name to the name that was now typed.
    pub(super) fn sign_nameless(&mut self, player: Side, name: &str) {
        let is_nameless = |who: &&mut PlayerName| {
            who.kind == Category::Human && Side::BOTH.into_iter().any(|side| who.name == default_name(side))
        };
        let credited = self.credits.iter_mut().map(|credit| &mut credit.players[player]);
        credited.filter(is_nameless).for_each(|who| who.name = name.to_owned());
    }

    /// The main line to its end, with all others as variations.
    pub(super) fn record(&self, seats: &Pair<Arc<Player>>) -> Record {
        self.history.record_of(self.main, |history| {
            // The seats are the game's. A variation keeps the names that it had.
            let is_main = history.present() == self.main;
            self.line_record(&if is_main {
                self.signed(history.clone(), seats)
            } else {
                self.credited(history.clone())
            })
        })
    }

    fn line_record(&self, history: &History) -> Record {
        let mut earlier_players: Vec<EarlierPlayer> = Vec::new();
        for (at, ply) in history.standing().iter().enumerate() {
            let (by, number) = (self.maker(history, at), ply_number(history, at));
            match earlier_players.iter_mut().find(|earlier| is_same(&earlier.player, by)) {
                _ if is_same(by, &history.players[ply.by]) => {}
                Some(earlier) => earlier.moves.push(number),
                None => earlier_players.push(EarlierPlayer { player: by.clone(), moves: vec![number] }),
            }
        }
        Record { earlier_players, ..history.line_record() }
    }
}

/// A ply's number among the moves, from 1; a swap has 0.
pub(super) fn ply_number(history: &History, at: usize) -> usize {
    if history.standing()[at].played == Move::Swap { 0 } else { history.turn_at(at).number }
}

fn is_same(one: &PlayerName, other: &PlayerName) -> bool {
    (one.kind, &one.name) == (other.kind, &other.name)
}
