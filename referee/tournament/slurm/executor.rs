//! Submits job arrays until every game is played.
//!
//! The job outlives this process. Its name is on file before it is submitted, so whoever comes next finds
//! it and waits for it, and no game is handed out twice.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    batch::{batch_folder, share_file},
    commands,
};
use crate::support::{
    files::{replace_file, unique_name},
    progress::say,
    text::counted,
    usage::Usage,
};
use crate::tournament::{
    executor::{Executor, Watch},
    run::Run,
    schedule::Fixture,
};

/// Everything that varies is an argument, so no name or path is ever read by a shell.
const SCRIPT: &str =
    "#!/bin/sh\nexec \"$1\" worker \"$2\" \"$3\" \"$SLURM_ARRAY_TASK_ID\" --concurrency \"$4\"\n";
/// Fewer games than this are not worth a task's start.
const FEWEST_GAMES_A_CORE: usize = 8;
/// How many arrays in a row may bring no game before the run is given up.
const MOST_FRUITLESS: u32 = 3;
/// How long the controller may be out of reach.
const LONGEST_OUTAGE: Duration = Duration::from_secs(600);

pub(crate) struct SlurmExecutor {
    /// How many games a task plays at once.
    pub concurrency: usize,
    pub most_tasks: usize,
    pub sbatch: Vec<OsString>,
}

impl SlurmExecutor {
    pub(crate) fn new(
        concurrency: usize,
        most_tasks: Option<usize>,
        sbatch: Vec<OsString>,
    ) -> Result<SlurmExecutor> {
        let most_tasks = commands::array_limit()?.min(most_tasks.unwrap_or(usize::MAX));
        ensure!(most_tasks > 0, Usage::new("this cluster allows no job arrays (MaxArraySize is 0)"));
        Ok(SlurmExecutor { concurrency, most_tasks, sbatch })
    }

    /// Returns the name of the new batch.
    fn submit(&self, run: &Run, fixtures: &[Fixture]) -> Result<String> {
        let tasks = fixtures.len().div_ceil(FEWEST_GAMES_A_CORE * self.concurrency).min(self.most_tasks);
        let batch = unique_name();
        let folder = batch_folder(&run.folder, &batch);
        let logs = folder.to_str().filter(|path| !path.contains('\\'));
        let logs = logs.context(Usage::new("Slurm cannot write logs to a path with a backslash"))?;
        let write = || {
            fs::create_dir_all(&folder)?;
            for task in 0..tasks {
                // Dealt like cards, so that a slow player's games are spread over all tasks.
                let share: Vec<&Fixture> = fixtures.iter().skip(task).step_by(tasks).collect();
                fs::write(share_file(&folder, task), serde_json::to_vec(&share)?)?;
            }
            fs::write(folder.join("job.sh"), SCRIPT)
        };
        write().with_context(|| format!("cannot write to {}", folder.display()))?;
        replace_file(&active_file(&run.folder), batch.as_bytes())?;

        // Of two equal options the later holds: the user's override the first two, but not the rest.
        let mut arguments: Vec<OsString> = vec![
            format!("--cpus-per-task={}", self.concurrency).into(),
            format!("--output={}/task-%a.log", logs.replace('%', "%%")).into(),
        ];
        arguments.extend(self.sbatch.iter().cloned());
        arguments.extend([
            format!("--job-name={}", job_name(&batch)).into(),
            format!("--array=0-{}", tasks - 1).into(),
            folder.join("job.sh").into(),
            std::env::current_exe()?.into(),
            run.folder.clone().into(),
            batch.clone().into(),
            self.concurrency.to_string().into(),
        ]);
        let job = commands::submit(&arguments)?;
        let (games, tasks) = (counted(fixtures.len() as u64, "game"), counted(tasks as u64, "task"));
        say(&format!("Slurm job {job}: {games} in {tasks}."));
        Ok(batch)
    }
}

impl Executor for SlurmExecutor {
    fn play(&self, run: &mut Run, fixtures: &[Fixture], watch: &mut Watch) -> Result<()> {
        let (mut left, mut fruitless) = (fixtures.to_vec(), 0);
        while !left.is_empty() {
            let (batch, mut enough) = (self.submit(run, &left)?, false);
            wait_for(&run.folder.clone(), &batch, || {
                run.read_games("")?;
                if !enough && watch(run).is_break() {
                    enough = true;
                    commands::cancel(&job_name(&batch))?;
                }
                Ok(())
            })?;
            if enough {
                break;
            }
            let before = left.len();
            left.retain(|fixture| run.games.get(fixture.id).is_none());
            fruitless = if left.len() == before { fruitless + 1 } else { 0 };
            if fruitless == MOST_FRUITLESS {
                let logs = batch_folder(&run.folder, &batch);
                bail!(
                    "{MOST_FRUITLESS} job arrays in a row finished no game; their logs are in {}",
                    logs.display()
                );
            }
            if !left.is_empty() {
                say(&format!(
                    "Tasks ended with {} unplayed; submitting those again.",
                    counted(left.len() as u64, "game")
                ));
            }
        }
        Ok(())
    }

    fn rounds_at_once(&self) -> u32 {
        200
    }
}

/// Waits for the job that an earlier process left running, if there is one.
pub(crate) fn wait_for_earlier_job(run_folder: &Path) -> Result<()> {
    let active = active_file(run_folder);
    let batch = match fs::read_to_string(&active) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        read => read.with_context(|| format!("cannot read {}", active.display()))?,
    };
    let name = job_name(batch.trim());
    let unknown =
        || format!("Slurm job {name} may still be playing; if it is not, remove {}", active.display());
    if commands::is_queued(&name).with_context(unknown)? {
        say(&format!("Waiting for the Slurm job {name}, which an earlier command submitted."));
    }
    wait_for(run_folder, batch.trim(), || Ok(()))
}

/// Calls `look` now and then, and once more after the job has ended.
fn wait_for(run_folder: &Path, batch: &str, mut look: impl FnMut() -> Result<()>) -> Result<()> {
    let (started, mut last_answer) = (Instant::now(), Instant::now());
    loop {
        let queued = commands::is_queued(&job_name(batch));
        look()?;
        match queued {
            Ok(false) => return Ok(fs::remove_file(active_file(run_folder))?),
            Ok(true) => last_answer = Instant::now(),
            Err(error) if last_answer.elapsed() > LONGEST_OUTAGE => return Err(error),
            Err(_) => {}
        }
        // A short job is seen to end soon, and a long one spares the controller.
        thread::sleep((started.elapsed() / 10).clamp(Duration::from_secs(1), Duration::from_secs(60)));
    }
}

fn job_name(batch: &str) -> String {
    format!("kalah-{batch}")
}

fn active_file(run_folder: &Path) -> PathBuf {
    run_folder.join("slurm/active")
}
