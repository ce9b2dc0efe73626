//! A solution as it is printed.

use std::collections::BTreeMap;

use anyhow::Result;
use indicatif::HumanCount;
use kalah::{Capture, Outcome, Position, Solution, Worth};
use serde::Serialize;

use super::Args;
use crate::cli::streams::trace;

#[derive(Serialize)]
struct Answer<'a> {
    position: &'a Position,
    capture: Capture,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pie: bool,
    value: i32,
    exact: bool,
    lower: i32,
    upper: i32,
    outcome: Option<Outcome>,
    best: Option<usize>,
    moves: BTreeMap<usize, i32>,
    /// The moves whose values are not proven.
    estimated_moves: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    move_outcomes: Option<BTreeMap<usize, Option<Outcome>>>,
    line: &'a [usize],
    nodes: u64,
    cpu: f64,
}

/// What stands in the place of a JSON answer.
pub(super) fn failure(error: &str) -> String {
    serde_json::json!({ "error": error }).to_string()
}

/// With `--trace`, its line goes to stderr meanwhile.
pub(super) fn printed(args: &Args, position: &Position, solution: &Solution) -> Result<String> {
    let capture = args.engine.rule().capture();
    solution.line.iter().filter(|_| args.engine.trace).try_fold(*position, |position, &bowl| {
        trace(&position, bowl, capture)?;
        anyhow::Ok(position.play(bowl, capture)?)
    })?;
    if args.json || args.stream {
        as_json(args, position, solution)
    } else {
        Ok(as_text(args, position, solution))
    }
}

fn as_json(args: &Args, position: &Position, solution: &Solution) -> Result<String> {
    let Solution { worth, best, moves, line, nodes, cpu, .. } = solution;
    Ok(serde_json::to_string(&Answer {
        position,
        capture: args.engine.rule().capture(),
        pie: args.pie,
        value: worth.value,
        exact: worth.is_exact(),
        lower: worth.lower,
        upper: worth.upper,
        outcome: worth.outcome(),
        best: *best,
        moves: moves.iter().map(|(bowl, worth)| (*bowl, worth.value)).collect(),
        estimated_moves: moves.iter().filter(|(_, worth)| !worth.is_exact()).map(|(bowl, _)| *bowl).collect(),
        move_outcomes: args
            .outcome
            .then(|| moves.iter().map(|(bowl, worth)| (*bowl, worth.outcome())).collect()),
        line,
        nodes: *nodes,
        cpu: cpu.as_micros() as f64 / 1e6,
    })?)
}

fn as_text(args: &Args, position: &Position, solution: &Solution) -> String {
    let describe = |worth: &Worth| match (worth.outcome().filter(|_| args.outcome), worth.is_exact()) {
        (Some(outcome), _) => format!("{outcome}, proven"),
        (None, true) => format!("{:+}, proven", worth.value),
        (None, false) => {
            format!("{:+}, estimated (proven from {:+} to {:+})", worth.value, worth.lower, worth.upper)
        }
    };
    let mut lines = vec![
        position.to_string(),
        format!(
            "  capture {}{}",
            args.engine.rule().capture(),
            if args.pie { ", with the pie rule" } else { "" }
        ),
        format!("  value   {}", describe(&solution.worth)),
    ];
    lines.extend(solution.moves.iter().map(|(bowl, worth)| format!("  bowl {bowl:<2} {}", describe(worth))));
    if let Some(best) = solution.best {
        lines.push(format!("  best    {best}"));
        lines.push(format!(
            "  line    {}",
            solution.line.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")
        ));
    }
    lines.push(format!(
        "  work    {} nodes, {:.3} s of CPU",
        HumanCount(solution.nodes),
        solution.cpu.as_secs_f64()
    ));
    lines.join("\n")
}
