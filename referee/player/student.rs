//! Who handed a player in, as a tournament stores it.

use serde::{Deserialize, Serialize};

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
