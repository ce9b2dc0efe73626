//! The watch over a running program: it answers the referee's orders, and sees the program out.

use std::{
    io,
    os::fd::AsFd,
    time::{Duration, Instant},
};

use nix::sys::signal::Signal;

use super::{
    limits::LimitCheck,
    log::Log,
    pipes::{self, Pipes},
    tree::Tree,
};
use crate::process::{
    os,
    status::{Look, Summary},
    wire::{Channel, Order, Report},
};

const FAREWELL_BYTES: usize = 200;

pub(super) struct Supervisor<'a> {
    channel: &'a Channel,
    tree: Tree,
    limits: LimitCheck<'a>,
    is_held: bool,
    pipes: Pipes,
    log: Log,
    farewell: Vec<u8>,
}

impl<'a> Supervisor<'a> {
    pub(super) fn new(
        channel: &'a Channel,
        tree: Tree,
        limits: LimitCheck<'a>,
        pipes: Pipes,
        log: Log,
    ) -> Self {
        Supervisor { channel, tree, limits, pipes, log, is_held: false, farewell: Vec::new() }
    }

    /// Returns when nothing of the program is left.
    pub(super) fn run(mut self) -> io::Result<()> {
        let outcome = self.watch().and_then(|grace| self.see_out(grace));
        self.tree.kill();
        self.drain_stderr();
        self.log.close();
        outcome?;
        self.drain_stdout();
        let summary = Summary {
            has_unmetered_cpu: self.tree.cpu.has_missed_some(),
            peak_mib: self.tree.peak_mib,
            peak_tasks: self.tree.peak_tasks,
            disk_was_full: self.limits.disk_was_full,
        };
        self.channel
            .send(&Report::Finished { cpu: self.tree.cpu.total, farewell: self.farewell, summary }, &[])
    }

    /// Serves until the order to finish, and gives its grace.
    fn watch(&mut self) -> io::Result<Duration> {
        let mut next_check = Instant::now() + self.limits.interval(&self.tree);
        loop {
            let sources = [Some(self.channel.0.as_fd()), self.pipes.stderr()];
            let [order, stderr] =
                os::readable_or_child_ended(sources, next_check.saturating_duration_since(Instant::now()))?;
            if stderr {
                self.drain_stderr();
            }
            self.reap()?;
            if Instant::now() >= next_check {
                self.check(true)?;
                // A child that was being born may have missed the signal.
                self.hold(self.is_held);
                next_check = Instant::now() + self.limits.interval(&self.tree);
            }
            if order {
                let (order, _) = self.channel.receive()?;
                self.check(false)?;
                let answer = match order {
                    Order::Finish { grace } => return Ok(grace),
                    Order::Hold(is_held) => {
                        self.hold(is_held);
                        continue;
                    }
                    Order::ReadCpu => Report::Cpu(self.tree.cpu.total),
                    Order::Look => Report::Look(self.look()?),
                };
                self.channel.send(&answer, &[])?;
            }
        }
    }

    fn look(&mut self) -> io::Result<Look> {
        self.drain_stderr();
        let activity = self.tree.activity(self.pipes.input_inode())?;
        Ok(Look { cpu: self.tree.cpu.total, activity, stderr: self.log.last_lines() })
    }

    /// Kills the program if it has passed a limit. Only a `thorough` check looks at its size.
    fn check(&mut self, thorough: bool) -> io::Result<()> {
        if self.tree.is_killed {
            return Ok(());
        }
        self.tree.refresh()?;
        let mut breach = self.limits.cpu(&mut self.tree)?.or_else(|| self.limits.disk());
        if thorough && breach.is_none() {
            self.tree.cpu.look_for_escapes(&self.tree.members);
            breach = self.limits.size(&self.tree)?;
        }
        if let Some(breach) = breach {
            self.channel.send(&Report::Breach(breach), &[])?;
            self.tree.kill();
        }
        Ok(())
    }

    fn hold(&mut self, is_held: bool) {
        if std::mem::replace(&mut self.is_held, is_held) || is_held {
            self.tree.signal(if is_held { Signal::SIGSTOP } else { Signal::SIGCONT });
        }
    }

    fn reap(&mut self) -> io::Result<()> {
        self.tree.reap().map_or(Ok(()), |ending| self.channel.send(&Report::Ended(ending), &[]))
    }

    /// Lets the program finish its files, off the meter.
    fn see_out(&mut self, grace: Duration) -> io::Result<()> {
        self.hold(false);
        self.pipes.end_input();
        let (began, mut checked) = (Instant::now(), Instant::now());
        self.reap()?;
        while !self.tree.is_gone() && began.elapsed() < grace {
            let sources = [Some(self.channel.0.as_fd()), self.pipes.stderr(), self.pipes.stdout()];
            let [hung_up, ..] = os::readable_or_child_ended(sources, self.limits.interval(&self.tree))?;
            self.drain_stderr();
            self.drain_stdout();
            self.reap()?;
            if checked.elapsed() >= self.limits.interval(&self.tree) {
                checked = Instant::now();
                self.tree.refresh()?;
                if self.limits.size(&self.tree)?.is_some() {
                    break;
                }
            }
            if hung_up {
                break;
            }
        }
        Ok(())
    }

    fn drain_stderr(&mut self) {
        pipes::drain(&mut self.pipes.stderr, |bytes| self.log.push(bytes));
    }

    fn drain_stdout(&mut self) {
        pipes::drain(&mut self.pipes.stdout, |bytes| {
            self.farewell.extend(bytes.iter().take(FAREWELL_BYTES - self.farewell.len()));
        });
    }
}
