//! `referee report`, and the report at the end of a tournament.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};

use crate::{
    report::{Report, Solved, missing_files_hint, sections, summary, write_files},
    support::{progress::say, seconds::parse_seconds, text, usage::Usage},
    tournament::{self, Concurrency, Lock, Run},
};

const EXAMPLES: &str = "\
Examples:
  referee report run            the standings; it also writes run/standings.csv and run/report.html
  referee report run --grade    mark each player by the stones that it loses against perfect play";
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
    /// Have every player meet a panel of built-in opponents, and mark it by the stones that it loses
    #[arg(long)]
    pub grade: bool,
    /// The CPU for solving one position of a graded game; after that it is estimated
    #[arg(long, value_name = "SECONDS", default_value_t = EFFORT, value_parser = parse_seconds)]
    effort: f64,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let folder = std::path::absolute(&args.run).context(Usage::new("RUN names no folder"))?;
    let run = Run::open(&folder)?;
    if !args.options.grade {
        let report = Report::of(&run, &Solved::read(&run)?);
        // The standings of a folder that is someone else's can still be read.
        let written = write_files(&run, &report).inspect_err(|why| say(&format!("warning: {why:#}")));
        return print(&run, &report, &args.options, written.is_ok());
    }
    let threads = args.concurrency.here(&run.manifest.game);
    drop(run);
    let _lock = Lock::take(&folder)?;
    let mut run = Run::open(&folder)?;
    tournament::play_panel(&mut run, threads)?;
    finish(&run, &args.options, threads)
}

/// Grades the games against the panel, if there are any, and gives the report in all its forms.
pub(crate) fn finish(run: &Run, options: &ReportArgs, threads: usize) -> Result<()> {
    let solved = Solved::read(run)?;
    solved.extend(run, &run.manifest.exams(), Duration::from_secs_f64(options.effort), threads)?;
    let report = Report::of(run, &solved);
    let written = write_files(run, &report);
    print(run, &report, options, written.is_ok()).and(written)
}

fn print(run: &Run, report: &Report, options: &ReportArgs, has_page: bool) -> Result<()> {
    if options.json {
        return Ok(text::print_line(serde_json::to_string(report)?)?);
    }
    let mut parts = vec![text::escape_lines(&summary(run, report).join("\n"))];
    parts.extend(sections(report).iter().map(|section| format!("{}\n{}", section.heading, section.table)));
    parts.extend(missing_files_hint(run, report));
    if has_page {
        let here = std::env::current_dir().unwrap_or_default();
        let page = run.folder.strip_prefix(here).unwrap_or(&run.folder).join("report.html");
        parts
            .push(format!("The cross table and every game are in {}", text::escape(&page.to_string_lossy())));
    }
    Ok(text::print_line(parts.join("\n\n"))?)
}
