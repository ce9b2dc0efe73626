//! `referee check`.

pub(crate) use crate::check::{Args, run};
