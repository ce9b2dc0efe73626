//! A review as a table, or as JSON.

use kalah::Side;
use serde_json::json;

use crate::{
    analysis::{Loss, ReviewedMove, last_swing, move_name, move_number, swing_words},
    game::record::{EarlierPlayer, Pair, Reason, Record},
    support::text,
};

pub(crate) fn json_line(record: &Record, moves: &[ReviewedMove]) -> String {
    let line = json!({
        "capture": record.capture,
        "swapped": record.swapped,
        "moves": moves,
        "lost": Pair::from_fn(|side| total_lost(moves, record.side_of(side))),
        "exact": moves.iter().all(|made| made.loss.exact),
        "decided_by": last_swing(moves).map(|at| move_number(moves, at)),
        "reason": record.verdict.as_ref().map(|verdict| verdict.reason),
    });
    line.to_string()
}

pub(crate) fn table(record: &Record, moves: &[ReviewedMove]) -> String {
    let name = |side: Side| match text::escape(&record.players[side].name) {
        name if name == side.to_string() => name,
        name => format!("{side} ({name})"),
    };
    let mut lines = vec![
        format!("{} against {}, capture rule {}", name(Side::Min), name(Side::Max), record.capture),
        String::new(),
        "move  side  played  value  best  lost".to_owned(),
    ];
    lines.extend(moves.iter().map(|&ReviewedMove { side, loss, at, .. }| {
        let Loss { played, value, best, lost, exact } = loss;
        let [played, best] = [played, best].map(move_name);
        let note = if exact { "" } else { "  estimate" };
        format!(
            "{:>4}  {side:<4}  {played:>6}  {value:>+5}  {best:>4}  {lost:>4}{note}",
            move_number(moves, at)
        )
    }));
    let total = |side: Side| {
        let exact = moves.iter().all(|made| record.side_of(made.ply.by) != side || made.loss.exact);
        format!("{side} {}{}", if exact { "" } else { "about " }, total_lost(moves, record.side_of(side)))
    };
    lines.push("\nThe value is the mover's final margin under perfect play, before the move.".to_owned());
    if moves.iter().any(|made| !made.loss.exact) {
        lines
            .push("An estimate is a figure not proven in the time allowed; --budget allows more.".to_owned());
    }
    if record.swapped {
        lines.push(format!("They swapped, so the moves before the swap count for {}.", name(Side::Max)));
    }
    lines.extend(record.earlier_players.iter().map(|EarlierPlayer { player, moves }| {
        let moves: Vec<String> =
            moves.iter().map(|&at| if at == 0 { "swap".to_owned() } else { at.to_string() }).collect();
        format!(
            "Before its seat changed hands, {} made these moves: {}.",
            text::escape(&player.name),
            moves.join(" ")
        )
    }));
    lines.push(format!("Stones lost: {}, {}", total(Side::Min), total(Side::Max)));
    lines.extend(swing_words(moves, record.verdict.as_ref(), |made| made.side.to_string()));
    lines.push(match &record.verdict {
        None => "The game is unfinished.".to_owned(),
        Some(verdict) => {
            let label = if verdict.reason == Reason::Score { "Result" } else { "Forfeit" };
            format!("{label}: {}", text::escape(verdict.words().lines().next().unwrap_or_default()))
        }
    });
    if !record.variations.is_empty() {
        let count = text::counted(record.variations.len() as u64, "variation");
        lines.push(format!("The record also holds {count}; --variation N reviews one."));
    }
    lines.join("\n")
}

/// By the side on which the player started.
fn total_lost(moves: &[ReviewedMove], player: Side) -> i32 {
    moves.iter().filter(|made| made.ply.by == player).map(|made| made.loss.lost).sum()
}
