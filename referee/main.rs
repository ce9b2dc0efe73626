//! Runs games, tournaments and tuning between Kalah players.

mod analysis;
mod check;
mod commands;
mod game;
mod process;
mod report;
mod seat;
mod stats;
mod submission;
mod support;
mod terminal;
mod tournament;
mod tune;
mod web;

fn main() -> std::process::ExitCode {
    commands::main()
}
