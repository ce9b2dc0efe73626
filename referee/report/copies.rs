//! The entries that share their source. It is for the instructor to say why, so no mark changes.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::tournament::{Role, Run};

/// Entries whose sources differ only in white space, comments and the names of files.
#[derive(Serialize)]
pub(crate) struct Copies {
    pub names: Vec<String>,
    /// Whether that source is the starter's; then one entry is enough to be listed.
    pub is_starter: bool,
}

/// The unchanged starters first, and then by name.
pub(crate) fn copies(run: &Run) -> Vec<Copies> {
    let mut by_source: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for player in run.manifest.players.iter().filter(|player| player.role == Role::Entrant) {
        if let Some(source) = &player.source {
            by_source.entry((source, player.is_starter)).or_default().push(player.name.clone());
        }
    }
    let groups = by_source.into_iter().map(|((_, is_starter), names)| Copies { names, is_starter });
    let mut groups = Vec::from_iter(groups.filter(|group| group.is_starter || group.names.len() > 1));
    groups.sort_by(|a, b| (!a.is_starter, &a.names).cmp(&(!b.is_starter, &b.names)));
    groups
}
