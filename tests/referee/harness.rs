//! A scratch folder with the scripted player in it, and runs of the referee there.
//!
//! `TEST_SANDBOX=1` plays every game under `--sandbox`. `TEST_HOME` names a folder that holds `referee`, for a
//! user who cannot reach the build folder.

use std::{
    env, fs,
    io::Write,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) static REFEREE: LazyLock<PathBuf> = LazyLock::new(|| match env::var_os("TEST_HOME") {
    Some(home) => Path::new(&home).join("referee"),
    None => env!("CARGO_BIN_EXE_referee").into(),
});

static SCRIPTED: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = include_str!("scripted.c");
    let home = PathBuf::from(env::var_os("TEST_HOME").unwrap_or(env!("CARGO_TARGET_TMPDIR").into()));
    let program = home.join(format!("scripted-{:08x}", crc32fast::hash(source.as_bytes())));
    if !program.exists() {
        let draft = program.with_extension(std::process::id().to_string());
        feed(
            Command::new("cc").args(["-O1", "-Wall", "-Wextra", "-pthread", "-xc", "-", "-o"]).arg(&draft),
            source,
        );
        fs::rename(draft, &program).unwrap();
    }
    program
});

fn feed(command: &mut Command, input: &str) {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success(), "{command:?}");
}

/// Holds the scripted player as `./s`.
pub(crate) struct Room(TempDir);

impl Room {
    pub(crate) fn new() -> Room {
        let room = Room(tempfile::tempdir().unwrap());
        room.add_player("s");
        room
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn new_path(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        self.path(name)
    }

    /// Programs are written by other processes: a file that this one has had open may be "busy" in its forks.
    pub(crate) fn add_player(&self, name: &str) {
        assert!(Command::new("cp").arg(&*SCRIPTED).arg(self.new_path(name)).status().unwrap().success());
    }

    pub(crate) fn add_executable(&self, name: &str, text: &str) {
        feed(
            Command::new("sh").args(["-c", "cat >\"$0\" && chmod +x \"$0\""]).arg(self.new_path(name)),
            text,
        );
    }

    pub(crate) fn add_script(&self, name: &str, body: &str) {
        self.add_executable(name, &format!("#!/bin/sh\n{body}\n"));
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.new_path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into_owned()
    }

    /// Every process that descends from this command carries the room's mark.
    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("KALAH_TEST_ROOM", self.0.path()).stdin(Stdio::null());
        command.env("KALAH_NO_SANDBOX", "1");
        command
    }

    /// A command of a user whom limits and file modes bind. It finds the referee as `./referee`, and may write to
    /// all that the room holds by now.
    pub(crate) fn as_ordinary_user(&self, program: &str) -> Command {
        const NOBODY: u32 = 65534;
        let prepare = "cp -n \"$0\" referee; chmod -Rf a+rwX .; true";
        self.run(self.command("sh").args(["-c", prepare]).arg(&*REFEREE)).succeeded();
        let mut command = self.command(program);
        if nix::unistd::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.env("PATH", "/usr/bin:/bin");
        command
    }

    pub(crate) fn referee(&self, args: &[&str]) -> Command {
        let mut command = self.command(&*REFEREE);
        command.args(args);
        command
    }

    /// The referee, started by a shell script as `"$@"`.
    pub(crate) fn referee_in_shell(&self, script: &str, args: &[&str]) -> Command {
        let mut command = self.command("sh");
        command.args(["-c", script, "sh"]).arg(&*REFEREE).args(args);
        command
    }

    pub(crate) fn game_command(&self, min: &str, max: &str, options: &[&str]) -> Command {
        let mut command = self.referee(&[min, max, "--json"]);
        command.args(options);
        if is_sandboxed() && !options.contains(&"--sandbox") {
            command.arg("--sandbox");
        }
        command
    }

    /// Runs a command to its end, and fails if it leaves a process.
    pub(crate) fn run(&self, command: &mut Command) -> Run {
        let Output { status, stdout, stderr } = command.output().unwrap();
        assert_eq!(self.processes(), [0; 0], "left by {command:?}");
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: status.code(), stdout, stderr }
    }

    pub(crate) fn game(&self, min: &str, max: &str, options: &[&str]) -> Game {
        self.run(&mut self.game_command(min, max, options)).game()
    }

    /// The live processes that carry the room's mark.
    pub(crate) fn processes(&self) -> Vec<i32> {
        let mark = format!("KALAH_TEST_ROOM={}", self.0.path().display());
        let is_marked = |pid: &i32| {
            let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
            let variables = threads.take(2).find_map(|thread| fs::read(thread.path().join("environ")).ok());
            variables.unwrap_or_default().split(|&byte| byte == 0).any(|variable| variable == mark.as_bytes())
        };
        let names = fs::read_dir("/proc").unwrap().flatten();
        names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(is_marked).collect()
    }
}

pub(crate) fn is_sandboxed() -> bool {
    env::var_os("TEST_SANDBOX").is_some()
}

pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(30), "waited in vain until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub(crate) fn succeeded(&self) -> &str {
        assert_eq!(self.code, Some(0), "{self:?}");
        &self.stdout
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert_eq!(self.succeeded().lines().count(), 1, "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn game(&self) -> Game {
        assert_eq!(self.stderr, "");
        Game(self.json())
    }

    /// Exit status 2, nothing on stdout, and these words on stderr.
    #[track_caller]
    pub(crate) fn refused(&self, words: &[&str]) {
        assert_eq!((self.code, self.stdout.as_str()), (Some(2), ""), "{self:?}");
        assert_says(&self.stderr, words);
    }
}

#[track_caller]
pub(crate) fn assert_says(text: &str, words: &[&str]) {
    for words in words {
        assert!(text.contains(words), "no {words:?} in:\n{text}");
    }
}

pub(crate) struct Game(pub Value);

impl Game {
    #[track_caller]
    pub(crate) fn scored(&self) -> &Game {
        assert_eq!(self.0["reason"], "score", "{}", self.0);
        self
    }

    #[track_caller]
    pub(crate) fn forfeited(&self, loser: &str, reason: &str, words: &[&str]) -> &Game {
        let winner = if loser == "MIN" { "MAX" } else { "MIN" };
        assert_eq!([&self.0["winner"], &self.0["reason"]], [winner, reason], "{}", self.0);
        assert_says(self.detail(), words);
        self
    }

    pub(crate) fn detail(&self) -> &str {
        self.0["detail"].as_str().unwrap()
    }

    pub(crate) fn cpu(&self, side: &str) -> f64 {
        self.0["cpu"][side].as_f64().unwrap()
    }
}
