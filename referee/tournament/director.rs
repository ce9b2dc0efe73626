//! Decides what is played next, until nothing is left. Most plans are one wave of games; a Swiss round
//! waits for the one before, and a sequential test goes a few rounds at a time.

use std::{collections::HashSet, ops::ControlFlow};

use anyhow::Result;

use super::{
    cost::Cost,
    fingerprint::digest,
    local::Machine,
    manifest::{Format, Match, Role},
    openings,
    progress::Progress,
    run::Run,
    schedule::Fixture,
    slurm::Cluster,
    swiss, tally,
    trial::Trial,
};

/// Is shown the run as its games come in, and may call off those not yet begun.
pub type Watch<'a> = dyn FnMut(&Run) -> ControlFlow<()> + 'a;

pub enum Venue {
    Local(Machine),
    Slurm(Cluster),
}

impl Venue {
    fn play(&self, run: &mut Run, fixtures: &[Fixture], watch: &mut Watch) -> Result<()> {
        match self {
            Venue::Local(machine) => machine.play(run, fixtures, watch),
            Venue::Slurm(cluster) => cluster.play(run, fixtures, watch),
        }
    }

    /// How many rounds of a test keep it busy.
    fn rounds_at_once(&self) -> u32 {
        match self {
            Venue::Local(machine) => 8 * machine.concurrency as u32,
            Venue::Slurm(_) => 200,
        }
    }
}

pub fn complete(run: &mut Run, venue: &Venue) -> Result<()> {
    let games = Cost::of(run).games.saturating_sub(run.unplayed(&run.manifest.exams()).len() as u64);
    let (progress, on_file) = (Progress::new(games, "games"), run.games.len());
    let mut trial = Trial::of(run);
    loop {
        let wave = match &trial {
            Some(Trial { end: Some(_), .. }) => break,
            Some(trial) => rounds_up_to(run, trial.rounds + 1, trial.rounds + venue.rounds_at_once())?,
            None if run.manifest.plan.format == Format::Swiss => next_swiss_round(run)?,
            None => rounds_up_to(run, 1, u32::MAX)?,
        };
        if wave.is_empty() {
            break;
        }
        venue.play(run, &wave, &mut |run| {
            progress.set((run.games.len() - on_file) as u64);
            trial.iter_mut().for_each(|trial| trial.catch_up(run));
            trial.iter().for_each(|trial| progress.note(format!("LLR {:.2}", trial.llr)));
            if trial.as_ref().is_some_and(|trial| trial.end.is_some()) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
    }
    drop(progress);
    play_all(run, venue, &run.unplayed(&run.manifest.exams()))
}

pub fn play_all(run: &mut Run, venue: &Venue, fixtures: &[Fixture]) -> Result<()> {
    let (progress, on_file) = (Progress::new(fixtures.len() as u64, "games"), run.games.len());
    venue.play(run, fixtures, &mut |run| {
        progress.set((run.games.len() - on_file) as u64);
        ControlFlow::Continue(())
    })
}

/// What is left to play of these rounds, with the openings that they need now on file.
fn rounds_up_to(run: &mut Run, first: u32, last: u32) -> Result<Vec<Fixture>> {
    let last = last.min(run.manifest.plan.rounds);
    if openings::extend(&mut run.manifest, last)? {
        run.save()?;
    }
    Ok(run.unplayed(&(first..=last).flat_map(|round| run.manifest.matches(round)).collect::<Vec<_>>()))
}

fn next_swiss_round(run: &mut Run) -> Result<Vec<Fixture>> {
    for round in 1..=run.manifest.plan.rounds {
        let added = missing_matches(run, round);
        if !added.is_empty() {
            let swiss = &mut run.manifest.swiss;
            swiss.resize(swiss.len().max(round as usize), Vec::new());
            swiss[round as usize - 1].extend(added);
            run.save()?;
        }
        let wave = rounds_up_to(run, round, round)?;
        if !wave.is_empty() {
            return Ok(wave);
        }
    }
    Ok(Vec::new())
}

/// Gives every entrant a match in a Swiss round. Once a round is paired it stays so: whoever came late, or
/// lost an opponent, gets a match that counts for itself alone, as the odd player out does.
fn missing_matches(run: &Run, round: u32) -> Vec<Match> {
    let manifest = &run.manifest;
    let paired = manifest.matches(round);
    let seated: HashSet<usize> = paired.iter().flat_map(Match::counts_for).collect();
    let mut ranked = manifest.in_role(Role::Entrant);
    if ranked.iter().all(|player| seated.contains(player)) {
        return Vec::new();
    }
    ranked.sort_by_cached_key(|&player| {
        digest([&manifest.seed(1).to_string(), &manifest.players[player].name])
    });
    let earlier: Vec<Match> = (1..round).flat_map(|round| manifest.matches(round)).collect();
    tally::rank(&mut ranked, &tally::tally(run, &earlier));

    let mut met: HashSet<[usize; 2]> =
        manifest.swiss.iter().flatten().map(|pairing| pairing.players).collect();
    let have_met = |met: &HashSet<[usize; 2]>, a, b| met.contains(&[a, b]) || met.contains(&[b, a]);
    let mut singles: Vec<usize> = ranked.iter().copied().filter(|player| !seated.contains(player)).collect();
    let mut added = Vec::new();
    if paired.is_empty() {
        let was_odd =
            |player: &usize| earlier.iter().any(|pairing| pairing.one_sided && pairing.players[0] == *player);
        let lowest = singles.iter().rposition(|player| !was_odd(player)).unwrap_or(singles.len() - 1);
        let odd_one = (singles.len() % 2 == 1).then(|| singles.remove(lowest));
        let pairs = swiss::pair(&singles, &|a, b| have_met(&met, a, b));
        added.extend(pairs.into_iter().map(|players| Match { players, round, one_sided: false }));
        singles = Vec::from_iter(odd_one);
    }
    for single in singles {
        if let Some(rival) = swiss::nearest_rival(&ranked, single, &|a, b| have_met(&met, a, b)) {
            met.insert([single, rival]);
            added.push(Match { players: [single, rival], round, one_sided: true });
        }
    }
    added
}
