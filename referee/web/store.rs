//! `--games DIR`: a file for each open game. It holds no secret, and names players as a record does, so that
//! opening it can never run a command.

use std::{
    fs::{self, File, TryLockError},
    iter,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use kalah::{Capture, Position, Side};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    clock::Pace,
    players::{Programs, name_of},
    room::{Pause, Room},
    scoresheet::Scoresheet,
};
use crate::{
    game::{
        History, NodeId,
        record::{self, Pair, PlayerName, Record},
    },
    support::{encoding, files::replace_file, text, usage::Usage},
};

const VERSION: u64 = 2;
const LAST_VERSION: u32 = 1;

/// Its lines are numbered from 0: the record's game, and then its variations.
#[derive(PartialEq, Serialize, Deserialize)]
struct StoredGame {
    version: u64,
    record: Record,
    /// A line that has the present position.
    line: usize,
    /// How many of its plies stand. One more is the forfeit that ends it.
    at: usize,
    /// For each line, the seconds that each ply took.
    clocks: Vec<Vec<f64>>,
    seats: Pair<PlayerName>,
    names: Pair<String>,
    guest_seat: Side,
    pace: Pace,
    pause: Pause,
}

/// What the last server with this folder showed.
#[derive(Serialize, Deserialize)]
struct Last {
    version: u32,
    game: u64,
    /// Of its command line.
    board: Board,
}

/// A game's start and rules.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Board {
    start: Position,
    capture: Capture,
    pie: bool,
}

impl Board {
    pub(super) fn of(history: &History) -> Board {
        Board { start: history.start(), capture: history.capture(), pie: history.has_pie() }
    }
}

pub(super) struct Store {
    folder: PathBuf,
    /// Of this server's command line.
    board: Board,
    _lock: File,
}

pub(super) struct GameFile {
    path: PathBuf,
    written: Option<StoredGame>,
}

impl Store {
    pub(super) fn open(folder: &Path, board: Board) -> Result<Store> {
        let shown = text::escape_path(folder);
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(".lock")));
        let lock = lock.with_context(|| Usage::new(format!("cannot keep games in {shown}")))?;
        // Some network file systems have no locks, and must still serve.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(Usage::new(format!("another server keeps its games in {shown}")));
        }
        Ok(Store { folder: folder.to_owned(), board, _lock: lock })
    }

    /// Those of the files in the folder, damaged ones included, in order.
    pub(super) fn ids(&self) -> Result<Vec<u64>> {
        let id_of = |path: PathBuf| {
            let id: u32 = path.file_stem()?.to_str()?.strip_prefix("game-")?.parse().ok()?;
            Some(u64::from(id)).filter(|&id| id > 0 && path == self.file(id).path)
        };
        let mut ids: Vec<u64> =
            fs::read_dir(&self.folder)?.filter_map(|entry| id_of(entry.ok()?.path())).collect();
        ids.sort();
        Ok(ids)
    }

    pub(super) fn file(&self, id: u64) -> GameFile {
        GameFile { path: self.folder.join(format!("game-{id}.json")), written: None }
    }

    /// The game that the host last had, and whether this server was asked for the board that the last one was. Where
    /// that was not noted, it is the game that changed last.
    pub(super) fn last(&self) -> Option<(u64, bool)> {
        let json = encoding::read(&self.folder.join("last.json"), record::MOST_MIB).unwrap_or_default();
        if let Ok(Last { version: LAST_VERSION, game, board }) = serde_json::from_str(&json) {
            return Some((game, board == self.board));
        }
        let changed = |&id: &u64| self.file(id).path.metadata().and_then(|found| found.modified()).ok();
        Some((self.ids().ok()?.into_iter().max_by_key(changed)?, false))
    }

    /// No game depends on it, and one that cannot be written says so itself.
    pub(super) fn note_last(&self, game: u64) {
        let last = json!(Last { version: LAST_VERSION, game, board: self.board });
        let _ = replace_file(&self.folder.join("last.json"), format!("{last}\n").as_bytes());
    }
}

impl GameFile {
    pub(super) fn shown(&self) -> String {
        text::escape_path(&self.path)
    }

    pub(super) fn read(&self, programs: &Programs) -> Result<Room> {
        let json = encoding::read(&self.path, 2 * record::MOST_MIB)?;
        read_stored(serde_json::from_str(&json).unwrap_or_default(), programs)
    }

