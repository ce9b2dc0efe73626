//! The engine through one game under a referee: its clocks, its statistics and its trace.

use std::{fs::File, path::Path, time::Duration};

use anyhow::{Context, Result};
use kalah::{Capture, Choice, Player, Position, Settings, Side, support::usage::Usage};

use super::Args;
use crate::cli::{
    options::starting_error,
    process_cpu,
    streams::{note, trace},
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
    /// The CPU that earlier games took.
    cpu_before_game: Duration,
    cpu_at_last_answer: Duration,
}

impl Contestant {
    pub(super) fn new(args: &Args) -> Result<Contestant> {
        Ok(Contestant {
            settings: args.settings(),
            keeps_rule: args.engine.rule().named.is_some(),
            player: None,
            stats: args.stats.as_deref().map(Stats::create).transpose()?,
            traces: args.engine.trace,
            moves: 0,
            cpu_before_game: Duration::ZERO,
            cpu_at_last_answer: Duration::ZERO,
        })
    }

    /// Starts the engine for a game from `start`, so that an unfit stored table is refused before any move.
    pub(super) fn start(&mut self, start: &Position) -> Result<()> {
        self.player = Some(Player::new(&self.engine_settings(), start).map_err(starting_error)?);
        Ok(())
    }

    /// Gets ready to move in any position, given its last move and the position before that. Another game has a whole
    /// budget, from the last answer on.
    pub(super) fn resume(&mut self, last_move: Option<(Position, usize)>, position: &Position) -> Result<()> {
        match last_move {
            None => self.start(position)?,
            Some((before, _)) if is_another_game(&before, position) => {
                (self.player, self.moves, self.cpu_before_game) = (None, 0, self.cpu_at_last_answer);
            }
            Some((before, bowl)) => {
                self.catch_up(|capture| {
                    let after =
                        before.play(bowl, capture).ok().filter(|_| before.mover() == position.mover())?;
                    after.turn_to(position, capture)
                })?;
            }
        }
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
        settings.budget = thinking_time(settings.budget, used - self.cpu_before_game);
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
        let (used, left) =
            (now - self.cpu_at_last_answer, self.settings.budget.saturating_sub(now - self.cpu_before_game));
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

/// Whether no moves under any rule lead from `before` to `next`. Anything less certain gets no new budget,
/// since a referee would count it as the same game.
fn is_another_game(before: &Position, next: &Position) -> bool {
    (next.bowls(), next.stones()) != (before.bowls(), before.stones())
        || Side::BOTH.into_iter().any(|side| next.kalah(side) < before.kalah(side))
        || next.counts() == before.counts()
}

/// The time that may still go to thinking once `used` of `limit` is gone. The reserve is for the last moves,
/// for giving memory back, and for the kernel's own ways of charging a busy machine's processes.
pub(super) fn thinking_time(limit: Duration, used: Duration) -> Duration {
    let reserve = Duration::from_millis(10) + (limit / 10).min(Duration::from_millis(300) + limit / 100);
    limit.saturating_sub(reserve + used)
}

/// The CSV file of `--stats`.
struct Stats(csv::Writer<File>);

impl Stats {
    fn create(path: &Path) -> Result<Stats> {
        let created = || -> Result<Stats> {
            let mut writer = csv::Writer::from_path(path)?;
            writer.write_record([
                "move", "bowl", "depth", "nodes", "cpu_used", "cpu_left", "value", "proven",
            ])?;
            writer.flush()?;
            Ok(Stats(writer))
        };
        created().context(Usage::new(format!("cannot write {path:?}")))
    }

    /// Flushed at once, since a referee may end the player after its last move.
    fn add(&mut self, number: usize, choice: &Choice, used: Duration, left: Duration) -> Result<()> {
        let [used, left] = [used, left].map(|time| format!("{:.6}", time.as_secs_f64()));
        let Choice { bowl, depth, nodes, worth, .. } = choice;
        self.0.serialize((number, bowl, depth, nodes, used, left, worth.value, worth.is_exact()))?;
        Ok(self.0.flush()?)
    }
}
