//! A player's files: finding, building, fingerprinting and copying them.

pub(crate) mod build;
pub(crate) mod class;
pub(crate) mod files;
mod find;
pub(crate) mod fingerprint;
mod handed_in;
mod list;
mod origin;
pub(crate) mod output_folder;
pub(crate) mod program;
pub(crate) mod run_folder;
pub(crate) mod tree;

pub(crate) use find::find;
pub(crate) use handed_in::Submission;
pub(crate) use list::Found;
#[allow(unused_imports)]
pub(crate) use origin::{LeftOut, Origin, Site, Student};
pub(crate) use program::{Private, Program};
