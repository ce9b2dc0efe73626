//! `referee report`.

pub(crate) use crate::report::{Args, run};
