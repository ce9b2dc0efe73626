//! Who may sit in a seat. A request picks a program by its number on the command line, and never names one.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use kalah::{Opponent, Side};
use serde::Serialize;

use crate::{
    game::{
        History, Options,
        record::{Participant, SeatKind},
    },
    seat::{Contender, Entrant, Kind},
    support::text,
};

const LONGEST_NAME: usize = 40;
const LONGEST_RECORDED_NAME: usize = 200;

#[derive(Clone)]
pub(crate) enum Occupant {
    Person(String),
    Engine(Opponent),
    Program(usize, Arc<Contender>),
    /// A program of a loaded record that this server was not given.
    Absent(String),
}

#[derive(Serialize)]
pub(crate) struct Choice {
    value: String,
    label: String,
    offered: bool,
}

impl Occupant {
    pub(crate) fn person(side: Side) -> Occupant {
        Occupant::Person(format!("Player {}", side.index() + 1))
    }

    pub(crate) fn named(name: &str) -> Result<Occupant> {
        let name = name.trim();
        let fits = (1..=LONGEST_NAME).contains(&name.chars().count());
        ensure!(fits, "a name has 1 to {LONGEST_NAME} characters");
        ensure!(text::escape(name) == name, "a name cannot hold control characters");
        Ok(Occupant::Person(name.to_owned()))
    }

    fn all(side: Side, programs: &[Arc<Contender>]) -> impl Iterator<Item = Occupant> {
        let engines =
            [Opponent::Random].into_iter().chain((1..=10).map(Opponent::Level)).chain([Opponent::Perfect]);
        let programs =
            programs.iter().enumerate().map(|(at, program)| Occupant::Program(at, program.clone()));
        [Occupant::person(side)].into_iter().chain(programs).chain(engines.map(Occupant::Engine))
    }

    /// The occupant whose [`Occupant::key`] this is, if it can take the seat now.
    pub(crate) fn chosen(
        key: &str,
        side: Side,
        line: &History,
        programs: &[Arc<Contender>],
    ) -> Result<Occupant> {
        let found = Occupant::all(side, programs).find(|occupant| occupant.key() == key);
        let occupant = found.context("this server offers no such player")?;
        ensure!(occupant.can_join(side, line), "{} can only play from the start", occupant.label());
        Ok(occupant)
    }

    pub(crate) fn recorded(who: &Participant, side: Side, programs: &[Arc<Contender>]) -> Occupant {
        let name = text::escape(&text::shorten(&who.name, LONGEST_RECORDED_NAME));
        let is_same = |occupant: &Occupant| match (occupant, who.kind) {
            (Occupant::Engine(_), SeatKind::Builtin) => who.opponent == Some(occupant.key()),
            (Occupant::Program(_, program), SeatKind::Program) => program.participant.name == who.name,
            _ => false,
        };
        match who.kind {
            SeatKind::Human => Occupant::Person(name),
            _ => Occupant::all(side, programs).find(is_same).unwrap_or(Occupant::Absent(name)),
        }
    }

    /// The menu of a seat in which this one sits.
    pub(crate) fn choices(&self, side: Side, line: &History, programs: &[Arc<Contender>]) -> Vec<Choice> {
        let absent = matches!(self, Occupant::Absent(_)).then(|| self.clone());
        let choice = |other: Occupant| {
            let offered = other.key() == self.key() || other.can_join(side, line);
            let label = match &other {
                Occupant::Person(_) => "Person".to_owned(),
                Occupant::Absent(name) => format!("{name} (not on this server)"),
                _ if !offered => format!("{} (only from the start)", other.label()),
                _ => other.label(),
            };
            Choice { value: other.key(), label, offered }
        };
        absent.into_iter().chain(Occupant::all(side, programs)).map(choice).collect()
    }

    fn can_join(&self, side: Side, line: &History) -> bool {
        let Occupant::Program(_, program) = self else { return true };
        program.is_known_to_take_position() || (line.starting_stones().is_some() && !line.has_moved(side))
    }

    pub(crate) fn is_person(&self) -> bool {
        matches!(self, Occupant::Person(_))
    }

    /// What stands for it in a request.
    pub(crate) fn key(&self) -> String {
        match self {
            Occupant::Person(_) => "human".to_owned(),
            Occupant::Engine(opponent) => opponent.to_string(),
            Occupant::Program(number, _) => format!("program:{number}"),
            Occupant::Absent(_) => "absent".to_owned(),
        }
    }

    pub(crate) fn label(&self) -> String {
        match self {
            Occupant::Engine(Opponent::Level(level)) => format!("Level {level}"),
            Occupant::Engine(Opponent::Perfect) => "Perfect".to_owned(),
            Occupant::Engine(Opponent::Random) => "Random".to_owned(),
            _ => self.contender().participant.name.clone(),
        }
    }

    pub(crate) fn ensure_ready(&self, history: &History, options: &Options) -> Result<()> {
        match self {
            Occupant::Absent(name) => bail!("{name} is not on this server; give its seat to another player"),
            Occupant::Program(_, program)
                if history.starting_stones().is_none() && !program.takes_position(options) =>
            {
                bail!("{} can only play from the start; give its seat to another player", self.label())
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn contender(&self) -> Arc<Contender> {
        let named = |name: &str, kind| Contender::new(&Entrant { name: name.to_owned(), kind });
        match self {
            Occupant::Person(name) => named(name, Kind::Human),
            Occupant::Engine(opponent) => named(&opponent.to_string(), Kind::Builtin(*opponent)),
            Occupant::Program(_, program) => program.clone(),
            Occupant::Absent(name) => {
                Contender::absent(Participant::new(name, SeatKind::Program), "is not on this server")
            }
        }
    }
}
