//! What one real node cannot show, with scripts in place of Slurm's commands.

use std::{env, fs, process::Command};

use crate::support::*;

/// A job waits until `squeue` has been asked about it `$WAITS` times, and is then played by that command.
fn mock_slurm() -> Desk {
    let desk = Desk::new();
    desk.script("bin/scontrol", "echo 'MaxArraySize = 1'");
    desk.script(
        "bin/sbatch",
        r#"echo "$*" >> sbatch.log
test -d run/games || exit 1
eval "$ON_SUBMIT"
while test "${1#-}" != "$1"; do shift; done
printf '%s\n' "$@" > job
: > asked
echo "7${CLUSTER:+;$CLUSTER}""#,
    );
    desk.script(
        "bin/squeue",
        r#"test -z "$CLUSTER" || { echo "$*" | grep -q -e "--clusters=$CLUSTER" && echo "CLUSTER: $CLUSTER"; } || exit 0
echo >> asked
asked=$(wc -l < asked)
test "$asked" -le "${WAITS:-0}" && echo "PD|$REASON" && exit
test -e job && SLURM_ARRAY_TASK_ID=0 xargs sh < job > "$(dirname "$(head -n 1 job)")/task-0.log" 2>&1
rm -f job
test "$asked" -gt "${LINGERS:-0}" || echo 'R|None'"#,
    );
    desk
}

fn on_path(desk: &Desk, mut command: Command) -> Command {
    command.env("PATH", format!("{}:{}", desk.path("bin").display(), env::var("PATH").unwrap()));
    command
}

#[track_caller]
fn submit(desk: &Desk, arguments: &str, variables: &[(&str, &str)], status: i32) -> Said {
    let command = desk.command(&format!("tournament --out run --slurm {arguments}"));
    said(on_path(desk, command).envs(variables.iter().copied()).output().unwrap(), status)
}

#[test]
fn a_job_on_another_cluster_is_followed_there() {
    let desk = mock_slurm();
    submit(&desk, "random level:1 -- --clusters=far", &[("CLUSTER", "far")], 0);
    assert_eq!(desk.read("sbatch.log").lines().count(), 1);
    desk.assert_each_once("run", 2);
}

#[test]
fn a_task_asks_for_its_players_memory_unless_the_user_does() {
    let asks = |arguments: &str, variables: &[(&str, &str)]| {
        let desk = mock_slurm();
        submit(&desk, &format!("random level:1 --memory 100 --concurrency 3 {arguments}"), variables, 0);
        desk.read("sbatch.log").contains("--mem-per-cpu=712M --cpus-per-task=3")
    };
    assert!(asks("", &[]) && asks("-- --mem-bind=local", &[]));
    assert!(!asks("-- --mem=1G", &[]) && !asks("", &[("SBATCH_MEM_PER_NODE", "1G")]));
}

#[test]
fn warnings_and_the_reason_for_a_wait_are_shown_once() {
    let desk = mock_slurm();
    let warn = "echo 'sbatch: warning: too long' >&2";
    let variables = [("ON_SUBMIT", warn), ("WAITS", "2"), ("REASON", "PartitionTimeLimit")];
    let stderr = submit(&desk, "random level:1", &variables, 0).stderr;
    for part in ["sbatch: warning: too long", "is waiting: PartitionTimeLimit", "scancel --name=kalah-"] {
        assert_eq!(stderr.matches(part).count(), 1, "{part} in {stderr}");
    }
}

#[test]
fn a_failed_scancel_is_tried_again_and_loses_no_report() {
    let desk = mock_slurm();
    desk.script("bin/scancel", "echo >> scancel.log; echo 'no controller' >&2; exit 1");
    let test = "level:4 random --sprt 0 100 --openings --bowls 4 --stones 2 --rounds 60";
    let said = submit(&desk, test, &[("LINGERS", "1")], 0);
    assert_has(&said.stdout, "H1 accepted");
    assert_eq!((said.stderr.matches("no controller").count(), desk.read("scancel.log").len()), (1, 2));
}

#[test]
fn the_referee_may_be_removed_while_its_run_goes_on() {
    let desk = mock_slurm();
    // A file that this process has written could still be open in another test's child, and so be busy.
    said(Command::new("cp").arg(REFEREE).arg(desk.path("referee")).output().unwrap(), 0);
    let mut command = on_path(&desk, Command::new(desk.path("referee")));
    command.args("tournament random level:1 level:2 level:3 --format swiss --rounds 2".split(' '));
    command.args(["--slurm", "--out", "run"]).env("ON_SUBMIT", "rm -f referee").current_dir(desk.path(""));
    said(command.output().unwrap(), 0);
    desk.assert_each_once("run", 8);
    let mut batches = fs::read_dir(desk.path("run/slurm")).unwrap();
    assert!(batches.all(|batch| !batch.unwrap().path().join("referee").exists()));
}

#[test]
fn tasks_that_cannot_play_end_the_run_with_their_cause() {
    let desk = mock_slurm();
    desk.player("mine", 1);
    let stderr = submit(&desk, "./mine random", &[("ON_SUBMIT", "echo >> mine")], 1).stderr;
    assert_has(&stderr, "finished no game");
    assert_has(&stderr, "\"mine\" has changed");
}
