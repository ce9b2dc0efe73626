//! Rows of figures, for a terminal, a page or a spreadsheet.

use std::fmt;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::text;

pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Column {
    pub heading: String,
    /// Text is set flush left, and figures flush right.
    pub is_text: bool,
}

pub struct Cell {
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

impl Table {
    /// A heading that starts with `<` is that of a column of text.
    pub fn new(headings: &[&str]) -> Table {
        let column = |heading: &&str| Column {
            heading: heading.trim_start_matches('<').to_owned(),
            is_text: heading.starts_with('<'),
        };
        Table { columns: headings.iter().map(column).collect(), rows: Vec::new() }
    }

    pub fn add(&mut self, row: impl IntoIterator<Item = impl Into<Cell>>) {
        self.rows.push(row.into_iter().map(Into::into).collect());
    }
}

/// For a terminal.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = |cell: &Cell| text::escape(&cell.text);
        let mut lines = vec![self.columns.iter().map(|column| column.heading.clone()).collect::<Vec<_>>()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(shown).collect()));
        let widest = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.columns.len()).map(widest).collect();
        let pad = |((cell, column), &width): ((&String, &Column), &usize)| match column.is_text {
            true => format!("{cell:<width$}"),
            false => format!("{cell:>width$}"),
        };
        let set = |line: &Vec<String>| {
            let cells: Vec<String> = line.iter().zip(&self.columns).zip(&widths).map(pad).collect();
            cells.join("  ").trim_end().to_owned()
        };
        f.write_str(&lines.iter().map(set).collect::<Vec<_>>().join("\n"))
    }
}

/// The values at `keys` in the JSON form of each row. A key with a `/` reaches into an object.
pub fn to_csv(keys: &[impl AsRef<str>], rows: &[impl Serialize]) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(keys.iter().filter_map(|key| key.as_ref().rsplit('/').next()))?;
    for row in rows {
        let row = serde_json::to_value(row)?;
        csv.write_record(keys.iter().map(|key| match row.pointer(&format!("/{}", key.as_ref())) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => never_a_formula(text),
            Some(figure) => figure.to_string(),
        }))?;
    }
    Ok(csv.into_inner()?)
}

/// Spreadsheets that are set to split at semicolons would start a new cell after one, so that counts as a
/// start too.
fn never_a_formula(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula && part.parse::<f64>().is_err() { format!("'{part}") } else { part.to_owned() }
    };
    text::escape(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// Rounds a figure to what is worth storing, and never to a negative zero.
pub fn rounded(figure: f64, decimals: i32) -> f64 {
    (figure * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}
