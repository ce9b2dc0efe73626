//! What `--dry-run` shows of the players.

use anyhow::Result;

use super::{Builder, recipe::Recipe};
use crate::{
    entry::{Entry, Intake, LeftOut},
    player::{Player, Student},
    support::text,
};

impl Builder<'_> {
    /// The players as they are before any build, and each one's build and command or why it cannot play.
    pub(crate) fn dry_run(&self, intake: &Intake) -> Result<(Vec<Player>, String)> {
        let players = intake.entries.iter().map(Entry::as_found).collect::<Result<_>>()?;
        Ok((players, listing(intake)))
    }
}

fn listing(Intake { entries, left_out, .. }: &Intake) -> String {
    let mut lines = Vec::new();
    for submission @ Entry { player, .. } in entries.iter().filter(|entry| entry.player.is_program()) {
        let students = Vec::from_iter(player.students.iter().map(describe)).join("; ");
        lines.push(if students.is_empty() {
            player.name.clone()
        } else {
            format!("{} ({students})", player.name)
        });
        lines.extend(rows(submission).into_iter().map(|(heading, text)| format!("  {heading:<10}{text}")));
    }
    for LeftOut { name, reason } in left_out {
        lines.extend([name.clone(), format!("  {:<10}it {reason}", "left out")]);
    }
    Vec::from_iter(lines.iter().map(|line| text::escape(line))).join("\n")
}

fn describe(student: &Student) -> String {
    format!("id {}{}", student.id, if student.late { ", late" } else { "" })
}

fn rows(submission: &Entry) -> Vec<(&'static str, String)> {
    let joined =
        |words: &[String]| shlex::try_join(words.iter().map(String::as_str)).unwrap_or(words.join(" "));
    let Recipe { build, command } = match (submission.player.status.reason(), submission.recipe()) {
        (Some(failure), _) => return vec![("forfeits", format!("it {failure}"))],
        (None, Err(why)) => return vec![("forfeits", why.to_string())],
        (None, Ok(recipe)) => recipe,
    };
    let protocol = submission.player.protocol().filter(|&protocol| protocol != Default::default());
    let rows = [
        (!build.is_empty()).then(|| ("build", joined(&build))),
        Some((
            "command",
            command
                .map_or("./player, or the program that the build makes".to_owned(), |words| joined(&words)),
        )),
        protocol.map(|protocol| ("protocol", protocol.to_string())),
    ];
    rows.into_iter().flatten().collect()
}
