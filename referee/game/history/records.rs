//! From a history to its record, and back.

use std::time::Duration;

use anyhow::Result;
use kalah::Side;

use super::{History, NodeId, Pie, ROOT};
use crate::{
    game::record::{self, Pair, Record},
    session::{Move, Offer, Reason},
};

impl Pie {
    fn of(record: &Record) -> Pie {
        match (record.pie, record.has_pie()) {
            (true, _) => Pie::AfterFirstMove,
            (false, true) => Pie::AfterFirstTurn,
            (false, false) => Pie::Off,
        }
    }
}

impl History {
    /// The game of a record that has been validated, without its variations.
    pub(crate) fn of_record(record: &Record) -> Result<History> {
        let (pie, players) = (Pie::of(record), record.players_as_they_began());
        let mut history = History::empty(record.start, record.capture, pie, players, record.limits);
        history.add_line(record)?;
        Ok(history)
    }

    /// Adds the line of a validated record with this game's start and rules, and stands at its end.
    pub(crate) fn add_line(&mut self, record: &Record) -> Result<()> {
        let usual_pie = std::mem::replace(&mut self.pie, Pie::of(record));
        self.visit(ROOT);
        for (&bowl, &seconds) in record.moves.iter().zip(&record.move_cpu) {
            self.play(Move::Sow(bowl), Duration::try_from_secs_f64(seconds)?)?;
            if record.swapped && self.turn().offer == Offer::Swap {
                self.play(Move::Swap, Duration::ZERO)?;
            }
        }
        if let Some(forfeit) = record.verdict.as_ref().filter(|verdict| verdict.reason != Reason::Score) {
            self.end_by(forfeit.clone());
        }
        let cpu = |began_as: Side| Duration::try_from_secs_f64(record.cpu[record.side_of(began_as)]).ok();
        *self.tree.cpu_mut(self.present()) = Pair::from_fn(cpu);
        self.pie = usual_pie;
        Ok(())
    }

    /// The record of the plies that stand, with all other lines as its variations.
    pub(crate) fn record(&self) -> Record {
        self.record_of(self.present(), History::line_record)
    }

    /// The record of the line up to `main`, with all others as its variations. `write` gets the history as it
    /// stands at the end of each.
    pub(crate) fn record_of(&self, main: NodeId, write: impl Fn(&History) -> Record) -> Record {
        let mut history = self.clone();
        let mut line = |end| {
            history.visit(end);
            write(&history)
        };
        let game = line(main);
        let variations = self.variations(main).map(|end| Record { limits: None, ..line(end) }).collect();
        Record { variations, ..game }
    }

    /// The record of the plies that stand, and of nothing else.
    pub(crate) fn line_record(&self) -> Record {
        let players = Pair::from_fn(|side| self.players[self.side_of(side)].clone());
        let mut record = Record {
            limits: self.limits,
            pie: self.pie() == Pie::AfterFirstMove,
            may_swap: self.pie() == Pie::AfterFirstTurn && !self.is_swapped(),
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
