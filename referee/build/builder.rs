//! Copies each entry that has a folder, and builds it there. Its games are played from that copy.

use std::{
    collections::HashMap,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result, ensure};

use super::{course::Course, diagnosis, folder::BuildFolder, outcome::Outcome, probe::Probe, trial};
use crate::{
    entry::{Build, Entry},
    player::{Command, Player, Private, Role, Status, fingerprint::digest, source, tree},
    process::{Blame, CopyError, FileKind, copy_folder},
    session::Options,
    support::{files::replace_file, progress::Progress, text, work_queue::share_out},
};

const BUILDS: &str = "builds";

pub(crate) struct Builder<'a> {
    pub run_folder: &'a Path,
    pub time_limit: Duration,
    /// The rules and limits of the games to come.
    pub game: Options,
    pub threads: usize,
    /// Whether an entry that failed or was held is tried again.
    pub retry: bool,
    /// The names of those that are built again, whatever came of their last build.
    pub rebuild: Vec<String>,
    pub starter: Option<PathBuf>,
    pub overlay: Option<PathBuf>,
}

/// Equal entries are one job.
struct Job<'a> {
    entry: &'a Entry,
    command: &'a Command,
    course: &'a Course,
    is_forced: bool,
}

impl Entry {
    /// As it is before any build, with its fingerprint. An error is the machine's.
    pub(super) fn as_found(&self, course: &Course) -> Result<Player> {
        let mut player = self.player.clone();
        let build = self.build.iter().flat_map(Build::words).chain(course.words.iter().cloned());
        match player.agent.fingerprint(Some(&Vec::from_iter(build))) {
            Ok(fingerprint) => player.fingerprint = fingerprint,
            Err(error) => {
                let status = cannot_copy(error)?;
                player.status = if player.status.is_ready() { status } else { player.status };
            }
        }
        player.source = player.command().and_then(source::of_program);
        player.is_starter = player.source.is_some() && player.source == course.source;
        Ok(player)
    }

    /// The course's files are for entrants with a folder, and not for an opponent, which may be the starter itself.
    pub(super) fn takes_course(&self) -> bool {
        self.player.role == Role::Entrant
            && self.player.command().is_some_and(|it| it.private == Private::Folder)
    }
}

impl Job<'_> {
    fn folder(&self) -> &Path {
        self.command.folder.as_deref().unwrap_or(Path::new("."))
    }

    /// A command that names files outside its folder would not find them from a copy.
    fn is_copied(&self) -> bool {
        let is_outside =
            |path: &str| (path.starts_with('/') || path.contains("..")) && self.folder().join(path).exists();
        let can_move = || self.command.executable().is_ok() && !self.command.possible_paths().any(is_outside);
        self.entry.build.is_some()
            || self.course.overlay.is_some()
            || self.command.private == Private::Folder && can_move()
    }
}

