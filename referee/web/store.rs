//! `--games DIR`: a file for each open game. It holds no secret, and names players as a record does, so that
//! opening it can never run a command.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{
    clock::Pace,
    occupant::{Occupant, Offered},
    room::{Pause, Room},
    scoresheet::Scoresheet,
};
use crate::{
    game::record::{self, Pair, PlayerName, Record},
    support::{encoding, files::replace_file, text, usage::Usage},
};

const VERSION: u32 = 1;

#[derive(PartialEq, Serialize, Deserialize)]
struct StoredGame {
    version: u32,
    /// With the moves that were undone.
    record: Record,
    /// Whether MAX may swap. A record does not always say so.
    pie: bool,
    /// How many plies stand.
    at: usize,
    /// The seconds that each ply took.
    clocks: Vec<f64>,
    seats: Pair<PlayerName>,
    names: Pair<String>,
    pace: Pace,
    paused: bool,
}

pub(super) struct Store {
    folder: PathBuf,
    _lock: File,
}

pub(super) struct GameFile {
    path: PathBuf,
    written: Option<StoredGame>,
}

impl Store {
    pub(super) fn open(folder: &Path) -> Result<Store> {
        let shown = text::escape_path(folder);
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(".lock")));
        let lock = lock.with_context(|| Usage::new(format!("cannot keep games in {shown}")))?;
        // Some network file systems have no locks, and must still serve.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(Usage::new(format!("another server keeps its games in {shown}")));
        }
        Ok(Store { folder: folder.to_owned(), _lock: lock })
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
}

impl GameFile {
    pub(super) fn shown(&self) -> String {
        text::escape_path(&self.path)
    }

    pub(super) fn read(&self, offered: &Offered) -> Result<Room> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let json = encoding::read(&self.path, record::MOST_MIB)?;
        let Header { version } =
            serde_json::from_str(&json).ok().context("it is damaged, or no stored game")?;
        ensure!(version == VERSION, "it has version {version}, and this referee reads version {VERSION}");
        let stored = serde_json::from_str::<StoredGame>(&json).map_err(anyhow::Error::from);
        stored.and_then(|stored| stored.into_room(offered)).context("it is damaged")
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

impl StoredGame {
    fn of(room: &Room) -> StoredGame {
        let mut whole = room.sheet.clone();
        whole.history.go_to(whole.credits.len());
        StoredGame {
            version: VERSION,
            record: whole.record(&room.seats),
            pie: room.history().has_pie(),
            at: room.history().standing().len(),
            clocks: whole.credits.iter().map(|credit| record::seconds(credit.time)).collect(),
            seats: Pair::from_fn(|side| room.seats[side].name()),
            names: Pair::from_fn(|side| room.people[side].name().name),
            pace: room.pace,
            paused: room.is_paused(),
        }
    }

    fn into_room(self, offered: &Offered) -> Result<Room> {
        self.record.validate()?;
        let mut sheet = Scoresheet::of_record(&self.record)?;
        let plies = sheet.credits.len();
        ensure!(self.clocks.len() == plies && self.at <= plies, "its moves, clocks and place do not agree");
        for (credit, seconds) in sheet.credits.iter_mut().zip(self.clocks) {
            credit.time = Duration::try_from_secs_f64(seconds)?;
        }
        if self.pie {
            sheet.history.allow_swap();
        }
        let mut room = Room::new(sheet, Pair::from_fn(|side| offered.recorded(&self.seats[side])));
        (room.people, room.pace) = (Pair::from_fn(|side| Occupant::human(&self.names[side])), self.pace);
        if self.paused {
            room.pause = Pause::ByHost;
        }
        room.go_to(self.at);
        Ok(room)
    }
}
