//! Submits job arrays until every game is played.

use std::{
    cell::Cell,
    env,
    ffi::OsString,
    fs::{self, File},
    io::{self, Seek},
    os::unix::fs::OpenOptionsExt,
    path::PathBuf,
};

use anyhow::{Context, Result, bail, ensure};
use nix::unistd::{AccessFlags, access};

use super::{batch::Batch, commands};
use crate::{
    support::{
        files::unique_name,
        progress::say,
        text::{counted, escape},
        usage::Usage,
    },
    tournament::{
        director::{Executor, Watch},
        run::Run,
        schedule::Fixture,
    },
};

/// Everything that varies is an argument, so no name or path is ever read by a shell.
const SCRIPT: &str =
    "#!/bin/sh\nexec \"$1\" worker \"$2\" \"$3\" \"$SLURM_ARRAY_TASK_ID\" --concurrency \"$4\"\n";
/// Fewer games than this are not worth a task's start.
const FEWEST_GAMES_A_CORE: usize = 8;
/// How many arrays in a row may bring no game before the run is given up.
const MOST_FRUITLESS: u32 = 3;
/// What a game may need besides its players' memory: the referee, and the players' copies if those lie in memory.
const SPARE_MIB: u64 = 512;

pub(crate) struct SlurmExecutor {
    /// How many games a task plays at once.
    concurrency: usize,
    most_tasks: usize,
    sbatch: Vec<OsString>,
    /// Off if the user has chosen the memory, or the cluster has refused ours.
    asks_for_memory: Cell<bool>,
    /// This program, which may be rebuilt while the run goes on.
    referee: (PathBuf, File),
}

impl SlurmExecutor {
    pub(crate) fn new(concurrency: usize, most_tasks: Option<usize>, sbatch: Vec<OsString>) -> Result<Self> {
        let most_tasks = commands::array_limit()?.min(most_tasks.unwrap_or(usize::MAX));
        ensure!(most_tasks > 0, Usage::new("this cluster allows no job arrays (MaxArraySize is 0)"));
        let open = |path: PathBuf| File::open(&path).map(|file| (path, file));
        let referee = env::current_exe().and_then(open).context("cannot read the referee's own file")?;
        Ok(Self {
            concurrency,
            most_tasks,
            asks_for_memory: Cell::new(!chooses_memory(&sbatch)),
            sbatch,
            referee,
        })
    }

    fn submit(&self, run: &Run, fixtures: &[Fixture]) -> Result<Batch> {
        let tasks = fixtures.len().div_ceil(FEWEST_GAMES_A_CORE * self.concurrency).min(self.most_tasks);
        let batch = Batch::new(&run.folder, &unique_name());
        let logs = batch.folder.to_str().filter(|path| !path.contains('\\'));
        let logs = logs.context(Usage::new("Slurm cannot write logs to a path with a backslash"))?;
        let referee = self.write_files(run, &batch, fixtures, tasks);
        let referee = referee.with_context(|| format!("cannot write to {}", batch.folder.display()))?;
        batch.mark_active()?;

        // Of two equal options the later holds: the user's override the first two, but not the rest.
        let mut arguments: Vec<OsString> = vec![
            format!("--cpus-per-task={}", self.concurrency).into(),
            format!("--output={}/task-%a.log", logs.replace('%', "%%")).into(),
        ];
        arguments.extend(self.sbatch.iter().cloned());
        arguments.extend([
            format!("--job-name={}", batch.job().name).into(),
            format!("--array=0-{}", tasks - 1).into(),
            batch.folder.join("job.sh").into(),
            referee.into(),
            run.folder.clone().into(),
            batch.name.clone().into(),
            self.concurrency.to_string().into(),
        ]);
        let (job, cluster) = self.submit_with_memory(&arguments, 2 * run.manifest.game.memory + SPARE_MIB)?;
        cluster.map_or(Ok(()), |cluster| batch.note_cluster(&cluster))?;
        let (games, tasks) = (counted(fixtures.len() as u64, "game"), counted(tasks as u64, "task"));
        say(&format!("Slurm job {job}: {games} in {tasks}."));
        Ok(batch)
    }

