//! A review as a table, or as JSON.

use kalah::Side;
use serde_json::json;

use crate::{
    analysis::{Judged, deciding_move, total_lost},
    game::record::{Pair, Reason, Record},
    support::text,
};

pub(crate) fn json_line(record: &Record, moves: &[Judged]) -> String {
    let line = json!({
        "capture": record.capture,
        "moves": moves,
        "lost": Pair::from_fn(|side| total_lost(moves, side)),
        "exact": moves.iter().all(|judged| judged.exact),
        "decided_by": deciding_move(moves).map(|at| at + 1),
    });
    line.to_string()
}

pub(crate) fn table(record: &Record, moves: &[Judged]) -> String {
    let name = |side: Side| match text::escape(&record.players[side].name) {
        name if name == side.to_string() => name,
        name => format!("{side} ({name})"),
    };
    let mut lines = vec![
        format!("{} against {}, capture rule {}", name(Side::Min), name(Side::Max), record.capture),
        String::new(),
        "move  side  played  value  best  lost".to_owned(),
    ];
    lines.extend(moves.iter().enumerate().map(|(at, &Judged { side, bowl, value, best, lost, exact })| {
        let note = if exact { "" } else { "  estimate" };
        format!("{:>4}  {side:<4}  {bowl:>6}  {value:>+5}  {best:>4}  {lost:>4}{note}", at + 1)
    }));
    let total = |side: Side| {
        let exact = moves.iter().all(|judged| judged.side != side || judged.exact);
        format!("{side} {}{}", if exact { "" } else { "about " }, total_lost(moves, side))
    };
    lines.push("\nThe value is the mover's final margin under perfect play, before the move.".to_owned());
    if moves.iter().any(|judged| !judged.exact) {
        lines
            .push("An estimate is a figure not proven in the time allowed; --budget allows more.".to_owned());
    }
    lines.push(format!("Stones lost: {}, {}", total(Side::Min), total(Side::Max)));
    lines.extend(turning_point(moves));
    lines.push(match &record.verdict {
        None => "The game is unfinished.".to_owned(),
        Some(verdict) => {
            let label = if verdict.reason == Reason::Score { "Result" } else { "Forfeit" };
            format!("{label}: {}", text::escape(verdict.detail.lines().next().unwrap_or_default()))
        }
    });
    lines.join("\n")
}

fn turning_point(moves: &[Judged]) -> Option<String> {
    let result = |value: i32| ["a loss", "a draw", "a win"][(value.signum() + 1) as usize];
    let deciding = deciding_move(moves);
    let sure = moves[deciding.unwrap_or(0)..].iter().all(|judged| judged.exact);
    let caveat = if sure { "" } else { ", by estimate" };
    let Judged { side, bowl, value, best, lost, .. } = *moves.get(deciding.unwrap_or(0))?;
    Some(match deciding {
        None => format!(
            "No move changed the outcome{caveat}: it was {} for {side} from the start.",
            result(value)
        ),
        Some(at) => format!(
            "Decided by move {}{caveat}: {side} played {bowl}, not {best}, and turned {} ({value:+}) into {} ({:+}).",
            at + 1,
            result(value),
            result(value - lost),
            value - lost,
        ),
    })
}
