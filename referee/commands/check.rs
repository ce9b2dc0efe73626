//! `referee check`.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::{
    options::{Concurrency, GameArgs, needs_sandbox},
    report::{mark_alone, parse_grade_games},
};
use crate::{
    build::BuildArgs,
    check::{
        self, Exam, FailedGame, Findings, Gradescope, Score, SearchArgs, Syllabus, judge, save_failed_game,
    },
    entry::{Intake, LeftOut, PrivateFolder},
    player::Player,
    report::Grade,
    session::Options,
    support::{
        progress::{Progress, say},
        seconds::parse_seconds,
        text,
        usage::Usage,
        work_queue,
    },
    tournament::{GAMES_A_ROUND, GRADE_ROUNDS, draw_secret},
};

/// Under `--grade` the checks may take one part in so many of the time, and the mark has the rest.
const PARTS_OF_TIME: u32 = 4;

const EXAMPLES: &str = "\
Examples:
  referee check ./mine                    is it fit to hand in?
  referee check player.c                  ... built from its source
  referee check ./mine --capture opposite ... to a course with that rule?
  referee check ./mine --depth 6          ... and is its search of depth 6 sound?
  referee check ./sampleplayer            which capture rule does the course's own player follow?
  referee check submissions.zip           every student's, from a course site's download";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("silence", |silence| silence.default_value("5")))]
pub(crate) struct Args {
    /// Programs, commands in quotes, source files, folders, archives or TOML files
    #[arg(value_name = "PLAYER|DIR|ARCHIVE|FILE.toml", required = true)]
    players: Vec<String>,
    #[command(flatten)]
    build: BuildArgs,
    /// The most games that steer towards a fault, and again that look for its cause; --depth plays 4 to 12 times
    /// as many
    #[arg(long, value_name = "N", default_value_t = check::STEERED_GAMES, value_parser = clap::value_parser!(u16).range(..=1000))]
    games: u16,
    #[command(flatten)]
    search: SearchArgs,
    /// Where a failed game is written, as a record and as the player's input
    #[arg(long, value_name = "DIR", default_value = "failed-games")]
    out: PathBuf,
    /// Exit with status 1 unless every player is fit
    #[arg(long)]
    strict: bool,
    /// Print one line of JSON for each player
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    concurrency: Concurrency,
    #[command(flatten, next_help_heading = "An autograder")]
    autograder: AutograderArgs,
    #[command(flatten, next_help_heading = "Each game")]
    game: GameArgs,
}

#[derive(clap::Args)]
struct AutograderArgs {
    /// Write the findings on one player as Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Score the player's mark against the panel, as `tournament --grade` gives it
    #[arg(long, requires = "gradescope")]
    grade: bool,
    /// How many games the mark rests on [default: 120]
    #[arg(long, value_name = "N", requires = "grade", value_parser = parse_grade_games)]
    grade_games: Option<u32>,
    /// What a fit player scores, or with --grade a mark of 100 [default: 1; with --grade, 100]
    #[arg(long, value_name = "N", requires = "gradescope", value_parser = parse_points)]
    points: Option<f64>,
    /// The autograder's timeout, before which the results are written
    #[arg(long, value_name = "SECONDS", default_value_t = 600.0, requires = "gradescope", value_parser = parse_seconds)]
    time_limit: f64,
}

fn parse_points(text: &str) -> Result<f64> {
    text.parse()
        .ok()
        .filter(|points| (0.0..=1e6).contains(points))
        .context("points are a number from 0 to 1000000")
}