    /// Brings the file up to date. That of a closed game goes.
    pub(super) fn update(&mut self, room: &Room) -> Result<()> {
        let stored = (!room.closed).then(|| StoredGame::of(room));
        match &stored {
            _ if stored == self.written => {}
            Some(stored) => replace_file(&self.path, (serde_json::to_string(stored)? + "\n").as_bytes())?,
            None => fs::remove_file(&self.path)?,
        }
        self.written = stored;
        Ok(())
    }
}

/// The game in a file that was loaded: a record, or a stored game.
pub(super) fn load(json: &str, programs: &Programs) -> Result<Room> {
    let keys: Value = serde_json::from_str(json).unwrap_or_default();
    if keys.get("seats").is_some() {
        return read_stored(keys, programs);
    }
    let record = Record::parse(json)?;
    let players = record.players_as_they_began();
    Ok(Room::new(Scoresheet::of_record(&record)?.0, Pair::from_fn(|side| programs.recorded(&players[side]))))
}

fn read_stored(mut keys: Value, programs: &Programs) -> Result<Room> {
    let version = keys["version"].as_u64().filter(|_| keys["record"].is_object());
    let version = version.context("it is damaged, or no stored game")?;
    ensure!(
        (1..=VERSION).contains(&version),
        "it has version {version}, and this referee reads up to {VERSION}"
    );
    let record = Record::parse(&keys["record"].to_string())?;
    if version == 1 {
        migrate(&mut keys, &record)?;
    }
    let stored = serde_json::from_value::<StoredGame>(keys).map_err(anyhow::Error::from);
    stored.and_then(|stored| stored.into_room(programs)).context("it is damaged")
}

/// Version 1 has one line, and one word for both kinds of pause.
fn migrate(keys: &mut Value, record: &Record) -> Result<()> {
    let mut history = History::of_record(record)?;
    history.go_to(keys["at"].as_u64().unwrap_or_default() as usize);
    if history.path().len() > history.standing().len() + 1 {
        keys["at"] = json!(history.path().len() - 1);
    }
    let waits_for_person =
        history.to_move().is_some_and(|side| keys["seats"][side.to_string()]["kind"] == "human");
    keys["pause"] = json!(match keys["paused"] == true {
        false => Pause::Off,
        true if waits_for_person => Pause::ByHost,
        true => Pause::Automatic,
    });
    keys["record"]["may_swap"] = json!(keys["pie"] == true && !record.has_pie());
    keys["clocks"] = json!([keys["clocks"].take()]);
    (keys["line"], keys["guest_seat"]) = (json!(0), json!(Side::Max));
    Ok(())
}

impl StoredGame {
    fn of(room: &Room) -> StoredGame {
        let (sheet, mut history) = (&room.sheet, room.history().clone());
        let (mut line, mut clocks) = (None, Vec::new());
        for end in iter::once(sheet.main).chain(room.history().variations(sheet.main)) {
            history.visit(end);
            line = line.or(history.path().contains(&room.history().end()).then_some(clocks.len()));
            let plies = &history.path()[1..=history.standing().len()];
            clocks.push(plies.iter().map(|&node| record::seconds(sheet.credits[node].time)).collect());
        }
        StoredGame {
            version: VERSION,
            record: sheet.record(&room.seats),
            line: line.unwrap_or(0),
            at: room.history().path().len() - 1,
            clocks,
            seats: Pair::from_fn(|side| name_of(&room.seats[side])),
            names: room.names.clone(),
            guest_seat: room.guest_seat,
            pace: room.pace,
            pause: room.pause,
        }
    }

    fn into_room(self, programs: &Programs) -> Result<Room> {
        const MISFIT: &str = "its moves, clocks and place do not agree";
        self.record.validate()?;
        let (mut sheet, ends): (_, Vec<NodeId>) = Scoresheet::of_record(&self.record)?;
        ensure!(self.clocks.len() == ends.len(), MISFIT);
        for (&end, clocks) in ends.iter().zip(&self.clocks) {
            sheet.history.visit(end);
            ensure!(clocks.len() == sheet.history.standing().len(), MISFIT);
            for (&node, &seconds) in sheet.history.path()[1..].iter().zip(clocks) {
                sheet.credits[node].time = Duration::try_from_secs_f64(seconds)?;
            }
        }
        sheet.history.visit(*ends.get(self.line).context(MISFIT)?);
        sheet.history.visit(*sheet.history.path().get(self.at).context(MISFIT)?);
        let mut room = Room::new(sheet, Pair::from_fn(|side| programs.recorded(&self.seats[side])));
        (room.names, room.guest_seat, room.pace) = (self.names, self.guest_seat, self.pace);
        if self.pause != Pause::Off {
            room.set_pause(self.pause);
        }
        Ok(room)
    }
}
