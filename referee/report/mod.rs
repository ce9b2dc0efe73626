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
    gradebook::GradebookArgs,
    grade::{Grade, Losses, Sample, graded_matches},
    marks::Scores,
    summary::to_text,
    words::about,
    spreadsheet::write_csv,
    standings::Report,
    table::TextTable,
};
