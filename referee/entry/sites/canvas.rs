//! Canvas's download, as its `content_zipper.rb` and `attachment.rb` make it.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
};

use super::{Owner, is_number};
use crate::{entry::survey::FileType, player::Site, support::encoding};

/// What stands for a submission that is no file.
const PAGES: [&str; 2] = ["text.html", "link.html"];
/// After `-1` to `-7`, a name that is taken gets a UUID.
const UUID_VERSION: u8 = u8::MAX;

/// `NAME_[LATE_]ID_ATTACHMENT_FILE`, or a page after the id. Under anonymous marking there is no name, and the id is
/// `anon_` and five characters.
pub(super) fn owner(name: &str) -> Option<Owner> {
    let parts: Vec<&str> = name.split('_').collect();
    (1..parts.len()).find_map(|at| {
        let (before, id) = match &parts[..at] {
            ["anon"] | ["LATE", "anon"] => (&parts[..at - 1], format!("anon_{}", parts[at])),
            before if is_number(parts[at]) => (before, parts[at].to_owned()),
            _ => return None,
        };
        let (attachment, file) = match &parts[at + 1..] {
            [page] if PAGES.contains(page) => (0, (*page).to_owned()),
            [_, page] if PAGES.contains(page) => return None,
            [number, file @ ..] if is_number(number) && !file.is_empty() => {
                (number.parse().ok()?, file.join("_"))
            }
            _ => return None,
        };
        let late = before.last().is_some_and(|last| last.eq_ignore_ascii_case("late"));
        let mut owner =
            Owner::new(Site::Canvas, &before[..before.len() - usize::from(late)].join("_"), &id, &file);
        // Attachments are numbered as they come. A download has one attempt, but two may have been unpacked together.
        (owner.student.late, owner.attempt, owner.time) =
            (late, late.to_string(), vec![attachment, late.into()]);
        Some(owner)
    })
}

/// The other reading of `team_7_12_345_bot.c`, in which the first number ends a group's name.
fn as_group(first: &Owner) -> Option<Owner> {
    let (number, file) = first.file.split_once('_')?;
    let is_possible =
        is_number(number) && !number.starts_with('0') && !file.is_empty() && !first.student.late;
    let name = format!("{}_{}", first.student.name, first.student.id);
    let group = Owner::new(Site::Canvas, &name, &first.time[0].to_string(), file);
    let (attempt, time) = (first.attempt.clone(), vec![number.parse().ok()?, 0]);
    (is_possible && is_number(&first.student.id)).then_some(Owner { attempt, time, ..group })
}

/// Chooses between the two readings of a name with three numbers in a row.
pub(super) fn settle_ids(owned: &mut [(PathBuf, Owner)]) {
    let mut owners =
        Vec::from_iter(owned.iter_mut().map(|(_, it)| it).filter(|it| it.student.site == Site::Canvas));
    let sure = owners.iter().filter(|owner| as_group(owner).is_none()).map(|owner| owner.time[0]);
    let mut attachments = Vec::from_iter(sure.filter(|&number| number > 0));
    attachments.sort_unstable();
    let usual = attachments.get(attachments.len() / 2).copied();
    let mut second_numbers: HashMap<_, Vec<u64>> = HashMap::new();
    for owner in &owners {
        second_numbers
            .entry((owner.student.name.clone(), owner.student.id.clone()))
            .or_default()
            .push(owner.time[0]);
    }
    let fellows: HashMap<_, _> = second_numbers
        .into_iter()
        .filter(|(_, numbers)| numbers.len() > 1)
        .map(|(who, numbers)| (who, HashSet::<u64>::from_iter(numbers).len() == 1))
        .collect();
    for owner in &mut owners {
        let Some(group) = as_group(owner) else { continue };
        let (second, third) = (owner.time[0], group.time[0]);
        let is_group = match (fellows.get(&(owner.student.name.clone(), owner.student.id.clone())), usual) {
            // A user's id comes again with each file, and an attachment's never.
            (Some(&is_repeated), _) => is_repeated,
            (None, Some(usual)) => {
                let distance = |number: u64| (number.max(1) as f64 / usual as f64).ln().abs();
                distance(third) < distance(second)
            }
            // Groups are few, and a site has more attachments than users.
            (None, None) => owner.student.id.len() <= 3 && third > second,
        };
        if is_group {
            **owner = group;
        }
    }
}

/// Gives `player-1.c` back its name, in the place of any `player.c`. A name that the author's own code uses is
/// meant, and so are `part-1.c` and `part-2.c` with no `part.c`. The `files` are in the order of their upload.
pub(in crate::entry) fn undo_renames(files: &mut Vec<(PathBuf, String)>) {
    let is_text = |name: &str| {
        let plain = plain_name(name).map_or(name.to_owned(), |(plain, _)| plain);
        FileType::by_name(Path::new(&plain)).is_some_and(FileType::is_text)
    };
    let names = Vec::from_iter(files.iter().map(|(_, name)| name.clone()));
    let stem = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
    let mut meant = HashSet::new();
    for (path, user) in files.iter().filter(|(_, name)| is_text(name)) {
        let text = encoding::read(path, 4).unwrap_or_default();
        let renamed = names.iter().filter(|&name| name != user && plain_name(name).is_some());
        meant.extend(renamed.filter(|name| text.contains(&stem(name))));
    }
    let mut versions: BTreeMap<String, Vec<(u8, _)>> = BTreeMap::new();
    for (path, name) in files.drain(..) {
        let (plain, version) =
            plain_name(&name).filter(|_| !meant.contains(&name)).unwrap_or((name.clone(), 0));
        versions.entry(plain).or_default().push((version, (path, name)));
    }
    for (plain, mut versions) in versions {
        versions.sort_by_key(|(version, _)| *version);
        match &versions[..] {
            [(_, (latest, _))] | [(0, _), .., (_, (latest, _))] | [.., (UUID_VERSION, (latest, _))] => {
                files.push((latest.clone(), plain));
            }
            _ => files.extend(versions.into_iter().map(|(_, file)| file)),
        }
    }
}

/// The name without what Canvas adds to one that its author has uploaded before, and which version it is.
fn plain_name(file: &str) -> Option<(String, u8)> {
    let is_uuid = |text: &str| {
        text.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
            && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    };
    let ends = file.match_indices('.').map(|(dot, _)| dot).chain([file.len()]);
    ends.map(|end| file.split_at(end)).find_map(|(stem, extension)| {
        let (stem, version) = match stem.split_at_checked(stem.len().saturating_sub(37)) {
            Some((stem, end)) if is_uuid(end) => (stem, UUID_VERSION),
            _ => {
                let (stem, number) = stem.rsplit_once('-').filter(|(_, number)| is_number(number))?;
                (stem, number.parse().ok()?)
            }
        };
        (!stem.is_empty()).then(|| (format!("{stem}{extension}"), version))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_canvas_adds_is_found_before_any_extension() {
        for (file, plain) in [
            ("a-1.c", "a.c"),
            ("Makefile-12", "Makefile"),
            ("a.tar-2.gz", "a.tar.gz"),
            ("a-b-3f2b8c1e-7a4d-4e59-9b10-000000000012.tar.gz", "a-b.tar.gz"),
        ] {
            assert_eq!(plain_name(file).unwrap().0, plain);
        }
        for file in ["a.c", "-1.c", "a-b.c", "kalah-2024.c", "3f2b8c1e-7a4d-4e59-9b10-5c6d7e8f9a0b.c"] {
            assert_eq!(plain_name(file), None, "{file}");
        }
    }
}
