//! Blackboard's download: the files of each attempt, and a receipt that lists them.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use super::{Owner, is_number};
use crate::{player::Site, support::encoding};

const MOST_RECEIPT_MIB: u64 = 4;
const RECEIPT: &str = "receipt.txt";

/// `ASSIGNMENT_USERNAME_attempt_2025-03-01-10-11-12`, and then `_FILE`, or `.txt` for the receipt. The word "attempt"
/// may be in any language. Until the receipts are read, the id has the assignment in front.
pub(super) fn owner(name: &str) -> Option<Owner> {
    name.match_indices('_').find_map(|(at, _)| {
        let (time, rest) = name[at + 1..].split_at_checked(19)?;
        if !time.split('-').all(is_number) || !time.split('-').map(str::len).eq([4, 2, 2, 2, 2, 2]) {
            return None;
        }
        let (head, word) = name[..at].rsplit_once('_')?;
        let file = if rest == ".txt" { RECEIPT } else { rest.strip_prefix('_')? };
        (head.contains('_') && word.chars().all(char::is_alphabetic)).then(|| Owner {
            attempt: time.to_owned(),
            time: time.split('-').flat_map(str::parse).collect(),
            is_note: rest == ".txt",
            ..Owner::new(Site::Blackboard, "", head, file)
        })
    })
}

/// Finds each student's name and username, and the names that their files had.
pub(super) fn read_receipts(owned: &mut Vec<(PathBuf, Owner)>, paths: &[PathBuf]) {
    let is_blackboards = |owner: &Owner| owner.student.site == Site::Blackboard;
    let unclaimed: HashSet<&PathBuf> = paths.iter().collect();
    let mut places: HashMap<PathBuf, usize> = owned.iter().map(|(path, _)| path.clone()).zip(0..).collect();
    let (mut names, mut assignment) = (HashMap::new(), None);
    let receipts = Vec::from_iter(owned.iter().filter(|(_, it)| is_blackboards(it) && it.is_note).cloned());
    for (path, receipt) in receipts {
        let text = encoding::read(&path, MOST_RECEIPT_MIB).unwrap_or_default();
        if let Some((name, username)) = author(&text)
            && let Some(title) =
                receipt.student.id.strip_suffix(username).filter(|title| title.ends_with('_'))
        {
            assignment = Some(title.to_owned());
            names.insert(receipt.student.id.clone(), (name.to_owned(), username.to_owned()));
        }
        for (original, stored) in listed_files(&text) {
            let (stored, file) = (path.with_file_name(stored), original.to_owned());
            match places.get(&stored) {
                Some(&at) if owned[at].1.attempt_key() == receipt.attempt_key() => owned[at].1.file = file,
                // A name that is too long or too odd is replaced whole.
                None if unclaimed.contains(&stored) => {
                    places.insert(stored.clone(), owned.len());
                    owned.push((stored, Owner { file, is_note: false, ..receipt.clone() }));
                }
                _ => {}
            }
        }
    }
    let mut students =
        Vec::from_iter(owned.iter_mut().filter(|(_, it)| is_blackboards(it)).map(|(_, it)| &mut it.student));
    let assignment =
        assignment.unwrap_or_else(|| common_start(students.iter().map(|student| student.id.as_str())));
    for student in &mut students {
        let guessed =
            || (String::new(), student.id.strip_prefix(&assignment).unwrap_or(&student.id).to_owned());
        (student.name, student.id) = names.get(&student.id).cloned().unwrap_or_else(guessed);
    }
}

/// From the first line, `Name: Ann Lee (alee)`.
fn author(receipt: &str) -> Option<(&str, &str)> {
    let (name, username) = value(receipt.lines().next()?)?.strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim(), username))
}

/// The indented lines at the end give each file's first name and then its name in the download.
fn listed_files(receipt: &str) -> Vec<(&str, &str)> {
    let lines = receipt.lines().rev().filter(|line| !line.trim().is_empty());
    let values =
        Vec::from_iter(lines.take_while(|line| line.starts_with(char::is_whitespace)).filter_map(value));
    let pairs = values
        .chunks_exact(2)
        .filter_map(|pair| Some((Path::new(pair[1].rsplit('\\').next()?).file_name()?.to_str()?, pair[0])));
    pairs.collect()
}

fn value(line: &str) -> Option<&str> {
    Some(line.split_once(':')?.1.trim())
}

/// Up to and with an underscore.
fn common_start<'a>(mut texts: impl Iterator<Item = &'a str>) -> String {
    let mut start = texts.next().unwrap_or_default();
    for text in texts {
        let shared = start.chars().zip(text.chars()).take_while(|(a, b)| a == b);
        start = &start[..shared.map(|(c, _)| c.len_utf8()).sum()];
    }
    start[..start.rfind('_').map_or(0, |at| at + 1)].to_owned()
}
