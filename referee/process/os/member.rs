//! One process of a program.

use std::time::Duration;

#[derive(Default)]
pub(crate) struct Member {
    pub pid: i32,
    pub parent: i32,
    /// Its own CPU, and that of the children which it has waited for.
    pub cpu: Duration,
    pub threads: u64,
    pub is_jvm: bool,
    /// Whether it ignores SIGCHLD, so that its children's CPU will be credited to nobody.
    pub ignores_children: bool,
    /// A count that grows whenever it waits for a child, where the system keeps one.
    pub waiting_mark: Option<u64>,
}
