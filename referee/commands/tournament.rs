//! `referee tournament`.

pub(crate) use crate::tournament::{Args, run};
