//! `referee serve`: playing and studying games in a browser.
//!
//! ```text
//! page ── guard ── routes ── lobby ── room (a game) ─┬─ driver thread: engines and programs
//!                                                    └─ the one analyst thread
//! ```

mod action;
mod address;
mod analyst;
mod clock;
mod connections;
mod driver;
mod guard;
mod lobby;
mod nodes;
mod players;
mod questions;
mod room;
mod routes;
mod scoresheet;
mod server;
mod setup;
mod shared;
mod store;
mod view;

pub(crate) use address::PublicUrl;
pub(crate) use server::{Config, Server};
