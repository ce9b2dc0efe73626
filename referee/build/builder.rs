//! Copies each submission that has a folder, and builds it there. Its games are played from that copy.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{
    recipe::{self, Recipe},
    tidy, toolchain,
};
use crate::{
    entry::{
        Build, Entry, default_command,
        survey::{FileType, Language, ProjectFile, survey},
    },
    game::Options,
    player::{Command, Player, Private, Status, tree},
    process::{self, Blame, BuildJob},
    support::{files::replace_file, progress::Progress, text, work_queue::share_out},
};

const LOG_LINES_SHOWN: usize = 6;

pub(crate) struct Builder<'a> {
    pub run_folder: &'a Path,
    pub time_limit: Duration,
    /// The rules and limits of the games to come.
    pub game: Options,
    pub threads: usize,
    /// Whether a build that failed before is tried again.
    pub retry: bool,
    /// The names of those that are built again, whatever came of their last build.
    pub rebuild: Vec<String>,
}

/// What `builds/FINGERPRINT.json` holds.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Outcome {
    /// What runs the program, if the build decided that.
    command: Option<Vec<String>>,
    failure: Option<String>,
    missing_tool: Option<String>,
}

fn builds_folder(run_folder: &Path) -> PathBuf {
    run_folder.join("builds")
}

impl Entry {
    /// As it is before any build, with its fingerprint. An error is the machine's.
    pub(super) fn as_found(&self) -> Result<Player> {
        let mut player = self.player.clone();
        match self.fingerprint() {
            Ok(fingerprint) => player.fingerprint = fingerprint,
            Err(error) => {
                let why = unless_machines(error)?;
                if player.status.is_ready() {
                    player.status = Status::failed(format!("cannot start: {why:#}"));
                }
            }
        }
        Ok(player)
    }

    fn fingerprint(&self) -> Result<String> {
        self.player.agent.fingerprint(self.build.as_ref().map(Build::words).as_deref())
    }

    fn folder(&self) -> &Path {
        self.player.command().and_then(|command| command.folder.as_deref()).unwrap_or(Path::new("."))
    }

    fn argv(&self) -> Vec<String> {
        self.player.command().map(|command| command.argv.clone()).unwrap_or_default()
    }

    /// A command that names files outside its folder would not find them from a copy.
    fn is_copied(&self) -> bool {
        let is_outside =
            |path: &str| (path.starts_with('/') || path.contains("..")) && self.folder().join(path).exists();
        let can_move = |command: &Command| {
            command.private == Private::Folder
                && command.executable().is_ok()
                && !command.possible_paths().any(is_outside)
        };
        self.build.is_some() || self.player.command().is_some_and(can_move)
    }

    /// The build that it gets and the command that runs it, or why there is none.
    pub(crate) fn recipe(&self) -> Result<Recipe> {
        self.recipe_for(&if self.build == Some(Build::Auto) { survey(self.folder()) } else { Vec::new() })
    }

    fn recipe_for(&self, files: &[ProjectFile]) -> Result<Recipe> {
        let given = Some(self.argv()).filter(|argv| *argv != default_command());
        Ok(match (&self.build, given) {
            (Some(Build::Auto), None) => recipe::detect(files)?,
            (Some(Build::Auto), command) => {
                Recipe { build: recipe::detect(files).map(|found| found.build).unwrap_or_default(), command }
            }
            (Some(Build::Command(build)), command) if !build.is_empty() => {
                Recipe { build: build.clone(), command }
            }
            _ => Recipe { build: Vec::new(), command: Some(self.argv()) },
        })
    }
}

