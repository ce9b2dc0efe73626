//! The referee's own CPU for one game between two programs that move at once: that of the `referee` process
//! and both supervisors, start-up included, which is all that the kernel counts less what the players used.

use std::{path::Path, process::Command, time::Instant};

use anyhow::{Result, anyhow, ensure};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};

const ROUNDS: usize = 5;
const GAMES_A_ROUND: u32 = 100;

fn children_millis() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("getrusage");
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e3
}

/// The mean milliseconds a game: the referee's CPU, both players' CPU, and the wall clock.
fn round(referee: &mut Command, meter: &str) -> Result<[f64; 3]> {
    let (began, cpu_before, mut players) = (Instant::now(), children_millis(), 0.0);
    for _ in 0..GAMES_A_ROUND {
        let output = referee.output()?;
        let game: serde_json::Value = serde_json::from_slice(&output.stdout)
            .map_err(|_| anyhow!("{}", String::from_utf8_lossy(&output.stderr).trim()))?;
        ensure!(game["meter"]["MIN"] == meter, "this machine does not allow that meter");
        assert_eq!(game["reason"], "score", "{game}");
        players +=
            ["MIN", "MAX"].iter().map(|side| game["cpu"][side].as_f64().expect("cpu") * 1e3).sum::<f64>();
    }
    let totals = [children_millis() - cpu_before - players, players, began.elapsed().as_secs_f64() * 1e3];
    Ok(totals.map(|total| total / f64::from(GAMES_A_ROUND)))
}

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/course/sampleplayer.c");
    let mut compiler = Command::new("cc");
    compiler.args(["-O2", "-DDEPTH=1", "-o", "instant"]).arg(source).current_dir(&folder);
    assert!(compiler.status().expect("a C compiler").success());

    println!("ms a game, in the median of {ROUNDS} rounds of {GAMES_A_ROUND}");
    println!("{:<20}{:>8}{:>9}{:>7}", "", "referee", "players", "wall");
    let built = Path::new(env!("CARGO_BIN_EXE_referee"));
    let dist = Path::new(env!("CARGO_MANIFEST_DIR")).join("bin/dist/referee");
    for (name, program, meter, sandbox) in [
        ("cgroup", built, "cgroup", false),
        ("perf", built, "perf", false),
        ("proc", built, "proc", false),
        ("--sandbox, traced", built, "proc", true),
        ("static, proc", &dist, "proc", false),
    ] {
        if !program.exists() {
            println!("{name:<20}not measured: `make dist` builds it");
            continue;
        }
        let mut referee = Command::new(program);
        referee.args(["./instant", "./instant", "--json"]).args(sandbox.then_some("--sandbox"));
        // Cargo's library path would send every start through folders that no user has.
        referee.current_dir(&folder).env("KALAH_METER", meter).env_remove("LD_LIBRARY_PATH");
        match (0..ROUNDS).map(|_| round(&mut referee, meter)).collect::<Result<Vec<_>, _>>() {
            Ok(mut rounds) => {
                rounds.sort_by(|one, other| one[0].total_cmp(&other[0]));
                let [own, players, wall] = rounds[ROUNDS / 2];
                println!("{name:<20}{own:>8.2}{players:>9.2}{wall:>7.1}");
            }
            Err(why) if sandbox || meter != "proc" => println!("{name:<20}not measured: {why}"),
            Err(why) => panic!("{why}"),
        }
    }
}
