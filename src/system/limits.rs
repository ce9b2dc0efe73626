//! How much memory the machine lets this process have.

use std::fs;

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};

use super::cgroup;

pub(crate) const MIB: usize = 1 << 20;

/// Free memory in bytes, within this process's control group if that is tighter. Linux only.
pub(crate) fn free_memory() -> Option<usize> {
    let free = kibibytes("/proc/meminfo", "MemAvailable:")?;
    Some(cgroup::memory_left().map_or(free, |left| left.min(free)))
}

/// The bytes that this process may still take, if any limit is set. Threads' stacks are mapped but hardly used,
/// so they count only against the limits on mapping.
pub(crate) fn memory_allowed(stack_bytes: usize) -> Option<usize> {
    let mappable = address_space_left().map(|left| left.saturating_sub(stack_bytes));
    mappable.into_iter().chain(cgroup::memory_left()).min()
}

/// The bytes that `ulimit -v` and `ulimit -d` still allow to be mapped, if either is set.
fn address_space_left() -> Option<usize> {
    const ASSUMED_IN_USE: usize = 32 * MIB;
    let left = |resource, field| {
        let (limit, _) = getrlimit(resource).ok().filter(|&(soft, _)| soft != RLIM_INFINITY)?;
        let limit = usize::try_from(limit).ok()?;
        Some(limit.saturating_sub(kibibytes("/proc/self/status", field).unwrap_or(ASSUMED_IN_USE)))
    };
    [left(Resource::RLIMIT_AS, "VmSize:"), left(Resource::RLIMIT_DATA, "VmData:")].into_iter().flatten().min()
}

fn kibibytes(path: &str, field: &str) -> Option<usize> {
    let text = fs::read_to_string(path).ok()?;
    let amount = text.lines().find_map(|line| line.strip_prefix(field))?;
    amount.trim().strip_suffix(" kB")?.parse::<usize>().ok()?.checked_mul(1024)
}
