//! What a program is started with: its folder, variables, limits and streams.

use std::{
    collections::BTreeMap,
    env,
    ffi::{OsStr, OsString},
    fs::{self, DirBuilder, File},
    io::{self, PipeReader, PipeWriter, Read, Write},
    os::{
        fd::{AsFd, BorrowedFd},
        unix::fs::{DirBuilderExt, MetadataExt},
    },
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use nix::{
    errno::Errno,
    fcntl::{FcntlArg, OFlag, fcntl},
    sys::{
        resource::{Resource, setrlimit},
        stat::fstat,
        statvfs::statvfs,
    },
};
use walkdir::WalkDir;

use super::{
    Job, LEAST_FREE_BYTES, OPEN_FILES, STACK_BYTES, Workspace,
    blame::{Blame, StartError},
    executable::{explain_refusal, find_executable, leads_to_referee},
    files::{self, FileList},
    os,
    wire::Channel,
};
use crate::support::text;

const TAIL_BYTES: usize = 16 << 10;
const SHOWN_LINES: usize = 8;
const SHOWN_CHARACTERS: usize = 200;
/// About what a JVM needs beside its heap.
const JVM_OWN_MIB: u64 = 32;

/// The files that a program runs among. A temporary copy goes when this does.
pub(super) struct Installation {
    temporary_root: Option<PathBuf>,
    /// The size of the copy.
    pub bytes: u64,
}

impl Installation {
    /// Unpacks the job's files, and enters its folder.
    pub(super) fn prepare(job: &Job, copy_name: &str, channel: &Channel) -> Result<Installation> {
        let mut installation = Installation { temporary_root: None, bytes: 0 };
        if job.workspace == Workspace::TemporaryCopy {
            let make = |parent: PathBuf| {
                let root = parent.canonicalize()?.join(copy_name);
                DirBuilder::new().mode(0o700).create(&root).and(Ok(root))
            };
            // Root's temporary folder may be closed to `nobody`.
            let root = make(env::temp_dir())
                .or_else(|error| if job.runs_as_nobody() { make("/tmp".into()) } else { Err(error) });
            let parent = text::escape_path(&env::temp_dir());
            installation.temporary_root =
                Some(root.with_context(|| format!("cannot make a folder in {parent}"))?);
        }
        let root = installation.root().to_owned();
        let folder = job.folder.as_ref().map(|folder| match job.workspace {
            Workspace::InPlace => folder.clone(),
            _ => files::under(&root, folder),
        });
        if job.workspace != Workspace::InPlace {
            let received = files::receive(channel, &root, Path::new("/"));
            installation.bytes = match received
                .and_then(|bytes| folder.iter().try_for_each(fs::create_dir_all).and(Ok(bytes)))
            {
                Err(error) if error.kind() == io::ErrorKind::InvalidFilename => Err(StartError::PathTooLong)?,
                bytes => {
                    bytes.with_context(|| format!("cannot copy its files to {}", text::escape_path(&root)))?
                }
            };
        }
        if let Some(folder) = folder {
            let name = folder.display().to_string();
            env::set_current_dir(&folder)
                .map_err(|error| StartError::File { name, obstacle: (&error).into() })?;
        }
        Ok(installation)
    }

    fn root(&self) -> &Path {
        self.temporary_root.as_deref().unwrap_or(Path::new("/"))
    }

    /// Sends the referee what a build has left in its copy, after a frame that says whether that could be listed.
    pub(super) fn send_back(&self, job: &Job, channel: &Channel) -> Result<()> {
        // A link in the folder's place could lead anywhere.
        let folder = job.folder.as_ref().map(|folder| files::under(self.root(), folder));
        let folder = folder.filter(|folder| !folder.is_symlink());
        let built = folder.and_then(|folder| FileList::default().with(&folder, |_, _| false).ok());
        channel.send(&built.is_some(), &[])?;
        Ok(built.map_or(Ok(()), |built| files::send(&built, self.root(), channel))?)
    }

    /// Whether the disk that holds a temporary copy has no room for more bytes, or for another file.
    #[allow(clippy::unnecessary_cast, reason = "these types are narrower on some systems")]
    pub(super) fn lacks_room(&self) -> bool {
        self.temporary_root.iter().flat_map(statvfs).any(|disk| {
            let free = (disk.blocks_available() as u64).saturating_mul(disk.fragment_size() as u64);
            // A file system without a limit gives zero as its total.
            (disk.blocks() > 0 && free < LEAST_FREE_BYTES)
                || (disk.files() > 0 && disk.files_available() == 0)
        })
    }

    /// How much more room a temporary copy takes than the bytes that it began with.
    pub(super) fn growth(&self) -> u64 {
        let files = self.temporary_root.iter().flat_map(WalkDir::new).flatten();
        let room: u64 =
            files.filter_map(|file| Some(512 * file.path().symlink_metadata().ok()?.blocks())).sum();
        room.saturating_sub(self.bytes)
    }

    /// Starts the job's program, and gives its id. `before_exec` is given that id first.
    pub(super) fn start(
        &self,
        job: &Job,
        streams: os::Streams,
        before_exec: impl FnOnce(i32) -> io::Result<()>,
    ) -> Result<i32> {
        let in_copy = |word: &String| {
            let copy = files::under(self.root(), Path::new(word));
            let is_moved = self.temporary_root.is_some() && word.starts_with('/') && copy.exists();
            if is_moved { copy.to_string_lossy().into_owned() } else { word.clone() }
        };
        let argv: Vec<String> = job.argv.iter().map(in_copy).collect();
        let home = files::under(self.root(), Path::new("/tmp"));
        if job.is_confined() {
            fs::create_dir_all(&home).context("cannot make a home folder")?;
        }
        let variables = variables(job, &home)?;
        let located = |error| match job.workspace {
            Workspace::Sandbox => StartError::InSandbox(Box::new(error)),
            _ => error,
        };
        let path = variables.get(OsStr::new("PATH")).map(OsString::as_os_str);
        let file = match find_executable(&argv, None, path).map_err(located) {
            Err(error) if self.temporary_root.is_some() && error.blame() == Blame::Machine => Err(error)
                .with_context(|| format!("cannot run a copy in {}", text::escape_path(&env::temp_dir())))?,
            file => file?,
        };
        let held = os::HeldProgram::fork(&file, &argv, &variables, streams, || settle(job, &file))
            .context("cannot make a process")?;
        before_exec(held.pid)?;
        Ok(held.release().map_err(|error| {
            located(StartError::File { name: job.argv[0].clone(), obstacle: explain_refusal(&file, &error) })
        })?)
    }
}

impl Drop for Installation {
    fn drop(&mut self) {
        let _ = self.temporary_root.as_deref().map(files::remove_folder);
    }
}

/// The last steps of a program's process before it runs `file`. They undo what the user's shell has set.
fn settle(job: &Job, file: &Path) -> io::Result<()> {
    use Resource::*;
    // A class of crashing programs would fill the disk with core files.
    setrlimit(RLIMIT_CORE, 0, 0)?;
    os::set_soft_limit(RLIMIT_STACK, STACK_BYTES);
    os::set_soft_limit(RLIMIT_NOFILE, OPEN_FILES);
    for resource in [RLIMIT_AS, RLIMIT_DATA, RLIMIT_CPU, RLIMIT_FSIZE] {
        os::set_soft_limit(resource, u64::MAX);
    }
    if job.runs_as_nobody() {
        os::become_nobody()?;
        os::forbid_new_privileges();
    }
    // Only this process sees /proc as its `exec` will.
    if job.is_sandboxed() && leads_to_referee(file)? {
        return Err(Errno::ENOEXEC.into());
    }
    Ok(())
}

fn variables(job: &Job, home: &Path) -> io::Result<BTreeMap<OsString, OsString>> {
    // A sandboxed supervisor was itself given no more than its program's.
    let mut variables: BTreeMap<_, _> =
        if job.is_sandboxed() { env::vars_os().collect() } else { job.inherited_variables().collect() };
    if job.folder.is_some() {
        variables.insert("PWD".into(), env::current_dir()?.into());
    }
    if job.is_confined() {
        variables.extend(["HOME", "TMPDIR"].map(|name| (name.into(), home.into())));
        // The locale decides how javac reads a source file, and how Java reads and prints a number.
        if !job.settings.keep_env.iter().any(|name| name.starts_with("LANG") || name.starts_with("LC_")) {
            variables.insert("LC_ALL".into(), "C.UTF-8".into());
        }
    }
    if job.is_sandboxed() {
        // The leak checker of `-fsanitize=address` fails a program that is traced.
        variables.entry("LSAN_OPTIONS".into()).or_insert("detect_leaks=0".into());
    }
    if !job.is_build {
        // A JVM sizes its heap by the machine, and would pass the limit with mere garbage. Its own -Xmx still wins.
        let heap_mib = (job.limits.memory_mib * 3 / 4).saturating_sub(JVM_OWN_MIB).max(JVM_OWN_MIB);
        let options = variables.entry("JAVA_TOOL_OPTIONS".into()).or_default();
        options
            .push(format!("{}-XX:ErgoHeapSizeLimit={heap_mib}m", if options.is_empty() { "" } else { " " }));
    }
    for (name, value) in &job.env {
        match value {
            Some(value) => variables.insert(name.into(), value.into()),
            None => variables.remove(OsStr::new(name)),
        };
    }
    Ok(variables)
}

/// The supervisor's ends of a program's streams. None of them blocks.
pub(super) struct Pipes {
    stdin: Option<PipeWriter>,
    pub stdout: Option<PipeReader>,
    pub stderr: Option<PipeReader>,
}

impl Pipes {
    pub(super) fn new(only_logs: bool) -> io::Result<(Pipes, os::Streams)> {
        let (stderr, its_stderr) = io::pipe()?;
        set_nonblocking(&stderr)?;
        if only_logs {
            let streams =
                [File::open("/dev/null")?.into(), its_stderr.try_clone()?.into(), its_stderr.into()];
            return Ok((Pipes { stdin: None, stdout: None, stderr: Some(stderr) }, streams));
        }
        let ((its_stdin, stdin), (stdout, its_stdout)) = (io::pipe()?, io::pipe()?);
        set_nonblocking(&stdin)?;
        set_nonblocking(&stdout)?;
        let pipes = Pipes { stdin: Some(stdin), stdout: Some(stdout), stderr: Some(stderr) };
        Ok((pipes, [its_stdin.into(), its_stdout.into(), its_stderr.into()]))
    }

    /// The ends that the referee reads and writes.
    pub(super) fn far_ends(&self) -> Vec<BorrowedFd<'_>> {
        self.stdin.iter().map(AsFd::as_fd).chain(self.stdout()).collect()
    }

    pub(super) fn stdout(&self) -> Option<BorrowedFd<'_>> {
        self.stdout.as_ref().map(AsFd::as_fd)
    }

    pub(super) fn stderr(&self) -> Option<BorrowedFd<'_>> {
        self.stderr.as_ref().map(AsFd::as_fd)
    }

    pub(super) fn input_inode(&self) -> u64 {
        self.stdin.as_ref().and_then(|pipe| fstat(pipe).ok()).map_or(0, |stat| stat.st_ino)
    }

    pub(super) fn end_input(&mut self) {
        self.stdin = None;
    }
}

