//! `referee tournament`, `report`, `tune` and `stats`, run as their users run them.
#![cfg(feature = "referee")]

mod archives;
mod builds;
mod class;
mod downloads;
mod faults;
mod feedback;
mod folder;
mod formats;
mod gradebook;
mod grading;
mod packing;
mod players;
mod protocols;
mod report;
mod resume;
mod slurm;
mod slurm_mock;
mod sprt;
mod stats;
mod stored;
mod support;
mod swiss;
mod tune;
mod update;
