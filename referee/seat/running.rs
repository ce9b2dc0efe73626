//! A running program, seen from the referee: its lines, and the verdict on its conduct. It knows no protocol.

use std::{
    fs::File,
    io::{self, Read, Write},
    os::fd::AsFd,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::{
    fault::{Fault, Reason},
    idle::IdleTimeout,
    interface::{Exit, Seating},
    launch,
    lines::{Line, Lines},
};
use crate::{
    process::{
        Ending, Meter,
        link::{Link, State},
        os::{self, TaskClock},
        wire::{Activity, Limits},
    },
    submission::Program,
};

/// The longest that one call waits for a move.
const MOMENT: Duration = Duration::from_millis(50);
/// How often the referee looks at a program that keeps it waiting.
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// The supervisor is asked for a move's CPU at most this often, since that costs more than an instant move.
const FRESH: Duration = Duration::from_millis(10);
/// The time to exit after the game, and for an exit and the end of output to catch up with each other.
const GRACE: Duration = Duration::from_secs(1);

pub(crate) struct Running {
    link: Link,
    stdin: Option<File>,
    stdout: File,
    lines: Lines,
    clock: Option<TaskClock>,
    /// What the clock showed at the last move.
    clocked: Duration,
    limits: Limits,
    idle: IdleTimeout,
    read_at: Instant,
    waited_since_look: Duration,
    /// How long this move has been awaited from a program that has exited or closed its stdout.
    waited_since_gone: Duration,
}

impl Running {
    /// The running program, or why it cannot start.
    pub(crate) fn start(program: &Program, seating: &Seating) -> Result<Result<Running, Fault>> {
        let options = seating.options;
        let (link, descriptors) = match launch::launch(program, seating)? {
            Ok(started) => started,
            Err(why) => return Ok(Err(Fault::new(Reason::CannotStart, format!("cannot start: {why}")))),
        };
        let mut descriptors = descriptors.into_iter();
        let (stdin, stdout) =
            descriptors.next().zip(descriptors.next()).context("a supervisor sent no pipes")?;
        Ok(Ok(Running {
            link,
            stdin: Some(stdin.into()),
            stdout: stdout.into(),
            lines: Lines::default(),
            clock: descriptors.next().and_then(TaskClock::received),
            clocked: Duration::ZERO,
            limits: launch::limits(options),
            idle: IdleTimeout::new(Duration::from_secs_f64(options.silence), options.cpu_limit()),
            read_at: Instant::now(),
            waited_since_look: Duration::ZERO,
            waited_since_gone: Duration::ZERO,
        }))
    }

    pub(crate) fn cpu(&self) -> Duration {
        self.link.cpu
    }

    pub(crate) fn meter(&self) -> Meter {
        self.link.meter
    }

    pub(crate) fn send(&mut self, text: &str) {
        if let Some(stdin) = &mut self.stdin {
            // A program that has gone is found out when its move is due. A whole game fits in the pipe.
            let _ = stdin.write_all(text.as_bytes());
        }
    }

    /// A line or a fault, if either comes within a moment.
    pub(crate) fn poll_line(&mut self) -> Result<Option<Result<Line, Fault>>> {
        let mut line = self.lines.next();
        let mut quiet = false;
        if line.is_none() && self.link.breach.is_none() && self.link.state != State::Lost {
            quiet = !self.await_output()?;
            line = self.lines.next();
        }
        if line.is_some() {
            self.read_cpu()?;
        }
        let answer = match line {
            Some(line) => Some(Ok(line)),
            None => self.judge_wait(quiet)?.map(Err),
        };
        if answer.is_some() {
            self.idle.reset();
            (self.waited_since_look, self.waited_since_gone) = (Duration::ZERO, Duration::ZERO);
        }
        Ok(self.known_breach().map(Err).or(answer))
    }

    fn read_cpu(&mut self) -> Result<()> {
        let clocked = self.clock.as_ref().map(TaskClock::read).transpose()?.unwrap_or_default();
        if self.read_at.elapsed() > FRESH {
            self.link.read_cpu()?;
            self.read_at = Instant::now();
        } else {
            self.link.cpu += clocked.saturating_sub(self.clocked);
        }
        self.clocked = clocked;
        Ok(())
    }

    /// Waits a moment for output or a report, and says whether output came.
    fn await_output(&mut self) -> Result<bool> {
        let began = Instant::now();
        let gone = self.lines.has_ended() || self.link.ending.is_some();
        let stdout = (!self.lines.has_ended()).then(|| self.stdout.as_fd());
        let [output, report] = os::readable([stdout, Some(self.link.socket())], MOMENT)?;
        // Any longer, and it was the referee that stood still.
        let waited = began.elapsed().min(2 * MOMENT);
        self.waited_since_look += waited;
        self.waited_since_gone += if gone { waited } else { Duration::ZERO };
        if report {
            self.link.listen(Duration::ZERO)?;
        }
        if output {
            self.read_output()?;
        }
        Ok(output)
    }

    fn read_output(&mut self) -> Result<()> {
        let mut buffer = [0; 4096];
        match self.stdout.read(&mut buffer) {
            Ok(0) => self.lines.end(),
            Ok(count) => self.lines.push(&buffer[..count]),
            Err(error) if matches!(error.kind(), io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock) => {}
            Err(error) => return Err(error).context("cannot read a player's output"),
        }
        Ok(())
    }

    fn judge_wait(&mut self, quiet: bool) -> Result<Option<Fault>> {
        let (closed, exited) = (self.lines.has_ended(), self.link.ending.is_some());
        if closed && exited {
            return self.crash().map(Some);
        }
        if self.waited_since_look < LOOK_EVERY {
            return Ok(None);
        }
        let look = self.link.look()?;
        let expired = self.idle.advance(std::mem::take(&mut self.waited_since_look), look.cpu, look.activity);
        // The move may have come while the supervisor looked.
        if !closed && quiet && os::readable([Some(self.stdout.as_fd())], Duration::ZERO)?[0] {
            return Ok(None);
        }
        if closed || exited {
            // On a busy machine, the rest of an exit, or a filter with the last move, may be waiting for a core.
            let grace = if look.activity == Activity::Runnable { 5 * GRACE } else { GRACE };
            if self.waited_since_gone < grace {
                return Ok(None);
            }
            if closed {
                return self.crash().map(Some);
            }
            // A child holds its stdout open, but a last move with no newline still counts.
            self.lines.end();
            return Ok(None);
        }
        let Some(expired) = expired else { return Ok(None) };
        let mut detail = format!("was to move, and {expired}");
        if let Some(unread) = self.lines.unread() {
            detail += &format!("\nHint: it wrote \"{unread}\" with no newline; end each move with one.");
        } else if look.activity == Activity::Reading {
            detail += "\nHint: it is blocked reading its input. Flush stdout after each move (fflush(stdout) in C),\n\
                       and move again after a last stone in your own kalah.";
        }
        Ok(Some(Fault::new(Reason::Silence, detail).with_stderr(&look.stderr)))
    }

    fn crash(&mut self) -> Result<Fault> {
        let look = self.link.look()?;
        let how = self.link.ending.map_or("had closed its stdout".to_owned(), |ending| ending.to_string());
        if matches!(self.link.ending, Some(Ending::Signal(signal)) if os::is_shutdown_signal(signal)) {
            outlast_shutdown();
        }
        Ok(Fault::new(Reason::Crash, format!("{how} when its move was due")).with_stderr(&look.stderr))
    }

    /// The limit that the program has passed, whether or not it is to move.
    pub(crate) fn breach(&mut self) -> Result<Option<Fault>> {
        while self.link.listen(Duration::ZERO)? {}
        Ok(self.known_breach())
    }

    fn known_breach(&self) -> Option<Fault> {
        let lost = || {
            outlast_shutdown();
            Fault::new(Reason::Crash, "lost its supervisor, the parent process, to a kill")
        };
        let breach = self.link.breach.map(|breach| Fault::of_breach(breach, self.limits));
        breach.or_else(|| (self.link.state == State::Lost).then(lost))
    }

    pub(crate) fn dismiss(&mut self, with_grace: bool) {
        // The supervisor holds the input open until it has stopped the meter.
        self.stdin = None;
        self.link.dismiss(if with_grace { GRACE } else { Duration::ZERO });
    }

    pub(crate) fn finish(&mut self) -> Result<Exit> {
        self.link.finish()?;
        self.lines.push(&std::mem::take(&mut self.link.farewell));
        Ok(Exit { ending: self.link.ending, unread_output: self.lines.unread() })
    }
}

/// A shutdown or a cancelled batch job signals every process in turn. If that is what killed a player, the
/// referee's own signal arrives in this pause, before a forfeit is recorded.
fn outlast_shutdown() {
    thread::sleep(Duration::from_millis(200));
}
