//! What each value achieved, and which one to take.

use std::collections::BTreeMap;

use serde::Serialize;

use super::parameter::Setting;
use crate::{
    game::record::Reason,
    report::{Losses, Scores, TextTable, about},
    support::text::rounded,
    tournament::{Match, Run, tally},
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
    scores: Option<Scores>,
    /// Equal for values whose games went the very same way.
    #[serde(skip)]
    courses: Vec<u64>,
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
        let (scores, losses) = (Scores::of(run, matches).filter(|_| is_whole), losses.filter(|_| is_whole));
        let mark = scores
            .as_ref()
            .map(|scores| scores.mark(losses.as_ref().is_some_and(|losses| losses.is_perfect)));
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
    for row in fitting.into_iter().filter(|&row| row != best) {
        let scores = rows[row].scores.as_ref().zip(rows[best].scores.as_ref());
        rows[row].tied = scores.is_some_and(|(own, best)| !own.differs_from(best));
    }
}

/// What the table alone would not make plain.
pub(crate) fn warnings(rows: &[Row]) -> Vec<String> {
    if rows.iter().all(|row| matches!(row.status, Status::Forfeits | Status::CannotStart)) {
        let warning = "Every value crashed or forfeited in some other way, so the fault is in the player and not in \
                       the budget. `referee check` helps to find it.";
        return vec![warning.to_owned()];
    }
    let whole: Vec<&Row> = rows.iter().filter(|row| row.scores.is_some()).collect();
    let mut warnings = Vec::new();
    for (index, (name, _)) in rows[0].setting.0.iter().enumerate() {
        let pairs = whole.iter().flat_map(|a| whole.iter().map(move |b| (a, b)));
        let mut pairs = pairs.filter(|(a, b)| a.setting.differs_only_in(index, &b.setting)).peekable();
        if pairs.peek().is_some() && pairs.all(|(a, b)| a.courses == b.courses) {
            warnings.push(format!(
                "{name} changed nothing: its values played the very same games. Does the player read it?"
            ));
        }
    }
    let Some(best) = rows.iter().find(|row| row.recommended) else { return warnings };
    // A parameter that changed nothing explains its own ties.
    let tied = rows.iter().filter(|row| row.tied && (warnings.is_empty() || row.courses != best.courses));
    let tied: Vec<String> = tied.map(|row| row.setting.label(0)).collect();
    if !tied.is_empty() {
        let tied = if tied.len() > 4 { format!("{} other values", tied.len()) } else { tied.join(", ") };
        warnings.push(format!(
            "By its mark, {} cannot be told apart from {tied}. More --rounds may settle it.",
            best.setting.label(0)
        ));
    }
    warnings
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
