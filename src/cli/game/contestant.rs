//! The engine through one game under a referee: its clocks, its statistics and its trace.

use std::time::Duration;

use anyhow::Result;
use kalah::{Capture, Choice, Player, Position, Settings, tools::process_cpu};

use super::{reserve::thinking_time, stats::Stats};
use crate::cli::{
    options::{Options, starting_error},
    stderr::{note, trace},
};

pub(super) struct Contestant {
    /// Its budget and move time are the referee's limits. The engine is given less.
    settings: Settings,
    /// A capture rule that was named is never given up.
    keeps_rule: bool,
    /// None until it is next needed, after a restart.
    player: Option<Player>,
    stats: Option<Stats>,
    traces: bool,
    /// The moves of both sides so far.
    moves: usize,
    cpu_at_last_answer: Duration,
}

impl Contestant {
    pub(super) fn new(settings: Settings, options: &Options) -> Result<Contestant> {
        Ok(Contestant {
            settings,
            keeps_rule: options.named_capture.is_some(),
            player: None,
            stats: options.stats.as_deref().map(Stats::create).transpose()?,
            traces: options.trace,
            moves: 0,
            cpu_at_last_answer: Duration::ZERO,
        })
    }

    /// Starts the engine for a game from `start`, so that an unfit stored table is refused before any move.
    pub(super) fn start(&mut self, start: &Position) -> Result<()> {
        self.player = Some(Player::new(&self.engine_settings(), start).map_err(starting_error)?);
        Ok(())
    }

    pub(super) fn capture(&self) -> Capture {
        self.settings.capture
    }

    /// Takes one of the `preferred` bowls if that is as good.
    pub(super) fn choose(&mut self, position: &Position, preferred: &[usize]) -> Result<usize> {
        let choice = self.player(position)?.choose_preferring(position, preferred)?;
        self.record(position, &choice)
    }

    pub(super) fn choose_pie_opening(&mut self, start: &Position) -> Result<usize> {
        let choice = self.player(start)?.choose_pie_opening(start)?;
        self.record(start, &choice)
    }

    pub(super) fn wants_swap(&mut self, position: &Position) -> Result<bool> {
        Ok(self.player(position)?.wants_swap(position)?)
    }

    /// Takes in a move of the opponent's.
    pub(super) fn observe(&mut self, before: &Position, bowl: usize) -> Result<()> {
        self.player(before)?.observe(before, bowl);
        self.count_move(before, bowl)
    }

    /// Catches up with a position that the referee sent. `opponents_moves` gives those that lead there under
    /// a capture rule. If none do, the engine forgets the game so far, and the result is false.
    pub(super) fn catch_up(
        &mut self,
        opponents_moves: impl Fn(Capture) -> Option<Vec<(Position, usize)>>,
    ) -> Result<bool> {
        let mut moves = opponents_moves(self.capture());
        if moves.is_none() && !self.keeps_rule {
            moves = opponents_moves(self.capture().other()).inspect(|_| self.switch_rule());
        }
        let Some(moves) = moves else {
            self.player = None;
            return Ok(false);
        };
        moves.iter().try_for_each(|(before, bowl)| self.observe(before, *bowl))?;
        Ok(true)
    }

    pub(super) fn switch_rule(&mut self) {
        let (old, new) = (self.capture(), self.capture().other());
        note(format_args!("player: the game does not fit --capture {old}; switching to --capture {new}"));
        (self.settings.capture, self.player) = (new, None);
    }

    /// Takes time from the budget that the referee counts although no CPU was used.
    pub(super) fn charge(&mut self, time: Duration) {
        self.settings.budget = self.settings.budget.saturating_sub(time);
    }

    /// The settings with the time that is left now.
    fn engine_settings(&self) -> Settings {
        let (mut settings, used) = (self.settings.clone(), process_cpu());
        settings.budget = thinking_time(settings.budget, used);
        settings.move_time =
            settings.move_time.map(|limit| thinking_time(limit, used - self.cpu_at_last_answer));
        settings
    }

    /// The engine, with its clocks set to the time that is left now.
    fn player(&mut self, position: &Position) -> Result<&mut Player> {
        let mut player = match self.player.take() {
            Some(player) => player,
            // In mid-game a stored table that is missing for a new rule or board is no reason to stop.
            None => Player::new(&self.engine_settings(), position).or_else(|_| {
                self.settings.tables = None;
                Player::new(&self.engine_settings(), position)
            })?,
        };
        let left = self.engine_settings();
        player.set_budget_left(left.budget);
        player.set_move_time(left.move_time);
        Ok(self.player.insert(player))
    }

    /// Comes before the move is sent: after the last move, some referees end the player at once.
    fn record(&mut self, position: &Position, choice: &Choice) -> Result<usize> {
        self.count_move(position, choice.bowl)?;
        let now = process_cpu();
        let (used, left) = (now - self.cpu_at_last_answer, self.settings.budget.saturating_sub(now));
        if let Some(Err(error)) = self.stats.as_mut().map(|stats| stats.add(self.moves, choice, used, left)) {
            note(format_args!("player: no more statistics: {error}"));
            self.stats = None;
        }
        self.cpu_at_last_answer = now;
        Ok(choice.bowl)
    }

    fn count_move(&mut self, before: &Position, bowl: usize) -> Result<()> {
        self.moves += 1;
        if self.traces { trace(before, bowl, self.capture()) } else { Ok(()) }
    }
}
