//! A supervisor's life: it takes one job, starts its program, and reports what came of it.

use std::{
    env,
    fs::File,
    io,
    net::{Ipv4Addr, TcpListener},
    os::fd::AsFd,
};

use anyhow::{Context, Result};

use super::{
    limits::LimitCheck, log::Log, pipes::Pipes, tree::Tree, watch::Supervisor, workspace::Installation,
};
use crate::process::{
    error::{Blame, StartError},
    files::{self, FileList},
    job::{Job, MOST_TASKS, Workspace},
    os,
    wire::{Channel, Report},
};

/// Unlike the referee's name, so that `killall -9 referee` and `pkill -9 -f referee` leave the supervisors to clean up.
pub(in crate::process) const NAME: &str = "kalah-seat";
pub(in crate::process) const ARGUMENT: &str = "--supervise-seat";

/// Serves as a supervisor if that is what this program was started for, and says whether it was.
/// Its stdin is then the referee's socket.
pub(crate) fn supervise_if_asked() -> bool {
    if env::args_os().nth(1).is_none_or(|argument| argument != ARGUMENT) {
        return false;
    }
    os::close_inherited();
    os::set_name(NAME);
    if let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() {
        let channel = Channel(socket.into());
        if let Err(error) = serve(&channel) {
            let report = match error.downcast_ref::<StartError>() {
                Some(error) if error.blame() != Blame::Machine => Report::CannotStart(error.clone()),
                _ => Report::Failed(format!("{error:#}")),
            };
            let _ = channel.send(&report, &[]);
        }
    }
    true
}

fn serve(channel: &Channel) -> Result<()> {
    os::hear_only_children()?;
    let (mut job, mut descriptors): (Job, _) = channel.receive()?;
    let is_sandboxed = job.workspace == Workspace::Sandbox;
    let installation = Installation::prepare(&job, channel)?;
    // The log is the odd one, after the cgroup's two.
    let log = (descriptors.len() % 2 == 1).then(|| descriptors.pop().map(File::from)).flatten();
    let mut tree = Tree::new(&job)?;
    let listener = listen(&mut job).context("cannot listen on 127.0.0.1")?;
    let (pipes, streams) = Pipes::new(job.is_build || listener.is_some()).context("cannot make a pipe")?;
    if is_sandboxed {
        os::cap_tasks(MOST_TASKS)?;
    }
    let pid = installation.start(&job, streams, |pid| {
        tree.attach(pid, descriptors.try_into().ok());
        if is_sandboxed { os::forbid_inspection() } else { Ok(()) }
    })?;
    let far_ends: Vec<_> = pipes.far_ends().into_iter().chain(listener.as_ref().map(AsFd::as_fd)).collect();
    channel.send(&Report::Started { pid, meter: tree.meter() }, &far_ends)?;
    drop(listener);
    let log = Log::new(log, job.log_bytes);
    let limits = LimitCheck { job: &job, installation: &installation, disk_was_full: false };
    match Supervisor::new(channel, tree, limits, pipes, log).run() {
        // The start needed more, so the program has lowered this limit, as it can even in the sandbox. To end without a
        // report costs it the game, where a reported failure would stop a whole tournament.
        Err(error) if os::is_own_limit(&error) => return Ok(()),
        outcome => outcome?,
    }
    if let Some(folder) = job.folder.filter(|_| job.is_build && is_sandboxed) {
        // A link in the folder's place could lead anywhere.
        let built = FileList::default().with(&folder, |_, _| false).ok().filter(|_| !folder.is_symlink());
        channel.send(&built.is_some(), &[])?;
        built.map_or(Ok(()), |built| files::send(&built, channel))?;
    }
    Ok(())
}

/// Listens at a free port if the job asks for one, and adds the port to its variables.
fn listen(job: &mut Job) -> io::Result<Option<TcpListener>> {
    let Some(variable) = job.port_variable.clone() else { return Ok(None) };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    job.env.push((variable, Some(listener.local_addr()?.port().to_string())));
    Ok(Some(listener))
}
