//! A game under the `manchester` protocol. The referee's board and its word on who moves next always stand.

use std::time::Instant;

use anyhow::{Context, Result, bail};
use kalah::{
    Position, Side,
    protocol::{
        Hole, LineError,
        manchester::{Action, Message, Turn},
    },
    support::usage::Usage,
};

use super::{Args, contestant::Contestant, messages};
use crate::cli::{
    process_cpu,
    streams::{note, send_move},
};

const BOWLS: usize = 7;
const STONES: u32 = 7;

struct Game {
    contestant: Contestant,
    position: Position,
    side: Side,
    /// Whether our next turn is the pie rule's opening or its choice of sides.
    is_pie_turn: bool,
    /// Manchester's referee counts its hour in wall time, which on a busy machine is more than the CPU. A budget
    /// that was named is CPU, as everywhere.
    counts_wall_time: bool,
}

pub(super) fn play(args: &Args) -> Result<()> {
    let position = args.engine.start.start(BOWLS, STONES)?;
    let mut contestant = Contestant::new(args)?;
    contestant.start(&position)?;
    let mut messages = messages(|line| Ok(line.parse()?));
    let mut next = || messages.next().context(Usage::new("the input ended before END"))?;
    let side = match next()? {
        Message::Start(side) => side,
        Message::End => return Ok(()),
        other => bail!(out_of_order("START;South or START;North", &other)),
    };
    let mut game = Game {
        contestant,
        position,
        side,
        is_pie_turn: args.pie.unwrap_or(true),
        counts_wall_time: args.engine.budget.is_none(),
    };
    loop {
        if game.position.mover() == game.side && !game.position.is_over() {
            game.take_turn()?;
        }
        match next()? {
            Message::Change { action, counts, turn } => game.change(action, &counts, turn)?,
            Message::End => return Ok(()),
            other => bail!(out_of_order("CHANGE or END", &other)),
        }
    }
}

fn out_of_order(expected: &'static str, message: &Message) -> Usage {
    Usage::new(LineError::new(expected, &message.to_string()).to_string())
}

impl Game {
    fn take_turn(&mut self) -> Result<()> {
        let (started, cpu_before) = (Instant::now(), process_cpu());
        let (position, contestant) = (&self.position, &mut self.contestant);
        let sow = |bowl| Action::Move(Hole::of_bowl(position, bowl));
        let action = match (std::mem::take(&mut self.is_pie_turn), self.side) {
            (true, Side::Min) => sow(contestant.choose_pie_opening(position)?),
            (true, Side::Max) if contestant.wants_swap(position)? => Action::Swap,
            _ => sow(contestant.choose(position, &[])?),
        };
        if action == Action::Swap {
            self.side = self.side.other();
        }
        if self.counts_wall_time {
            contestant.charge(started.elapsed().saturating_sub(process_cpu() - cpu_before));
        }
        send_move(action)
    }

    fn change(&mut self, action: Action, counts: &[u32], turn: Turn) -> Result<()> {
        let (before, was_ours) = (self.position, self.position.mover() == self.side);
        if action == Action::Swap {
            self.side = self.side.other();
        }
        let mover = if turn == Turn::You { self.side } else { self.side.other() };
        self.position =
            Position::new(counts, mover).context(Usage::new("cannot play on the referee's board"))?;
        let is_expected = self.contestant.catch_up(|capture| {
            let Action::Move(hole) = action else { return Some(Vec::new()) };
            let bowl = hole.bowl(&before)?;
            let opponents_moves = if was_ours { Vec::new() } else { vec![(before, bowl)] };
            (before.play(bowl, capture).ok()?.counts() == self.position.counts()).then_some(opponents_moves)
        })?;
        if !is_expected {
            note(format_args!(
                "player: the referee's board {} does not follow from {before}; going on with the referee's",
                self.position
            ));
        }
        Ok(())
    }
}
