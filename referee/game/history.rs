//! All that has happened in a game. Its moves can be taken back and made again.

use std::time::Duration;

use anyhow::{Result, ensure};
use kalah::{Capture, Position, Side};

use super::record::{self, Limits, Pair, Record, Verdict};
use crate::{
    player::PlayerName,
    session::{Move, Offer, Options, Ply, Reason, Turn},
};

/// The pie rule: at its first turn, MAX may swap in place of moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pie {
    Off,
    /// The first move earns no extra turn.
    AfterFirstMove,
    /// Extra turns are as usual, since a `course` program cannot be told otherwise.
    AfterFirstTurn,
}

#[derive(Clone)]
pub(crate) struct History {
    /// By the side that each began with.
    pub players: Pair<PlayerName>,
    /// What programs played under.
    pub limits: Option<Limits>,
    start: Position,
    capture: Capture,
    pie: Pie,
    plies: Vec<Ply>,
    /// How many of the plies stand; the rest were undone.
    at: usize,
    /// A forfeit after the last of the plies.
    forfeit: Option<Verdict>,
    /// Each player's CPU at that point, if it was read: more than its plies show.
    final_cpu: Pair<Option<Duration>>,
}

impl History {
    /// A game with no move yet. It fails if the options make no game.
    pub(crate) fn new(options: &Options, players: Pair<PlayerName>) -> Result<History> {
        let pie = if options.pie { Pie::AfterFirstMove } else { Pie::Off };
        Ok(History::empty(options.start()?, options.capture, pie, players, Some(options.into())))
    }

    fn empty(
        start: Position,
        capture: Capture,
        pie: Pie,
        players: Pair<PlayerName>,
        limits: Option<Limits>,
    ) -> History {
        let (plies, final_cpu) = (Vec::new(), Pair::default());
        History { players, limits, start, capture, pie, plies, at: 0, forfeit: None, final_cpu }
    }

    /// The game of a record that has been validated.
    pub(crate) fn of_record(record: &Record) -> Result<History> {
        let pie = match (record.pie, record.swapped) {
            (true, _) => Pie::AfterFirstMove,
            (false, true) => Pie::AfterFirstTurn,
            (false, false) => Pie::Off,
        };
        let players = Pair::from_fn(|began_as| record.players[record.side_of(began_as)].clone());
        let mut history = History::empty(record.start, record.capture, pie, players, record.limits);
        for (&bowl, &seconds) in record.moves.iter().zip(&record.move_cpu) {
            let cpu = Duration::try_from_secs_f64(seconds)?;
            history.play(Move::Sow(bowl), cpu)?;
            if record.swapped && history.turn().offer == Offer::Swap {
                history.play(Move::Swap, Duration::ZERO)?;
            }
        }
        history.forfeit = record.verdict.clone().filter(|verdict| verdict.reason != Reason::Score);
        history.final_cpu =
            Pair::from_fn(|began_as| Duration::try_from_secs_f64(record.cpu[record.side_of(began_as)]).ok());
        Ok(history)
    }

    pub(crate) fn start(&self) -> Position {
        self.start
    }

    pub(crate) fn capture(&self) -> Capture {
        self.capture
    }

    pub(crate) fn has_pie(&self) -> bool {
        self.pie != Pie::Off
    }

    /// Chooses the form of the pie rule that the players can follow, if the game has that rule and has not begun.
    pub(crate) fn adapt_pie(&mut self, has_course_program: bool) {
        let pie = if has_course_program { Pie::AfterFirstTurn } else { Pie::AfterFirstMove };
        if self.has_pie() && self.at == 0 && self.pie != pie {
            self.pie = pie;
            self.plies.clear();
        }
    }

    /// Brings back the form of the pie rule that a record does not show until someone swaps.
    pub(crate) fn allow_swap(&mut self) {
        if self.pie == Pie::Off {
            self.pie = Pie::AfterFirstTurn;
        }
    }

    /// The plies that lead to the present position.
    pub(crate) fn standing(&self) -> &[Ply] {
        &self.plies[..self.at]
    }

    /// Those plies, and then the ones that were undone.
    pub(crate) fn all(&self) -> &[Ply] {
        &self.plies
    }

