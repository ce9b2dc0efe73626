//! What each value achieved, and which one to take.

use std::collections::BTreeMap;

use serde::Serialize;

use super::parameter::Setting;
use crate::{
    game::record::Reason,
    report::{Solved, TextTable, grade},
    support::text::rounded,
    tournament::{Match, Run, tally},
};

/// What "strongest" means.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Measure {
    /// The fewest stones lost against perfect play
    Lost,
    /// The highest mean margin
    Margin,
    /// The most points
    Score,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Fits,
    InReserve,
    Overspends,
    Forfeits,
    CannotStart,
}

#[derive(Serialize)]
pub(crate) struct Row {
    #[serde(skip)]
    pub setting: Setting,
    pub values: BTreeMap<String, String>,
    pub games: u32,
    pub score_percent: Option<f64>,
    /// The mean for a game, as is `stones_lost`.
    pub margin: Option<f64>,
    pub stones_lost: Option<f64>,
    /// Whether `stones_lost` is proven.
    pub exact: Option<bool>,
    pub worst_cpu: Option<f64>,
    pub forfeits: u32,
    pub status: Status,
    pub recommended: bool,
}

/// How the first player of these matches has forfeited so far.
pub(crate) fn forfeits(run: &Run, matches: &[Match]) -> Vec<(Reason, String)> {
    let forfeits = run.own_games(matches).flatten().filter_map(|(_, game, side)| game.forfeit_by(side));
    forfeits.map(|forfeit| (forfeit.reason, forfeit.detail.to_string())).collect()
}

pub(crate) fn overspends(run: &Run, matches: &[Match]) -> bool {
    forfeits(run, matches).iter().any(|(reason, _)| *reason == Reason::Cpu)
}

impl Row {
    /// `allowed` is the budget less the reserve.
    pub(crate) fn of(setting: &Setting, run: &Run, solved: &Solved, matches: &[Match], allowed: f64) -> Row {
        let player = matches[0].players[0];
        let score = tally(run, matches)[player];
        let status = match () {
            () if run.manifest.players[player].failure.is_some() => Status::CannotStart,
            () if overspends(run, matches) => Status::Overspends,
            () if score.forfeits > 0 => Status::Forfeits,
            () if score.worst_cpu > allowed => Status::InReserve,
            () => Status::Fits,
        };
        // The few games of a value that was cut short say nothing of its strength.
        let is_whole = !matches!(status, Status::CannotStart | Status::Overspends);
        let mean = |total: f64| is_whole.then(|| rounded(total / f64::from(score.games()), 2));
        let mark = grade(run, solved, player, matches).filter(|_| is_whole);
        Row {
            setting: setting.clone(),
            values: setting.0.iter().cloned().collect(),
            games: score.games(),
            score_percent: mean(100.0 * f64::from(score.wins) + 50.0 * f64::from(score.draws)),
            margin: mean(score.margin as f64),
            stones_lost: mark.as_ref().map(|mark| mark.stones_lost),
            exact: mark.map(|mark| mark.exact),
            worst_cpu: (score.games() > 0).then(|| rounded(score.worst_cpu, 3)),
            forfeits: score.forfeits,
            status,
            recommended: false,
        }
    }
}

/// Marks the strongest row that fits. The other measures settle a tie, and then the order of the values.
pub(crate) fn recommend(rows: &mut [Row], measure: Measure) {
    let strength = |row: &Row| {
        let (lost, margin, score) = (row.stones_lost.map(|lost| -lost), row.margin, row.score_percent);
        match measure {
            Measure::Lost => [lost, margin, score],
            Measure::Margin => [margin, lost, score],
            Measure::Score => [score, margin, lost],
        }
    };
    let fitting = rows.iter_mut().filter(|row| row.status == Status::Fits);
    if let Some(best) = fitting.reduce(|best, row| if strength(row) > strength(best) { row } else { best }) {
        best.recommended = true;
    }
}

pub(crate) fn table(rows: &[Row]) -> TextTable {
    let mut table =
        TextTable::new(&["<Value", "Games", "Score", "Margin", "Stones lost", "Worst CPU", "<Verdict"]);
    for row in rows {
        let shown = |figure: Option<f64>, form: &dyn Fn(f64) -> String| figure.map_or("-".to_owned(), form);
        let about = if row.exact == Some(false) { "about " } else { "" };
        table.add([
            row.setting.label(0),
            row.games.to_string(),
            shown(row.score_percent, &|score| format!("{score:.1}%")),
            shown(row.margin, &|margin| format!("{margin:+.2}")),
            shown(row.stones_lost, &|lost| format!("{about}{lost:.2}")),
            shown(row.worst_cpu, &|cpu| format!("{cpu:.2} s")),
            match row.status {
                Status::Fits if row.recommended => "recommended".to_owned(),
                Status::Fits => "fits".to_owned(),
                Status::InReserve => "eats into the reserve".to_owned(),
                Status::Overspends => "overspends".to_owned(),
                Status::Forfeits => format!("forfeits {}", row.forfeits),
                Status::CannotStart => "cannot start".to_owned(),
            },
        ]);
    }
    table
}
