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

use anyhow::{Context, Result, ensure};
use kalah::{
    protocol::kgp::{Board, Client, Line, Server},
    support::usage::Usage,
};

use super::{Output, thinker::Request};
use crate::cli::streams::{filled_lines, note};

pub(super) struct Listener {
    output: Output,
    requests: Sender<Request>,
    /// Ends the thinker's search, so that it reads the requests.
    interrupt: Arc<AtomicBool>,
    /// The notes that have been written. What holds for every state of a game gets one line, not fifty.
    noted: HashSet<String>,
}

impl Listener {
    pub(super) fn new(output: Output, requests: Sender<Request>, interrupt: Arc<AtomicBool>) -> Listener {
        Listener { output, requests, interrupt, noted: HashSet::new() }
    }

    /// Runs until the server says goodbye or closes the connection.
    pub(super) fn run(mut self, input: impl BufRead) -> Result<()> {
        let outcome = self.listen(input);
        self.request(Request::Quit);
        outcome
    }

    fn listen(&mut self, input: impl BufRead) -> Result<()> {
        for line in filled_lines(input) {
            // A later version may add commands, so a line that is not understood does not end the connection.
            let Line { id, reference, command } = match line.context("the connection broke")?.parse() {
                Ok(line) => line,
                Err(error) => {
                    self.reject(None, format!("{error}"));
                    continue;
                }
            };
            match command {
                Server::Version([major, ..]) => {
                    let known = Server::VERSION[0];
                    ensure!(
                        major == known,
                        Usage::new(format!("the server speaks kgp {major}, not {known}"))
                    );
                    self.output.send(None, Client::Freeplay);
                }
                Server::State(board) => self.open(id, &board),
                Server::Stop => self.request(Request::Stop(reference)),
                Server::Ping => self.output.send(id, Client::Pong),
                Server::Error(reason) => self.note_once(format!("player: the server reports {reason:?}")),
                Server::Set(_) | Server::Ok => {}
                Server::Goodbye => break,
            }
        }
        Ok(())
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
