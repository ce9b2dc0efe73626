//! Who handed a player in, as a tournament stores it.

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Site {
    Canvas,
    Moodle,
    Gradescope,
    Blackboard,
    Brightspace,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Student {
    pub site: Site,
    /// Empty where marking is anonymous.
    pub name: String,
    /// Canvas's or Brightspace's user id, Moodle's participant or group number, Blackboard's username, or
    /// Gradescope's SID. Gradescope's students and Moodle's default group may have none.
    pub id: String,
    /// Only Canvas's download tells.
    #[serde(default)]
    pub late: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
}

impl Student {
    /// Equal for one student in every download, whatever the name. Email and name serve only where there is no id.
    pub(crate) fn key(&self) -> (Site, &str) {
        let known = [&self.id, self.email.as_ref().unwrap_or(&self.id)].into_iter().find(|it| !it.is_empty());
        (self.site, known.unwrap_or(&self.name))
    }

    pub(crate) fn is_same(&self, other: &Student) -> bool {
        self.key() == other.key()
    }
}
