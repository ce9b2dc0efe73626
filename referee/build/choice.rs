//! Which candidate is the player. A doubt is never settled by chance, since a mark would rest on it.

use std::path::Path;

use anyhow::Result;

use super::{
    diagnosis::SET_MARK,
    probe::{Probe, Reply},
    recipe::{Form, MOST_TRIED, Recipe, identifiers, joined},
};
use crate::{
    entry::{PLAYER, default_command},
    player::Status,
    support::text,
};

/// The player's command, if it has one, and whether it can play.
pub(super) type Choice = (Option<Vec<String>>, Status);

struct Trial<'a> {
    recipe: &'a Recipe,
    command: Vec<String>,
    reply: Reply,
}

/// One candidate that builds is the player, whatever it does. It is asked only to see that it lacks nothing.
pub(super) fn only(recipe: &Recipe, probe: &mut Probe) -> Result<Choice> {
    if let ([command], Form::Native, Status::Ready) = (&recipe.commands[..], recipe.form, &recipe.status) {
        return Ok((Some(command.clone()), Status::Ready));
    }
    let (command, reply) = probe.ask(recipe, false)?;
    let status = if let Reply::Untried(status) = reply { status } else { Status::Ready };
    Ok((Some(command).filter(|command| !command.is_empty()), status))
}

/// Those of a lower rank are asked only if none of a higher one answers.
fn rank(recipe: &Recipe) -> u8 {
    match recipe.form {
        _ if recipe.path == Path::new(PLAYER) => 0,
        _ if recipe.is_called_player() => 1,
        Form::Launcher => 3,
        _ => 2,
    }
}

pub(super) fn among(mut recipes: Vec<Recipe>, probe: &mut Probe) -> Result<Choice> {
    recipes
        .sort_by_key(|recipe| (rank(recipe), !recipe.reads_input, recipe.form, recipe.path.iter().count()));
    let mut trials: Vec<Trial> = Vec::new();
    for equals in recipes.chunk_by(|a, b| rank(a) == rank(b)) {
        for recipe in equals {
            let (command, reply) = match trials.len() < MOST_TRIED {
                true => probe.ask(recipe, recipe.reads_input || rank(recipe) != 2)?,
                false => (
                    recipe.commands.first().cloned().unwrap_or_default(),
                    Reply::Unsure(format!("was not asked, as only {MOST_TRIED} are")),
                ),
            };
            trials.push(Trial { recipe, command, reply });
        }
        if trials.iter().any(Trial::answers) {
            break;
        }
    }
    let (answering, others): (Vec<_>, Vec<_>) = trials.iter().partition(|trial| trial.answers());
    Ok(match answering[..] {
        [] => (None, none_answers(&others)),
        [winner] => match others.iter().find(|other| other.casts_doubt_on(winner.recipe)) {
            None => (Some(winner.command.clone()), Status::Ready),
            Some(rival) => (None, in_doubt(winner, rival)),
        },
        _ => {
            let names = Vec::from_iter(answering.iter().map(|trial| trial.recipe.label())).join(", ");
            let remedy =
                "Keep the command of the student's own, or name what the course handed out with --starter.";
            (
                None,
                Status::held(
                    format!("has several programs that play: {names}"),
                    with_commands(remedy, &answering),
                ),
            )
        }
    })
}

impl Trial<'_> {
    fn answers(&self) -> bool {
        matches!(self.reply, Reply::Move)
    }

    /// Whether this may be the student's player, so that the one that answered would be somebody else's.
    fn casts_doubt_on(&self, winner: &Recipe) -> bool {
        let recipe = self.recipe;
        let path = recipe.path.to_string_lossy().to_lowercase();
        let is_test =
            identifiers(&path).flat_map(|word| word.split('_')).any(|word| ["test", "tests"].contains(&word));
        let had_no_fair_try = !matches!(self.reply, Reply::NoMove(_));
        let is_likelier = recipe.is_called_player() && !winner.is_called_player()
            || winner.form == Form::Prebuilt && recipe.form < Form::Prebuilt;
        let is_run_by_winner = !winner.script.is_empty() && winner.parts.contains(&recipe.path);
        recipe.reads_input && !is_test && !is_run_by_winner && (had_no_fair_try || is_likelier)
    }

    fn line(&self) -> String {
        let words = match &self.reply {
            Reply::Move => "plays",
            Reply::NoMove(words) | Reply::Unsure(words) => words,
            Reply::Untried(status) => status.reason().unwrap_or_default(),
        };
        format!("\n  {} {}", self.recipe.label(), words.replace('\n', "\n  "))
    }

    /// What would give it a fair try.
    fn remedy(&self) -> Option<&str> {
        if let Reply::Untried(Status::Held { remedy, .. }) = &self.reply { Some(remedy) } else { None }
    }
}

fn none_answers(trials: &[&Trial]) -> Status {
    let lines = String::from_iter(trials.iter().take(MOST_TRIED).map(|trial| trial.line()));
    let likely = trials.iter().filter(|trial| trial.recipe.reads_input).find_map(|trial| trial.remedy());
    let remedy = match likely {
        Some(remedy) => remedy.to_owned(),
        None if trials.iter().all(|trial| matches!(trial.reply, Reply::Untried(_))) => SET_MARK.to_owned(),
        None => {
            with_commands("Check --protocol. Then name the player, to have it marked as it plays.", trials)
        }
    };
    Status::held(format!("has no program that gives a move:{lines}"), remedy)
}

fn in_doubt(winner: &Trial, rival: &Trial) -> Status {
    let reason = format!(
        "has a program that plays, but another may be the student's:{}{}",
        winner.line(),
        rival.line()
    );
    let step =
        rival.remedy().and_then(|remedy| remedy.lines().next()).filter(|step| step.starts_with("Install"));
    let remedy = match (step, &rival.reply) {
        (Some(step), _) => with_commands(&format!("{step} Or name the player."), &[rival, winner]),
        (None, Reply::Untried(_)) => {
            with_commands(
                "If the one that plays is the student's, name it; otherwise set the mark.",
                &[winner],
            ) + "\n# mark = 0"
        }
        (None, _) => with_commands("Keep the command of the student's own.", &[rival, winner]),
    };
    Status::held(reason, remedy)
}

/// The first command is a key of the override, and the others are comments beside it.
fn with_commands(sentence: &str, trials: &[&Trial]) -> String {
    let runnable = trials.iter().filter(|trial| trial.recipe.status.is_ready()).take(MOST_TRIED);
    let key = |trial: &&Trial| {
        // A bare `./player` is what an entry has with no override.
        let prefix = if trial.command == default_command() { "env " } else { "" };
        let quoted = serde_json::Value::from(prefix.to_owned() + &joined(&trial.command)).to_string();
        format!("command = {}", text::escape(&quoted))
    };
    format!("{sentence}\n{}", Vec::from_iter(runnable.map(key)).join("\n# "))
}
