//! The strongest search for its time: it spends its depth on the moves whose evaluation is near the window.

mod children;
mod reductions;
mod searcher;

pub(crate) use children::Expander;
pub(super) use searcher::SelectiveSearcher;
