//! `kalah.Player`.

use std::sync::{Mutex, PoisonError};

use kalah::Settings;
use pyo3::prelude::*;

use crate::{
    arguments::{name, seconds, whole_or},
    interruptible,
    marking::refuse_if_confined,
    position::position_of,
};

/// Chooses one side's moves through one game, within a budget of CPU seconds for the game.
#[pyclass(frozen, module = "kalah")]
pub(crate) struct Player {
    settings: Settings,
    /// From its first move on: the engine, and the position that its last move left.
    game: Mutex<Option<(kalah::Player, kalah::Position)>>,
}

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (capture = "empty", *, level = None, budget = 120.0, move_time = None, style = "perfect", seed = None))]
    fn new(
        capture: &str,
        level: Option<&Bound<PyAny>>,
        budget: f64,
        move_time: Option<f64>,
        style: &str,
        seed: Option<&Bound<PyAny>>,
    ) -> PyResult<Player> {
        refuse_if_confined()?;
        let mut settings = Settings::default();
        (settings.capture, settings.style, settings.budget) =
            (name(capture)?, name(style)?, seconds(budget, "budget")?);
        settings.move_time = move_time.map(|time| seconds(time, "move_time")).transpose()?;
        settings.level = whole_or(level, "level", 1..=10, 10)? as u8;
        settings.seed = whole_or(seed, "seed", 0..=u64::MAX, fastrand::u64(..))?;
        Ok(Player { settings, game: Mutex::default() })
    }

    /// The bowl that it sows as the mover of `position`. It works the opponent's moves out for itself.
    fn choose(&self, position: &Bound<PyAny>) -> PyResult<usize> {
        let (py, position, capture) = (position.py(), position_of(position)?, self.settings.capture);
        interruptible::run(py, |cancel| {
            let mut game = self.game.lock().unwrap_or_else(PoisonError::into_inner);
            let (player, left) = match &mut *game {
                Some(game) => game,
                None => game.insert((kalah::Player::new(&self.settings, &position)?, position)),
            };
            for (before, bowl) in left.turn_to(&position, capture).unwrap_or_default() {
                player.observe(&before, bowl);
            }
            player.set_cancel(cancel);
            let bowl = player.choose(&position)?.bowl;
            *left = position.play(bowl, capture).expect("the engine's move is legal");
            Ok(bowl)
        })
    }
}
