//! The margin that keeps the player inside a limit on its CPU.

use std::time::Duration;

/// The time that may still go to thinking once `used` of `limit` is gone. The reserve is for the last moves,
/// for giving memory back, and for the kernel's own ways of charging a busy machine's processes.
pub(super) fn thinking_time(limit: Duration, used: Duration) -> Duration {
    let reserve = Duration::from_millis(10) + (limit / 10).min(Duration::from_millis(300) + limit / 100);
    limit.saturating_sub(reserve + used)
}
