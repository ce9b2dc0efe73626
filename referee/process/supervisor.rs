//! The small process that stands between the referee and one program. It adopts the program's orphans, holds them all
//! to their limits, and kills them when it is told to or when the referee's socket closes.

use std::{
    env,
    fs::File,
    io::{self, Read},
    net::{Ipv4Addr, TcpListener},
    os::{fd::AsFd, unix::net::UnixStream},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use nix::{
    sys::{
        signal::{SigSet, Signal},
        stat::{self, Mode},
    },
    unistd,
};

use super::{
    Job, MOST_TASKS, Meter, Port, SPARE_DISK_MIB, Workspace,
    blame::{Blame, StartError},
    os,
    tree::Tree,
    wire::{Assignment, Breach, Channel, Look, Order, Report, Summary},
    workspace::{Installation, Log, Pipes, drain},
};

const CHECK_EVERY: Duration = Duration::from_millis(50);
const CHECK_BY_PS_EVERY: Duration = Duration::from_millis(125);
const CHECK_AT_MOST_EVERY: Duration = Duration::from_millis(5);
const WAIT_FOR_PORT: Duration = Duration::from_secs(10);
const FAREWELL_BYTES: usize = 200;

/// Unlike the referee's name, so that `killall -9 referee` and `pkill -9 -f referee` leave the supervisors to clean up.
pub(super) const NAME: &str = "kalah-seat";
pub(super) const ARGUMENT: &str = "--supervise-seat";

/// Serves as a supervisor if that is what this program was started for, and says whether it was.
/// Its stdin is then the referee's socket.
pub(crate) fn supervise_if_asked() -> bool {
    os::keep_children_waitable();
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
    let child_ended = hear_only_children()?;
    let (Assignment { mut job, copy_name }, mut descriptors) = channel.receive()?;
    // The log is the odd one, after the cgroup's two.
    let log = (descriptors.len() % 2 == 1).then(|| descriptors.pop().map(File::from)).flatten();
    os::take_usual_priority();
    stat::umask(Mode::S_IWGRP | Mode::S_IWOTH);
    // Declared in this order, the processes go before their files.
    let (installation, mut tree);
    tree = Tree::new(&job)?;
    if job.runs_as_nobody() {
        // Out of the session, nothing can type at root's terminal.
        unistd::setsid()?;
        os::act_as_nobody().context("cannot become the user nobody")?;
    }
    installation = Installation::prepare(&job, &copy_name, channel)?;
    let listener = listen(&mut job)?;
    let (pipes, streams) = Pipes::new(job.is_build || listener.is_some()).context("cannot make a pipe")?;
    if job.is_sandboxed() {
        os::cap_tasks(MOST_TASKS)?;
    }
    let pid = installation.start(&job, streams, |pid| {
        tree.attach(pid, descriptors.try_into().ok());
        if job.is_sandboxed() { os::forbid_inspection() } else { Ok(()) }
    })?;
    let far_ends: Vec<_> = pipes.far_ends().into_iter().chain(listener.as_ref().map(AsFd::as_fd)).collect();
    channel.send(&Report::Started { pid, meter: tree.meter() }, &far_ends)?;
    drop(listener);
    let supervisor = Supervisor {
        channel,
        job: &job,
        installation: &installation,
        tree,
        child_ended,
        pipes,
        log: Log::new(log, &job),
        farewell: Vec::new(),
        is_held: false,
        disk_was_full: false,
    };
    match supervisor.run() {
        // The start needed more, so the program has lowered this limit, as it can even in the sandbox. To end without a
        // report costs it the game, where a reported failure would stop a whole tournament.
        Err(error) if is_own_limit(&error) => Ok(()),
        Ok(()) if job.is_build && job.workspace != Workspace::InPlace => {
            installation.send_back(&job, channel)
        }
        outcome => Ok(outcome?),
    }
}

/// Blocks every signal but SIGCHLD, which makes the socket readable.
fn hear_only_children() -> io::Result<UnixStream> {
    let mut blocked = SigSet::all();
    blocked.remove(Signal::SIGCHLD);
    blocked.thread_set_mask()?;
    let (heard, signalled) = UnixStream::pair()?;
    heard.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(signal_hook::consts::SIGCHLD, signalled)?;
    Ok(heard)
}

/// Whether an error comes of this process's own limits on descriptors or memory, and not of the machine's.
fn is_own_limit(error: &io::Error) -> bool {
    error.raw_os_error().map_or(error.kind() == io::ErrorKind::OutOfMemory, |code| code == libc::EMFILE)
}

/// Listens at the job's port, if it has one.
fn listen(job: &mut Job) -> Result<Option<TcpListener>> {
    let listener = match &job.port {
        None => return Ok(None),
        Some(Port::Told(variable)) => {
            let listener =
                TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen on 127.0.0.1")?;
            job.env.push((variable.clone(), Some(listener.local_addr()?.port().to_string())));
            listener
        }
        &Some(Port::Fixed(port)) => bind_when_free(port).with_context(|| {
            format!("cannot listen on port {port}; stop the server that has it, or use --sandbox")
        })?,
    };
    listener.set_nonblocking(true)?;
    Ok(Some(listener))
}

/// Outside the sandbox, another referee has the port until its own program has connected.
fn bind_when_free(port: u16) -> io::Result<TcpListener> {
    let began = Instant::now();
    loop {
        match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse && began.elapsed() < WAIT_FOR_PORT => {
                thread::sleep(CHECK_AT_MOST_EVERY);
            }
            outcome => return outcome,
        }
    }
}

