//! What came of a build, as `builds/FINGERPRINT.json` keeps it.

use std::{fs, path::Path};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::{player::Status, support::files::replace_file};

const VERSION: u32 = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Outcome {
    version: u32,
    /// What runs the program, if the build decided that.
    pub command: Option<Vec<String>>,
    /// Why it cannot play.
    failure: Option<String>,
    /// Only one that is held has this.
    remedy: Option<String>,
    /// The options that it rests on. A player that was built and never asked rests on none.
    pub conditions: Option<String>,
}

impl Outcome {
    pub(super) fn new(command: Option<Vec<String>>, status: Status) -> Outcome {
        let (failure, remedy) = match status {
            Status::Ready => (None, None),
            Status::Failed { reason } => (Some(reason), None),
            Status::Held { reason, remedy } => (Some(reason), Some(remedy)),
        };
        Outcome { version: VERSION, command, failure, remedy, conditions: None }
    }

    pub(super) fn status(&self) -> Status {
        match (&self.failure, &self.remedy) {
            (None, _) => Status::Ready,
            (Some(reason), None) => Status::failed(reason),
            (Some(reason), Some(remedy)) => Status::held(reason, remedy),
        }
    }

    /// None if it cannot be read, and so has to be built again.
    pub(super) fn read(file: &Path) -> Option<Outcome> {
        serde_json::from_slice(&fs::read(file).ok()?).ok().filter(|read: &Outcome| read.version <= VERSION)
    }

    pub(super) fn write(&self, file: &Path) -> Result<()> {
        replace_file(file, &serde_json::to_vec(self)?)
    }
}
