//! What the games of a check say about a player.

use std::fmt;

use kalah::Capture;
use serde::Serialize;

use super::exam::{Exam, Game};
use crate::{game::record::Reason, process::Ending, seat::Entrant, support::text};

/// With less of the budget to spare, a slower machine may forfeit.
const SAFE_HEADROOM: f64 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Warning,
    Failed,
    /// An earlier failure left nothing to judge it by.
    Untested,
}

#[derive(Serialize)]
struct Finding {
    name: &'static str,
    status: Status,
    detail: String,
}

#[derive(Serialize)]
pub(crate) struct Findings {
    player: String,
    pub fit: bool,
    /// `empty`, `opposite` or `either`; none if it could not be found.
    capture: Option<String>,
    games: usize,
    /// The seconds of its costliest game.
    cpu: f64,
    /// The reason of its forfeit.
    reason: Option<Reason>,
    checks: Vec<Finding>,
}

type Judgement = (Status, String);
type Judge<'a> = &'a dyn Fn() -> Judgement;

impl Findings {
    pub(crate) fn of(player: &Entrant, exam: &Exam) -> Findings {
        let finished: Vec<&Game> = exam.games.iter().filter(|game| game.forfeit().is_none()).collect();
        let lost = exam.games.iter().find(|game| game.forfeit().is_some());
        let cpu = exam.games.iter().map(|game| game.record.cpu[game.side]).fold(0.0, f64::max);
        let all_legal =
            || (Status::Ok, format!("all legal in {}", text::counted(finished.len() as u64, "game")));
        let judges: [(&str, &[Reason], Judge); 8] = [
            ("moves", &[Reason::IllegalMove], &all_legal),
            ("stdout", &[Reason::BadOutput], &|| stdout(&finished)),
            ("flushing", &[Reason::Silence], &|| (Status::Ok, "every move arrived".to_owned())),
            ("exit", &[Reason::Crash, Reason::CannotStart], &|| exit(&finished)),
            ("cpu", &[Reason::Cpu], &|| headroom(cpu, exam.options.budget)),
            ("memory", &[Reason::Memory], &|| (Status::Ok, format!("within {} MiB", exam.options.memory))),
            ("capture", &[], &|| capture(exam)),
            ("coverage", &[], &|| coverage(exam)),
        ];
        let reason = lost.and_then(Game::forfeit);
        let checks = judges.map(|(name, faults, judge)| {
            let (status, detail) = match lost {
                Some(game) if reason.is_some_and(|reason| faults.contains(&reason)) => failure(game),
                _ if finished.is_empty() && (name != "capture" || exam.rules.is_empty()) => {
                    (Status::Untested, "it finished no game".to_owned())
                }
                _ => judge(),
            };
            Finding { name, status, detail }
        });
        let capture = match exam.rules[..] {
            [] => None,
            [rule] => Some(rule.to_string()),
            _ => Some("either".to_owned()),
        };
        let (player, games) = (player.name.clone(), exam.games.len());
        Findings { player, fit: lost.is_none(), capture, games, cpu, reason, checks: checks.into() }
    }
}

fn failure(game: &Game) -> Judgement {
    let detail = game.record.verdict.as_ref().map_or("", |verdict| &verdict.detail);
    let (opponent, moves) = (&game.record.players[game.side.other()].name, text::spaced(&game.record.moves));
    let when =
        if moves.is_empty() { "before any move".to_owned() } else { format!("after the moves {moves}") };
    (Status::Failed, format!("{detail}\nThis was against {opponent}, {when}."))
}

fn stdout(finished: &[&Game]) -> Judgement {
    match finished.iter().find_map(|game| game.unread_output.as_ref()) {
        Some(extra) => (Status::Warning, format!("it wrote \"{extra}\" after its last move")),
        None => (Status::Ok, "nothing but moves".to_owned()),
    }
}

fn exit(finished: &[&Game]) -> Judgement {
    match finished.iter().map(|game| game.ending).find(|&ending| ending != Some(Ending::Status(0))) {
        Some(Some(ending)) => (Status::Warning, format!("it {ending} at the end of a game")),
        Some(None) => {
            (Status::Warning, "it was still running a second after a game, and was killed".to_owned())
        }
        None => (Status::Ok, "status 0 after each game".to_owned()),
    }
}

fn headroom(cpu: f64, budget: f64) -> Judgement {
    let spare = 1.0 - cpu / budget;
    let figures =
        format!("at most {cpu:.2} s of {budget} s a game, {:.0}% to spare", (100.0 * spare).floor());
    match spare < SAFE_HEADROOM {
        true => (Status::Warning, format!("{figures}: too little, unless it watches its own CPU clock")),
        false => (Status::Ok, figures),
    }
}

fn capture(exam: &Exam) -> Judgement {
    let wanted = exam.options.capture;
    let meaning = |rule| match rule {
        Capture::Empty => "empty: a last stone in an empty bowl is always captured",
        Capture::Opposite => "opposite: a last stone in an empty bowl stays if no stones are opposite",
    };
    match exam.rules[..] {
        [] => (Status::Warning, "its games did not show which rule it follows".to_owned()),
        [rule] if rule != wanted && exam.games.iter().all(|game| game.forfeit().is_none()) => {
            (Status::Warning, format!("{}; it follows {wanted} only if KALAH_CAPTURE says so", meaning(rule)))
        }
        [rule] if rule != wanted => {
            (Status::Failed, format!("{}; the course's rule is {wanted}", meaning(rule)))
        }
        [rule] if exam.rule_is_named => (Status::Ok, meaning(rule).to_owned()),
        [rule] => (Status::Ok, format!("{}; is that the course's rule?", meaning(rule))),
        _ => (Status::Ok, "either: it follows a game under both rules".to_owned()),
    }
}

fn coverage(exam: &Exam) -> Judgement {
    match &exam.met().missing()[..] {
        [] => (Status::Ok, "it met extra turns, captures, a lap and each way of ending".to_owned()),
        missing => (Status::Untested, format!("its games did not reach {}", missing.join(", or "))),
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} to hand in", text::escape(&self.player), if self.fit { "fit" } else { "NOT fit" })?;
        let is_blank = |check: &&Finding| check.status == Status::Untested && self.games == 1 && !self.fit;
        for check in self.checks.iter().filter(|check| !is_blank(check)) {
            let status = match check.status {
                Status::Ok => "ok",
                Status::Warning => "warning",
                Status::Failed => "FAILED",
                Status::Untested => "untested",
            };
            write!(
                f,
                "\n  {status:<9}{:<10}{}",
                check.name,
                check.detail.replace('\n', &format!("\n{:21}", ""))
            )?;
        }
        Ok(())
    }
}
