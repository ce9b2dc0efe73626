//! Lists, copies and removes a program's files: the one way for private copies, the sandbox and builds.

mod archive;
mod copy;
mod list;
mod remove;

pub(super) use archive::{receive, send, under};
pub(crate) use copy::copy_folder;
pub(crate) use list::{FileKind, FileList};
pub(crate) use remove::remove_folder;
