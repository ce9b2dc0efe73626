//! What a player's author is told of its search.

use std::cmp::Ordering;

use kalah::{Side, protocol::Protocol};

use super::{
    Search,
    bug::Bug,
    evidence::{Choice, Evidence},
    model::{Bound, ExtraTurn, Model, RootMove},
};
use crate::{check::played::Played, game::belief::Board, support::text};

pub(super) fn passed(search: Search, evidence: &Evidence, sound: &Model) -> String {
    let (moves, depth) = (evidence.choices().len(), search.depth);
    let mut words = match search.evaluation {
        Some(_) => format!("all {moves} of its moves are among the best at depth {depth}"),
        None => format!("none of its {moves} moves is provably wrong at depth {depth}"),
    };
    words += match sound.counting.extra_turn {
        ExtraTurn::Counts => "",
        ExtraTurn::IsFree => ", if an extra turn costs no depth",
        ExtraTurn::Extends => ", if the search never stops in the middle of a turn",
    };
    if sound.counting.root == RootMove::IsFree {
        words += ", not counting the move itself";
    }
    if sound.capture != evidence.usual().capture {
        words +=
            &format!("\nIt searches under the capture rule {}; is that the course's rule?", sound.capture);
    } else if evidence.wasteful().next().is_some() {
        words += "\nIt gives stones away where that does not change the winner. A mark counts every stone.";
    }
    if search.evaluation.is_none() {
        words += "\nIf it evaluates by the kalahs' difference, --evaluation difference finds far more.";
    }
    words
}

/// `shown` is a move of `game`.
pub(super) fn failed(
    search: Search,
    evidence: &Evidence,
    bugs: &[Bug],
    shown: &Choice,
    game: &Played,
) -> String {
    let (depth, moves, wrong) = (search.depth, evidence.choices().len(), evidence.wrong().count());
    let (habits, mut advice): (Vec<_>, Vec<_>) = bugs.iter().map(|bug| bug.description()).unzip();
    advice.dedup();
    let only_wastes = evidence.sound_search().is_some();
    let count = match (search.evaluation, wrong) {
        _ if only_wastes => {
            format!(
                "sure to end with fewer stones than another: {} of its {moves} moves",
                evidence.wasteful().count()
            )
        }
        (None, _) => {
            format!("provably wrong at depth {depth}: {} of its {moves} moves", evidence.unusual().count())
        }
        (Some(_), 0) => format!("no one way to count depth {depth} accounts for all its {moves} moves"),
        (Some(_), _) => format!("not among the best at depth {depth}: {wrong} of its {moves} moves"),
    };
    let diagnosis = match (bugs, search.evaluation) {
        ([], None) => count,
        ([], Some(_)) => {
            format!("{count}\nIf its evaluation is not the kalahs' difference, leave out --evaluation.")
        }
        _ => format!(
            "it {}\n{}\nA search with that bug makes every move that it made.\nThese are {count}.",
            habits.join(", or "),
            advice.join("\n")
        ),
    };
    let model = if only_wastes { evidence.thrifty() } else { *evidence.usual() };
    format!("{diagnosis}\n{}\n{}", proof(&model, shown, game), repeat(game, shown.at.1))
}

fn proof(model: &Model, &Choice { ref board, bowl, at: (_, at), .. }: &Choice, game: &Played) -> String {
    let position = game.plies[at].before;
    let better = board.moves().max_by_key(|&bowl| model.value(board, bowl, Bound::Least)).unwrap_or(bowl);
    let line = |bowl, bound| {
        let (moves, end) = model.line(board, bowl, bound);
        format!("{}, and {}", text::spaced(&moves), standing(&end, board.mover))
    };
    format!(
        "The smallest such position is {position}\n{}\n\
         It played {bowl}, which gives at best:  {}\n\
         Bowl {better} is sure of at least:       {}",
        position.diagram(),
        line(bowl, Bound::Most),
        line(better, Bound::Least),
    )
}

/// How things are for `side` at the end of a line.
fn standing(board: &Board, side: Side) -> String {
    let stones = |side| board.kalah(side) + if board.is_over { board.in_bowls(side) } else { 0 };
    let (own, theirs) = (stones(side), stones(side.other()));
    let verb = match (own.cmp(&theirs), board.is_over, board.is_decided()) {
        (Ordering::Greater, true, _) => "wins",
        (Ordering::Less, true, _) => "loses",
        (Ordering::Equal, true, _) => "draws",
        (Ordering::Greater, _, true) => "is sure to win, at",
        (Ordering::Less, _, true) => "is sure to lose, at",
        (Ordering::Greater, ..) => "leads",
        (Ordering::Less, ..) => "trails",
        (Ordering::Equal, ..) => "is level at",
    };
    format!("{side} {verb} {own} to {theirs}")
}

fn repeat(game: &Played, at: usize) -> String {
    let lines = game.input(at).join(" ");
    let number = game.plies[..=at].iter().filter(|ply| ply.by == game.began_as).count();
    let side = game.side;
    match game.protocol {
        Protocol::Course => {
            format!("That is its move number {number} as {side}, after these lines of input: {lines}")
        }
        Protocol::Manchester => {
            format!("That is its move number {number}, after these lines of input: {lines}")
        }
        Protocol::Board => "To repeat it, give it that position as a line of input.".to_owned(),
        Protocol::Bth => {
            let board = kalah::protocol::bth::Reply::Board(game.plies[at].before);
            format!("To repeat it, give it the board {board}")
        }
        Protocol::Kgp => {
            let state = kalah::protocol::kgp::Board::from(&game.plies[at].before);
            format!("To repeat it, send it the state {state}, in which it is south.")
        }
    }
}
