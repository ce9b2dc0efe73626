//! Chooses one side's moves through a game, within its budget.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use super::{
    EngineError, Settings, Style, Worth,
    levels::Handicap,
    strategy::{Deadlines, Decision, Strategy},
};
use crate::{
    board::{Board, Bowl, Rules},
    book::Oracle,
    opponent::Cunning,
    rules::Position,
    system::clock::Deadline,
};

/// A player's move, and what it knows of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// The place to sow from.
    pub bowl: usize,
    /// The worth of the position that was put to the player.
    pub worth: Worth,
    /// How far a depth-limited search looked; zero if none was needed.
    pub depth: u32,
    /// The nodes of all searches for this move.
    pub nodes: u64,
}

/// Chooses one side's moves through one game. Any position may be put to it, so a game can be taken back.
pub struct Player {
    strategy: Strategy,
    /// The CPU left for the game; none for a built-in opponent.
    left: Option<Duration>,
    cancel: Option<Arc<AtomicBool>>,
    oracle: Option<Oracle>,
}

impl Player {
    /// A player for a game from `start`.
    ///
    /// # Errors
    /// If stored tables were named and cannot be used.
    pub fn new(settings: &Settings, start: &Position) -> Result<Player, EngineError> {
        let handicap = Handicap::of_level(settings.level);
        let mut player = Player { left: Some(settings.budget), ..Player::built_in(settings, handicap) };
        let time = player.deadlines();
        player.oracle = Some(player.new_oracle(start, &time)?);
        player.left = time.game.left();
        if settings.style == Style::Cunning
            && handicap.is_none()
            && settings.depth.is_none()
            && Board::fits(start)
        {
            player.strategy.cunning = Some(Cunning::new(
                Rules::new(start.bowls(), settings.capture),
                2 * settings.search_bytes(),
                settings.risk,
            ));
        }
        Ok(player)
    }

    /// A player without a budget.
    pub(super) fn built_in(settings: &Settings, handicap: Option<Handicap>) -> Player {
        Player { strategy: Strategy::new(settings.clone(), handicap), left: None, cancel: None, oracle: None }
    }

    /// Tells the player that its opponent sowed `bowl` in `before`.
    pub fn observe(&mut self, before: &Position, bowl: usize) {
        let same_board = self.oracle.as_ref().is_some_and(|oracle| oracle.rules.bowls() == before.bowls());
        if let Some(cunning) = &mut self.strategy.cunning
            && same_board
            && Board::fits(before)
            && let Some(bowl) = Bowl::at(before, bowl)
        {
            cunning.observe(before, bowl);
        }
    }

    /// Lets another thread hurry [`Player::choose`] by setting the flag.
    pub fn set_cancel(&mut self, cancel: Arc<AtomicBool>) {
        self.cancel = Some(cancel);
    }

    /// Corrects the CPU left for the game, for a caller that spends some of the budget itself.
    pub fn set_budget_left(&mut self, left: Duration) {
        self.left = Some(left);
    }

    /// Changes [`Settings::move_time`] for the moves to come.
    pub fn set_move_time(&mut self, move_time: Option<Duration>) {
        self.strategy.settings.move_time = move_time;
    }

    /// Chooses a move for the side to move.
    ///
    /// # Errors
    /// If the game is over, or the system refuses even the smallest tables.
    pub fn choose(&mut self, position: &Position) -> Result<Choice, EngineError> {
        self.choose_preferring(position, &[])
    }

    /// As [`Player::choose`], but takes one of the `preferred` bowls if that is proven to be as good.
    ///
    /// # Errors
    /// As [`Player::choose`].
    pub fn choose_preferring(
        &mut self,
        position: &Position,
        preferred: &[usize],
    ) -> Result<Choice, EngineError> {
        let (Decision { bowl, worth, depth }, nodes) = self
            .with_oracle(position, |strategy, oracle, time| {
                strategy.decide(oracle, position, preferred, time)
            })?;
        Ok(Choice { bowl: bowl.place(position), worth, depth, nodes })
    }

