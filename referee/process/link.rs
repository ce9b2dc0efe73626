//! The referee's hold on one supervisor.

use std::{
    env,
    fs::File,
    hash::{BuildHasher, RandomState},
    io::Read,
    net::Shutdown,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    path::{Path, PathBuf},
    process::{ChildStderr, Command, Stdio},
    sync::LazyLock,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use nix::{
    errno::Errno,
    sys::{
        signal::Signal,
        wait::{WaitPidFlag, WaitStatus, waitpid},
    },
    unistd::Pid,
};

use super::{
    Job, Meter, Workspace,
    blame::{CopyError, Promise, StartError},
    files::{self, FileList},
    meter::Cgroup,
    os, sandbox, supervisor,
    wire::{Assignment, Breach, Channel, Ending, Look, Order, Report, Summary, is_hang_up},
};
use crate::support::text;

/// How long an answer may take before the supervisor is woken, in case a program has stopped it.
const NUDGE: Duration = Duration::from_millis(200);

/// Dropping it ends the job, and waits until its processes are gone.
pub(crate) struct Link {
    channel: Channel,
    supervisor: Child,
    cgroup: Option<Cgroup>,
    /// A temporary copy, which a supervisor removes unless it is killed.
    copy: Option<PathBuf>,
    promise: Promise,
    /// The program's process group, unless it is in a namespace of its own.
    group: Option<i32>,
    pub meter: Meter,
    pub cpu: Duration,
    pub ending: Option<Ending>,
    pub breach: Option<Breach>,
    /// The start of what the program wrote on stdout after its dismissal.
    pub farewell: Vec<u8>,
    pub summary: Summary,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    Dismissed,
    Finished,
    /// The supervisor was killed.
    Lost,
}

impl Link {
    /// Starts a job, and gives the far ends of its stdin and stdout, or else its listening socket. Unless it runs
    /// in place it gets a copy of `files`. The sandbox hides the `private` folders.
    ///
    /// `Blame::of` tells whose fault an error is.
    pub(crate) fn launch(
        job: &Job,
        log: Option<&File>,
        files: &FileList,
        private: &[PathBuf],
    ) -> Result<(Link, Vec<OwnedFd>)> {
        let is_sandboxed = job.is_sandboxed();
        let (near, far) = UnixStream::pair().context("cannot make a socket")?;
        let copy_name = copy_name(job);
        // Root does not walk a folder in which `nobody` may be at work.
        let has_copy = job.workspace == Workspace::TemporaryCopy && !job.runs_as_nobody();
        let mut link = Link {
            promise: Promise::of(job),
            supervisor: Child::start(far.into(), job, files, private)?,
            copy: has_copy.then(|| env::temp_dir().join(&copy_name)),
            channel: Channel(near),
            cgroup: (job.settings.meter == Meter::Cgroup).then(Cgroup::create).flatten(),
            summary: Summary::default(),
            group: None,
            meter: Meter::Posix,
            cpu: Duration::ZERO,
            ending: None,
            breach: None,
            farewell: Vec::new(),
            state: State::Running,
        };
        link.hand_over(job, copy_name, log, files)?;
        while !os::readable([Some(link.socket())], NUDGE)?[0] {
            link.supervisor.resume();
        }
        match link.channel.receive() {
            Ok((Report::Started { pid, meter }, pipes)) => {
                (link.group, link.meter) = ((!is_sandboxed).then_some(pid), meter);
                Ok((link, pipes))
            }
            Ok((Report::CannotStart(error), _)) => Err(error.into()),
            Ok((Report::Failed(why), _)) => bail!("cannot supervise a program: {why}"),
            Err(error) if !is_hang_up(&error) => Err(error).context("cannot hear a supervisor"),
            _ => Err(link.explain_death(is_sandboxed)),
        }
    }

    /// A supervisor that hangs up is no error here, since its last report says why it did.
    fn hand_over(&self, job: &Job, copy_name: String, log: Option<&File>, files: &FileList) -> Result<()> {
        let cgroup = self.cgroup.as_ref().map(Cgroup::files).transpose().context("cannot open a cgroup")?;
        let descriptors: Vec<_> = cgroup.iter().flatten().chain(log).map(AsFd::as_fd).collect();
        let mut assignment = Assignment { job: job.clone(), copy_name };
        // A supervisor has no use for these, and JSON cannot hold every path.
        (assignment.job.settings.readable, assignment.job.settings.hidden) = Default::default();
        match self.channel.send(&assignment, &descriptors) {
            Err(error) if !is_hang_up(&error) => {
                Err(error).context("cannot hand a program to its supervisor")
            }
            _ if job.workspace == Workspace::InPlace => Ok(()),
            _ => match files::send(files, Path::new("/"), &self.channel) {
                Err(CopyError::Write(_, error)) if is_hang_up(&error) => Ok(()),
                sent => Ok(sent?),
            },
        }
    }

    /// The program may have run and killed its parent before that had a core to report on.
    fn explain_death(mut self, is_sandboxed: bool) -> anyhow::Error {
        self.hang_up();
        match (is_sandboxed, self.supervisor.wait()) {
            // Bubblewrap adds 128 to the number of a signal.
            (false, Some(Ending::Signal(libc::SIGKILL))) | (true, Some(Ending::Status(137))) => self
                .promise
                .check(None, self.cpu, self.summary)
                .map_or_else(Into::into, |()| StartError::SupervisorKilled.into()),
            (false, Some(ending)) => anyhow!("a supervisor {ending} as it started"),
            (false, None) => anyhow!("a supervisor died as it started"),
            (true, _) => sandbox::refusal(&self.supervisor.complaint()).into(),
        }
    }

    fn hang_up(&self) {
        let _ = self.channel.0.shutdown(Shutdown::Both);
    }

    /// Readable when a report is waiting.
    pub(crate) fn socket(&self) -> BorrowedFd<'_> {
        self.channel.0.as_fd()
    }

    pub(super) fn channel(&self) -> &Channel {
        &self.channel
    }

    fn is_open(&self) -> bool {
        matches!(self.state, State::Running | State::Dismissed)
    }

    /// Takes in a report if one comes within `wait`, and says whether one did.
    pub(crate) fn listen(&mut self, wait: Duration) -> Result<bool> {
        let waiting = self.is_open() && os::readable([Some(self.socket())], wait)?[0];
        if waiting {
            self.take_report()?;
        }
        Ok(waiting)
    }

    pub(crate) fn read_cpu(&mut self) -> Result<()> {
        self.ask(&Order::ReadCpu).map(drop)
    }

    pub(crate) fn look(&mut self) -> Result<Look> {
        self.ask(&Order::Look)
    }

    pub(crate) fn hold(&mut self, is_held: bool) {
        if self.state == State::Running {
            let _ = self.channel.send(&Order::Hold(is_held), &[]);
        }
    }

    /// Ends a program that has failed, and gives an error if the machine may be the cause.
    pub(crate) fn rule_out_machine(&mut self) -> Result<()> {
        self.dismiss(Duration::ZERO);
        self.finish()?;
        if self.breach.is_none() {
            self.promise.check(self.ending, self.cpu, self.summary)?;
        }
        Ok(())
    }

    pub(crate) fn dismiss(&mut self, grace: Duration) {
        if self.state == State::Running {
            self.state = State::Dismissed;
            // A supervisor that has gone shows when its answer is read.
            let _ = self.channel.send(&Order::Finish { grace }, &[]);
        }
    }

    /// Waits, after the dismissal, until nothing of the job is left.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.answer().map(drop)
    }

    fn ask(&mut self, order: &Order) -> Result<Look> {
        if self.state != State::Running {
            return Ok(Look::default());
        }
        let _ = self.channel.send(order, &[]);
        self.answer()
    }

    fn answer(&mut self) -> Result<Look> {
        while self.is_open() {
            if !os::readable([Some(self.socket())], NUDGE)?[0] {
                self.supervisor.resume();
            } else if let Some(answer) = self.take_report()? {
                return Ok(answer);
            }
        }
        Ok(Look::default())
    }

    /// Notes the next report, and gives it back if it answers a question.
    fn take_report(&mut self) -> Result<Option<Look>> {
        match self.channel.receive().map(|(report, _)| report) {
            Ok(Report::Cpu(cpu)) => {
                self.cpu = cpu;
                return Ok(Some(Look { cpu, ..Look::default() }));
            }
            Ok(Report::Look(look)) => {
                self.cpu = look.cpu;
                return Ok(Some(look));
            }
            Ok(Report::Ended(ending)) => self.ending = Some(ending),
            Ok(Report::Breach(breach)) => self.breach = Some(breach),
            Ok(Report::Finished { cpu, farewell, summary }) => {
                self.summary = summary;
                (self.cpu, self.farewell, self.state) = (cpu, farewell, State::Finished);
            }
            Ok(Report::Failed(why)) => bail!("a supervisor failed: {why}"),
            Ok(Report::Started { .. } | Report::CannotStart(_)) => {
                bail!("a supervisor started its program twice")
            }
            Err(error) if is_hang_up(&error) => {
                self.state = State::Lost;
                self.group.into_iter().for_each(|group| os::signal_group(group, Signal::SIGKILL));
            }
            Err(error) => return Err(error).context("cannot hear a supervisor"),
        }
        Ok(None)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.hang_up();
        self.supervisor.wait();
        self.cgroup = None;
        let _ = self.copy.as_deref().map(files::remove_folder);
    }
}