/// The watch over a running program.
struct Supervisor<'a> {
    channel: &'a Channel,
    job: &'a Job,
    installation: &'a Installation,
    tree: Tree,
    child_ended: UnixStream,
    pipes: Pipes,
    log: Log,
    farewell: Vec<u8>,
    is_held: bool,
    disk_was_full: bool,
}

impl Supervisor<'_> {
    /// Returns when nothing of the program is left.
    fn run(mut self) -> io::Result<()> {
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
            disk_was_full: self.disk_was_full,
        };
        self.channel
            .send(&Report::Finished { cpu: self.tree.cpu.total, farewell: self.farewell, summary }, &[])
    }

    /// Serves until the order to finish, and gives its grace.
    fn watch(&mut self) -> io::Result<Duration> {
        let mut next_check = Instant::now() + self.interval();
        loop {
            let order = self.wait(next_check.saturating_duration_since(Instant::now()), false)?;
            if Instant::now() >= next_check {
                self.check(true)?;
                // A child that was being born may have missed the signal.
                self.hold(self.is_held);
                next_check = Instant::now() + self.interval();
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

    /// Sees to stderr and to ended processes when either stirs, and says whether the referee has.
    fn wait(&mut self, longest: Duration, heeds_stdout: bool) -> io::Result<bool> {
        let [referee, child] = [&self.channel.0, &self.child_ended].map(|socket| Some(socket.as_fd()));
        let stdout = self.pipes.stdout().filter(|_| heeds_stdout);
        let [referee, child, stderr, _] =
            os::readable([referee, child, self.pipes.stderr(), stdout], longest)?;
        if child {
            let _ = (&self.child_ended).read(&mut [0; 1024]);
        }
        if stderr {
            self.drain_stderr();
        }
        self.reap().and(Ok(referee))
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
        let used = self.tree.cpu.read(&self.tree.members)?;
        let passed = self.job.limits.cpu.filter(|&limit| used > limit);
        let mut breach = passed.map(|limit| Breach::Cpu { used, limit }).or_else(|| self.check_disk());
        if thorough && breach.is_none() {
            self.tree.cpu.look_for_escapes(&self.tree.members);
            breach = self.check_size()?;
        }
        if let Some(breach) = breach {
            self.channel.send(&Report::Breach(breach), &[])?;
            self.tree.kill();
        }
        Ok(())
    }

    /// Short enough that all the threads together cannot get far past the budget.
    fn interval(&self) -> Duration {
        let tree = &self.tree;
        if tree.meter() == Meter::Posix {
            return CHECK_BY_PS_EVERY;
        }
        let left =
            self.job.limits.cpu.filter(|_| !tree.is_killed).map(|limit| limit.saturating_sub(tree.cpu.total));
        left.map_or(CHECK_EVERY, |left| {
            (left / tree.tasks().max(1) as u32).clamp(CHECK_AT_MOST_EVERY, CHECK_EVERY)
        })
    }

    /// Checks the tasks and the memory.
    fn check_size(&self) -> io::Result<Option<Breach>> {
        let tree = &self.tree;
        // Without the sandbox, so many are a fault only once they leave none for other programs.
        let is_crowding = || thread::Builder::new().spawn(|| ()).map(thread::JoinHandle::join).is_err();
        if tree.tasks() > MOST_TASKS && (self.job.is_confined() || is_crowding()) {
            return Ok(Some(Breach::Tasks(tree.tasks())));
        }
        // The sandbox holds the program's own files in memory, and mapping them costs it nothing.
        let exempt = if self.job.is_sandboxed() { self.installation.bytes } else { 0 };
        let limit = self.job.limits.memory_mib;
        let has_jvm = tree.members.iter().any(|member| member.is_jvm);
        let excess = tree.memory_above(limit << 20, exempt)?;
        Ok(excess.map(|bytes| Breach::Memory { mib: bytes.div_ceil(1 << 20), limit, has_jvm }))
    }

    /// A full disk is the program's fault if it has written more in its copy than the sandbox would let it.
    fn check_disk(&mut self) -> Option<Breach> {
        self.installation.lacks_room().then_some(())?;
        self.disk_was_full = true;
        let mib = self.installation.growth() >> 20;
        (mib > SPARE_DISK_MIB).then_some(Breach::Disk { mib })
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
            let hung_up = self.wait(self.interval(), true)?;
            self.drain_stdout();
            if checked.elapsed() >= self.interval() {
                checked = Instant::now();
                self.tree.refresh()?;
                if self.check_size()?.is_some() {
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
        drain(&mut self.pipes.stderr, |bytes| self.log.push(bytes));
    }

    fn drain_stdout(&mut self) {
        drain(&mut self.pipes.stdout, |bytes| {
            self.farewell.extend(bytes.iter().take(FAREWELL_BYTES - self.farewell.len()));
        });
    }
}
