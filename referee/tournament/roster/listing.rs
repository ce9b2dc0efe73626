//! What `--dry-run` shows of the players.

use super::candidate::Candidate;
use crate::{
    submission::{LeftOut, Recipe, Student, Submission},
    support::text,
};

pub(super) fn of(candidates: &[Candidate], left_out: &[LeftOut]) -> String {
    let mut lines = Vec::new();
    for Candidate { player, submission, .. } in candidates {
        let Some(submission) = submission else { continue };
        let students = Vec::from_iter(submission.students.iter().map(describe)).join("; ");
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

fn rows(submission: &Submission) -> Vec<(&'static str, String)> {
    let joined =
        |words: &[String]| shlex::try_join(words.iter().map(String::as_str)).unwrap_or(words.join(" "));
    let Recipe { build, command } = match (&submission.failure, submission.recipe()) {
        (Some(failure), _) => return vec![("forfeits", format!("it {failure}"))],
        (None, Err(why)) => return vec![("forfeits", why.to_string())],
        (None, Ok(recipe)) => recipe,
    };
    let protocol = Some(submission.program.protocol).filter(|&protocol| protocol != Default::default());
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
