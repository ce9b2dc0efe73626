//! What differs between the tournament on file and the one that a command asks for, and which games that annuls.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use kalah::Side;

use super::{
    manifest::{Manifest, Match},
    run::Run,
    schedule::{Fixture, rules_of},
};
use crate::{
    player::{Player, Role, Student},
    support::{progress::say, text, usage::Usage},
};

/// Gives each student the name that the `old` run has for her, since her games are filed under it.
pub(crate) fn keep_names<'a>(old: &Manifest, players: impl Iterator<Item = &'a mut Player>) {
    let (mut taken, mut newcomers) = (HashSet::new(), Vec::new());
    for player in players {
        match place_of(player, old) {
            Some(place) if taken.insert(&old.players[place].name) => {
                player.name.clone_from(&old.players[place].name)
            }
            _ => newcomers.push(player),
        }
    }
    for player in newcomers.into_iter().filter(|player| taken.contains(&player.name)) {
        player.name =
            format!("{} ({})", player.name, player.students.first().map_or("new", |first| &first.id));
    }
}

/// Refuses rules other than those of the `old` run.
pub(crate) fn ensure_same_rules(old: &Manifest, new: &Manifest) -> Result<()> {
    ensure!(!old.plan.tuning, Usage::new("that folder is `referee tune`'s; choose another with --out"));
    let fixed = |manifest: &Manifest| {
        let plan =
            [("format", manifest.plan.format.to_string()), ("openings", manifest.plan.openings.to_string())];
        // A run may always go on in the sandbox.
        rules_of(&manifest.game)
            .into_iter()
            .chain(plan)
            .filter(|(name, _)| *name != "sandbox" || old.game.sandbox)
    };
    let differing = fixed(old).zip(fixed(new)).filter(|(was, is)| was != is);
    let differing: Vec<String> =
        differing.map(|((name, was), (_, is))| format!("--{name} was {was} and is now {is}")).collect();
    let refusal =
        format!("the rules have changed: {}; give the old ones, or another --out", differing.join(", "));
    ensure!(differing.is_empty(), Usage::new(refusal));
    if new.game.sandbox && !old.game.sandbox {
        say("The run began outside the sandbox, and goes on in it; --no-sandbox leaves it outside.");
    }
    Ok(())
}

/// Carries what `old` has settled over to `new`. Changed players are refused unless `update` is set.
pub(crate) fn carry_over(old: &Manifest, new: &mut Manifest, update: bool) -> Result<()> {
    let changes = changed_players(old, new);
    if !changes.is_empty() {
        let changes = format!("the players have changed:\n{}", changes.join("\n"));
        ensure!(update, Usage::new(format!("{changes}\nAdd --update to play the games that this affects.")));
        say(&format!("Updating, since {changes}"));
    }

    // A run that was graded stays graded, by the panel that it began with.
    let examiners = old.players.iter().filter(|player| player.role == Role::Examiner);
    if examiners.clone().count() > 0 {
        new.players.retain(|player| player.role != Role::Examiner);
        new.players.extend(examiners.cloned());
        (new.plan.grade_rounds, new.marking) = (old.plan.grade_rounds, old.marking.clone());
    }
    let places: Vec<Option<usize>> = old.players.iter().map(|player| place_of(player, new)).collect();
    let moved = |pairing: &Match| {
        Some(Match { players: [places[pairing.players[0]]?, places[pairing.players[1]]?], ..*pairing })
    };
    new.swiss = old.swiss.iter().map(|round| round.iter().filter_map(moved).collect()).collect();
    new.openings.clone_from(&old.openings);
    new.annulled.clone_from(&old.annulled);
    new.salt.clone_from(&old.salt);
    new.alias_key.clone_from(&old.alias_key);
    Ok(())
}

/// A student is a site and an id. Any other player is its name.
fn place_of(player: &Player, manifest: &Manifest) -> Option<usize> {
    fn authors(player: &Player) -> impl Iterator<Item = &Student> + Clone {
        player.students.iter().filter(|student| !student.id.is_empty())
    }
    let is_same = |other: &Player| match (authors(player).count(), authors(other).count()) {
        (0, _) | (_, 0) => other.name == player.name,
        (these, those) => {
            these == those && authors(player).all(|one| authors(other).any(|it| one.is_same(it)))
        }
    };
    manifest.players.iter().position(|other| other.role == player.role && is_same(other))
}

fn changed_players(old: &Manifest, new: &Manifest) -> Vec<String> {
    let named = |word: &str, of: &Manifest, is_so: &dyn Fn(&Player) -> bool| {
        let players = of.players.iter().filter(|player| player.role != Role::Examiner && is_so(player));
        let names: Vec<String> = players.map(|player| text::escape(&player.name)).collect();
        (!names.is_empty()).then(|| format!("  {word}: {}", names.join(", ")))
    };
    let is_replaced = |player: &Player| {
        place_of(player, old).map(|place| &old.players[place]).is_some_and(|was| {
            was.fingerprint != player.fingerprint
                || new.plan.openings && was.is_known_to_take_position() != player.is_known_to_take_position()
        })
    };
    let changes = [
        named("late", new, &|player| place_of(player, old).is_none()),
        named("replaced", new, &is_replaced),
        named("withdrawn", old, &|player| place_of(player, new).is_none()),
    ];
    changes.into_iter().flatten().collect()
}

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
