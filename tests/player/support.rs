//! Runs the player, and referees its games by the library's rules.

use std::{
    fmt::Display,
    io::{BufRead, BufReader, Read, Write},
    path::PathBuf,
    process::{Child, ChildStdout, Command, Output, Stdio},
    sync::OnceLock,
};

use kalah::{Capture, Position, Side};
use serde_json::Value;

pub(crate) const PLAYER: &str = env!("CARGO_BIN_EXE_player");

/// The player with these space-separated arguments, and none of the caller's variables.
pub(crate) fn player(arguments: &str) -> Command {
    let mut command = Command::new(PLAYER);
    command.env_clear().args(arguments.split_whitespace());
    command
}

/// The course's sample player.
pub(crate) fn sample(depth: u32, seed: u64, capture: Capture) -> Command {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    let path = BUILT.get_or_init(|| {
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("sample-for-player-tests");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/course/sampleplayer.c");
        assert!(Command::new("cc").args(["-O2", source, "-o"]).arg(&path).status().unwrap().success());
        path
    });
    let mut command = Command::new(path);
    command.env_clear().env("SAMPLE_DEPTH", depth.to_string()).env("SAMPLE_SEED", seed.to_string());
    command.env("KALAH_CAPTURE", capture.to_string());
    command
}

pub(crate) struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub(crate) fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = spawn(command);
    // A player that refuses its arguments never reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    Ran {
        code: status.code(),
        stdout: String::from_utf8(stdout).unwrap(),
        stderr: String::from_utf8(stderr).unwrap(),
    }
}

/// The objects printed by a command that must succeed in silence.
pub(crate) fn json(command: &mut Command, input: impl AsRef<[u8]>) -> Vec<Value> {
    let ran = run(command.arg("--json"), input);
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub(crate) fn rows(tsv: &str) -> Vec<Vec<&str>> {
    tsv.lines().skip(1).map(|row| row.split('\t').collect()).collect()
}

pub(crate) fn spawn(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// A running player with which a test exchanges lines.
pub(crate) struct Dialogue {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Dialogue {
    pub(crate) fn with(command: &mut Command) -> Dialogue {
        let mut child = spawn(command);
        Dialogue { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub(crate) fn say(&mut self, line: impl Display) {
        self.child.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// The next line, which must end in a bare newline.
    pub(crate) fn hear(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line.strip_suffix('\n').unwrap_or_else(|| panic!("{line:?} is no line")).to_owned()
    }

    /// Closes its input. It must then exit with 0 and print no more. Returns its stderr.
    pub(crate) fn finish(self) -> String {
        let Output { status, stderr, .. } = self.child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [std::io::read_to_string(self.output).unwrap(), String::from_utf8(stderr).unwrap()];
        assert_eq!((status.code(), stdout.as_str()), (Some(0), ""), "{stderr}");
        stderr
    }
}

pub(crate) struct Game {
    pub end: Position,
    pub moves: Vec<usize>,
    /// What MIN and MAX wrote to stderr, and what they used by the kernel's count.
    pub stderr: [String; 2],
    pub cpu: [f64; 2],
    pub peak_mib: [f64; 2],
}

/// Plays a game in which every move must be legal and exactly a number and a newline, and both players
/// must exit by themselves with 0.
pub(crate) fn game(mut commands: [Command; 2], start: Position, capture: Capture) -> Game {
    let mut children = Side::BOTH.map(|side| spawn(commands[side.index()].arg(side.to_string())));
    let mut outputs = children.each_mut().map(|child| BufReader::new(child.stdout.take().unwrap()));
    let (mut position, mut moves, mut peak_mib) = (start, Vec::new(), [0.0; 2]);
    while !position.is_over() {
        peak_mib = Side::BOTH.map(|side| peak_of(&children[side.index()]).unwrap_or(peak_mib[side.index()]));
        let mut line = String::new();
        outputs[position.mover().index()].read_line(&mut line).unwrap();
        let bowl = position.legal_moves().into_iter().find(|bowl| line == format!("{bowl}\n"));
        let bowl = bowl.unwrap_or_else(|| panic!("{line:?} in {position} after {moves:?}"));
        children[position.mover().other().index()]
            .stdin
            .as_ref()
            .unwrap()
            .write_all(line.as_bytes())
            .unwrap();
        position = position.play(bowl, capture).unwrap();
        moves.push(bowl);
    }
    let stderr =
        children.each_mut().map(|child| std::io::read_to_string(child.stderr.take().unwrap()).unwrap());
    assert!(outputs.iter_mut().all(|output| output.bytes().next().is_none()));
    let usages = children.map(reap);
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let cpu = usages.map(|usage| seconds(usage.ru_utime) + seconds(usage.ru_stime));
    Game { end: position, moves, stderr, cpu, peak_mib }
}

/// Read while it runs, on Linux: the figure of `wait4` starts from the parent's own peak.
fn peak_of(child: &Child) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(peak.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}

fn reap(child: Child) -> libc::rusage {
    // SAFETY: `rusage` is plain integers, and `wait4` is given pointers to two locals and our own child.
    let (reaped, status, usage) = unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed());
        (libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage), status, usage)
    };
    assert_eq!((reaped, status), (child.id() as libc::pid_t, 0));
    usage
}

/// The two commands in playing order.
pub(crate) fn seated(side: Side, ours: Command, theirs: Command) -> [Command; 2] {
    if side == Side::Min { [ours, theirs] } else { [theirs, ours] }
}

pub(crate) fn usual_start() -> Position {
    Position::start(6, 4).unwrap()
}
