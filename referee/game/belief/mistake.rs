//! The rules that authors commonly get wrong.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mistake {
    NoCapture,
    CaptureOnOtherSide,
    CaptureLeavesLastStone,
    CaptureLeavesOpposite,
    WrongOpposite,
    NoCaptureAfterLap,
    LapCaptureLeavesLastStone,
    LapCaptureLeavesOpposite,
    NoCaptureAfterOtherSide,
    SowsOtherKalah,
    LapSkipsOwnBowl,
    NoExtraTurn,
    NoExtraTurnAfterLap,
    ExtraTurnAfterCapture,
    EndsEarly,
    /// The boards are the same while the game lasts, so this shows only in a move after its end.
    EndsLate,
}

impl Mistake {
    /// Those that can lose a game.
    pub(crate) const COSTLY: [Mistake; 15] = [
        Mistake::NoCapture,
        Mistake::CaptureOnOtherSide,
        Mistake::CaptureLeavesLastStone,
        Mistake::CaptureLeavesOpposite,
        Mistake::WrongOpposite,
        Mistake::NoCaptureAfterLap,
        Mistake::LapCaptureLeavesLastStone,
        Mistake::LapCaptureLeavesOpposite,
        Mistake::NoCaptureAfterOtherSide,
        Mistake::SowsOtherKalah,
        Mistake::LapSkipsOwnBowl,
        Mistake::NoExtraTurn,
        Mistake::NoExtraTurnAfterLap,
        Mistake::ExtraTurnAfterCapture,
        Mistake::EndsEarly,
    ];

    /// What the program does, in words that follow "it", and the rule.
    pub(crate) fn description(self) -> (&'static str, &'static str) {
        const CAPTURE: &str =
            "A last stone in an empty bowl of the mover's goes to the kalah, with the stones opposite.";
        const LAP_CAPTURE: &str =
            "A lap that ends in the bowl that it emptied captures, like any last stone in an empty bowl.";
        const EXTRA_TURN: &str =
            "A last stone in the mover's own kalah earns another move, and nothing else does.";
        const END: &str = "The game ends as soon as either side's bowls are all empty, and no sooner.";
        match self {
            Mistake::NoCapture => ("never captures", CAPTURE),
            Mistake::CaptureOnOtherSide => {
                ("captures on the other side too", "Only an empty bowl of the mover's own captures.")
            }
            Mistake::CaptureLeavesLastStone => ("leaves the last stone in its bowl after a capture", CAPTURE),
            Mistake::CaptureLeavesOpposite => ("leaves the stones opposite after a capture", CAPTURE),
            Mistake::WrongOpposite => (
                "captures from the wrong bowl",
                "The rows run opposite ways: one side's first bowl faces the other's last.",
            ),
            Mistake::NoCaptureAfterLap => ("does not capture after a lap", LAP_CAPTURE),
            Mistake::LapCaptureLeavesLastStone => {
                ("leaves the last stone in its bowl when a lap captures", LAP_CAPTURE)
            }
            Mistake::LapCaptureLeavesOpposite => {
                ("leaves the stones opposite when a lap captures", LAP_CAPTURE)
            }
            Mistake::NoCaptureAfterOtherSide => (
                "does not capture once the sowing has passed the other side",
                "A last stone that comes round to an empty bowl of the mover's captures too.",
            ),
            Mistake::SowsOtherKalah => ("sows into the other side's kalah", "Sowing skips that kalah."),
            Mistake::LapSkipsOwnBowl => {
                ("skips the emptied bowl on a lap", "A lap refills the bowl that it came from.")
            }
            Mistake::NoExtraTurn => ("gives no extra turn", EXTRA_TURN),
            Mistake::NoExtraTurnAfterLap => ("gives no extra turn after a lap", EXTRA_TURN),
            Mistake::ExtraTurnAfterCapture => ("gives an extra turn for a capture", EXTRA_TURN),
            Mistake::EndsEarly => ("ends the game once a kalah holds more than half", END),
            Mistake::EndsLate => ("plays on after the game has ended", END),
        }
    }
}
