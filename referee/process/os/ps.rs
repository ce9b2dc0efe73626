//! The process list by `ps`, for systems without `/proc`.

use std::{
    io,
    process::{Command, Stdio},
    time::Duration,
};

use super::{member::Member, posix};
use crate::process::status::Activity;

pub(super) struct Row {
    pid: i32,
    parent: i32,
    group: i32,
    cpu: Duration,
    pub resident: u64,
    pub activity: Activity,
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

    pub(super) fn member(&self) -> Member {
        Member {
            pid: self.pid,
            cpu: posix::process_cpu(self.pid).unwrap_or(self.cpu),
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
pub(super) fn rows(group: Option<i32>) -> io::Result<Vec<Row>> {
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
