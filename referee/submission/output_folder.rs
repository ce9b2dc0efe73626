//! Folders that the referee makes for its own output. They are no part of a player, wherever they lie.

use std::{fs, io, path::Path};

const MARKER: &str = ".kalah-output";

/// As `create_dir_all`, but marks the outermost folder that it makes. A folder of the user's is never marked.
pub(crate) fn create(folder: &Path) -> io::Result<()> {
    let outermost =
        folder.ancestors().take_while(|path| !path.as_os_str().is_empty() && !path.exists()).last();
    let is_inside_output = outermost.and_then(Path::parent).is_some_and(is_marked);
    fs::create_dir_all(folder)?;
    outermost.filter(|_| !is_inside_output).map_or(Ok(()), |made| fs::write(made.join(MARKER), ""))
}

pub(crate) fn is_marked(folder: &Path) -> bool {
    folder.join(MARKER).exists()
}
