//! A tournament's standings, ratings and marks, for a terminal, a script, a spreadsheet and a browser.

mod files;
mod html;
mod marks;
mod sections;
mod solved;
mod spreadsheet;
mod standings;
mod table;

pub(crate) use self::{
    files::write_files,
    marks::grade,
    sections::{missing_files_hint, sections, summary},
    solved::Solved,
    spreadsheet::to_csv,
    standings::Report,
    table::TextTable,
};
