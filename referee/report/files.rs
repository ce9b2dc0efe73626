//! The files that a report leaves in the run's folder.

use anyhow::Result;

use super::{html, spreadsheet::to_csv, standings::Report};
use crate::{support::files::replace_file, tournament::Run};

const CSV_KEYS: [&str; 15] = [
    "rank",
    "name",
    "games",
    "wins",
    "draws",
    "losses",
    "match_points",
    "margin",
    "rating",
    "rating_margin",
    "rating_note",
    "forfeits",
    "cpu",
    "worst_cpu",
    "grade/stones_lost",
];

pub(crate) fn write_files(run: &Run, report: &Report) -> Result<()> {
    replace_file(&run.folder.join("standings.csv"), &to_csv(&CSV_KEYS, &report.standings)?)?;
    replace_file(&run.folder.join("report.html"), html::render(run, report)?.as_bytes())
}
