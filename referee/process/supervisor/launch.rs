//! A program's folder and pipes, and its start.

use std::{
    env,
    fs::{self, File},
    io::{self, PipeReader, PipeWriter, Read},
    os::fd::{AsFd, BorrowedFd},
    path::{Path, PathBuf},
};

use crate::{
    process::{
        Meter, archive, os,
        wire::{Channel, Job, Place},
    },
    submission::Program,
    support::text,
};

/// Where a program runs. A temporary copy goes when this does.
pub(crate) struct Workplace {
    temporary_root: Option<PathBuf>,
    /// The size of a copy that is held in memory.
    pub bytes_in_memory: u64,
}

impl Workplace {
    pub(crate) fn prepare(job: &Job, channel: &Channel) -> io::Result<Workplace> {
        let mut place = Workplace { temporary_root: None, bytes_in_memory: 0 };
        let root = Path::new("/");
        let failed = |error| io::Error::other(format!("cannot copy its files: {error}"));
        match job.place {
            Place::Original => {}
            Place::TemporaryCopy => {
                let folder = tempfile::Builder::new().prefix("kalah-").tempdir().map_err(failed)?.keep();
                archive::unpack(channel, place.temporary_root.insert(folder), root).map_err(failed)?;
            }
            Place::Sandbox => {
                place.bytes_in_memory = archive::unpack(channel, root, root).map_err(failed)?;
                os::forbid_inspection()?;
                job.limits.tasks.map_or(Ok(()), os::cap_tasks)?;
            }
        }
        Ok(place)
    }

    /// Starts the job's program, or says why it cannot start.
    pub(crate) fn start(&self, job: &Job, streams: os::Streams) -> Result<i32, String> {
        let root = self.temporary_root.as_deref().unwrap_or(Path::new("/"));
        let mut variables = job.env.clone();
        if let Some(folder) = &job.folder {
            let entered = if job.place == Place::Original {
                env::set_current_dir(folder)
            } else {
                let copy = archive::under(root, folder);
                fs::create_dir_all(&copy).and_then(|()| env::set_current_dir(&copy))
            };
            entered.map_err(|error| text::escape(&format!("{}: {error}", folder.display())))?;
            variables.insert(
                0,
                ("PWD".into(), env::current_dir().ok().and_then(|here| Some(here.to_str()?.into()))),
            );
        }
        let in_copy = |word: &String| {
            let copy = archive::under(root, Path::new(word));
            let moved = self.temporary_root.is_some() && word.starts_with('/') && copy.exists();
            if moved { copy.to_string_lossy().into_owned() } else { word.clone() }
        };
        let program = Program {
            argv: job.argv.iter().map(in_copy).collect(),
            env: variables.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?))).collect(),
            ..Program::default()
        };
        let sandboxed = if job.place == Place::Sandbox { " in the sandbox" } else { "" };
        let file = program.executable().map_err(|why| why + sandboxed)?;
        os::spawn(&file, &program.argv, &variables, streams, job.meter == Meter::Posix)
            .map_err(|error| text::escape(&format!("{}: {}{sandboxed}", job.argv[0], explain(&file, &error))))
    }
}

impl Drop for Workplace {
    fn drop(&mut self) {
        let _ = self.temporary_root.as_deref().map(archive::remove_folder);
    }
}

/// Why a file that exists and is executable did not run.
fn explain(file: &Path, error: &io::Error) -> String {
    let mut head = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(200).read_to_end(&mut head));
    let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    match (error.raw_os_error(), first_line.strip_prefix(b"#!")) {
        (Some(libc::ENOENT), Some([.., b'\r'])) => {
            "its #! line ends with CRLF; save it with Unix line endings".into()
        }
        (Some(libc::ENOENT), Some(line)) => {
            format!("its interpreter, {}, is missing", text::escape_bytes(line.trim_ascii()))
        }
        (Some(libc::ENOENT), None) => "the loader that it was linked for is missing".into(),
        (Some(libc::ENOEXEC), _) => {
            "it is neither a program for this machine nor a script with a #! line".into()
        }
        _ => error.to_string(),
    }
}

/// The supervisor's ends of a program's streams. None of them blocks.
pub(crate) struct Pipes {
    stdin: Option<PipeWriter>,
    pub stdout: Option<PipeReader>,
    pub stderr: Option<PipeReader>,
}

impl Pipes {
    pub(crate) fn new(only_logs: bool) -> io::Result<(Pipes, os::Streams)> {
        let (stderr, its_stderr) = io::pipe()?;
        os::set_nonblocking(&stderr)?;
        if only_logs {
            let streams =
                [File::open("/dev/null")?.into(), its_stderr.try_clone()?.into(), its_stderr.into()];
            return Ok((Pipes { stdin: None, stdout: None, stderr: Some(stderr) }, streams));
        }
        let ((its_stdin, stdin), (stdout, its_stdout)) = (io::pipe()?, io::pipe()?);
        os::set_nonblocking(&stdin)?;
        os::set_nonblocking(&stdout)?;
        let pipes = Pipes { stdin: Some(stdin), stdout: Some(stdout), stderr: Some(stderr) };
        Ok((pipes, [its_stdin.into(), its_stdout.into(), its_stderr.into()]))
    }

    /// The ends through which the referee plays.
    pub(crate) fn far_ends(&self) -> Vec<BorrowedFd<'_>> {
        self.stdin.iter().map(AsFd::as_fd).chain(self.stdout()).collect()
    }

    pub(crate) fn stdout(&self) -> Option<BorrowedFd<'_>> {
        self.stdout.as_ref().map(AsFd::as_fd)
    }

    pub(crate) fn stderr(&self) -> Option<BorrowedFd<'_>> {
        self.stderr.as_ref().map(AsFd::as_fd)
    }

    pub(crate) fn input_inode(&self) -> u64 {
        self.stdin.as_ref().and_then(os::inode).unwrap_or(0)
    }

    pub(crate) fn end_input(&mut self) {
        self.stdin = None;
    }
}

/// Hands on what is waiting in a pipe, up to a full pipe's worth, and closes it at its end.
pub(crate) fn drain(pipe: &mut Option<PipeReader>, mut take: impl FnMut(&[u8])) {
    let mut buffer = [0; 8192];
    for _ in 0..8 {
        match pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => *pipe = None,
            Some(Ok(count)) => take(&buffer[..count]),
            _ => break,
        }
    }
}
