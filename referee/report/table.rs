//! Rows of figures, for a terminal or a page.

use std::fmt;

use kalah::Position;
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

/// A terminal shows only its text.
#[derive(Default)]
pub(crate) struct Cell {
    pub text: String,
    pub(super) form: Form,
}

/// What a page makes of a cell.
#[derive(Default)]
pub(super) enum Form {
    #[default]
    Plain,
    /// To this address.
    Link(String),
    /// All its lines, of which the text is the first.
    Lines(String),
    /// Its text is a position, which is drawn with some bowls marked: pairs of a class of `report.css` and a bowl.
    Board(Vec<(&'static str, usize)>),
}

/// A part of a page or of the terminal's report.
pub(super) struct Section {
    pub id: &'static str,
    pub heading: &'static str,
    pub help: String,
    pub table: TextTable,
    /// Lines for a fixed-width font, below the table.
    pub lines: String,
}

impl From<String> for Cell {
    fn from(text: String) -> Cell {
        Cell { text, form: Form::Plain }
    }
}

impl Cell {
    pub(super) fn linked(text: String, link: Option<String>) -> Cell {
        Cell { text, form: link.map_or(Form::Plain, Form::Link) }
    }

    pub(super) fn lines(text: &str) -> Cell {
        Cell { text: text.lines().next().unwrap_or_default().to_owned(), form: Form::Lines(text.to_owned()) }
    }

    pub(super) fn board<const N: usize>(
        position: &Position,
        marked: [(&'static str, Option<usize>); N],
    ) -> Cell {
        let marked = marked.into_iter().filter_map(|(class, bowl)| Some((class, bowl?)));
        Cell { text: position.to_string(), form: Form::Board(marked.collect()) }
    }
}

impl Column {
    /// Its class in the page, where the names stay in view.
    pub(super) fn class(&self) -> &'static str {
        match (self.heading.as_str(), self.is_text) {
            ("Player" | "Opponent", _) => "text name",
            (_, true) => "text",
            (_, false) => "figure",
        }
    }
}

impl Section {
    /// None if the table is empty.
    pub(super) fn of(
        id: &'static str,
        heading: &'static str,
        help: &str,
        table: TextTable,
    ) -> Option<Section> {
        let table = table.without_empty_columns();
        (!table.rows.is_empty()).then(|| Section { table, ..Section::of_lines(id, heading, help, "") })
    }

    pub(super) fn of_lines(id: &'static str, heading: &'static str, help: &str, lines: &str) -> Section {
        Section { id, heading, help: help.to_owned(), table: TextTable::new(&[]), lines: lines.to_owned() }
    }

    /// Whether its rows are too wide for a phone, where each then becomes a block.
    pub(super) fn has_cards(&self) -> bool {
        self.table.rows.iter().flatten().any(|cell| matches!(cell.form, Form::Lines(_) | Form::Board(_)))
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

    fn without_empty_columns(mut self) -> TextTable {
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
