//! Single games, `referee review` and `referee check`, through the command line.
#![cfg(all(feature = "referee", target_os = "linux"))]

mod check;
mod cleanup;
mod command;
mod copies;
mod fallback;
mod harness;
mod machine;
mod metering;
mod mistakes;
mod people;
mod pie;
mod protocols;
mod records;
mod sandbox;
mod search;
mod verdicts;
