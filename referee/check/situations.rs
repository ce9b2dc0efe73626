//! The corners of the rules that a check should lead a player through.

use std::ops::{BitAnd, BitOr, Sub};

use kalah::Side;

use crate::game::belief::{Board, Mistake, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Situation {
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
    CaptureInFirstBowl,
    CaptureInLastBowl,
    EmptyBowlOnOtherSide,
    PastOtherKalah,
    /// In any bowl but the first.
    CaptureAfterOtherSide,
    CaptureAfterLap,
    ExtraTurnAfterLap,
}

use Situation::*;

const NAMES: [(Situation, &str); 18] = [
    (OwnExtraTurn, "its own extra turn"),
    (OpponentsExtraTurn, "its opponent's extra turn"),
    (Capture, "a capture"),
    (NothingOpposite, "a last stone opposite an empty bowl"),
    (Lap, "a lap"),
    (OwnLastMove, "an ending on its own move"),
    (OpponentsLastMove, "an ending on its opponent's move"),
    (OwnSideEmpty, "an ending with its own side empty"),
    (OpponentsSideEmpty, "an ending with its opponent's side empty"),
    (EndInKalah, "an ending with the last stone in a kalah"),
    (EndByCapture, "an ending by a capture"),
    (CaptureInFirstBowl, "a capture in the first bowl"),
    (CaptureInLastBowl, "a capture in the last bowl"),
    (EmptyBowlOnOtherSide, "a last stone in an empty bowl of the other side's"),
    (PastOtherKalah, "a sowing past the other kalah"),
    (CaptureAfterOtherSide, "a capture after passing the other side"),
    (CaptureAfterLap, "a capture after a lap"),
    (ExtraTurnAfterLap, "an extra turn after a lap"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Situations(u32);

impl Situations {
    const ALL: Situations = Situations((1 << NAMES.len()) - 1);
    /// Those that nearly every board has.
    pub(super) const BASIC: Situations = Situations((2 << EndByCapture as u32) - 1);
    pub(super) const ENDINGS: Situations = Situations(Situations::BASIC.0 & !((1 << OwnLastMove as u32) - 1));
    pub(super) const LAPS: Situations = Situations::of(&[Lap, CaptureAfterLap, ExtraTurnAfterLap]);

    const fn of(situations: &[Situation]) -> Situations {
        match situations {
            [] => Situations(0),
            [first, rest @ ..] => Situations(1 << *first as u32 | Situations::of(rest).0),
        }
    }

    pub(super) fn has(self, situation: Situation) -> bool {
        self.0 >> situation as u32 & 1 == 1
    }

    pub(super) fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn names(self) -> Vec<&'static str> {
        NAMES.iter().filter(|(situation, _)| self.has(*situation)).map(|(_, name)| *name).collect()
    }

    /// Where a program with these rules goes wrong, if that takes steering.
    pub(super) fn that_expose(rules: Rules) -> Situations {
        Situations::of(match rules.mistake {
            None => &[NothingOpposite],
            Some(Mistake::CaptureOnOtherSide) => &[EmptyBowlOnOtherSide],
            Some(
                Mistake::NoCaptureAfterLap
                | Mistake::LapCaptureLeavesLastStone
                | Mistake::LapCaptureLeavesOpposite,
            ) => &[CaptureAfterLap],
            Some(Mistake::NoCaptureAfterOtherSide) => &[CaptureAfterOtherSide],
            Some(Mistake::SowsOtherKalah) => &[PastOtherKalah],
            Some(Mistake::LapSkipsOwnBowl) => &[Lap, ExtraTurnAfterLap],
            Some(Mistake::NoExtraTurnAfterLap) => &[ExtraTurnAfterLap],
            Some(_) => &[],
        })
    }

    /// Plays `bowl`, and gives what the player on `side` meets in that move.
    pub(super) fn play(board: &mut Board, bowl: usize, rules: Rules, side: Side) -> Situations {
        let (own, bowls) = (board.mover == side, board.bowls_of(board.mover));
        let sowing = board.play(bowl, rules);
        let (ends, is_lap, in_kalah) =
            (board.is_over, sowing.stones > 2 * board.bowls, sowing.last == bowls.end);
        let is_home = bowls.contains(&sowing.last);
        let captures = is_home && sowing.fell_in_empty && sowing.opposite > 0;
        let passes_kalah = bowl + sowing.stones > bowls.end + board.bowls;
        let met = [
            (if own { OwnExtraTurn } else { OpponentsExtraTurn }, in_kalah && !ends),
            (if ends { EndByCapture } else { Capture }, captures),
            (NothingOpposite, is_home && sowing.fell_in_empty && !captures),
            (Lap, is_lap),
            (if own { OwnLastMove } else { OpponentsLastMove }, ends),
            (if ends && board.is_empty(side) { OwnSideEmpty } else { OpponentsSideEmpty }, ends),
            (EndInKalah, in_kalah && ends),
            (CaptureInFirstBowl, captures && sowing.last == bowls.start),
            (CaptureInLastBowl, captures && sowing.last + 1 == bowls.end),
            (EmptyBowlOnOtherSide, !is_home && sowing.fell_in_empty),
            (PastOtherKalah, passes_kalah),
            (CaptureAfterOtherSide, captures && passes_kalah && !is_lap && sowing.last > bowls.start),
            (CaptureAfterLap, captures && is_lap),
            (ExtraTurnAfterLap, in_kalah && is_lap),
        ];
        Situations(
            met.into_iter().fold(0, |set, (situation, is_met)| set | u32::from(is_met) << situation as u32),
        )
    }
}

/// What games have put a player through.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Coverage {
    met: Situations,
    /// By the side that made the move, since a program often has code for each. A situation counts here only
    /// if the game went on long enough for a wrong board to show.
    played_on: [Situations; 2],
}

impl Coverage {
    /// The moves that must follow a situation: two for each bowl.
    pub(super) fn moves_to_show(board: &Board) -> usize {
        2 * board.bowls
    }

    /// Adds a game, as the board before each move and the bowl that was sown.
    pub(super) fn add(&mut self, moves: &[(Board, usize)], rules: Rules, side: Side) {
        for (at, &(mut board, bowl)) in moves.iter().enumerate() {
            let played_on = &mut self.played_on[board.mover.index()];
            let met = Situations::play(&mut board, bowl, rules, side);
            self.met = self.met | met;
            if moves.len() - at > Coverage::moves_to_show(&board) {
                *played_on = *played_on | met;
            }
        }
    }

    pub(super) fn unmet(&self) -> Situations {
        Situations::ALL - self.met
    }

    /// What is still wanted of a move by `mover`.
    pub(super) fn wanted(&self, mover: Side) -> Situations {
        (Situations::ALL - Situations::ENDINGS - self.played_on[mover.index()]) | self.unmet()
    }
}

impl BitOr for Situations {
    type Output = Situations;

    fn bitor(self, other: Situations) -> Situations {
        Situations(self.0 | other.0)
    }
}

impl BitAnd for Situations {
    type Output = Situations;

    fn bitand(self, other: Situations) -> Situations {
        Situations(self.0 & other.0)
    }
}

impl Sub for Situations {
    type Output = Situations;

    fn sub(self, other: Situations) -> Situations {
        Situations(self.0 & !other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn met(position: &str, bowl: usize) -> Situations {
        let mut board = Board::from(&position.parse().unwrap());
        Situations::play(&mut board, bowl, Rules::sound(kalah::Capture::Empty), Side::Min)
    }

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
            assert_eq!(met(position, bowl) & Situations::BASIC, Situations::of(expected), "{position}");
        }
    }

    #[test]
    fn so_is_each_rare_one() {
        let cases: [(&str, usize, &[Situation]); 6] = [
            ("1 5 0 1 1 0 MIN", 1, &[CaptureInLastBowl, PastOtherKalah, CaptureAfterLap]),
            ("0 4 0 1 1 0 MIN", 1, &[CaptureInFirstBowl, PastOtherKalah]),
            ("1 0 7 0 1 1 1 0 MIN", 2, &[CaptureInLastBowl, PastOtherKalah, CaptureAfterLap]),
            ("1 0 6 0 1 1 1 0 MIN", 2, &[PastOtherKalah, CaptureAfterOtherSide]),
            ("1 1 0 1 6 0 MAX", 4, &[PastOtherKalah, ExtraTurnAfterLap]),
            ("1 3 0 1 0 0 MIN", 1, &[EmptyBowlOnOtherSide]),
        ];
        for (position, bowl, expected) in cases {
            assert_eq!(met(position, bowl) - Situations::BASIC, Situations::of(expected), "{position}");
        }
    }
}
