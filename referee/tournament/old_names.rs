//! Names that `report` and `tune` still import.
#![allow(dead_code, unused_imports)]

use anyhow::{Result, ensure};

use super::{
    executor::{Executor, Watch},
    journal::JournalReader,
    local::LocalExecutor,
    run::Run,
    schedule::Fixture,
};
pub(crate) use super::{
    games::GameSummary as Game,
    sprt::{SprtEnd as End, SprtState as Trial},
};

pub(crate) struct Machine(usize);

impl Machine {
    pub(crate) fn new(concurrency: usize) -> Machine {
        Machine(concurrency)
    }

    pub(crate) fn play(&self, run: &mut Run, fixtures: &[Fixture], watch: &mut Watch) -> Result<()> {
        LocalExecutor::new(self.0).play(run, fixtures, watch)
    }
}

#[derive(Default)]
pub(crate) struct Reader(JournalReader);

impl Reader {
    pub(crate) fn read<T: serde::de::DeserializeOwned>(
        &mut self,
        folder: &std::path::Path,
        writer: &str,
        mut take: impl FnMut(T) -> bool,
    ) -> Result<()> {
        self.0.read(folder, writer, |line| {
            ensure!(take(line), "it makes no sense");
            Ok(())
        })
    }
}
