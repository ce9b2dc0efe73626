//! `referee check`.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result, ensure};

use super::options::{Concurrency, GameArgs, needs_sandbox};
use crate::{
    build::{BuildArgs, Builder},
    check::{Exam, FailedGame, Findings, Syllabus, judge, save_failed_game, write_gradescope},
    entry::{Intake, LeftOut},
    player::{Player, Status},
    support::{progress::say, text, usage::Usage, work_queue::share_out},
};

const EXAMPLES: &str = "\
Examples:
  referee check ./mine                    is it fit to hand in?
  referee check player.c                  ... built from its source
  referee check ./mine --capture opposite ... to a course with that rule?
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
    /// The most games that steer towards a fault, and again the most that look for its cause
    #[arg(long, value_name = "N", default_value_t = crate::check::STEERED_GAMES, value_parser = clap::value_parser!(u16).range(..=1000))]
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
    #[command(flatten, next_help_heading = "Each game")]
    game: GameArgs,
}

#[derive(serde::Serialize)]
struct Checked {
    #[serde(flatten)]
    findings: Findings,
    failed_game: Option<FailedGame>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let intake = args.intake()?;
    let players = intake.entries.iter().map(|entry| &entry.player);
    let mut options = args.game.options(players, needs_sandbox(&intake, false))?;
    let threads = args.concurrency.here(&options);
    let builds = tempfile::tempdir().context("cannot make a temporary folder")?;
    options.process.hidden = [&intake.sources[..], &[builds.path().to_owned()]].concat();
    let examinees = examinees(intake, &args.build.builder(builds.path(), &options, threads))?;
    let rule_is_named = args.game.capture.is_some();
    let syllabus = Syllabus { options, rule_is_named, most_steered_games: args.games.into() };

    // The findings that wait for an earlier player's, the number of the last one shown, and how many were fit.
    let queue = Mutex::new((BTreeMap::new(), 0, 0));
    share_out(&Vec::from_iter((1..).zip(&examinees)), threads, |share| {
        for &(number, examinee) in share {
            let findings = args.examine(examinee, number, examinees.len(), syllabus.clone())?;
            let (waiting, shown, fit) = &mut *queue.lock().unwrap();
            waiting.insert(number, findings);
            while let Some(findings) = waiting.remove(&(*shown + 1)) {
                args.show(&findings)?;
                (*shown, *fit) = (*shown + 1, *fit + usize::from(findings.findings.fit));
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
            !intake.entries.is_empty(),
            Usage::new(format!("{words} holds no executable and no sub-folder"))
        );
        let is_too_many = self.gradescope.is_some() && intake.entries.len() > 1;
        ensure!(
            !is_too_many,
            Usage::new(format!("--gradescope is for one player, not {}", intake.entries.len()))
        );
        Ok(intake)
    }

    fn examine(
        &self,
        examinee: &Player,
        number: usize,
        of: usize,
        mut syllabus: Syllabus,
    ) -> Result<Checked> {
        let (name, program) = (&examinee.name, examinee.command().context("it is no program")?);
        let player = Arc::new(examinee.clone());
        syllabus.options.logs = syllabus.options.logs.map(|logs| logs.join(format!("player-{number}")));
        let exam = Exam::hold(player, syllabus)?;

        let words =
            Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
        let stem = String::from_iter(words[words.len().saturating_sub(3)..].join("-").chars().take(40));
        let stem = if of > 1 || stem.is_empty() { format!("{number}-{stem}") } else { stem };
        let findings = judge(name, &exam);
        let failed_game = save_failed_game(&exam, program, &self.out, &stem).unwrap_or_else(|error| {
            say(&format!("warning: the failed game is not saved: {error:#}"));
            None
        });
        Ok(Checked { findings, failed_game })
    }

    fn show(&self, checked @ Checked { findings, failed_game }: &Checked) -> Result<()> {
        let files = failed_game.as_ref().map(FailedGame::to_string).unwrap_or_default();
        text::print_line(if self.json {
            serde_json::to_string(checked)?
        } else {
            format!("{findings}{files}\n")
        })?;
        self.gradescope.iter().try_for_each(|file| write_gradescope(findings, self.points.into(), file))
    }
}

/// A sub-folder without a `player` is a submission too, and one that is not fit.
fn examinees(mut intake: Intake, builder: &Builder) -> Result<Vec<Player>> {
    for entry in intake.entries.extract_if(.., |entry| !entry.player.is_program()) {
        say(&format!("warning: leaving out {}, which is built in", entry.label()));
    }
    ensure!(!intake.entries.is_empty(), Usage::new("there is no program to check"));
    for entry in &mut intake.entries {
        entry.player.name = entry.label();
        if entry.is_typed {
            // It runs in place, as in a single game.
            entry
                .player
                .agent
                .command_mut()
                .into_iter()
                .for_each(|command| (command.folder, command.private) = Default::default());
            entry.player.ensure_startable()?;
        }
    }
    let mut players = builder.build_all(&intake.entries)?;
    for player in &mut players {
        // The log is about to go with the temporary folder.
        if let (Some(log), Status::Failed { reason } | Status::Held { reason, .. }) =
            (&player.build_log, &mut player.status)
        {
            *reason = reason.replacen(&format!(" (see {})", log.display()), "", 1);
        }
    }
    Ok(players)
}
