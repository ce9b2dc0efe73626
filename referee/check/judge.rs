//! What the games of a check say about a player.

use kalah::{Capture, Opponent};

use super::{
    diagnosis::{Diagnosis, moves_after_end},
    exam::Exam,
    findings::{Check, Finding, Findings, Held, Status},
    played::Played,
    situations::Situations,
};
use crate::{
    game::{
        belief::{Mistake, Rules},
        record::Reason,
    },
    player,
    process::Ending,
    session::Hint,
    support::text,
};

/// With less of the budget to spare, a slower machine may forfeit.
const SAFE_HEADROOM: f64 = 0.1;

type Judgement = (Status, String);
type Judge = fn(&Exam) -> Judgement;

const JUDGES: [(Check, Judge); 8] = [
    (Check::Moves, |exam| {
        let games = text::counted(exam.finished().count() as u64, "game");
        let remark = if exam.was_cut_short { ", which is all that there was time for" } else { "" };
        (Status::Ok, format!("all legal in {games}{remark}"))
    }),
    (Check::Stdout, stdout),
    (Check::Flushing, |_| (Status::Ok, "every move arrived".to_owned())),
    (Check::Exit, exit),
    (Check::Cpu, headroom),
    (Check::Memory, |exam| (Status::Ok, format!("within {} MiB", exam.syllabus.options.memory))),
    (Check::Capture, capture),
    (Check::Coverage, coverage),
];

pub(crate) fn judge(exam: &Exam) -> Findings {
    let player = exam.player().name.clone();
    if let Some(held) = held(exam) {
        return Findings { player, held: Some(held), ..Findings::default() };
    }
    let (lost, own_rules) = (exam.lost(), exam.own_rules());
    let (mistakes, rules) = rules(exam);
    let checks = JUDGES.map(|(name, judge)| {
        let (status, detail) = match lost {
            Some(game) if blamed_check(exam, game) == name => (Status::Failed, forfeit(game)),
            _ if exam.finished().next().is_none() && (name != Check::Capture || own_rules.is_empty()) => {
                (Status::Untested, "it finished no game".to_owned())
            }
            _ => judge(exam),
        };
        Finding { name, status, detail }
    });
    let search = exam.syllabus.search.map(|_| {
        let why = if lost.is_some() { "its forfeit ended the games" } else { "the time ran out first" };
        let found = exam.search.as_ref().map(|search| (search.status, search.detail.clone()));
        let (status, detail) = found.unwrap_or((Status::Untested, why.to_owned()));
        Finding { name: Check::Search, status, detail }
    });
    Findings {
        player,
        fit: lost.is_none() && search.as_ref().is_none_or(|search| search.status != Status::Failed),
        held: None,
        capture: match own_rules[..] {
            [rule] => Some(rule.to_string()),
            [] if exam.keeps_own_board() => None,
            _ => Some("either".to_owned()),
        },
        games: exam.counted().count(),
        cpu: worst_cpu(exam),
        reason: lost.and_then(Played::forfeit),
        checks: rules
            .map(|(status, detail)| Finding { name: Check::Rules, status, detail })
            .into_iter()
            .chain(checks)
            .chain(search)
            .collect(),
        mistakes,
        search_bugs: exam.search.iter().flat_map(|search| search.bugs.clone()).collect(),
        strength: strength(exam),
    }
}

fn held(exam: &Exam) -> Option<Held> {
    let (reason, remedy) = match &exam.player().status {
        player::Status::Held { reason, remedy } => (&**reason, &**remedy),
        _ if exam.counted().next().is_none() => (
            "finished no game in the time for checks",
            "Lower --budget, or raise --time-limit and the autograder's own.",
        ),
        _ => return None,
    };
    Some(Held { reason: reason.to_owned(), remedy: remedy.to_owned() })
}

fn blamed_check(exam: &Exam, lost: &Played) -> Check {
    match lost.forfeit() {
        Some(Reason::Silence) if !exam.games.iter().any(Played::has_moved) => Check::Flushing,
        Some(Reason::BadOutput) => Check::Stdout,
        Some(Reason::Crash | Reason::CannotStart) => Check::Exit,
        Some(Reason::Cpu | Reason::MoveTime) => Check::Cpu,
        Some(Reason::Memory) => Check::Memory,
        _ => Check::Moves,
    }
}

