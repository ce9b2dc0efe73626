//! Finds the file that a command runs, or the real reason why it cannot run.

use std::{
    env,
    ffi::OsStr,
    fs::File,
    io::{self, Read},
    iter,
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::{Path, PathBuf},
};

use super::{
    blame::{Obstacle, StartError},
    os,
};

const SOURCE_EXTENSIONS: [&str; 11] = ["c", "cc", "cpp", "cxx", "h", "cs", "go", "hs", "java", "kt", "rs"];
const SCRIPT_EXTENSIONS: [&str; 9] = ["py", "sh", "js", "pl", "rb", "lua", "jar", "class", "out"];
/// Linux reads no more of a `#!` line.
const HEAD_BYTES: u64 = 256;

/// Looks for a command in `path`, or else in the referee's own `PATH`.
pub(crate) fn search_path(name: &str, path: Option<&OsStr>) -> Option<PathBuf> {
    let path = path.map(OsStr::to_owned).or_else(|| env::var_os("PATH"));
    env::split_paths(&path.unwrap_or("/usr/local/bin:/usr/bin:/bin".into()))
        .map(|folder| folder.join(name))
        .find(|file| file.is_file() && os::may_execute(file))
}

/// The file that `argv` runs when it is started in `folder`.
pub(crate) fn find_executable(
    argv: &[String],
    folder: Option<&Path>,
    path: Option<&OsStr>,
) -> Result<PathBuf, StartError> {
    let first = argv.first().ok_or(StartError::EmptyCommand)?;
    let locate = |name: &str| match folder {
        Some(folder) => folder.join(name).components().collect(),
        None => PathBuf::from(name),
    };
    let failed = |name: &Path, obstacle| {
        // An unquoted path with spaces was split, and its first word alone would puzzle the reader.
        let is_split = argv.len() > 1 && matches!(obstacle, Obstacle::NotInPath | Obstacle::NoFile { .. });
        let whole = if is_split { format!(" (in \"{}\")", argv.join(" ")) } else { String::new() };
        StartError::File { name: format!("{}{whole}", name.display()), obstacle }
    };
    let file = if first.contains('/') {
        locate(first)
    } else {
        search_path(first, path).ok_or_else(|| failed(first.as_ref(), Obstacle::NotInPath))?
    };
    let obstacle = match file.metadata() {
        Ok(found) if found.is_dir() => Some(Obstacle::Folder),
        Ok(found) if !found.is_file() => Some(Obstacle::NotAProgram),
        Ok(_) => {
            let head = head_of(&file);
            obstacle_in_file(&file, &head).or_else(|| missing_interpreter(&head, locate, path))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Some(Obstacle::NoFile { is_elsewhere: first.starts_with('/') || file.is_symlink() })
        }
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && first.starts_with('/') => {
            Some(Obstacle::OutOfReach)
        }
        Err(error) => Some(Obstacle::from(&error)),
    };
    obstacle.map_or(Ok(()), |obstacle| Err(failed(&file, obstacle)))?;
    Ok(file)
}

/// Why the kernel refused a file in which [`find_executable`] saw nothing wrong.
pub(super) fn explain_refusal(file: &Path, error: &io::Error) -> Obstacle {
    match error.raw_os_error() {
        Some(libc::ENOENT) => Obstacle::NoLoader,
        Some(libc::ENOEXEC) => Obstacle::NotAProgram,
        // Linux says this of a file whose loader is no loader.
        Some(libc::EIO) if file.is_file() && !head_of(file).is_empty() => Obstacle::NotAProgram,
        #[cfg(target_os = "linux")]
        Some(libc::ELIBBAD) => Obstacle::NotAProgram,
        _ => error.into(),
    }
}

/// Whether `exec` of this file would run this very program again, by a link or a `#!` line that leads into `/proc`.
pub(super) fn leads_to_referee(file: &Path) -> io::Result<bool> {
    /// More scripts than Linux follows, each the interpreter of the last.
    const DEEPEST: usize = 8;
    let own = os::own_executable()?.metadata()?;
    let interpreter = |script: &PathBuf| {
        let head = script.is_file().then(|| head_of(script))?;
        let mut words = head.strip_prefix(b"#!")?.split(|byte| b" \t\n\0".contains(byte));
        Some(OsStr::from_bytes(words.find(|word| !word.is_empty())?).into())
    };
    let mut chain = iter::successors(Some(file.to_owned()), interpreter).take(DEEPEST);
    Ok(chain.any(|file| file.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (own.dev(), own.ino()))))
}

/// Nothing, if the file cannot be read: it may still be executable.
fn head_of(file: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    head
}

fn obstacle_in_file(file: &Path, head: &[u8]) -> Option<Obstacle> {
    let extension = file.extension().map(OsStr::to_ascii_lowercase);
    let is_among =
        |known: &[&str]| extension.as_ref().is_some_and(|own| known.iter().any(|known| own == known));
    let is_program = head.starts_with(b"#!") || head.starts_with(b"\x7fELF");
    let marked: [&[u8]; 3] = [b"\xef\xbb\xbf#!", b"\xff\xfe#\0!", b"\xfe\xff\0#\0!"];
    Some(if marked.iter().any(|mark| head.starts_with(mark)) {
        Obstacle::ByteOrderMark
    } else if !is_program && is_among(&SOURCE_EXTENSIONS) {
        Obstacle::SourceCode
    } else if os::may_execute(file) {
        return None;
    } else if !(is_program || extension.is_none() || is_among(&SCRIPT_EXTENSIONS)) {
        Obstacle::NotAProgram
    } else if file.metadata().is_ok_and(|found| found.mode() & 0o111 != 0) && os::is_on_noexec_mount(file) {
        Obstacle::NoexecMount
    } else {
        Obstacle::NotExecutable
    })
}

/// Checks the program that a `#!` line names, and the one that it asks `env` for.
fn missing_interpreter(
    head: &[u8],
    locate: impl Fn(&str) -> PathBuf,
    path: Option<&OsStr>,
) -> Option<Obstacle> {
    let line = str::from_utf8(head.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?).ok()?;
    let mut words = line.split([' ', '\t']).filter(|word| !word.is_empty() && *word != "-S");
    let interpreter = words.next()?;
    let missing = if locate(interpreter).exists() {
        let is_plain_name =
            |word: &&str| !word.starts_with('-') && !word.contains(['=', '/', '$', '"', '\'']);
        let command = words.next().filter(|_| interpreter.ends_with("/env")).filter(is_plain_name);
        command.filter(|command| search_path(command, path).is_none())?
    } else {
        interpreter
    };
    Some(if missing.ends_with('\r') { Obstacle::Crlf } else { Obstacle::NoInterpreter(missing.to_owned()) })
}
