//! Time as the page shows it. It never ends a game.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// How long a machine's move waits, so that the one before can be watched.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Pace {
    Slow,
    #[default]
    Normal,
    Fast,
    Instant,
}

impl Pace {
    pub(super) fn delay(self) -> Duration {
        Duration::from_millis(match self {
            Pace::Slow => 2500,
            Pace::Normal => 1200,
            Pace::Fast => 450,
            Pace::Instant => 0,
        })
    }
}

/// The mover's time in this turn.
#[derive(Default)]
pub(super) struct Clock {
    counted: Duration,
    running_since: Option<Instant>,
}

impl Clock {
    pub(super) fn read(&self) -> Duration {
        self.counted + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub(super) fn running(&self) -> Option<Duration> {
        self.running_since.map(|_| self.read())
    }

    pub(super) fn start(&mut self) {
        self.running_since.get_or_insert_with(Instant::now);
    }

    pub(super) fn stop(&mut self) {
        *self = Clock { counted: self.read(), running_since: None };
    }
}
