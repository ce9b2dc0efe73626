//! `referee report`, and the report at the end of a tournament.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::options::{Concurrency, SandboxArgs};
use crate::{
    check::SearchArgs,
    entry::PrivateFolder,
    game::Options,
    player::Player,
    report::{
        Grade, GradebookArgs, Report, Sample, diagnose, graded_matches, mark_unfinished, to_text, write_files,
    },
    support::{progress::say, seconds::parse_seconds, text, usage::Usage},
    tournament::{
        Cost, Format, GAMES_A_ROUND, GRADE_ROUNDS, LocalExecutor, Lock, Manifest, Marking, Plan, Role, Run,
        grading::Solved, panel, play_panel, play_until,
    },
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
    /// Seeds the panel, in a run that has none yet [default: drawn, and kept secret]
    #[arg(long, value_name = "N", requires = "grade")]
    seed: Option<u64>,
    #[command(flatten)]
    concurrency: Concurrency,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

#[derive(clap::Args)]
#[group(id = "report-options")]
#[command(mut_arg("depth", |depth| depth.requires("grade")))]
pub(crate) struct ReportArgs {
    /// Have every player meet a panel of built-in opponents, and mark it from 0 to 100
    #[arg(long)]
    pub grade: bool,
    /// How many games a mark rests on: a multiple of 12 [default: 120, or what the run has]
    #[arg(long, value_name = "N", requires = "grade", value_parser = parse_grade_games)]
    grade_games: Option<u32>,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    pub gradebook: GradebookArgs,
    /// The CPU for solving one position, to find a player's costliest moves; it changes no mark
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

pub(super) fn parse_grade_games(text: &str) -> Result<u32> {
    let games = text.trim().parse().ok().filter(|&games| games > 0 && games % GAMES_A_ROUND == 0);
    games.with_context(|| {
        format!("expected a multiple of {GAMES_A_ROUND}, a game on each side against each of the panel")
    })
}

pub(crate) fn run(args: Args) -> Result<()> {
    let folder = std::path::absolute(&args.run).context(Usage::new("RUN names no folder"))?;
    let run = Run::open(&folder)?;
    args.options.gradebook.check(&folder)?;
    args.options.gradebook.keep(&folder)?;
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
    let entrants = run.manifest.playing(Role::Entrant).into_iter();
    let programs = entrants.filter(|&player| run.manifest.players[player].is_program()).count();
    run.manifest.game.sandbox |= args.sandbox.is_on(programs > 1);
    let missing = play_panel(&mut run, args.options.grade_rounds(), args.seed)?;
    mark_unfinished(&run)?;
    if !missing.is_empty() {
        say(&format!("{}.", Cost::of_games(&run.manifest, &missing)));
    }
    play_until(&mut run, &LocalExecutor::new(threads), &missing, "", |_| false)?;
    finish(&run, &args.options, threads)
}

/// Gives the report in all its forms. The marks are written first, and again with each slower part of the feedback.
pub(crate) fn finish(run: &Run, options: &ReportArgs, threads: usize) -> Result<()> {
    let solved = Solved::read(run)?;
    let mut report = Report::of(run, &solved);
    let mut written = write_files(run, &report);
    if report.is_graded && written.is_ok() {
        say("The marks are written. What follows only adds to the feedback.");
        diagnose(run, &report, options.search.search(), threads)?;
        write_files(run, &Report::of(run, &solved))?;
        let effort = Duration::from_secs_f64(options.effort);
        Sample::First.solve(run, &solved, &graded_matches(run), effort, threads)?;
        report = Report::of(run, &solved);
        written = write_files(run, &report);
    }
    print(run, &report, options, written.as_deref().ok()).and(written.map(drop))
}

/// Marks one player as `--grade --seed` would with `game`'s seed, in a run that is not kept. The mark rests on the
/// whole rounds, of those in `games`, that end before the `deadline`. None if not one does, or the player is held.
pub(super) fn mark_alone(
    player: &Player,
    game: &Options,
    games: Option<u32>,
    threads: usize,
    deadline: Option<Instant>,
) -> Result<Option<Grade>> {
    let plan = Plan {
        format: Format::RoundRobin,
        rounds: 1,
        openings: false,
        sprt: None,
        grade_rounds: games.map_or(GRADE_ROUNDS, |games| games / GAMES_A_ROUND),
        tuning: false,
    };
    let mut player = Player { role: Role::Entrant, ..player.clone() };
    if player.fingerprint.is_empty() {
        player.fingerprint = player.agent.fingerprint(None)?;
    }
    let private = PrivateFolder::shared()?;
    let folder = private.add_folder()?;
    let mut game = Options { logs: None, ..game.clone() };
    game.process.hidden.push(folder.clone());
    let players = [player].into_iter().chain(panel::examiners(&game)?).collect();
    let marking = Marking { seed: game.seed, full_share: panel::full_share(&game)?, ..Marking::default() };
    let mut run = Run::with(&folder, Manifest { marking, ..Manifest::new(game, plan, players) })?;
    run.manifest.check_size()?;

    let exams = run.manifest.exams();
    let fixtures = run.unplayed(&exams);
    play_until(&mut run, &LocalExecutor::new(threads).until(deadline), &fixtures, "", |_| false)?;
    let rounds = exams.chunk_by(|a, b| a.round == b.round);
    let played = Vec::from_iter(rounds.take_while(|round| run.unplayed(round).is_empty()).flatten().copied());
    Ok(Grade::of(&run, &Solved::default(), 0, &played))
}

/// `gradebooks` is none if the files could not be written.
fn print(run: &Run, report: &Report, options: &ReportArgs, gradebooks: Option<&[&str]>) -> Result<()> {
    let shown = if options.json { serde_json::to_string(report)? } else { to_text(run, report, gradebooks) };
    Ok(text::print_line(shown)?)
}
