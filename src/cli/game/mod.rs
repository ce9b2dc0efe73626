//! Plays under a referee, in one of its protocols.

mod board;
mod bth;
mod contestant;
mod course;
mod kgp;
mod manchester;
mod socket;

use std::{io, path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use clap::{ArgMatches, builder::BoolishValueParser};
use kalah::{Capture, Pace, Settings, Side, Style, input, protocol::Protocol, support::usage::Usage};

use super::{
    options::{EngineArgs, StartArgs, seconds, warn_if_typed},
    streams::{filled_lines, note},
};

pub(crate) fn play(side: Option<Side>, args: &Args, matches: &ArgMatches) -> Result<()> {
    if let Some(side) = side.filter(|_| args.protocol != Protocol::Course) {
        note(format_args!(
            "player: {side} has no effect under {}, where the referee gives the side",
            args.protocol
        ));
    }
    // The protocol may come from the referee, unknown to whoever typed the options, so these are no errors.
    let unused: [&[&str]; 2] = match args.protocol {
        Protocol::Course => [&["connect", "name", "pie"], &[]],
        Protocol::Board => [&["connect", "name"], &StartArgs::IDS],
        Protocol::Manchester => [&["connect", "name"], &[]],
        Protocol::Bth => [&["name", "pie"], &StartArgs::IDS],
        Protocol::Kgp => {
            [&["pie", "pace", "style", "risk", "cunning_time", "stats", "trace"], &StartArgs::IDS]
        }
    };
    warn_if_typed(matches, &unused.concat(), &format!("under the {} protocol", args.protocol));
    match args.protocol {
        Protocol::Course => course::play(side.context("no side was named")?, args),
        Protocol::Board => board::play(args),
        Protocol::Manchester => manchester::play(args),
        Protocol::Kgp => kgp::play(args),
        Protocol::Bth => bth::play(args),
    }
}

#[derive(clap::Args)]
#[group(id = "game")]
#[command(next_help_heading = "Options of a game")]
pub(crate) struct Args {
    /// How the referee talks: course, board, manchester, kgp or bth
    #[arg(long, env = "KALAH_PROTOCOL", default_value_t, value_name = "NAME", value_parser = input::name::<Protocol>)]
    pub(crate) protocol: Protocol,
    /// The kgp or bth server; for kgp also a ws:// or wss:// address [default: KGP_HOST and KGP_PORT; there is no other]
    #[arg(long, env = "KALAH_CONNECT", value_name = "HOST:PORT|URL")]
    connect: Option<String>,
    /// The name to sign in to a kgp server with; the token is read from KGP_TOKEN
    #[arg(long, env = "KALAH_NAME")]
    name: Option<String>,
    /// The most CPU for one move, beside the budget for the game
    #[arg(long, env = "KALAH_MOVE_TIME", value_name = "SECONDS", value_parser = seconds)]
    move_time: Option<Duration>,
    /// Play under the pie rule [default: yes under manchester, otherwise no]
    #[arg(long, env = "KALAH_PIE", value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    pie: Option<bool>,
    /// The most CPU that cunning spends in a game; a move gets under a tenth of it [default: 10]
    #[arg(long, env = "KALAH_CUNNING_TIME", value_name = "SECONDS", value_parser = seconds)]
    cunning_time: Option<Duration>,
    /// Strength
    #[arg(long, env = "KALAH_LEVEL", default_value_t = 10, value_name = "1..10")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=10))]
    level: u8,
    /// How unproven moves share the budget: simple, defensive, aggressive or adaptive
    #[arg(long, env = "KALAH_PACE", default_value_t, value_name = "NAME", value_parser = input::name::<Pace>)]
    pace: Pace,
    /// Play for the opponent's mistakes, or only the proven best
    #[arg(long, env = "KALAH_STYLE", default_value_t, value_name = "cunning|perfect", value_parser = input::name::<Style>)]
    style: Style,
    /// What cunning may give up of its first proven value [default: 4 from a lost start, otherwise 0]
    #[arg(long, env = "KALAH_RISK", value_name = "STONES")]
    risk: Option<u32>,
    /// Fixes the random choices [default: a new one each game]
    #[arg(long, env = "KALAH_SEED", value_name = "N")]
    seed: Option<u64>,
    /// Write a CSV row for each move
    #[arg(long, env = "KALAH_STATS", value_name = "FILE")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    /// What was asked for, with the defaults of the protocol's own course for the rest.
    fn settings(&self) -> Settings {
        let mut settings = self.engine.over(Settings::default());
        (settings.move_time, settings.pace, settings.level) = (self.move_time, self.pace, self.level);
        (settings.style, settings.risk) = (self.style, self.risk);
        settings.seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        settings.cunning_time = self.cunning_time.unwrap_or(settings.cunning_time);
        if matches!(self.protocol, Protocol::Manchester | Protocol::Kgp | Protocol::Bth) {
            settings.capture = self.engine.rule().named.unwrap_or(Capture::Opposite);
        }
        if self.protocol == Protocol::Manchester {
            settings.budget = self.engine.budget.unwrap_or(Duration::from_secs(3600));
        }
        settings
    }
}

/// Each line as it arrives, parsed.
fn messages<T>(parse: fn(&str) -> Result<T>) -> impl Iterator<Item = Result<T>> {
    filled_lines(io::stdin().lock()).map(move |line| {
        let line = line.context(Usage::new("cannot read the referee's line"))?;
        parse(&line).with_context(|| {
            Usage::new(other_protocol(&line).unwrap_or_else(|| "a bad line from the referee".to_owned()))
        })
    })
}

/// Advice for a line that could not be parsed, if it belongs to another protocol.
fn other_protocol(line: &str) -> Option<String> {
    let protocol = Protocol::of_referee_line(line)?;
    Some(format!("the referee seems to speak {protocol}, so try --protocol {protocol}"))
}
