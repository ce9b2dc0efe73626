//! A page for one student, which names no other.

use std::{collections::HashSet, fs};

use anyhow::Result;

use super::{
    audience::Audience,
    html::Page,
    replay::Replay,
    standings::{Report, Standing},
    summary::Summary,
    table::{Cell, Section, TextTable},
    words::{self, ABOUT},
};
use crate::{
    check::{self, Check},
    player::{Player, Status},
    support::{
        encoding,
        text::{counted, escape_lines},
    },
    tournament::Run,
};

const COSTLIEST_MOVES: usize = 5;

struct Feedback<'a> {
    run: &'a Run,
    report: &'a Report,
    row: &'a Standing,
    player: &'a Player,
    audience: Audience,
}

pub(super) fn page(run: &Run, report: &Report, row: &Standing) -> Result<String> {
    let (player, audience) = (&run.manifest.players[row.player], Audience::Student(row.player));
    let own = Feedback { run, report, row, player, audience };
    let (sections, fixtures) = match player.status.reason() {
        Some(reason) => {
            let failure = Section::of_lines("failure", "What happened", "", &format!("Your entry {reason}"));
            (vec![Some(failure), own.build_log()], Vec::new())
        }
        None => (
            vec![own.findings(), own.working(), own.forfeits(), own.costliest_moves(), own.build_log()],
            row.seats.iter().map(|&(fixture, _)| fixture).collect(),
        ),
    };
    Page {
        title: format!("Kalah feedback: {}", row.name),
        summary: own.summary(),
        sections: sections.into_iter().flatten().collect(),
        replay: Replay::new(run, audience, &[row], fixtures),
    }
    .to_html()
}

