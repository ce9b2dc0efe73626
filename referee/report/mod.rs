//! A tournament's standings, ratings and marks, for a terminal, a script, a spreadsheet and a browser.

mod feedback;
mod files;
mod grade;
mod gradebook;
mod html;
mod marks;
mod replay;
mod sections;
mod solved;
mod spreadsheet;
mod standings;
mod table;

pub(crate) use self::{
    files::{mark_unfinished, write_files},
    grade::{Losses, Sample, graded_matches},
    marks::Scores,
    sections::{about, missing_files_hint, sections, summary},
    solved::Solved,
    spreadsheet::write_csv,
    standings::Report,
    table::TextTable,
};
