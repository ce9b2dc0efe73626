//! Reads the server's lines, answers at once what needs no search, and hands the rest to the thinker.

use std::{
    collections::HashSet,
    io::BufRead,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::Sender,
    },
};

use anyhow::{Context, Result, anyhow, ensure};
use kalah::{
    protocol::{
        LineError,
        kgp::{Board, Client, Line, Server},
    },
    support::usage::Usage,
};

use super::{Output, thinker::Request};
use crate::cli::streams::{filled_lines, note};

/// What the player signs in with.
#[derive(Clone)]
pub(super) struct Identity {
    pub name: Option<String>,
    pub token: Option<String>,
}

/// How a connection ended.
pub(super) enum Parting {
    Goodbye,
    /// It `was_of_use` if the server asked for a move or a pong.
    Dropped {
        why: anyhow::Error,
        was_of_use: bool,
    },
}

pub(super) struct Listener {
    identity: Identity,
    output: Output,
    requests: Sender<Request>,
    /// Ends the thinker's search, so that it reads the requests.
    interrupt: Arc<AtomicBool>,
    /// The notes that have been written. What holds for every state of a game gets one line, not fifty.
    noted: HashSet<String>,
}

impl Listener {
    pub(super) fn new(
        output: Output,
        requests: Sender<Request>,
        interrupt: Arc<AtomicBool>,
        identity: Identity,
    ) -> Listener {
        Listener { identity, output, requests, interrupt, noted: HashSet::new() }
    }

    /// Runs until the server says goodbye or closes the connection.
    pub(super) fn run(mut self, input: impl BufRead) -> Result<Parting> {
        let outcome = self.listen(input);
        self.request(Request::Quit);
        outcome
    }

    fn listen(&mut self, input: impl BufRead) -> Result<Parting> {
        let mut was_of_use = false;
        for line in filled_lines(input) {
            let line = match line.context("the connection broke") {
                Ok(line) => line,
                Err(why) => return Ok(Parting::Dropped { why, was_of_use }),
            };
            // A later version may add commands, so a line that is not understood does not end the connection.
            let Line { id, reference, command } = match line.parse() {
                Ok(line) => line,
                Err(LineError { expected, .. }) => {
                    self.reject(None, LineError::new(expected, &self.without_token(&line)).to_string());
                    continue;
                }
            };
            was_of_use |= matches!(command, Server::State(_) | Server::Ping);
            match command {
                Server::Version([major, ..]) => {
                    let known = Server::VERSION[0];
                    ensure!(
                        major == known,
                        Usage::new(format!("the server speaks kgp {major}, not {known}"))
                    );
                    // Erlangen's server takes a name for the token too, until a token follows it.
                    let Identity { name, token } = &self.identity;
                    let options = name
                        .iter()
                        .map(|name| ("info:name", name))
                        .chain(token.iter().map(|it| ("auth:token", it)));
                    options.for_each(|(option, value)| self.output.send(None, Client::set(option, value)));
                    self.output.send(None, Client::Freeplay);
                }
                Server::State(board) => self.open(id, &board),
                Server::Stop => self.request(Request::Stop(reference)),
                Server::Ping => self.output.send(id, Client::Pong),
                Server::Error(reason) => {
                    self.note_once(format!("player: the server reports {:?}", self.without_token(&reason)))
                }
                Server::Set(_) | Server::Ok => {}
                Server::Goodbye => return Ok(Parting::Goodbye),
            }
        }
        Ok(Parting::Dropped { why: anyhow!("the server closed the connection"), was_of_use })
    }

    /// A server may quote a line of ours.
    fn without_token(&self, text: &str) -> String {
        self.identity.token.as_ref().map_or_else(|| text.to_owned(), |token| text.replace(token, "[token]"))
    }

    fn open(&mut self, id: Option<u64>, board: &Board) {
        let Some(hole) = board.simple_move() else {
            return self.reject(id, format!("there is no legal move in {board}"));
        };
        self.output.send(id, Client::Move(hole));
        let position = board.position().inspect_err(|error| {
            self.note_once(format!("player: playing legal moves without a search, since {error}"));
        });
        self.request(Request::Open {
            id,
            hole,
            position: position.ok().filter(|position| !position.is_over()),
        });
    }

    fn note_once(&mut self, message: String) {
        if !self.noted.contains(&message) {
            note(&message);
            self.noted.insert(message);
        }
    }

    fn reject(&self, id: Option<u64>, reason: String) {
        note(format_args!("player: a bad line from the server: {reason}"));
        self.output.send(id, Client::Error(reason));
    }

    fn request(&self, request: Request) {
        // If the thinker has failed, the program is about to end with its error.
        let _ = self.requests.send(request);
        self.interrupt.store(true, Ordering::SeqCst);
    }
}
