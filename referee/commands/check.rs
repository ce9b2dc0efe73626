//! `referee check`.

use std::{collections::BTreeMap, path::PathBuf, sync::Mutex};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgMatches, Command, FromArgMatches, parser::ValueSource};

use super::concurrency::Concurrency;
use crate::{
    check::{Exam, Findings, Syllabus, judge, save_failed_game, write_gradescope},
    game::Options,
    seat::{Contender, Entrant, Kind},
    submission::{Builder, Built, Found, Intake, LeftOut, Program, class::warn_unless_sandboxed},
    support::{progress::say, text, usage::Usage, work_queue::share_out},
    tournament::BuildArgs,
};

const EXAMPLES: &str = "\
Examples:
  referee check ./mine                    is it fit to hand in?
  referee check player.c                  ... built from its source
  referee check ./mine --capture opposite ... to a course with that rule?
  referee check ./sampleplayer            which capture rule does the course's own player follow?
  referee check submissions.zip --sandbox every student's, from a course site's download";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("silence", |silence| silence.default_value("5")))]
pub(crate) struct Args {
    /// Programs, commands in quotes, source files, folders, archives or TOML files
    #[arg(value_name = "PLAYER|DIR|ARCHIVE|FILE.toml", required = true)]
    players: Vec<String>,
    #[command(flatten)]
    build: BuildArgs,
    /// The most games that steer towards a fault, and again the most that look for its cause
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = clap::value_parser!(u16).range(..=1000))]
    games: u16,
    /// Where a forfeited game is written, as a record and as the player's input
    #[arg(long, value_name = "DIR", default_value = "failed-games")]
    out: PathBuf,
    /// Exit with status 1 unless every player is fit
    #[arg(long)]
    strict: bool,
    /// Print one line of JSON for each player
    #[arg(long)]
    json: bool,
    /// Write the findings on one player as Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// What a fit player scores there
    #[arg(long, value_name = "N", default_value_t = 1, requires = "gradescope")]
    points: u32,
    #[command(flatten)]
    concurrency: Concurrency,
    // Before the options, which take their values out of the matches.
    #[command(flatten)]
    rule: RuleIsNamed,
    #[command(flatten, next_help_heading = "Each game")]
    options: Options,
}

/// Whether `--capture` was given.
struct RuleIsNamed(bool);

