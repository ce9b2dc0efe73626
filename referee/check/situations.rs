//! The corners of the rules that a check should lead a player through.

use kalah::{Capture, Position, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Situation {
    OwnExtraTurn,
    OpponentsExtraTurn,
    Capture,
    NothingOpposite,
    Lap,
    OwnLastMove,
    OpponentsLastMove,
    OwnSideEmpty,
    OpponentsSideEmpty,
    EndInKalah,
    EndByCapture,
}

const NAMES: [(Situation, &str); 11] = [
    (Situation::OwnExtraTurn, "its own extra turn"),
    (Situation::OpponentsExtraTurn, "its opponent's extra turn"),
    (Situation::Capture, "a capture"),
    (Situation::NothingOpposite, "a last stone opposite an empty bowl"),
    (Situation::Lap, "a lap"),
    (Situation::OwnLastMove, "an ending on its own move"),
    (Situation::OpponentsLastMove, "an ending on its opponent's move"),
    (Situation::OwnSideEmpty, "an ending with its own side empty"),
    (Situation::OpponentsSideEmpty, "an ending with its opponent's side empty"),
    (Situation::EndInKalah, "an ending with the last stone in a kalah"),
    (Situation::EndByCapture, "an ending by a capture"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Situations(u16);

impl Situations {
    pub(crate) fn with(self, more: Situations) -> Situations {
        Situations(self.0 | more.0)
    }

    pub(crate) fn has(self, situation: Situation) -> bool {
        self.0 >> situation as u16 & 1 == 1
    }

    pub(crate) fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub(crate) fn missing(self) -> Vec<&'static str> {
        NAMES.iter().filter(|(situation, _)| !self.has(*situation)).map(|(_, name)| *name).collect()
    }

    /// What the player on `side` meets when the mover of `before` sows `bowl`.
    pub(crate) fn of_move(before: &Position, bowl: usize, capture: Capture, side: Side) -> Situations {
        use kalah::Change;
        let own = before.mover() == side;
        let either = |own: bool, mine, theirs| if own { mine } else { theirs };
        let (mut met, mut in_kalah, mut captured) = (Vec::new(), false, false);
        let ends = before.play(bowl, capture).is_ok_and(|after| after.is_over());
        for step in before.steps(bowl, capture).unwrap_or_default() {
            match step.change {
                Change::Sow { places } => {
                    in_kalah = places.last() == Some(&before.bowls_of(before.mover()).end);
                    met.extend(places.contains(&bowl).then_some(Situation::Lap));
                }
                Change::Capture { stones, .. } => captured = stones > 1,
                Change::Sweep { min, max } => {
                    let own_side_is_empty = [min, max][side.index()] == 0;
                    met.push(either(
                        own_side_is_empty,
                        Situation::OwnSideEmpty,
                        Situation::OpponentsSideEmpty,
                    ));
                }
                _ => {}
            }
        }
        let disputed = before.play(bowl, capture) != before.play(bowl, capture.other());
        met.extend(disputed.then_some(Situation::NothingOpposite));
        met.extend(captured.then_some(either(ends, Situation::EndByCapture, Situation::Capture)));
        let extra_turn = either(own, Situation::OwnExtraTurn, Situation::OpponentsExtraTurn);
        met.extend(in_kalah.then_some(either(ends, Situation::EndInKalah, extra_turn)));
        met.extend(ends.then_some(either(own, Situation::OwnLastMove, Situation::OpponentsLastMove)));
        Situations(met.into_iter().fold(0, |set, situation| set | 1 << situation as u16))
    }
}

#[cfg(test)]
mod tests {
    use super::{Situation::*, *};

    #[test]
    fn each_corner_is_told_from_the_others() {
        let cases: [(&str, usize, &[Situation]); 6] = [
            ("2 1 0 1 1 0 MIN", 0, &[OwnExtraTurn]),
            ("6 1 0 1 1 0 MIN", 0, &[Lap]),
            ("1 0 1 0 1 0 1 0 MIN", 0, &[NothingOpposite]),
            ("1 0 1 0 1 3 1 0 MIN", 0, &[Capture]),
            ("1 1 0 0 1 0 MAX", 4, &[EndInKalah, OpponentsLastMove, OpponentsSideEmpty]),
            ("1 0 0 2 1 0 MIN", 0, &[EndByCapture, OwnLastMove, OwnSideEmpty]),
        ];
        for (position, bowl, expected) in cases {
            let met = Situations::of_move(&position.parse().unwrap(), bowl, kalah::Capture::Empty, Side::Min);
            assert!(expected.iter().all(|&situation| met.has(situation)), "{position}");
            assert_eq!(met.count() as usize, expected.len(), "{position}");
        }
    }
}
