//! Guesses, from the moves alone, at the misunderstanding behind a fault.

use kalah::{Capture, Position, Side, tools::protocol::Protocol};

use super::{history::History, record::Record};
use crate::seat::{Fault, Reason};

pub(super) fn hint(history: &History, protocol: Protocol, side: Side, fault: &Fault) -> Option<String> {
    let (record, end) = (history.record(), history.position());
    let (own, theirs) = (end.bowls_of(side), end.bowls_of(side.other()));
    if side == Side::Max
        && fault.named.is_some_and(|bowl| theirs.contains(&bowl))
        && !record.moves.iter().any(|bowl| own.contains(bowl))
    {
        return Some(format!(
            "MAX's bowls are numbered {}-{}, not 0-{}.",
            own.start,
            own.end - 1,
            theirs.end - 1
        ));
    }
    if protocol == Protocol::Manchester {
        let is_at_home = Position::start(7, 7) == Ok(record.start)
            && record.capture == Capture::Opposite
            && history.has_pie();
        let may_be_lost = matches!(fault.reason, Reason::IllegalMove | Reason::Crash | Reason::Silence);
        return (may_be_lost && !is_at_home)
            .then(|| "Manchester's agents expect --bowls 7 --stones 7 --capture opposite --pie.".to_owned());
    }
    (protocol == Protocol::Course && fits_other_rule(&record, &end, side, fault)).then(|| {
        let (used, other) = (record.capture, record.capture.other());
        format!("its moves fit the other capture rule, --capture {other}; this game was played under {used}.")
    })
}

/// Whether a sound player that follows the other rule would have come to this fault.
fn fits_other_rule(record: &Record, end: &Position, side: Side, fault: &Fault) -> bool {
    if matches!(fault.reason, Reason::Cpu | Reason::MoveTime | Reason::Memory | Reason::CannotStart) {
        return false;
    }
    let is_own = |bowl: &usize| end.bowls_of(side).contains(bowl);
    let mut believed = record.start;
    for (at, bowl) in record.moves.iter().enumerate() {
        match believed.play(*bowl, record.capture.other()) {
            Ok(next) => believed = next,
            Err(_) if is_own(bowl) => return false,
            // It was told a move that it took for impossible. A careful player gives up there, perhaps with
            // moves already written; a careless one plays on, on a board of its own.
            Err(_) => {
                let moves_since = record.moves[at..].iter().filter(|bowl| is_own(bowl)).count();
                let was_ahead = !believed.is_over() && believed.mover() == side;
                return match fault.reason {
                    Reason::IllegalMove => fault.named.as_ref().is_some_and(is_own) || moves_since == 0,
                    Reason::Silence => true,
                    _ => moves_since == 0 || was_ahead,
                };
            }
        }
    }
    match fault.reason {
        _ if believed == *end => false,
        Reason::IllegalMove => {
            fault.named.is_some_and(|bowl| is_own(&bowl) && believed.legal_moves().contains(&bowl))
        }
        Reason::Silence => believed.is_over() || believed.mover() != side,
        _ => believed.is_over(),
    }
}
