//! A player's files: finding, fingerprinting and copying them.

pub(crate) mod class;
pub(crate) mod files;
pub(crate) mod fingerprint;
pub(crate) mod program;
pub(crate) mod run_folder;
pub(crate) mod tree;

pub(crate) use program::{Private, Program};
