//! One game between two seats.

mod hints;
pub(crate) mod record;

use std::time::Duration;

use anyhow::Result;
use kalah::{Position, Side};

use self::record::{Limits, Pair, Reason, Record, Verdict, Winner};
pub(crate) use crate::seat::Options;
use crate::{
    process::Ending,
    seat::{Entrant, Fault, Kind, Seat, Turn},
};

/// Follows a game as it is played; `()` does so in silence.
pub(crate) trait Watcher {
    /// Both players are seated.
    fn started(&mut self, _start: &Position) {}

    /// The mover of `before` has sown `bowl`, using `cpu` since its last move.
    fn moved(&mut self, _before: &Position, _bowl: usize, _after: &Position, _cpu: Duration) {}

    /// A player has left: how a program ended, if by itself, and what it wrote that was never read as a move.
    fn left(&mut self, _side: Side, _ending: Option<Ending>, _unread: Option<String>) {}

    /// The move of a `human` seat, if the watcher plays that side itself.
    fn choose(&mut self, _position: &Position) -> Option<usize> {
        None
    }

    /// Asked many times a second; true breaks the game off, without a verdict.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Watcher for () {}

/// Plays one game between MIN and MAX. Many threads may call it at once.
///
/// Whatever a player does gives a record. An error is the fault of the options or of the machine.
pub(crate) fn play(options: &Options, entrants: [&Entrant; 2], watcher: &mut impl Watcher) -> Result<Record> {
    let mut record = new_record(options, entrants)?;
    let seat =
        |side: Side| Seat::start(entrants[side.index()], side, options, Some(entrants[side.other().index()]));
    let mut seats = Pair { min: seat(Side::Min)?, max: seat(Side::Max)? };
    let mut position = record.start;

    let absent = |fault: Option<Fault>| fault.filter(|fault| fault.reason == Reason::CannotStart);
    let mut verdict = match (absent(seats.min.fault()?), absent(seats.max.fault()?)) {
        (Some(min), Some(max)) => {
            let detail = format!("MIN {}\nMAX {}", min.detail, max.detail);
            Some(Verdict { winner: Winner::Draw, detail, ..forfeit(&record, Side::Min, &min) })
        }
        (Some(fault), None) => Some(forfeit(&record, Side::Min, &fault)),
        (None, Some(fault)) => Some(forfeit(&record, Side::Max, &fault)),
        (None, None) => {
            watcher.started(&position);
            None
        }
    };
    while verdict.is_none() && !position.is_over() && !watcher.is_cancelled() {
        let (mover, waiter) = (position.mover(), position.mover().other());
        let chosen =
            (entrants[mover.index()].kind == Kind::Human).then(|| watcher.choose(&position)).flatten();
        let turn = match chosen {
            Some(bowl) => Turn::Move { bowl, cpu: Duration::ZERO },
            None => seats[mover].poll_move(&position)?,
        };
        if let Turn::Move { bowl, cpu } = turn {
            let after = position.play(bowl, options.capture)?;
            seats[waiter].tell(&position, bowl);
            record.push(mover, bowl, cpu);
            watcher.moved(&position, bowl, &after, cpu);
            position = after;
        } else if let Some(fault) = seats[waiter].fault()? {
            verdict = Some(forfeit(&record, waiter, &fault));
        } else if let Turn::Fault(fault) = turn {
            verdict = Some(forfeit(&record, mover, &fault));
        }
    }

    Side::BOTH.into_iter().for_each(|side| seats[side].dismiss());
    for side in Side::BOTH {
        let seat = &mut seats[side];
        let ending = seat.finish()?;
        watcher.left(side, ending, seat.unread_output());
        (record.cpu[side], record.players[side].meter) = (record::seconds(seat.cpu()), seat.meter());
        // The last reading may be the first to show a limit passed.
        if let Some(fault) = seat.fault()?.filter(|_| verdict.is_none() && position.is_over()) {
            verdict = Some(forfeit(&record, side, &fault));
        }
    }
    record.verdict = verdict.or_else(|| position.is_over().then(|| Verdict::by_score(&position)));
    Ok(record)
}

/// The record of a game under `options`, before its first move.
pub(crate) fn new_record(options: &Options, entrants: [&Entrant; 2]) -> Result<Record> {
    let &Options { budget, memory, silence, sandbox, .. } = options;
    let limits = Some(Limits { budget, memory, silence, sandbox });
    Ok(Record { limits, ..Record::new(options.start()?, options.capture, entrants) })
}

/// The verdict when `side` commits `fault` after the moves of `record`, with hints for its author.
pub(crate) fn forfeit(record: &Record, side: Side, fault: &Fault) -> Verdict {
    let end = record.end().unwrap_or(record.start);
    let hint =
        hints::hint(record, &end, side, fault).map(|hint| format!("\nHint: {hint}")).unwrap_or_default();
    Verdict {
        winner: side.other().into(),
        reason: fault.reason,
        detail: format!("{side} {}{hint}", fault.detail),
        kalahs: Side::BOTH.map(|side| end.kalah(side)),
    }
}
