//! A game as the threads share it: each change is stored, gets a version and wakes whoever waits.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::sync::watch;

use super::{room::Room, store::GameFile};

pub(super) struct SharedRoom {
    pub id: u64,
    room: Mutex<Room>,
    file: Option<Mutex<GameFile>>,
    changed: Condvar,
    version: watch::Sender<u64>,
}

/// One thread's panic must not take every game with it.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SharedRoom {
    pub(super) fn new(id: u64, room: Room, file: Option<GameFile>) -> SharedRoom {
        let (room, file) = (Mutex::new(room), file.map(Mutex::new));
        let shared = SharedRoom { id, room, file, changed: Condvar::new(), version: watch::Sender::new(0) };
        shared.store(&mut shared.lock());
        shared
    }

    pub(super) fn is_stored(&self) -> bool {
        self.file.is_some()
    }

    /// A failure does not stop the game, and the next change tries again.
    fn store(&self, room: &mut Room) {
        let error = self.file.as_ref().and_then(|file| locked(file).update(room).err());
        room.store_error = error.map(|error| format!("This game is not on disk, so save it: {error:#}."));
    }

    /// For what no page needs to hear of. Nobody holds it while thinking.
    pub(super) fn lock(&self) -> MutexGuard<'_, Room> {
        locked(&self.room)
    }

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Room) -> T) -> T {
        let mut room = self.lock();
        let outcome = change(&mut room);
        self.store(&mut room);
        // Under the lock, so that a version always belongs to one state.
        self.version.send_modify(|version| *version += 1);
        self.changed.notify_all();
        outcome
    }

    pub(super) fn version(&self) -> u64 {
        *self.version.borrow()
    }

    /// Waits at most so long for a version other than `seen`, and says whether one came.
    pub(super) fn wait(&self, seen: u64, most: Duration) -> bool {
        drop(self.changed.wait_timeout_while(self.lock(), most, |_| self.version() == seen));
        self.version() != seen
    }

    pub(super) async fn changed_from(&self, seen: u64) {
        let _ = self.version.subscribe().wait_for(|&version| version != seen).await;
    }
}
