//! `referee tournament`.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    options::{Concurrency, GameArgs, needs_sandbox, usual_rules},
    report,
    stats::SprtArgs,
};
use crate::{
    build::BuildArgs,
    entry::Intake,
    game::Options,
    player::Player,
    report::mark_unfinished,
    support::{progress::say, text, usage::Usage},
    tournament::{
        self, Cost, Executor, Format, GRADE_ROUNDS, LocalExecutor, Lock, MOST_ROUNDS, Manifest, Plan, Role,
        Run, draw_secret, panel, read_manifest,
        slurm::{self, SlurmExecutor},
    },
};

const EXAMPLES: &str = "\
Examples:
  referee tournament ./a ./b level:5 --out run
  referee tournament submissions.zip --grade --out run
  referee tournament class/ --build make --grade --out run
  referee tournament class/ --format swiss --out run --slurm -- --time=4:00:00
  referee tournament ./new ./old --sprt 0 30 --against panel --out test

The same command resumes a run that was cut short.";
const ROUNDS_OF_A_TEST: u32 = 1000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Players, folders or archives of players, or TOML files that list them
    #[arg(value_name = "PLAYER|DIR|ARCHIVE|FILE.toml", required = true)]
    players: Vec<String>,
    /// The folder for the games and the report
    #[arg(long, value_name = "RUN")]
    out: PathBuf,
    /// Who meets whom [default: round-robin]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Have each player meet this opponent instead of the other players; `panel` is six built-in ones
    #[arg(long, value_name = "PLAYER")]
    against: Vec<String>,
    /// How many rounds [default: 1; Swiss: log₂ players + 2; with --sprt, at most 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_ROUNDS)))]
    rounds: Option<u32>,
    /// Start each round from its own balanced opening, where both players take KALAH_POSITION
    #[arg(long)]
    openings: bool,
    /// Mark this player, or `all`, as taking KALAH_POSITION
    #[arg(long, value_name = "NAME")]
    takes_position: Vec<String>,
    #[command(flatten)]
    sprt: SprtArgs,
    #[command(flatten)]
    build: BuildArgs,
    /// Accept late, replaced and withdrawn players, and retry what failed for want of something outside a player's files
    #[arg(long)]
    update: bool,
    /// Play this player's games again, whatever their results
    #[arg(long, value_name = "NAME")]
    replay: Vec<String>,
    /// Show each player's build and command and the worst-case cost, and stop
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    concurrency: Concurrency,
    /// Play the games as a Slurm job array; --concurrency is then for each task, and 1 by default
    #[arg(long)]
    slurm: bool,
    /// The most tasks in one array [default: the cluster's limit]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u32).range(1..))]
    slurm_tasks: Option<u32>,
    /// More arguments for sbatch
    #[arg(last = true, value_name = "SBATCH_ARGUMENT", requires = "slurm")]
    sbatch: Vec<OsString>,
    #[command(flatten)]
    report: report::ReportArgs,
    #[command(flatten, next_help_heading = "Each game")]
    game: GameArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let folder = std::path::absolute(&args.out).context(Usage::new("--out names no folder"))?;
    let mut intake = args.intake()?;
    // A command that makes no sense is refused before the folder is touched.
    let mut manifest = args.manifest(&folder, &mut intake)?;
    args.report.gradebook.check(&folder)?;
    let _lock = (!args.dry_run).then(|| Lock::take(&folder)).transpose()?;
    if !args.dry_run {
        slurm::wait_for_earlier_job(&folder)?;
    }
    let old = read_manifest(&folder)?;
    old.iter().try_for_each(|old| tournament::ensure_same_rules(old, &manifest))?;
    let threads = args.concurrency.here(&manifest.game);
    let executor = args.executor(threads)?;
    let is_class = needs_sandbox(&intake, false);
    args.build(intake, &folder, &mut manifest, threads)?;
    match &old {
        Some(old) => args.carry_over(old, &mut manifest)?,
        None if args.game.capture.is_none() && (is_class || args.report.grade) && !args.dry_run => {
            let found = tournament::capture_of_class(&manifest.players, &unseeded(&manifest.game), threads)?;
            let game = Options { capture: found.unwrap_or(manifest.game.capture), ..manifest.game.clone() };
            manifest = manifest.under(game);
        }
        None => {}
    }
    if args.report.grade && old.is_none_or(|old| old.in_role(Role::Examiner).is_empty()) && !args.dry_run {
        manifest.marking.full_share = panel::full_share(&manifest.game)?;
    }

    let mut run = Run::with(&folder, manifest)?;
    tournament::annul_games_of(&mut run, &args.replay)?;
    if args.update {
        tournament::annul_excusable_forfeits(&mut run);
    }
    announce(&run);
    if args.dry_run {
        return Ok(());
    }
    run.save()?;
    mark_unfinished(&run)?;
    args.report.gradebook.keep(&folder)?;
    tournament::complete(&mut run, &*executor)?;
    if let games @ 1.. = tournament::count_excusable_forfeits(&run) as u64 {
        let games = text::counted(games, "game");
        say(&format!(
            "warning: a player lacked a command or library in {games}; install it, then add --update"
        ));
    }
    report::finish(&run, &args.report, threads)
}