/// Hands on what is waiting in a pipe, up to a full pipe's worth, and closes it at its end.
pub(super) fn drain(pipe: &mut Option<PipeReader>, mut take: impl FnMut(&[u8])) {
    let mut buffer = [0; 8192];
    for _ in 0..8 {
        match pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => *pipe = None,
            Some(Ok(count)) => take(&buffer[..count]),
            _ => break,
        }
    }
}

fn set_nonblocking(pipe: impl AsFd) -> io::Result<()> {
    Ok(fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).map(drop)?)
}

/// A program's stderr: its start goes to a file as it comes, and its end is kept for the verdict.
pub(super) struct Log {
    file: Option<File>,
    head_bytes: u64,
    total: u64,
    tail: Vec<u8>,
    /// The working folder, escaped and with a slash.
    folder: Option<String>,
}

impl Log {
    /// Made in the job's folder. The file never passes its `log_bytes`.
    pub(super) fn new(file: Option<File>, job: &Job) -> Log {
        const NOTE_BYTES: u64 = 64;
        let folder = env::current_dir().ok().filter(|folder| job.folder.is_some() && folder != "/");
        let folder = folder.map(|folder| text::escape_bytes(folder.as_os_str().as_encoded_bytes()) + "/");
        Log {
            file,
            head_bytes: job.log_bytes - TAIL_BYTES as u64 - NOTE_BYTES,
            total: 0,
            tail: Vec::new(),
            folder,
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        let room = self.head_bytes.saturating_sub(self.total).min(bytes.len() as u64);
        self.write(&bytes[..room as usize]);
        self.total += bytes.len() as u64;
        self.tail.extend_from_slice(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    /// Adds the end to the file.
    pub(super) fn close(&mut self) {
        let unwritten = self.total.saturating_sub(self.head_bytes);
        let tail = std::mem::take(&mut self.tail);
        let kept = unwritten.min(tail.len() as u64);
        if unwritten > kept {
            self.write(format!("\n[{} bytes left out]\n", unwritten - kept).as_bytes());
        }
        self.write(&tail[tail.len() - kept as usize..]);
    }

    fn write(&mut self, bytes: &[u8]) {
        // A full disk costs the log, not the game.
        self.file.take_if(|file| file.write_all(bytes).is_err());
    }

    /// The last lines that are not blank, shortened and escaped. Their paths start from the working folder, whose
    /// own path means nothing to a student.
    pub(super) fn last_lines(&self) -> Vec<String> {
        let lines = self
            .tail
            .rsplit(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
            .filter(|line| !line.is_empty());
        let shown = |line: &[u8]| {
            let mut line = text::escape_bytes(line);
            if let Some(folder) = &self.folder {
                line = line.replace(&format!("{folder}./"), "").replace(folder, "");
            }
            text::shorten(&line, SHOWN_CHARACTERS)
        };
        let mut lines: Vec<String> = lines.take(SHOWN_LINES).map(shown).collect();
        lines.reverse();
        lines
    }
}
