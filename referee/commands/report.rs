//! `referee report`, and the report at the end of a tournament.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};

use super::options::Concurrency;
use crate::{
    report::{Report, Sample, Solved, graded_matches, missing_files_hint, sections, summary, write_files},
    support::{progress::say, seconds::parse_seconds, text, usage::Usage},
    tournament::{self, GAMES_A_ROUND, Lock, Run},
};

const EXAMPLES: &str = "\
Examples:
  referee report run            the standings; it also writes run/standings.csv and run/report.html
  referee report run --grade    mark each player from 0 to 100, and write run/feedback/";
/// The default of `--effort`.
pub(crate) const EFFORT: f64 = 5.0;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The tournament's folder; it may still be playing
    run: PathBuf,
    #[command(flatten)]
    options: ReportArgs,
    #[command(flatten)]
    concurrency: Concurrency,
}

#[derive(clap::Args)]
#[group(id = "report-options")]
pub(crate) struct ReportArgs {
    /// Have every player meet a panel of built-in opponents, and mark it from 0 to 100
    #[arg(long)]
    pub grade: bool,
    /// How many games a mark rests on: a multiple of 12 [default: 120, or what the run has]
    #[arg(long, value_name = "N", requires = "grade", value_parser = parse_grade_games)]
    grade_games: Option<u32>,
    /// The CPU for solving one position of a graded game; after that it is estimated
    #[arg(long, value_name = "SECONDS", default_value_t = EFFORT, value_parser = parse_seconds)]
    effort: f64,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

impl ReportArgs {
    /// How many matches against each member of the panel were asked for.
    pub(crate) fn grade_rounds(&self) -> Option<u32> {
        self.grade_games.map(|games| games / GAMES_A_ROUND)
    }
}

fn parse_grade_games(text: &str) -> Result<u32> {
    let games = text.trim().parse().ok().filter(|&games| games > 0 && games % GAMES_A_ROUND == 0);
    games.with_context(|| {
        format!("expected a multiple of {GAMES_A_ROUND}, a game on each side against each of the panel")
    })
}

pub(crate) fn run(args: Args) -> Result<()> {
    let folder = std::path::absolute(&args.run).context(Usage::new("RUN names no folder"))?;
    let run = Run::open(&folder)?;
    if !args.options.grade {
        let report = Report::of(&run, &Solved::read(&run)?);
        // The standings of a folder that is someone else's can still be read.
        let written = write_files(&run, &report).inspect_err(|why| say(&format!("warning: {why:#}")));
        return print(&run, &report, &args.options, written.as_deref().ok());
    }
    let threads = args.concurrency.here(&run.manifest.game);
    drop(run);
    let _lock = Lock::take(&folder)?;
    let mut run = Run::open(&folder)?;
    tournament::play_panel(&mut run, args.options.grade_rounds(), threads)?;
    finish(&run, &args.options, threads)
}

/// Grades the games against the panel, if there are any, and gives the report in all its forms.
pub(crate) fn finish(run: &Run, options: &ReportArgs, threads: usize) -> Result<()> {
    let solved = Solved::read(run)?;
    Sample::First.solve(
        run,
        &solved,
        &graded_matches(run),
        Duration::from_secs_f64(options.effort),
        threads,
    )?;
    let report = Report::of(run, &solved);
    let written = write_files(run, &report);
    print(run, &report, options, written.as_deref().ok()).and(written.map(drop))
}

/// `gradebooks` is none if the files could not be written.
fn print(run: &Run, report: &Report, options: &ReportArgs, gradebooks: Option<&[&str]>) -> Result<()> {
    if options.json {
        return Ok(text::print_line(serde_json::to_string(report)?)?);
    }
    let mut parts = vec![text::escape_lines(&summary(run, report).join("\n"))];
    parts.extend(
        sections(run, report).iter().map(|section| format!("{}\n{}", section.heading, section.table)),
    );
    parts.extend(missing_files_hint(run, report));
    if let Some(gradebooks) = gradebooks {
        let here = std::env::current_dir().unwrap_or_default();
        let shown =
            |file: &str| text::escape_path(&run.folder.strip_prefix(&here).unwrap_or(&run.folder).join(file));
        let mut lines = vec![format!("The cross table and every game are in {}", shown("report.html"))];
        lines
            .extend(report.is_graded.then(|| format!("A page for each student is in {}", shown("feedback"))));
        lines.extend(
            gradebooks.iter().map(|file| format!("The marks for the course site are in {}", shown(file))),
        );
        parts.push(lines.join("\n"));
    }
    Ok(text::print_line(parts.join("\n\n"))?)
}
