//! What a person at the terminal sees. It goes to stderr, so that stdout holds only the result.

use std::{
    env,
    fmt::Display,
    io::{self, IsTerminal, Write},
    time::Duration,
};

use kalah::{Change, Query, Side, Solver};

use crate::{
    analysis::{Line, Value},
    game::History,
    session::{Move, Offer, Turn},
    support::text,
};

const HINT_CPU: Duration = Duration::from_secs(5);

pub(crate) struct Screen {
    coloured: bool,
}

impl Screen {
    pub(crate) fn new() -> Screen {
        let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_none_or(|term| term == "dumb");
        Screen { coloured: io::stderr().is_terminal() && !refused }
    }

    /// With stderr closed the game goes on unseen.
    pub(crate) fn say(&self, words: impl Display) {
        let _ = writeln!(io::stderr(), "{words}");
    }

    pub(crate) fn prompt(&self, Turn { position, offer, .. }: &Turn) {
        let (mover, swap) = (position.mover(), if *offer == Offer::Swap { ", or swap" } else { "" });
        let words = format!("{mover} to move ({}{swap})>", text::spaced(&position.legal_moves()));
        let _ = write!(io::stderr(), "{} ", self.tinted(mover, &words));
    }

    fn tinted(&self, side: Side, words: &str) -> String {
        let colour = if side == Side::Min { 36 } else { 33 };
        if self.coloured { format!("\x1b[1;{colour}m{words}\x1b[0m") } else { words.to_owned() }
    }

    /// The board in ASCII: MAX above, MIN below, and each bowl's number outside it.
    pub(crate) fn show(&self, history: &History) {
        let position = history.position();
        let name = |side| text::escape(&history.players[history.side_of(side)].name);
        let counts = position.counts();
        let row = |side: Side, cell: &dyn Fn(usize) -> String| {
            let mut cells: Vec<String> = position.bowls_of(side).map(cell).collect();
            if side == Side::Max {
                cells.reverse();
            }
            cells.concat()
        };
        let numbers = |side| row(side, &|bowl| format!("{:>5} ", format!("[{bowl}]")));
        let count = |side, count: u32| self.tinted(side, &format!("{count:>3}"));
        let stones = |side| row(side, &|bowl| format!(" {} |", count(side, counts[bowl])));
        let kalah = |side| count(side, position.kalah(side));
        let title = |side: Side| self.tinted(side, &format!("{side}: {}", name(side)));
        let inner = "-----+".repeat(position.bowls());
        let lines = [
            format!("       {}", title(Side::Max)),
            format!("       {}", numbers(Side::Max).trim_end()),
            format!("+-----+{inner}-----+"),
            format!("| MAX |{}     |", stones(Side::Max)),
            format!("| {} +{inner} {} |", kalah(Side::Max), kalah(Side::Min)),
            format!("|     |{} MIN |", stones(Side::Min)),
            format!("+-----+{inner}-----+"),
            format!("       {}", numbers(Side::Min).trim_end()),
            format!("       {}", title(Side::Min)),
        ];
        self.say(format!("\n{}\n", lines.join("\n")));
    }

    pub(crate) fn narrate(&self, history: &History) {
        self.say(narrate(history, |side| self.tinted(side, &side.to_string())));
    }
}

/// The last move in words, such as `7. MIN plays 2 and captures 5`.
pub(crate) fn narrate(history: &History, name: impl Fn(Side) -> String) -> String {
    let Some(ply) = history.standing().last() else { return String::new() };
    let Move::Sow(bowl) = ply.played else {
        let [min, max] = Side::BOTH.map(|side| text::escape(&history.players[history.side_of(side)].name));
        return format!("{} swaps: {min} is now MIN, and {max} moves as MAX", name(Side::Max));
    };
    let mut words = format!("{}. {} plays {bowl}", history.turn().number - 1, name(ply.before.mover()));
    for step in ply.before.steps(bowl, history.capture()).unwrap_or_default() {
        if let Change::Capture { stones, .. } = step.change {
            words += &format!(" and captures {stones}");
        }
    }
    words + if ply.earns_extra_turn() { " and moves again" } else { "" }
}

/// The answer to `hint`: the best move, and what each move is worth. None if the game is over.
pub(super) fn advice(solver: &mut Solver, history: &History) -> Option<String> {
    let (Turn { position, offer, .. }, mut query) = (history.turn(), Query::default());
    let (best, moves): (usize, Vec<(usize, Value)>);
    let mut swap = None;
    if offer == Offer::Opening {
        query.budget = Some(HINT_CPU / position.bowls() as u32);
        moves = Line::of(history)
            .openings(&position, &mut |after| Some((&solver.solve(after, &query)).into()))?;
        best = moves.iter().max_by_key(|(_, value)| value.margin)?.0;
    } else {
        (query.all_moves, query.budget) = (true, Some(HINT_CPU));
        let solution = solver.solve(&position, &query);
        best = solution.best?;
        moves = solution.moves.iter().map(|&(bowl, worth)| (bowl, worth.into())).collect();
        let kept = Value::from(solution.worth);
        swap = (offer == Offer::Swap).then_some(Value { margin: -kept.margin, ..kept });
    }
    let advice =
        if swap.is_some_and(|swap| swap.margin > 0) { "swap".to_owned() } else { format!("play {best}") };
    let row = |name: &str, value: Value| {
        format!("\n  {name}: {:+} ({})", value.margin, if value.exact { "proven" } else { "estimated" })
    };
    let bowls: String = moves.iter().map(|&(bowl, value)| row(&format!("bowl {bowl:>2}"), value)).collect();
    let swap = swap.map(|value| row("swap   ", value)).unwrap_or_default();
    Some(format!("Hint: {advice}. Your final margin with best play:{bowls}{swap}"))
}
