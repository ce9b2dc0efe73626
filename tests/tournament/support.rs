//! A scratch folder in which to make players and run the referee.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    sync::OnceLock,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

pub(crate) const REFEREE: &str = env!("CARGO_BIN_EXE_referee");

pub(crate) fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The course's sample player, compiled once.
pub(crate) fn sample() -> &'static str {
    static BUILT: OnceLock<String> = OnceLock::new();
    BUILT.get_or_init(|| {
        let path = format!("{}/tournament-sampleplayer", env!("CARGO_TARGET_TMPDIR"));
        let draft = format!("{path}-{}", std::process::id());
        let source = in_repository("tests/course/sampleplayer.c");
        assert!(Command::new("cc").args(["-O2", "-o", &draft]).arg(source).status().unwrap().success());
        fs::rename(draft, &path).unwrap();
        path
    })
}

pub(crate) struct Desk(tempfile::TempDir);

pub(crate) struct Said {
    pub stdout: String,
    pub stderr: String,
}

/// Kills the process when a test ends, however it ends.
pub(crate) struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Desk {
    pub(crate) fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        fs::create_dir(desk.path(".tmp")).unwrap();
        desk
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub(crate) fn script(&self, path: &str, body: &str) {
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// A deterministic player that first runs `before`.
    pub(crate) fn player_after(&self, path: &str, depth: u32, before: &str) {
        self.script(path, &format!("{before}\nSAMPLE_DEPTH={depth} exec '{}' \"$@\"", sample()));
    }

    pub(crate) fn player(&self, path: &str, depth: u32) {
        self.player_after(path, depth, "");
    }

    /// The folder `class`, with players `d1`, `d2` and so on, named for their depth.
    pub(crate) fn class(&self, players: u32) {
        (1..=players).for_each(|depth| self.player(&format!("class/d{depth}"), depth));
    }

    /// `arguments` are split as a shell would.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(REFEREE);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.path(""))
            .env("TMPDIR", self.path(".tmp"))
            .env("KALAH_NO_SANDBOX", "1");
        command
    }

    pub(crate) fn start(&self, arguments: &str) -> Running {
        Running(self.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> Said {
        said(self.command(arguments).output().unwrap(), 0)
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json")).stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, because: &str) {
        assert_has(&said(self.command(arguments).output().unwrap(), 2).stderr, because);
    }

    pub(crate) fn journals(&self, run: &str) -> Vec<PathBuf> {
        let files = fs::read_dir(self.path(run).join("games")).into_iter().flatten();
        let mut paths: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
        paths.sort();
        paths
    }

    /// Every whole line of the run's journals.
    pub(crate) fn games(&self, run: &str) -> Vec<Value> {
        let lines = |path| {
            let text = fs::read_to_string(path).unwrap();
            text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect::<Vec<Value>>()
        };
        self.journals(run).into_iter().flat_map(lines).collect()
    }

    #[track_caller]
    pub(crate) fn assert_each_once(&self, run: &str, expected: usize) {
        let games = self.games(run);
        let ids: HashSet<&str> = games.iter().map(|game| game["id"].as_str().unwrap()).collect();
        assert_eq!((games.len(), ids.len()), (expected, expected));
    }
}

#[track_caller]
pub(crate) fn said(output: Output, status: i32) -> Said {
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{stdout}{stderr}");
    Said { stdout, stderr }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

pub(crate) fn rows(report: &Value) -> &[Value] {
    report["standings"].as_array().unwrap()
}

#[track_caller]
pub(crate) fn row<'a>(report: &'a Value, name: &str) -> &'a Value {
    rows(report).iter().find(|row| row["name"] == name).unwrap_or_else(|| panic!("no {name:?} in {report}"))
}

pub(crate) fn sorted_names(report: &Value) -> Vec<&str> {
    let mut names: Vec<&str> = rows(report).iter().map(|row| row["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

/// The standings without the CPU and the aliases, which differ from run to run.
pub(crate) fn results(report: &Value) -> Vec<Value> {
    let mut rows = rows(report).to_vec();
    rows.iter_mut().for_each(|row| {
        row.as_object_mut().unwrap().retain(|key, _| !key.ends_with("cpu") && key != "alias")
    });
    rows
}

/// MIN's name and MAX's.
pub(crate) fn seats(game: &Value) -> [&str; 2] {
    ["MIN", "MAX"].map(|side| game["record"]["players"][side]["name"].as_str().unwrap())
}

/// MIN's, in a game that was played to its end.
pub(crate) fn margin(game: &Value) -> i64 {
    let kalahs = &game["record"]["verdict"]["kalahs"];
    kalahs[0].as_i64().unwrap() - kalahs[1].as_i64().unwrap()
}
