//! What a person at the terminal sees. It goes to stderr, so that stdout holds only the result.

use std::{
    env,
    fmt::Display,
    io::{self, IsTerminal, Write},
};

use kalah::{Capture, Change, Position, Side};

use super::line::Played;

pub(crate) struct Screen {
    coloured: bool,
    pub names: [String; 2],
}

impl Screen {
    pub(crate) fn new(names: [String; 2]) -> Screen {
        let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_none_or(|term| term == "dumb");
        Screen { coloured: io::stderr().is_terminal() && !refused, names }
    }

    /// With stderr closed the game goes on unseen.
    pub(crate) fn say(&self, words: impl Display) {
        let _ = writeln!(io::stderr(), "{words}");
    }

    pub(crate) fn prompt(&self, position: &Position) {
        let words = format!(
            "{} to move ({})>",
            position.mover(),
            crate::support::text::spaced(&position.legal_moves())
        );
        let _ = write!(io::stderr(), "{} ", self.tinted(position.mover(), &words));
    }

    fn tinted(&self, side: Side, words: &str) -> String {
        let colour = if side == Side::Min { 36 } else { 33 };
        if self.coloured { format!("\x1b[1;{colour}m{words}\x1b[0m") } else { words.to_owned() }
    }

    /// The board in ASCII: MAX above, MIN below, and each bowl's number outside it.
    pub(crate) fn show(&self, position: &Position) {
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
        let title = |side: Side| self.tinted(side, &format!("{side}: {}", self.names[side.index()]));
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

    pub(crate) fn narrate(&self, number: usize, played: &Played, capture: Capture) {
        let mover = played.before.mover();
        let mut words = format!("{number}. {} plays {}", self.tinted(mover, &mover.to_string()), played.bowl);
        for step in played.before.steps(played.bowl, capture).unwrap_or_default() {
            if let Change::Capture { stones, .. } = step.change {
                words += &format!(" and captures {stones}");
            }
        }
        let again = !played.after.is_over() && played.after.mover() == mover;
        self.say(words + if again { " and moves again" } else { "" });
    }
}
