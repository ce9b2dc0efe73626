//! The folders that a sandboxed program may read.

use std::path::{Path, PathBuf};

use super::settings::Settings;

const ALWAYS: [&str; 12] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/etc",
    "/opt",
    "/nix/store",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

/// Each by the name that it was given and by its real path.
pub(crate) struct SystemFolders(pub(super) Vec<PathBuf>);

impl SystemFolders {
    pub(crate) fn new(settings: &Settings) -> SystemFolders {
        let added = settings.readable.iter().filter(|folder| folder.is_absolute()).cloned();
        let named = ALWAYS.iter().map(PathBuf::from).chain(added);
        SystemFolders(
            named.filter_map(|folder| Some([folder.canonicalize().ok()?, folder])).flatten().collect(),
        )
    }

    pub(crate) fn shows(&self, path: &Path) -> bool {
        self.0.iter().any(|system| path.starts_with(system))
    }

    /// Whether a folder is the system's, and not a user's that happens to lie within it, as `/opt/course` may.
    pub(crate) fn owns(&self, folder: &Path) -> bool {
        const PARTS: [&str; 9] = ["bin", "sbin", "lib", "lib64", "libexec", "share", "etc", "nix", "sys"];
        folder == "/usr/local"
            || self.0.iter().any(|system| system == folder)
            || (self.shows(folder) && folder.iter().any(|part| PARTS.iter().any(|known| part == *known)))
    }
}
