//! How Canvas, Moodle and Gradescope name what they put in a download.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use yaml_rust2::{Yaml, YamlLoader};

use crate::{
    player::{Site, Student},
    support::{encoding, text, usage::Usage},
};

pub(super) const GRADESCOPE_METADATA: &str = "submission_metadata.yml";
/// It holds the autograder's output for every attempt.
const MOST_METADATA_MIB: u64 = 256;

/// Whose a file or folder is, and the name that its author gave it; that is empty for a folder of theirs.
pub(super) fn owner(name: &str) -> Option<(Student, String)> {
    moodle(name).or_else(|| canvas(name))
}

/// `NAME_ID_assignsubmission_PLUGIN`, and then `_FILE` unless it is a folder.
fn moodle(name: &str) -> Option<(Student, String)> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((who, ""));
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    Some((student(Site::Moodle, name, id), file.to_owned()))
}

/// `NAME_[LATE_]ID_ATTACHMENT_FILE`, or `text.html` or `link.html` after the id. Under anonymous marking there
/// is no name, and the id is `anon_` and five characters.
fn canvas(name: &str) -> Option<(Student, String)> {
    let parts: Vec<&str> = name.split('_').collect();
    (1..parts.len()).find_map(|at| {
        let (before, id) = match &parts[..at] {
            ["anon"] | ["LATE", "anon"] => (&parts[..at - 1], format!("anon_{}", parts[at])),
            before if is_number(parts[at]) => (before, parts[at].to_owned()),
            _ => return None,
        };
        let file = match &parts[at + 1..] {
            [page @ ("text.html" | "link.html")] => (*page).to_owned(),
            [attachment, file @ ..] if is_number(attachment) && !file.is_empty() => file.join("_"),
            _ => return None,
        };
        let late = before.last().is_some_and(|last| last.eq_ignore_ascii_case("late"));
        let name = before[..before.len() - usize::from(late)].join("_");
        Some((Student { late, ..student(Site::Canvas, &name, &id) }, file))
    })
}

/// Canvas adds `-1`, `-2` and so on to a name that its author has uploaded before. This gives the name without
/// that, and the number.
pub(super) fn resubmission(file: &str) -> Option<(String, u8)> {
    let ends = file.match_indices('.').map(|(dot, _)| dot).chain([file.len()]);
    ends.map(|end| file.split_at(end)).find_map(|(stem, extension)| {
        let (stem, number) =
            stem.rsplit_once('-').filter(|(stem, number)| !stem.is_empty() && is_number(number))?;
        Some((format!("{stem}{extension}"), number.parse().ok()?))
    })
}

/// The authors of each `submission_N` folder in an export from Gradescope.
pub(super) fn gradescope_authors(metadata: &Path) -> Result<BTreeMap<String, Vec<Student>>> {
    let read = || anyhow::Ok(YamlLoader::load_from_str(&encoding::read(metadata, MOST_METADATA_MIB)?)?);
    let documents =
        read().with_context(|| Usage::new(format!("cannot read {}", text::escape_path(metadata))))?;
    let word = |value: &Yaml| match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    };
    let author = |facts: &Yaml| {
        let [name, id] = [":name", ":sid"].map(|key| word(&facts[key]).unwrap_or_default());
        Student { email: word(&facts[":email"]), ..student(Site::Gradescope, &name, &id) }
    };
    let submissions = documents.iter().filter_map(Yaml::as_hash).flatten();
    Ok(submissions
        .filter_map(|(folder, facts)| {
            Some((word(folder)?, facts[":submitters"].as_vec()?.iter().map(author).collect()))
        })
        .collect())
}

fn student(site: Site, name: &str, id: &str) -> Student {
    Student { site, name: name.to_owned(), id: id.to_owned(), late: false, email: None }
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_owner_and_the_file_as_it_was_uploaded() {
        for (name, expected) in [
            ("leeann_12_345_my_2_3_bot.c", ("leeann", "12", false, "my_2_3_bot.c")),
            ("van_dam_LATE_12_345_Makefile", ("van_dam", "12", true, "Makefile")),
            ("leeann_12_link.html", ("leeann", "12", false, "link.html")),
            ("LATE_anon_aB3xY_345_a.zip", ("", "anon_aB3xY", true, "a.zip")),
            ("Zoë Lee_77_assignsubmission_file", ("Zoë Lee", "77", false, "")),
            ("Zoë Lee_77_assignsubmission_file_", ("Zoë Lee", "77", false, "")),
            ("Zoë Lee_77_assignsubmission_file_my_bot.c", ("Zoë Lee", "77", false, "my_bot.c")),
            ("Default group_assignsubmission_onlinetext", ("Default group", "", false, "")),
        ] {
            let (student, file) = owner(name).unwrap();
            assert_eq!((&student.name[..], &student.id[..], student.late, &file[..]), expected);
        }
        for name in ["player", "depth_3", "depth_3_4", "12_34_x", "submission_123"] {
            assert_eq!(owner(name), None, "{name}");
        }
    }

    #[test]
    fn a_resubmissions_number_is_found_before_any_extension() {
        for (file, plain) in [("a-1.c", "a.c"), ("Makefile-12", "Makefile"), ("a.tar-2.gz", "a.tar.gz")] {
            assert_eq!(resubmission(file).unwrap().0, plain);
        }
        for file in ["a.c", "-1.c", "a-b.c", "kalah-2024.c"] {
            assert_eq!(resubmission(file), None, "{file}");
        }
    }
}
