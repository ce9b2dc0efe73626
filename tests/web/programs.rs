//! Player programs for people to meet.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

pub(crate) const REFEREE: &str = env!("CARGO_BIN_EXE_referee");
pub(crate) const PLAYER: &str = env!("CARGO_BIN_EXE_player");
pub(crate) const START: &str = "4 4 4 4 4 4 0 4 4 4 4 4 4 0 MIN";

/// A folder with `./sample`, which plays only from the start, and the same way each time.
pub(crate) fn with_sample() -> TempDir {
    let folder = TempDir::new().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/course/sampleplayer.c");
    let built =
        Command::new("cc").args(["-DDEPTH=3", "-o", "sample"]).arg(source).current_dir(&folder).status();
    assert!(built.unwrap().success());
    folder
}

/// The command of a MAX that answers its first move with 7 in one run and with 8 in all later ones, and its
/// second with 10.
pub(crate) fn fickle(folder: &TempDir) -> &'static str {
    let script = "read move || exit; if [ -e ran ]; then echo 8; else touch ran; echo 7; fi\n\
                  read move; echo 10; read move; read move";
    fs::write(folder.path().join("fickle"), script).unwrap();
    "sh fickle"
}

/// The command of one of the small players of `tests/referee/players`.
pub(crate) fn small_player(protocol: &str, habit: &str) -> String {
    format!("{protocol}:bash '{}/tests/referee/players/{protocol}.bash' {habit}", env!("CARGO_MANIFEST_DIR"))
}