    /// Returns the referee that the tasks are to run.
    fn write_files(
        &self,
        run: &Run,
        batch: &Batch,
        fixtures: &[Fixture],
        tasks: usize,
    ) -> io::Result<PathBuf> {
        // NFS remembers that a folder was missing, so one that a task made would stay hidden from us for a while.
        fs::create_dir_all(run.games_folder())?;
        fs::create_dir_all(&batch.folder)?;
        for task in 0..tasks {
            // Dealt like cards, so that a slow player's games are spread over all tasks.
            let share: Vec<&Fixture> = fixtures.iter().skip(task).step_by(tasks).collect();
            fs::write(batch.share_file(task), serde_json::to_vec(&share)?)?;
        }
        fs::write(batch.folder.join("job.sh"), SCRIPT)?;
        let (path, mut original) = (&self.referee.0, &self.referee.1);
        original.rewind()?;
        io::copy(
            &mut original,
            &mut File::options().write(true).create_new(true).mode(0o755).open(batch.referee())?,
        )?;
        // A scratch file system may be mounted `noexec`.
        Ok(access(&batch.referee(), AccessFlags::X_OK).map_or(path.clone(), |()| batch.referee()))
    }

    /// A cluster that does not count memory refuses any request for it.
    fn submit_with_memory(
        &self,
        arguments: &[OsString],
        mib_a_game: u64,
    ) -> Result<(String, Option<String>)> {
        if !self.asks_for_memory.get() {
            return commands::submit(arguments);
        }
        let request = format!("--mem-per-cpu={mib_a_game}M");
        match commands::submit(&[&[request.clone().into()], arguments].concat()) {
            Err(refusal) if refusal.to_string().to_lowercase().contains("mem") => {
                say(&format!("warning: going on without {request}, since {refusal}"));
                self.asks_for_memory.set(false);
                commands::submit(arguments)
            }
            answer => answer,
        }
    }
}

/// sbatch takes only one of `--mem`, `--mem-per-cpu` and `--mem-per-gpu`.
fn chooses_memory(sbatch: &[OsString]) -> bool {
    let mut arguments = sbatch.iter().map(|argument| argument.to_string_lossy());
    arguments.any(|argument| argument.starts_with("--mem") && !argument.starts_with("--mem-bind"))
        || ["NODE", "CPU", "GPU"].iter().any(|unit| env::var_os(format!("SBATCH_MEM_PER_{unit}")).is_some())
}

/// Reads the batch's games as they come in, and says whether `watch` called off the rest.
fn follow(run: &mut Run, batch: &Batch, watch: &mut Watch) -> Result<bool> {
    let (mut enough, mut cancelled, mut warned) = (false, false, false);
    let waited = batch.wait(|| {
        run.read_games("")?;
        enough = enough || watch(run).is_break();
        if enough && !cancelled {
            match batch.job().cancel() {
                Ok(()) => cancelled = true,
                Err(_) if std::mem::replace(&mut warned, true) => {}
                Err(why) => say(&format!("warning: {why:#}; trying again until the job has ended")),
            }
        }
        Ok(())
    });
    match waited {
        // The result is in, and is worth more than a tidy end to the job.
        Err(why) if enough => say(&format!("warning: {why:#}")),
        waited => waited?,
    }
    Ok(enough)
}

impl Executor for SlurmExecutor {
    fn play(&self, run: &mut Run, fixtures: &[Fixture], watch: &mut Watch) -> Result<()> {
        let (mut left, mut fruitless) = (fixtures.to_vec(), 0);
        while !left.is_empty() {
            let batch = self.submit(run, &left)?;
            if follow(run, &batch, watch)? {
                break;
            }
            let before = left.len();
            left.retain(|fixture| run.games.get(fixture.id).is_none());
            fruitless = if left.len() == before { fruitless + 1 } else { 0 };
            if fruitless == MOST_FRUITLESS {
                let cause = batch.last_words().map(|line| format!(": {}", escape(&line))).unwrap_or_default();
                let logs = batch.folder.display();
                bail!(
                    "{MOST_FRUITLESS} job arrays in a row finished no game (their logs are in {logs}){cause}"
                );
            }
            if !left.is_empty() {
                let games = counted(left.len() as u64, "game");
                say(&format!("Tasks ended with {games} unplayed; submitting those again."));
            }
        }
        Ok(())
    }

    fn rounds_at_once(&self) -> u32 {
        200
    }
}
