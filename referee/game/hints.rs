//! Guesses, from the moves alone, at the misunderstanding behind a fault.

use kalah::{Capture, Position, Side, protocol::Protocol};

use super::{
    belief::{Mistake, Rules, Transcript},
    history::History,
};
use crate::session::{Fault, Hint, Reason};

pub(super) fn hint(history: &History, protocol: Protocol, side: Side, fault: &Fault) -> Option<Hint> {
    let (record, end) = (history.record(), history.position());
    let (own, theirs) = (end.bowls_of(side), end.bowls_of(side.other()));
    if side == Side::Max
        && fault.named().is_some_and(|bowl| theirs.contains(&bowl))
        && !record.moves.iter().any(|bowl| own.contains(bowl))
    {
        return Some(Hint::MaxsBowls { bowls: end.bowls() });
    }
    if protocol == Protocol::Manchester {
        let is_at_home = Position::start(7, 7) == Ok(record.start)
            && record.capture == Capture::Opposite
            && history.has_pie();
        let may_be_lost = matches!(fault.reason(), Reason::IllegalMove | Reason::Crash | Reason::Silence);
        return (may_be_lost && !is_at_home).then_some(Hint::ManchesterRules);
    }
    let transcript = Transcript { record: &record, side, reason: fault.reason(), named: fault.named() };
    let (used, other) = (record.capture, record.capture.other());
    (protocol == Protocol::Course && transcript.could_be(Rules::sound(other))).then(|| {
        let fits = |mistake| transcript.could_be(Rules::new(used, Some(mistake)));
        Hint::OtherCapture { used, is_sure: !Mistake::COSTLY.into_iter().any(fits) }
    })
}
