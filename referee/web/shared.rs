//! A game as the threads share it: each change gets a version and wakes whoever waits.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::sync::watch;

use super::room::Room;

pub(super) struct SharedRoom {
    pub id: u64,
    room: Mutex<Room>,
    changed: Condvar,
    version: watch::Sender<u64>,
}

/// One thread's panic must not take every game with it.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SharedRoom {
    pub(super) fn new(id: u64, room: Room) -> SharedRoom {
        SharedRoom { id, room: Mutex::new(room), changed: Condvar::new(), version: watch::Sender::new(0) }
    }

    /// For what no page needs to hear of. Nobody holds it while thinking.
    pub(super) fn lock(&self) -> MutexGuard<'_, Room> {
        locked(&self.room)
    }

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Room) -> T) -> T {
        let mut room = self.lock();
        let outcome = change(&mut room);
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
