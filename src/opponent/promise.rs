//! What a cunning player may stake.

/// The default stake from a lost start; docs/strength.md has the measurements behind it.
pub const RISK_WHEN_LOST: u32 = 4;

/// A final margin that the player has sworn to reach.
#[derive(Clone, Copy, Debug)]
pub struct Promise {
    floor: i32,
}

impl Promise {
    /// Made on the first position whose value is proven.
    pub fn new(value: i32, risk: Option<u32>) -> Promise {
        let risk = risk.unwrap_or(if value < 0 { RISK_WHEN_LOST } else { 0 });
        Promise { floor: value.saturating_sub_unsigned(risk) }
    }

    /// The least value that a move may have in a position of this value. A won game stays won from then on.
    pub fn least(&mut self, value: i32) -> i32 {
        if value > 0 {
            self.floor = self.floor.max(1);
        }
        // A value below the floor follows a move that there was no time to prove, or a move taken back.
        self.floor.min(value)
    }

    pub fn floor(self) -> i32 {
        self.floor
    }
}
