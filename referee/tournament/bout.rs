//! Plays one fixture.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow};
use kalah::{Position, Side};

use super::{
    manifest::{Manifest, Player},
    panel::Member,
    schedule::Fixture,
};
use crate::{
    game::{
        self, Options, Watcher,
        record::{self, Pair, Reason, Record, Verdict, Winner},
    },
    seat::{Entrant, Kind},
    support::text,
};

/// The record has no verdict if the game was called off.
pub(crate) fn play(manifest: &Manifest, fixture: &Fixture, called_off: &AtomicBool) -> Result<Record> {
    let players = fixture.seats.map(|player| &manifest.players[player]);
    let entrants = players.map(|player| Entrant { name: player.name.clone(), kind: player.kind.clone() });
    let log_folder = format!("{}-{}-{}", players[0].file_name(), players[1].file_name(), fixture.id);
    let options = Options {
        position: manifest.opening(fixture).or(manifest.game.position),
        seed: manifest.seed(fixture.round),
        logs: manifest.game.logs.as_ref().map(|logs| logs.join(log_folder)),
        ..manifest.game.clone()
    };
    if players.iter().any(|player| player.failure.is_some()) {
        return Ok(walkover(game::new_record(&options, entrants.each_ref())?, players));
    }
    for entrant in &entrants {
        // It could start when the run began, so this is no fault of its author's.
        entrant
            .ensure_startable()
            .map_err(|why| anyhow!("{} is out of reach: {why}", text::escape(&entrant.name)))?;
    }

    let members = Pair::from_fn(|side| Member::of(players[side.index()], options.capture, options.seed));
    // A game asks its watcher for the moves of a person's seat, which is how a member gets to make its own.
    let seated = Side::BOTH.map(|side| match members[side] {
        Some(_) => Entrant { kind: Kind::Human, ..entrants[side.index()].clone() },
        None => entrants[side.index()].clone(),
    });
    let mut steward = Steward { members, called_off };
    let mut record = game::play(&options, seated.each_ref(), &mut steward)?;
    for side in Side::BOTH {
        if let Some(member) = &steward.members[side] {
            credit(&mut record, side, &entrants[side.index()], member)?;
        }
    }
    Ok(record)
}

struct Steward<'a> {
    members: Pair<Option<Member>>,
    called_off: &'a AtomicBool,
}

impl Watcher for Steward<'_> {
    fn choose(&mut self, position: &Position) -> Option<usize> {
        self.members[position.mover()].as_mut()?.choose(position)
    }

    fn is_cancelled(&self) -> bool {
        self.called_off.load(Ordering::Relaxed)
    }
}

/// Puts a member of the panel, and its CPU, in the place of the person that the record names.
fn credit(record: &mut Record, side: Side, entrant: &Entrant, member: &Member) -> Result<()> {
    record.players[side] = entrant.into();
    record.cpu[side] = record::seconds(member.cpu.iter().sum());
    let own_moves =
        record.replay()?.into_iter().zip(&mut record.move_cpu).filter(|(before, _)| before.mover() == side);
    own_moves.zip(&member.cpu).for_each(|((_, noted), &cpu)| *noted = record::seconds(cpu));
    Ok(())
}

/// The record of a game in which one player, or both, is known to be unable to start.
fn walkover(record: Record, players: [&Player; 2]) -> Record {
    let winner = match players.map(|player| player.failure.is_some()) {
        [true, true] => Winner::Draw,
        [true, false] => Winner::Max,
        [false, _] => Winner::Min,
    };
    let why = |(side, player): (&Side, &Player)| Some(format!("{side} {}", player.failure.as_ref()?));
    let detail = Side::BOTH.iter().zip(players).filter_map(why).collect::<Vec<_>>().join("\n");
    let kalahs = Side::BOTH.map(|side| record.start.kalah(side));
    Record { verdict: Some(Verdict { winner, reason: Reason::CannotStart, detail, kalahs }), ..record }
}
