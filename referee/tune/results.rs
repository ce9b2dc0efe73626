//! What each value achieved, and which one to take.

use std::collections::BTreeMap;

use serde::Serialize;

use super::parameter::Setting;
use crate::{
    game::record::Reason,
    report::{Losses, Scores, TextTable, about},
    support::text::rounded,
    tournament::{Forfeit, Match, Run, tally},
};

/// What "strongest" means.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Measure {
    /// The highest mark, as `--grade` gives it
    Mark,
    /// The fewest stones lost against perfect play
    Lost,
    /// The highest mean margin
    Margin,
    /// The most points
    Score,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Status {
    Fits,
    #[strum(to_string = "eats into the reserve")]
    InReserve,
    Overspends,
    Forfeits,
    #[strum(to_string = "cannot start")]
    CannotStart,
}

impl Status {
    /// Whether the figures of such a value say nothing of how well it plays.
    pub(super) fn is_failure(self) -> bool {
        !matches!(self, Status::Fits | Status::InReserve)
    }
}

#[derive(Serialize)]
pub(crate) struct Row {
    #[serde(skip)]
    pub setting: Setting,
    pub values: BTreeMap<String, String>,
    pub games: u32,
    pub mark: Option<f64>,
    pub mark_low: Option<f64>,
    pub mark_high: Option<f64>,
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
    /// Whether it fits, and the games cannot tell its mark from the recommended value's.
    pub tied: bool,
    #[serde(skip)]
    pub(super) scores: Option<Scores>,
    /// Equal for values whose games went the very same way.
    #[serde(skip)]
    pub(super) courses: Vec<u64>,
    /// The mean for a game.
    #[serde(skip)]
    pub(super) cpu: f64,
}

/// How the first player of these matches has forfeited so far.
pub(super) fn forfeits<'a>(run: &'a Run, matches: &[Match]) -> impl Iterator<Item = &'a Forfeit> {
    run.own_games(matches).flatten().filter_map(|(_, game, side)| game.forfeit_by(side))
}

pub(super) fn overspends(run: &Run, matches: &[Match]) -> bool {
    forfeits(run, matches).any(|forfeit| forfeit.reason == Reason::Cpu)
}

impl Row {
    /// `allowed` is the budget less the reserve.
    pub(crate) fn of(
        setting: &Setting,
        run: &Run,
        losses: Option<Losses>,
        matches: &[Match],
        allowed: f64,
    ) -> Row {
        let player = matches[0].players[0];
        let score = tally(run, matches)[player];
        let status = match () {
            () if run.manifest.players[player].status.reason().is_some() => Status::CannotStart,
            () if overspends(run, matches) => Status::Overspends,
            () if score.forfeits > 0 => Status::Forfeits,
            () if score.worst_cpu > allowed => Status::InReserve,
            () => Status::Fits,
        };
        // The few games of a value that was cut short say nothing of its strength.
        let is_whole = !matches!(status, Status::CannotStart | Status::Overspends);
        let mean = |total: f64| is_whole.then(|| rounded(total / f64::from(score.games()), 2));
        let scores = Scores::of(run, matches).filter(|_| is_whole);
        let losses = losses.filter(|_| !status.is_failure());
        let mark = scores.as_ref().map(Scores::mark_over_lines);
        Row {
            setting: setting.clone(),
            values: setting.0.iter().cloned().collect(),
            games: score.games(),
            mark: mark.map(|mark| mark.mark),
            mark_low: mark.map(|mark| mark.mark_low),
            mark_high: mark.map(|mark| mark.mark_high),
            score_percent: mean(100.0 * f64::from(score.wins) + 50.0 * f64::from(score.draws)),
            margin: mean(score.margin as f64),
            stones_lost: losses.as_ref().map(|losses| losses.stones_lost),
            exact: losses.map(|losses| losses.exact),
            worst_cpu: (score.games() > 0).then(|| rounded(score.worst_cpu, 3)),
            forfeits: score.forfeits,
            status,
            recommended: false,
            tied: false,
            scores,
            cpu: score.cpu / f64::from(score.games().max(1)),
            courses: run.own_games(matches).flatten().map(|(_, game, _)| game.course()).collect(),
        }
    }
}

/// Marks the strongest row that fits. The other measures settle a tie, and then the order of the values.
pub(crate) fn recommend(rows: &mut [Row], measure: Measure) {
    let strength = |row: &Row| {
        let (lost, margin, score) = (row.stones_lost.map(|lost| -lost), row.margin, row.score_percent);
        match measure {
            Measure::Mark => [row.mark, margin, lost],
            Measure::Lost => [lost, margin, score],
            Measure::Margin => [margin, lost, score],
            Measure::Score => [score, margin, lost],
        }
    };
    let fitting: Vec<usize> = (0..rows.len()).filter(|&row| rows[row].status == Status::Fits).collect();
    let stronger =
        |best: usize, row: usize| if strength(&rows[row]) > strength(&rows[best]) { row } else { best };
    let Some(best) = fitting.iter().copied().reduce(stronger) else { return };
    rows[best].recommended = true;
    for &row in fitting.iter().filter(|&&row| row != best) {
        let scores = rows[row].scores.as_ref().zip(rows[best].scores.as_ref());
        rows[row].tied =
            scores.is_some_and(|(own, best)| own.clear_lead_over(best, fitting.len() - 1).is_none());
    }
}

pub(crate) fn table(rows: &[Row]) -> TextTable {
    let mut table = TextTable::new(&[
        "<Value",
        "Games",
        "Mark",
        "95% interval",
        "Score",
        "Margin",
        "Stones lost",
        "Worst CPU",
        "<Verdict",
    ]);
    for row in rows {
        let shown = |figure: Option<f64>, form: &dyn Fn(f64) -> String| figure.map_or("-".to_owned(), form);
        let about = about(row.exact != Some(false));
        table.add([
            row.setting.label(0),
            row.games.to_string(),
            shown(row.mark, &|mark| format!("{mark:.1}")),
            shown(row.mark_low, &|low| format!("{low:.1} to {:.1}", row.mark_high.unwrap_or(low))),
            shown(row.score_percent, &|score| format!("{score:.1}%")),
            shown(row.margin, &|margin| format!("{margin:+.2}")),
            shown(row.stones_lost, &|lost| format!("{about}{lost:.2}")),
            shown(row.worst_cpu, &|cpu| format!("{cpu:.2} s")),
            match row.status {
                Status::Fits if row.recommended => "recommended".to_owned(),
                Status::Fits if row.tied => "fits; too close to tell".to_owned(),
                Status::Forfeits => format!("forfeits {}", row.forfeits),
                status => status.to_string(),
            },
        ]);
    }
    table
}
