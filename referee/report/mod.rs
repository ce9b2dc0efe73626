//! A tournament's standings, ratings and marks, for a terminal, a script, a spreadsheet and a browser.

mod audience;
mod copies;
mod diagnoses;
mod feedback;
mod files;
mod grade;
mod gradebook;
mod html;
mod marks;
mod replay;
mod sections;
mod spreadsheet;
mod standings;
mod summary;
mod table;
mod words;

pub(crate) use self::{
    diagnoses::diagnose,
    files::{mark_unfinished, write_files},
    grade::{Grade, Losses, Sample, graded_matches},
    gradebook::GradebookArgs,
    marks::Scores,
    spreadsheet::write_csv,
    standings::Report,
    summary::to_text,
    table::TextTable,
    words::about,
};
