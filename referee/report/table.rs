//! Rows of figures, for a terminal or a page.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::support::text;

pub(crate) struct TextTable {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub(crate) struct Column {
    pub heading: String,
    /// Text is set flush left, and figures flush right.
    pub is_text: bool,
}

pub(crate) struct Cell {
    pub text: String,
    /// Further lines, for which only the page has room.
    pub more: String,
    /// The place in the page that the cell leads to.
    pub link: Option<String>,
}

impl From<String> for Cell {
    fn from(text: String) -> Cell {
        Cell { text, more: String::new(), link: None }
    }
}

impl Cell {
    pub(super) fn linked(text: String, link: Option<String>) -> Cell {
        Cell { link, ..text.into() }
    }

    pub(super) fn lines(text: &str) -> Cell {
        let (first, more) = text.split_at(text.find('\n').unwrap_or(text.len()));
        Cell { more: more.to_owned(), ..first.to_owned().into() }
    }
}

impl Column {
    /// Its class in the page, where the names stay in view.
    pub(super) fn class(&self) -> &'static str {
        match (self.heading.as_str(), self.is_text) {
            ("Player", _) => "text name",
            (_, true) => "text",
            (_, false) => "figure",
        }
    }
}

impl TextTable {
    /// A heading that starts with `<` is that of a column of text.
    pub(crate) fn new(headings: &[&str]) -> TextTable {
        let column = |heading: &&str| Column {
            heading: heading.trim_start_matches('<').to_owned(),
            is_text: heading.starts_with('<'),
        };
        TextTable { columns: headings.iter().map(column).collect(), rows: Vec::new() }
    }

    pub(crate) fn add(&mut self, row: impl IntoIterator<Item = impl Into<Cell>>) {
        self.rows.push(row.into_iter().map(Into::into).collect());
    }

    pub(super) fn without_empty_columns(mut self) -> TextTable {
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[column].text.is_empty()) {
                self.columns.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }
}

/// For a terminal.
impl fmt::Display for TextTable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = |cell: &Cell| text::escape(&cell.text);
        let mut lines = vec![self.columns.iter().map(|column| column.heading.clone()).collect::<Vec<_>>()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(shown).collect()));
        let widest = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.columns.len()).map(widest).collect();
        let pad = |((cell, column), &width): ((&String, &Column), &usize)| {
            let room = " ".repeat(width - cell.width());
            if column.is_text { format!("{cell}{room}") } else { format!("{room}{cell}") }
        };
        let set = |line: &Vec<String>| {
            let cells: Vec<String> = line.iter().zip(&self.columns).zip(&widths).map(pad).collect();
            cells.join("  ").trim_end().to_owned()
        };
        f.write_str(&lines.iter().map(set).collect::<Vec<_>>().join("\n"))
    }
}
