//! A game under the `bth` protocol.

use std::{
    io::{self, BufReader, Write},
    net::TcpStream,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use kalah::{
    Position,
    protocol::{
        Hole, LineError,
        bth::{self, Reply, Request},
    },
    support::usage::Usage,
};

use super::{Args, contestant::Contestant, socket};
use crate::cli::streams::filled_lines;

/// The pause between two polls doubles from the first of these to the second.
const PAUSES: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(100)];

pub(super) fn play(args: &Args) -> Result<()> {
    let address =
        args.connect.as_deref().context(Usage::new("name the bth server with --connect HOST:PORT"))?;
    let mut contestant = Contestant::new(args)?;
    let mut server =
        Server::at(address).with_context(|| Usage::new(format!("cannot connect to {address:?}")))?;
    let me = server
        .ask(Request::Hello, |reply| if let &Reply::Hello(side) = reply { Some(side) } else { None })?;
    let (mut last_move, mut pause) = (None, PAUSES[0]);
    while server.number(Request::Winner)?.is_none_or(|winner| winner < 0) {
        let is_due = server.number(Request::Player)? == Some(bth::number(me));
        let position = is_due.then(|| server.board(Request::Board)).transpose()?;
        // The opponent may have ended the game between two of these lines.
        let Some(position) = position.filter(|position| position.mover() == me && !position.is_over()) else {
            thread::sleep(pause);
            pause = (2 * pause).min(PAUSES[1]);
            continue;
        };
        contestant.resume(last_move, &position)?;
        let bowl = contestant.choose(&position, &[])?;
        server.board(Request::Move(Hole::of_bowl(&position, bowl), bth::number(me)))?;
        (last_move, pause) = (Some((position, bowl)), PAUSES[0]);
    }
    Ok(())
}

struct Server {
    stream: TcpStream,
    lines: Box<dyn Iterator<Item = io::Result<String>>>,
}

impl Server {
    fn at(address: &str) -> io::Result<Server> {
        let stream = socket::connect(address)?;
        stream.set_read_timeout(Some(socket::PATIENCE))?;
        Ok(Server { lines: Box::new(filled_lines(BufReader::new(stream.try_clone()?))), stream })
    }

    /// `read` gives None for a reply that does not answer this request.
    fn ask<T>(&mut self, request: Request, read: impl FnOnce(&Reply) -> Option<T>) -> Result<T> {
        let sent = self.stream.write_all(format!("{request}\n").as_bytes());
        let line = match sent.and_then(|()| self.lines.next().transpose()) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                bail!("the server did not answer {request} within {} s", socket::PATIENCE.as_secs())
            }
            line => line
                .context("the connection broke")?
                .context("the server closed the connection before the game ended")?,
        };
        let reply =
            line.parse().and_then(|reply| read(&reply).ok_or_else(|| LineError::new("its answer", &line)));
        reply.with_context(|| Usage::new(format!("a bad line from the server after {request}")))
    }

    /// None until both players have connected.
    fn number(&mut self, request: Request) -> Result<Option<i64>> {
        self.ask(request, |reply| match reply {
            &Reply::Number(number @ -1..=2) => Some(Some(number)),
            Reply::Error(word) if word == bth::NOT_FULL => Some(None),
            _ => None,
        })
    }

    fn board(&mut self, request: Request) -> Result<Position> {
        self.ask(request, |reply| if let &Reply::Board(position) = reply { Some(position) } else { None })
    }
}
