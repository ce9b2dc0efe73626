//! Hints and values. One thread with one solver serves all games in turn, which caps the work.

use std::{
    sync::{atomic::Ordering, mpsc::Receiver},
    time::Duration,
};

use kalah::{Capture, Query, Settings, Solver};

use super::{lobby::Lobby, shared::SharedRoom};

/// After this long without work, the solver gives its memory back.
const IDLE: Duration = Duration::from_secs(600);

/// Works for as long as the server runs, and sleeps until `woken` when nothing is asked.
pub(super) fn run(lobby: &Lobby, woken: &Receiver<()>) {
    let mut solver = None;
    loop {
        let worked = lobby.rooms().iter().filter(|shared| answer_one(shared, &mut solver)).count();
        if worked == 0 && woken.recv_timeout(IDLE).is_err() {
            solver = None;
        }
    }
}

fn answer_one(shared: &SharedRoom, solver: &mut Option<(Capture, Solver)>) -> bool {
    let (mut settings, mut query, mut room) = (Settings::default(), Query::default(), shared.lock());
    let Some((position, budget, cancel)) = room.questions.begin() else { return false };
    settings.capture = room.history.capture();
    drop(room);
    (query.all_moves, query.budget, query.cancel) = (true, Some(budget), Some(cancel.clone()));
    let kept = solver.take().filter(|(capture, _)| *capture == settings.capture);
    let ready = kept.map_or_else(|| Solver::new(&settings).map(|new| (settings.capture, new)), Ok);
    let solution = ready.map(|ready| solver.insert(ready).1.solve(&position, &query));
    shared.change(|room| match solution {
        _ if cancel.load(Ordering::Relaxed) => {}
        Ok(solution) => room.questions.learn(position, solution, budget),
        Err(error) => {
            room.questions.stop();
            room.stall(format!("The solver failed: {error}."));
        }
    });
    true
}
