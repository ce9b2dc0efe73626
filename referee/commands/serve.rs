//! `referee serve`.

pub(crate) use crate::web::{Args, run};
