//! How a round robin scales from 20 instant players to 200: time and CPU a game, the referee's memory, and how
//! long the report takes to make and to open. With the argument `swiss`, how well a Swiss ranks instead.

mod swiss;

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};

/// Players and rounds. The small class plays more rounds, so that starting up is not what is measured.
const SIZES: [(u32, u32); 2] = [(20, 10), (200, 1)];

/// Notes the time since the browser began to load the page, once a frame has been drawn after loading.
const STOPWATCH: &str = "<script>onload = () => requestAnimationFrame(() => setTimeout(() => \
                         console.log('drawn after ' + Math.round(performance.now()) + ' ms')))</script></body>";

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/course/sampleplayer.c");
    let built = Command::new("cc").args(["-O2", "-o", "sample", source]).current_dir(folder).status()?;
    ensure!(built.success(), "cannot compile the sample player");

    if std::env::args().any(|argument| argument == "swiss") {
        return swiss::compare_with_round_robin(folder);
    }

    println!("players   games  wall ms/game  CPU ms/game  referee MiB  report s  page MiB  page opens");
    for (players, rounds) in SIZES {
        let entry = |seed| {
            let env = format!("SAMPLE_DEPTH = {}, SAMPLE_SEED = {seed}", 1 + seed % 3);
            format!("[[player]]\nname = 'player {seed}'\ncommand = './sample'\nenv = {{ {env} }}\n")
        };
        fs::write(folder.join("class.toml"), (1..=players).map(entry).collect::<String>())?;
        let (run, games) = (format!("run{players}"), players * (players - 1) * rounds);
        let played =
            measure(folder, &["tournament", "class.toml", "--rounds", &rounds.to_string(), "--out", &run])?;
        let reported = measure(folder, &["report", &run])?;
        let report: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("report.json"))?)?;
        ensure!(report["games"] == games && report["forfeits"] == serde_json::json!([]), "games went wrong");
        let page = fs::read_to_string(folder.join(run).join("report.html"))?;
        println!(
            "{players:>7} {games:>7} {:>13.2} {:>12.2} {:>12.1} {:>9.2} {:>9.1}  {}",
            1e3 * played.wall / f64::from(games),
            1e3 * played.cpu / f64::from(games),
            played.peak_kib as f64 / 1024.0,
            reported.wall,
            page.len() as f64 / f64::from(1 << 20),
            time_to_open(folder, &page).unwrap_or_else(|why| format!("not measured: {why:#}")),
        );
    }
    Ok(())
}

struct Usage {
    wall: f64,
    /// Of the referee, the supervisors and the players.
    cpu: f64,
    peak_kib: u64,
}

fn measure(folder: &Path, arguments: &[&str]) -> Result<Usage> {
    let cpu = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        anyhow::Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
    };
    let (started, cpu_before) = (Instant::now(), cpu()?);
    let mut referee = Command::new(env!("CARGO_BIN_EXE_referee"));
    referee.args(arguments).arg("--json").current_dir(folder).stderr(Stdio::null());
    let mut referee = referee.stdout(fs::File::create(folder.join("report.json"))?).spawn()?;
    let mut peak_kib = 0;
    // The kernel keeps the peak, and the page is written to disk after it, so a look now and then finds it.
    let status = loop {
        let facts = fs::read_to_string(format!("/proc/{}/status", referee.id())).unwrap_or_default();
        let peak =
            facts.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        peak_kib = peak.unwrap_or(peak_kib);
        match referee.try_wait()? {
            Some(status) => break status,
            None => thread::sleep(Duration::from_millis(5)),
        }
    };
    ensure!(status.success(), "referee {arguments:?} failed");
    Ok(Usage { wall: started.elapsed().as_secs_f64(), cpu: cpu()? - cpu_before, peak_kib })
}

fn time_to_open(folder: &Path, page: &str) -> Result<String> {
    fs::write(folder.join("timed.html"), page.replace("</body>", STOPWATCH))?;
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    chromium.args(["--disable-component-update", "--disable-sync", "--enable-logging=stderr"]);
    chromium.args(["--user-data-dir=profile", "--window-size=1400,1000", "--screenshot=page.png"]);
    chromium.args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
    let started = Instant::now();
    let output = chromium.arg(folder.join("timed.html")).current_dir(folder).output().context("chromium")?;
    let log = String::from_utf8_lossy(&output.stderr);
    let drawn = log
        .split_once("drawn after ")
        .and_then(|(_, rest)| rest.split_once('"'))
        .context("no frame was drawn")?
        .0;
    Ok(format!("{drawn} ({:.1} s with starting Chromium and a screenshot)", started.elapsed().as_secs_f64()))
}
