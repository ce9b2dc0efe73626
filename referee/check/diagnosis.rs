//! The rules that could have made a player do all that it did.

use std::collections::{BTreeSet, HashSet};

use kalah::{Capture, Side};

use super::{played::Played, situations::Situations};
use crate::game::{
    belief::{Mistake, OnImpossibleMove, Rules},
    record::Reason,
};

/// A mistake can explain one forfeit by chance, and a few if the real one is much like it.
const FORFEITS_TO_NAME: usize = 2;
const FORFEITS_TO_SETTLE: usize = 5;

/// A whole account of how a program keeps its board.
#[derive(Clone, Copy)]
struct Theory {
    mistake: Option<Mistake>,
    /// Its rule when it is told none.
    capture: Capture,
    /// Whether it reads KALAH_CAPTURE.
    heeds_rule: bool,
    reaction: OnImpossibleMove,
}

impl Theory {
    fn capture_in(&self, game: &Played) -> Capture {
        if game.was_told && self.heeds_rule { game.record.capture } else { self.capture }
    }

    fn fits(&self, game: &Played) -> bool {
        game.transcript().fits(Rules::new(self.capture_in(game), self.mistake), self.reaction)
    }

    /// Whether its mistake, and not its capture rule, accounts for a forfeit.
    fn blames_mistake(&self, game: &Played) -> bool {
        !Theory { mistake: None, ..*self }.fits(game)
    }
}

pub(super) struct Diagnosis<'a> {
    games: Vec<&'a Played>,
    /// Those that fit every game; only sound ones, if any of them does.
    theories: Vec<Theory>,
}

impl<'a> Diagnosis<'a> {
    pub(super) fn of(games: &'a [Played]) -> Diagnosis<'a> {
        // Passing a limit says nothing of the board.
        let is_evidence = |game: &&Played| {
            game.forfeit().is_none_or(|reason| {
                [Reason::IllegalMove, Reason::Crash, Reason::Silence, Reason::BadOutput].contains(&reason)
            })
        };
        let games = Vec::from_iter(games.iter().filter(is_evidence));
        let fitting = |mistake: Option<Mistake>| {
            let habits = Capture::BOTH.into_iter().flat_map(|capture| [(capture, true), (capture, false)]);
            let all = habits.flat_map(|(capture, heeds_rule)| {
                OnImpossibleMove::ALL.map(|reaction| Theory { mistake, capture, heeds_rule, reaction })
            });
            Vec::from_iter(all.filter(|theory| games.iter().all(|game| theory.fits(game))))
        };
        let mut theories = fitting(None);
        if theories.is_empty() {
            theories = Mistake::COSTLY.into_iter().flat_map(|mistake| fitting(Some(mistake))).collect();
        }
        Diagnosis { games, theories }
    }

    /// The mistakes that could still be the player's, and that enough forfeits bear out.
    pub(super) fn mistakes(&self) -> Vec<Mistake> {
        if self.forfeits_explained() < FORFEITS_TO_NAME {
            Vec::new()
        } else {
            Vec::from_iter(self.possible())
        }
    }

    fn possible(&self) -> BTreeSet<Mistake> {
        self.theories.iter().filter_map(|theory| theory.mistake).collect()
    }

    /// The different forfeits that every theory puts down to its mistake.
    pub(super) fn forfeits_explained(&self) -> usize {
        self.forfeits().map(|game| (game.side, &game.record.moves)).collect::<HashSet<_>>().len()
    }

    fn forfeits(&self) -> impl Iterator<Item = &&'a Played> {
        self.games.iter().filter(|game| self.is_down_to_mistake(game))
    }

    pub(super) fn is_down_to_mistake(&self, game: &Played) -> bool {
        game.forfeit().is_some()
            && !self.theories.is_empty()
            && self.theories.iter().all(|theory| theory.fits(game) && theory.blames_mistake(game))
    }

    pub(super) fn games(&self) -> usize {
        self.games.len()
    }

    /// Whether nothing in the family of rules is left.
    pub(super) fn is_blank(&self) -> bool {
        self.theories.is_empty()
    }

    /// The capture rules that it may follow when it is told none.
    pub(super) fn captures(&self) -> Vec<Capture> {
        Capture::BOTH
            .into_iter()
            .filter(|&rule| self.theories.iter().any(|theory| theory.capture == rule))
            .collect()
    }

    /// What more games under `capture` should try to tell apart; nothing once they would add little.
    pub(super) fn suspects(&self, capture: Capture) -> Vec<Rules> {
        let possible = self.possible();
        if possible.len() == 1
            && self.forfeits_explained() >= FORFEITS_TO_SETTLE
            && self.sides_shown() == Side::BOTH
        {
            return Vec::new();
        }
        possible.into_iter().map(|mistake| Rules::new(capture, Some(mistake))).collect()
    }

    /// The sides that have made a move that is typical of the mistake, and that led to a forfeit. A program may
    /// go wrong for one side only, or in one bowl.
    pub(super) fn sides_shown(&self) -> Vec<Side> {
        let movers = Vec::from_iter(self.forfeits().filter_map(|game| {
            let rules = self.rules_in(game)?;
            let (mut board, bowl) = game.sowings()[game.transcript().parting(rules)?.0];
            let (mover, typical) = (board.mover, Situations::that_expose(rules));
            let met = Situations::play(&mut board, bowl, Rules::sound(game.record.capture), game.side);
            (typical.is_empty() || !(met & typical).is_empty()).then_some(mover)
        }));
        Side::BOTH.into_iter().filter(|side| movers.contains(side)).collect()
    }

    /// The player's rules in `game`, by the theory that keeps to the truth for longest.
    pub(super) fn rules_in(&self, game: &Played) -> Option<Rules> {
        let all = self.theories.iter().map(|theory| Rules::new(theory.capture_in(game), theory.mistake));
        all.max_by_key(|&rules| game.transcript().parting(rules).map(|(at, _)| at))
    }
}

/// The mistakes that `games`, all finished under `capture`, have not ruled out.
pub(super) fn unrefuted<'a>(games: impl Iterator<Item = &'a Played> + Clone, capture: Capture) -> Vec<Rules> {
    let all = Mistake::COSTLY.into_iter().map(|mistake| Rules::new(capture, Some(mistake)));
    all.filter(|&rules| games.clone().all(|game| game.transcript().could_be(rules))).collect()
}

/// Whether the player answered the last move of a finished game with a bowl that it still took for full.
pub(super) fn moves_after_end(game: &Played) -> bool {
    let Some((mut board, bowl)) = game.sowings().pop() else { return false };
    board.play(bowl, Rules::sound(game.record.capture));
    (board.mover, board.is_over) = (game.side, false);
    let extra = game.exit.unread_output.as_deref().unwrap_or_default();
    let number = extra.split(|c: char| !c.is_ascii_digit()).next().and_then(|number| number.parse().ok());
    game.forfeit().is_none() && number.is_some_and(|bowl| board.is_legal(bowl))
}