impl Builder<'_> {
    /// Equal submissions are built once. An error is the machine's, and nothing is filed against anyone for it.
    pub(crate) fn build_all(&self, submissions: &[Entry]) -> Result<Vec<Player>> {
        let mut all =
            submissions.iter().map(|submission| submission.as_found()).collect::<Result<Vec<_>>>()?;
        let is_copied = Vec::from_iter(
            all.iter()
                .zip(submissions)
                .map(|(built, submission)| built.status.is_ready() && submission.is_copied()),
        );
        let jobs = (0..all.len())
            .filter(|&at| is_copied[at])
            .map(|at| (all[at].fingerprint.clone(), &submissions[at]));
        let jobs = Vec::from_iter(jobs.collect::<HashMap<_, _>>());
        let outcomes = Mutex::new(HashMap::new());
        let progress = (jobs.len() > 1).then(|| Progress::new(jobs.len() as u64, "builds"));
        share_out(&jobs, self.threads, |share| {
            for (fingerprint, submission) in share {
                let outcome = self.outcome(submission, fingerprint);
                let outcome =
                    outcome.with_context(|| format!("cannot build {}", text::escape(&submission.label())))?;
                let mut outcomes = outcomes.lock().unwrap();
                outcomes.insert(fingerprint, outcome);
                progress.iter().for_each(|progress| progress.set(outcomes.len() as u64));
            }
            Ok(())
        })?;
        let outcomes = outcomes.into_inner().unwrap();
        for (built, is_copied) in all.iter_mut().zip(is_copied) {
            if is_copied {
                self.move_to_copy(built, outcomes[&built.fingerprint].clone());
            }
            if let (Status::Ready, Some(Err(error))) =
                (&built.status, built.command().map(Command::executable))
            {
                built.status = Status::failed(format!("cannot start: {:#}", unless_machines(error.into())?));
            }
        }
        Ok(all)
    }

    fn move_to_copy(&self, player: &mut Player, Outcome { command: argv, failure, missing_tool }: Outcome) {
        let log = log_of(&player.fingerprint);
        player.build_log = self.run_folder.join(&log).exists().then_some(log);
        if let Some(command) = player.agent.command_mut() {
            command.folder = Some(builds_folder(self.run_folder).join(&player.fingerprint));
            command.argv = argv.unwrap_or(std::mem::take(&mut command.argv));
        }
        player.status = match (failure, missing_tool) {
            (Some(reason), Some(tool)) => Status::held(reason, format!("Install {tool}, and add --update.")),
            (failure, _) => failure.map_or(Status::Ready, Status::failed),
        };
    }

    fn outcome(&self, submission: &Entry, fingerprint: &str) -> Result<Outcome> {
        let copy = builds_folder(self.run_folder).join(fingerprint);
        // This file is written last, so a build that was cut short is made anew.
        let file = copy.with_extension("json");
        let is_wanted = !self.rebuild.contains(&submission.player.name);
        match fs::read(&file).ok().and_then(|json| Outcome::parse(&json)).filter(|_| is_wanted) {
            Some(outcome) if outcome.failure.is_some() && !self.retry => return Ok(outcome),
            Some(outcome) if outcome.failure.is_none() && copy.is_dir() => return Ok(outcome),
            _ => drop(fs::remove_file(&file)),
        }
        if let Err(error) = tree::copy(submission.folder(), &copy) {
            return Ok(Outcome::failed(format!("cannot start: {:#}", unless_machines(error.into())?)));
        }
        ensure!(
            submission.fingerprint()? == fingerprint,
            "its files have just changed; run the command again"
        );
        let outcome = self.build(submission, &copy, &log_of(fingerprint))?;
        replace_file(&file, &serde_json::to_vec(&outcome)?)?;
        Ok(outcome)
    }

    fn build(&self, submission: &Entry, copy: &Path, log: &Path) -> Result<Outcome> {
        let not_built = |why: String| Outcome::failed(format!("was not built: {why}"));
        let mut files = if submission.build.is_some() { survey(copy) } else { Vec::new() };
        let Recipe { build, command } = match submission.recipe_for(&files) {
            Ok(recipe) => recipe,
            Err(why) => return Ok(not_built(why.to_string())),
        };
        let is_auto = submission.build == Some(Build::Auto);
        if is_auto || submission.unpacked.is_some() {
            tidy::repair(copy, &files)?;
        }
        let Some(tool) = build.first() else { return Ok(Outcome { command, ..Outcome::default() }) };
        // A command such as `chmod +x player` or `cc -o player *.c` never asks what is up to date.
        if is_auto || tool.contains('/') || build.iter().any(|word| word.contains("make")) {
            tidy::remove_stale(copy, &mut files)?;
        }
        let is_cargo = is_auto && tool == "cargo";
        if is_cargo {
            process::remove_folder(&copy.join(recipe::CARGO_TARGET))?;
        }
        let (mut settings, mut env) = (self.game.process.clone(), Vec::new());
        let has_rust = files.iter().any(|file| file.file_type == FileType::Source(Language::Rust));
        if let Some(rust) = (self.game.sandbox && has_rust).then(toolchain::rust).flatten() {
            settings.readable.push(rust.folder.clone());
            env.push(("PATH", rust.search_path.as_str()));
        }
        let (time_limit, sandboxed) = (self.time_limit, self.game.sandbox);
        let done =
            BuildJob { argv: &build, env: &env, folder: copy, time_limit, sandboxed, settings: &settings }
                .run()?;
        replace_file(&self.run_folder.join(log), done.log.as_bytes())?;
        if let Some(failure) = done.failure {
            let missing_tool = toolchain::missing(&done.log, tool, failure.blame());
            let cause = missing_tool
                .as_ref()
                .map(|tool| {
                    format!(
                        "{tool} is missing {}, and ",
                        if sandboxed { "in the sandbox" } else { "on this machine" }
                    )
                })
                .unwrap_or_default();
            let why = format!("{cause}the build {failure} (see {}){}", log.display(), last_lines(&done.log));
            return Ok(Outcome { missing_tool, ..not_built(why) });
        }
        if is_cargo {
            // Every game would copy it.
            process::remove_folder(&copy.join(recipe::CARGO_TARGET))?;
        }
        let given = command.filter(|_| submission.argv() != default_command() || tool != "make");
        Ok(
            match given.map_or_else(|| recipe::built_program(&files, &survey(copy)), |given| Ok(Some(given)))
            {
                Ok(command) => Outcome { command, ..Outcome::default() },
                Err(why) => not_built(why.to_string()),
            },
        )
    }
}

impl Outcome {
    fn failed(why: String) -> Outcome {
        Outcome { failure: Some(why), ..Outcome::default() }
    }

    /// A folder of version 1 may hold just the failure, or `null`.
    fn parse(json: &[u8]) -> Option<Outcome> {
        let only_failure =
            || serde_json::from_slice(json).map(|failure| Outcome { failure, ..Outcome::default() });
        serde_json::from_slice(json).or_else(|_| only_failure()).ok()
    }
}

/// Gives back an error that a submission can be blamed for, and fails with any other.
fn unless_machines(error: anyhow::Error) -> Result<anyhow::Error> {
    if Blame::of(&error) == Blame::Machine { Err(error) } else { Ok(error) }
}

/// From the run's folder.
fn log_of(fingerprint: &str) -> PathBuf {
    builds_folder(Path::new("")).join(fingerprint).with_extension("log")
}

fn last_lines(log: &str) -> String {
    let lines = Vec::from_iter(log.lines());
    let last = lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].iter();
    last.map(|line| format!("\n  {}", text::escape(&text::shorten(line, 120)))).collect()
}
