//! `referee review`.

mod list;
mod show;

use std::{collections::HashMap, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use kalah::{Capture, Position, Query, Settings, Side, Solver};

use crate::{
    analysis::Line,
    game::{
        History, Options,
        record::{self, Record},
    },
    support::{encoding, seconds::parse_seconds, text, usage::Usage},
};

const EXAMPLES: &str = "\
Examples:
  referee review game.json                a game written by --record
  referee review moves.txt                numbers, with spaces, commas or line breaks between them
  referee review 2 5 8 7 --budget 1       the moves themselves";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A record, a file with a list of moves, - for stdin, or the moves themselves
    #[arg(value_name = "RECORD", required = true)]
    input: Vec<String>,
    /// The CPU for each position; what is not proven by then is estimated
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, value_parser = parse_seconds)]
    budget: f64,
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
    #[arg(long, value_name = "RULE")]
    capture: Option<Capture>,
    /// The position before the first move
    #[arg(long)]
    position: Option<Position>,
}

impl Rules {
    fn start(&self) -> Result<Position> {
        let usual = Options::default();
        let (bowls, stones) = (self.bowls.unwrap_or(usual.bowls), self.stones.unwrap_or(usual.stones));
        Options { bowls, stones, position: self.position, ..usual }.start()
    }

    fn read(&self, content: &str) -> Result<Record> {
        let moves = match content.trim_start().starts_with('{').then(|| list::in_json(content)) {
            None => list::parse(content)?,
            Some(Some(moves)) => moves,
            Some(None) => return Record::parse(content).and_then(|record| self.confirm(record)),
        };
        list::into_record(&moves, self.start()?, self.capture)
    }

    fn confirm(&self, record: Record) -> Result<Record> {
        let names_board = self.bowls.is_some() || self.stones.is_some() || self.position.is_some();
        let agrees = self.capture.is_none_or(|capture| capture == record.capture)
            && (!names_board || self.start()? == record.start);
        ensure!(agrees, "it states other rules than the options do; leave those out");
        Ok(record)
    }
}

fn load(args: &Args) -> Result<Record> {
    let words = args.input.join(" ");
    let is_list = !Path::new(&words).exists() && (args.input.len() > 1 || list::parse(&words).is_ok());
    let content = if is_list {
        Ok(encoding::decode(words.as_bytes()))
    } else {
        encoding::read(Path::new(&words), record::MOST_MIB).map_err(Into::into)
    };
    let name = text::escape(&text::shorten(&words, 200));
    content.and_then(|content| args.rules.read(&content)).context(Usage::new(format!("cannot review {name}")))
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
    let line = Line { plies: history.all(), capture: record.capture, pie: record.pie };
    let moves = line.review(&Side::BOTH, &mut |position| {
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
