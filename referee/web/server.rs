//! Opens the first game, and serves it and all later ones.

use std::{
    net::{Ipv4Addr, TcpListener},
    sync::{Arc, mpsc},
    thread,
};

use anyhow::Result;
use kalah::Side;

use super::{
    address::{self, Names},
    analyst,
    connections::{CappedListener, Trust},
    lobby::Lobby,
    occupant::{Occupant, Offered},
    room::{Room, new_history},
    routes,
    secret::Secret,
};
use crate::{
    game::{Options, record::Pair},
    seat::Entrant,
};

pub(crate) struct Server {
    pub host_link: String,
    pub guest_link: Option<String>,
    listener: TcpListener,
    names: Names,
    lobby: Arc<Lobby>,
}

impl Server {
    pub(crate) fn new(
        listener: TcpListener,
        lan: bool,
        options: Options,
        programs: &[Entrant],
    ) -> Result<Server> {
        let port = listener.local_addr()?.port();
        let lan_address = || address::lan_addresses().first().copied().unwrap_or(Ipv4Addr::LOCALHOST);
        let origin = lan.then(|| format!("http://{}:{port}", lan_address()));
        let (wake, woken) = mpsc::sync_channel(1);
        let lobby = Arc::new(Lobby::new(options, Offered::new(programs), origin, wake));

        let opponent = if lan { Occupant::person(Side::Max) } else { lobby.offered.first_opponent() };
        let seats = Pair { min: Occupant::person(Side::Min), max: opponent };
        let mut room = Room::new(new_history(&lobby.options)?, seats);
        let invite = |origin| format!("{origin}/#{}", room.invitations.max.insert(Secret::new()));
        let guest_link = lobby.origin.as_ref().map(invite);
        lobby.open(room)?;

        let (for_analysis, for_probes) = (lobby.clone(), lobby.clone());
        thread::spawn(move || analyst::run(&for_analysis, &woken));
        thread::spawn(move || for_probes.probe_programs());
        let host_link = format!("http://127.0.0.1:{port}/#{}", lobby.secret);
        Ok(Server { host_link, guest_link, listener, names: Names::new(lan), lobby })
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
