//! Rows as CSV in which text stays text.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::support::text;

/// The values at `keys` in the JSON form of each row. A key with a `/` reaches into an object.
pub(crate) fn to_csv(keys: &[impl AsRef<str>], rows: &[impl Serialize]) -> Result<Vec<u8>> {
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
