//! Who handed a player in, as a tournament stores it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::support::{progress::say, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Site {
    Canvas,
    Moodle,
    Gradescope,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Student {
    pub site: Site,
    /// Empty where marking is anonymous.
    pub name: String,
    /// Canvas's user id, Moodle's participant or group number, or Gradescope's SID.
    pub id: String,
    /// Only Canvas's download tells.
    #[serde(default)]
    pub late: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    /// None unless it came from a course site; several for a group.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub students: Vec<Student>,
    /// From the run's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build_log: Option<PathBuf>,
    /// What its build needs and this machine lacks, which is no fault of its author's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_tool: Option<String>,
}

/// Something in a class that is no player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LeftOut {
    pub name: String,
    /// Words that follow the name.
    pub reason: String,
}

impl LeftOut {
    pub(crate) fn warn(&self) {
        say(&format!("warning: leaving out {}, which {}", text::escape(&self.name), self.reason));
    }
}
