//! `referee tune`: the strongest parameters that fit a CPU budget.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use super::options::{Concurrency, GameArgs, needs_sandbox};
use super::report::EFFORT;
use crate::{
    build::BuildArgs,
    entry::{Build, Entry, Intake, words},
    player::{Agent, Command, Player, Private},
    report::{self, Sample},
    support::{
        files::replace_file,
        progress::say,
        seconds::parse_seconds,
        text::{self, rounded},
        usage::Usage,
    },
    tournament::{
        Cost, Format, GRADE_ROUNDS, Lock, Manifest, Marking, Plan, Role, Run, grading::Solved, panel,
        read_manifest,
    },
    tune::{self, Measure, Parameter, Row, Setting, Status, Sweep},
};

const EXAMPLES: &str = "\
Examples:
  referee tune --player './mine {depth}' --param depth=8..24
  referee tune --build 'make DEPTH={depth}' --param depth=8..24:2 --budget 60
  referee tune --player 'env KALAH_BUDGET={b} ./player' --param b=0.1,1,10 --against ./rival

The same command resumes a sweep that was cut short, and reuses the games of one with other values.";
/// The columns of `tune.csv` after the parameters. New ones go last, since scripts may count them.
const FIGURES: &str = "games score_percent margin stones_lost worst_cpu forfeits status recommended exact mark mark_low mark_high tied";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The player's command, with {NAME} where a value goes
    #[arg(long, value_name = "COMMAND", default_value = "./player")]
    player: String,
    /// Values, cheapest first: 8..24, 8..24:2 or a,b,c. Of several parameters, the first is the one climbed
    #[arg(long, value_name = "NAME=VALUES", required = true)]
    param: Vec<Parameter>,
    /// The player's folder, of which each game gets a copy [default: . with --build, and otherwise none]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    build: BuildArgs,
    /// An opponent, a folder of them or a TOML file [default: the six built-in ones of `--grade`]
    #[arg(long, value_name = "PLAYER")]
    against: Vec<String>,
    /// How many two-game matches each value plays against each opponent
    #[arg(long, value_name = "N", default_value_t = GRADE_ROUNDS, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// The share of the budget that the costliest game must leave unspent
    #[arg(long, value_name = "PERCENT", default_value_t = 25, value_parser = clap::value_parser!(u8).range(0..100))]
    reserve: u8,
    /// What "strongest" means
    #[arg(long, value_enum, value_name = "MEASURE", default_value = "mark", ignore_case = true)]
    by: Measure,
    /// The CPU for solving one position; after that it is estimated
    #[arg(long, value_name = "SECONDS", default_value_t = EFFORT, value_parser = parse_seconds)]
    effort: f64,
    /// Do not work out the stones lost, which is slow on a big board; --by lost then goes by margin
    #[arg(long)]
    no_grade: bool,
    /// The folder for the games, tune.csv and tune.svg
    #[arg(long, value_name = "DIR", default_value = "tuning")]
    out: PathBuf,
    /// Print one JSON object for each value
    #[arg(long)]
    json: bool,
    /// Exit with 1 if no value can be recommended
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    concurrency: Concurrency,
    #[command(flatten, next_help_heading = "Each game")]
    game: GameArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    tune::check_use(
        &args.param,
        &format!("{} {}", args.player, args.build.build.as_deref().unwrap_or_default()),
    )?;
    let climbs = tune::climbs(&args.param)?;
    let mut intake = Intake::default();
    intake.admit_opponents(&args.against, &Default::default())?;
    let mut panel = Vec::from_iter(panel::named_in(&args.against));
    ensure!(
        args.against.is_empty() || intake.entries.len() + panel.len() > 0,
        Usage::new("--against found no player")
    );
    let first = args.entry(&climbs[0][0])?;
    let players = intake.entries.iter().chain([&first]).map(|entry| &entry.player);
    let mut game = args.game.options(players, needs_sandbox(&intake, false))?;
    if args.against.is_empty() {
        panel.extend(panel::examiners(&game)?.map(|member| Player { role: Role::Opponent, ..member }));
    }
    let plan = Plan {
        format: Format::Gauntlet,
        rounds: args.rounds,
        openings: false,
        sprt: None,
        grade_rounds: 1,
        tuning: true,
    };
    let folder = std::path::absolute(&args.out).context(Usage::new("--out names no folder"))?;
    let _lock = Lock::take(&folder)?;
    let is_ours = read_manifest(&folder)?.is_none_or(|old| old.plan.tuning);
    ensure!(is_ours, Usage::new("that folder holds a tournament; choose another with --out"));

    game.process.hidden = [&intake.sources[..], &args.build.hidden(), std::slice::from_ref(&folder)].concat();
    let builder = args.build.builder(&folder, &game, args.concurrency.here(&game));
    let opponents = [builder.build_all(&intake.entries)?, panel].concat();
    ensure!(opponents.iter().all(|player| player.status.is_ready()), Usage::new("an opponent cannot start"));
    let games = 2 * u64::from(args.rounds) * climbs.concat().len() as u64;
    let programs = opponents.len() + opponents.iter().filter(|player| player.is_program()).count();
    let cpu_seconds = (games * programs as u64) as f64 * game.budget;
    say(&format!("{}.", Cost { games: games * opponents.len() as u64, cpu_seconds }));

    let marking = Marking { full_share: panel::full_share(&game)?, ..Marking::default() };
    let run = Run::with(&folder, Manifest { marking, ..Manifest::new(game, plan, opponents) })?;
    let effort = (!args.no_grade).then(|| Duration::from_secs_f64(args.effort));
    let sample = if args.by == Measure::Lost { Sample::All } else { Sample::First };
    let mut sweep =
        Sweep { solved: Solved::read(&run)?, run, builder, effort, sample, allowed: args.allowed() };
    let mut rows = Vec::new();
    for climb in &climbs {
        rows.extend(sweep.climb(climb, &|setting| args.entry(setting))?);
    }
    ensure!(
        rows.iter().any(|row| row.status != Status::CannotStart),
        Usage::new("no value gives a player that starts")
    );
    tune::recommend(&mut rows, args.by);
    args.show(&rows, climbs.concat().len() - rows.len())?;
    ensure!(!args.strict || rows.iter().any(|row| row.recommended), "no value can be recommended");
    Ok(())
}

