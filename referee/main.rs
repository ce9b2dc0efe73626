//! Runs games, tournaments and tuning between Kalah players.

mod analysis;
mod build;
mod check;
mod commands;
mod entry;
mod game;
mod player;
mod process;
mod report;
mod session;
mod stats;
mod support;
mod terminal;
mod tournament;
mod tune;
mod web;

fn main() -> std::process::ExitCode {
    commands::main()
}
