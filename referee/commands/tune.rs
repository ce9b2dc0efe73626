//! `referee tune`.

pub(crate) use crate::tune::{Args, run};
