//! Why a program did not start or its files were not copied, and whose fault that is.

use std::{
    io,
    path::{Path, PathBuf},
};

use nix::errno::Errno;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::support::text::{escape, escape_path, shorten};

const READ_HINT: &str = "; --sandbox-read or KALAH_SANDBOX_READ lets it see another folder";

/// The one owner of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blame {
    /// The program, or its own files.
    Program,
    /// The lack of something outside its files, such as an interpreter. It may run once that is provided.
    Dependency,
    /// The machine or the referee. Nothing may be held against the program.
    Machine,
}

impl Blame {
    /// An error that is not known to be the program's is the machine's.
    pub(crate) fn of(error: &anyhow::Error) -> Blame {
        let of_start = error.downcast_ref().map(StartError::blame);
        of_start.or_else(|| error.downcast_ref().map(CopyError::blame)).unwrap_or(Blame::Machine)
    }

    /// For a call that failed on one of the program's own files.
    fn of_errno(errno: Option<i32>) -> Blame {
        use Errno::*;
        match errno.map(Errno::from_raw) {
            Some(EACCES | EPERM | ENOENT | ENOTDIR | EISDIR | ELOOP | ENAMETOOLONG | EINVAL) => {
                Blame::Program
            }
            _ => Blame::Machine,
        }
    }
}

#[derive(Clone, Debug, Error, Serialize, Deserialize)]
pub(crate) enum StartError {
    #[error("an empty command")]
    EmptyCommand,
    #[error("{}: {obstacle}", escape(.name))]
    File { name: String, obstacle: Obstacle },
    #[error("{0} in the sandbox{hint}", hint = if .0.blame() == Blame::Dependency { READ_HINT } else { "" })]
    InSandbox(Box<StartError>),
    #[error("one of its paths is too long to copy")]
    PathTooLong,
    #[error("its supervisor, the parent process, was killed")]
    SupervisorKilled,
}

/// What keeps a file from running.
#[derive(Clone, Debug, Error, Serialize, Deserialize)]
pub(crate) enum Obstacle {
    #[error("no such file or command")]
    NotInPath,
    /// It `is_elsewhere` if an absolute path or a link leads to it.
    #[error("no such file")]
    NoFile { is_elsewhere: bool },
    #[error("it is a folder")]
    Folder,
    #[error("it is not executable (try chmod +x, or name its interpreter)")]
    NotExecutable,
    #[error("it is source code; compile it, and name the program that comes of it")]
    SourceCode,
    #[error("it is neither a program for this machine nor a script with a #! line")]
    NotAProgram,
    #[error("a byte order mark stands before its #! line; save it as UTF-8 without one")]
    ByteOrderMark,
    #[error("its #! line ends with CRLF; save it with Unix line endings")]
    Crlf,
    #[error("its interpreter, {}, is missing", escape(.0))]
    NoInterpreter(String),
    #[error("the loader that it was linked for is missing")]
    NoLoader,
    #[error("it lies on a file system that is mounted noexec")]
    NoexecMount,
    /// An `io::Error` cannot cross the supervisor's socket, but its number can.
    #[error("{}", io::Error::from_raw_os_error(*.0))]
    Os(i32),
}

impl StartError {
    pub(crate) fn blame(&self) -> Blame {
        use Obstacle::*;
        match self {
            StartError::InSandbox(error) => error.blame(),
            StartError::File { obstacle, .. } => match obstacle {
                NotInPath | NoFile { is_elsewhere: true } | NoInterpreter(_) | NoLoader => Blame::Dependency,
                NoexecMount => Blame::Machine,
                Os(errno) => Blame::of_errno(Some(*errno)),
                _ => Blame::Program,
            },
            _ => Blame::Program,
        }
    }
}

impl From<&io::Error> for Obstacle {
    fn from(error: &io::Error) -> Obstacle {
        Obstacle::Os(error.raw_os_error().unwrap_or(libc::EINVAL))
    }
}

#[derive(Debug, Error)]
pub(crate) enum CopyError {
    #[error("{}: a copy holds at most {most_mib} MiB and {most_files} files", escape_path(.folder))]
    TooBig { folder: PathBuf, most_mib: u64, most_files: usize },
    #[error("cannot read {}", shown(.0))]
    Read(PathBuf, #[source] io::Error),
    #[error("cannot write the copy of {}", shown(.0))]
    Write(PathBuf, #[source] io::Error),
}

/// A path that is too long to copy is too long to show.
fn shown(path: &Path) -> String {
    shorten(&escape_path(path), 300)
}

impl CopyError {
    pub(crate) fn blame(&self) -> Blame {
        match self {
            CopyError::TooBig { .. } => Blame::Program,
            CopyError::Read(_, error) => Blame::of_errno(error.raw_os_error()),
            CopyError::Write(_, error) if error.kind() == io::ErrorKind::InvalidFilename => Blame::Program,
            CopyError::Write(..) => Blame::Machine,
        }
    }
}