    /// The start, and the position after each of [`History::all`]. Only a swap makes one come twice.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        [self.start].into_iter().chain(self.plies.iter().map(|ply| ply.after))
    }

    pub(crate) fn position(&self) -> Position {
        self.standing().last().map_or(self.start, |ply| ply.after)
    }

    pub(crate) fn turn(&self) -> Turn {
        self.turn_at(self.at)
    }

    /// The turn that follows the first `at` plies.
    pub(crate) fn turn_at(&self, at: usize) -> Turn {
        let earlier = &self.plies[..at];
        let position = earlier.last().map_or(self.start, |ply| ply.after);
        let is_first_of_max = !position.is_over()
            && position.mover() == Side::Max
            && earlier.iter().all(|ply| ply.before.mover() == Side::Min);
        let offer = match self.pie {
            Pie::AfterFirstMove if at == 0 => Offer::Opening,
            Pie::AfterFirstMove | Pie::AfterFirstTurn if is_first_of_max => Offer::Swap,
            _ => Offer::Usual,
        };
        Turn { position, number: at + 1 - usize::from(has_swap(earlier)), offer }
    }

    /// The present side of the player that began with `side`. It also gives the side that the present holder of
    /// `side` began with.
    pub(crate) fn side_of(&self, side: Side) -> Side {
        if has_swap(self.standing()) { side.other() } else { side }
    }

    /// The player to move, unless the game has ended.
    pub(crate) fn to_move(&self) -> Option<Side> {
        self.verdict().is_none().then(|| self.side_of(self.position().mover()))
    }

    pub(crate) fn has_moved(&self, player: Side) -> bool {
        self.standing().iter().any(|ply| ply.by == player)
    }

    /// The stones in each bowl at the start, unless the game began in some other position.
    pub(crate) fn starting_stones(&self) -> Option<u32> {
        let stones = self.start.counts()[0];
        (Position::start(self.start.bowls(), stones) == Ok(self.start)).then_some(stones)
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        let forfeit = self.forfeit.clone().filter(|_| self.at == self.plies.len());
        forfeit.or_else(|| self.position().is_over().then(|| Verdict::by_score(&self.position())))
    }

    /// What `played` would be after the first `at` plies, if it is legal there.
    pub(super) fn ply_at(&self, at: usize, played: Move, cpu: Duration) -> Result<Ply> {
        let Turn { position: before, offer, .. } = self.turn_at(at);
        let after = match (played, offer) {
            (Move::Sow(bowl), Offer::Opening) => before.play_pie_opening(bowl, self.capture)?,
            (Move::Sow(bowl), _) => before.play(bowl, self.capture)?,
            (Move::Swap, _) => {
                ensure!(self.has_pie(), "this game has no pie rule (see --pie)");
                ensure!(offer == Offer::Swap, "only MAX can swap, and only at its first turn");
                before
            }
        };
        let by = if has_swap(&self.plies[..at]) { before.mover().other() } else { before.mover() };
        Ok(Ply { before, played, after, by, cpu })
    }

    /// Makes a move, or says why it is illegal. The undone plies go, unless it is the first of them.
    pub(crate) fn play(&mut self, played: Move, cpu: Duration) -> Result<Ply> {
        let ply = self.ply_at(self.at, played, cpu)?;
        match self.plies.get_mut(self.at) {
            Some(undone) if undone.played == played => *undone = ply,
            _ => drop(self.plies.splice(self.at.., [ply])),
        }
        self.at += 1;
        self.pardon();
        Ok(ply)
    }

    /// Ends the game here.
    pub(super) fn end_by(&mut self, forfeit: Verdict) {
        self.plies.truncate(self.at);
        self.forfeit = Some(forfeit);
    }

    /// Notes what a player has used in all, if no ply was undone.
    pub(super) fn set_final_cpu(&mut self, player: Side, cpu: Duration) {
        if self.at == self.plies.len() {
            self.final_cpu[player] = Some(cpu);
        }
    }

    /// Lets the game go on after a forfeit.
    pub(crate) fn pardon(&mut self) {
        (self.forfeit, self.final_cpu) = (None, Pair::default());
    }

    /// Lets the first `at` plies stand.
    pub(crate) fn go_to(&mut self, at: usize) {
        self.at = at.min(self.plies.len());
    }

    /// Where undo leads: the last move that a person made.
    pub(crate) fn earlier_turn(&self, is_person: impl Fn(Side) -> bool) -> Option<usize> {
        self.standing().iter().rposition(|ply| is_person(ply.by))
    }

    /// Where redo leads: a person's next turn, or else the last move made.
    pub(crate) fn later_turn(&self, is_person: impl Fn(Side) -> bool) -> Option<usize> {
        let last = self.plies.len();
        (self.at + 1..=last).find(|&at| at == last || is_person(self.plies[at].by))
    }

    /// What a player has used up to the present position.
    pub(crate) fn cpu(&self, player: Side) -> Duration {
        let of_plies = || self.standing().iter().filter(|ply| ply.by == player).map(|ply| ply.cpu).sum();
        self.final_cpu[player].filter(|_| self.at == self.plies.len()).unwrap_or_else(of_plies)
    }

    /// The record of the plies that stand.
    pub(crate) fn record(&self) -> Record {
        let players = Pair::from_fn(|side| self.players[self.side_of(side)].clone());
        let mut record = Record {
            limits: self.limits,
            pie: self.pie == Pie::AfterFirstMove,
            cpu: Pair::from_fn(|side| record::seconds(self.cpu(self.side_of(side)))),
            verdict: self.verdict(),
            ..Record::new(self.start, self.capture, players)
        };
        // A swap's CPU is counted with its maker's next move.
        let mut unlisted = Pair::<Duration>::default();
        for ply in self.standing() {
            unlisted[ply.by] += ply.cpu;
            match ply.played {
                Move::Swap => record.mark_swapped(),
                Move::Sow(bowl) => {
                    record.moves.push(bowl);
                    record.move_cpu.push(record::seconds(std::mem::take(&mut unlisted[ply.by])));
                }
            }
        }
        record
    }
}

fn has_swap(plies: &[Ply]) -> bool {
    plies.iter().any(|ply| ply.played == Move::Swap)
}
