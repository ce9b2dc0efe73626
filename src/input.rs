//! Reads what people type, paste or save from a spreadsheet.
//!
//! Every `FromStr` of this library is strict: it reads what `Display` writes. A program calls these functions
//! where text comes in from a person.
//!
//! ```
//! use kalah::{Capture, Position, input};
//!
//! assert!("[1, 2, 0, 3, 1, 0] min".parse::<Position>().is_err());
//! assert_eq!(input::position("[1, 2, 0, 3, 1, 0] min")?.to_string(), "1 2 0 3 1 0 MIN");
//! assert_eq!(input::name(" Opposite"), Ok(Capture::Opposite));
//! # Ok::<(), kalah::PositionError>(())
//! ```

use std::str::FromStr;

use crate::{
    rules::{ParseError, Position, PositionError},
    support::encoding,
};

/// A position whose counts are set apart by spaces, tabs, commas or semicolons, perhaps in quotes or brackets.
///
/// # Errors
/// If it is no position, or has a blank cell.
pub fn position(text: &str) -> Result<Position, PositionError> {
    let text = encoding::decode(text.as_bytes());
    let (counts, last) = split(&text)?;
    let mover = name(last).map_err(|_| ParseError::no_mover(last))?;
    Position::new(&counts.into_iter().map(count).collect::<Result<Vec<_>, _>>()?, mover)
}

/// A side, a rule, a protocol or another name of this library's, in any letter case and with blank space around it.
///
/// # Errors
/// If nothing has that name.
pub fn name<T: FromStr<Err = ParseError>>(text: &str) -> Result<T, ParseError> {
    let word = text.trim();
    word.to_ascii_lowercase().parse().or_else(|_| word.to_ascii_uppercase().parse()).or_else(|_| text.parse())
}

/// The counts, and the last word.
///
/// Every even number of counts is some board, so a cell that is lost or split in two would silently give
/// another position. Where that could happen, the text is refused.
fn split(text: &str) -> Result<(Vec<&str>, &str), ParseError> {
    let text = text.trim_end_matches(is_separator);
    let counts = text.trim_end_matches(|c| !is_separator(c));
    let blanks = blank_cells(text);
    let groups: Vec<&str> = counts
        .split(|c| c != ',' && is_separator(c))
        .map(|group| group.trim_matches(','))
        .filter(|group| !group.is_empty())
        .collect();
    let words: Vec<&str> = match has_decimal_commas(counts, &groups, blanks) {
        true => groups,
        false => groups.into_iter().flat_map(|group| group.split(',')).collect(),
    };
    // One blank cell at the start, or between tabs, is a margin if the rest is an even number of counts. Two
    // could be counts themselves.
    let has_gap = text.trim_start_matches(is_separator).split([',', ';']).skip(1).any(is_blank);
    if has_gap || blanks >= 2 || blanks == 1 && words.len() % 2 == 1 {
        return Err(ParseError::new("a count in every cell", ""));
    }
    Ok((words, &text[counts.len()..]))
}

/// A whole number, which a spreadsheet may show as `4.0`, `4,00` or `4E+00`.
fn count(word: &str) -> Result<u32, ParseError> {
    let number = word.replace(',', ".").parse::<f64>().ok();
    let whole = number.filter(|&number| f64::from(number as u32) == number);
    whole.map(|number| number as u32).ok_or_else(|| ParseError::no_count(word))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;\"'[]()".contains(c)
}

fn is_blank(cell: &str) -> bool {
    cell.chars().all(is_separator)
}

fn blank_cells(text: &str) -> usize {
    // Tabs beside other delimiters, or between groups of counts, only line the text up.
    let is_one_count = |cell: &str| !cell.trim_matches(is_separator).contains([' ', ';']);
    let is_tabbed_row = text.split('\t').all(|cell| is_one_count(cell) && !cell.trim().ends_with([',', ';']));
    let blanks = |delimiters: &[char]| text.split(delimiters).filter(|cell| is_blank(cell)).count();
    match () {
        () if text.is_empty() => 0,
        () if is_tabbed_row && text.contains('\t') => blanks(&['\t']),
        () => blanks(&[',', ';']),
    }
}