impl Builder<'_> {
    /// An error is the machine's, and nothing is filed against anyone for it.
    pub(crate) fn build_all(&self, entries: &[Entry]) -> Result<Vec<Player>> {
        let (began, course, none) = (SystemTime::now(), self.course()?, Course::default());
        let (mut players, mut jobs) = (Vec::new(), HashMap::new());
        for entry in entries {
            let course = if entry.takes_course() { &course } else { &none };
            let player = entry.as_found(course)?;
            if let Some(command) = entry.player.command().filter(|_| player.status.is_ready()) {
                let job = Job { entry, command, course, is_forced: false };
                if job.is_copied() || entry.is_in_class {
                    let job = jobs.entry(player.fingerprint.clone()).or_insert(job);
                    job.is_forced |= self.rebuild.contains(&player.name);
                }
            }
            players.push(player);
        }
        let outcomes = Mutex::new(HashMap::new());
        let progress = (jobs.len() > 1).then(|| Progress::new(jobs.len() as u64, "builds"));
        share_out(&Vec::from_iter(&jobs), self.threads, |share| {
            for &(fingerprint, job) in share {
                let outcome = self.outcome(job, fingerprint, began);
                let outcome =
                    outcome.with_context(|| format!("cannot build {}", text::escape(&job.entry.label())))?;
                let mut outcomes = outcomes.lock().unwrap();
                outcomes.insert(fingerprint, (outcome, job.is_copied()));
                progress.iter().for_each(|progress| progress.set(outcomes.len() as u64));
            }
            anyhow::Ok(())
        })?;
        let outcomes = outcomes.into_inner().unwrap();
        for (player, entry) in players.iter_mut().zip(entries).filter(|(player, _)| player.status.is_ready())
        {
            if let Some((outcome, is_copied)) = outcomes.get(&player.fingerprint) {
                player.status = outcome.status();
                if *is_copied {
                    self.move_to_copy(player, outcome);
                }
            }
            if let Some(command) = player.command().filter(|_| player.status.is_ready()) {
                player.status = startable(command, entry)?;
            }
        }
        Ok(players)
    }

    pub(super) fn course(&self) -> Result<Course> {
        Course::read(self.starter.as_deref(), self.overlay.as_deref())
    }

    fn move_to_copy(&self, player: &mut Player, outcome: &Outcome) {
        let copy = Path::new(BUILDS).join(&player.fingerprint);
        player.build_log = Some(copy.with_extension("log")).filter(|log| self.run_folder.join(log).exists());
        if let Some(command) = player.agent.command_mut() {
            command.folder = Some(self.run_folder.join(copy));
            command.argv = outcome.command.clone().unwrap_or(std::mem::take(&mut command.argv));
        }
    }

    fn outcome(&self, job: &Job, fingerprint: &str, began: SystemTime) -> Result<Outcome> {
        let game = &self.game;
        if !job.is_copied() {
            let (_, status) = trial::as_given(&mut Probe { command: job.command, game, has_asked: false })?;
            return Ok(Outcome::new(None, status));
        }
        let copy = self.run_folder.join(BUILDS).join(fingerprint);
        // This file is written last, so a build that was cut short is made anew.
        let (file, log) = (copy.with_extension("json"), copy.with_extension("log"));
        if let Some(outcome) =
            Outcome::read(&file).filter(|old| !job.is_forced && self.still_holds(old, &copy))
        {
            return Ok(outcome);
        }
        let _ = (fs::remove_file(&file), fs::remove_file(&log));
        let copied =
            tree::list(job.folder()).and_then(|all| copy_folder(&all, job.folder(), &copy).map(|()| all));
        let files = match copied {
            Ok(files) => files,
            Err(error) => return Ok(Outcome::new(None, cannot_copy(error.into())?)),
        };
        let since = began..SystemTime::now();
        let is_new =
            |kind: &FileKind| matches!(kind, FileKind::File { modified, .. } if since.contains(modified));
        let has_changed = job.entry.unpacked.is_none() && files.iter().any(|(_, kind)| is_new(kind));
        ensure!(!has_changed, "its files have just changed; run the command again");
        job.course.lay_over(&copy).context("cannot lay --overlay over it")?;

        let command = &Command { folder: Some(copy.clone()), ..job.command.clone() };
        let mut probe = Probe { command, game, has_asked: false };
        let mut folder = BuildFolder::new(&copy, game, self.time_limit)?;
        let (argv, status) = trial::build(job.entry, &mut folder, job.course, &mut probe)?;
        if !folder.log.is_empty() {
            replace_file(&log, folder.log.as_bytes())?;
        }
        let conditions = (probe.has_asked || !status.is_ready()).then(|| self.conditions(status.is_ready()));
        let mut outcome = Outcome::new(argv, status);
        outcome.conditions = conditions;
        outcome.write(&file)?;
        Ok(outcome)
    }

    fn still_holds(&self, outcome: &Outcome, copy: &Path) -> bool {
        let is_ready = outcome.status().is_ready();
        let is_alike =
            outcome.conditions.as_ref().map_or(is_ready, |were| *were == self.conditions(is_ready));
        is_alike && if is_ready { copy.is_dir() } else { !self.retry }
    }

    /// A digest of the options under which a candidate answered, or else of all that could have kept it from that.
    /// The protocol is in the fingerprint.
    fn conditions(&self, is_ready: bool) -> String {
        let Options { bowls, stones, position, pie, budget, move_time, memory, .. } = &self.game;
        let rules = serde_json::json!([bowls, stones, position, pie, budget, move_time, memory]);
        let Options { capture, silence, sandbox, process, .. } = &self.game;
        let seconds = self.time_limit.as_secs_f64();
        let rest =
            (!is_ready).then(|| serde_json::json!([capture, silence, sandbox, process.readable, seconds]));
        format!("{:016x}", digest([rules].iter().chain(&rest).map(ToString::to_string)))
    }
}

/// Whether its command can be started. A word that the user typed is the user's to get right.
fn startable(command: &Command, entry: &Entry) -> Result<Status> {
    let Err(error) = command.executable() else { return Ok(Status::Ready) };
    let reason = format!("cannot start: {error}");
    let reason = if entry.build.is_some() { diagnosis::from_top(&reason, command) } else { reason };
    match error.blame() {
        Blame::Machine => Err(error.into()),
        Blame::Dependency if !entry.is_typed => Ok(Status::held(reason, diagnosis::INSTALL)),
        _ => Ok(Status::failed(reason)),
    }
}

/// The status of an entry whose files cannot be read or copied, unless the error is the machine's.
fn cannot_copy(error: anyhow::Error) -> Result<Status> {
    if Blame::of(&error) == Blame::Machine {
        return Err(error);
    }
    let reason = format!("cannot start: {error:#}");
    Ok(match error.downcast_ref() {
        Some(CopyError::Read(_, why)) if why.kind() == ErrorKind::PermissionDenied => {
            Status::held(reason, "Make its files readable, and add --update.")
        }
        _ => Status::failed(reason),
    })
}
