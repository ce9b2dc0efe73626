//! The floor: the least final margin that a cunning player guarantees.

/// The default risk from a lost start; docs/cunning.md has the measurements behind it.
const RISK_WHEN_LOST: u32 = 4;

/// The floor is set at the first position that the player proves on its own turn: that value less the risk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Promise {
    risk: u32,
    floor: Option<i32>,
}

impl Promise {
    /// For a game that started with this value for us.
    pub(super) fn new(start: i32, risk: Option<u32>) -> Promise {
        Promise { risk: risk.unwrap_or(if start < 0 { RISK_WHEN_LOST } else { 0 }), floor: None }
    }

    /// The least value that a move may have in a position of this value. A won game stays won from then on.
    pub(super) fn least(&mut self, value: i32) -> i32 {
        let floor = self.floor.get_or_insert(value.saturating_sub_unsigned(self.risk));
        if value > 0 {
            *floor = (*floor).max(1);
        }
        // A value below the floor follows a move that there was no time to prove, or a move taken back.
        (*floor).min(value)
    }

    pub(super) fn floor(self) -> Option<i32> {
        self.floor
    }
}
