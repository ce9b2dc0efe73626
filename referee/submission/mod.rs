//! A player's files: finding, unpacking, building, fingerprinting and copying them.
//!
//! ```text
//! find → list, class → download → gather → unpack        what was handed in: a `Submission`
//! build → survey → entry_point, recipe → tidy            its copy, ready to play: a `Built`
//! ```

mod build;
pub(crate) mod class;
mod download;
mod entry_point;
pub(crate) mod files;
mod find;
pub(crate) mod fingerprint;
mod gather;
mod handed_in;
mod layout;
mod list;
mod origin;
pub(crate) mod output_folder;
pub(crate) mod program;
mod recipe;
pub(crate) mod run_folder;
mod sites;
mod survey;
mod tidy;
mod toolchain;
pub(crate) mod tree;
mod unpack;

pub(crate) use build::{Builder, Built};
pub(crate) use find::Intake;
pub(crate) use handed_in::{Build, Submission, words};
pub(crate) use list::without_protocol;
pub(crate) use list::{Defaults, Found};
pub(crate) use origin::{LeftOut, Origin, Site, Student};
pub(crate) use program::{Private, Program};
pub(crate) use recipe::Recipe;