fn forfeit(game: &Played) -> String {
    let Some(mut fault) = game.fault().cloned() else { return String::new() };
    if fault.reason() == Reason::CannotStart {
        return format!("it {fault}");
    }
    // One game's guess at the capture rule gives way to what all the games show.
    fault.hints.retain(|hint| !matches!(hint, Hint::OtherCapture { .. }));
    let (opponent, moves) = (&game.record.players[game.side.other()].name, text::spaced(&game.record.moves));
    let when =
        if moves.is_empty() { "before any move".to_owned() } else { format!("after the moves {moves}") };
    format!("{} {fault}\nThis was against {opponent}, {when}.", game.side)
}

/// The rule that it gets wrong, if its games bear one out.
fn rules(exam: &Exam) -> (Vec<Mistake>, Option<Judgement>) {
    let Some(lost) = exam.lost().filter(|_| exam.keeps_own_board()) else {
        let overruns = exam.finished().filter(|game| exam.keeps_own_board() && moves_after_end(game)).count();
        let (habit, rule) = Mistake::EndsLate.description();
        let detail = format!("it {habit}\n{rule}\nIt wrote one more move after {overruns} of its games.");
        return if overruns > 1 {
            (vec![Mistake::EndsLate], Some((Status::Warning, detail)))
        } else {
            (Vec::new(), None)
        };
    };
    let diagnosis = Diagnosis::of(&exam.games);
    let mistakes = diagnosis.mistakes();
    let evidence =
        format!("all {} games, {} of them forfeits", diagnosis.games(), diagnosis.forfeits_explained());
    let judgement = match mistakes[..] {
        [] => {
            let may_be_board = lost.has_moved()
                && matches!(lost.forfeit(), Some(Reason::IllegalMove | Reason::Silence | Reason::Crash));
            let advice = "no common mistake accounts for all its games\n\
                          Print its board to stderr after each move of the game below, and compare with the true ones.";
            (may_be_board && diagnosis.is_blank()).then(|| (Status::Untested, advice.to_owned()))
        }
        [mistake] => {
            let ((habit, rule), parting) = (mistake.description(), parting(&diagnosis, lost));
            let caveat = match diagnosis.sides_shown()[..] {
                [side] => format!("\nOnly {side}'s moves showed it, so {}'s may be right.", side.other()),
                _ => String::new(),
            };
            Some((
                Status::Failed,
                format!("it {habit}\n{rule}\nThat accounts for {evidence}.{caveat}{parting}"),
            ))
        }
        _ => {
            let habits = Vec::from_iter(mistakes.iter().map(|mistake| mistake.description().0)).join(", or ");
            Some((
                Status::Failed,
                format!("it {habits}\nEach accounts for {evidence}.{}", parting(&diagnosis, lost)),
            ))
        }
    };
    (mistakes, judgement)
}

/// Lines on the move of `game` after which the player's board was wrong.
fn parting(diagnosis: &Diagnosis, game: &Played) -> String {
    let Some((at, believed)) = diagnosis.rules_in(game).and_then(|rules| game.transcript().parting(rules))
    else {
        return String::new();
    };
    let (ply, number) = (&game.plies[at], at + 1);
    let its_mover =
        if believed.is_over { "and the game over".to_owned() } else { believed.mover.to_string() };
    format!(
        "\nIn the failed game the boards parted at move {number}, where {} sowed bowl {}:\n\
         \x20 before      {}\n  after       {}\n  its own     {} {its_mover}\n{}",
        ply.before.mover(),
        game.record.moves[at],
        ply.before,
        ply.after,
        text::spaced(believed.counts()),
        ply.after.diagram(),
    )
}

fn stdout(exam: &Exam) -> Judgement {
    match exam.finished().find_map(|game| game.exit.unread_output.as_ref()) {
        Some(extra) => (Status::Warning, format!("it wrote \"{extra}\" after its last move")),
        None => (Status::Ok, "nothing but moves".to_owned()),
    }
}

fn exit(exam: &Exam) -> Judgement {
    match exam.finished().map(|game| game.exit.ending).find(|&ending| ending != Some(Ending::Status(0))) {
        Some(Some(ending)) => (Status::Warning, format!("it {ending} at the end of a game")),
        Some(None) => {
            (Status::Warning, "it was still running a second after a game, and was killed".to_owned())
        }
        None => (Status::Ok, "status 0 after each game".to_owned()),
    }
}

