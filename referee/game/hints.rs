//! Guesses, from the moves alone, at the misunderstanding behind a fault.

use kalah::{Capture, Position, Side, protocol::Protocol};

use super::{
    belief::{Mistake, Rules, Transcript},
    history::History,
};
use crate::session::{Fault, Reason};

pub(crate) const CAPTURE_HINT: &str = "its moves fit the other capture rule";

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
    let transcript = Transcript { record: &record, side, reason: fault.reason, named: fault.named };
    let (used, other) = (record.capture, record.capture.other());
    (protocol == Protocol::Course && transcript.could_be(Rules::sound(other))).then(|| {
        let fits = |mistake| transcript.could_be(Rules::new(used, Some(mistake)));
        let doubt = "\nA mistake in its rules would fit them too; `referee check` tells the two apart.";
        let doubt = if Mistake::COSTLY.into_iter().any(fits) { doubt } else { "" };
        format!("{CAPTURE_HINT}, --capture {other}; this game was played under {used}.{doubt}")
    })
}
