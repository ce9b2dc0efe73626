//! Steps a game, shows it, and does what the person types.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use kalah::{Settings, Side, Solver};

use super::{
    input::{self, Command, HELP},
    screen::{Screen, advice},
};
use crate::{
    analysis::move_name,
    game::{Game, Options, Step, record::Record},
    player::Category,
    support::text,
};

/// How often the game is stepped while a person thinks.
const BETWEEN_STEPS: Duration = Duration::from_millis(100);

/// Plays a game in which one side or both are people. After `quit` the record has no verdict.
pub(crate) fn play(game: Game) -> Result<Record> {
    let (typed, commands) = mpsc::sync_channel(0);
    thread::Builder::new()
        .spawn(move || input::read_all(io::stdin(), |command| typed.send(command).is_ok()))
        .context("cannot start a thread to read the keyboard")?;
    let mut session = Session { game, screen: Screen::new(), solver: None };
    session.run(&commands)?;
    session.game.finish()?;
    Ok(session.game.history.record())
}

struct Session {
    game: Game,
    screen: Screen,
    solver: Option<Solver>,
}

impl Session {
    fn run(&mut self, commands: &Receiver<Command>) -> Result<()> {
        self.screen.say(HELP);
        let (mut shown, mut has_prompt) = (None, false);
        loop {
            let (history, turn) = (&self.game.history, self.game.history.turn());
            if shown.replace(turn) != Some(turn) {
                self.screen.show(history);
                if history.to_move().is_some_and(|player| !self.is_person(player)) {
                    self.screen.say(format!("{} is thinking...", turn.position.mover()));
                }
            }
            match self.game.step(&Arc::default())? {
                Step::Moved => self.screen.narrate(&self.game.history),
                Step::Thinking => {}
                Step::Strayed { at } => self.go_back(at),
                Step::Ended => {
                    if has_prompt {
                        self.screen.say("");
                    }
                    return self.offer_review();
                }
                Step::Person => {
                    if !has_prompt {
                        self.screen.prompt(&self.game.history.turn());
                    }
                    let command = commands.recv_timeout(BETWEEN_STEPS);
                    has_prompt = command == Err(RecvTimeoutError::Timeout);
                    if !has_prompt && !self.take(command.ok()) {
                        return Ok(());
                    }
                }
            }
        }
    }

    fn is_person(&self, player: Side) -> bool {
        self.game.history.players[player].kind == Category::Human
    }

    fn go_back(&mut self, at: usize) {
        let history = &mut self.game.history;
        let name = text::escape(&history.players[history.standing()[at].by].name);
        history.go_to(at);
        self.screen.say(format!(
            "{name} can only play from the start, and this time it chose differently at move {}. \
             The game goes on from there.",
            history.turn().number
        ));
    }

    /// Takes a line, or the end of the input, and says whether the game goes on.
    fn take(&mut self, command: Option<Command>) -> bool {
        if command.is_none() || !io::stdin().is_terminal() {
            // No echo has ended the prompt's line.
            self.screen.say("");
        }
        let Some(command) = command.filter(|command| *command != Command::Quit) else { return false };
        if let Err(error) = self.obey(command) {
            self.screen.say(format!("Not done: {error:#}."));
        }
        true
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let is_person = |player| self.is_person(player);
        match command {
            Command::Play(played) => {
                self.game.feed(played)?;
                self.screen.narrate(&self.game.history);
            }
            Command::Hint => self.hint()?,
            Command::Undo => self.go_to(self.game.history.earlier_turn(is_person), "undo")?,
            Command::Redo => self.go_to(self.game.history.later_turn(is_person), "redo")?,
            Command::Save(path) => self.save(path)?,
            Command::Board => self.screen.show(&self.game.history),
            Command::Help => self.screen.say(HELP),
            Command::Unknown(why) => self.screen.say(format!("{why}\n{HELP}")),
            Command::Nothing | Command::Quit => {}
        }
        Ok(())
    }

    fn go_to(&mut self, turn: Option<usize>, verb: &str) -> Result<()> {
        let Some(at) = turn else { bail!("there is nothing to {verb}") };
        self.game.history.go_to(at);
        self.screen.say(format!("Now at move {}.", self.game.history.turn().number));
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        let history = &self.game.history;
        let solver = match &mut self.solver {
            Some(solver) => solver,
            none => {
                let mut settings = Settings::default();
                settings.capture = history.capture();
                none.insert(Solver::new(&settings)?)
            }
        };
        self.screen.say(advice(solver, history).context("the game is over")?);
        Ok(())
    }

    /// Without a name it takes one that no file has yet.
    fn save(&self, path: Option<PathBuf>) -> Result<()> {
        let mut unused =
            (1..).map(|n| PathBuf::from(format!("kalah-{n}.json"))).filter(|path| !path.exists());
        let path = path.or_else(|| unused.next()).unwrap_or_default();
        let record = self.game.history.record();
        record.save(&path)?;
        let [moves, variations] = [(record.moves.len(), "move"), (record.variations.len(), "variation")]
            .map(|(count, noun)| text::counted(count as u64, noun));
        let undone = if record.variations.is_empty() {
            String::new()
        } else {
            format!(", and what was undone as {variations}")
        };
        self.screen.say(format!("Saved {}: {moves}{undone}.", text::escape_path(&path)));
        Ok(())
    }

    /// The game ends without a prompt, so this is all that is left of one that was not recorded.
    fn offer_review(&self) -> Result<()> {
        let Record { start, capture, pie, .. } = self.game.history.line_record();
        let moves: Vec<String> =
            self.game.history.standing().iter().map(|ply| move_name(ply.played)).collect();
        let pie = if pie { " --pie" } else { "" };
        let position = if start == Options::default().start()? {
            String::new()
        } else {
            format!(" --position '{start}'")
        };
        if !moves.is_empty() {
            let moves = text::spaced(&moves);
            self.screen.say(format!(
                "To see what each move cost:\n  referee review {moves} --capture {capture}{pie}{position}\n"
            ));
        }
        Ok(())
    }
}
