//! Short names that tell players apart.

use std::collections::HashMap;

use super::candidate::Candidate;

/// Lengthens the names that clash, and numbers those that even a whole path does not tell apart.
pub(crate) fn make_distinct(candidates: &mut [Candidate]) {
    loop {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, candidate) in candidates.iter().enumerate() {
            by_name.entry(candidate.player.name.clone()).or_default().push(index);
        }
        by_name.retain(|_, namesakes| namesakes.len() > 1);
        if by_name.is_empty() {
            return;
        }
        for (name, namesakes) in by_name {
            let first = &candidates[namesakes[0]].other_names;
            let paths_differ = namesakes.iter().any(|&other| candidates[other].other_names != *first);
            for (number, index) in (1..).zip(namesakes) {
                let Candidate { player, other_names, .. } = &mut candidates[index];
                if paths_differ && !other_names.is_empty() {
                    player.name = other_names.remove(0);
                } else if !paths_differ && number > 1 {
                    player.name = format!("{name} ({number})");
                }
            }
        }
    }
}
