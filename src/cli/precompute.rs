//! `player tables`, `player book` and `player train`: they make what the player loads or embeds.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use indicatif::{HumanBytes, HumanCount, ProgressBar};
use kalah::{
    Capture,
    precompute::{self, EndgameTable, Training},
    support::{atomic_file, usage::Usage},
};

use super::{
    options::{SearchArgs, SizeArgs, TableArgs, ThreadArgs, starting_error, whole_machine},
    streams::note,
};

/// A table of this size makes the usual start cost nothing to build, and still verifies in a moment.
const DEFAULT_TABLE_MIB: usize = 640;

#[derive(clap::Args)]
pub(crate) struct TablesArgs {
    /// The folder to write to [default: that of --tables]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The most stones in play [default: what fits 640 MiB; 22 for six bowls]
    #[arg(long, env = "KALAH_UP_TO", value_name = "STONES")]
    up_to: Option<u32>,
    #[command(flatten)]
    size: SizeArgs,
    #[command(flatten)]
    table: TableArgs,
}

#[derive(clap::Args)]
pub(crate) struct BookArgs {
    /// The folder to write to; the build embeds `embedded`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Make just one kind of file
    #[arg(long, env = "KALAH_ONLY")]
    only: Option<BookPart>,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum BookPart {
    /// Proven values and best moves
    Proven,
    /// The top of the proofs of 6,5 and 6,6
    Floors,
    /// The cunning style's first turns
    Prepared,
}

#[derive(Clone, Copy, ValueEnum)]
enum Network {
    /// The evaluation for the board of --bowls
    Evaluation,
    /// The move order of proofs on the board of --bowls
    Order,
}

#[derive(clap::Args)]
pub(crate) struct TrainArgs {
    network: Network,
    /// The folder to write to; the build embeds `embedded`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The work to do, where 1 is what made the embedded weights
    #[arg(long, env = "KALAH_EFFORT", default_value_t = 1.0)]
    effort: f64,
    /// Fixes the random choices
    #[arg(long, env = "KALAH_SEED", default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    size: SizeArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(crate) fn tables(args: &TablesArgs) -> Result<()> {
    let (settings, bowls) = (args.table.over(whole_machine()), args.size.bowls()?);
    let folder = args.folder.as_ref().or(settings.tables.as_ref());
    let folder = folder.context(Usage::new("name a folder: player tables DIR"))?;
    let most = EndgameTable::most_stones(bowls, settings.memory).map_err(starting_error)?;
    let stones = args.up_to.unwrap_or(most.min(EndgameTable::most_stones(bowls, DEFAULT_TABLE_MIB)?));
    if stones > most {
        bail!(Usage::new(format!(
            "with {} MiB of --memory a table holds at most {most} stones, not {stones}",
            settings.memory
        )));
    }
    create_folder(folder)?;
    let table = EndgameTable::build(&settings, bowls, stones)?;
    let (path, entries) = (table.save(folder)?, HumanCount(table.entries() as u64));
    Ok(writeln!(io::stdout(), "{}: {entries} positions of up to {stones} stones", path.display())?)
}

pub(crate) fn book(args: &BookArgs) -> Result<()> {
    create_folder(&args.folder)?;
    let (mut settings, named) = (args.search.over(whole_machine()), args.search.tables.rule.named);
    for capture in Capture::BOTH.into_iter().filter(|&rule| named.is_none_or(|named| named == rule)) {
        settings.capture = capture;
        let is_wanted = |part| args.only.is_none_or(|only| only == part);
        for part in [BookPart::Proven, BookPart::Floors].into_iter().filter(|&part| is_wanted(part)) {
            let spinner = ProgressBar::new_spinner();
            let report = |entries| spinner.set_message(format!("{capture}: {entries} positions"));
            let (name, book) = match part {
                BookPart::Proven => ("book", precompute::opening_book(&settings, report)),
                _ => ("floors", precompute::floors(&settings, report)),
            };
            spinner.finish_and_clear();
            write(&args.folder.join(format!("{name}-{capture}.bin")), &book.map_err(starting_error)?)?;
        }
        if is_wanted(BookPart::Prepared) {
            let spinner = ProgressBar::new_spinner();
            let report = |done: f32| spinner.set_message(format!("{capture}: {:.0}% prepared", 100.0 * done));
            let turns = precompute::first_turns(&settings, report).map_err(starting_error)?;
            spinner.finish_and_clear();
            write(&args.folder.join(format!("prepared-{capture}.tsv")), turns.as_bytes())?;
        }
    }
    Ok(())
}

pub(crate) fn train(args: &TrainArgs) -> Result<()> {
    if !(args.effort > 0.0 && args.effort <= 20.0) {
        bail!(Usage::new("--effort must be above 0 and at most 20"));
    }
    let (threads, bowls) = (args.threads.over(whole_machine().threads), args.size.bowls()?);
    create_folder(&args.folder)?;
    let report =
        |examples, loss: f32| note(format_args!("{} examples, loss {loss:.4}", HumanCount(examples as u64)));
    let training = Training { seed: args.seed, effort: args.effort, threads, report: &report };
    let (file, weights) = match args.network {
        Network::Evaluation => (format!("evaluation-{bowls}.bin"), training.evaluation(bowls)),
        Network::Order => (format!("order-{bowls}.bin"), training.order(bowls)),
    };
    write(&args.folder.join(file), &weights.context(Usage::new("cannot train that network"))?)
}

/// Before the long work, so that none is lost to a folder that cannot be made.
fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| Usage::new(format!("cannot create {folder:?}")))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    atomic_file::write(path, bytes).with_context(|| format!("cannot write {path:?}"))?;
    Ok(writeln!(io::stdout(), "{}: {}", path.display(), HumanBytes(bytes.len() as u64))?)
}