fn announce(run: &Run) {
    let on_file = if run.games.len() > 0 { format!(" ({} on file)", run.games.len()) } else { String::new() };
    say(&format!("{}{on_file}.", Cost::of(run)));
}

/// For the games that are no part of the run. They give nothing of its seed away, and leave no logs.
fn unseeded(game: &Options) -> Options {
    Options { seed: 0, logs: None, ..game.clone() }
}

fn warn_unless_ready(player: &Player) {
    if let Some(reason) = player.status.reason() {
        let fate = if player.status.is_held() { "is held" } else { "forfeits" };
        say(&format!("warning: {} {fate}: it {reason}", text::escape(&player.name)));
    }
}

impl Args {
    /// The entrants, and then the opponents.
    fn intake(&self) -> Result<Intake> {
        let (mut intake, defaults) = (Intake::default(), self.build.defaults()?);
        intake.admit(Intake::of(&self.players, &defaults, self.players.len() == 1)?, Role::Entrant);
        intake.admit_opponents(&self.against, &defaults)?;
        ensure!(
            defaults.build.is_none() || intake.entries.iter().any(|entry| entry.build.is_some()),
            Usage::new("--build is for players that have a folder, and none has")
        );
        for name in &self.takes_position {
            let players = intake.entries.iter_mut().map(|entry| &mut entry.player);
            let marked =
                players.filter(|player| name == "all" || player.name == name.trim_start_matches("./"));
            if marked.map(|player| player.takes_position = true).count() == 0 {
                let names = Vec::from_iter(intake.entries.iter().map(|entry| &entry.player.name));
                bail!(Usage::new(format!("--takes-position {name:?} is none of {names:?}")));
            }
        }
        Ok(intake)
    }

    /// What is asked for, with the players as they lie. What is not named is as in the run on file.
    fn manifest(&self, folder: &Path, intake: &mut Intake) -> Result<Manifest> {
        let old = read_manifest(folder)?;
        if let Some(old) = &old {
            tournament::keep_names(old, intake.entries.iter_mut().map(|entry| &mut entry.player));
        }
        let mut players = Vec::from_iter(intake.entries.iter().map(|entry| entry.player.clone()));
        players.extend(panel::named_in(&self.against));

        let grade_seed = self.game.seed.map_or_else(draw_secret, Ok)?;
        let usual = old.as_ref().map(|old| old.game.clone()).unwrap_or_else(|| {
            let (usual, seed) = (usual_rules(&players), if self.report.grade { grade_seed } else { 0 });
            Options { seed, pie: usual.pie && !self.openings, ..usual }
        });
        let was_graded = old.as_ref().is_some_and(|old| !old.in_role(Role::Examiner).is_empty());
        let is_needed = usual.sandbox || needs_sandbox(intake, self.report.grade || was_graded);
        let mut game = self.game.options_over(&usual, is_needed)?;
        game.process.hidden = [&intake.sources[..], &self.build.hidden(), &[folder.to_owned()]].concat();
        game.process
            .hidden
            .extend(self.report.gradebook.worksheet.as_ref().map(std::path::absolute).transpose()?);

        players.extend(self.report.grade.then(|| panel::examiners(&game)).transpose()?.into_iter().flatten());
        let mut manifest = Manifest::new(game, self.plan(&players)?, players);
        manifest.marking.seed = grade_seed;
        manifest.left_out.clone_from(&intake.left_out);
        manifest.check_size()?;
        self.replay.iter().try_for_each(|name| manifest.players_named(name).map(drop))?;
        ensure!(
            !(self.openings && manifest.game.pie),
            Usage::new("--pie and --openings both even out the start; choose one")
        );
        ensure!(
            !self.openings || manifest.uses_openings(),
            Usage::new(
                "--openings needs two players that take KALAH_POSITION; mark them with --takes-position"
            )
        );
        Ok(manifest)
    }

