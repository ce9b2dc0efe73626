//! The files that a report leaves in the run's folder.

use anyhow::Result;
use serde::Serialize;

use super::{
    feedback, gradebook, html,
    solved::Solved,
    spreadsheet::write_csv,
    standings::{Report, Standing},
};
use crate::{
    support::files::replace_file,
    tournament::{Cost, Run},
};

const PAGE: &str = "report.html";
/// New columns go last, since scripts may count them.
const CSV_KEYS: &str = "rank name games wins draws losses match_points margin rating rating_margin rating_note \
    forfeits cpu worst_cpu grade/stones_lost grade/exact grade/mark grade/mark_low grade/mark_high role projected_points rank_low \
    rank_high unmetered_games students/0/id students/0/late feedback games_left";

#[derive(Serialize)]
struct CsvRow<'a> {
    #[serde(flatten)]
    standing: &'a Standing,
    games_left: u64,
}

/// Returns the names of the files for course sites.
pub(crate) fn write_files(run: &Run, report: &Report) -> Result<Vec<&'static str>> {
    let gradebooks = gradebook::write(run, report)?;
    let games_left = report.games_left;
    let rows: Vec<CsvRow> = report.standings.iter().map(|standing| CsvRow { standing, games_left }).collect();
    write_csv(&run.folder, "standings", &Vec::from_iter(CSV_KEYS.split(' ')), &rows)?;
    replace_file(&run.folder.join(PAGE), html::report_page(run, report)?.as_bytes())?;
    if report.is_graded {
        feedback::write(run, report)?;
    }
    Ok(gradebooks)
}

/// Brings an earlier report up to date before more games are played, so that it never looks final meanwhile.
pub(crate) fn mark_unfinished(run: &Run) -> Result<()> {
    if run.folder.join(PAGE).exists() && Cost::of(run).games > 0 {
        write_files(run, &Report::of(run, &Solved::read(run)?))?;
    }
    Ok(())
}
