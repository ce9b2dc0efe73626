//! The turn bound: stones that the mover banks whatever the other side does, found without a search.
//!
//! The present turn is worked out exactly, with its extra turns and its capture. Later turns are those of a
//! game that is harder than the real one: the mover gets no extra turn and no stone from the other side, which
//! takes a bowl of its choice each turn. More stones in a bowl never hurt in that game, so it is safe to
//! overlook laps, the stones that the other side sows, and all but the six bowls nearest the kalah.
//!
//! A bowl with more stones than its distance from the kalah plays like one with just one more. That leaves
//! 20,160 sides, which serve every board size.

use std::{array, sync::LazyLock};

use crate::{
    rules::{Capture, MAX_BOWLS, Rules},
    system::vector::{Batch, Vector},
};

const BOWLS: usize = 6;
/// The counts of the last six bowls, nearest the kalah last.
type Side = [u8; BOWLS];

/// The highest count that is told apart in each bowl.
const CLIPS: [u8; MAX_BOWLS] = [7, 6, 5, 4, 3, 2, 0, 0];
/// What a stone in each bowl adds to a side's index.
const STRIDES: [u64; BOWLS] = [1, 8, 56, 336, 1680, 6720];
const SIDES: usize = 20_160;

/// What a side is sure of with the move. Byte `j` is for a turn that ends by capturing the other side's bowl
/// `j`, less the stones in that bowl, and is zero if no turn does. Byte [`ANY_TURN`] holds whatever is opposite.
type Row = [u8; MAX_BOWLS];
const ANY_TURN: usize = MAX_BOWLS - 1;

/// The rows by index, each as a word. Only the first [`SIDES`] are ever touched.
type Rows = [u64; SIDES.next_power_of_two()];
/// Covers the bowls that face the six.
const FACING: u64 = (1 << (8 * BOWLS)) - 1;

static ROWS: LazyLock<Box<Rows>> = LazyLock::new(|| {
    let mut builder =
        Builder { rows: vec![None; SIDES], waiting: vec![None; SIDES], moving: vec![None; SIDES] };
    let count =
        |index: usize, bowl: usize| (index / STRIDES[bowl] as usize % usize::from(CLIPS[bowl] + 1)) as u8;
    let mut rows = vec![0; SIDES.next_power_of_two()];
    for (index, row) in rows[..SIDES].iter_mut().enumerate() {
        *row = u64::from_le_bytes(builder.row(array::from_fn(|bowl| count(index, bowl))));
    }
    rows.try_into().expect("as many rows as were made")
});

#[derive(Clone, Copy)]
pub(crate) struct TurnBound {
    rows: &'static Rows,
    /// The rotation that brings the bowl next to the kalah to the last of the six bytes.
    turn: u32,
    /// Covers the bytes of a row that hold even if nothing is opposite.
    unconditional: u64,
}

impl TurnBound {
    pub(crate) fn new(rules: Rules) -> TurnBound {
        TurnBound {
            rows: &ROWS,
            turn: 8 * ((MAX_BOWLS + BOWLS - rules.bowls()) % MAX_BOWLS) as u32,
            unconditional: u64::MAX << if rules.capture() == Capture::Empty { 0 } else { 8 * ANY_TURN },
        }
    }

    /// The stones that the mover banks at least, on each board.
    #[inline(always)]
    pub(crate) fn sure_stones<V: Vector>(self, mine: Batch<V>, theirs: Batch<V>) -> Batch<V> {
        let rows = mine.rotated_left(self.turn).look_up(CLIPS, self.rows);
        let opposite = theirs & Batch::splat(mine.vector, FACING);
        let shut = rows.min(opposite | Batch::splat(mine.vector, self.unconditional)).zeros();
        ((rows + opposite) & !shut).largest()
    }
}

fn index_of(side: Side) -> usize {
    (0..BOWLS).map(|bowl| usize::from(side[bowl].min(CLIPS[bowl])) * STRIDES[bowl] as usize).sum()
}

/// A move, as far as the mover's own side sees it.
struct Move {
    after: Side,
    /// Where the last stone falls: [`BOWLS`] is the kalah, and more is past it.
    last: usize,
    /// The last stone falls in an empty bowl.
    may_capture: bool,
}

fn moves(side: Side) -> impl Iterator<Item = Move> {
    (0..BOWLS).filter(move |&bowl| side[bowl] > 0).map(move |bowl| {
        let (mut after, last) = (side, bowl + usize::from(side[bowl]));
        after[bowl] = 0;
        after[bowl + 1..BOWLS.min(last + 1)].iter_mut().for_each(|count| *count += 1);
        Move { after, last, may_capture: side.get(last) == Some(&0) }
    })
}

fn without(mut side: Side, bowl: usize) -> Side {
    side[bowl] = 0;
    side
}

/// Three recursions, each of which remembers its results by index.
struct Builder {
    rows: Vec<Option<Row>>,
    waiting: Vec<Option<u8>>,
    moving: Vec<Option<u8>>,
}

impl Builder {
    fn row(&mut self, side: Side) -> Row {
        if let Some(row) = self.rows[index_of(side)] {
            return row;
        }
        let mut row = Row::default();
        for next in moves(side) {
            if next.last == BOWLS {
                let rest = self.row(next.after);
                for (at, (best, rest)) in row.iter_mut().zip(rest).enumerate() {
                    *best = (*best).max(if rest > 0 || at == ANY_TURN { 1 + rest } else { 0 });
                }
                continue;
            }
            if next.may_capture {
                let opposite = &mut row[BOWLS - 1 - next.last];
                *opposite = (*opposite).max(1 + self.waiting(without(next.after, next.last)));
            }
            row[ANY_TURN] = row[ANY_TURN].max(self.passing(&next));
        }
        self.rows[index_of(side)] = Some(row);
        row
    }

    /// What a move is sure of if it ends the turn, whether or not it captures.
    fn passing(&mut self, next: &Move) -> u8 {
        let quiet = u8::from(next.last >= BOWLS) + self.waiting(next.after);
        if next.may_capture { quiet.min(1 + self.waiting(without(next.after, next.last))) } else { quiet }
    }

    /// What a side is sure of in the harder game, with the other to move.
    fn waiting(&mut self, side: Side) -> u8 {
        let side = reaching_at_most(side);
        if let Some(sure) = self.waiting[index_of(side)] {
            return sure;
        }
        let mut sure = self.moving(side);
        for bowl in (0..BOWLS).filter(|&bowl| side[bowl] > 0) {
            sure = sure.min(self.moving(without(side, bowl)));
        }
        self.waiting[index_of(side)] = Some(sure);
        sure
    }

    /// The same, with the move.
    fn moving(&mut self, side: Side) -> u8 {
        if let Some(sure) = self.moving[index_of(side)] {
            return sure;
        }
        let sure = moves(side).map(|next| self.passing(&next)).max().unwrap_or(0);
        self.moving[index_of(side)] = Some(sure);
        sure
    }
}

/// Without extra turns, stones that would pass the kalah make no difference.
fn reaching_at_most(side: Side) -> Side {
    array::from_fn(|bowl| side[bowl].min(CLIPS[bowl] - 1))
}