impl FromArgMatches for RuleIsNamed {
    fn from_arg_matches(matches: &ArgMatches) -> Result<RuleIsNamed, clap::Error> {
        Ok(RuleIsNamed(matches.value_source("capture") == Some(ValueSource::CommandLine)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        RuleIsNamed::from_arg_matches(matches).map(|named| *self = named)
    }
}

impl clap::Args for RuleIsNamed {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

struct Examinee {
    name: String,
    program: Program,
    /// Why it cannot play, if that is known beforehand.
    failure: Option<String>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let options = crate::tournament::checked(&args.options)?;
    let threads = args.concurrency.here(&options);
    let builds = tempfile::tempdir().context("cannot make a temporary folder")?;
    let examinees = examinees(args.intake()?, &args.build.builder(builds.path(), &options, threads, true))?;
    let syllabus = Syllabus { options, rule_is_named: args.rule.0, most_steered_games: args.games.into() };

    // The findings that wait for an earlier player's, the number of the last one shown, and how many were fit.
    let queue = Mutex::new((BTreeMap::new(), 0, 0));
    share_out(&Vec::from_iter((1..).zip(&examinees)), threads, |share| {
        for &(number, examinee) in share {
            let findings = args.examine(examinee, number, examinees.len(), syllabus.clone())?;
            let (waiting, shown, fit) = &mut *queue.lock().unwrap();
            waiting.insert(number, findings);
            while let Some(findings) = waiting.remove(&(*shown + 1)) {
                args.show(&findings)?;
                (*shown, *fit) = (*shown + 1, *fit + usize::from(findings.fit));
            }
        }
        Ok(())
    })?;
    let (_, all, fit) = queue.into_inner().unwrap();
    if !args.json && all > 1 {
        text::print_line(format!("{fit} of {all} players are fit to hand in."))?;
    }
    ensure!(
        !args.strict || fit == all,
        "not fit to hand in: {}",
        text::counted((all - fit) as u64, "player")
    );
    Ok(())
}

impl Args {
    fn intake(&self) -> Result<Intake> {
        let defaults = self.build.defaults()?;
        let intake = match &self.players[..] {
            [word] if self.gradescope.is_some() => Intake::of_one(word, &defaults)?,
            words => Intake::of(words, &defaults, true)?,
        };
        intake.left_out.iter().for_each(LeftOut::warn);
        let words = text::escape(&self.players.join(" "));
        ensure!(
            !intake.found.is_empty(),
            Usage::new(format!("{words} holds no executable and no sub-folder"))
        );
        let is_too_many = self.gradescope.is_some() && intake.found.len() > 1;
        ensure!(
            !is_too_many,
            Usage::new(format!("--gradescope is for one player, not {}", intake.found.len()))
        );
        if intake.has_class() {
            warn_unless_sandboxed(self.options.sandbox);
        }
        Ok(intake)
    }

    fn examine(
        &self,
        examinee: &Examinee,
        number: usize,
        of: usize,
        mut syllabus: Syllabus,
    ) -> Result<Findings> {
        let Examinee { name, program, failure } = examinee;
        let entrant = Entrant { name: name.clone(), kind: Kind::Program(program.clone()) };
        let player = failure
            .as_ref()
            .map_or_else(|| Contender::new(&entrant), |why| Contender::absent((&entrant).into(), why));
        syllabus.options.logs = syllabus.options.logs.map(|logs| logs.join(format!("player-{number}")));
        let exam = Exam::hold(player, syllabus)?;

        let words =
            Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
        let stem = String::from_iter(words[words.len().saturating_sub(3)..].join("-").chars().take(40));
        let stem = if of > 1 || stem.is_empty() { format!("{number}-{stem}") } else { stem };
        let mut findings = judge(name, &exam);
        findings.failed_game = save_failed_game(&exam, program, &self.out, &stem).unwrap_or_else(|error| {
            say(&format!("warning: the failed game is not saved: {error:#}"));
            None
        });
        Ok(findings)
    }

    fn show(&self, findings: &Findings) -> Result<()> {
        text::print_line(if self.json { serde_json::to_string(findings)? } else { format!("{findings}\n") })?;
        self.gradescope.iter().try_for_each(|file| write_gradescope(findings, self.points.into(), file))
    }
}

/// A sub-folder without a `player` is a submission too, and one that is not fit.
fn examinees(mut intake: Intake, builder: &Builder) -> Result<Vec<Examinee>> {
    let submissions = Vec::from_iter(intake.found.iter_mut().filter_map(Found::submission).map(|it| &*it));
    let mut built = builder.build_all(&submissions)?.into_iter();
    let mut examinees = Vec::new();
    for found in intake.found {
        match found {
            Found::Submission(submission) => {
                examinees.extend(built.next().map(|Built { program, failure, origin, .. }| {
                    // The log is about to go with the temporary folder.
                    let log =
                        origin.build_log.map(|log| format!(" (see {})", log.display())).unwrap_or_default();
                    Examinee {
                        name: submission.label(),
                        program,
                        failure: failure.map(|why| why.replacen(&log, "", 1)),
                    }
                }))
            }
            Found::Builtin { name, .. } => say(&format!("warning: leaving out {name}, which is built in")),
            Found::Word { word, protocol } => {
                let entrant = Entrant::resolve(&word)?;
                entrant.ensure_startable()?;
                let Kind::Program(mut program) = entrant.kind else {
                    bail!(Usage::new(format!("{word} is no program to check")))
                };
                program.protocol = protocol.unwrap_or(program.protocol);
                examinees.push(Examinee { name: word, program, failure: None });
            }
        }
    }
    ensure!(!examinees.is_empty(), Usage::new("there is no program to check"));
    Ok(examinees)
}
