//! Tells a tournament's folder, which is no part of any player.

use std::path::Path;

pub(crate) const MANIFEST: &str = "tournament.json";
pub(crate) const LOCK: &str = "tournament.lock";

pub(crate) fn is_run(folder: &Path) -> bool {
    folder.join(LOCK).exists() || folder.join(MANIFEST).exists()
}
