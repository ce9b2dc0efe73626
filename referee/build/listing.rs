//! What `--dry-run` shows of the players.

use std::path::Path;

use anyhow::Result;

use super::{
    Builder,
    candidates::Candidates,
    course::Course,
    python::Python,
    recipe::{MOST_TRIED, Recipe, joined},
    tidy, trial,
};
use crate::{
    entry::{
        Build, Entry, Intake, LeftOut,
        survey::{ProjectFile, survey},
    },
    player::{Player, Student},
    support::text,
};

impl Builder<'_> {
    /// The players as they are before any build, and each one's candidates or why it cannot play.
    pub(crate) fn dry_run(&self, Intake { entries, left_out, .. }: &Intake) -> Result<(Vec<Player>, String)> {
        let (course, none) = (self.course()?, Course::default());
        let (mut players, mut lines) = (Vec::new(), Vec::new());
        for entry in entries {
            let course = if entry.takes_course() { &course } else { &none };
            let player = entry.as_found(course)?;
            if player.is_program() {
                lines.push(heading(&player));
                lines.extend(
                    rows(entry, &player, course).iter().map(|(name, text)| format!("  {name:<10}{text}")),
                );
            }
            players.push(player);
        }
        for LeftOut { name, reason } in left_out {
            lines.extend([name.clone(), format!("  {:<10}it {reason}", "left out")]);
        }
        Ok((players, Vec::from_iter(lines.iter().map(|line| text::escape(line))).join("\n")))
    }
}

fn heading(Player { name, students, .. }: &Player) -> String {
    let describe =
        |student: &Student| format!("id {}{}", student.id, if student.late { ", late" } else { "" });
    let students = Vec::from_iter(students.iter().map(describe)).join("; ");
    if students.is_empty() { name.clone() } else { format!("{name} ({students})") }
}

fn rows(entry: &Entry, player: &Player, course: &Course) -> Vec<(&'static str, String)> {
    let Some(command) = player.command() else { return Vec::new() };
    if let Some(reason) = player.status.reason() {
        return vec![(if player.status.is_held() { "held" } else { "forfeits" }, format!("it {reason}"))];
    }
    let build = entry.build.as_ref().map(Build::words).filter(|words| !words.is_empty());
    let mut rows = Vec::from_iter(build.as_ref().map(|build| ("build", joined(build))));
    match (&entry.build, trial::given_command(entry), &command.folder) {
        (Some(Build::Auto), None, Some(folder)) => {
            rows.extend(candidates(folder, course).into_iter().map(|it| ("candidate", it)))
        }
        (_, None, _) if build.is_some() => {
            rows.push(("command", "./player, or the program that the build makes".into()))
        }
        _ => rows.push(("command", joined(&command.argv))),
    }
    rows.extend((command.protocol != Default::default()).then(|| ("protocol", command.protocol.to_string())));
    rows
}

fn candidates(folder: &Path, course: &Course) -> Vec<String> {
    let mut files = course.overlay.as_deref().map(survey).unwrap_or_default();
    let is_kept = |file: &ProjectFile| files.iter().all(|over| over.path != file.path);
    files.extend(Vec::from_iter(survey(folder).into_iter().filter(is_kept)));
    tidy::take_stale(folder, &mut files);
    let given = course.given(folder, &files);
    let recipes = Candidates::of(folder, &files, &Python::of(&files, trial::package_name(folder))).expected();
    let line = |recipe: &Recipe| {
        let note = match recipe.commands.first() {
            _ if !recipe.status.is_ready() => ", which the referee cannot run".to_owned(),
            _ if given.covers(recipe) => ", as in the starter".to_owned(),
            command => command.map(|command| format!(": {}", joined(command))).unwrap_or_default(),
        };
        recipe.label() + &note
    };
    let mut lines = Vec::from_iter(recipes.iter().take(MOST_TRIED).map(line));
    match recipes.len() {
        0 => lines.push("none".to_owned()),
        all if all > MOST_TRIED => lines.push(format!("and {} more", all - MOST_TRIED)),
        _ => {}
    }
    lines
}
