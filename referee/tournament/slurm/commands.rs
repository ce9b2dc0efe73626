//! What is asked of Slurm, through its own commands.

use std::{
    env,
    ffi::OsString,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::support::{progress::say, text, usage::Usage};

/// Slurm's own default for `MaxArraySize`.
const USUAL_ARRAY_LIMIT: usize = 1001;

/// Its stdout and its stderr.
fn output_of(command: &mut Command) -> Result<(String, String)> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output();
    let output = output.context(Usage::new(format!("cannot run Slurm's `{name}`")))?;
    let complaint = text::escape_lines(&String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{name} failed: {complaint}");
    Ok((String::from_utf8_lossy(&output.stdout).into_owned(), complaint))
}

/// The most tasks that one job array may have.
pub(super) fn array_limit() -> Result<usize> {
    Ok(limit_in(&output_of(Command::new("scontrol").args(["show", "config"]))?.0))
}

fn limit_in(config: &str) -> usize {
    let setting = |name: &str| {
        let after = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        after.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let size = setting("MaxArraySize").unwrap_or(USUAL_ARRAY_LIMIT);
    // Each task counts as a job, and other people need some too.
    let share_of_jobs = setting("MaxJobCount").map(|jobs| jobs.div_ceil(2));
    [setting("max_array_tasks"), share_of_jobs].into_iter().flatten().fold(size, usize::min)
}

/// Returns the job's id, and its cluster if sbatch chose one.
pub(super) fn submit(arguments: &[OsString]) -> Result<(String, Option<String>)> {
    let (answer, warnings) = output_of(Command::new("sbatch").arg("--parsable").args(arguments))?;
    warnings.lines().for_each(say);
    let mut parts = answer.trim().lines().last().unwrap_or_default().split(';').map(str::to_owned);
    Ok((parts.next().unwrap_or_default(), parts.next()))
}

/// A job is known by its name, which is chosen before it has an id.
pub(super) struct Job {
    pub name: String,
    pub cluster: Option<String>,
}

impl Job {
    /// What selects it, for squeue and scancel.
    pub(super) fn arguments(&self) -> Vec<String> {
        let cluster = self.cluster.iter().map(|cluster| format!("--clusters={cluster}"));
        cluster.chain([format!("--name={}", self.name)]).collect()
    }

    /// Why its pending tasks wait. None once no task is waiting, running or still being cleared away.
    pub(super) fn reasons_to_wait(&self) -> Result<Option<Vec<String>>> {
        let (listed, _) = output_of(self.command("squeue").args(["--all", "--noheader", "--format=%t|%r"]))?;
        // With --clusters there is a line that names the cluster.
        let tasks: Vec<(&str, &str)> =
            listed.lines().filter_map(|line| line.trim().split_once('|')).collect();
        let waiting = tasks.iter().filter(|&&(state, reason)| state == "PD" && reason != "None");
        Ok((!tasks.is_empty()).then(|| waiting.map(|&(_, reason)| reason.to_owned()).collect()))
    }

    pub(super) fn cancel(&self) -> Result<()> {
        output_of(&mut self.command("scancel")).map(drop)
    }

    fn command(&self, program: &str) -> Command {
        let (mut command, prefix) = (Command::new(program), format!("{}_", program.to_uppercase()));
        // The user's own filters would hide the job.
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(&prefix)) {
            command.env_remove(name);
        }
        command.args(self.arguments());
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_of_the_clusters_limits_holds() {
        let size = "MaxArraySize            = 40000\nMaxJobCount             = 100000\n";
        assert_eq!(limit_in(size), 40_000);
        assert_eq!(
            limit_in(&format!("{size}SchedulerParameters = bf_continue,max_array_tasks=300,x=1\n")),
            300
        );
        assert_eq!(limit_in("MaxArraySize = 1001\nMaxJobCount = 500\n"), 250);
        assert_eq!(limit_in(""), USUAL_ARRAY_LIMIT);
    }
}
