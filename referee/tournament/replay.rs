//! Annuls games, so that they are played again.

use anyhow::Result;
use kalah::Side;

use super::{run::Run, schedule::Fixture};

/// Annuls the games of the players with these names.
pub(crate) fn annul_games_of(run: &mut Run, names: &[String]) -> Result<()> {
    for name in names {
        let players = run.manifest.players_named(name)?;
        annul(run, |_, fixture| fixture.seats.iter().any(|seat| players.contains(seat)));
    }
    Ok(())
}

/// Annuls the games that were lost for want of something outside the loser's files.
pub(crate) fn annul_excusable_forfeits(run: &mut Run) {
    annul(run, is_excusable);
}

pub(crate) fn count_excusable_forfeits(run: &Run) -> usize {
    run.manifest.all_fixtures().iter().filter(|fixture| is_excusable(run, fixture)).count()
}

/// A player that was known not to start is left out: its games get other ids once it does.
fn is_excusable(run: &Run, fixture: &Fixture) -> bool {
    Side::BOTH.into_iter().any(|seat| {
        let forfeit = run.games.get(fixture.id).and_then(|game| game.forfeit_by(seat));
        forfeit.is_some_and(|forfeit| forfeit.is_excusable())
            && run.manifest.players[fixture.seats[seat.index()]].status.is_ready()
    })
}

fn annul(run: &mut Run, is_meant: impl Fn(&Run, &Fixture) -> bool) {
    let mut fixtures = run.manifest.all_fixtures();
    fixtures.retain(|fixture| run.games.get(fixture.id).is_some() && is_meant(run, fixture));
    run.manifest.annulled.extend(fixtures.iter().map(|fixture| fixture.id));
}
