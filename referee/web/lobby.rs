//! All the games of one server, and who may see them.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
    thread,
};

use anyhow::{Result, ensure};
use kalah::Side;

use super::{
    analysis,
    driver::Driver,
    game::Game,
    secret::Secret,
    table::{Table, locked},
};
use crate::{game::Options, seat::Contender};

const MOST_GAMES: usize = 16;

/// Whose secret a request holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visitor {
    Host,
    Guest { game: u64, side: Side },
}

impl Visitor {
    pub(crate) fn may_see(self, id: u64) -> bool {
        !matches!(self, Visitor::Guest { game, .. } if game != id)
    }

    /// Whether this visitor makes the moves of `side`. A seat with a guest is the guest's alone.
    pub(crate) fn plays(self, side: Side, game: &Game) -> bool {
        match self {
            Visitor::Host => game.seats[side].is_person() && game.invitations[side].is_none(),
            Visitor::Guest { side: own, .. } => own == side && game.invitations[side].is_some(),
        }
    }
}

pub(crate) struct Lobby {
    pub secret: Secret,
    pub options: Options,
    pub programs: Vec<Arc<Contender>>,
    /// Where other devices reach the server, if they can.
    pub lan_origin: Option<String>,
    tables: Mutex<Vec<Arc<Table>>>,
    next_id: AtomicU64,
    analyst: mpsc::SyncSender<()>,
}

impl Lobby {
    pub(crate) fn start(
        options: Options,
        programs: Vec<Arc<Contender>>,
        lan_origin: Option<String>,
    ) -> Arc<Lobby> {
        let (analyst, woken) = mpsc::sync_channel(1);
        let (secret, tables, next_id) = (Secret::new(), Mutex::default(), AtomicU64::new(1));
        let lobby = Arc::new(Lobby { secret, options, programs, lan_origin, tables, next_id, analyst });
        let (for_analysis, for_probes) = (lobby.clone(), lobby.clone());
        thread::spawn(move || analysis::run(&for_analysis, &woken));
        thread::spawn(move || for_probes.probe_programs());
        lobby
    }

    /// Finds the programs that can join in mid-game, and lets the pages offer them.
    fn probe_programs(&self) {
        for _ in self.programs.iter().filter(|program| program.takes_position(&self.options)) {
            self.tables().iter().for_each(|table| table.change(|_| ()));
        }
    }

    pub(crate) fn wake_analyst(&self) {
        // A full channel means that it has been woken already.
        let _ = self.analyst.try_send(());
    }

    pub(crate) fn tables(&self) -> Vec<Arc<Table>> {
        locked(&self.tables).clone()
    }

    pub(crate) fn table(&self, id: u64) -> Option<Arc<Table>> {
        self.tables().into_iter().find(|table| table.id == id)
    }

    pub(crate) fn open(&self, game: Game) -> Result<u64> {
        let mut tables = locked(&self.tables);
        ensure!(tables.len() < MOST_GAMES, "{MOST_GAMES} games are open, which is the most; close one first");
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let table = Arc::new(Table::new(id, game));
        let driver = Driver::new(table.clone(), self.options.clone());
        thread::Builder::new().spawn(move || driver.run())?;
        tables.push(table);
        Ok(id)
    }

    pub(crate) fn close(&self, table: &Table) -> Result<()> {
        let mut tables = locked(&self.tables);
        ensure!(tables.len() > 1, "the last game stays open");
        tables.retain(|open| open.id != table.id);
        table.change(Game::close);
        Ok(())
    }

    pub(crate) fn visitor(&self, offered: &str) -> Option<Visitor> {
        let guest_at = |table: &Arc<Table>| {
            let game = table.lock();
            let invited =
                |&side: &Side| game.invitations[side].as_ref().is_some_and(|own| own.matches(offered));
            Side::BOTH.into_iter().find(invited).map(|side| Visitor::Guest { game: table.id, side })
        };
        if self.secret.matches(offered) {
            Some(Visitor::Host)
        } else {
            self.tables().iter().find_map(guest_at)
        }
    }
}
