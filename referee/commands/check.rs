//! `referee check`: is a player fit to hand in?

use std::{collections::BTreeMap, sync::Mutex};

use anyhow::{Result, ensure};
use clap::{ArgMatches, Command, FromArgMatches, parser::ValueSource};

use crate::{
    check::{Findings, examine},
    game::Options,
    seat::{Entrant, Kind},
    submission::{Found, class, find},
    support::{text, usage::Usage, work_queue::share_out},
    tournament::Concurrency,
};

const EXAMPLES: &str = "\
Examples:
  referee check ./mine                    is it fit to hand in?
  referee check ./mine --capture opposite ... to a course with that rule?
  referee check ./sampleplayer            which capture rule does the course's own player follow?
  referee check class/ --sandbox          every executable in it, and each sub-folder's player";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("silence", |silence| silence.default_value("5")))]
pub(crate) struct Args {
    /// Files, commands in quotes, or folders of players
    #[arg(value_name = "PLAYER|DIR", required = true)]
    players: Vec<String>,
    // Before the options, which take their values out of the matches.
    #[command(flatten)]
    rule: RuleIsNamed,
    #[command(flatten)]
    options: Options,
    /// Print one line of JSON for each player
    #[arg(long)]
    json: bool,
}

/// Whether `--capture` was given. If not, a player of either rule is fit.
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

pub(crate) fn run(args: Args) -> Result<()> {
    args.options.start()?;
    let entrants =
        args.players.iter().map(|word| players(word, &args.options)).collect::<Result<Vec<_>>>()?.concat();
    let mut fit = 0;
    examine_all(&entrants, &args, |findings| {
        fit += usize::from(findings.fit);
        Ok(text::print_line(if args.json {
            serde_json::to_string(findings)?
        } else {
            format!("{findings}\n")
        })?)
    })?;
    if !args.json && entrants.len() > 1 {
        text::print_line(format!("{fit} of {} players are fit to hand in.", entrants.len()))?;
    }
    Ok(())
}

/// Examines several players at once, and shows their findings in the order given.
fn examine_all(
    entrants: &[Entrant],
    args: &Args,
    show: impl FnMut(&Findings) -> Result<()> + Send,
) -> Result<()> {
    let (numbered, threads) =
        (Vec::from_iter((1..).zip(entrants)), Concurrency::default().here(&args.options));
    // The findings that wait for an earlier player's, and the number of the next to show.
    let queue = Mutex::new((BTreeMap::new(), 1, show));
    share_out(&numbered, threads, |share| {
        for &(number, entrant) in share {
            let logs = args.options.logs.as_ref().map(|logs| logs.join(format!("player-{number}")));
            let exam = examine(entrant, &Options { logs, ..args.options.clone() }, args.rule.0)?;
            let (waiting, next, show) = &mut *queue.lock().unwrap();
            waiting.insert(number, Findings::of(entrant, &exam));
            while let Some(findings) = waiting.remove(next) {
                show(&findings)?;
                *next += 1;
            }
        }
        Ok(())
    })
}

/// A sub-folder without a `player` is a submission too, and one that is not fit.
fn players(word: &str, options: &Options) -> Result<Vec<Entrant>> {
    let found = find(word, None, true)?;
    ensure!(
        !found.is_empty(),
        Usage::new(format!("{} holds no executable and no sub-folder", text::escape(word)))
    );
    if found.iter().any(|found| matches!(found, Found::Submission(submission) if submission.is_in_class)) {
        class::warn_unless_sandboxed(options.sandbox);
    }
    let entrant = |found| match found {
        Found::Submission(submission) => Ok(Entrant {
            name: submission.name.unwrap_or(submission.path.to_string_lossy().into_owned()),
            kind: Kind::Program(submission.program),
        }),
        Found::Word(name) | Found::Builtin { name, .. } => {
            let entrant = Entrant::resolve(&name)?;
            ensure!(entrant.program().is_some(), Usage::new(format!("{name} is no program to check")));
            entrant.ensure_startable().map(|()| entrant)
        }
    };
    found.into_iter().map(entrant).collect()
}
