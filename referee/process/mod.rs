//! Starts, meters, sandboxes and cleans up one process tree. It knows nothing of Kalah.
//!
//! ```text
//! referee ── socket: orders and reports ── supervisor (meters, reaps, keeps stderr, kills)
//!    └────── pipes: input and output ───── program, and all that it starts
//! ```

mod bubblewrap;
mod build;
mod cgroup;
mod child;
mod error;
mod executable;
mod files;
mod job;
mod link;
pub(crate) mod os;
mod sandbox;
mod settings;
mod shortage;
mod status;
mod supervisor;
mod system_folders;
mod wire;

pub(crate) use build::BuildJob;
pub(crate) use error::{Blame, CopyError, StartError};
pub(crate) use executable::{find_executable, search_path};
pub(crate) use files::{FileKind, FileList, copy_folder, remove_folder};
pub(crate) use job::{Job, Limits, Workspace};
pub(crate) use link::{Link, State};
pub(crate) use settings::{Meter, Settings};
pub(crate) use status::{Activity, Breach, Ending, Look};
pub(crate) use supervisor::supervise_if_asked;
pub(crate) use system_folders::SystemFolders;
