//! A program's folder and variables, and its start.

use std::{
    collections::BTreeMap,
    env,
    ffi::{OsStr, OsString},
    fs::{self, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::{
    process::{
        error::{Blame, StartError},
        executable::{explain_refusal, find_executable},
        files,
        job::{Job, Workspace},
        os,
        wire::Channel,
    },
    support::text,
};

/// About what a JVM needs beside its heap.
const JVM_OWN_MIB: u64 = 32;

/// The files that a program runs among. A temporary copy goes when this does.
pub(super) struct Installation {
    pub temporary_root: Option<PathBuf>,
    /// The size of the copy.
    pub bytes: u64,
}

impl Installation {
    /// Unpacks the job's files, and enters its folder.
    pub(super) fn prepare(job: &Job, channel: &Channel) -> Result<Installation> {
        let mut installation = Installation { temporary_root: None, bytes: 0 };
        if job.workspace == Workspace::TemporaryCopy {
            let mut builder = tempfile::Builder::new();
            let folder = builder.prefix("kalah-").permissions(Permissions::from_mode(0o700)).tempdir();
            installation.temporary_root = Some(folder.context("cannot make a temporary folder")?.keep());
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
        let variables = variables(job)?;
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
        let held =
            os::HeldProgram::fork(&file, &argv, &variables, streams).context("cannot make a process")?;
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

fn variables(job: &Job) -> io::Result<BTreeMap<OsString, OsString>> {
    let mut variables: BTreeMap<_, _> =
        env::vars_os().filter(|(name, _)| job.settings.passes(name)).collect();
    if job.folder.is_some() {
        variables.insert("PWD".into(), env::current_dir()?.into());
    }
    if job.workspace == Workspace::Sandbox {
        variables.extend(["HOME", "TMPDIR"].map(|name| (name.into(), "/tmp".into())));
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
