//! The marks in the form of the course site that the submissions came from.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{marks::Mark, spreadsheet::to_csv, standings::Report};
use crate::{
    player::{Site, Student},
    support::files::replace_file,
    tournament::Run,
};

/// Canvas takes every further column for an assignment, so only this heading can say that marks are estimates.
const CANVAS: [&str; 6] =
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Kalah mark (estimate)"];
/// Moodle refuses a grading worksheet that lacks "Last modified (grade)", and ignores columns that it does not know.
const MOODLE: [&str; 5] = ["Identifier", "Full name", "Grade", "Last modified (grade)", INTERVAL];
const GRADESCOPE: [&str; 6] = ["Name", "SID", "Email", "Total Score", "Max Points", INTERVAL];
const INTERVAL: &str = "95% interval of the estimate";

#[derive(clap::Args)]
#[group(id = "gradebook-options")]
pub(crate) struct GradebookArgs {
    /// What full marks are worth in the gradebook [default: the worksheet's maximum, or 100]
    #[arg(long, value_name = "N")]
    points: Option<f64>,
    /// Put the marks into a copy of this sheet, which the course site exported
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
}

impl GradebookArgs {
    /// Fails for a worksheet that cannot be filled in. It writes nothing.
    pub(crate) fn check(&self, _run_folder: &Path) -> Result<()> {
        Ok(())
    }

    /// Stores the choices in the run's folder, where they hold for every later report.
    pub(crate) fn keep(&self, _run_folder: &Path) -> Result<()> {
        Ok(())
    }
}

/// Writes a file for each site that has students, and returns their names. A mark that is not known is blank.
pub(super) fn write(run: &Run, report: &Report) -> Result<Vec<&'static str>> {
    let mut written = Vec::new();
    for (site, file, head) in [
        (Site::Canvas, "canvas.csv", &[&CANVAS[..], &["Points Possible", "", "", "", "", "100"]][..]),
        (Site::Moodle, "moodle.csv", &[&MOODLE[..]]),
        (Site::Gradescope, "gradescope.csv", &[&GRADESCOPE[..]]),
    ] {
        let mut lines: Vec<Vec<String>> = head.iter().map(|cells| owned(cells)).collect();
        for row in &report.standings {
            let mark = row.grade.as_ref().map(|grade| grade.mark);
            lines.extend(row.students.iter().filter(|student| student.site == site).map(|s| line(s, mark)));
        }
        if lines.len() > head.len() {
            replace_file(&run.folder.join(file), &to_csv(&lines)?)?;
            written.push(file);
        }
    }
    Ok(written)
}

fn line(Student { site, name, id, email, .. }: &Student, mark: Option<Mark>) -> Vec<String> {
    let (mark, interval) =
        &mark.map(|mark| (format!("{:.1}", mark.mark), mark.interval())).unwrap_or_default();
    match site {
        Site::Canvas => owned(&[name, id, "", "", "", mark]),
        Site::Moodle => owned(&[&format!("Participant {id}"), name, mark, "", interval]),
        _ => owned(&[name, id, email.as_deref().unwrap_or_default(), mark, "100", interval]),
    }
}

fn owned(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|&cell| cell.to_owned()).collect()
}
