//! The files that a report leaves in the run's folder.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde::Serialize;

use super::{
    feedback, gradebook,
    html::{self, GENERATOR},
    spreadsheet::write_csv,
    standings::{FEEDBACK, Report, Standing},
};
use crate::{
    player::fingerprint::digest,
    support::{files::replace_file, progress::say, text::escape_path},
    tournament::{Cost, Run, grading::Solved},
};

pub(super) const PAGE: &str = "report.html";
pub(super) const PUBLIC_PAGE: &str = "public.html";
/// New columns go last, since scripts may count them.
const CSV_KEYS: &str = "rank name games wins draws losses match_points margin rating rating_margin rating_note \
    forfeits cpu worst_cpu grade/stones_lost grade/exact grade/mark grade/mark_low grade/mark_high role projected_points rank_low \
    rank_high unmetered_games students/0/id students/0/late feedback games_left status alias grade/set_by_hand";
/// What begins a page's last line. The line holds a digest of the file's name and of all above it.
const CHECKSUM: &str = "\n<!-- checksum ";

#[derive(Serialize)]
struct CsvRow<'a> {
    #[serde(flatten)]
    standing: &'a Standing,
    games_left: u64,
}

/// Returns the names of the files for course sites.
pub(crate) fn write_files(run: &Run, report: &Report) -> Result<Vec<&'static str>> {
    // A gradebook that cannot be written must not leave the other files stale.
    let gradebooks = gradebook::write(run, report);
    let games_left = report.games_left;
    let rows: Vec<CsvRow> = report.standings.iter().map(|standing| CsvRow { standing, games_left }).collect();
    write_csv(&run.folder, "standings", &Vec::from_iter(CSV_KEYS.split(' ')), &rows)?;
    write_page(&run.folder.join(PAGE), &html::report_page(run, report)?)?;
    write_page(&run.folder.join(PUBLIC_PAGE), &html::public_page(run, report)?)?;
    if report.is_graded {
        write_feedback(run, report)?;
    }
    gradebooks
}

/// Brings an earlier report up to date before more games are played, so that it never looks final meanwhile.
pub(crate) fn mark_unfinished(run: &Run) -> Result<()> {
    let has_report = [PAGE, PUBLIC_PAGE, FEEDBACK].iter().any(|file| run.folder.join(file).exists());
    if has_report && Cost::of(run).games > 0 {
        write_files(run, &Report::of(run, &Solved::read(run)?))?;
    }
    Ok(())
}

/// Also removes the pages of players that were withdrawn.
fn write_feedback(run: &Run, report: &Report) -> Result<()> {
    let folder = run.folder.join(FEEDBACK);
    let failed = || format!("cannot write to {}", escape_path(&folder));
    fs::create_dir_all(&folder).with_context(failed)?;
    let pages =
        report.standings.iter().filter_map(|row| Some((row, run.folder.join(row.feedback.as_ref()?))));
    let pages = Vec::from_iter(pages);
    for path in fs::read_dir(&folder).with_context(failed)?.flatten().map(|entry| entry.path()) {
        let is_current = pages.iter().any(|(_, current)| *current == path);
        if !is_current && read_page(&path).is_some_and(|page| is_intact(&path, &page) == Some(true)) {
            fs::remove_file(&path).with_context(failed)?;
        }
    }
    pages.iter().try_for_each(|(row, path)| write_page(path, &feedback::page(run, report, row)?))
}

/// A file in its place that someone else has made or changed is kept under another name.
fn write_page(path: &Path, page: &str) -> Result<()> {
    if read_page(path).is_some_and(|old| !is_intact(path, &old).unwrap_or_else(|| old.contains(GENERATOR))) {
        let mut names = (1..).map(|number| path.with_extension(format!("{number}.html")));
        let kept = names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not end");
        fs::rename(path, &kept).with_context(|| format!("cannot write {}", escape_path(&kept)))?;
        say(&format!("{} was changed by hand, and is kept as {}", escape_path(path), escape_path(&kept)));
    }
    replace_file(path, format!("{page}{CHECKSUM}{}", checksum(path, page)).as_bytes())
}

fn read_page(path: &Path) -> Option<String> {
    let is_page = path.extension().is_some_and(|extension| extension == "html") && path.is_file();
    Some(String::from_utf8_lossy(&is_page.then(|| fs::read(path))?.ok()?).into_owned())
}

/// Whether it is just as the referee wrote it, under this name. None if it has no checksum.
fn is_intact(path: &Path, page: &str) -> Option<bool> {
    let (page, sum) = page.rsplit_once(CHECKSUM)?;
    Some(sum == checksum(path, page))
}

fn checksum(path: &Path, page: &str) -> String {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    format!("{:016x} -->\n", digest([name, page.as_bytes()]))
}
