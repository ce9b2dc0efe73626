//! How course sites name what they put in a download.

mod blackboard;
mod brightspace;
mod canvas;
pub(super) mod gradescope;

use std::path::PathBuf;

pub(super) use self::canvas::undo_renames;
use crate::player::{Site, Student};

/// What the name of a file or folder in a download tells.
#[derive(Clone, Debug)]
pub(super) struct Owner {
    pub student: Student,
    /// The name that its author gave it. It is empty for a folder of theirs.
    pub file: String,
    /// Equal for all that the student handed in at once.
    pub attempt: String,
    /// Greater for what was handed in later. It is empty where the site does not tell.
    pub time: Vec<u64>,
    /// A receipt or typed text, which matters only if there is nothing else.
    pub is_note: bool,
}

type Form = fn(&str) -> Option<Owner>;

/// The most telling first.
const FORMS: [Form; 4] = [moodle, blackboard::owner, brightspace::owner, canvas::owner];

impl Owner {
    fn new(site: Site, name: &str, id: &str, file: &str) -> Owner {
        let student = Student { site, name: name.to_owned(), id: id.to_owned(), late: false, email: None };
        Owner { student, file: file.to_owned(), attempt: String::new(), time: Vec::new(), is_note: false }
    }

    /// Equal for the files of one attempt of one student.
    pub(super) fn attempt_key(&self) -> String {
        let (site, id) = self.student.key();
        format!("{site}/{id}/{}", self.attempt)
    }
}

/// By the name alone, which may leave doubt about the id.
pub(super) fn owner(name: &str) -> Option<Owner> {
    FORMS.iter().find_map(|form| form(name))
}

/// Those of a folder's `paths` that have a site's form, each read in the light of the others.
pub(super) fn owners(paths: &[PathBuf]) -> Vec<(PathBuf, Owner)> {
    let names =
        Vec::from_iter(paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()));
    // A student's own name for a file may have another site's form.
    let mut forms = FORMS;
    forms.sort_by_cached_key(|form| names.iter().filter(|name| form(name).is_none()).count());
    let owned = paths.iter().zip(&names).filter_map(|(path, name)| {
        forms.iter().find_map(|form| form(name)).map(|owner| (path.clone(), owner))
    });
    let mut owned = Vec::from_iter(owned);
    canvas::settle_ids(&mut owned);
    blackboard::read_receipts(&mut owned, paths);
    owned
}

/// `NAME_ID_assignsubmission_PLUGIN`, and then `_FILE` unless it is a folder.
fn moodle(name: &str) -> Option<Owner> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((who, ""));
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    let is_note = plugin != "file" && file.is_empty();
    Some(Owner { is_note, ..Owner::new(Site::Moodle, name, id, file) })
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(names: &[&str]) -> Vec<String> {
        let owners = owners(&Vec::from_iter(names.iter().map(PathBuf::from)));
        let shown = |(_, Owner { student, file, .. }): (_, Owner)| {
            format!("{}|{}|{file}{}", student.name, student.id, if student.late { "|late" } else { "" })
        };
        owners.into_iter().map(shown).collect()
    }

    #[test]
    fn a_name_gives_its_owner_and_the_file_as_it_was_uploaded() {
        for (name, expected) in [
            ("leeann_12_345_my_2_3_bot.c", "leeann|12|my_2_3_bot.c"),
            ("van_dam_LATE_12_345_Makefile", "van_dam|12|Makefile|late"),
            ("leeann_12_link.html", "leeann|12|link.html"),
            ("LATE_anon_aB3xY_345_a.zip", "|anon_aB3xY|a.zip|late"),
            ("team_7_4012_98765_bot.c", "team_7|4012|bot.c"),
            ("team_7_LATE_4012_98765_bot.c", "team_7|4012|bot.c|late"),
            ("team_7_4012_text.html", "team_7|4012|text.html"),
            ("leeann_4012_98765_20260101_bot.c", "leeann|4012|20260101_bot.c"),
            ("leeann_12_345_01_bot.c", "leeann|12|01_bot.c"),
            ("Zoë Lee_77_assignsubmission_file", "Zoë Lee|77|"),
            ("Zoë Lee_77_assignsubmission_file_", "Zoë Lee|77|"),
            ("Zoë Lee_77_assignsubmission_file_a_1_2_bot.c", "Zoë Lee|77|a_1_2_bot.c"),
            ("Default group_assignsubmission_onlinetext", "Default group||"),
            ("Lab_1_2_u7_attempt_2025-03-01-10-11-12_my_bot.c", "|u7|my_bot.c"),
            ("133-805 - Ann Lee - Mar 29, 2018 1205 PM - Lee - bot.c", "Ann Lee|133|Lee - bot.c"),
            ("133-805 - Group 2 - Ann Lee - 29 March, 2018 12_05 PM", "Group 2 - Ann Lee|133|"),
        ] {
            assert_eq!(read(&[name]), [expected]);
        }
        let others =
            ["player", "depth_3", "depth_3_4", "12_34_x", "submission_123", "2024-25 - Kalah - notes"];
        assert_eq!(read(&others), [""; 0]);
    }

    #[test]
    fn the_other_names_settle_one_that_has_two_readings() {
        assert_eq!(read(&["ann_1_11_a.c", "bob_2_21_2048_b.c"])[1], "bob|2|2048_b.c");
        assert_eq!(read(&["ann_1_11_a.c", "team_7_2_21_b.c"])[1], "team_7|2|b.c");
        assert_eq!(read(&["team_7_900_11_a.c", "team_7_900_12_b.c"]), ["team_7|900|a.c", "team_7|900|b.c"]);
        assert_eq!(read(&["bob_2_21_2048_a.c", "bob_2_22_2048_b.c"]), ["bob|2|2048_a.c", "bob|2|2048_b.c"]);
        assert_eq!(read(&["ann_1_11_a.c", "bob_2_21_x_assignsubmission_y"])[1], "bob|2|x_assignsubmission_y");
    }
}
