//! The process list by `/proc`; see proc(5). A process may vanish between any two reads, and then counts for nothing.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Read},
    path::Path,
    sync::LazyLock,
    time::Duration,
};

use nix::unistd::{SysconfVar, sysconf};
use procfs_core::{FromRead, process::Stat};

use super::{READ_CALLS, member::Member, posix, share_memory};
use crate::process::status::Activity;

static OWN_PID: LazyLock<i32> = LazyLock::new(|| std::process::id() as i32);
/// Kernels built without `CONFIG_PROC_CHILDREN` leave no way but to read every process.
static LISTS_CHILDREN: LazyLock<bool> =
    LazyLock::new(|| Path::new(&children_file(*OWN_PID, *OWN_PID)).exists());

/// Finding the members that share an address space takes a call for each pair, so only this many are compared.
const MOST_COMPARED: usize = 64;

/// Whether `/proc` is there, and numbers processes as this one does.
pub(super) fn is_mounted() -> bool {
    fs::read_link("/proc/self").is_ok_and(|own| own == OWN_PID.to_string())
}

fn children_file(pid: i32, thread: i32) -> String {
    format!("/proc/{pid}/task/{thread}/children")
}

/// Reads in large steps: these files have no size to go by, and each call composes them anew.
fn read(path: &str) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(4096);
    File::open(path)?.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn numbered_entries(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn threads(pid: i32) -> Vec<i32> {
    numbered_entries(&format!("/proc/{pid}/task"))
}

fn pids(list: &str) -> Vec<i32> {
    list.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

fn time(ticks: u64) -> Duration {
    Duration::from_secs(ticks) / sysconf(SysconfVar::CLK_TCK).ok().flatten().unwrap_or(100) as u32
}

/// What all the cores have lost to interrupts and to a hypervisor since the machine started.
#[cfg(target_os = "linux")]
pub(super) fn stolen_time() -> Duration {
    let mut start = [0; 256];
    let read = File::open("/proc/stat").and_then(|mut file| file.read(&mut start)).unwrap_or(0);
    let text = String::from_utf8_lossy(&start[..read]);
    // cpu user nice system idle iowait irq softirq steal
    time(text.split_whitespace().skip(6).take(3).filter_map(|ticks| ticks.parse::<u64>().ok()).sum())
}

fn stat(folder: &str) -> Option<Stat> {
    Stat::from_read(read(&format!("{folder}/stat")).ok()?.as_bytes()).ok()
}

pub(super) fn members() -> io::Result<Vec<Member>> {
    if *LISTS_CHILDREN {
        let listed = |pid, thread| pids(&read(&children_file(pid, thread)).unwrap_or_default());
        let first = pids(&read(&children_file(*OWN_PID, *OWN_PID))?);
        return Ok(descend(first, |pid, stat| match stat.num_threads {
            1 => listed(pid, pid),
            _ => threads(pid).into_iter().flat_map(|thread| listed(pid, thread)).collect(),
        }));
    }
    let mut children = children_of_all();
    Ok(descend(children.remove(&OWN_PID).unwrap_or_default(), |pid, _| {
        children.remove(&pid).unwrap_or_default()
    }))
}

fn children_of_all() -> HashMap<i32, Vec<i32>> {
    let mut children: HashMap<i32, Vec<i32>> = HashMap::new();
    for pid in numbered_entries("/proc") {
        if let Some(stat) = stat(&format!("/proc/{pid}")) {
            children.entry(stat.ppid).or_default().push(pid);
        }
    }
    children
}

fn descend(mut waiting: Vec<i32>, mut children: impl FnMut(i32, &Stat) -> Vec<i32>) -> Vec<Member> {
    let (mut members, mut seen) = (Vec::new(), HashSet::new());
    while let Some(pid) = waiting.pop() {
        if let Some(stat) = seen.insert(pid).then(|| stat(&format!("/proc/{pid}"))).flatten() {
            let own_cpu = posix::process_cpu(pid).unwrap_or_else(|| time(stat.utime + stat.stime));
            let children_ticks = (stat.cutime + stat.cstime) as u64;
            members.push(Member {
                pid,
                parent: stat.ppid,
                cpu: own_cpu + time(children_ticks),
                threads: stat.num_threads as u64,
                is_jvm: stat.comm == "java",
                ignores_children: stat.sigignore >> (libc::SIGCHLD - 1) & 1 == 1,
                // Even a child that is too brief for a tick has page faults, unless the kernel counts none.
                waiting_mark: (stat.minflt > 0).then_some(stat.cminflt + children_ticks),
            });
            waiting.extend(children(pid, &stat));
        }
    }
    members
}

/// The members' own share of memory that no file backs. A figure within `limit` may be too high.
pub(super) fn memory(members: &[Member], limit: u64, exempt: u64) -> u64 {
    let total = |parts: Vec<[u64; 3]>| {
        let [private, swapped, shared] =
            [0, 1, 2].map(|kind| parts.iter().map(|part| part[kind]).sum::<u64>());
        private + swapped + shared.saturating_sub(exempt)
    };
    let whole = |member| sizes(member, "status", ["RssAnon:", "VmSwap:", "RssShmem:"]);
    let rough = total(members.iter().filter_map(whole).collect());
    if rough <= limit {
        return rough;
    }
    // Shares cost a walk of the page tables, so they are read only when they could matter.
    let is_counted_already = |at: usize| members[..at].iter().any(|m| share_memory(m.pid, members[at].pid));
    let share = |member| {
        sizes(member, "smaps_rollup", ["Pss_Anon:", "SwapPss:", "Pss_Shmem:"]).or_else(|| whole(member))
    };
    let distinct =
        members.iter().enumerate().filter(|&(at, _)| at > MOST_COMPARED || !is_counted_already(at));
    total(distinct.filter_map(|(_, member)| share(member)).collect())
}

fn sizes(member: &Member, file: &str, keys: [&str; 3]) -> Option<[u64; 3]> {
    let of_thread = |thread| {
        let text = read(&format!("/proc/{}/task/{thread}/{file}", member.pid)).ok()?;
        let kib = |key| {
            text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok())
        };
        let [private, swapped, shared]: [Option<u64>; 3] = keys.map(kib);
        Some([private? << 10, swapped? << 10, shared? << 10])
    };
    // A main thread that has exited shows no memory, though the others still hold it.
    of_thread(member.pid).or_else(|| threads(member.pid).into_iter().rev().take(2).find_map(of_thread))
}

pub(super) fn activity(pid: i32, input: u64) -> Activity {
    let of_thread = |thread| {
        let folder = format!("/proc/{pid}/task/{thread}");
        match stat(&folder).map(|stat| stat.state) {
            Some('R') => Activity::Runnable,
            Some('D') => Activity::OnDisk,
            Some('S') if reads_pipe(&folder, input).is_some() => Activity::Reading,
            _ => Activity::Asleep,
        }
    };
    threads(pid).into_iter().map(of_thread).max().unwrap_or_default()
}

fn reads_pipe(thread: &str, inode: u64) -> Option<()> {
    let call = read(&format!("{thread}/syscall")).ok()?;
    let mut words = call.split_whitespace();
    READ_CALLS.contains(&words.next()?.parse().ok()?).then_some(())?;
    let fd = u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?;
    (fs::read_link(format!("{thread}/fd/{fd}")).ok()?.to_str()? == format!("pipe:[{inode}]")).then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_forge_the_fields() {
        let text = "9 (a) R 1 (b) S 7 9 9 0 -1 0 0 0 0 0 100 100 200 100 20 0 3 0 0 0 0 0 0 0 0 0 0 0 0 65536 0 0 0 0";
        let stat = Stat::from_read(text.as_bytes()).unwrap();
        assert_eq!((stat.state, stat.ppid, stat.num_threads, stat.sigignore), ('S', 7, 3, 65536));
        assert_eq!((stat.utime + stat.stime, stat.cutime + stat.cstime), (200, 300));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn reading_every_process_finds_this_one() {
        let parent = std::os::unix::process::parent_id() as i32;
        assert!(children_of_all()[&parent].contains(&OWN_PID));
    }
}
