//! Lists all that a supervisor has started: by `/proc` (see proc(5)), or else by `ps`. A process may vanish between
//! any two reads, and then counts for nothing.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Read},
    path::Path,
    process::{Command, Stdio},
    sync::LazyLock,
    time::Duration,
};

use nix::unistd::{SysconfVar, sysconf};
use procfs_core::{FromRead, process::Stat};

use super::{os, wire::Activity};

/// One process of a program.
#[derive(Default)]
pub(super) struct Member {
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

#[derive(Clone, Copy)]
pub(super) enum ProcessList {
    Proc,
    /// The members of a process group, and their descendants.
    Ps {
        group: Option<i32>,
    },
}

impl ProcessList {
    /// The list by `/proc`, where there is one.
    pub(super) fn by_proc() -> Option<ProcessList> {
        (cfg!(target_os = "linux") && is_mounted()).then_some(ProcessList::Proc)
    }

    /// Parents come before their children, so that CPU which passes from one to the other never counts twice.
    pub(super) fn members(self) -> io::Result<Vec<Member>> {
        match self {
            ProcessList::Proc => members(),
            ProcessList::Ps { group } => Ok(ps_rows(group)?.iter().map(Row::member).collect()),
        }
    }

    /// The members' memory in bytes, if it is above `limit`. The first `exempt` bytes of shared memory are free.
    pub(super) fn memory_above(self, members: &[Member], limit: u64, exempt: u64) -> io::Result<Option<u64>> {
        let bytes = match self {
            ProcessList::Proc => memory(members, limit, exempt),
            ProcessList::Ps { group } => ps_rows(group)?.iter().map(|row| row.resident).sum(),
        };
        Ok(Some(bytes).filter(|&bytes| bytes > limit))
    }

    /// What the members are doing, given the inode of the pipe that is their input.
    pub(super) fn activity(self, members: &[Member], input: u64) -> io::Result<Activity> {
        let most = match self {
            ProcessList::Proc => members.iter().map(|member| activity(member.pid, input)).max(),
            ProcessList::Ps { group } => ps_rows(group)?.iter().map(|row| row.activity).max(),
        };
        Ok(most.unwrap_or_default())
    }
}

static OWN_PID: LazyLock<i32> = LazyLock::new(|| std::process::id() as i32);
/// Kernels built without `CONFIG_PROC_CHILDREN` leave no way but to read every process.
static LISTS_CHILDREN: LazyLock<bool> =
    LazyLock::new(|| Path::new(&children_file(*OWN_PID, *OWN_PID)).exists());

/// Finding the members that share an address space takes a call for each pair, so only this many are compared.
const MOST_COMPARED: usize = 64;

/// Whether `/proc` is there, and numbers processes as this one does.
fn is_mounted() -> bool {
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

fn members() -> io::Result<Vec<Member>> {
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
            let own_cpu = os::process_cpu(pid).unwrap_or_else(|| time(stat.utime + stat.stime));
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
fn memory(members: &[Member], limit: u64, exempt: u64) -> u64 {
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
    let is_counted_already =
        |at: usize| members[..at].iter().any(|m| os::share_memory(m.pid, members[at].pid));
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

fn activity(pid: i32, input: u64) -> Activity {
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
    os::READ_CALLS.contains(&words.next()?.parse().ok()?).then_some(())?;
    let fd = u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?;
    (fs::read_link(format!("{thread}/fd/{fd}")).ok()?.to_str()? == format!("pipe:[{inode}]")).then_some(())
}

/// A line of `ps`.
struct Row {
    pid: i32,
    parent: i32,
    group: i32,
    cpu: Duration,
    resident: u64,
    activity: Activity,
}

impl Row {
    fn parse(line: &str) -> Option<Row> {
        let [pid, parent, group, kib, time, state] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Row {
            pid: pid.parse().ok()?,
            parent: parent.parse().ok()?,
            group: group.parse().ok()?,
            cpu: parse_time(time)?,
            resident: kib.parse::<u64>().ok()? << 10,
            activity: match state.chars().next()? {
                'R' => Activity::Runnable,
                'D' | 'U' => Activity::OnDisk,
                _ => Activity::Asleep,
            },
        })
    }

    fn member(&self) -> Member {
        Member {
            pid: self.pid,
            cpu: os::process_cpu(self.pid).unwrap_or(self.cpu),
            threads: 1,
            ..Member::default()
        }
    }
}

/// Reads `[days-][hours:]minutes:seconds[.fraction]`.
fn parse_time(text: &str) -> Option<Duration> {
    let units = text.rsplit([':', '-']).zip([1.0, 60.0, 3600.0, 86400.0]);
    let seconds = units.map(|(count, unit)| Some(count.parse::<f64>().ok()? * unit)).sum::<Option<f64>>()?;
    Duration::try_from_secs_f64(seconds).ok()
}

/// This process's children, the members of `group`, and the descendants of both.
fn ps_rows(group: Option<i32>) -> io::Result<Vec<Row>> {
    let mut command = Command::new("ps");
    command
        .arg("-A")
        .args(["pid=", "ppid=", "pgid=", "rss=", "time=", "state="].iter().flat_map(|key| ["-o", key]));
    let ps = command.env("LC_ALL", "C").stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
    let ps = ps.map_err(|error| io::Error::other(format!("cannot run ps: {error}")))?;
    let (own, lister) = (std::process::id() as i32, ps.id() as i32);
    let listing = String::from_utf8_lossy(&ps.wait_with_output()?.stdout).into_owned();
    let all: Vec<Row> = listing.lines().filter_map(Row::parse).filter(|row| row.pid != lister).collect();
    if all.is_empty() {
        return Err(io::Error::other("ps listed no process"));
    }
    let (mut ours, mut others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|row| row.parent == own || Some(row.group) == group);
    let mut next = 0;
    while let Some(parent) = ours.get(next).map(|row| row.pid) {
        ours.extend(others.extract_if(.., |row| row.parent == parent));
        next += 1;
    }
    Ok(ours)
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

    #[test]
    fn rows_of_macos_and_linux_are_read() {
        let mac = Row::parse("  501     1   501   2048  61:02.25 R+").unwrap();
        assert_eq!(
            (mac.cpu.as_secs_f64(), mac.resident, mac.activity),
            (3662.25, 2 << 20, Activity::Runnable)
        );
        assert_eq!(Row::parse("7 1 7 4 1-01:00:05 S").unwrap().cpu.as_secs(), 90_005);
        assert!(Row::parse("ps: no such option").is_none());
    }
}
