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
    tools::{self, usage::Usage},
};

use super::{
    options::{Options, starting_error},
    stderr::note,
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
}

#[derive(clap::Args)]
pub(crate) struct BookArgs {
    /// The folder to write to; the build embeds `embedded`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Make just one kind of file
    #[arg(long, env = "KALAH_ONLY")]
    only: Option<BookPart>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum BookPart {
    /// Proven values and best moves
    Proven,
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
}

pub(crate) fn tables(args: &TablesArgs, options: &Options) -> Result<()> {
    let folder = args
        .folder
        .as_ref()
        .or(options.tables.as_ref())
        .context(Usage::new("name a folder: player tables DIR"))?;
    let (settings, bowls) = (options.for_analysis(), options.position_or_start(&[])?.bowls());
    let most = tools::table_stones_fitting(bowls, settings.memory);
    let stones = args.up_to.unwrap_or(most.min(tools::table_stones_fitting(bowls, DEFAULT_TABLE_MIB)));
    if stones > most {
        bail!(Usage::new(format!(
            "with {} MiB of --memory a table holds at most {most} stones, not {stones}",
            settings.memory
        )));
    }
    create_folder(folder)?;
    let (path, entries) = tools::build_table(&settings, bowls, stones, None, Some(folder))?;
    let (path, entries) = (path.unwrap_or_default(), HumanCount(entries as u64));
    Ok(writeln!(io::stdout(), "{}: {entries} positions of up to {stones} stones", path.display())?)
}

pub(crate) fn book(args: &BookArgs, options: &Options) -> Result<()> {
    create_folder(&args.folder)?;
    let mut settings = options.for_analysis();
    for capture in
        Capture::BOTH.into_iter().filter(|&rule| options.named_capture.is_none_or(|named| named == rule))
    {
        settings.capture = capture;
        if args.only != Some(BookPart::Prepared) {
            let spinner = ProgressBar::new_spinner();
            let report = |entries| spinner.set_message(format!("{capture}: {entries} positions"));
            let book = tools::compile_book(&settings, report).map_err(starting_error)?;
            spinner.finish_and_clear();
            write(&args.folder.join(format!("book-{capture}.bin")), &book)?;
        }
        if args.only != Some(BookPart::Proven) {
            let spinner = ProgressBar::new_spinner();
            let report = |done: f32| spinner.set_message(format!("{capture}: {:.0}% prepared", 100.0 * done));
            let turns = tools::prepare_first_turns(&settings, report).map_err(starting_error)?;
            spinner.finish_and_clear();
            write(&args.folder.join(format!("prepared-{capture}.tsv")), turns.as_bytes())?;
        }
    }
    Ok(())
}

pub(crate) fn train(args: &TrainArgs, options: &Options) -> Result<()> {
    if !(args.effort > 0.0 && args.effort <= 20.0) {
        bail!(Usage::new("--effort must be above 0 and at most 20"));
    }
    let (settings, bowls) = (options.for_analysis(), options.position_or_start(&[])?.bowls());
    create_folder(&args.folder)?;
    let report =
        |examples, loss: f32| note(format_args!("{} examples, loss {loss:.4}", HumanCount(examples as u64)));
    let training = tools::Training {
        seed: settings.seed,
        effort: args.effort,
        threads: settings.threads,
        report: &report,
    };
    let (file, weights) = match args.network {
        Network::Evaluation => (format!("evaluation-{bowls}.bin"), training.evaluation(bowls)),
        Network::Order => (format!("order-{bowls}.bin"), training.order(bowls)),
    };
    write(&args.folder.join(file), &weights.context("not enough memory for the endgame tables")?)
}

/// Before the long work, so that none is lost to a folder that cannot be made.
fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| Usage::new(format!("cannot create {folder:?}")))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    tools::atomic_file::write(path, bytes).with_context(|| format!("cannot write {path:?}"))?;
    Ok(writeln!(io::stdout(), "{}: {}", path.display(), HumanBytes(bytes.len() as u64))?)
}
