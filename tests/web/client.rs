//! A server on loopback, and plain HTTP to it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::programs::REFEREE;

const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Server {
    pub child: Child,
    pub port: u16,
    pub secret: String,
    /// All that it printed at its start.
    pub printed: String,
}

pub(crate) struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_refused(&self, status: u16, words: &str) {
        assert!(self.status == status && self.body.contains(words), "{}: {}", self.status, self.body);
    }
}

impl Server {
    pub(crate) fn start(folder: impl AsRef<Path>, args: &[&str]) -> Server {
        let mut command = Command::new(REFEREE);
        command.args(["serve", "--port", "0"]).args(args).current_dir(folder).stdout(Stdio::piped());
        let mut server = Server {
            child: command.spawn().unwrap(),
            port: 0,
            secret: String::new(),
            printed: String::new(),
        };
        let mut stdout = BufReader::new(server.child.stdout.take().unwrap());
        while !server.printed.contains("Ctrl-C") {
            assert!(stdout.read_line(&mut server.printed).unwrap() > 0, "{}", server.printed);
        }
        let after =
            |mark: &str| Some(server.printed.split_once(mark)?.1.split(['/', '.', '\n']).next()?.to_owned());
        let port = after("at port ").or(after("Open http://127.0.0.1:")).unwrap();
        (server.secret, server.port) = (after("/#").unwrap(), port.parse().unwrap());
        server
    }

    /// One whose machines move without delay.
    pub(crate) fn instant(folder: impl AsRef<Path>, args: &[&str]) -> Server {
        let server = Server::start(folder, args);
        server.act(json!({"action": "pace", "pace": "instant"})).json();
        server
    }

    pub(crate) fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// `request` is a method and a path; each of the `headers` ends its own line.
    pub(crate) fn raw(&self, request: &str, headers: &str, body: &str) -> Reply {
        let mut stream = self.connect();
        let length = body.len();
        let text = format!(
            "{request} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        // A server that refuses early may close before all is sent; its answer still counts.
        let mut reply = String::new();
        let _ = stream.write_all(text.as_bytes());
        let _ = stream.read_to_string(&mut reply);
        let (head, body) = reply.split_once("\r\n\r\n").expect("an answer");
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    pub(crate) fn send_as(&self, secret: &str, request: &str, body: &str) -> Reply {
        self.raw(
            request,
            &format!("Host: 127.0.0.1:{}\r\nAuthorization: Bearer {secret}\r\n", self.port),
            body,
        )
    }

    pub(crate) fn send(&self, request: &str, body: &str) -> Reply {
        self.send_as(&self.secret, request, body)
    }

    /// Asks something of the first game, as its host.
    pub(crate) fn act(&self, action: Value) -> Reply {
        self.act_in(1, action)
    }

    pub(crate) fn act_in(&self, id: u64, action: Value) -> Reply {
        self.send(&format!("POST /api/games/{id}"), &action.to_string())
    }

    pub(crate) fn seat(&self, side: &str, choice: &str) -> Value {
        self.act(json!({"action": "seat", "side": side, "choice": choice})).json()
    }

    pub(crate) fn sow(&self, bowl: usize) -> Value {
        self.act(json!({"action": "move", "bowl": bowl, "at": self.until(|_| true)["at"]})).json()
    }

    /// Opens a game after the first, under the rule `empty` unless `setup` names another, and gives its number.
    pub(crate) fn open(&self, setup: Value) -> u64 {
        self.try_open(setup).json()["id"].as_u64().unwrap()
    }

    pub(crate) fn try_open(&self, mut setup: Value) -> Reply {
        for (key, usual) in [("after", json!(1)), ("capture", json!("empty"))] {
            setup.as_object_mut().unwrap().entry(key).or_insert(usual);
        }
        self.send("POST /api/games", &setup.to_string())
    }

    pub(crate) fn ids(&self) -> Vec<u64> {
        let lobby = self.send("GET /api/games", "").json();
        lobby["games"].as_array().unwrap().iter().map(|game| game["id"].as_u64().unwrap()).collect()
    }

    pub(crate) fn record(&self, id: u64) -> Value {
        self.send(&format!("GET /api/games/{id}/record"), "").json()
    }

    /// The first game, as soon as it is `ready`.
    #[track_caller]
    pub(crate) fn until(&self, ready: impl Fn(&Value) -> bool) -> Value {
        self.until_in(1, ready)
    }

    #[track_caller]
    pub(crate) fn until_in(&self, id: u64, ready: impl Fn(&Value) -> bool) -> Value {
        let (began, mut game) = (Instant::now(), self.send(&format!("GET /api/games/{id}"), "").json());
        while !ready(&game) {
            assert!(began.elapsed() < PATIENCE, "the game stays at {game}");
            game = self.send(&format!("GET /api/games/{id}?after={}", game["version"]), "").json();
        }
        game
    }

    /// Plays MIN's first legal bowl when its turn comes, and waits for its next turn.
    pub(crate) fn take_turn(&self) -> Value {
        let waits =
            |game: &Value| present(game)["mover"] == "MIN" || has_ended(game) || !game["notice"].is_null();
        let game = self.until(waits);
        self.act(json!({"action": "move", "bowl": present(&game)["legal"][0]["bowl"], "at": game["at"]}))
            .json();
        self.until(waits)
    }
}

pub(crate) fn present(game: &Value) -> &Value {
    &game["nodes"][game["at"].as_u64().unwrap() as usize]
}

pub(crate) fn has_ended(game: &Value) -> bool {
    present(game)["result"].is_object()
}

pub(crate) fn has_thought(game: &Value) -> bool {
    game["pending"]["unvalued"] == 0 && game["pending"]["unproven"] == 0
}

/// Who made each move, in the order in which they were made.
pub(crate) fn makers(game: &Value) -> Vec<&str> {
    game["nodes"].as_array().unwrap().iter().filter_map(|node| node["ply"]["by"].as_str()).collect()
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
