//! How much memory the machine lets this process have. The kernel kills one that passes its control group's limit.

use std::{fs, path::Path};

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};

pub(crate) const MIB: usize = 1 << 20;

/// Free memory in bytes, within this process's control group if that is tighter. Linux only.
pub(crate) fn free_memory() -> Option<usize> {
    let free = kibibytes("/proc/meminfo", "MemAvailable:")?;
    Some(cgroup_memory_left().map_or(free, |left| left.min(free)))
}

/// The bytes that this process may still take, if any limit is set. Threads' stacks are mapped but hardly used,
/// so they count only against the limits on mapping.
pub(crate) fn memory_allowed(stack_bytes: usize) -> Option<usize> {
    let mappable = address_space_left().map(|left| left.saturating_sub(stack_bytes));
    mappable.into_iter().chain(cgroup_memory_left()).min()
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

/// The files of one version of control groups, as the kernel's admin guide names them.
struct Version {
    /// What `/proc/self/cgroup` lists for the hierarchy, which is also its folder under `/sys/fs/cgroup`.
    controller: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The rows of `memory.stat` for cached files, which count as used but are given up on demand.
    cache: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        controller: "memory",
        limit: "memory.limit_in_bytes",
        usage: "memory.usage_in_bytes",
        cache: ["total_active_file", "total_inactive_file"],
    },
    Version {
        controller: "",
        limit: "memory.max",
        usage: "memory.current",
        cache: ["active_file", "inactive_file"],
    },
];
/// Version 1 writes "no limit" as a number just below 2^63.
const UNLIMITED: u64 = 1 << 62;

/// In bytes; none if no group has a limit.
fn cgroup_memory_left() -> Option<usize> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    least_left(Path::new("/sys/fs/cgroup"), &groups)?.try_into().ok()
}

/// Every ancestor's limit binds too. In a container the process's own path may not exist, and the root of the
/// mount is then its group.
fn least_left(mount: &Path, groups: &str) -> Option<u64> {
    let in_hierarchy = |version: &Version| {
        let own = groups.lines().find_map(|line| line.split_once(&format!(":{}:/", version.controller)))?.1;
        let root = mount.join(version.controller);
        Path::new(own).ancestors().filter_map(|group| left_in(&root.join(group), version)).min()
    };
    VERSIONS.iter().filter_map(in_hierarchy).min()
}

fn left_in(group: &Path, version: &Version) -> Option<u64> {
    let read = |file| fs::read_to_string(group.join(file)).unwrap_or_default();
    let limit = read(version.limit).trim().parse().ok().filter(|&limit: &u64| limit < UNLIMITED)?;
    let usage: u64 = read(version.usage).trim().parse().unwrap_or(0);
    let statistics = read("memory.stat");
    let rows = statistics.lines().filter_map(|line| line.split_once(' '));
    let cache = rows
        .filter(|(name, _)| version.cache.contains(name))
        .filter_map(|(_, bytes)| bytes.parse::<u64>().ok());
    Some(limit.saturating_sub(usage.saturating_sub(cache.sum())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(groups: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        least_left(mount.path(), groups)
    }

    #[test]
    fn the_tightest_ancestor_counts_less_what_it_cannot_give_up() {
        let files = [
            ("job/step/memory.max", "max"),
            ("job/memory.max", "1000"),
            ("job/memory.current", "700"),
            ("job/memory.stat", "anon 400\nactive_file 100\ninactive_file 200"),
            ("memory.max", "800"),
        ];
        assert_eq!(left("0::/job/step\n", &files), Some(600));
        assert_eq!(left("0::/job/step\n", &files[..1]), None);
    }

    #[test]
    fn version_1_is_heeded_also_where_the_mount_is_the_group() {
        let files = [
            ("memory/memory.limit_in_bytes", "1000"),
            ("memory/memory.usage_in_bytes", "500"),
            ("memory/memory.stat", "inactive_file 7\ntotal_inactive_file 200"),
        ];
        assert_eq!(left("5:cpu:/other\n4:memory:/docker/abc\n0::/\n", &files), Some(700));
        assert_eq!(left("4:memory:/\n", &[("memory/memory.limit_in_bytes", "9223372036854771712")]), None);
    }
}
