//! Runs games, tournaments and tuning between Kalah players.

mod check;
mod cli;
mod game;
mod record;
mod report;
mod review;
mod seats;
mod stats;
mod terminal;
mod text;
mod tournament;
mod tune;
mod usage;
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