fn worst_cpu(exam: &Exam) -> f64 {
    exam.counted().map(|game| game.record.cpu[game.side]).fold(0.0, f64::max)
}

fn headroom(exam: &Exam) -> Judgement {
    let (cpu, budget) = (worst_cpu(exam), exam.syllabus.options.budget);
    let spare = 1.0 - cpu / budget;
    let figures =
        format!("at most {cpu:.2} s of {budget} s a game, {:.0}% to spare", (100.0 * spare).floor());
    match spare < SAFE_HEADROOM {
        true => (Status::Warning, format!("{figures}: too little, unless it watches its own CPU clock")),
        false => (Status::Ok, figures),
    }
}

fn capture(exam: &Exam) -> Judgement {
    let wanted = exam.syllabus.options.capture;
    let meaning = |rule| match rule {
        Capture::Empty => "empty: a last stone in an empty bowl is always captured",
        Capture::Opposite => "opposite: a last stone in an empty bowl stays if no stones are opposite",
    };
    match exam.own_rules()[..] {
        _ if !exam.keeps_own_board() => {
            (Status::Ok, format!("played under {wanted}; {} sends it the board", exam.protocol()))
        }
        [] => (Status::Warning, "its games did not show which rule it follows".to_owned()),
        [rule] if rule != wanted => match exam.lost().filter(|_| !heeds_rule(exam, rule)) {
            Some(game) => {
                let is_only_cause = game.transcript().could_be(Rules::sound(rule));
                let parting =
                    if is_only_cause { parting(&Diagnosis::of(&exam.games), game) } else { String::new() };
                (Status::Failed, format!("{}; the course's rule is {wanted}{parting}", meaning(rule)))
            }
            None => (
                Status::Warning,
                format!("{}; it follows {wanted} only if KALAH_CAPTURE says so", meaning(rule)),
            ),
        },
        [rule] if exam.syllabus.rule_is_named => (Status::Ok, meaning(rule).to_owned()),
        [rule] => (Status::Ok, format!("{}; is that the course's rule?", meaning(rule))),
        _ => (Status::Ok, "either: it follows a game under both rules".to_owned()),
    }
}

/// Whether it finished a game that it could not have followed by its `own` rule.
fn heeds_rule(exam: &Exam, own: Capture) -> bool {
    exam.finished().any(|game| !game.transcript().could_be(Rules::sound(own)))
}

fn coverage(exam: &Exam) -> Judgement {
    let unmet = exam.coverage().unmet();
    if exam.lost().is_some() && !(unmet & Situations::BASIC).is_empty() {
        return (Status::Untested, "its forfeit ended the games".to_owned());
    }
    let mut lines = Vec::new();
    let is_ok = (unmet & Situations::BASIC).is_empty();
    lines.extend(is_ok.then(|| "it met extra turns, captures, a lap and each way of ending".to_owned()));
    lines.extend(
        (!unmet.is_empty()).then(|| format!("its games did not reach {}", unmet.names().join(", or "))),
    );
    (if is_ok { Status::Ok } else { Status::Untested }, lines.join("\n"))
}

fn strength(exam: &Exam) -> Option<String> {
    let [random, perfect] = [Opponent::Random, Opponent::Perfect].map(|opponent| exam.margins(opponent));
    let mean = |margins: &[i32]| f64::from(margins.iter().sum::<i32>()) / margins.len() as f64;
    let (games, won, lost) = (
        random.len(),
        random.iter().filter(|&&margin| margin > 0).count(),
        random.iter().filter(|&&margin| margin < 0).count(),
    );
    let figures = format!("won {won} of {games}, {:+.0} stones a game", mean(&random));
    Some(match () {
        _ if perfect.len() < 2 || won < games && games == 2 => return None,
        _ if lost + 1 >= games && mean(&random) < 0.0 => {
            format!("loses to `random` ({figures}): check the signs in your search")
        }
        _ if won * 3 < games * 2 => {
            format!("no better than `random` ({figures}): does it play the move that its search finds?")
        }
        _ => format!("beats `random` ({figures}); {:+.0} a game against `perfect`", mean(&perfect)),
    })
}
