//! A player in one game, kept in step with a history that may be taken back.
//!
//! No protocol has an undo, so a program that has heard too much is started anew: in the present position if it
//! takes one, and otherwise from the start, to be led through the same moves again.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::{Result, ensure};
use kalah::{Side, protocol::Protocol};

use super::history::History;
use crate::{
    player::{Command, Player},
    session::{Answer, Exit, Fault, Move, Options, Ply, Seating, Session},
};

/// What a restarted program gets at least, since starting is itself charged.
const LEAST_BUDGET_SECONDS: f64 = 1.0;

pub(super) struct Seat {
    pub player: Arc<Player>,
    /// What plays in its name, the first time that it is started.
    pub stand_in: Option<Box<dyn Session>>,
    began_as: Side,
    run: Option<Run>,
}

/// The game as a player meets it.
pub(super) struct Context<'a> {
    pub history: &'a History,
    pub options: &'a Options,
    pub opponent: Option<&'a Command>,
}

pub(super) enum Reply {
    Move(Ply),
    Fault(Fault),
    Pending,
    Person,
    /// Led through the game again, it chose another move after `at` plies.
    Strayed {
        at: usize,
    },
}

/// One run of the player.
struct Run {
    session: Box<dyn Session>,
    owner: Owner,
    /// The game as it knows it, from the first ply on.
    known: Vec<Ply>,
    /// How many plies lay before its start.
    skipped: usize,
    /// The session's CPU at its last move.
    charged: Duration,
}

/// Which plies a run takes for its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// Those of the player that began with this side.
    Player(Side),
    /// Those of this side. A `course` program knows of no swap, so after one it is started anew on its new side.
    Side(Side),
}

impl Owner {
    fn owns(self, ply: &Ply) -> bool {
        match self {
            Owner::Player(player) => ply.by == player,
            Owner::Side(side) => ply.played != Move::Swap && ply.before.mover() == side,
        }
    }
}

impl Seat {
    pub(super) fn new(player: Arc<Player>, began_as: Side) -> Seat {
        Seat { player, stand_in: None, began_as, run: None }
    }

    fn owner(&self, history: &History) -> Owner {
        match self.player.protocol() {
            Some(Protocol::Course) => Owner::Side(history.side_of(self.began_as)),
            _ => Owner::Player(self.began_as),
        }
    }

    /// Starts it if the game has only begun for it, so that a failure to start shows before any move. It says
    /// whether it did.
    pub(super) fn seat_early(&mut self, context: &Context) -> Result<bool> {
        let is_due = self.run.is_none() && !context.history.has_moved(self.began_as);
        if is_due {
            self.run = Some(self.start(context)?);
        }
        Ok(is_due)
    }

    /// Tells it of the plies that it has not heard, as far as it can follow them.
    pub(super) fn inform(&mut self, history: &History) {
        let (Some(run), standing) = (&mut self.run, history.standing()) else { return };
        let (agreed, keeps_board) = (run.agreed(standing), self.player.keeps_board());
        if !keeps_board {
            run.known.truncate(agreed);
        }
        if run.known.len() == agreed {
            let owner = run.owner;
            standing[agreed..]
                .iter()
                .take_while(|ply| !(keeps_board && owner.owns(ply)))
                .for_each(|ply| run.hear(ply));
        }
    }

    /// Asks for its move in the present position.
    pub(super) fn poll(&mut self, context: &Context, cancel: &Arc<AtomicBool>) -> Result<Reply> {
        let (history, now) = (context.history, context.history.standing().len());
        match &self.run {
            Some(run) if self.can_go_on(run, context) => {}
            _ => {
                // Two runs of one program may get in each other's way.
                self.run = None;
                self.run = Some(self.start(context)?);
            }
        }
        self.inform(history);
        let run = self.run.as_mut().expect("it has been started");
        // It cannot be asked twice, so a move that was undone or not used is made again.
        if let Some(ply) = run.known.get(now) {
            return Ok(Reply::Move(*ply));
        }
        let at = run.known.len();
        let played = match run.session.poll_move(&history.turn_at(at), cancel)? {
            Answer::Move(played) => played,
            Answer::Fault(fault) => return Ok(Reply::Fault(fault)),
            Answer::Pending => return Ok(Reply::Pending),
            Answer::Person => return Ok(Reply::Person),
        };
        let cpu = run.session.cpu().saturating_sub(run.charged);
        run.charged += cpu;
        let ply = history.ply_at(at, played, cpu)?;
        run.hear(&ply);
        Ok(match history.standing().get(at) {
            None => Reply::Move(ply),
            Some(repeated) if repeated.played == played => Reply::Pending,
            Some(_) => Reply::Strayed { at },
        })
    }