/// Whether `1,0` is one count, as in `1,0;2,0;3;0;MIN`, and not two, as in `1,0;2,0;MIN` or `1,0 2 3,0 1 MIN`.
/// The groups are the text between separators other than commas.
fn has_decimal_commas(text: &str, groups: &[&str], blanks: usize) -> bool {
    const FEWEST_COUNTS: usize = 4;
    let commas = || groups.iter().map(|group| group.matches(',').count());
    let is_row = text.contains([';', '\t', '"']);
    groups.len() + blanks >= FEWEST_COUNTS && commas().all(|commas| commas == 1 || is_row && commas == 0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Algorithm, Capture, Opponent, Side, board::testing::check, protocol::Protocol};

    #[test]
    fn a_position_reads_alike_however_it_is_written() {
        let forms = [
            "[1, 2, 0, 3, 10, 0] MIN",
            "\u{feff}1 2 0 3 10 0 Min\r\n",
            "([1,2,0,3,10,0], 'min')",
            "1,0;2,0;0,0;3,0;10,0;0,0;MIN",
            "1,00\t2,00\t0\t3\t10\t0\tMIN\t\t",
            "1,0 2,0 0,0 3,0 10,0 0,0 MIN",
            "\"1,0\",\"2,0\",\"0,0\",\"3,0\",\"10,0\",\"0,0\",\"MIN\"",
            "1.00,2.0,0,3,1E+01,0,MIN,,",
            "\"1,2,0,3,10,0,MIN\"",
            "1,2,0;3,10,0;MIN",
            "1,2 0 3,10 0 MIN",
            ",1,2,0,3,10,0,MIN",
            "1\t2\t0\t\t3\t10\t0\tMIN",
            "\t\t1 2 0\t\t3 10 0\t\tMIN",
            "1,\t\t2,\t\t0,\t\t3,\t\t10,\t\t0,\t\tMIN",
        ];
        for form in forms {
            assert_eq!(position(form).unwrap().to_string(), "1 2 0 3 10 0 MIN", "{form:?}");
        }
        assert_eq!(position("1,0;2,0;MIN").unwrap().to_string(), "1 0 2 0 MIN");
    }

    #[test]
    fn a_doubtful_cell_is_named() {
        let cases = [
            ("4\t4\t\t4\t4\t\tMIN", "a count in every cell"),
            ("4\t4\t\t4\t4\t0\tMIN", "a count in every cell"),
            (";;3;1;1;0;MIN", "a count in every cell"),
            ("1,5;2;3;0;3,5;2;1;0;MIN", "found \"1,5\""),
            ("1.5 2 3 0 MIN", "found \"1.5\""),
            ("NaN 2 3 0 MIN", "found \"NaN\""),
            ("-1 2 3 0 MIN", "found \"-1\""),
            ("", "MIN or MAX"),
        ];
        for (text, cause) in cases {
            let error = position(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text:?}: {error}");
        }
    }

    #[test]
    fn a_spreadsheets_row_is_the_board_that_was_meant_or_is_refused() {
        let cell = (0..=3u32, 0..4usize);
        let cells =
            (1..=8usize).prop_flat_map(move |bowls| prop::collection::vec(cell.clone(), 2 * bowls + 2));
        let delimiters = prop::sample::select(&[";", "\t", "\",\""][..]);
        check(3000, (cells, delimiters), |(cells, delimiter)| {
            let shown = |&(count, form): &(u32, usize)| match (count, form) {
                (0, 0) => String::new(),
                (_, 1) => format!("{count},0"),
                (_, 2) => format!("{count}.00"),
                _ => count.to_string(),
            };
            let shown: Vec<String> = cells.iter().map(shown).collect();
            let text = format!("\"{}{delimiter}MAX\"", shown.join(delimiter));
            let counts: Vec<u32> = cells.iter().map(|&(count, _)| count).collect();
            match position(&text) {
                Ok(position) => assert_eq!(Ok(position), Position::new(&counts, Side::Max), "{text:?}"),
                Err(error) => assert!(shown.contains(&String::new()), "{text:?}: {error}"),
            }
        });
    }

    #[test]
    fn a_name_is_read_in_any_letter_case_and_a_wrong_one_is_shown_as_typed() {
        assert_eq!(
            (name(" min "), name("Opposite"), name("KGP")),
            (Ok(Side::Min), Ok(Capture::Opposite), Ok(Protocol::Kgp))
        );
        assert_eq!((name("Level:3"), name("AlphaBeta")), (Ok(Opponent::Level(3)), Ok(Algorithm::AlphaBeta)));
        let error = name::<Protocol>("Leeds").unwrap_err().to_string();
        assert_eq!(error, "expected course, board, manchester, kgp or bth, found \"Leeds\"");
    }
}
