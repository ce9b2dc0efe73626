//! Who reads a page, and so what it may show.

use kalah::Side;

use crate::{
    player::fingerprint::digest,
    tournament::{Fixture, Role, Run},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    Instructor,
    /// The author of this player.
    Student(usize),
    Class,
}

impl Audience {
    /// Whether it may see this player's name, mark and output.
    pub(super) fn may_see(self, player: usize) -> bool {
        self == Audience::Instructor || self == Audience::Student(player)
    }

    /// A program that was named by `--against` may be a student's too.
    pub(super) fn name(self, run: &Run, number: usize) -> String {
        let player = &run.manifest.players[number];
        let is_ours = player.role != Role::Entrant && !player.is_program();
        if is_ours || self.may_see(number) { player.name.clone() } else { run.manifest.alias(number) }
    }

    /// The run's own id is a digest of names, fingerprints and the seed, against which a guess could be tried.
    pub(super) fn game_id(self, run: &Run, fixture: &Fixture) -> String {
        if self == Audience::Instructor {
            return fixture.id.to_string();
        }
        let [min, max] = fixture.seats.map(|player| self.name(run, player));
        format!("{:016x}", digest([fixture.round.to_string(), min, max]))
    }

    /// The address, within a page, of a game as `seat` played it: after `at` plies, or else at its end.
    pub(super) fn link(self, run: &Run, (fixture, seat): (Fixture, Side), at: Option<usize>) -> String {
        let at = at.map_or("end".to_owned(), |at| at.to_string());
        format!("#game={}&move={at}&seat={}", self.game_id(run, &fixture), seat.index())
    }
}
