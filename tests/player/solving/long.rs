//! Checkpoints, progress and Ctrl-C.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{Command, Output},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Value;

use crate::support::{json, player, run, spawn};

/// Written by `player solve --bowls 4 --stones 4 --threads 1 --checkpoint FILE`, in format version 1.
const SAMPLE: &[u8] = include_bytes!("../../data/proof-v1.checkpoint");

fn solve(arguments: &str, checkpoint: &Path) -> Command {
    let mut command = player(&format!("solve --no-book --threads 1 --memory 128 {arguments} --checkpoint"));
    command.arg(checkpoint);
    command
}

/// Sends the signal once a line of progress shows so many nodes.
fn signalled(mut command: Command, nodes: u64, signal: Signal) -> Output {
    let mut child = spawn(command.args(["--json", "--interval", "0.001"]));
    let nodes_in = |line: &str| -> u64 {
        let [seconds, bounds, nodes, memory, _] = line.split(", ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        assert!(seconds.ends_with(" s") && bounds.starts_with("from ") && memory.ends_with('B'), "{line}");
        nodes.strip_suffix(" nodes").unwrap().replace(',', "").parse().unwrap()
    };
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| nodes_in(&line.unwrap()) >= nodes), "it finished first");
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(signal as i32));
    output
}

#[test]
fn after_a_kill_the_same_command_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let [killed, fresh] = ["killed", "fresh"].map(|name| folder.path().join(name));
    signalled(solve("", &killed), 800_000, Signal::SIGKILL);
    let [resumed, fresh] =
        [killed, fresh].map(|file| json(&mut solve("--interval 1000", &file), "").remove(0));
    assert_eq!([&resumed["lower"], &resumed["upper"], &resumed["best"]], [10, 10, 2]);
    let [resumed, fresh] = [resumed, fresh].map(|answer| answer["nodes"].as_u64().unwrap());
    assert!(resumed < fresh / 10 * 9, "{resumed} nodes after the kill, {fresh} from nothing");
}

#[test]
fn ctrl_c_prints_the_proven_bounds_and_saves() {
    let folder = tempfile::tempdir().unwrap();
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let file = folder.path().join(signal.as_str());
        let output = signalled(solve("--stones 5", &file), 600_000, signal);
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(answer["exact"], false);
        assert!([answer["lower"].as_i64().unwrap(), 12, answer["upper"].as_i64().unwrap()].is_sorted());
        assert!(file.metadata().unwrap().len() > 1000);
    }
}

#[test]
fn a_board_that_is_out_of_reach_gets_a_bound_early() {
    let folder = tempfile::tempdir().unwrap();
    let output =
        signalled(solve("--bowls 8 --stones 4", &folder.path().join("file")), 500_000, Signal::SIGINT);
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(answer["lower"].as_i64() > Some(-64), "{answer}");
}

#[test]
fn a_checkpoint_of_version_1_answers_with_little_search() {
    let folder = tempfile::tempdir().unwrap();
    let [stored, empty] = [("stored", SAMPLE), ("empty", &[])].map(|(name, bytes)| {
        let file = folder.path().join(name);
        fs::write(&file, bytes).unwrap();
        json(&mut solve("--bowls 4 --stones 4", &file), "").remove(0)
    });
    assert_eq!([&stored["lower"], &stored["upper"], &empty["value"]], [2, 2, 2]);
    assert!(2 * stored["nodes"].as_u64().unwrap() < empty["nodes"].as_u64().unwrap(), "{stored} {empty}");
}

#[test]
fn an_unfit_checkpoint_is_refused_by_name_and_left_alone() {
    let changed = |at: usize, checksummed: bool| {
        let mut bytes = SAMPLE.to_vec();
        bytes[at] += 1;
        let (checked, checksum) = bytes.split_last_chunk_mut().unwrap();
        if checksummed {
            *checksum = crc32fast::hash(checked).to_le_bytes();
        }
        bytes
    };
    let cases = [
        ("--stones 4", SAMPLE[..SAMPLE.len() - 10].to_vec(), "truncated or damaged"),
        ("--stones 4", SAMPLE[..9].to_vec(), "truncated or damaged"),
        ("--stones 4", changed(11, false), "truncated or damaged"),
        ("--stones 4", changed(8, true), "format version 2 is newer"),
        ("--stones 4", b"my thesis".to_vec(), "not a checkpoint"),
        ("--stones 3", SAMPLE.to_vec(), "made for the position 4 4 4 4 0 4 4 4 4 0 MIN"),
        ("--stones 4 --capture opposite", SAMPLE.to_vec(), "made for the `empty` capture rule"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved-proof");
    for (arguments, bytes, cause) in cases {
        fs::write(&file, &bytes).unwrap();
        let ran = run(&mut solve(&format!("--bowls 4 {arguments}"), &file), "");
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""));
        assert!(ran.stderr.contains("saved-proof") && ran.stderr.contains(cause), "{}", ran.stderr);
        assert!(fs::read(&file).unwrap() == bytes);
    }
}

#[test]
fn no_work_is_begun_that_cannot_be_saved() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in ["--stones 6", "--file -"] {
        let ran = run(&mut solve(arguments, &folder.path().join("no/folder")), "1 0 1 0 MIN\n2 0 1 0 MIN\n");
        assert!(
            ran.code == Some(2) && ran.stdout.is_empty() && ran.stderr.contains("no/folder"),
            "{}",
            ran.stderr
        );
    }
}
