//! Asks a candidate for its first move, as a game would.

use std::{sync::Arc, time::Duration};

use anyhow::Result;

use super::{diagnosis, recipe::Recipe};
use crate::{
    player::{Agent, Command, Player, Status},
    session::{Answer, Fault, Hint, Offer, Options, Reason, Seating, Turn},
    support::text,
};

/// Neither this nor the CPU runs on while a program waits for a core.
const SHORT_SILENCE_SECONDS: f64 = 2.0;
const SHORT_CPU: Duration = Duration::from_secs(5);

/// Each text is words that follow "it".
#[derive(Clone)]
pub(super) enum Reply {
    Move,
    /// It crashed, stayed silent or wrote something else.
    NoMove(String),
    /// It may be a player that is slow or wrong.
    Unsure(String),
    /// It was not built, or lacks something that may be ours to give.
    Untried(Status),
}

pub(super) struct Probe<'a> {
    /// All of the command but its words.
    pub command: &'a Command,
    pub game: &'a Options,
    /// Whether anything has been asked, so that the outcome depends on the rules.
    pub has_asked: bool,
}

impl Probe<'_> {
    /// The command that did best, and how. Unless it `is_patient`, a long think is cut short.
    pub(super) fn ask(&mut self, recipe: &Recipe, is_patient: bool) -> Result<(Vec<String>, Reply)> {
        let mut replies = Vec::new();
        for argv in recipe.commands.iter().filter(|_| recipe.status.is_ready()) {
            let (reply, ended_early) = self.ask_as(argv, is_patient)?;
            if !ended_early {
                return Ok((argv.clone(), reply));
            }
            replies.push((argv.clone(), reply));
        }
        // Started in the wrong way, Python misses the author's own modules. Any other lack tells more.
        let misses_own = |reason: &str| {
            let mut names = recipe.parts.iter().flat_map(|part| part.iter().chain(part.file_stem()));
            reason.contains("relative import")
                || names.any(|it| reason.contains(&format!("named '{}'", it.display())))
        };
        let best = replies.into_iter().min_by_key(|(_, reply)| match reply {
            Reply::Untried(status) if status.reason().is_some_and(misses_own) => 2,
            Reply::Untried(_) => 0,
            _ => 1,
        });
        let usual = recipe.commands.first().cloned().unwrap_or_default();
        Ok(best.unwrap_or((usual, Reply::Untried(recipe.status.clone()))))
    }

    /// Also says whether it ended so soon that another way to start it is worth a try.
    fn ask_as(&mut self, argv: &[String], is_patient: bool) -> Result<(Reply, bool)> {
        let cpu = if is_patient { Duration::MAX } else { SHORT_CPU };
        let mut answer = self.first_move(argv, self.game.silence.min(SHORT_SILENCE_SECONDS), cpu)?;
        // One that waits for more input would wait for ever, but one that sleeps may be pacing itself.
        let sleeps = |fault: &Fault| {
            fault.reason() == Reason::Silence
                && !fault.hints.iter().any(|it| matches!(it, Hint::Flush(_) | Hint::OtherTurn))
        };
        if is_patient
            && self.game.silence > SHORT_SILENCE_SECONDS
            && matches!(&answer, Answer::Fault(it) if sleeps(it))
        {
            answer = self.first_move(argv, self.game.silence, cpu)?;
        }
        let fault = match answer {
            Answer::Move(_) => return Ok((Reply::Move, false)),
            Answer::Fault(fault) => fault,
            _ => return Ok((Reply::Unsure(format!("gave no move in {} s", cpu.as_secs())), false)),
        };
        let (words, sandbox) = (summary(&fault, self.command), self.game.sandbox);
        let said = format!("{}\n{}", fault.cause, fault.stderr.join("\n"));
        let reply = match (diagnosis::ours(&words, &said, sandbox), fault.reason()) {
            (Some(status), _) => Reply::Untried(status),
            _ if fault.missing_dependency => Reply::Untried(Status::held(words, diagnosis::INSTALL)),
            (_, Reason::IllegalMove | Reason::Cpu | Reason::Memory | Reason::MoveTime) => {
                Reply::Unsure(words)
            }
            // This is how Python fails to build.
            _ if ["SyntaxError", "IndentationError", "TabError"].iter().any(|it| said.contains(it)) => {
                Reply::Unsure(words)
            }
            _ => Reply::NoMove(words),
        };
        Ok((reply, matches!(fault.reason(), Reason::CannotStart | Reason::Crash | Reason::BadOutput)))
    }

    fn first_move(&mut self, argv: &[String], silence: f64, most_cpu: Duration) -> Result<Answer> {
        self.has_asked = true;
        let options = &Options { silence, logs: None, ..self.game.clone() };
        let position = options.start()?;
        let player = Player::new("", Agent::Program(Command { argv: argv.to_vec(), ..self.command.clone() }));
        let side = position.mover();
        let mut session = player.start(&Seating { side, began_as: side, options, opponent: None })?;
        let turn =
            Turn { position, number: 1, offer: if options.pie { Offer::Opening } else { Offer::Usual } };
        loop {
            match session.poll_move(&turn, &Arc::default())? {
                Answer::Pending if session.cpu() < most_cpu => {}
                answer => return Ok(answer),
            }
        }
    }
}

/// Its cause, and the last line of the program's stderr.
fn summary(fault: &Fault, command: &Command) -> String {
    let last = fault.stderr.last().filter(|line| !line.contains("JAVA_TOOL_OPTIONS"));
    let last = last.map(|line| format!(": {}", line.trim())).unwrap_or_default();
    text::shorten(&diagnosis::from_top(&format!("{:#}{last}", fault.cause), command), 300)
}