impl Feedback<'_> {
    fn summary(&self) -> Summary {
        let Feedback { run, report, row, player, .. } = self;
        let mut notices = vec![match &row.grade {
            Some(grade) if grade.set_by_hand => format!("Mark: {:.1} of 100, set by hand.", grade.mark.mark),
            Some(grade) => {
                let interval = words::interval(grade).map(|interval| format!(" (95% interval {interval})"));
                format!("Mark: {:.1} of 100{}.", grade.mark.mark, interval.unwrap_or_default())
            }
            None if player.status.is_held() => "No mark: your entry is held.".to_owned(),
            None => "No mark yet: the graded games are not all played.".to_owned(),
        }];
        notices.extend(
            (report.games_left > 0).then(|| "Unfinished: the run has games still to play.".to_owned()),
        );
        notices.extend(words::unmetered([*row]));
        let mut lines = match player.status {
            Status::Ready => self.results(),
            Status::Failed { .. } => vec!["Your program never played, so it won no stones.".to_owned()],
            Status::Held { .. } if row.grade.is_some() => vec!["The referee could not make your program play.".to_owned()],
            Status::Held { .. } => vec![
                "The referee could not make your program play, and that may be no fault of yours. This is not a 0: \
                 your instructor has to look at it."
                    .to_owned(),
            ],
        };
        lines.extend(row.rank.map(|_| format!("Your alias on the class's page is {}.", row.alias)));
        lines.push(format!("Rules: {}.", words::rules(run)));
        Summary { notices, lines }
    }

    /// Of a player that played.
    fn results(&self) -> Vec<String> {
        let (row, mut lines) = (self.row, Vec::new());
        if let Some(grade) = row.grade.as_ref().filter(|grade| grade.forfeits > 0) {
            let (forfeits, games) = (grade.forfeits, grade.games);
            lines.push(format!(
                "Your program forfeited {forfeits} of its {games} graded games, and a forfeit wins no stones."
            ));
        }
        if row.games > 0 {
            lines.push(format!(
                "The tournament does not count for the mark. There it won {}, drew {} and lost {}.",
                row.wins,
                row.draws,
                counted(row.losses.into(), "game"),
            ));
        }
        let cpu = Vec::from_iter(row.own_games(self.run).map(|(_, game, seat)| game.cpu_of(seat)));
        lines.extend(cpu.iter().copied().reduce(f64::max).map(|worst| {
            let (mean, games) =
                (cpu.iter().sum::<f64>() / cpu.len() as f64, counted(cpu.len() as u64, "game"));
            format!("CPU: {mean:.2} s a game, and {worst:.2} s at most, in {games}.")
        }));
        lines
    }

    fn findings(&self) -> Option<Section> {
        let findings = self.row.check.as_ref()?;
        let mut table = TextTable::new(&["<Check", "<Result", "<Finding"]);
        for finding in &findings.checks {
            if finding.status == check::Status::Failed
                || [Check::Rules, Check::Search].contains(&finding.name)
            {
                let [name, status] = [finding.name.to_string(), finding.status.to_string()].map(Cell::from);
                table.add([name, status, Cell::lines(&finding.detail)]);
            }
        }
        let help =
            "This is what \"referee check\" says of your program, from games of its own. It changes no mark.";
        Section::of("check", "What the check found", help, table)
    }

    fn working(&self) -> Option<Section> {
        let grade = self.row.grade.as_ref()?;
        let working = grade.working.as_ref()?;
        let mut table = TextTable::new(&[
            "<Opponent",
            "Stones won",
            "Out of",
            "Share",
            "Games",
            "Won",
            "Drawn",
            "Forfeits",
        ]);
        let mut add = |name: &str, [won, all]: [u32; 2], share: f64, games: [u32; 4]| {
            let stones =
                [name.to_owned(), won.to_string(), all.to_string(), format!("{:.1}%", 100.0 * share)];
            table.add(stones.into_iter().chain(games.map(|games| games.to_string())));
        };
        let mut totals = [0; 4];
        for row in &working.opponents {
            let games = [row.games, row.wins, row.draws, row.forfeits];
            totals = std::array::from_fn(|column| totals[column] + games[column]);
            add(&row.opponent, [row.stones_won, row.stones_in_all], row.share, games);
        }
        add("Total", [working.stones_won, working.stones_in_all], working.share, totals);
        let help = format!(
            "Only these {} count. The mark is for your share of their stones, and {} earns 100. {}",
            counted(grade.games as u64, "game"),
            working.scale(),
            match grade.set_by_hand {
                true => "The mark that was set by hand takes the place of this sum.",
                false if words::interval(grade).is_none() => "",
                false =>
                    "The interval says how far it could move with other games against the same opponents.",
            }
        );
        Some(Section { lines: working.sum(), ..Section::of("mark", "How the mark is made", &help, table)? })
    }

    fn forfeits(&self) -> Option<Section> {
        let mut table = TextTable::new(&["<Cause", "Games", "<Example", "<Board"]);
        for row in self.report.forfeits.iter().filter(|row| row.player == self.row.player) {
            let game = self.run.games.get(row.example.0.id)?;
            let end = game.plies().last().map_or(game.start, |ply| ply.after);
            let link = self.audience.link(self.run, row.example, None);
            table.add([
                Cell::linked(row.first.cause(), Some(link)),
                row.games.to_string().into(),
                Cell::lines(&words::forfeit(self.run, &row.first)),
                Cell::board(&end, [("wrong", row.first.fault.named())]),
            ]);
        }
        let help =
            "A row for each cause, over the graded games and the tournament's. A cause opens its example.";
        Section::of("forfeits", "Forfeits", help, table)
    }

    fn costliest_moves(&self) -> Option<Section> {
        let (id, heading) = ("moves", "Costliest moves");
        let Some(losses) = &self.row.grade.as_ref()?.solved else {
            return Some(Section::of_lines(
                id,
                heading,
                "These are not worked out yet. The mark does not wait for them.",
                "",
            ));
        };
        let mut table = TextTable::new(&["<Move", "Cost", "<Against", "<Board"]);
        let mut seen = HashSet::new();
        for mistake in
            losses.mistakes.iter().filter(|mistake| seen.insert(mistake.position)).take(COSTLIEST_MOVES)
        {
            let [moves, cost] = words::mistake(mistake);
            let link = self.audience.link(self.run, (mistake.fixture, mistake.seat), Some(mistake.at));
            let board = Cell::board(
                &mistake.position,
                [("next", mistake.played.bowl()), ("better", mistake.best.bowl())],
            );
            table.add([Cell::linked(moves, Some(link)), cost.into(), mistake.opponent.clone().into(), board]);
        }
        let lost = words::stones_lost(self.row)
            .map(|lost| format!(" Your moves gave away {lost} stones of margin a game."));
        let solved = format!(
            "{} of the graded games were compared with perfect play.{}",
            losses.solved_games,
            lost.as_deref().unwrap_or_default()
        );
        let help = format!(
            "{solved} The cost is the margin that the better bowl, which is dashed, would have kept. {ABOUT}"
        );
        Section::of(id, heading, &help, table).or(lost.map(|_| Section::of_lines(id, heading, &solved, "")))
    }

    fn build_log(&self) -> Option<Section> {
        let log = fs::read(self.run.folder.join(self.player.build_log.as_ref()?)).ok()?;
        let log = escape_lines(&encoding::decode(&log));
        (!log.is_empty()).then(|| Section::of_lines("build", "Build log", "", &log))
    }
}
