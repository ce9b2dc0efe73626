//! A supervisor's life: it takes one job, answers the referee's orders, and sees the program out.

use std::{
    env,
    fs::File,
    io,
    net::{Ipv4Addr, TcpListener},
    os::fd::AsFd,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::{
    log::Log,
    pipes::{self, Pipes},
    tree::Tree,
    workspace::Installation,
};
use crate::process::{
    error::{Blame, StartError},
    files::{self, FileList},
    job::{Job, MOST_TASKS, Workspace},
    os,
    status::Look,
    wire::{Channel, Order, Report},
};

/// Unlike the referee's name, so that `killall -9 referee` and `pkill -9 -f referee` leave the supervisors to clean up.
pub(in crate::process) const NAME: &str = "kalah-seat";
pub(in crate::process) const ARGUMENT: &str = "--supervise-seat";
const FAREWELL_BYTES: usize = 200;

/// Serves as a supervisor if that is what this program was started for, and says whether it was.
/// Its stdin is then the referee's socket.
pub(crate) fn supervise_if_asked() -> bool {
    if env::args_os().nth(1).is_none_or(|argument| argument != ARGUMENT) {
        return false;
    }
    os::close_inherited();
    os::set_name(NAME);
    if let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() {
        let channel = Channel(socket.into());
        if let Err(error) = serve(&channel) {
            let report = match error.downcast_ref::<StartError>() {
                Some(error) if error.blame() != Blame::Machine => Report::CannotStart(error.clone()),
                _ => Report::Failed(format!("{error:#}")),
            };
            let _ = channel.send(&report, &[]);
        }
    }
    true
}

fn serve(channel: &Channel) -> Result<()> {
    os::hear_only_children()?;
    let (mut job, mut descriptors): (Job, _) = channel.receive()?;
    let is_sandboxed = job.workspace == Workspace::Sandbox;
    let installation = Installation::prepare(&job, channel)?;
    let mut tree = Tree::new(&job, if is_sandboxed { installation.bytes } else { 0 })?;
    let listener = listen(&mut job).context("cannot listen on 127.0.0.1")?;
    let (pipes, streams) = Pipes::new(job.is_build || listener.is_some()).context("cannot make a pipe")?;
    if is_sandboxed {
        os::cap_tasks(MOST_TASKS)?;
    }
    let pid = installation.start(&job, streams, |pid| {
        tree.plant(pid);
        if is_sandboxed { os::forbid_inspection() } else { Ok(()) }
    })?;
    let far_ends: Vec<_> = pipes.far_ends().into_iter().chain(listener.as_ref().map(AsFd::as_fd)).collect();
    channel.send(&Report::Started { pid, meter: tree.meter() }, &far_ends)?;
    drop(listener);
    let log = Log::new(descriptors.pop().map(File::from), job.log_bytes);
    match (Supervisor { channel, tree, pipes, log, farewell: Vec::new() }).run() {
        // The start needed more, so the program has lowered this limit, as it can even in the sandbox. To end without a
        // report costs it the game, where a reported failure would stop a whole tournament.
        Err(error) if os::is_own_limit(&error) => return Ok(()),
        outcome => outcome?,
    }
    if let Some(folder) = job.folder.filter(|_| job.is_build && is_sandboxed) {
        // A link in the folder's place could lead anywhere.
        let built = FileList::default().with(&folder, |_, _| false).ok().filter(|_| !folder.is_symlink());
        channel.send(&built.is_some(), &[])?;
        built.map_or(Ok(()), |built| files::send(&built, channel))?;
    }
    Ok(())
}

/// Listens at a free port if the job asks for one, and adds the port to its variables.
fn listen(job: &mut Job) -> io::Result<Option<TcpListener>> {
    let Some(variable) = job.port_variable.clone() else { return Ok(None) };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    job.env.push((variable, Some(listener.local_addr()?.port().to_string())));
    Ok(Some(listener))
}

struct Supervisor<'a> {
    channel: &'a Channel,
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
            let sources = [Some(self.channel.0.as_fd()), self.pipes.stderr()];
            let [order, stderr] =
                os::readable_or_child_ended(sources, next_check.saturating_duration_since(Instant::now()))?;
            if stderr {
                self.drain_stderr();
            }
            self.reap()?;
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
        self.tree.reap().map_or(Ok(()), |ending| self.channel.send(&Report::Ended(ending), &[]))
    }

    /// Lets the program finish its files, off the meter.
    fn see_out(&mut self, grace: Duration) -> io::Result<()> {
        self.pipes.end_input();
        let (began, mut checked) = (Instant::now(), Instant::now());
        self.reap()?;
        while !self.tree.is_gone() && began.elapsed() < grace {
            let sources = [Some(self.channel.0.as_fd()), self.pipes.stderr(), self.pipes.stdout()];
            let [hung_up, ..] = os::readable_or_child_ended(sources, self.tree.check_interval())?;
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
        pipes::drain(&mut self.pipes.stderr, |bytes| self.log.push(bytes));
    }

    fn drain_stdout(&mut self) {
        pipes::drain(&mut self.pipes.stdout, |bytes| {
            self.farewell.extend(bytes.iter().take(FAREWELL_BYTES - self.farewell.len()));
        });
    }
}
