//! Writes the game that a player forfeited: as a record, and as the input that repeats it under a debugger.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::Result;
use kalah::{
    Side,
    protocol::{Hole, Protocol, manchester},
};

use super::{exam::Exam, findings::write_row, played::Played};
use crate::{
    game::{Options, record::Reason},
    player::{Command, tree},
    session::{Move, Ply},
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

/// The files are `stem` with `.json` and `.input`. None if it forfeited no game that began.
pub(crate) fn save_failed_game(
    exam: &Exam,
    program: &Command,
    folder: &Path,
    stem: &str,
) -> Result<Option<FailedGame>> {
    let Some(game) = exam.lost().filter(|game| game.forfeit() != Some(Reason::CannotStart)) else {
        return Ok(None);
    };
    tree::create_output(folder)?;
    let [record, input] = ["json", "input"].map(|extension| folder.join(format!("{stem}.{extension}")));
    game.record.save(&record)?;
    let Some(lines) = lines_read(game, program.protocol) else {
        return Ok(Some(FailedGame { record, input: None, repeat: None }));
    };
    replace_file(&input, lines.iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes())?;
    let repeat = command(game, program, &exam.syllabus.options, &input)?;
    Ok(Some(FailedGame { record, input: Some(input), repeat: Some(repeat) }))
}

fn lines_read(game: &Played, protocol: Protocol) -> Option<Vec<String>> {
    let (plies, is_own) = (game.plies.iter(), |ply: &Ply| ply.by == game.began_as);
    Some(match protocol {
        Protocol::Course => {
            plies.filter(|ply| !is_own(ply)).filter_map(|ply| Some(ply.played.bowl()?.to_string())).collect()
        }
        Protocol::Board => {
            let end = game.plies.last().map_or(game.record.start, |ply| ply.after);
            let unanswered = Some(end).filter(|end| !end.is_over() && end.mover() == game.side);
            plies
                .filter(|ply| is_own(ply))
                .map(|ply| ply.before)
                .chain(unanswered)
                .map(|position| position.to_string())
                .collect()
        }
        Protocol::Manchester => {
            let mut side = game.began_as;
            let changes = plies.filter_map(|ply| {
                let action = match ply.played {
                    Move::Sow(bowl) => manchester::Action::Move(Hole::of_bowl(&ply.before, bowl)),
                    Move::Swap => {
                        side = side.other();
                        Some(manchester::Action::Swap).filter(|_| !is_own(ply))?
                    }
                };
                Some(manchester::Message::change(action, &ply.after, side))
            });
            [manchester::Message::Start(game.began_as)]
                .into_iter()
                .chain(changes)
                .map(|line| line.to_string())
                .collect()
        }
        Protocol::Kgp => return None,
    })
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
