//! Hints and values. One thread serves all games, which caps the work.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{atomic::Ordering, mpsc::Receiver},
    time::Duration,
};

use kalah::{Capture, Query, Settings, Solver};

use super::{lobby::Lobby, shared::SharedRoom};

/// After this long without work, the solvers give their memory back.
const IDLE: Duration = Duration::from_secs(600);

/// Works for as long as the server runs, and sleeps until `woken` when nothing is asked.
pub(super) fn run(lobby: &Lobby, woken: &Receiver<()>) {
    let (mut solvers, mut last_served) = (HashMap::new(), 0);
    loop {
        // Among questions of equal effort, the games take turns.
        let rank = |shared: &SharedRoom| {
            Some((shared.lock().questions.next()?.1, shared.id <= last_served, shared.id))
        };
        let waiting = lobby.rooms().into_iter().filter_map(|shared| Some((rank(&shared)?, shared)));
        if let Some((_, shared)) = waiting.min_by_key(|(rank, _)| *rank) {
            answer_one(&shared, lobby, &mut solvers);
            last_served = shared.id;
        } else if woken.recv_timeout(IDLE).is_err() {
            solvers.clear();
        }
    }
}

fn answer_one(shared: &SharedRoom, lobby: &Lobby, solvers: &mut HashMap<Capture, Solver>) {
    let (mut settings, mut query, mut room) = (Settings::default(), Query::default(), shared.lock());
    let Some(job) = room.questions.begin() else { return };
    settings.capture = room.history().capture();
    drop(room);
    // A quicker question may have come since this one was picked.
    lobby.wake_analyst();
    (query.all_moves, query.budget, query.cancel) = (true, Some(job.effort.cpu()), Some(job.cancel.clone()));
    let solver = match solvers.entry(settings.capture) {
        Entry::Occupied(kept) => Ok(kept.into_mut()),
        Entry::Vacant(place) => Solver::new(&settings).map(|solver| place.insert(solver)),
    };
    let solution = solver.and_then(|solver| solver.try_solve(&job.position, &query));
    shared.change(|room| match solution {
        _ if job.cancel.load(Ordering::Relaxed) => {}
        Ok(solution) => room.questions.learn(job, solution),
        Err(error) => {
            room.questions.stop();
            room.stall(format!("The solver failed: {error}."));
        }
    });
}