#[derive(Serialize)]
struct Checked {
    #[serde(flatten)]
    findings: Findings,
    failed_game: Option<FailedGame>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let limit = Duration::from_secs_f64(args.autograder.time_limit);
    let gradescope =
        args.autograder.gradescope.as_ref().map(|file| Gradescope::begin(file, limit)).transpose()?;
    let intake = args.intake()?;
    let players = intake.entries.iter().map(|entry| &entry.player);
    // An autograder's container may have no namespaces for a sandbox, and holds one student's work.
    let mut options = args.game.options(players, gradescope.is_none() && needs_sandbox(&intake, false))?;
    options.process.as_nobody = gradescope.is_some();
    let threads = args.concurrency.here(&options);
    let private = PrivateFolder::shared()?;
    let builds = private.add_folder()?;
    options.process.hidden =
        [&intake.sources[..], &args.build.hidden(), &[private.root().to_owned()]].concat();
    let players = args
        .build
        .builder(&builds, &Options { seed: 0, ..options.clone() }, threads)
        .build_all(&intake.entries)?;
    let syllabus = Syllabus {
        options,
        rule_is_named: args.game.capture.is_some(),
        most_steered_games: args.games.into(),
        search: args.search.search(),
        time_is_up: Arc::default(),
    };
    let all = match (&gradescope, &players[..]) {
        (None, _) => args.check_all(&players, &syllabus, threads)?,
        (Some(gradescope), [player]) => vec![args.score(gradescope, player, syllabus, threads)?],
        (Some(_), _) => bail!(Usage::new(format!("--gradescope is for one player, not {}", players.len()))),
    };

    let fit = all.iter().filter(|findings| findings.fit).count();
    if !args.json && all.len() > 1 {
        let held = all.iter().filter(|findings| findings.held.is_some()).count();
        let held = if held > 0 { format!(" Held, and so not checked: {held}.") } else { String::new() };
        text::print_line(format!("{fit} of {} players are fit to hand in.{held}", all.len()))?;
    }
    let others = text::counted((all.len() - fit) as u64, "player");
    ensure!(!args.strict || fit == all.len(), "not fit to hand in: {others}");
    Ok(())
}

impl Args {
    /// A sub-folder without a `player` is an entry too, and one that is not fit.
    fn intake(&self) -> Result<Intake> {
        let defaults = self.build.defaults()?;
        let mut intake = match &self.players[..] {
            [word] if self.autograder.gradescope.is_some() => Intake::of_one(word, &defaults)?,
            words => Intake::of(words, &defaults, true)?,
        };
        intake.left_out.iter().for_each(LeftOut::warn);
        let words = text::escape(&self.players.join(" "));
        ensure!(
            !intake.entries.is_empty(),
            Usage::new(format!("{words} holds no executable and no sub-folder"))
        );
        for entry in intake.entries.extract_if(.., |entry| !entry.player.is_program()) {
            say(&format!("warning: leaving out {}, which is built in", entry.label()));
        }
        ensure!(!intake.entries.is_empty(), Usage::new("there is no program to check"));
        for entry in &mut intake.entries {
            entry.player.name = entry.label();
            if let Some(command) = entry.player.agent.command_mut().filter(|_| entry.is_typed) {
                // It runs in place, as in a single game.
                (command.folder, command.private) = Default::default();
                entry.player.ensure_startable()?;
            }
        }
        Ok(intake)
    }

    fn check_all(&self, players: &[Player], syllabus: &Syllabus, threads: usize) -> Result<Vec<Findings>> {
        let numbered = Vec::from_iter((1..).zip(players));
        let progress = (players.len() > 1).then(|| Progress::new(players.len() as u64, "players checked"));
        let done = AtomicU64::new(0);
        let all = work_queue::map(&numbered, threads, |&(number, player)| {
            let exam = hold_exam(player, number, syllabus.clone())?;
            progress.iter().for_each(|progress| progress.set(done.fetch_add(1, Ordering::Relaxed) + 1));
            anyhow::Ok(self.conclude(&exam, Some(number).filter(|_| players.len() > 1)))
        });
        drop(progress);
        all.into_iter().map(|checked| self.show(checked?)).collect()
    }

