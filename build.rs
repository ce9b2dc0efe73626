//! Works out the table of `src/search/turn_bound/`, which would cost each run of the player several milliseconds.
//! It also sets `cfg(optimised)`.

use std::{array, env, fs, io, path::Path};

#[path = "src/search/turn_bound/shape.rs"]
mod shape;

use shape::{ANY_TURN, BOWLS, CLIPS, ROW_COUNT, SIDES};

/// The counts of the last six bowls, nearest the kalah last.
type Side = [u8; BOWLS];
type Row = [u8; size_of::<u64>()];

/// What a stone in each bowl adds to a side's index.
const STRIDES: [usize; BOWLS] = [1, 8, 56, 336, 1680, 6720];

fn main() -> io::Result<()> {
    // A change to this script or its module still runs it again.
    println!("cargo::rerun-if-changed=build.rs");
    // Without optimisation each inlined call adds to its caller's frame, and a deep search would overflow the stack.
    // So the big functions that searches call are inlined only under this flag.
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
    let mut builder =
        Builder { rows: vec![None; SIDES], waiting: vec![None; SIDES], moving: vec![None; SIDES] };
    let mut rows: Vec<u64> =
        (0..SIDES).map(|index| u64::from_le_bytes(builder.row(side_at(index)))).collect();
    rows.resize(ROW_COUNT, 0);
    let folder = env::var_os("OUT_DIR").expect("Cargo names the folder");
    fs::write(Path::new(&folder).join("turn_bound_rows.rs"), format!("{rows:?}"))
}

fn side_at(index: usize) -> Side {
    array::from_fn(|bowl| (index / STRIDES[bowl] % usize::from(CLIPS[bowl] + 1)) as u8)
}

fn index_of(side: Side) -> usize {
    (0..BOWLS).map(|bowl| usize::from(side[bowl].min(CLIPS[bowl])) * STRIDES[bowl]).sum()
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
