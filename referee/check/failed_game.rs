//! Writes the game that a player failed in: as a record, and as the input that repeats it under a debugger.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::Result;
use kalah::{Side, protocol::Protocol};

use super::{exam::Exam, findings::write_row, played::Played};
use crate::{
    game::{Options, record::Reason},
    player::{Command, tree},
    support::{files::replace_file, text},
};

/// The files of the game that a player failed in.
#[derive(serde::Serialize)]
pub(crate) struct FailedGame {
    record: PathBuf,
    /// What the player read; none if it read from a socket.
    input: Option<PathBuf>,
    /// A shell's command that feeds it that again.
    repeat: Option<String>,
}

/// As more rows of the findings.
impl fmt::Display for FailedGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_row(f, "", "game", &text::escape_path(&self.record))?;
        self.repeat.iter().try_for_each(|command| write_row(f, "", "repeat", &text::escape(command)))
    }
}

/// The game of its forfeit, or of its wrong move. The files are `stem` with `.json` and `.input`. None if no such
/// game began.
pub(crate) fn save_failed_game(exam: &Exam, folder: &Path, stem: &str) -> Result<Option<FailedGame>> {
    let lost = exam.lost().filter(|game| game.forfeit() != Some(Reason::CannotStart));
    let wrong_move = || exam.search.as_ref()?.wrong_move.map(|(game, at)| (&exam.games[game], at));
    let failed = lost.map(|game| (game, game.plies.len())).or_else(wrong_move);
    let Some(((game, plies), program)) = failed.zip(exam.player().command()) else { return Ok(None) };
    tree::create_output(folder)?;
    let [record, input] = ["json", "input"].map(|extension| folder.join(format!("{stem}.{extension}")));
    game.record.save(&record)?;
    if program.protocol.uses_socket() {
        return Ok(Some(FailedGame { record, input: None, repeat: None }));
    }
    replace_file(
        &input,
        String::from_iter(game.input(plies).iter().map(|line| format!("{line}\n"))).as_bytes(),
    )?;
    let repeat = command(game, program, &exam.syllabus.options, &input)?;
    Ok(Some(FailedGame { record, input: Some(input), repeat: Some(repeat) }))
}

/// With those of the referee's variables that differ from the usual game's.
fn command(game: &Played, program: &Command, options: &Options, input: &Path) -> Result<String> {
    let usual = Options::default().variables(Options::default().start()?, Protocol::Course);
    let unusual = options
        .variables(game.record.start, program.protocol)
        .into_iter()
        .filter(|variable| !usual.contains(variable));
    let variables = unusual.filter_map(|(name, value)| Some((name, value?))).chain(program.env.clone());
    let mut words = variables
        .map(|(name, value)| Ok(format!("{name}={}", shlex::try_quote(&value)?)))
        .collect::<Result<Vec<_>>>()?;
    words.push(shlex::try_join(program.argv.iter().map(String::as_str))?);
    words.extend(
        Some(game.side).filter(|_| program.protocol == Protocol::Course).as_ref().map(Side::to_string),
    );
    Ok(format!("{} < {}", words.join(" "), shlex::try_quote(&input.to_string_lossy())?))
}
