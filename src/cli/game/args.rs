//! The options that only a game has.

use std::time::Duration;

use clap::builder::BoolishValueParser;
use kalah::{Capture, Settings, tools::protocol::Protocol};

use crate::cli::options::{Options, seconds};

#[derive(clap::Args)]
#[group(id = "game")]
#[command(next_help_heading = "Options of a game")]
pub(crate) struct Args {
    /// How the referee talks: course, board, manchester or kgp
    #[arg(long, env = "KALAH_PROTOCOL", default_value_t, value_name = "NAME")]
    pub(crate) protocol: Protocol,
    /// The kgp server [default: what KGP_HOST and KGP_PORT say; there is no other]
    #[arg(long, env = "KALAH_CONNECT", value_name = "HOST:PORT")]
    pub(super) connect: Option<String>,
    /// The most CPU for one move, beside the budget for the game
    #[arg(long, env = "KALAH_MOVE_TIME", value_name = "SECONDS", value_parser = seconds)]
    move_time: Option<Duration>,
    /// Play under the pie rule [default: yes under manchester, otherwise no]
    #[arg(long, env = "KALAH_PIE", value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    pub(super) pie: Option<bool>,
    /// The most CPU that cunning spends in a game; a move gets under a tenth of it [default: 10]
    #[arg(long, env = "KALAH_CUNNING_TIME", value_name = "SECONDS", value_parser = seconds)]
    cunning_time: Option<Duration>,
}

impl Args {
    /// What was asked for, with the defaults of the protocol's own course for the rest.
    pub(super) fn settings(&self, options: &Options) -> Settings {
        let mut settings = options.for_game();
        settings.move_time = self.move_time;
        settings.cunning_time = self.cunning_time.unwrap_or(settings.cunning_time);
        if matches!(self.protocol, Protocol::Manchester | Protocol::Kgp) {
            settings.capture = options.named_capture.unwrap_or(Capture::Opposite);
        }
        if self.protocol == Protocol::Manchester {
            settings.budget = options.budget.unwrap_or(Duration::from_secs(3600));
        }
        settings
    }
}
