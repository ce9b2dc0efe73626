//! Plays Kalah over stdin and stdout, and solves positions.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
