//! Which rows of a worksheet are a student's. In doubt there are none, since a mark must never reach someone else.

use std::collections::HashMap;

use super::worksheet::{ORG_ID, USERNAME, Worksheet, participant};
use crate::player::{Site, Student};

/// One row, or those of a group's members; or else why there is none.
pub(super) type Rows = Result<Vec<usize>, &'static str>;

const ABSENT: &str = "the worksheet has no such student";

/// Rows by something that they hold.
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn get(&self, key: &str) -> Option<Vec<usize>> {
        self.0.get(key).cloned()
    }
}

impl Worksheet {
    /// For each of the students, who are all different.
    pub(super) fn rows_of(&self, students: &[&Student]) -> Vec<Rows> {
        let mut found = match self.site {
            Site::Moodle => self.in_moodle(students),
            Site::Blackboard => self.in_blackboard(students),
            Site::Brightspace => self.in_brightspace(students),
            Site::Canvas | Site::Gradescope => self.in_canvas(students),
        };
        let mut claims = vec![0; self.rows.len()];
        found.iter().flatten().flatten().for_each(|&row| claims[row] += 1);
        for rows in &mut found {
            if rows.iter().flatten().any(|&row| claims[row] > 1) {
                *rows = Err("the same row of the worksheet fits another entry too");
            }
        }
        found
    }

    fn index(&self, keys: impl Fn(&[String]) -> Vec<String>) -> Index {
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, row) in self.rows.iter().enumerate() {
            for key in keys(row).into_iter().filter(|key| !key.is_empty()) {
                let rows = index.entry(key).or_default();
                if rows.last() != Some(&at) {
                    rows.push(at);
                }
            }
        }
        Index(index)
    }

    fn in_canvas(&self, students: &[&Student]) -> Vec<Rows> {
        let by_id = self.index(|row| vec![row[self.id].trim().to_owned()]);
        let is_excused = |rows: &[usize]| self.rows[rows[0]][self.grade].trim().eq_ignore_ascii_case("EX");
        let rows = |student: &&Student| match by_id.get(&student.id) {
            Some(rows) if is_excused(&rows) => Err("the worksheet has the student as excused"),
            rows => rows.ok_or(ABSENT),
        };
        students.iter().map(rows).collect()
    }

    /// A group's folder has the group's number, which may be some student's too. So groups go by name, and a number
    /// counts only where the name agrees.
    fn in_moodle(&self, students: &[&Student]) -> Vec<Rows> {
        let by_id = self.index(|row| Vec::from_iter(participant(&row[self.id]).map(|(_, id)| id.to_owned())));
        // The group comes after the status, and only the marker can stand between it and the grade.
        for column in (self.id + 2..self.grade).rev().take(2) {
            let by_group = self.index(|row| vec![plain(&row[column])]);
            let members = |student: &&Student| by_group.get(&plain(&student.name));
            if students.iter().any(|it| members(it).is_some_and(|rows| Some(rows) != by_id.get(&it.id))) {
                return students
                    .iter()
                    .map(|it| members(it).ok_or("the worksheet has no such group"))
                    .collect();
            }
        }
        let agrees = |student: &Student, row: &[String]| {
            let full_name = words(&row[self.id + 1]);
            // Under anonymous marking, every folder is named by the word for "Participant".
            plain(&row[self.id]).starts_with(&plain(&student.name))
                || row.iter().any(|cell| plain(cell) == plain(&student.name))
                || words(&student.name)
                    .iter()
                    .any(|word| word.contains(char::is_alphabetic) && full_name.contains(word))
        };
        let rows = |student: &&Student| match by_id.get(&student.id) {
            Some(rows) if !agrees(student, &self.rows[rows[0]]) => {
                Err("the worksheet has another name at that number")
            }
            rows => rows.ok_or(ABSENT),
        };
        students.iter().map(rows).collect()
    }

    /// A group's attempt has the group's name in the place of a username, and the sheet may have a column for it.
    fn in_blackboard(&self, students: &[&Student]) -> Vec<Rows> {
        let by_username = self.index(|row| vec![row[self.id].trim().to_lowercase()]);
        let by_group = self.by_group();
        let rows = |student: &&Student| {
            by_username
                .get(&student.id.to_lowercase())
                .or_else(|| by_group.get(&plain(&student.id)))
                .ok_or(ABSENT)
        };
        students.iter().map(rows).collect()
    }

    /// The id in its download is in no export. The name there is a student's, perhaps after a username or a group.
    fn in_brightspace(&self, students: &[&Student]) -> Vec<Rows> {
        let names = ["First Name", "Last Name"].map(|heading| self.column(heading));
        let keys = [USERNAME, ORG_ID].map(|heading| self.column(heading));
        let by_key = self
            .index(|row| keys.iter().flatten().map(|&at| plain(row[at].trim_start_matches('#'))).collect());
        let by_name = self.index(|row| {
            vec![
                words(&Vec::from_iter(names.iter().flatten().map(|&at| row[at].as_str())).join(" "))
                    .join(" "),
            ]
        });
        let by_group = self.by_group();
        let rows = |student: &&Student| {
            let parts = Vec::from_iter(student.name.split(" - "));
            let (name, before) = parts.split_last().ok_or(ABSENT)?;
            let keyed = before
                .iter()
                .find_map(|part| by_key.get(&plain(part)).or_else(|| by_group.get(&plain(part))));
            match (keyed, by_name.get(&words(name).join(" "))) {
                (Some(rows), _) => Ok(rows),
                _ if !before.is_empty() => {
                    Err("the worksheet has no such group; export it with group membership")
                }
                (None, Some(rows)) if rows.len() > 1 => {
                    Err("the worksheet has several students of that name")
                }
                _ if names.contains(&None) => Err("the worksheet lacks First Name and Last Name"),
                (None, rows) => rows.ok_or(ABSENT),
            }
        };
        students.iter().map(rows).collect()
    }

    /// By every cell that is words, but for the students' own names.
    fn by_group(&self) -> Index {
        let names = ["First Name", "Last Name"].map(|heading| self.column(heading));
        self.index(|row| {
            let cells = row.iter().enumerate().filter(|&(at, _)| !names.contains(&Some(at)));
            cells
                .filter(|(_, cell)| cell.contains(char::is_alphabetic))
                .map(|(_, cell)| plain(cell))
                .collect()
        })
    }
}

/// Without what a site takes out of a name to make it a file's.
fn plain(name: &str) -> String {
    name.to_lowercase().chars().filter(|&c| !c.is_whitespace() && !"_&<>\"`|':\\/?*".contains(c)).collect()
}

/// Sorted, since the family name may come first or last.
fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || ",_".contains(c)).map(plain);
    let mut words = Vec::from_iter(words.filter(|word| word.contains(char::is_alphanumeric)));
    words.sort();
    words
}
