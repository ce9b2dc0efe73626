//! `referee serve`.

use std::{
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};

use super::options::GameArgs;
use crate::{
    player::Player,
    support::{text, usage::Usage},
    web::{Config, PublicUrl, Server},
};

const USUAL_PORT: u16 = 6404;
const EXAMPLES: &str = "\
Examples:
  referee serve                           play the engine; open the link that it prints
  referee serve ./mine 'python3 bot.py'   offer these programs for the seats too
  referee serve --lan                     play someone on another device
  referee serve --games games             keep the open games when the server stops";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Player programs to offer for the seats: files, or commands in quotes
    #[arg(value_name = "PROGRAM")]
    programs: Vec<String>,
    /// The port to listen on; 0 takes any free one [default: 6404 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Listen on every interface, so that a guest can join from another device
    #[arg(long)]
    lan: bool,
    /// Keep the open games in this folder, and open those that it holds
    #[arg(long, value_name = "DIR")]
    games: Option<PathBuf>,
    /// The page's address behind a proxy, such as https://hub.example/user/NAME/proxy/6404/
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    #[command(flatten)]
    game: GameArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let programs = args.programs.iter().map(|name| program(name)).collect::<Result<Vec<_>>>()?;
    let options = args.game.options(&programs, false)?;
    let listener = listen(&args)?;
    let Args { lan, games, public_url, .. } = args;
    let proxy_note = public_url.as_ref().and(listener.local_addr().ok());
    let server = Server::new(Config {
        listener,
        lan,
        public_url,
        games: games.as_deref(),
        programs: &programs,
        options,
    })?;
    for warning in &server.warnings {
        eprintln!("referee: {}", text::escape(&format!("{warning:#}")));
    }
    let mut lines = vec![format!("Open {}", server.host_link)];
    lines.extend(server.guest_link.iter().map(|(side, link)| format!("Your guest plays {side} at {link}")));
    lines.extend(
        proxy_note.map(|own| format!("The proxy must pass that address on to / at port {}.", own.port())),
    );
    let fate = games.map_or("unsaved games end with it".to_owned(), |folder| {
        format!("the games stay in {}", text::escape_path(&folder))
    });
    lines.push(format!("Keep the first link to yourself. Ctrl-C stops the server, and {fate}."));
    text::print_line(lines.join("\n"))?;
    server.run()
}

fn program(name: &str) -> Result<Player> {
    let player = Player::parse(name)?;
    ensure!(player.is_program(), Usage::new(format!("{name} is no program; the page always offers it")));
    Ok(player)
}

/// On a shared machine someone else may have the usual port, so any other will do, unless one was named or a
/// proxy counts on it.
fn listen(args: &Args) -> Result<TcpListener> {
    let address = if args.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
    let bind = |port| TcpListener::bind((address, port));
    match args.port.or(args.public_url.as_ref().map(|_| USUAL_PORT)) {
        Some(port) => bind(port).with_context(|| Usage::new(format!("cannot listen on port {port}"))),
        None => bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen"),
    }
}
