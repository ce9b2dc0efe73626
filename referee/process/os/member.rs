//! One process of a program.

use std::time::Duration;

pub(crate) struct Member {
    pub pid: i32,
    /// Its own CPU, and that of the children which it has waited for.
    pub cpu: Duration,
    pub threads: u64,
    /// Whether its parent ignores SIGCHLD, so that its CPU will be credited to nobody.
    pub unwaited: bool,
}