    /// The `number` of a player among several keeps its files apart.
    fn conclude(&self, exam: &Exam, number: Option<usize>) -> Checked {
        let findings = judge(exam);
        let name = &exam.player().name;
        let words =
            Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
        let stem = String::from_iter(words[words.len().saturating_sub(3)..].join("-").chars().take(40));
        let stem = if number.is_some() || stem.is_empty() {
            format!("{}-{stem}", number.unwrap_or(1))
        } else {
            stem
        };
        let failed_game = save_failed_game(exam, &self.out, &stem).unwrap_or_else(|error| {
            say(&format!("warning: the failed game is not saved: {error:#}"));
            None
        });
        Checked { findings, failed_game }
    }

    fn show(&self, checked: Checked) -> Result<Findings> {
        let files = checked.failed_game.as_ref().map(FailedGame::to_string).unwrap_or_default();
        let shown = if self.json {
            serde_json::to_string(&checked)?
        } else {
            format!("{}{files}\n", checked.findings)
        };
        text::print_line(shown)?;
        Ok(checked.findings)
    }

    fn score(
        &self,
        gradescope: &Gradescope,
        player: &Player,
        mut syllabus: Syllabus,
        threads: usize,
    ) -> Result<Findings> {
        let AutograderArgs { grade, grade_games, points, .. } = self.autograder;
        let mut options = syllabus.options.clone();
        if grade {
            // The student sees the games of the checks, so they must not follow from the panel's seed.
            syllabus.options.seed = 0;
        }
        syllabus.time_is_up = gradescope.alarm(if grade { PARTS_OF_TIME } else { 1 })?;
        let exam = hold_exam(player, 1, syllabus)?;
        let findings = self.show(self.conclude(&exam, None))?;
        let score = match &findings.held {
            Some(held) => Score::Missing(format!(
                "The referee could not check your program: it {}\nFor the staff: {}",
                held.reason, held.remedy
            )),
            None if grade => {
                gradescope
                    .write(&Score::Missing("The marking did not finish.".to_owned()), Some(&findings))?;
                (options.capture, options.seed) =
                    (exam.capture(), self.game.seed.map_or_else(draw_secret, Ok)?);
                let marked = mark_alone(player, &options, grade_games, threads, Some(gradescope.deadline()))?;
                // Gradescope shows this to the staff alone. No program is left to see it.
                say(&format!("The panel's seed was {}.", options.seed));
                let planned = grade_games.unwrap_or(GAMES_A_ROUND * GRADE_ROUNDS) as usize;
                score_of(marked, planned, points.unwrap_or(100.0), &findings)
            }
            None => Score::Points(if findings.fit { points.unwrap_or(1.0) } else { 0.0 }, findings.heading()),
        };
        gradescope.write(&score, Some(&findings))?;
        Ok(findings)
    }
}

fn hold_exam(player: &Player, number: usize, mut syllabus: Syllabus) -> Result<Exam> {
    syllabus.options.logs = syllabus.options.logs.map(|logs| logs.join(format!("player-{number}")));
    Exam::hold(Arc::new(player.clone()), syllabus)
}

/// A mark of 100 is worth `points`.
fn score_of(grade: Option<Grade>, planned: usize, points: f64, findings: &Findings) -> Score {
    let Some(Grade { mark, games, forfeits, working, .. }) = grade else {
        return Score::Missing(format!(
            "Your program did not finish the {GAMES_A_ROUND} games of one round in the autograder's time.\n\
             For the staff: lower --budget, or raise --time-limit and the autograder's own."
        ));
    };
    let mut lines =
        vec![format!("Mark: {:.1} of 100 (other games would give {})", mark.mark, mark.interval())];
    lines.extend(working.map(|working| working.sum()));
    if games < planned {
        lines
            .push(format!("There was time for {games} of its {planned} games, and the mark rests on those."));
    }
    if forfeits > 0 {
        lines.push(format!("It forfeited {forfeits} of {games} games."));
    }
    lines.push(findings.heading());
    Score::Points(mark.mark * points / 100.0, lines.join("\n"))
}
