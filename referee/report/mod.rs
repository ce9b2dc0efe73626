//! A tournament's standings, ratings and marks, for a terminal, a script, a spreadsheet and a browser.

mod html;
mod marks;
mod sections;
mod solved;
mod spreadsheet;
mod standings;
mod table;

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};

use self::standings::Report;
pub(crate) use self::{marks::mark, solved::Solved, spreadsheet::to_csv, table::Table};
use crate::{
    game::record::Reason,
    seat::Kind,
    submission::Private,
    support::{files::replace_file, progress::say, seconds::parse_seconds, text, usage::Usage},
    tournament::{self, Concurrency, Lock, Run},
};

const EXAMPLES: &str = "\
Examples:
  referee report run            the standings; it also writes run/standings.csv and run/report.html
  referee report run --grade    mark each player by the stones that it loses against perfect play";
const CSV_KEYS: [&str; 15] = [
    "rank",
    "name",
    "games",
    "wins",
    "draws",
    "losses",
    "match_points",
    "margin",
    "rating",
    "rating_margin",
    "rating_note",
    "forfeits",
    "cpu",
    "worst_cpu",
    "grade/stones_lost",
];
/// The default of `--effort`.
pub(crate) const EFFORT: f64 = 5.0;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The tournament's folder; it may still be playing
    run: PathBuf,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    concurrency: Concurrency,
}

#[derive(clap::Args)]
#[group(id = "report-options")]
pub(crate) struct Options {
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
pub(crate) fn finish(run: &Run, options: &Options, threads: usize) -> Result<()> {
    let mut solved = Solved::read(run)?;
    solved.extend(run, &run.manifest.exams(), Duration::from_secs_f64(options.effort), threads)?;
    let report = Report::of(run, &solved);
    let written = write_files(run, &report);
    print(run, &report, options, written.is_ok()).and(written)
}

fn write_files(run: &Run, report: &Report) -> Result<()> {
    replace_file(&run.folder.join("standings.csv"), &to_csv(&CSV_KEYS, &report.standings)?)?;
    replace_file(&run.folder.join("report.html"), html::render(run, report)?.as_bytes())
}

fn print(run: &Run, report: &Report, options: &Options, has_page: bool) -> Result<()> {
    if options.json {
        return Ok(text::print_line(serde_json::to_string(report)?)?);
    }
    let mut parts = vec![text::escape_lines(&sections::summary(run, report).join("\n"))];
    parts.extend(
        sections::sections(report).iter().map(|section| format!("{}\n{}", section.heading, section.table)),
    );
    parts.extend(missing_files_hint(run, report));
    if has_page {
        let here = std::env::current_dir().unwrap_or_default();
        let page = run.folder.strip_prefix(here).unwrap_or(&run.folder).join("report.html");
        parts
            .push(format!("The cross table and every game are in {}", text::escape(&page.to_string_lossy())));
    }
    Ok(text::print_line(parts.join("\n\n"))?)
}

/// A player that works in a single game may crash here for want of a file that lies beside it.
fn missing_files_hint(run: &Run, report: &Report) -> Option<String> {
    let is_bare = |player: usize| matches!(&run.manifest.players[player].kind, Kind::Program(program) if program.private == Private::Files);
    let always_crashes = |name: &str, games: u32| {
        report
            .forfeits
            .iter()
            .any(|row| row.name == name && row.reason == Reason::Crash && row.games >= games)
    };
    let row =
        report.standings.iter().find(|row| is_bare(row.player) && always_crashes(&row.name, row.games))?;
    Some(format!(
        "Hint: {} runs with only the files that its command names. If it needs more, give it a folder.",
        text::escape(&row.name)
    ))
}
