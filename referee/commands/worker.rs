//! `referee worker`.

pub(crate) use crate::tournament::{WorkerArgs as Args, work as run};