    /// Does one move's work with the oracle for this board, and charges its CPU. Returns its nodes too.
    fn with_oracle<T>(
        &mut self,
        position: &Position,
        work: impl FnOnce(&mut Strategy, &mut Oracle, &Deadlines) -> T,
    ) -> Result<(T, u64), EngineError> {
        if position.is_over() {
            return Err(EngineError::GameOver);
        }
        let time = self.deadlines();
        let mut oracle = match self.oracle.take().filter(|oracle| oracle.rules.bowls() == position.bowls()) {
            Some(oracle) => oracle,
            None => {
                self.strategy.cunning = None;
                self.new_oracle(position, &time)?
            }
        };
        let nodes_before = self.nodes(&oracle);
        let result = work(&mut self.strategy, &mut oracle, &time);
        let nodes = self.nodes(&oracle) - nodes_before;
        (self.oracle, self.left) = (Some(oracle), time.game.left());
        Ok((result, nodes))
    }

    fn deadlines(&self) -> Deadlines {
        let game = Deadline::after(self.strategy.settings.clock(), self.left, self.cancel.clone());
        Deadlines::new(game, self.strategy.settings.move_time)
    }

    fn new_oracle(&self, position: &Position, time: &Deadlines) -> Result<Oracle, EngineError> {
        self.strategy.settings.oracle(position.bowls(), &time.this_move.share(0.3))
    }

    fn nodes(&self, oracle: &Oracle) -> u64 {
        oracle.nodes() + self.strategy.cunning.as_ref().map_or(0, Cunning::nodes)
    }
}

/// A player's two decisions under the pie rule.
impl Player {
    /// The move for [`Position::play_pie_opening`] that leaves the game nearest to even. The opponent will take
    /// the better side, so the choice's worth is never above zero.
    ///
    /// # Errors
    /// As [`Player::choose`].
    pub fn choose_pie_opening(&mut self, start: &Position) -> Result<Choice, EngineError> {
        let (openings, nodes) = self.with_oracle(start, |strategy, oracle, time| {
            let (bowls, capture) = (start.legal_moves(), oracle.rules.capture());
            let appraise = |(index, &bowl): (usize, &usize)| {
                let after = start.play_pie_opening(bowl, capture).expect("the move is legal");
                (bowl, strategy.appraise(oracle, &after, &time.part(bowls.len(), bowls.len() - index)))
            };
            bowls.iter().enumerate().map(appraise).collect::<Vec<_>>()
        })?;
        let (bowl, nearest) = (openings.iter())
            .min_by(|(_, a), (_, b)| a.margin.abs().total_cmp(&b.margin.abs()))
            .expect("the game is not over");
        let value = -nearest.worth.value.abs();
        let worth = match openings.iter().all(|(_, opening)| opening.worth.is_exact()) {
            true => Worth { value, lower: value, upper: value },
            false => Worth { value, lower: -(start.stones() as i32), upper: 0 },
        };
        Ok(Choice { bowl: *bowl, worth, depth: nearest.depth, nodes })
    }

    /// Whether the side to move does better to swap than to play on, which is when it stands to lose. Whatever
    /// is decided, go on calling [`Player::choose`] on the turns of the side that the player then has.
    ///
    /// # Errors
    /// As [`Player::choose`].
    pub fn wants_swap(&mut self, position: &Position) -> Result<bool, EngineError> {
        // An opening that was chosen to be even says nothing of how the opponent plays to win.
        if let Some(cunning) = &mut self.strategy.cunning {
            cunning.forget_pending();
        }
        let (appraisal, _) =
            self.with_oracle(position, |strategy, oracle, time| strategy.appraise(oracle, position, time))?;
        Ok(appraisal.margin < 0.0)
    }
}
