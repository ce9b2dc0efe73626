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
    lobby::Lobby,
    occupant::{Occupant, Offered},
    room::Room,
    routes,
    scoresheet::Scoresheet,
    secret::Secret,
    shared::SharedRoom,
    store::Store,
};
use crate::{
    game::{History, Options, record::Pair},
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
    pub guest_link: Option<String>,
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
        let store = games.map(Store::open).transpose()?;
        let lobby = Arc::new(Lobby::new(options, Offered::new(programs), origin, store, wake));

        let mut warnings = lobby.reopen_stored()?;
        let first = first_room(&lobby, lan).map_err(|error| warnings.push(error)).ok();
        let (mut host_link, mut guest_link) =
            (format!("{}/#{}", base_at(Ipv4Addr::LOCALHOST), lobby.secret), None);
        if let Some(first) = first.filter(|_| lan) {
            let (secret, player) = (Secret::new(), first.lock().history().side_of(Side::Max));
            first.change(|room| room.invitations[player] = Some(secret.clone()));
            guest_link = Some(format!("{}/#{secret}", base_at(lan_address())));
            if lobby.rooms().len() > 1 {
                host_link += &format!("/{}", first.id);
            }
        }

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

/// The game that the command line describes: a stored one with that start and those rules, or else a new one.
fn first_room(lobby: &Lobby, has_guest: bool) -> Result<Arc<SharedRoom>> {
    let sheet = Scoresheet::new(&lobby.options)?;
    let rules = |history: &History| (history.start(), history.capture(), history.has_pie());
    let fits = |room: &Room| {
        let has_seat = !has_guest || room.seats[room.history().side_of(Side::Max)].is_person();
        has_seat && rules(room.history()) == rules(&sheet.history)
    };
    if let Some(stored) = lobby.rooms().into_iter().rfind(|shared| fits(&shared.lock())) {
        return Ok(stored);
    }
    let opponent = if has_guest { Occupant::person(Side::Max) } else { lobby.offered.first_opponent() };
    lobby.open(Room::new(sheet, Pair { min: Occupant::person(Side::Min), max: opponent }))
}
