//! The `results.json` of a Gradescope autograder, and the time in which it must be written.
//!
//! Gradescope shows nothing of a run that passes its time limit, and takes no file without a score. So there is a
//! whole file from the first moment, and the referee leaves before the limit whatever it is doing.

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::{self, Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use serde::Serialize;

use super::findings::{Findings, Status};
use crate::{
    process::SystemFolders,
    support::{files::replace_file, progress::say, text},
};

/// Games end so long before the limit: a tenth of it, but at least this.
const LEAST_RESERVE: Duration = Duration::from_secs(4);
const NO_SCORE: &str =
    "No score yet. The 0 above only holds its place, and is not your mark. Please tell your course's staff.";

pub(crate) struct Gradescope {
    file: PathBuf,
    began: Instant,
    /// For the build and all games.
    time: Duration,
    /// What was closed to other users, with the modes to put back.
    closed: Vec<(PathBuf, Permissions)>,
}

pub(crate) enum Score {
    /// With words on how it came about.
    Points(f64, String),
    /// Why there is none, through no fault of the student's that we know of.
    Missing(String),
}

#[derive(Serialize)]
struct Results {
    score: f64,
    output: String,
    /// The details quote the player, so they must not be taken for HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    tests: Vec<Test>,
    extra_data: ExtraData,
}

#[derive(Serialize)]
struct Test {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    output: String,
}

/// For the staff's scripts.
#[derive(Serialize)]
struct ExtraData {
    held: bool,
}

impl Gradescope {
    /// Writes a first file, and sees to it that this process has ended before the `limit`.
    pub(crate) fn begin(file: &Path, limit: Duration) -> Result<Gradescope> {
        let (file, began) = (path::absolute(file)?, Instant::now());
        let reserve = (limit / 10).max(LEAST_RESERVE).min(limit / 2);
        let mut gradescope = Gradescope { file, began, time: limit - reserve, closed: Vec::new() };
        gradescope.write(&Score::Missing("The autograder did not finish.".to_owned()), None)?;
        gradescope.close_staff_files();
        at(began + limit - reserve / 4, || {
            say("referee: the autograder's time is up; the results so far stand");
            std::process::exit(1)
        })?;
        Ok(gradescope)
    }

    /// When the last game must end.
    pub(crate) fn deadline(&self) -> Instant {
        self.began + self.time
    }

    /// A flag that is set once one part in so many of the time that is left has passed.
    pub(crate) fn alarm(&self, parts: u32) -> Result<Arc<AtomicBool>> {
        let (flag, now) = (Arc::new(AtomicBool::new(false)), Instant::now());
        let raised = flag.clone();
        at(now + self.deadline().saturating_duration_since(now) / parts, move || {
            raised.store(true, Ordering::Relaxed)
        })?;
        Ok(flag)
    }

    /// Gradescope leaves these open to all users, and so to a program that runs as `nobody`. So does pip with our `player`.
    fn close_staff_files(&mut self) {
        let results = self.file.parent().filter(|folder| folder.ends_with("results"));
        let Some(top) = results.and_then(Path::parent).filter(|_| nix::unistd::geteuid().is_root()) else {
            return;
        };
        // Elsewhere than in Gradescope's own container, another run may need the referee in its sandbox.
        let mut ours = SystemFolders::new(&Default::default()).our_programs();
        ours.retain(|file| file.ends_with("player") || top == "/autograder");
        for path in ["results", "source", "submission_metadata.json"]
            .map(|name| top.join(name))
            .into_iter()
            .chain(ours)
        {
            let Ok(modes) = fs::metadata(&path).map(|found| found.permissions()) else { continue };
            match fs::set_permissions(&path, Permissions::from_mode(modes.mode() & !0o007)) {
                Ok(()) => self.closed.push((path, modes)),
                Err(why) => {
                    say(&format!("warning: {} stays open to the player: {why}", text::escape_path(&path)))
                }
            }
        }
    }

    pub(crate) fn write(&self, score: &Score, findings: Option<&Findings>) -> Result<()> {
        let tests = findings.iter().flat_map(|findings| findings.shown()).map(|check| {
            let (status, remark) = match check.status {
                Status::Ok => (Some("passed"), ""),
                Status::Warning => (Some("passed"), " (warning)"),
                Status::Failed => (Some("failed"), ""),
                Status::Untested => (None, " (untested)"),
            };
            Test { name: format!("{}{remark}", check.name), status, output: check.detail.clone() }
        });
        let (points, mut lines) = match score {
            Score::Points(points, words) => (text::rounded(*points, 2), vec![words.clone()]),
            Score::Missing(why) => (0.0, vec![NO_SCORE.to_owned(), why.clone()]),
        };
        lines
            .extend(findings.and_then(|findings| Some(format!("Strength: {}", findings.strength.as_ref()?))));
        let results = Results {
            score: points,
            output: lines.join("\n"),
            output_format: "text",
            test_output_format: "text",
            tests: tests.collect(),
            extra_data: ExtraData { held: matches!(score, Score::Missing(_)) },
        };
        replace_file(&self.file, &serde_json::to_vec_pretty(&results)?)
    }
}

impl Drop for Gradescope {
    fn drop(&mut self) {
        self.closed.drain(..).rev().for_each(|(path, modes)| drop(fs::set_permissions(path, modes)));
    }
}

fn at(moment: Instant, act: impl FnOnce() + Send + 'static) -> Result<()> {
    let wait = move || {
        thread::sleep(moment.saturating_duration_since(Instant::now()));
        act()
    };
    thread::Builder::new().spawn(wait).map(drop).context("cannot start a thread")
}
