//! These need the cluster that `tests/system/slurm.sh` starts: one node, and arrays of at most four tasks.

use std::{fs, process::Command};

use serde_json::Value;

use crate::{report::hostile_class, support::*};

fn slurm(command: &str, arguments: &[&str]) -> String {
    assert!(std::env::var_os("KALAH_TEST_CLUSTER").is_some(), "run this through tests/system/slurm.sh");
    said(Command::new(command).args(arguments).output().unwrap(), 0).stdout
}

fn batches(desk: &Desk) -> usize {
    fs::read_dir(desk.path("run/slurm"))
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_dir())
        .count()
}

fn local_results(desk: &Desk, plan: &str) -> Vec<Value> {
    slurm("sinfo", &[]);
    results(&desk.json(&format!("tournament {plan} --out local")))
}

/// A class with one player that, once `hold` exists, stalls in a single game and notes the task that it is in.
fn class_that_stalls(desk: &Desk) {
    let hold = desk.path("hold").display().to_string();
    let stall =
        format!("mkdir {hold}/once 2>&- && echo ${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID > {hold}/task");
    desk.class(6);
    desk.player_after(
        "class/d6",
        6,
        &format!("{stall} && for _ in $(seq 1200); do test -e {hold} && sleep 0.1; done"),
    );
}

fn stalled_task(desk: &Desk) -> String {
    let noted = || fs::read_to_string(desk.path("hold/task")).unwrap_or_default();
    wait_until("a task stalls", || noted().ends_with('\n'));
    noted().trim().to_owned()
}

#[test]
#[ignore = "needs Slurm: make test-system"]
fn an_array_within_the_limit_gives_the_standings_of_a_local_run() {
    let desk = Desk::new();
    desk.class(6);
    let seen = desk.path("seen").display().to_string();
    desk.player_after("class/d1", 1, &format!("echo \"$PASSED\" >> {seen}"));
    let expected = local_results(&desk, "class random --rounds 3");
    let said = desk.ok("tournament class random --rounds 3 --out run --slurm -- --export=ALL,PASSED=through");
    assert_has(&said.stderr, "126 games in 4 tasks");
    assert_eq!(results(&desk.json("report run")), expected);
    assert_eq!((desk.journals("run").len(), desk.read("seen").matches("through").count()), (4, 36));
    desk.assert_each_once("run", 126);
}

#[test]
#[ignore = "needs Slurm: make test-system"]
fn a_swiss_a_test_and_marks_come_out_as_locally() {
    for plan in [
        "random level:1 level:2 level:3 level:4 --format swiss --rounds 2 --grade --seed 1",
        "level:4 random --sprt 0 100 --openings",
    ] {
        let (desk, plan) = (Desk::new(), format!("{plan} --bowls 4 --stones 2"));
        let expected = local_results(&desk, &plan);
        assert_eq!(results(&desk.json(&format!("tournament {plan} --out run --slurm"))), expected);
    }
}

#[test]
#[ignore = "needs Slurm: make test-system"]
fn a_cancelled_task_loses_no_game() {
    let desk = Desk::new();
    class_that_stalls(&desk);
    let expected = local_results(&desk, "class --capture empty --rounds 3");
    fs::create_dir(desk.path("hold")).unwrap();
    let mut running = desk.start("tournament class --capture empty --rounds 3 --out run --slurm");
    slurm("scancel", &[&stalled_task(&desk)]);
    assert!(running.0.wait().unwrap().success());
    assert_eq!(results(&desk.json("report run")), expected);
    assert_eq!(batches(&desk), 2);
    desk.assert_each_once("run", 90);
}

/// The player dies first, as it may when Slurm signals a task's processes one by one.
#[test]
#[ignore = "needs Slurm: make test-system"]
fn a_player_that_dies_with_its_task_does_not_forfeit() {
    let desk = Desk::new();
    desk.player_after("mine", 2, &format!("mkdir {} 2>&- && exit 1", desk.path("died").display()));
    slurm("sinfo", &[]);
    let mut running = desk.start("tournament mine random --out run --slurm");
    wait_until("the player dies", || desk.path("died").exists());
    slurm("scancel", &[&format!("--name=kalah-{}", desk.read("run/slurm/active"))]);
    assert!(running.0.wait().unwrap().success());
    assert_eq!(desk.json("report run")["forfeits"], serde_json::json!([]));
    desk.assert_each_once("run", 2);
}

