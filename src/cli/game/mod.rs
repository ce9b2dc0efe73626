//! Plays under a referee, in one of its protocols.

mod args;
mod board;
mod contestant;
mod course;
mod follower;
mod input;
mod kgp;
mod manchester;
mod reserve;
mod stats;

use anyhow::{Context, Result};
pub(crate) use args::Args;
use kalah::{Side, tools::protocol::Protocol};

use super::{options::Options, stderr::note};

pub(crate) fn play(side: Option<Side>, args: &Args, options: &Options) -> Result<()> {
    if let Some(side) = side.filter(|_| args.protocol != Protocol::Course) {
        note(format_args!(
            "player: {side} has no effect under {}, where the referee gives the side",
            args.protocol
        ));
    }
    match args.protocol {
        Protocol::Course => course::play(side.context("no side was named")?, args, options),
        Protocol::Board => board::play(args, options),
        Protocol::Manchester => manchester::play(args, options),
        Protocol::Kgp => kgp::play(args, options),
    }
}
