//! A running program, seen from the referee: its lines, and the verdict on its conduct.

use std::{
    fmt::Display,
    mem, thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use kalah::protocol::Protocol;

use super::{
    clocks::{IdleTimeout, MoveClock},
    connection::Connection,
    fault::{Cause, Fault, Hint, Reason},
    interface::{Answer, Exit, Seating},
    launch,
    lines::Lines,
    ply::{Move, Turn},
};
use crate::{
    player::Command,
    process::{Activity, Breach, Ending, Link, Look, Meter, State, os},
};

/// The longest that one call waits for a move.
const MOMENT: Duration = Duration::from_millis(50);
/// How often the referee looks at a program that keeps it waiting.
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// The time to exit after the game, and for an exit and the end of output to catch up with each other.
const GRACE: Duration = Duration::from_secs(1);

/// What came of waiting a moment.
pub(super) enum Heard {
    /// One that is not blank, without its end.
    Line(String),
    Nothing,
    Fault(Fault),
}

impl Heard {
    /// The answer, where `read` turns a line into a move.
    pub(super) fn answer(self, read: impl FnOnce(&str) -> Result<Move, Fault>) -> Answer {
        match self {
            Heard::Line(line) => read(&line).into(),
            Heard::Nothing => Answer::Pending,
            Heard::Fault(fault) => Answer::Fault(fault),
        }
    }
}

pub(crate) struct Running {
    link: Link,
    protocol: Protocol,
    connection: Connection,
    lines: Lines,
    has_spoken: bool,
    held_since: Option<Instant>,
    move_limit: Option<Duration>,
    move_clock: MoveClock,
    idle: IdleTimeout,
    waited_since_look: Duration,
    /// How long this move has been awaited from a program that has exited or closed its stdout.
    waited_since_gone: Duration,
}

impl Running {
    /// [`Fault::of_start`] tells whose fault an error is.
    pub(crate) fn start(program: &Command, seating: &Seating) -> Result<Running> {
        let options = seating.options;
        let (link, descriptors) = launch::launch(program, seating)?;
        let mut descriptors = descriptors.into_iter();
        let mut next = || descriptors.next().context("a supervisor sent no way to reach its program");
        let connection = match program.protocol.uses_socket() {
            true => Connection::Listening(next()?.into(), String::new()),
            false => Connection::Pipes { stdin: Some(next()?.into()), stdout: next()?.into() },
        };
        Ok(Running {
            link,
            protocol: program.protocol,
            connection,
            lines: Lines::new(program.protocol),
            has_spoken: false,
            held_since: None,
            move_limit: options.move_limit(),
            move_clock: MoveClock::start(Duration::ZERO),
            idle: IdleTimeout::new(Duration::from_secs_f64(options.silence), options.cpu_limit()),
            waited_since_look: Duration::ZERO,
            waited_since_gone: Duration::ZERO,
        })
    }

    pub(crate) fn cpu(&self) -> Duration {
        self.link.cpu
    }

    pub(crate) fn meter(&self) -> Meter {
        self.link.meter
    }

    /// It is known once the program has finished.
    pub(super) fn has_unmetered_cpu(&self) -> bool {
        self.link.summary.has_unmetered_cpu
    }

    pub(super) fn hold(&mut self, is_held: bool) {
        self.link.hold(is_held);
        if let Some(since) = mem::replace(&mut self.held_since, is_held.then(Instant::now)) {
            self.move_clock.skip(since.elapsed());
        }
    }

    pub(super) fn is_connected(&self) -> bool {
        !matches!(self.connection, Connection::Listening(..))
    }

    pub(super) fn send(&mut self, line: impl Display) {
        self.connection.send(&format!("{line}{}", self.protocol.line_end()));
    }

    /// Starts the clocks of a move.
    pub(super) fn begin_turn(&mut self) -> Result<()> {
        if self.move_limit.is_some() || self.protocol == Protocol::Kgp {
            // What it used on the other side's turn is no part of this move.
            self.link.read_cpu()?;
        }
        self.move_clock = MoveClock::start(self.cpu());
        self.idle.reset();
        (self.waited_since_look, self.waited_since_gone) = (Duration::ZERO, Duration::ZERO);
        Ok(())
    }

    pub(super) fn time_taken(&self) -> Duration {
        self.move_clock.read(self.cpu())
    }

    /// The fault, if this move has taken longer than `--move-time`.
    pub(super) fn overtime(&self, turn: &Turn) -> Option<Fault> {
        let (taken, limit) = (self.time_taken().as_secs_f64(), self.move_limit?.as_secs_f64());
        (taken > limit).then(|| Cause::Overtime { number: turn.number, seconds: taken, limit }.into())
    }

    /// As [`Running::poll_line`], where the next line is the move and so must come in time.
    pub(super) fn poll_move_line(&mut self, turn: &Turn) -> Result<Heard> {
        Ok(match self.poll_line()? {
            Heard::Fault(fault) => Heard::Fault(fault),
            heard => self.overtime(turn).map_or(heard, Heard::Fault),
        })
    }

    /// A line or a fault, if either comes within a moment.
    pub(super) fn poll_line(&mut self) -> Result<Heard> {
        let mut line = self.lines.next();
        let mut quiet = false;
        if line.is_none() && self.link.breach.is_none() && self.link.state != State::Lost {
            quiet = !self.await_output()?;
            line = self.lines.next();
        }
        let look = (self.waited_since_look >= LOOK_EVERY).then(|| self.look()).transpose()?;
        if line.is_some() {
            self.has_spoken = true;
            self.link.read_cpu()?;
        }
        let heard = match (line, look) {
            // Lines that are no move do not put the wall limit off.
            (Some(_), Some((look, Some(expired @ Cause::Trickled { .. })))) => {
                Heard::Fault(self.silence(expired, look))
            }
            (Some(line), _) => line.map_or_else(Heard::Fault, Heard::Line),
            (None, look) => self.judge_wait(look, quiet)?.map_or(Heard::Nothing, Heard::Fault),
        };
        Ok(match self.known_breach().map_or(heard, Heard::Fault) {
            Heard::Fault(fault) if !self.is_connected() => {
                Heard::Fault(Fault { never_connected: true, ..fault })
            }
            heard => heard,
        })
    }

    /// A line that has come, or comes within `patience`. Nothing is held against the program here, and no clock runs.
    pub(super) fn line_within(&mut self, patience: Duration) -> Option<Result<String, Fault>> {
        let mut line = self.lines.next();
        if line.is_none()
            && !self.lines.has_ended()
            && os::readable([Some(self.connection.source())], patience).ok()?[0]
        {
            self.receive().ok()?;
            line = self.lines.next();
        }
        line
    }

    fn receive(&mut self) -> Result<()> {
        let mut buffer = [0; 4096];
        match self.connection.receive(&mut buffer).context("cannot read a player's output")? {
            Some(count) => self.lines.push(&buffer[..count]),
            None => self.lines.end(),
        }
        Ok(())
    }

    /// Waits a moment for output or a report, and says whether output came.
    fn await_output(&mut self) -> Result<bool> {
        let began = Instant::now();
        let gone = self.lines.has_ended() || self.link.ending.is_some();
        let stdout = (!self.lines.has_ended()).then(|| self.connection.source());
        let [output, report] = os::readable([stdout, Some(self.link.socket())], MOMENT)?;
        // Any longer, and it was the referee that stood still.
        let waited = if self.held_since.is_some() { Duration::ZERO } else { began.elapsed().min(2 * MOMENT) };
        self.waited_since_look += waited;
        self.waited_since_gone += if gone { waited } else { Duration::ZERO };
        if report {
            self.link.listen(Duration::ZERO)?;
        }
        if output {
            self.receive()?;
        }
        Ok(output)
    }

    /// Asks the supervisor what the program is doing, and advances the clocks.
    fn look(&mut self) -> Result<(Look, Option<Cause>)> {
        let (look, waited) = (self.link.look()?, mem::take(&mut self.waited_since_look));
        self.move_clock.advance(waited, look.cpu, look.activity);
        let expired = self.idle.advance(waited, look.cpu, look.activity);
        Ok((look, expired))
    }

    fn judge_wait(&mut self, look: Option<(Look, Option<Cause>)>, quiet: bool) -> Result<Option<Fault>> {
        let (closed, exited) = (self.lines.has_ended(), self.link.ending.is_some());
        if closed && exited {
            return self.crash().map(Some);
        }
        let Some((look, expired)) = look else { return Ok(None) };
        // The move may have come while the supervisor looked.
        if !closed && quiet && os::readable([Some(self.connection.source())], Duration::ZERO)?[0] {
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
        Ok(expired.map(|expired| self.silence(expired, look)))
    }

    fn silence(&self, cause: Cause, look: Look) -> Fault {
        let hint = match (self.lines.unread(), self.has_spoken) {
            (Some(written), _) => Some(Hint::NoNewline { written }),
            _ if look.activity != Activity::Reading => None,
            // Flushing is no cause once it has spoken.
            (None, true) => (self.protocol == Protocol::Course).then_some(Hint::OtherTurn),
            (None, false) => Some(Hint::Flush(self.protocol)),
        };
        Fault { stderr: look.stderr, ..cause.into() }.with_hint(hint)
    }

    fn crash(&mut self) -> Result<Fault> {
        let stderr = self.link.look()?.stderr;
        if self.link.ending.is_some_and(Ending::may_be_shutdown) {
            outlast_shutdown();
        }
        Ok(Fault {
            stderr,
            ..self.link.ending.map_or(Cause::Closed { protocol: self.protocol }, Cause::Ended).into()
        })
    }

    /// The limit that the program has passed, whether or not it is to move.
    pub(crate) fn breach(&mut self) -> Result<Option<Fault>> {
        while self.link.listen(Duration::ZERO)? {}
        Ok(self.known_breach())
    }

    /// Every fault passes through here. One that a shortage could have caused stands only if there is none.
    pub(super) fn confirm(&mut self, fault: Fault) -> Result<Fault> {
        if !matches!(fault.reason(), Reason::Crash | Reason::BadOutput | Reason::Silence) {
            return Ok(fault);
        }
        self.link.rule_out_machine()?;
        // A program that has filled the disk may well crash before it is caught.
        let filled_disk = self.link.breach.filter(|breach| matches!(breach, Breach::Disk { .. }));
        Ok(filled_disk.map_or(fault, |breach| Cause::Breach(breach).into()))
    }

    fn known_breach(&self) -> Option<Fault> {
        let lost = || {
            outlast_shutdown();
            Cause::LostSupervisor
        };
        let breach = self.link.breach.map(Cause::Breach);
        breach.or_else(|| (self.link.state == State::Lost).then(lost)).map(Fault::from)
    }

    pub(crate) fn dismiss(&mut self, with_grace: bool) {
        // The supervisor holds the input open until it has stopped the meter.
        self.connection.end_input();
        self.link.dismiss(if with_grace { GRACE } else { Duration::ZERO });
    }

    pub(crate) fn finish(&mut self) -> Result<Exit> {
        self.link.finish()?;
        self.lines.push(&mem::take(&mut self.link.farewell));
        Ok(Exit { ending: self.link.ending, unread_output: self.lines.unread() })
    }
}

/// A shutdown or a cancelled batch job signals every process in turn. If that is what killed a player, the
/// referee's own signal arrives in this pause, before a forfeit is recorded.
fn outlast_shutdown() {
    thread::sleep(Duration::from_millis(200));
}
