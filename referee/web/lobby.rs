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
    occupant::Offered,
    room::Room,
    secret::Secret,
    shared::{SharedRoom, locked},
    store::Store,
};
use crate::game::Options;

const MOST_GAMES: usize = 16;
const MOST_FORMER_GUESTS: usize = 64;

/// Whose secret a request holds. A seat goes by the side that it began the game with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visitor {
    Host,
    Guest { game: u64, side: Side },
}

impl Visitor {
    pub(super) fn may_see(self, id: u64) -> bool {
        !matches!(self, Visitor::Guest { game, .. } if game != id)
    }

    /// Whether this visitor makes the moves of `side`. A seat with a guest is the guest's alone.
    pub(super) fn plays(self, side: Side, room: &Room) -> bool {
        match self {
            Visitor::Host => room.seats[side].is_person() && room.invitations[side].is_none(),
            Visitor::Guest { side: own, .. } => own == side && room.invitations[side].is_some(),
        }
    }
}

pub(super) struct Lobby {
    pub secret: Secret,
    pub options: Options,
    pub offered: Offered,
    /// Where other devices reach the page, if they can.
    pub origin: Option<String>,
    rooms: Mutex<Vec<Arc<SharedRoom>>>,
    store: Option<Store>,
    /// The secrets of those whose game was closed, the latest first.
    former_guests: Mutex<Vec<Secret>>,
    next_id: AtomicU64,
    analyst: mpsc::SyncSender<()>,
}

impl Lobby {
    pub(super) fn new(
        options: Options,
        offered: Offered,
        origin: Option<String>,
        store: Option<Store>,
        analyst: mpsc::SyncSender<()>,
    ) -> Lobby {
        let (secret, rooms, next_id) = (Secret::new(), Mutex::default(), AtomicU64::new(1));
        Lobby {
            secret,
            options,
            offered,
            origin,
            rooms,
            store,
            former_guests: Mutex::default(),
            next_id,
            analyst,
        }
    }

    /// Opens the stored games, and says why any could not be. Their files are left as they are.
    pub(super) fn reopen_stored(&self) -> Result<Vec<Error>> {
        let Some(store) = &self.store else { return Ok(Vec::new()) };
        let reopen = |id| {
            self.next_id.store(id + 1, Ordering::Relaxed);
            let opened = store.file(id).read(&self.offered).and_then(|room| self.add(room, || id));
            opened.with_context(|| format!("{} is passed over", store.file(id).shown())).err()
        };
        Ok(store.ids()?.into_iter().filter_map(reopen).collect())
    }

    /// Finds the programs that can join in mid-game, and lets the pages offer them.
    pub(super) fn probe_programs(&self) {
        for offered in self.offered.0.iter().filter(|offered| offered.player.keeps_board()) {
            if offered.player.takes_position(&self.options) {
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

    pub(super) fn room(&self, id: u64) -> Option<Arc<SharedRoom>> {
        self.rooms().into_iter().find(|shared| shared.id == id)
    }

    pub(super) fn open(&self, room: Room) -> Result<Arc<SharedRoom>> {
        self.add(room, || self.next_id.fetch_add(1, Ordering::Relaxed))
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
        let invitations = shared.lock().invitations.clone();
        former.splice(..0, invitations.min.into_iter().chain(invitations.max));
        former.truncate(MOST_FORMER_GUESTS);
        shared.change(Room::close);
        Ok(())
    }

    /// Lets the guests of each game know whether the host is there.
    pub(super) fn host_turns_to(&self, id: u64) {
        for shared in self.rooms().iter().filter(|shared| shared.lock().host_away == (shared.id == id)) {
            shared.change(|room| room.host_away = shared.id != id);
        }
    }

    pub(super) fn was_guest(&self, offered: &str) -> bool {
        locked(&self.former_guests).iter().any(|own| own.matches(offered))
    }

    pub(super) fn visitor(&self, offered: &str) -> Option<Visitor> {
        let guest_at = |shared: &Arc<SharedRoom>| {
            let room = shared.lock();
            let invited =
                |&side: &Side| room.invitations[side].as_ref().is_some_and(|own| own.matches(offered));
            Side::BOTH.into_iter().find(invited).map(|side| Visitor::Guest { game: shared.id, side })
        };
        if self.secret.matches(offered) {
            Some(Visitor::Host)
        } else {
            self.rooms().iter().find_map(guest_at)
        }
    }
}
