//! The text of a file that a person saved.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

/// A file, or stdin for `-`.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The [decoded](decode) text of what [`open`] opens.
pub fn read(path: &Path, most_mib: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    open(path)?.take((most_mib << 20) + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most_mib << 20 {
        let why = format!("it is too big: the most is {most_mib} MiB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    }
    Ok(decode(&bytes))
}

/// Reads UTF-8, or the UTF-16 that Windows tools write, drops the byte order mark and ends each line with `\n`.
/// Bytes that are no text become replacement characters.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// The lines of a list that hold something, numbered from 1 and without their `#` comments.
pub fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, row(line)?)))
}

/// One line of a list without its comment, if it holds something.
pub fn row(line: &str) -> Option<&str> {
    let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || ",;\"\u{1a}".contains(c));
    Some(without_comment(line)).filter(|line| !is_blank(line) && !line.starts_with("sep="))
}

fn without_comment(line: &str) -> &str {
    match line.split_once('#') {
        Some((before, after)) if !starts_with_error_value(after) => before,
        _ => line,
    }
}

/// A spreadsheet's error value, such as `#REF!`, is a bad cell and no comment. Each release and language has
/// its own, so they are known by their form: a word in capitals that ends in `!` or `?`.
fn starts_with_error_value(after_hash: &str) -> bool {
    const UNMARKED: [&str; 6] = ["N/A", "N/B", "N/D", "NV", "Н/Д", "GETTING_DATA"];
    let word = after_hash.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).next().unwrap_or_default();
    let is_capitals = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    is_capitals && word.ends_with(['!', '?']) || UNMARKED.contains(&word)
}
