//! Opens the first games, and serves them and all later ones.

use std::{
    net::{Ipv4Addr, TcpListener},
    path::Path,
    sync::{Arc, mpsc},
    thread,
};

use anyhow::Result;
use kalah::Side;

use super::{
    address::{self, Names, PublicUrl},
    analyst,
    connections::{CappedListener, Trust},
    guard::Secret,
    lobby::Lobby,
    players::{Programs, default_name, person},
    room::Room,
    routes,
    scoresheet::Scoresheet,
    shared::SharedRoom,
    store::{Board, Store},
};
use crate::{
    game::{Options, record::Pair},
    player::Player,
};

pub(crate) struct Config<'a> {
    pub listener: TcpListener,
    pub lan: bool,
    pub public_url: Option<PublicUrl>,
    pub games: Option<&'a Path>,
    pub programs: &'a [Player],
    pub options: Options,
}

pub(crate) struct Server {
    pub host_link: String,
    /// With the side that the guest plays.
    pub guest_link: Option<(Side, String)>,
    /// Why some stored games, or the first game, were not opened.
    pub warnings: Vec<anyhow::Error>,
    listener: TcpListener,
    names: Names,
    lobby: Arc<Lobby>,
}

impl Server {
    pub(crate) fn new(
        Config { listener, lan, public_url, games, programs, options }: Config,
    ) -> Result<Server> {
        let port = listener.local_addr()?.port();
        let base_at =
            |address| public_url.as_ref().map_or(format!("http://{address}:{port}"), PublicUrl::base);
        let lan_address = || address::lan_addresses().first().copied().unwrap_or(Ipv4Addr::LOCALHOST);
        let origin = (lan || public_url.is_some()).then(|| base_at(lan_address()));
        let (wake, woken) = mpsc::sync_channel(1);
        let blank = Scoresheet::new(&options)?;
        let store = games.map(|folder| Store::open(folder, Board::of(&blank.history))).transpose()?;
        let last = store.as_ref().and_then(Store::last);
        let programs = Programs(programs.iter().cloned().map(Arc::new).collect());
        let lobby = Arc::new(Lobby::new(options, programs, origin, store, wake));

        let mut warnings = lobby.reopen_stored()?;
        let first = first_room(&lobby, blank, last, lan).map_err(|error| warnings.push(error)).ok();
        let host_link = format!("{}/#{}", base_at(Ipv4Addr::LOCALHOST), lobby.secret);
        let guest_link = first.filter(|_| lan).map(|first| {
            first.change(|room| {
                let secret = Secret::new();
                room.invite(room.guest_seat, secret);
                (room.history().side_of(room.guest_seat), format!("{}/#{secret}", base_at(lan_address())))
            })
        });

        let (for_analysis, for_probes) = (lobby.clone(), lobby.clone());
        thread::spawn(move || analyst::run(&for_analysis, &woken));
        thread::spawn(move || for_probes.probe_programs());
        Ok(Server { host_link, guest_link, warnings, listener, names: Names::new(lan, public_url), lobby })
    }

    pub(crate) fn run(self) -> Result<()> {
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = CappedListener::new(tokio::net::TcpListener::from_std(self.listener)?);
            let router = routes::router(self.lobby, self.names);
            Ok(axum::serve(listener, router.into_make_service_with_connect_info::<Trust>()).await?)
        })
    }
}

/// The game that the host `last` had, unless the command line newly asks for some board. Then it is the latest game on
/// that board, or else the `blank` one.
fn first_room(
    lobby: &Lobby,
    blank: Scoresheet,
    last: Option<(u64, bool)>,
    has_guest: bool,
) -> Result<Arc<SharedRoom>> {
    let (board, usual) =
        (Board::of(&blank.history), Board::of(&Scoresheet::new(&Options::default())?.history));
    let takes_any = board == usual || last.is_some_and(|(_, same_board)| same_board);
    let fits = |shared: &Arc<SharedRoom>| {
        let room = shared.lock();
        (takes_any || Board::of(room.history()) == board) && (!has_guest || room.is_person(room.guest_seat))
    };
    let rank = |shared: &Arc<SharedRoom>| (last.is_some_and(|(id, _)| id == shared.id), shared.id);
    if let Some(stored) = lobby.rooms().into_iter().filter(fits).max_by_key(rank) {
        lobby.host_turns_to(stored.id);
        return Ok(stored);
    }
    let max = if has_guest { person(&default_name(Side::Max)) } else { lobby.programs.first_opponent() };
    lobby.open(Room::new(blank, Pair { min: person(&default_name(Side::Min)), max }))
}
