//! `referee stats`, and the options of a sequential test.

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::{
    stats::{Counts, Decision, Elo, EloModel, Sprt, WIDEST_BOUND},
    support::{text, usage::Usage},
};

const EXAMPLES: &str = "\
Examples:
  referee stats 136 96 111                       wins, losses, draws
  referee stats 34 54 63 64 75                   pairs that scored 0, ½, 1, 1½, 2
  referee stats 34 54 31 32 64 75 --sprt -1 4    pairs LL, LD, WL, DD, WD, WW, and a test";
/// Beyond this, floats are too coarse for a test on lopsided counts.
const LARGEST_COUNT: u64 = 1_000_000_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Three counts of games, or five or six counts of pairs of games
    #[arg(value_name = "COUNT", required = true, allow_negative_numbers = true)]
    counts: Vec<String>,
    #[command(flatten)]
    sprt: SprtArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(crate) struct SprtArgs {
    /// Test whether the first player leads by ELO1 rather than by ELO0, with 5% error either way
    #[arg(long, num_args = 2, value_names = ["ELO0", "ELO1"], allow_negative_numbers = true)]
    #[arg(action = clap::ArgAction::Set)]
    sprt: Option<Vec<f64>>,
    /// The kind of Elo that the bounds of --sprt are in
    #[arg(long, value_enum, default_value = "normalized", ignore_case = true)]
    model: EloModel,
}

impl SprtArgs {
    pub(crate) fn test(&self) -> Result<Option<Sprt>> {
        let Some(&[elo0, elo1]) = self.sprt.as_deref() else { return Ok(None) };
        ensure!(
            -WIDEST_BOUND <= elo0 && elo0 < elo1 && elo1 <= WIDEST_BOUND,
            Usage::new(format!(
                "--sprt needs ELO0 below ELO1, both within ±{WIDEST_BOUND}, not {elo0} {elo1}"
            ))
        );
        Ok(Some(Sprt { elo0, elo1, model: self.model }))
    }
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    elo: Elo,
    llr: Option<f64>,
    decision: Option<Decision>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let counts = read_counts(&args.counts.join(" "))?;
    let test = args.sprt.test()?.map(|sprt| (sprt, sprt.llr(&counts)));
    let (elo, llr) = (counts.elo(), test.map(|(_, llr)| llr));
    if args.json {
        return Ok(text::print_line(serde_json::to_string(&Figures {
            elo,
            llr,
            decision: llr.map(Sprt::decide),
        })?)?);
    }
    let unit = if matches!(counts, Counts::Games(_)) { "Games" } else { "Pairs" };
    let verdict = test.map(|(sprt, llr)| format!("\n{}", sprt.describe(llr))).unwrap_or_default();
    Ok(text::print_line(format!("{unit}: {}\n{elo}{verdict}", counts.samples()))?)
}

/// Takes counts as other tools print them too: `[34, 54, 63, 64, 75]`. A comma between digits is left in
/// the word, and so refused, since it may be a thousands separator.
fn read_counts(text: &str) -> Result<Counts> {
    let words = text.split_whitespace().map(|word| word.trim_matches(['[', ']', ',', ';']));
    let count = |word: &str| {
        let wanted = format!("a count is a whole number from 0 to {LARGEST_COUNT}, not {word:?}");
        word.parse().ok().filter(|&count| count <= LARGEST_COUNT).context(Usage::new(wanted))
    };
    let counts = words.filter(|word| !word.is_empty()).map(count).collect::<Result<Vec<u64>>>()?;
    Counts::from_list(&counts).context(Usage::new(format!(
        "expected three counts (wins, losses, draws), or five or six counts of pairs, not {}",
        counts.len()
    )))
}
