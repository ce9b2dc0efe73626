//! A board literal: `<bowls,own kalah,other kalah,own bowls...,other bowls...>`.

use std::fmt;

use crate::{
    protocol::line::{Hole, join_counts, parse_counts},
    rules::{Position, PositionError, Side},
};

/// A board as the side to move sees it. It may be larger than any [`Position`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    kalahs: [u32; 2],
    own: Vec<u32>,
    other: Vec<u32>,
}

impl Board {
    /// The board with the side to move as MIN.
    ///
    /// # Errors
    /// If it has more bowls or stones than a position can hold.
    pub fn position(&self) -> Result<Position, PositionError> {
        Position::new(&[&self.own, &self.kalahs[..1], &self.other, &self.kalahs[1..]].concat(), Side::Min)
    }

    /// A legal move that needs no search: the extra turn nearest to the kalah, or else the nearest bowl
    /// that holds stones. None if the mover has no stones.
    pub fn simple_move(&self) -> Option<Hole> {
        let bowls = self.own.len();
        let earns_extra_turn = |index: usize| (index + self.own[index] as usize) % (2 * bowls + 1) == bowls;
        let legal = (0..bowls).filter(|&index| self.own[index] > 0);
        legal.max_by_key(|&index| earns_extra_turn(index)).map(|index| Hole(index as i64 + 1))
    }

    pub(super) fn parse(literal: &str) -> Option<Board> {
        let numbers = parse_counts(literal.strip_prefix('<')?.strip_suffix('>')?)?;
        let (&[bowls, own_kalah, other_kalah], counts) = numbers.split_first_chunk()?;
        let (own, other) = counts.split_at_checked(bowls as usize)?;
        (bowls > 0 && own.len() == other.len()).then(|| Board {
            kalahs: [own_kalah, other_kalah],
            own: own.to_vec(),
            other: other.to_vec(),
        })
    }
}

impl From<&Position> for Board {
    fn from(position: &Position) -> Board {
        let (counts, sides) = (position.counts(), [position.mover(), position.mover().other()]);
        let [own, other] = sides.map(|side| counts[position.bowls_of(side)].to_vec());
        Board { kalahs: sides.map(|side| position.kalah(side)), own, other }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "<{},{}>",
            self.own.len(),
            join_counts(self.kalahs.iter().chain(&self.own).chain(&self.other))
        )
    }
}
