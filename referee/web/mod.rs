//! `referee serve`: playing and studying games in a browser.
//!
//! ```text
//! page ── guard ── routes ── lobby ── table (a game) ─┬─ driver thread: engines and programs
//!                                                     └─ the one analysis thread
//! ```

mod action;
mod address;
mod analysis;
mod connections;
mod driver;
mod game;
mod guard;
mod lobby;
mod occupant;
mod page;
mod routes;
mod secret;
mod table;
mod view;

use std::{
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use kalah::{Opponent, Side};

use self::{
    address::Names,
    connections::{Door, Trust},
    game::Game,
    lobby::Lobby,
    occupant::Occupant,
    secret::Secret,
};
use crate::{
    game::{Options, record::Pair},
    process::check_sandbox,
    seat::{Contender, Entrant},
    support::{text, usage::Usage},
};

const USUAL_PORT: u16 = 6404;
const FIRST_OPPONENT: Opponent = Opponent::Level(3);
const EXAMPLES: &str = "\
Examples:
  referee serve                           play the engine; open the link that it prints
  referee serve ./mine 'python3 bot.py'   offer these programs for the seats too
  referee serve --lan                     play someone on another device";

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
    #[command(flatten)]
    options: Options,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let line = action::new_history(&args.options)?;
    let programs = args.programs.iter().map(|name| contender(name)).collect::<Result<Vec<_>>>()?;
    if args.options.sandbox {
        check_sandbox()?;
    }
    let listener = listen(args.port, args.lan)?;
    let port = listener.local_addr()?.port();
    let lan_address = || address::lan_addresses().first().copied().unwrap_or(Ipv4Addr::LOCALHOST);
    let lobby =
        Lobby::start(args.options, programs, args.lan.then(|| format!("http://{}:{port}", lan_address())));

    let opponent = match lobby.programs.first() {
        _ if args.lan => Occupant::person(Side::Max),
        Some(program) => Occupant::Program(0, program.clone()),
        None => Occupant::Engine(FIRST_OPPONENT),
    };
    let mut game = Game::new(line, Pair { min: Occupant::person(Side::Min), max: opponent });
    let mut links = format!("Open http://127.0.0.1:{port}/#{}\n", lobby.secret);
    if let Some(origin) = &lobby.lan_origin {
        links +=
            &format!("Your guest plays MAX at {origin}/#{}\n", game.invitations.max.insert(Secret::new()));
    }
    lobby.open(game)?;
    text::print_line(
        links + "Keep the first link to yourself. Ctrl-C stops the server, and unsaved games end with it.",
    )?;

    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let router = routes::router(lobby, Names::new(args.lan));
        let door = Door::new(tokio::net::TcpListener::from_std(listener)?);
        Ok(axum::serve(door, router.into_make_service_with_connect_info::<Trust>()).await?)
    })
}

fn contender(name: &str) -> Result<Arc<Contender>> {
    let entrant = Entrant::resolve(name)?;
    ensure!(
        entrant.program().is_some(),
        Usage::new(format!("{name} is no program; the page always offers it"))
    );
    entrant.ensure_startable()?;
    Ok(Contender::new(&entrant))
}

/// On a shared machine someone else may have the usual port, so any other will do unless one was named.
fn listen(port: Option<u16>, lan: bool) -> Result<TcpListener> {
    let bind =
        |port| TcpListener::bind((if lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST }, port));
    match port {
        Some(port) => bind(port).with_context(|| Usage::new(format!("cannot listen on port {port}"))),
        None => bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen"),
    }
}
