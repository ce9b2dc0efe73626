//! Games with a person at the keyboard. The browser's games rest on [`Line`] and [`Machine`] too.

mod line;
mod machine;
mod order;
mod screen;

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, bail};
use kalah::{Query, Settings, Side, Solver, Worth};
pub(crate) use line::Line;
pub(crate) use machine::{Answer, Contender, Machine};
use order::{HELP, Input, Order};
use screen::Screen;

use crate::{
    game::{
        Options,
        record::{Reason, Record},
    },
    seat::{Entrant, Kind},
    support::{text, usage::Usage},
};

const HINT_CPU: Duration = Duration::from_secs(5);

/// Plays a game in which one side or both are people. After `quit` the record has no verdict.
pub(crate) fn play(options: &Options, entrants: [&Entrant; 2]) -> Result<Record> {
    let machine = |side: Side| {
        let entrant = entrants[side.index()];
        (entrant.kind != Kind::Human)
            .then(|| Machine::new(Contender::new(entrant.clone()), side, options.clone()))
    };
    let mut session = Session {
        options,
        entrants,
        machines: Side::BOTH.map(machine),
        line: Line::new(options.start()?, options.capture),
        screen: Screen::new(entrants.map(|entrant| text::escape(&entrant.name))),
        solver: None,
    };
    session.run()?;
    session.finish()
}

struct Session<'a> {
    options: &'a Options,
    entrants: [&'a Entrant; 2],
    /// None where a person sits.
    machines: [Option<Machine>; 2],
    line: Line,
    screen: Screen,
    solver: Option<Solver>,
}

impl Session<'_> {
    fn run(&mut self) -> Result<()> {
        self.screen.say(HELP);
        let (mut input, mut shown) = (Input::new(io::stdin().lock()), None);
        loop {
            let position = self.line.position();
            if shown.replace(position) != Some(position) {
                self.screen.show(&position);
            }
            if self.line.verdict().is_some() {
                self.offer_review()?;
                return Ok(());
            }
            let mover = position.mover();
            if let Some(machine) = &mut self.machines[mover.index()] {
                self.screen.say(format!("{mover} is thinking..."));
                let answer =
                    machine.choose(&self.line, self.entrants[mover.other().index()], &Arc::default())?;
                self.accept(mover, answer)?;
                continue;
            }
            self.screen.prompt(&position);
            let order = input.read();
            if order.is_none() || !io::stdin().is_terminal() {
                // No echo has ended the prompt's line.
                self.screen.say("");
            }
            let Some(order) = order.filter(|order| *order != Order::Quit) else { return Ok(()) };
            if let Err(error) = self.obey(order) {
                self.screen.say(format!("Not done: {error:#}."));
            }
        }
    }

    fn accept(&mut self, mover: Side, answer: Answer) -> Result<()> {
        match answer {
            Answer::Move { bowl, cpu } => self.sow(bowl, cpu)?,
            Answer::Fault(fault) if fault.reason == Reason::CannotStart && !self.line.has_moved(mover) => {
                bail!(Usage::new(format!("{mover} {}", fault.detail)))
            }
            Answer::Fault(fault) => self.line.forfeit(mover, &fault, self.entrants),
            Answer::Strayed { at } => {
                self.screen.say(format!(
                    "{} can only play from the start, and this time it chose differently at move {}. \
                     The game goes on from there.",
                    self.screen.names[mover.index()],
                    at + 1
                ));
                self.line.go_to(at);
            }
            Answer::Cancelled => {}
        }
        Ok(())
    }

    fn obey(&mut self, order: Order) -> Result<()> {
        let is_person = |side: Side| self.machines[side.index()].is_none();
        match order {
            Order::Sow(bowl) => self.sow(bowl, Duration::ZERO)?,
            Order::Hint => self.hint()?,
            Order::Undo => self.go_to(self.line.earlier_turn(is_person), "undo")?,
            Order::Redo => self.go_to(self.line.later_turn(is_person), "redo")?,
            Order::Save(path) => self.save(path)?,
            Order::Board => self.screen.show(&self.line.position()),
            Order::Help => self.screen.say(HELP),
            Order::Slip(why) => self.screen.say(format!("{why}\n{HELP}")),
            Order::Nothing | Order::Quit => {}
        }
        Ok(())
    }

    fn sow(&mut self, bowl: usize, cpu: Duration) -> Result<()> {
        self.line.play(bowl, cpu, cpu)?;
        let moves = self.line.standing();
        self.screen.narrate(moves.len(), &moves[moves.len() - 1], self.line.capture());
        Ok(())
    }

    fn go_to(&mut self, turn: Option<usize>, verb: &str) -> Result<()> {
        let Some(at) = turn else { bail!("there is nothing to {verb}") };
        self.line.go_to(at);
        self.screen.say(format!("Now at move {}.", at + 1));
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        let (mut settings, mut query) = (Settings::default(), Query::default());
        settings.capture = self.line.capture();
        (query.all_moves, query.budget) = (true, Some(HINT_CPU));
        let solver = match &mut self.solver {
            Some(solver) => solver,
            none => none.insert(Solver::new(&settings)?),
        };
        let solution = solver.solve(&self.line.position(), &query);
        let Some(best) = solution.best else { bail!("the game is over") };
        let margin = |worth: &Worth| {
            format!("{:+} ({})", worth.value, if worth.is_exact() { "proven" } else { "estimated" })
        };
        self.screen.say(format!("Hint: play {best}. Your final margin with best play:"));
        for (bowl, worth) in &solution.moves {
            self.screen.say(format!("  bowl {bowl:>2}: {}", margin(worth)));
        }
        Ok(())
    }

    /// Without a name it takes one that no file has yet.
    fn save(&self, path: Option<PathBuf>) -> Result<()> {
        let mut unused =
            (1..).map(|n| PathBuf::from(format!("kalah-{n}.json"))).filter(|path| !path.exists());
        let path = path.or_else(|| unused.next()).unwrap_or_default();
        self.line.record_under(self.options, self.entrants)?.save(&path)?;
        self.screen.say(format!("Saved {}.", text::escape(&path.to_string_lossy())));
        Ok(())
    }

    /// The game ends without a prompt, so this is all that is left of one that was not recorded.
    fn offer_review(&self) -> Result<()> {
        let moves: Vec<usize> = self.line.standing().iter().map(|played| played.bowl).collect();
        let (start, capture) = (self.line.start(), self.line.capture());
        let position = if start == Options::default().start()? {
            String::new()
        } else {
            format!(" --position '{start}'")
        };
        if !moves.is_empty() {
            let moves = text::spaced(&moves);
            self.screen.say(format!(
                "To see what each move cost:\n  referee review {moves} --capture {capture}{position}\n"
            ));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Record> {
        let mut meters = [None; 2];
        for side in Side::BOTH {
            let Some(machine) = &mut self.machines[side.index()] else { continue };
            let fault;
            (meters[side.index()], fault) = machine.finish(&self.line)?;
            if let Some(fault) = fault.filter(|_| self.line.position().is_over()) {
                self.line.forfeit(side, &fault, self.entrants);
            }
        }
        let mut record = self.line.record_under(self.options, self.entrants)?;
        [record.players.min.meter, record.players.max.meter] = meters;
        Ok(record)
    }
}