/// It cannot be guessed. The steps of one build get the same, since CMake and the like remember their folder.
pub(super) fn copy_name(job: &Job) -> String {
    static SECRET: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    format!(
        "kalah-{:016x}",
        if job.is_build { SECRET.hash_one(&job.folder) } else { RandomState::new().hash_one(()) }
    )
}

/// A supervisor as the referee's child process.
struct Child {
    /// None once it has been waited for.
    pid: Option<i32>,
    /// What bubblewrap has to say.
    stderr: Option<ChildStderr>,
}

impl Child {
    /// Starts a supervisor on `socket`. In a group of its own it outlives a Ctrl-C, and so can clean up after it.
    fn start(socket: OwnedFd, job: &Job, files: &FileList, private: &[PathBuf]) -> Result<Child> {
        let spawn = |command: &mut Command| {
            // One for `nobody` takes a whole session, which the leader of a group cannot.
            if !job.runs_as_nobody() {
                command.process_group(0);
            }
            command.arg(supervisor::ARGUMENT).stdin(socket).spawn().context("cannot start a supervisor")
        };
        let spawned = if job.is_sandboxed() {
            sandbox::start(job, files, private, spawn)?
        } else {
            let mut command = Command::new(os::own_executable()?);
            spawn(command.arg0(supervisor::NAME).stdout(Stdio::null()).stderr(Stdio::null()))?
        };
        Ok(Child { pid: Some(spawned.id() as i32), stderr: spawned.stderr })
    }

    /// Lets it go on, in case a program has stopped it.
    fn resume(&self) {
        self.pid.into_iter().for_each(|pid| os::signal(pid, Signal::SIGCONT));
    }

    /// Waits until it has ended, which takes a shut socket.
    fn wait(&mut self) -> Option<Ending> {
        let pid = self.pid.take()?;
        loop {
            match waitpid(Pid::from_raw(pid), Some(WaitPidFlag::WUNTRACED)) {
                Ok(WaitStatus::Exited(_, status)) => return Some(Ending::Status(status)),
                Ok(WaitStatus::Signaled(_, signal, _)) => return Some(Ending::Signal(signal as i32)),
                Ok(_) | Err(Errno::EINTR) => os::signal(pid, Signal::SIGCONT),
                Err(_) => return None,
            }
        }
    }

    /// What bubblewrap wrote on stderr before it ended, escaped.
    fn complaint(&mut self) -> String {
        let mut bytes = Vec::new();
        if let Some(stderr) = self.stderr.take() {
            let _ = stderr.take(1000).read_to_end(&mut bytes);
        }
        text::escape_bytes(bytes.trim_ascii())
    }
}
