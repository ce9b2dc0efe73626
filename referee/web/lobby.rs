//! All the games of one server, and who may see them.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
    thread,
};

use anyhow::{Context, Error, Result, ensure};
use kalah::Side;

use super::{
    driver,
    guard::{Secret, Visitor},
    players::Programs,
    room::Room,
    setup::Setup,
    shared::{SharedRoom, locked},
    store::Store,
};
use crate::game::Options;

const MOST_GAMES: usize = 100;
const MOST_FORMER_GUESTS: usize = 64;

pub(super) struct Lobby {
    pub secret: Secret,
    pub options: Options,
    pub programs: Programs,
    /// Where other devices reach the page, if they can.
    pub origin: Option<String>,
    /// The oldest first.
    rooms: Mutex<Vec<Arc<SharedRoom>>>,
    store: Option<Store>,
    /// The secrets of those whose game was closed, the latest first.
    former_guests: Mutex<Vec<Secret>>,
    next_id: AtomicU64,
    current: AtomicU64,
    analyst: mpsc::SyncSender<()>,
}

impl Lobby {
    pub(super) fn new(
        options: Options,
        programs: Programs,
        origin: Option<String>,
        store: Option<Store>,
        analyst: mpsc::SyncSender<()>,
    ) -> Lobby {
        Lobby {
            secret: Secret::new(),
            options,
            programs,
            origin,
            rooms: Mutex::default(),
            store,
            former_guests: Mutex::default(),
            next_id: AtomicU64::new(1),
            current: AtomicU64::new(0),
            analyst,
        }
    }

    /// Opens the stored games, and says why any could not be. Their files are left as they are.
    pub(super) fn reopen_stored(&self) -> Result<Vec<Error>> {
        let Some(store) = &self.store else { return Ok(Vec::new()) };
        let reopen = |id| {
            self.next_id.store(id + 1, Ordering::Relaxed);
            let opened = store.file(id).read(&self.programs).and_then(|room| self.add(room, || id));
            opened.with_context(|| format!("{} is passed over", store.file(id).shown())).err()
        };
        Ok(store.ids()?.into_iter().filter_map(reopen).collect())
    }

    /// Finds the programs that can join in mid-game, and lets the pages offer them.
    pub(super) fn probe_programs(&self) {
        for program in self.programs.0.iter().filter(|program| program.keeps_board()) {
            if program.takes_position(&self.options) {
                self.rooms().iter().for_each(|shared| shared.change(|_| ()));
            }
        }
    }

    /// Turns the analyst to the quickest question of any game.
    pub(super) fn wake_analyst(&self) {
        let rooms = self.rooms();
        if let Some(least) = rooms.iter().filter_map(|shared| Some(shared.lock().questions.next()?.1)).min() {
            rooms.iter().for_each(|shared| shared.lock().questions.give_way_to(least));
        }
        // A full channel means that it has been woken already.
        let _ = self.analyst.try_send(());
    }

    pub(super) fn rooms(&self) -> Vec<Arc<SharedRoom>> {
        locked(&self.rooms).clone()
    }

    pub(super) fn rooms_of(&self, visitor: Visitor) -> Vec<Arc<SharedRoom>> {
        let may_see = |shared: &Arc<SharedRoom>| {
            visitor == Visitor::Host || Side::BOTH.into_iter().any(|side| visitor.plays(side, &shared.lock()))
        };
        self.rooms().into_iter().filter(may_see).collect()
    }

    /// Opens a game, and turns the host to it.
    pub(super) fn open(&self, room: Room) -> Result<Arc<SharedRoom>> {
        let shared = self.add(room, || self.next_id.fetch_add(1, Ordering::Relaxed))?;
        self.host_turns_to(shared.id);
        Ok(shared)
    }

    /// Opens the game that follows `old`, which stays open unless nothing would be lost with it.
    pub(super) fn open_after(&self, old: &SharedRoom, setup: &Setup) -> Result<Arc<SharedRoom>> {
        let room = setup.room(&old.lock(), self)?;
        let is_spare = old.lock().is_blank() && old.lock().guests().count() == room.guests().count();
        let shared = self.open(room)?;
        if is_spare {
            self.close(old)?;
        } else {
            old.change(Room::rest);
        }
        Ok(shared)
    }

    fn add(&self, room: Room, take_id: impl FnOnce() -> u64) -> Result<Arc<SharedRoom>> {
        let mut rooms = locked(&self.rooms);
        ensure!(rooms.len() < MOST_GAMES, "{MOST_GAMES} games are open, which is the most; close one first");
        let id = take_id();
        let shared = Arc::new(SharedRoom::new(id, room, self.store.as_ref().map(|store| store.file(id))));
        let (driven, options) = (shared.clone(), self.options.clone());
        thread::Builder::new().spawn(move || driver::run(&driven, &options))?;
        rooms.push(shared.clone());
        Ok(shared)
    }

    pub(super) fn close(&self, shared: &SharedRoom) -> Result<()> {
        let (mut rooms, mut former) = (locked(&self.rooms), locked(&self.former_guests));
        ensure!(rooms.len() > 1, "the last game stays open");
        rooms.retain(|open| open.id != shared.id);
        shared.change(|room| {
            former.splice(..0, room.guests());
            room.rest();
            room.closed = true;
        });
        former.truncate(MOST_FORMER_GUESTS);
        Ok(())
    }

    /// The game that the host last turned to.
    pub(super) fn current(&self) -> u64 {
        self.current.load(Ordering::Relaxed)
    }

    /// Lets the guests know where the host is, and the next server too.
    pub(super) fn host_turns_to(&self, id: u64) {
        let left = self.current.swap(id, Ordering::Relaxed);
        if left != id {
            self.store.iter().for_each(|store| store.note_last(id));
            let has_news = |shared: &Arc<SharedRoom>| shared.lock().guests().next().is_some();
            self.rooms().into_iter().filter(has_news).for_each(|shared| shared.change(|_| ()));
        }
    }

    /// Voids a guest's link, in every game that it opens.
    pub(super) fn dismiss(&self, offered: &str) {
        let Some(guest @ Visitor::Guest(secret)) = self.visitor(offered) else { return };
        locked(&self.former_guests).retain(|&former| former != secret);
        for shared in self.rooms_of(guest) {
            shared.change(|room| Side::BOTH.map(|side| room.invitations[side].take_if(|own| *own == secret)));
        }
    }

    pub(super) fn was_guest(&self, offered: &str) -> bool {
        locked(&self.former_guests).iter().any(|own| own.matches(offered))
    }

    pub(super) fn visitor(&self, offered: &str) -> Option<Visitor> {
        let guest_at = |shared: &Arc<SharedRoom>| shared.lock().guests().find(|own| own.matches(offered));
        if self.secret.matches(offered) {
            Some(Visitor::Host)
        } else {
            self.rooms().iter().find_map(guest_at).map(Visitor::Guest)
        }
    }
}