#[test]
#[ignore = "needs Slurm: make test-system"]
fn a_job_that_outlives_its_command_is_waited_for() {
    let desk = Desk::new();
    class_that_stalls(&desk);
    let expected = local_results(&desk, "class --capture empty --rounds 3");
    fs::create_dir(desk.path("hold")).unwrap();
    let running = desk.start("tournament class --capture empty --rounds 3 --out run --slurm");
    stalled_task(&desk);
    drop(running);
    let log = fs::File::create(desk.path("log")).unwrap();
    let mut resumed = Running(
        desk.command("tournament class --capture empty --rounds 3 --out run")
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    wait_until("it finds the job", || desk.read("log").contains("Waiting for the Slurm job"));
    fs::remove_dir_all(desk.path("hold")).unwrap();
    assert!(resumed.0.wait().unwrap().success());
    assert_eq!(results(&desk.json("report run")), expected);
    desk.assert_each_once("run", 90);
}

#[test]
#[ignore = "needs Slurm: make test-system"]
fn names_and_paths_stay_text() {
    let desk = Desk::new();
    hostile_class(&desk);
    let expected = local_results(&desk, "list.toml");
    assert_eq!(
        results(&desk.json("tournament list.toml --slurm --out \"a 'b' %j $(touch pwned)\"")),
        expected
    );
    assert!(!desk.path("pwned").exists());
}

#[test]
#[ignore = "needs Slurm: make test-system"]
fn a_cluster_that_plays_nothing_ends_the_run_with_the_reason() {
    let desk = Desk::new();
    slurm("sinfo", &[]);
    let fails = |sbatch: &str| {
        said(
            desk.command(&format!("tournament random level:1 --out run --slurm -- {sbatch}"))
                .output()
                .unwrap(),
            1,
        )
        .stderr
    };
    assert_has(&fails("--partition=none"), "nvalid partition");
    assert_has(&fails("--output=/no/such/folder/log"), "3 job arrays in a row finished no game");
    assert_eq!(desk.json("tournament random level:1 --out run")["games"], 2);
}

#[test]
#[ignore = "needs Slurm: make test-system"]
fn a_task_gets_memory_for_its_games_where_the_cluster_has_it() {
    let desk = Desk::new();
    slurm("sinfo", &[]);
    let seen = desk.path("seen").display().to_string();
    desk.player_after("mine", 1, &format!("echo \"$SLURM_MEM_PER_CPU/$SLURM_MEM_PER_NODE\" > {seen}"));
    desk.ok("tournament mine random --slurm --out usual");
    assert_eq!(desk.read("seen"), "4608/\n");
    desk.ok("tournament mine random --slurm --out chosen -- --mem=700");
    assert_eq!(desk.read("seen"), "/700\n");
    let said = desk.ok("tournament mine random --slurm --out huge --memory 100000");
    assert_has(&said.stderr, "going on without --mem-per-cpu=200512M");
}

#[test]
#[ignore = "needs Slurm: make test-system"]
fn a_job_that_can_never_start_is_explained() {
    let desk = Desk::new();
    slurm("sinfo", &[]);
    let mut command = desk.command("tournament random level:1 --out run --slurm -- --time=2:00:00");
    let running = Running(command.stderr(fs::File::create(desk.path("log")).unwrap()).spawn().unwrap());
    wait_until("the wait is explained", || desk.read("log").contains("ask for less"));
    drop(running);
    let log = desk.read("log");
    // Slurm gives either reason, by which part of its scheduler saw the job last.
    let is_named = |reason| log.contains(&format!("is waiting: {reason}"));
    assert!(is_named("PartitionTimeLimit") || is_named("PartitionConfig"), "{log}");
    slurm("scancel", &[log.split('`').nth(1).unwrap().trim_start_matches("scancel ")]);
    assert_eq!(desk.json("tournament random level:1 --out run --slurm")["games"], 2);
}

#[test]
#[ignore = "needs Slurm: make test-system"]
fn a_task_without_the_users_environment_keeps_the_referees_settings() {
    let desk = Desk::new();
    slurm("sinfo", &[]);
    desk.player("mine", 1);
    let mut command = desk.command("tournament mine random --out run --slurm -- --export=NONE");
    said(command.env("KALAH_METER", "proc").output().unwrap(), 0);
    assert_eq!(desk.games("run")[0]["record"]["players"]["MIN"]["meter"], "proc");
    let manifest = desk.read("run/tournament.json");
    assert_has(&manifest, "\"proc\"");
}

#[test]
fn without_slurm_the_flag_is_refused() {
    let desk = Desk::new();
    let output =
        desk.command("tournament random level:1 --out run --slurm").env("PATH", desk.path("")).output();
    assert_has(&said(output.unwrap(), 2).stderr, "cannot run Slurm's `scontrol`");
}
