//! A game as the threads share it: each change gets a version and wakes whoever waits.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::sync::watch;

use super::game::Game;

pub(crate) struct Table {
    pub id: u64,
    game: Mutex<Game>,
    changed: Condvar,
    version: watch::Sender<u64>,
}

/// One thread's panic must not take every game with it.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Table {
    pub(crate) fn new(id: u64, game: Game) -> Table {
        Table { id, game: Mutex::new(game), changed: Condvar::new(), version: watch::Sender::new(0) }
    }

    /// For what no page needs to hear of. Nobody holds it while thinking.
    pub(crate) fn lock(&self) -> MutexGuard<'_, Game> {
        locked(&self.game)
    }

    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut Game) -> T) -> T {
        let mut game = self.lock();
        let outcome = change(&mut game);
        self.announce(&game);
        outcome
    }

    /// It takes the lock's guard, so that a version always belongs to one state.
    pub(crate) fn announce(&self, _held: &MutexGuard<Game>) {
        self.version.send_modify(|version| *version += 1);
        self.changed.notify_all();
    }

    pub(crate) fn version(&self) -> u64 {
        *self.version.borrow()
    }

    /// Gives the lock up, waits until the game changes or `most` has passed, and says if it was the latter.
    pub(crate) fn wait(&self, game: MutexGuard<Game>, most: Duration) -> bool {
        self.changed.wait_timeout(game, most).unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    pub(crate) async fn outgrows(&self, seen: u64) {
        let _ = self.version.subscribe().wait_for(|&version| version != seen).await;
    }
}
