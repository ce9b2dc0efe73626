//! Kalah: its rules, a solver and a player.
//!
//! # Playing moves
//!
//! A [`Position`] is the stones in each place, and the side to move. Places are numbered from MIN's first bowl:
//!
//! ```text
//!     12 11 10  9  8  7        MAX: bowls 7 to 12, kalah 13
//! 13                     6
//!      0  1  2  3  4  5        MIN: bowls 0 to 5, kalah 6; moves first
//! ```
//!
//! A move is the number of a bowl. Courses differ on captures, so playing one names the [`Capture`] rule.
//!
//! ```
//! use kalah::{Capture, IllegalMove, Position, Side};
//!
//! let start = Position::start(6, 4)?;
//! assert_eq!(start.legal_moves(), [0, 1, 2, 3, 4, 5]);
//!
//! // The last stone falls in MIN's kalah, so MIN moves again.
//! let after = start.play(2, Capture::Empty)?;
//! assert_eq!((after.mover(), after.kalah(Side::Min)), (Side::Min, 1));
//! assert_eq!(after.play(2, Capture::Empty), Err(IllegalMove::Empty(2)));
//!
//! assert_eq!(after, "4 4 0 5 5 5 1 4 4 4 4 4 4 0 MIN".parse()?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `parse` reads only what `to_string` writes. For text that a person typed, use [`input`].
//!
//! # Solving
//!
//! A [`Solver`] finds a position's value: the mover's final margin under perfect play. [`Settings`] say what it
//! may use, and a [`Query`] what is wanted.
//!
//! ```
//! use kalah::{Capture, Position, Query, Settings, Solver};
//!
//! let mut settings = Settings::default();
//! settings.capture = Capture::Opposite;
//! let mut query = Query::default();
//! query.all_moves = true;
//!
//! let solution = Solver::new(&settings)?.try_solve(&Position::start(4, 3)?, &query)?;
//! assert!(solution.worth.is_exact());
//! assert_eq!((solution.worth.value, solution.moves.len()), (6, 4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A big board can take hours, or for ever. With a [`Query::budget`] the answer is an estimate between proven bounds.
//! [`Solver::solve_many`] shares a list of positions out among threads.
//!
//! # Playing a game
//!
//! A [`Player`] chooses one side's moves within a budget of CPU for the game. An [`Opponent`] is a built-in
//! player of a fixed strength.
//!
//! ```
//! use kalah::{Opponent, Player, Position, Settings, Side, Style};
//!
//! let (mut position, mut settings) = (Position::start(4, 3)?, Settings::default());
//! settings.style = Style::Perfect;
//! let mut players = [Player::new(&settings, &position)?, Opponent::Level(3).player(settings.capture, 1)];
//! while !position.is_over() {
//!     let mover = position.mover();
//!     let bowl = players[mover.index()].choose(&position)?.bowl;
//!     players[mover.other().index()].observe(&position, bowl);
//!     position = position.play(bowl, settings.capture)?;
//! }
//! assert!(position.margin(Side::Min) >= 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To talk to another program, see [`protocol`].

#![deny(missing_docs)]

mod board;
mod book;
mod engine;
mod eval;
pub mod input;
mod opponent;
pub mod protocol;
mod rules;
mod search;
pub mod support;
mod system;
mod tables;
mod train;

pub use board::perft;
pub use engine::{
    Choice, EngineError, Opponent, Outcome, Player, Query, Settings, Solution, Solver, Style, VectorLevel,
    Worth, precompute,
};
pub use eval::Evaluation;
pub use rules::{
    Capture, Change, IllegalMove, MAX_BOWLS, MAX_STONES, ParseError, Position, PositionError, Side, Step,
};
pub use search::{
    depth_limited::Algorithm,
    proof::{CheckpointError, Progress},
    time_manager::Pace,
};
pub use tables::TableError;
