//! The moves of a game that can be taken back and made again.

use std::time::Duration;

use anyhow::Result;
use kalah::{Capture, IllegalMove, Position, Side};

use crate::{
    game::{
        self, Options,
        record::{Reason, Record, Verdict},
    },
    seat::{Entrant, Fault},
};

#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub before: Position,
    pub bowl: usize,
    pub after: Position,
    pub cpu: Duration,
    /// The time on the mover's clock.
    pub time: Duration,
}

#[derive(Clone)]
pub(crate) struct Line {
    start: Position,
    capture: Capture,
    moves: Vec<Played>,
    /// How many of the moves stand; the rest were undone.
    at: usize,
    /// A forfeit after the last of the moves.
    forfeit: Option<Verdict>,
}

impl Line {
    pub(crate) fn new(start: Position, capture: Capture) -> Line {
        Line { start, capture, moves: Vec::new(), at: 0, forfeit: None }
    }

    /// The game of a record that has been validated.
    pub(crate) fn of_record(record: &Record) -> Result<Line> {
        let mut line = Line::new(record.start, record.capture);
        for (&bowl, &seconds) in record.moves.iter().zip(&record.move_cpu) {
            let cpu = Duration::try_from_secs_f64(seconds)?;
            line.play(bowl, cpu, cpu)?;
        }
        line.forfeit = record.verdict.clone().filter(|verdict| verdict.reason != Reason::Score);
        Ok(line)
    }

    pub(crate) fn start(&self) -> Position {
        self.start
    }

    pub(crate) fn capture(&self) -> Capture {
        self.capture
    }

    /// The moves that lead to the present position.
    pub(crate) fn standing(&self) -> &[Played] {
        &self.moves[..self.at]
    }

    /// Those moves, and then the ones that were undone.
    pub(crate) fn all(&self) -> &[Played] {
        &self.moves
    }

    /// The start, and the position after each of [`Line::all`]. None comes twice.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        [self.start].into_iter().chain(self.moves.iter().map(|played| played.after))
    }

    pub(crate) fn position(&self) -> Position {
        self.standing().last().map_or(self.start, |played| played.after)
    }

    pub(crate) fn has_moved(&self, side: Side) -> bool {
        self.standing().iter().any(|played| played.before.mover() == side)
    }

    /// The stones in each bowl at the start, unless the game began in some other position.
    pub(crate) fn starting_stones(&self) -> Option<u32> {
        let stones = self.start.counts()[0];
        (Position::start(self.start.bowls(), stones) == Ok(self.start)).then_some(stones)
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        let forfeit = self.forfeit.clone().filter(|_| self.at == self.moves.len());
        forfeit.or_else(|| self.position().is_over().then(|| Verdict::by_score(&self.position())))
    }

    /// Makes a move. The undone moves go, unless it is the first of them.
    pub(crate) fn play(&mut self, bowl: usize, cpu: Duration, time: Duration) -> Result<(), IllegalMove> {
        let before = self.position();
        let played = Played { before, bowl, after: before.play(bowl, self.capture)?, cpu, time };
        match self.moves.get_mut(self.at) {
            Some(undone) if undone.bowl == bowl => *undone = played,
            _ => drop(self.moves.splice(self.at.., [played])),
        }
        self.at += 1;
        self.forfeit = None;
        Ok(())
    }

    /// Ends the game here, against `side`.
    pub(crate) fn forfeit(&mut self, side: Side, fault: &Fault, entrants: [&Entrant; 2]) {
        self.moves.truncate(self.at);
        self.forfeit = Some(game::forfeit(&self.record(entrants), side, fault));
    }

    /// Lets the game go on after a forfeit.
    pub(crate) fn pardon(&mut self) {
        self.forfeit = None;
    }

    /// Lets the first `at` moves stand.
    pub(crate) fn go_to(&mut self, at: usize) {
        self.at = at.min(self.moves.len());
    }

    /// Where undo leads: the last move that a person made.
    pub(crate) fn earlier_turn(&self, is_person: impl Fn(Side) -> bool) -> Option<usize> {
        self.standing().iter().rposition(|played| is_person(played.before.mover()))
    }

    /// Where redo leads: a person's next turn, or else the last move made.
    pub(crate) fn later_turn(&self, is_person: impl Fn(Side) -> bool) -> Option<usize> {
        let last = self.moves.len();
        (self.at + 1..=last).find(|&at| at == last || is_person(self.moves[at].before.mover()))
    }

    /// The record of the moves that stand.
    pub(crate) fn record(&self, entrants: [&Entrant; 2]) -> Record {
        let mut record = Record::new(self.start, self.capture, entrants);
        for played in self.standing() {
            record.push(played.before.mover(), played.bowl, played.cpu);
        }
        Record { verdict: self.verdict(), ..record }
    }

    /// As [`Line::record`], with the limits that programs played under.
    pub(crate) fn record_under(&self, options: &Options, entrants: [&Entrant; 2]) -> Result<Record> {
        Ok(Record { limits: game::new_record(options, entrants)?.limits, ..self.record(entrants) })
    }
}
