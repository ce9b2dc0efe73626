//! The two limits that a cunning player keeps: a floor under its final margin, and a time of its own.

use std::time::Duration;

use crate::system::clock::Deadline;

/// The default risk from a lost start; docs/cunning.md has the measurements behind it.
const RISK_WHEN_LOST: u32 = 4;

/// The floor: the least final margin that the player guarantees.
///
/// It is set at the first position that the player proves on its own turn: that value less the risk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Promise {
    risk: u32,
    /// What the risk may not go below.
    kept: Option<i32>,
    floor: Option<i32>,
}

impl Promise {
    /// For a game that started with this value for us.
    pub(super) fn new(start: i32, risk: Option<u32>) -> Promise {
        Promise { risk: risk.unwrap_or(if start < 0 { RISK_WHEN_LOST } else { 0 }), kept: None, floor: None }
    }

    #[must_use]
    pub(super) fn keeping(self, kept: Option<i32>) -> Promise {
        Promise { kept, ..self }
    }

    /// The least value that a move may have in a position of this value. A won game stays won from then on.
    pub(super) fn least(&mut self, value: i32) -> i32 {
        let floor = self
            .floor
            .get_or_insert(value.saturating_sub_unsigned(self.risk).max(self.kept.unwrap_or(i32::MIN)));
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

/// The share of a game's limit that one move may take. The default then answers within a second.
const MOVE_SHARE: f64 = 0.09;
/// The most of that move's remaining time for one step, so that the steps after it get some too.
const STEP_SHARE: f64 = 0.75;

/// The CPU for one cunning move. More than a few seconds a game wins nothing more, so it has a limit of its own.
///
/// It is made as the move begins, so the proof of the position counts too.
pub(crate) struct CunningTime {
    /// The player's own limit, within which it must be able to prove a move.
    pub(super) player: Deadline,
    /// The end of what cunning has left for the game.
    pub(super) game: Deadline,
    this_move: Deadline,
    at_start: Duration,
}

impl CunningTime {
    /// `left` is what remains of `whole`, the limit for the game.
    pub(crate) fn new(player: &Deadline, left: Duration, whole: Duration) -> CunningTime {
        let game = player.within(left);
        let this_move = game.within(whole.mul_f64(MOVE_SHARE));
        CunningTime {
            player: player.clone(),
            game,
            at_start: this_move.left().unwrap_or_default(),
            this_move,
        }
    }

    /// The deadline of a step that deserves this fraction of what is left for the game.
    pub(super) fn share(&self, fraction: f64) -> Deadline {
        self.game.share(fraction).within(self.left_for_move().mul_f64(STEP_SHARE))
    }

    pub(super) fn left_for_move(&self) -> Duration {
        self.this_move.left().unwrap_or_default()
    }

    /// What this move has used of its time.
    pub(crate) fn spent(&self) -> Duration {
        self.at_start.saturating_sub(self.left_for_move())
    }
}
