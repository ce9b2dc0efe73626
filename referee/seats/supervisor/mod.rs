//! The small process that stands between the referee and one program. It adopts the program's orphans, meters
//! them all, keeps their stderr, and kills them when it is told to or when the referee's socket closes.

mod launch;
mod log;
mod tree;

use std::{
    env,
    fs::File,
    io::{self, Read},
    os::{fd::AsFd, unix::net::UnixStream},
    process::ExitCode,
    time::{Duration, Instant},
};

use launch::{Pipes, Workplace};
use log::Log;
use tree::Tree;

use super::{
    os,
    parcel::Parcel,
    wire::{Channel, Job, Look, Order, Place, Report},
};

/// Unlike the referee's name, so that `killall -9 referee` leaves the supervisors to clean up.
pub const NAME: &str = "kalah-seat";
pub const ARGUMENT: &str = "--supervise-seat";
const FAREWELL_BYTES: usize = 200;

/// Serves as a supervisor, if that is what this process was started for.
pub fn supervise_if_asked() -> Option<ExitCode> {
    if env::args_os().nth(1)? != ARGUMENT {
        return None;
    }
    os::close_inherited();
    os::set_name(NAME);
    let channel = Channel(io::stdin().as_fd().try_clone_to_owned().ok()?.into());
    Some(match serve(&channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = channel.send(&Report::Failed(error.to_string()), &[]);
            ExitCode::FAILURE
        }
    })
}

fn serve(channel: &Channel) -> io::Result<()> {
    let child_ended = os::hear_only_children()?;
    let (job, mut descriptors): (Job, _) = channel.receive()?;
    let workplace = Workplace::prepare(&job, channel)?;
    let mut tree = Tree::new(&job, workplace.bytes_in_memory)?;
    let (pipes, streams) = Pipes::new(job.is_build)?;
    match workplace.start(&job, streams) {
        Ok(pid) => {
            tree.plant(pid);
            let descriptors: Vec<_> = pipes.far_ends().into_iter().chain(tree.clock()).collect();
            channel.send(&Report::Started { pid, meter: tree.meter() }, &descriptors)?;
        }
        Err(why) => return channel.send(&Report::CannotStart(why), &[]),
    }
    let log = Log::new(descriptors.pop().map(File::from), job.log_bytes);
    Supervisor { channel, child_ended, tree, pipes, log, farewell: Vec::new() }.run()?;
    if let Some(folder) = job.folder.filter(|_| job.is_build && job.place == Place::Sandbox) {
        let built = Parcel::of_folder(&folder, &[]);
        channel.send(&built.as_ref().err(), &[])?;
        built.map_or(Ok(()), |parcel| parcel.send(channel))?;
    }
    Ok(())
}

struct Supervisor<'a> {
    channel: &'a Channel,
    child_ended: UnixStream,
    tree: Tree,
    pipes: Pipes,
    log: Log,
    farewell: Vec<u8>,
}

impl Supervisor<'_> {
    fn run(mut self) -> io::Result<()> {
        let outcome = self.watch().and_then(|grace| self.see_out(grace));
        self.tree.kill();
        self.drain_stderr();
        self.log.close();
        outcome?;
        self.drain_stdout();
        self.channel.send(&Report::Finished { cpu: self.tree.cpu(), farewell: self.farewell }, &[])
    }

    /// Serves until the order to finish, and gives its grace.
    fn watch(&mut self) -> io::Result<Duration> {
        let mut next_check = Instant::now() + self.tree.check_interval();
        loop {
            let sources = [Some(self.channel.0.as_fd()), Some(self.child_ended.as_fd()), self.pipes.stderr()];
            let [order, ended, stderr] =
                os::readable(sources, next_check.saturating_duration_since(Instant::now()))?;
            if stderr {
                self.drain_stderr();
            }
            if ended {
                self.reap()?;
            }
            if Instant::now() >= next_check {
                self.check(true)?;
                next_check = Instant::now() + self.tree.check_interval();
            }
            if order {
                let (order, _) = self.channel.receive()?;
                self.check(false)?;
                let answer = match order {
                    Order::Finish { grace } => return Ok(grace),
                    Order::ReadCpu => Report::Cpu(self.tree.cpu()),
                    Order::Look => Report::Look(self.look()?),
                };
                self.channel.send(&answer, &[])?;
            }
        }
    }

    fn look(&mut self) -> io::Result<Look> {
        self.drain_stderr();
        let activity = self.tree.activity(self.pipes.input_inode())?;
        Ok(Look { cpu: self.tree.cpu(), activity, stderr: self.log.last_lines() })
    }

    fn check(&mut self, memory_too: bool) -> io::Result<()> {
        if let Some(breach) = self.tree.check(memory_too)? {
            self.channel.send(&Report::Breach(breach), &[])?;
            self.tree.kill();
        }
        Ok(())
    }

    fn reap(&mut self) -> io::Result<()> {
        let _ = self.child_ended.read(&mut [0; 256]);
        self.tree.reap().map_or(Ok(()), |ending| self.channel.send(&Report::Ended(ending), &[]))
    }

    /// Lets the program finish its files, off the meter.
    fn see_out(&mut self, grace: Duration) -> io::Result<()> {
        self.pipes.end_input();
        let (began, mut checked) = (Instant::now(), Instant::now());
        self.reap()?;
        while !self.tree.is_gone() && began.elapsed() < grace {
            let (socket, ended) = (self.channel.0.as_fd(), self.child_ended.as_fd());
            let sources = [Some(socket), Some(ended), self.pipes.stderr(), self.pipes.stdout()];
            let [hung_up, ..] = os::readable(sources, self.tree.check_interval())?;
            self.drain_stderr();
            self.drain_stdout();
            self.reap()?;
            if checked.elapsed() >= self.tree.check_interval() {
                checked = Instant::now();
                if self.tree.is_too_big()? {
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
        launch::drain(&mut self.pipes.stderr, |bytes| self.log.push(bytes));
    }

    fn drain_stdout(&mut self) {
        launch::drain(&mut self.pipes.stdout, |bytes| {
            self.farewell.extend(bytes.iter().take(FAREWELL_BYTES - self.farewell.len()));
        });
    }
}
