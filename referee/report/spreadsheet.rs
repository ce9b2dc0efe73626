//! Rows as CSV in which text stays text.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::support::{files::replace_file, text};

/// Writes `STEM.csv` with the values at `keys` in the JSON form of each row; a key with a `/` reaches into an
/// object. `STEM-excel.csv` is the same after a byte order mark, without which Excel does not read UTF-8.
pub(crate) fn write_csv(
    folder: &Path,
    stem: &str,
    keys: &[impl AsRef<str>],
    rows: &[impl Serialize],
) -> Result<()> {
    let heading = |key: &str| key.rsplit('/').next().unwrap_or(key).to_owned();
    let mut lines = vec![keys.iter().map(|key| heading(key.as_ref())).collect()];
    for row in rows {
        let row = serde_json::to_value(row)?;
        let cells = keys.iter().map(|key| match row.pointer(&format!("/{}", key.as_ref())) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(figure) => figure.to_string(),
        });
        lines.push(cells.collect());
    }
    let csv = to_csv(&lines)?;
    replace_file(&folder.join(format!("{stem}.csv")), &csv)?;
    replace_file(&folder.join(format!("{stem}-excel.csv")), &["\u{feff}".as_bytes(), &csv].concat())
}

pub(super) fn to_csv(lines: &[Vec<String>]) -> Result<Vec<u8>> {
    guarded_csv(lines, never_a_formula)
}

/// For cells that a site exported and will read back, such as a comment of several lines that begins with a dash. They
/// stay as they are unless a spreadsheet would run them.
pub(super) fn to_csv_for_import(lines: &[Vec<String>]) -> Result<Vec<u8>> {
    guarded_csv(lines, |cell| {
        let start = cell.trim_start();
        let is_formula =
            start.starts_with(['=', '@']) || start.starts_with(['+', '-']) && cell.contains(['(', '|']);
        if is_formula { format!("'{cell}") } else { cell.to_owned() }
    })
}

fn guarded_csv(lines: &[Vec<String>], guard: fn(&str) -> String) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    lines.iter().try_for_each(|cells| csv.write_record(cells.iter().map(|cell| guard(cell))))?;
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
