//! What plays a run's games: this machine, or a cluster.

use std::ops::ControlFlow;

use anyhow::Result;

use super::{run::Run, schedule::Fixture};

/// Is shown the run as its games come in, and may call off the rest.
pub(crate) type Watch<'a> = dyn FnMut(&Run) -> ControlFlow<()> + 'a;

pub(crate) trait Executor {
    /// Returns once every fixture is on file or `watch` has called off the rest.
    fn play(&self, run: &mut Run, fixtures: &[Fixture], watch: &mut Watch) -> Result<()>;

    /// How many rounds of a sequential test keep it busy.
    fn rounds_at_once(&self) -> u32;
}
