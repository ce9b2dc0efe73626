//! All the games of one server, and who may see them.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
    thread,
};

use anyhow::{Result, ensure};
use kalah::Side;

use super::{
    driver,
    occupant::Offered,
    room::Room,
    secret::Secret,
    shared::{SharedRoom, locked},
};
use crate::game::Options;

const MOST_GAMES: usize = 16;

/// Whose secret a request holds.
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
    /// Where other devices reach the server, if they can.
    pub origin: Option<String>,
    rooms: Mutex<Vec<Arc<SharedRoom>>>,
    next_id: AtomicU64,
    analyst: mpsc::SyncSender<()>,
}

impl Lobby {
    pub(super) fn new(
        options: Options,
        offered: Offered,
        origin: Option<String>,
        analyst: mpsc::SyncSender<()>,
    ) -> Lobby {
        let (secret, rooms, next_id) = (Secret::new(), Mutex::default(), AtomicU64::new(1));
        Lobby { secret, options, offered, origin, rooms, next_id, analyst }
    }

    /// Finds the programs that can join in mid-game, and lets the pages offer them.
    pub(super) fn probe_programs(&self) {
        for offered in self.offered.0.iter().filter(|offered| offered.contender.keeps_board()) {
            if offered.contender.takes_position(&self.options) {
                self.rooms().iter().for_each(|shared| shared.change(|_| ()));
            }
        }
    }

    pub(super) fn wake_analyst(&self) {
        // A full channel means that it has been woken already.
        let _ = self.analyst.try_send(());
    }

    pub(super) fn rooms(&self) -> Vec<Arc<SharedRoom>> {
        locked(&self.rooms).clone()
    }

    pub(super) fn room(&self, id: u64) -> Option<Arc<SharedRoom>> {
        self.rooms().into_iter().find(|shared| shared.id == id)
    }

    pub(super) fn open(&self, room: Room) -> Result<u64> {
        let mut rooms = locked(&self.rooms);
        ensure!(rooms.len() < MOST_GAMES, "{MOST_GAMES} games are open, which is the most; close one first");
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let shared = Arc::new(SharedRoom::new(id, room));
        let (driven, options) = (shared.clone(), self.options.clone());
        thread::Builder::new().spawn(move || driver::run(&driven, &options))?;
        rooms.push(shared);
        Ok(id)
    }

    pub(super) fn close(&self, shared: &SharedRoom) -> Result<()> {
        let mut rooms = locked(&self.rooms);
        ensure!(rooms.len() > 1, "the last game stays open");
        rooms.retain(|open| open.id != shared.id);
        shared.change(Room::close);
        Ok(())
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
