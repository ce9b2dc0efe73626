//! What the table of a sweep would not make plain.

use super::{
    parameter::Setting,
    results::{Row, Status},
};

/// A search counts as far deeper from this many more moves, and a value as far costlier from this many times
/// the CPU. Below [`LEAST_CPU`] seconds a game, the CPU is mostly that of starting.
const FAR_DEEPER: u32 = 3;
const FAR_COSTLIER: f64 = 4.0;
const LEAST_CPU: f64 = 0.005;
/// A sound search may lose a few marks by going deeper, since its evaluation can suit some depths better.
const MARKS_OF_A_BUG: f64 = 5.0;
/// The most that `referee check --depth` takes.
const DEEPEST_CHECK: u32 = 12;

/// `advice` says how to check a value's search at a depth.
pub(crate) fn warnings(rows: &[Row], advice: &dyn Fn(&Setting, &str) -> String) -> Vec<String> {
    if rows.iter().all(|row| matches!(row.status, Status::Forfeits | Status::CannotStart)) {
        let warning = "Every value crashed or forfeited in some other way, so the fault is in the player and not in \
                       the budget. `referee check` helps to find it.";
        return vec![warning.to_owned()];
    }
    let mut warnings = idle_parameters(rows);
    warnings.extend(ties(rows, !warnings.is_empty()));
    warnings.extend(bug(rows, advice));
    warnings
}

/// The rows that differ only in the parameter at `index`, each pair in both orders.
fn pairs(rows: &[Row], index: usize) -> impl Iterator<Item = (&Row, &Row)> {
    let whole = || rows.iter().filter(|row| row.scores.is_some());
    let all = whole().flat_map(move |a| whole().map(move |b| (a, b)));
    all.filter(move |(a, b)| a.setting.differs_only_in(index, &b.setting))
}

fn idle_parameters(rows: &[Row]) -> Vec<String> {
    let is_idle = |index| {
        pairs(rows, index).next().is_some() && pairs(rows, index).all(|(a, b)| a.courses == b.courses)
    };
    let idle = rows[0].setting.0.iter().enumerate().filter(|&(index, _)| is_idle(index));
    idle.map(|(_, (name, _))| {
        format!("{name} changed nothing: its values played the very same games. Does the player read it?")
    })
    .collect()
}

fn ties(rows: &[Row], has_idle_parameter: bool) -> Option<String> {
    let best = rows.iter().find(|row| row.recommended)?;
    // A parameter that changed nothing explains its own ties.
    let tied = rows.iter().filter(|row| row.tied && !(has_idle_parameter && row.courses == best.courses));
    let tied = match Vec::from_iter(tied.map(|row| row.setting.label(0))) {
        labels if labels.is_empty() => return None,
        labels if labels.len() > 4 => format!("{} other values", labels.len()),
        labels => labels.join(", "),
    };
    let remedy = match best.scores.as_ref()?.mostly_repeat() {
        true => "The games repeat the same lines; without --against they vary.",
        false => "More --rounds may settle it.",
    };
    Some(format!("By its mark, {} cannot be told apart from {tied}. {remedy}", best.setting.label(0)))
}

/// Of the values that clearly lose to one that searches far less, the one that loses most.
fn bug(rows: &[Row], advice: &dyn Fn(&Setting, &str) -> String) -> Option<String> {
    let all = (0..rows[0].setting.0.len()).flat_map(|index| pairs(rows, index));
    let suspects = Vec::from_iter(all.filter(|(less, more)| {
        !less.status.is_failure() && !more.status.is_failure() && searches_far_more(more, less)
    }));
    let leads = suspects.iter().filter_map(|&(less, more)| {
        Some((less.scores.as_ref()?.clear_lead_over(more.scores.as_ref()?, suspects.len())?, less, more))
    });
    let (_, less, more) = leads.filter(|it| it.0 >= MARKS_OF_A_BUG).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let depth = match depth(&more.setting) {
        Some(depth) => depth.clamp(1, DEEPEST_CHECK).to_string(),
        None => format!("N, where N is how many moves it looks ahead (at most {DEEPEST_CHECK})"),
    };
    Some(format!(
        "{} searches far more than {} and clearly plays worse. That points to a bug in the search.\n{}",
        more.setting.label(0),
        less.setting.label(0),
        advice(&more.setting, &depth)
    ))
}

fn searches_far_more(more: &Row, less: &Row) -> bool {
    let depths = depth(&more.setting).zip(depth(&less.setting));
    depths.is_some_and(|(more, less)| more.saturating_sub(less) >= FAR_DEEPER)
        || more.cpu >= FAR_COSTLIER * less.cpu.max(LEAST_CPU)
}

/// The value of the parameter that is named for a depth.
fn depth(setting: &Setting) -> Option<u32> {
    let is_depth = |name: &str| name.contains("depth") || ["d", "ply", "plies"].contains(&name);
    setting.0.iter().find(|(name, _)| is_depth(&name.to_lowercase()))?.1.parse().ok()
}