    /// Puts the built players in the place of the manifest's first ones. A dry run only lists them.
    fn build(&self, intake: Intake, folder: &Path, manifest: &mut Manifest, threads: usize) -> Result<()> {
        let mut builder = self.build.builder(folder, &unseeded(&manifest.game), threads);
        builder.retry = self.update;
        for name in &self.replay {
            builder
                .rebuild
                .extend(manifest.players_named(name)?.iter().map(|&at| manifest.players[at].name.clone()));
        }
        let built = if self.dry_run {
            let (players, listing) = builder.dry_run(&intake)?;
            text::print_line(listing)?;
            players
        } else {
            builder
                .build_all(&intake.entries)
                .inspect(|players| players.iter().for_each(warn_unless_ready))?
        };
        ensure!(
            manifest.plan.sprt.is_none() || !built.iter().any(|player| player.status.is_held()),
            Usage::new("--sprt cannot go on while a player is held")
        );
        manifest.players.splice(..built.len(), built);
        Ok(())
    }

    fn carry_over(&self, old: &Manifest, manifest: &mut Manifest) -> Result<()> {
        tournament::carry_over(old, manifest, self.update)?;
        manifest.plan.grade_rounds = self.report.grade_rounds().unwrap_or(manifest.plan.grade_rounds);
        if self.rounds.is_none() && old.plan.format == Format::Swiss {
            // The default goes by the number of players, and one latecomer is no reason for another round.
            manifest.plan.rounds = old.plan.rounds;
        }
        Ok(())
    }

    fn plan(&self, players: &[Player]) -> Result<Plan> {
        let count = |role| players.iter().filter(|player| player.role == role).count() as u32;
        let (entrants, opponents) = (count(Role::Entrant), count(Role::Opponent));
        let format = self.format.unwrap_or(if self.against.is_empty() {
            Format::RoundRobin
        } else {
            Format::Gauntlet
        });
        let sprt = self.sprt.test()?;
        let refuse_if = |wrong: bool, why: String| if wrong { Err(Usage::new(why)) } else { Ok(()) };
        refuse_if(
            !self.against.is_empty() && format != Format::Gauntlet,
            format!("--against makes a gauntlet, not a {format}"),
        )?;
        refuse_if(!self.against.is_empty() && opponents == 0, "--against found no player".into())?;
        let too_few = entrants == 0 || entrants + opponents < 2 && !self.report.grade;
        refuse_if(
            too_few,
            format!("a tournament needs two players, and there are {}", entrants + opponents),
        )?;
        refuse_if(sprt.is_some() && entrants != 2, format!("--sprt compares two players, not {entrants}"))?;
        refuse_if(sprt.is_some() && format == Format::Swiss, "--sprt cannot stop a Swiss".into())?;
        let rounds = self.rounds.unwrap_or(match format {
            _ if sprt.is_some() => ROUNDS_OF_A_TEST,
            Format::Swiss => (entrants.next_power_of_two().ilog2() + 2).min(entrants - 1),
            _ => 1,
        });
        refuse_if(
            format == Format::Swiss && rounds >= entrants,
            format!(
                "a Swiss of {entrants} players has at most {}",
                text::counted(u64::from(entrants - 1), "round")
            ),
        )?;
        Ok(Plan {
            format,
            rounds,
            openings: self.openings,
            sprt,
            grade_rounds: self.report.grade_rounds().unwrap_or(GRADE_ROUNDS),
            tuning: false,
        })
    }

    fn executor(&self, threads: usize) -> Result<Box<dyn Executor>> {
        if !self.slurm || self.dry_run {
            return Ok(Box::new(LocalExecutor::new(threads)));
        }
        let concurrency = self.concurrency.concurrency.map_or(1, usize::from);
        let most_tasks = self.slurm_tasks.map(|most| most as usize);
        Ok(Box::new(SlurmExecutor::new(concurrency, most_tasks, self.sbatch.clone())?))
    }
}
