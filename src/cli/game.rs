//! One game over stdin and stdout.

use std::{io, time::Duration};

use anyhow::Result;
use kalah::{Capture, Player, Position, Settings, Side, tools::process_cpu};

use super::{
    follower::Follower,
    note,
    options::{Options, starting_error},
    protocol::{read_move, write_move},
    stats::Stats,
};

pub(crate) fn play(side: Side, options: &Options) -> Result<()> {
    let mut settings = options.for_game();
    let budget = settings.budget;
    let mut game =
        Follower::new(options.position_or_start(&[])?, settings.capture, options.named_capture.is_some());
    let mut stats = options.stats.as_deref().map(Stats::create).transpose()?;
    settings.budget = thinking_time(budget);
    let mut player = Player::new(&settings, &game.position).map_err(starting_error)?;
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut counted = Duration::ZERO;
    for number in 1.. {
        if game.position.is_over() {
            break;
        }
        let bowl = if game.position.mover() == side {
            player.set_budget_left(thinking_time(budget));
            let choice = player.choose_preferring(&game.position, &game.legal_under_both())?;
            // The row comes first: after the last move, some referees end the player at once.
            let now = process_cpu();
            if let Some(Err(error)) = stats
                .as_mut()
                .map(|stats| stats.add(number, &choice, now - counted, budget.saturating_sub(now)))
            {
                note(format_args!("player: no more statistics: {error}"));
                stats = None;
            }
            counted = now;
            write_move(&mut output, choice.bowl)?;
            choice.bowl
        } else {
            let bowl = read_move(&mut input)?;
            let switched = match bowl {
                Some(bowl) => game.admit(bowl)?,
                None => game.admit_end(side.other())?,
            };
            if switched {
                let (old, new) = (game.capture.other(), game.capture);
                note(format_args!(
                    "player: the game does not fit --capture {old}; switching to --capture {new}"
                ));
                drop(player);
                player = player_under(new, &settings, &game.position, budget)?;
            }
            let Some(bowl) = bowl else { break };
            player.observe(&game.position, bowl);
            bowl
        };
        if options.trace {
            trace(&game.position, bowl, game.capture)?;
        }
        game.play(bowl)?;
    }
    Ok(())
}

/// What is left of the budget, less a reserve for the last moves, for giving memory back, and for the
/// kernel's own ways of charging a busy machine's processes.
fn thinking_time(budget: Duration) -> Duration {
    let reserve = Duration::from_millis(10) + (budget / 10).min(Duration::from_millis(300) + budget / 100);
    budget.saturating_sub(reserve + process_cpu())
}

/// In mid-game a stored table that is missing for the new rule is no reason to stop.
fn player_under(
    capture: Capture,
    settings: &Settings,
    position: &Position,
    budget: Duration,
) -> Result<Player> {
    let mut settings = settings.clone();
    (settings.capture, settings.budget) = (capture, thinking_time(budget));
    Ok(Player::new(&settings, position).or_else(|_| {
        settings.tables = None;
        Player::new(&settings, position)
    })?)
}

pub(crate) fn trace(position: &Position, bowl: usize, capture: Capture) -> Result<()> {
    let mut lines = vec![format!("{} plays {bowl}", position.mover())];
    for step in position.steps(bowl, capture)? {
        let counts: Vec<String> = step.counts.iter().map(u32::to_string).collect();
        lines.push(format!("  {:<28} value {:>+4}  board {}", step.change, step.margin, counts.join(" ")));
    }
    note(lines.join("\n"));
    Ok(())
}
