//! Short names that tell players apart.

use std::{collections::HashMap, path::Component};

use super::Entry;

/// For an entry with no name of its own, its names are ever longer endings of its path: `player`, `ann/player`,
/// `class/ann/player`.
pub(super) fn name_after_path(entry: &mut Entry) {
    if entry.path.as_os_str().is_empty() || !entry.player.name.is_empty() && !entry.is_typed {
        return;
    }
    let whole = std::path::absolute(&entry.path).unwrap_or_else(|_| entry.path.clone());
    let parts = whole.components().filter(|part| *part != Component::RootDir);
    let parts = Vec::from_iter(parts.map(|part| part.as_os_str().to_string_lossy()));
    let endings = (0..parts.len()).rev().map(|first| parts[first..].join("/"));
    entry.other_names = endings.chain([whole.display().to_string()]).collect();
    entry.player.name = entry.other_names.remove(0);
}

/// Lengthens the names that clash, and numbers those that even a whole path does not tell apart.
pub(super) fn make_distinct(entries: &mut [Entry]) {
    loop {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            by_name.entry(entry.player.name.clone()).or_default().push(index);
        }
        by_name.retain(|_, namesakes| namesakes.len() > 1);
        if by_name.is_empty() {
            return;
        }
        for (name, namesakes) in by_name {
            let first = &entries[namesakes[0]].other_names;
            let paths_differ = namesakes.iter().any(|&other| entries[other].other_names != *first);
            for (number, index) in (1..).zip(namesakes) {
                let Entry { player, other_names, .. } = &mut entries[index];
                if paths_differ && !other_names.is_empty() {
                    player.name = other_names.remove(0);
                } else if !paths_differ && number > 1 {
                    player.name = format!("{name} ({number})");
                }
            }
        }
    }
}
