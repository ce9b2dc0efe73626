//! Runs games, tournaments and tuning between Kalah players.

mod check;
mod cli;
#[path = "../src/cli/encoding.rs"]
mod encoding;
mod game;
#[path = "../src/cli/manual.rs"]
mod manual;
mod record;
mod report;
mod review;
mod seats;
mod stats;
mod terminal;
mod text;
mod tournament;
mod tune;
#[path = "../src/cli/usage.rs"]
mod usage;
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