    fn can_go_on(&self, run: &Run, context: &Context) -> bool {
        let standing = context.history.standing();
        let agreed = run.agreed(standing);
        let is_ahead = agreed == standing.len()
            && agreed >= run.skipped
            && run.known.get(agreed).is_some_and(|ply| run.owner.owns(ply));
        let is_behind = agreed == run.known.len() && !self.should_skip(&standing[agreed..], context);
        !self.player.keeps_board() || (run.owner == self.owner(context.history) && (is_ahead || is_behind))
    }

    /// Whether it can be spared these plies, of which it would have to repeat one or could not follow one.
    fn should_skip(&self, plies: &[Ply], context: &Context) -> bool {
        let owner = self.owner(context.history);
        plies.iter().any(|ply| owner.owns(ply) || self.cannot_follow(ply, context.history))
            && self.player.takes_position(context.options)
    }

    /// A `course` program would give the pie rule's first move its extra turn.
    fn cannot_follow(&self, ply: &Ply, history: &History) -> bool {
        let is_unusual = |bowl| ply.before.play(bowl, history.capture()) != Ok(ply.after);
        self.player.protocol() == Some(Protocol::Course) && ply.played.bowl().is_some_and(is_unusual)
    }

    fn start(&mut self, context: &Context) -> Result<Run> {
        let (history, owner) = (context.history, self.owner(context.history));
        let standing = history.standing();
        let skipped = if self.should_skip(standing, context) { standing.len() } else { 0 };
        ensure!(
            !standing[skipped..].iter().any(|ply| self.cannot_follow(ply, history)),
            "{} can only play from the start",
            self.player.name
        );
        let is_spent =
            |(at, ply): &(usize, &Ply)| ply.by == self.began_as && (*at < skipped || !owner.owns(ply));
        let cpu_before: Duration = standing.iter().enumerate().filter(is_spent).map(|(_, ply)| ply.cpu).sum();
        let budget = context.options.budget;
        let options = &Options {
            position: Some(history.turn_at(skipped).position),
            stones: history.starting_stones().unwrap_or(context.options.stones),
            capture: history.capture(),
            pie: history.has_pie() && skipped == 0,
            budget: (budget - cpu_before.as_secs_f64()).max(LEAST_BUDGET_SECONDS.min(budget)),
            ..context.options.clone()
        };
        let (Owner::Player(side) | Owner::Side(side)) = owner;
        let seating = Seating { side, began_as: self.began_as, options, opponent: context.opponent };
        let session = self.stand_in.take().map_or_else(|| self.player.start(&seating), Ok)?;
        let known = standing[..skipped].to_vec();
        Ok(Run { session, owner, known, skipped, charged: Duration::ZERO })
    }

    /// A limit that it has passed, or why it did not start.
    pub(super) fn fault(&mut self) -> Result<Option<Fault>> {
        self.run.as_mut().map_or(Ok(None), |run| run.session.fault())
    }

    /// Gives it its name in the history, with what its session knows of it.
    pub(super) fn sign(&self, history: &mut History) {
        history.players[self.began_as] = (&*self.player).into();
        self.run.iter().for_each(|run| run.session.describe(&mut history.players[self.began_as]));
    }

    pub(super) fn hold(&mut self, is_held: bool) {
        self.run.iter_mut().for_each(|run| run.session.hold(is_held));
    }

    pub(super) fn dismiss(&mut self) {
        self.run.iter_mut().for_each(|run| run.session.dismiss());
    }

    /// Ends its run, after its dismissal. The last reading may be the first to show a limit passed.
    pub(super) fn finish(&mut self, history: &mut History) -> Result<Option<(Exit, Option<Fault>)>> {
        let Some(mut run) = self.run.take() else { return Ok(None) };
        let exit = run.session.finish()?;
        if history.players[self.began_as].name == self.player.name {
            run.session.describe(&mut history.players[self.began_as]);
        }
        // What a run has used on plies that were undone is no part of this game.
        let since_last_move = run.session.cpu().saturating_sub(run.charged);
        if run.agreed(history.standing()) == run.known.len() && !since_last_move.is_zero() {
            history.set_final_cpu(self.began_as, history.cpu(self.began_as) + since_last_move);
        }
        Ok(Some((exit, run.session.fault()?)))
    }
}

impl Run {
    /// How many of these plies, from the first, are the ones that it knows.
    fn agreed(&self, plies: &[Ply]) -> usize {
        self.known
            .iter()
            .zip(plies)
            .take_while(|(known, ply)| (known.played, known.after) == (ply.played, ply.after))
            .count()
    }

    fn hear(&mut self, ply: &Ply) {
        self.session.observe(ply, self.owner.owns(ply));
        self.known.push(*ply);
    }
}
