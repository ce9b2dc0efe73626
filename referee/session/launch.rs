//! The job that puts a program in a seat: its command, variables, limits, log and copy.

use std::{
    env,
    fs::File,
    os::fd::OwnedFd,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use kalah::{
    Side,
    protocol::{Protocol, bth},
};

use super::interface::Seating;
use crate::{
    player::{Command, Private, files::PlayerFiles, tree},
    process::{FileList, Job, Limits, Link, Port, SystemFolders, Workspace},
    support::{text, usage::Usage},
};

const LOG_BYTES: u64 = 1 << 20;

/// The started program, and the descriptors that reach it.
pub(super) fn launch(program: &Command, seating: &Seating) -> Result<(Link, Vec<OwnedFd>)> {
    let options = seating.options;
    let mut env = options.variables(options.start()?, program.protocol);
    env.extend(program.env.iter().map(|(name, value)| (name.clone(), Some(value.clone()))));
    let side = (program.protocol == Protocol::Course).then(|| seating.side.to_string());
    let mut job = Job {
        argv: [&program.argv[..], side.as_slice()].concat(),
        folder: program.folder.clone(),
        env,
        workspace: match (options.sandbox, program.private) {
            (true, _) => Workspace::Sandbox,
            (false, Private::No) if !options.process.as_nobody => Workspace::InPlace,
            (false, _) => Workspace::TemporaryCopy,
        },
        limits: Limits { cpu: Some(options.cpu_limit()), memory_mib: options.memory },
        is_build: false,
        port: match program.protocol {
            Protocol::Kgp => Some(Port::Told("KGP_PORT".to_owned())),
            Protocol::Bth => Some(Port::Fixed(bth::PORT)),
            _ => None,
        },
        log_bytes: LOG_BYTES,
        settings: options.process.clone(),
    };
    let log = options.logs.as_deref().map(|folder| open_log(folder, seating.began_as)).transpose()?;
    if job.workspace == Workspace::InPlace {
        return Link::launch(&job, log.as_ref(), &FileList::default(), &[]);
    }
    // The original's name tells its author more than the copy's would.
    program.executable()?;
    let files = files_of(program, seating)?;
    job.folder = Some(files.working_folder.clone());
    if let Some(interpreter) = files.interpreter.as_deref().and_then(Path::to_str) {
        job.argv[0] = interpreter.to_owned();
    }
    Link::launch(&job, log.as_ref(), &files.list()?, &files.private_folders())
}

fn files_of(program: &Command, seating: &Seating) -> Result<PlayerFiles> {
    let here = env::current_dir().context("cannot find the current folder")?;
    let system = SystemFolders::new(&seating.options.process);
    let mut files = PlayerFiles::of(program, &here, &system);
    if let Some(opponent) = seating.opponent {
        files.keep_apart_from(PlayerFiles::of(opponent, &here, &system));
    }
    if let Some(logs) = seating.options.logs.as_ref().map(|logs| here.join(logs)) {
        // The logs' folder may be the player's own.
        Side::BOTH.into_iter().for_each(|side| files.leave_out(&log_file(&logs, side)));
        files.leave_out(&logs);
    }
    Ok(files)
}

fn log_file(folder: &Path, side: Side) -> PathBuf {
    folder.join(format!("{side}.log"))
}

fn open_log(folder: &Path, side: Side) -> Result<File> {
    let path = log_file(folder, side);
    let file = tree::create_output(folder).and_then(|()| File::create(&path));
    file.with_context(|| Usage::new(format!("cannot write {}", text::escape_path(&path))))
}
