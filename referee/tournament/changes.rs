//! What differs between the tournament on file and the one that a command asks for.

use anyhow::{Result, ensure};

use super::{
    manifest::{Manifest, Match},
    schedule::rules_of,
};
use crate::{
    player::{Player, Role},
    support::{progress::say, text, usage::Usage},
};

/// Carries what `old` has settled over to `new`. Changed rules are refused, and changed players are too
/// unless `update` is set.
pub(crate) fn carry_over(old: &Manifest, new: &mut Manifest, update: bool) -> Result<()> {
    ensure!(!old.plan.tuning, Usage::new("that folder is `referee tune`'s; choose another with --out"));
    let fixed = |manifest: &Manifest| {
        let plan =
            [("format", manifest.plan.format.to_string()), ("openings", manifest.plan.openings.to_string())];
        rules_of(&manifest.game).into_iter().chain(plan)
    };
    let differing = fixed(old).zip(fixed(new)).filter(|(was, is)| was != is);
    let differing: Vec<String> =
        differing.map(|((name, was), (_, is))| format!("--{name} was {was} and is now {is}")).collect();
    let refusal =
        format!("the rules have changed: {}; give the old ones, or another --out", differing.join(", "));
    ensure!(differing.is_empty(), Usage::new(refusal));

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
        new.plan.grade_rounds = old.plan.grade_rounds;
    }
    let places: Vec<Option<usize>> = old.players.iter().map(|player| place_of(player, new)).collect();
    let moved = |pairing: &Match| {
        Some(Match { players: [places[pairing.players[0]]?, places[pairing.players[1]]?], ..*pairing })
    };
    new.swiss = old.swiss.iter().map(|round| round.iter().filter_map(moved).collect()).collect();
    new.openings.clone_from(&old.openings);
    new.projects_swiss = old.projects_swiss;
    new.annulled.clone_from(&old.annulled);
    Ok(())
}

fn place_of(player: &Player, manifest: &Manifest) -> Option<usize> {
    manifest.players.iter().position(|other| other.name == player.name && other.role == player.role)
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
