//! Tells the user's faults, which exit with 2, from all others, which exit with 1.

use std::{fmt, io::Write, process::ExitCode};

/// A wrong call, an unreadable input or a player that cannot be started. It works as an error or as an
/// `anyhow` context: `bail!(Usage::new("…"))`, `.context(Usage::new("…"))`.
#[derive(Debug)]
pub struct Usage(String);

impl Usage {
    /// The message is shown as it is.
    pub fn new(message: impl Into<String>) -> Usage {
        Usage(message.into())
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Reports a failure on stderr, in one line.
pub fn exit_code(program: &str, outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "{program}: {error:#}");
    ExitCode::from(if error.downcast_ref::<Usage>().is_some() { 2 } else { 1 })
}