impl Args {
    fn allowed(&self) -> f64 {
        self.game.budget * f64::from(100 - self.reserve) / 100.0
    }

    fn entry(&self, setting: &Setting) -> Result<Entry> {
        let build = self.build.command()?.map(|words| setting.fill(&words));
        let folder = self.folder.as_deref().or(build.is_some().then_some(Path::new(".")));
        let whole = setting.fill(std::slice::from_ref(&self.player));
        let is_file = folder.unwrap_or(Path::new(".")).join(&whole[0]).is_file();
        let argv = if is_file { whole } else { setting.fill(&words(&self.player)?) };
        let mut entry = match folder {
            Some(folder) => {
                let (folder, protocol) =
                    (Some(std::path::absolute(folder)?), self.build.protocol.unwrap_or_default());
                let command =
                    Command { argv, folder, private: Private::Folder, protocol, ..Command::default() };
                Entry::new(Player::new("", Agent::Program(command)), build.and_then(Build::of))
            }
            None => Entry::of_word(&shlex::try_join(argv.iter().map(String::as_str))?, self.build.protocol)?,
        };
        entry.player.name = setting.label(0);
        Ok(entry)
    }

    /// How to look for a bug in this value's search, which looks at least `depth` moves ahead.
    fn check_advice(&self, setting: &Setting, depth: &str) -> String {
        let filled = |text: &String| setting.fill(std::slice::from_ref(text)).concat();
        let player = filled(&self.player);
        let mut command = format!("referee check {}", shlex::try_quote(&player).unwrap_or_default());
        command.extend(self.build.protocol.map(|protocol| format!(" --protocol {protocol}")));
        command.extend(self.game.capture.map(|capture| format!(" --capture {capture}")));
        let place = self.folder.iter().map(|folder| format!("in {}, ", folder.display()));
        let build = self.build.build.iter().map(|build| format!("build it with `{}`, and ", filled(build)));
        format!("To find it, {}run: {command} --depth {depth}", String::from_iter(place.chain(build)))
    }

    fn show(&self, rows: &[Row], skipped: usize) -> Result<()> {
        let names = self.param.iter().map(|parameter| format!("values/{}", parameter.name));
        let keys: Vec<String> = names.chain(FIGURES.split(' ').map(str::to_owned)).collect();
        let (csv, svg) = (self.out.join("tune.csv"), self.out.join("tune.svg"));
        report::write_csv(&self.out, "tune", &keys, rows)?;
        replace_file(&svg, tune::draw(&self.param[0], rows, self.allowed())?.as_bytes())?;
        let warnings = tune::warnings(rows, &|setting, depth| self.check_advice(setting, depth));
        if self.json {
            warnings.iter().for_each(|warning| say(&format!("warning: {warning}")));
            return rows.iter().try_for_each(|row| Ok(text::print_line(serde_json::to_string(row)?)?));
        }
        let limit = format!(
            "{} s ({} s less a reserve of {}%)",
            rounded(self.allowed(), 3),
            self.game.budget,
            self.reserve
        );
        let mut lines = Vec::new();
        if let Some(row) = rows.iter().find(|row| row.recommended) {
            let best = row.setting.label(0);
            lines.push(format!("Recommended: {best}, the strongest whose every game took at most {limit}."));
        } else if rows.iter().any(|row| matches!(row.status, Status::InReserve | Status::Overspends)) {
            lines.push(format!("No value plays every game to its end within {limit}."));
        }
        lines.extend(warnings);
        if skipped > 0 {
            lines.push(format!("Values not tried, since a cheaper one overspends: {skipped}."));
        }
        lines.push(format!("Wrote {} and {}", csv.display(), svg.display()));
        Ok(text::print_line(format!("{}\n\n{}", tune::table(rows), text::escape_lines(&lines.join("\n"))))?)
    }
}
