//! `referee stats`.

pub(crate) use crate::stats::{Args, run};
