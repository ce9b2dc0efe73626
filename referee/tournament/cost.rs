//! The most that is left to play.

use std::fmt;

use super::{
    manifest::{Format, Manifest, Match},
    run::Run,
    schedule::Fixture,
    sprt::SprtState,
};
use crate::player::Role;

pub(crate) struct Cost {
    pub games: u64,
    /// If every program spends its whole budget.
    pub cpu_seconds: f64,
}

impl Cost {
    pub(crate) fn of(run: &Run) -> Cost {
        let manifest = &run.manifest;
        let rounds = 1..=SprtState::rounds_that_count(SprtState::of(run).as_ref(), manifest);
        let matches: Vec<Match> =
            rounds.clone().flat_map(|round| manifest.matches(round)).chain(manifest.exams()).collect();
        let known = match run.games.len() {
            // Making the ids is most of the work, and a big class has many.
            0 => Cost::of_seats(manifest, matches.iter().flat_map(|pairing| [pairing.players; 2])),
            _ => Cost::of_games(manifest, &run.unplayed(&matches)),
        };
        let unpaired: u64 = match manifest.plan.format {
            Format::Swiss => rounds.map(|round| unpaired_games(manifest, round)).sum(),
            _ => 0,
        };
        let programs_a_game =
            manifest.players.iter().filter(|player| player.is_program()).take(2).count() as u64;
        Cost {
            games: known.games + unpaired,
            cpu_seconds: known.cpu_seconds + (programs_a_game * unpaired) as f64 * manifest.game.budget,
        }
    }

    pub(crate) fn of_games(manifest: &Manifest, fixtures: &[Fixture]) -> Cost {
        Cost::of_seats(manifest, fixtures.iter().map(|fixture| fixture.seats))
    }

    fn of_seats(manifest: &Manifest, games: impl Iterator<Item = [usize; 2]>) -> Cost {
        let budget =
            |player: usize| if manifest.players[player].is_program() { manifest.game.budget } else { 0.0 };
        games.fold(Cost { games: 0, cpu_seconds: 0.0 }, |cost, [min, max]| Cost {
            games: cost.games + 1,
            cpu_seconds: cost.cpu_seconds + budget(min) + budget(max),
        })
    }
}

fn unpaired_games(manifest: &Manifest, round: u32) -> u64 {
    match manifest.matches(round).iter().flat_map(Match::counts_for).count() {
        0 => manifest.games_per_round(),
        seated => 2 * manifest.playing(Role::Entrant).len().saturating_sub(seated) as u64,
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.games {
            0 => return f.write_str("No games to play"),
            games => write!(f, "Games to play: up to {games}")?,
        }
        let (amount, unit) = match self.cpu_seconds {
            0.0 => return Ok(()),
            seconds @ ..120.0 => (seconds, "seconds"),
            seconds @ ..7200.0 => (seconds / 60.0, "minutes"),
            seconds => (seconds / 3600.0, "hours"),
        };
        write!(f, ", at worst {amount:.*} core-{unit}", usize::from(amount < 100.0))
    }
}
