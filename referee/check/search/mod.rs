//! Does a player make the moves of a sound search?

use serde::{Deserialize, Serialize};

/// The search that a player is said to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Search {
    pub depth: u8,
    /// None if it has one of its own.
    pub evaluation: Option<Evaluation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Evaluation {
    /// One kalah less the other
    Difference,
}

#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[group(id = "search-options")]
pub(crate) struct SearchArgs {
    /// Look for bugs in a search that looks N moves ahead
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=12))]
    depth: Option<u8>,
    /// What that search makes of a position at its horizon [default: anything]
    #[arg(long, value_name = "NAME", requires = "depth", ignore_case = true)]
    evaluation: Option<Evaluation>,
}

impl SearchArgs {
    pub(crate) fn search(&self) -> Option<Search> {
        self.depth.map(|depth| Search { depth, evaluation: self.evaluation })
    }
}
