//! `referee review`.

mod list;
mod show;

use std::{collections::HashMap, num::NonZero, path::Path, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use kalah::{Capture, Position, Query, Settings, Side, Solver, input};

use self::list::List;
use crate::{
    analysis::Line,
    game::{
        History, Options,
        record::{self, Record},
    },
    support::{encoding, progress::say, seconds::parse_seconds, text, usage::Usage},
    tournament,
};

const EXAMPLES: &str = "\
Examples:
  referee review game.json                a game written by --record
  referee review moves.txt                numbers, with spaces, commas or line breaks between them
  referee review 2 5 8 7 --budget 1       the moves themselves
  referee review run ann bob              the game in a tournament that ann began as MIN against bob";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A record, a file with a list of moves, - for stdin, the moves themselves, or RUN A B
    #[arg(value_name = "RECORD", required = true)]
    input: Vec<String>,
    /// The CPU for each position; what is not proven by then is estimated
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, value_parser = parse_seconds)]
    budget: f64,
    /// Which of the games between A and B: by round, and in each first the one that A began as MIN [default: 1]
    #[arg(long, value_name = "N")]
    game: Option<NonZero<usize>>,
    /// Review this variation of a record, in the place of its game
    #[arg(long, value_name = "N")]
    variation: Option<NonZero<usize>>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "For a list of moves")]
    rules: Rules,
}

#[derive(clap::Args)]
#[group(id = "review-rules")]
struct Rules {
    /// Bowls a side [default: 6]
    #[arg(long, value_name = "N")]
    bowls: Option<usize>,
    /// Stones in each bowl at the start [default: 4]
    #[arg(long, value_name = "N")]
    stones: Option<u32>,
    /// empty or opposite [default: the rule that the moves fit, or empty if both do]
    #[arg(long, value_name = "RULE", value_parser = input::name::<Capture>)]
    capture: Option<Capture>,
    /// The position before the first move
    #[arg(long, value_parser = input::position)]
    position: Option<Position>,
    /// The first move earned no extra turn; the word swap may follow it
    #[arg(long)]
    pie: bool,
}

impl Rules {
    fn options(&self) -> Options {
        let usual = Options::default();
        let (bowls, stones) = (self.bowls.unwrap_or(usual.bowls), self.stones.unwrap_or(usual.stones));
        Options { bowls, stones, position: self.position, pie: self.pie, ..usual }
    }

    fn read(&self, content: &str) -> Result<Record> {
        let list = match content.trim_start().starts_with('{').then(|| List::in_json(content)) {
            None => List::parse(content)?,
            Some(Some(list)) => list,
            Some(None) => return Record::parse(content).and_then(|record| self.confirm(record)),
        };
        list.into_record(&self.options(), self.capture)
    }

    fn confirm(&self, record: Record) -> Result<Record> {
        let names_board = self.bowls.is_some() || self.stones.is_some() || self.position.is_some();
        let agrees = self.capture.is_none_or(|capture| capture == record.capture)
            && (!self.pie || record.has_pie())
            && (!names_board || self.options().start()? == record.start);
        ensure!(agrees, "it states other rules than the options do; leave those out");
        Ok(record)
    }
}

fn load(args: &Args) -> Result<Record> {
    let words = args.input.join(" ");
    let is_list = !Path::new(&words).exists() && (args.input.len() > 1 || List::parse(&words).is_ok());
    let read = || match &args.input[..] {
        [run, a, b] if Path::new(run).is_dir() && List::parse(&words).is_err() => {
            args.rules.confirm(game_of_run(Path::new(run), a, b, args.game.unwrap_or(NonZero::<usize>::MIN))?)
        }
        _ if args.game.is_some() => {
            bail!("--game chooses among a tournament's games: review RUN A B --game N")
        }
        _ if is_list => args.rules.read(&encoding::decode(words.as_bytes())),
        _ if Path::new(&words).is_dir() => {
            bail!("it is a folder; name two of its players too: review RUN A B")
        }
        _ => args.rules.read(&encoding::read(Path::new(&words), record::MOST_MIB)?),
    };
    let choose = |record: Record| {
        let Some(number) = args.variation else { return Ok(record) };
        let count = text::counted(record.variations.len() as u64, "variation");
        record.variations.into_iter().nth(number.get() - 1).with_context(|| format!("it holds {count}"))
    };
    read()
        .and_then(choose)
        .context(Usage::new(format!("cannot review {}", text::escape(&text::shorten(&words, 200)))))
}

fn game_of_run(run: &Path, a: &str, b: &str, number: NonZero<usize>) -> Result<Record> {
    let records = tournament::records_between(run, a, b)?;
    let games = text::counted(records.len() as u64, "game");
    let record =
        records.into_iter().nth(number.get() - 1).with_context(|| format!("they played only {games}"))?;
    say(&format!("They played {games}, and this is game {number}; --game chooses another."));
    Ok(record)
}

pub(crate) fn run(args: Args) -> Result<()> {
    let record = load(&args)?;
    let (mut settings, mut query) = (Settings::default(), Query::default());
    settings.capture = record.capture;
    query.budget = Some(Duration::from_secs_f64(args.budget));
    let mut solver = Solver::new(&settings)?;
    let progress = ProgressBar::new(record.moves.len() as u64 + 1)
        .with_style(ProgressStyle::with_template("solving position {pos} of {len}")?);
    let (history, mut solved) = (History::of_record(&record)?, HashMap::new());
    let moves = Line::of(&history).review(&Side::BOTH, &mut |position| {
        progress.set_position(solved.len() as u64 + 1);
        Some(*solved.entry(*position).or_insert_with(|| (&solver.solve(position, &query)).into()))
    });
    let moves = moves.context("a position was left unsolved")?;
    progress.finish_and_clear();
    Ok(text::print_line(if args.json {
        show::json_line(&record, &moves)
    } else {
        show::table(&record, &moves)
    })?)
}
