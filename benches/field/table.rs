//! The field's results, as a table for docs/cunning.md.

use std::collections::BTreeSet;

use kalah::Side;

use crate::{Game, Games, STYLES};

pub(crate) fn print(side: Side, games: &Games) {
    println!(
        "\n| As {side}, against | Games | Perfect | Won | Games | Cunning | Won | Gain | With repeats |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let groups: Vec<&str> =
        games.keys().map(|(group, _)| group.as_str()).collect::<BTreeSet<_>>().into_iter().collect();
    let rows = groups.iter().map(|group| (*group, std::slice::from_ref(group)));
    let shallow = &groups[..groups.partition_point(|&group| group <= "depth 14")];
    for (name, groups) in rows.chain([("depths to 14", shallow), ("all", &groups[..])]) {
        let summaries = |margins: fn(&[Game]) -> Vec<f64>| {
            STYLES
                .map(|style| Summary::of(groups.iter().map(|&group| margins(&games[&(group.into(), style)]))))
        };
        let ([perfect, cunning], [all_perfect, all_cunning]) =
            (summaries(distinct_margins), summaries(margins));
        let gains = (cunning.over(&perfect), all_cunning.over(&all_perfect));
        println!("| {name} | {perfect} | {cunning} | {} | {} |", gains.0, gains.1);
    }
}

fn margins(games: &[Game]) -> Vec<f64> {
    games.iter().map(|&(_, margin)| f64::from(margin)).collect()
}

fn distinct_margins(games: &[Game]) -> Vec<f64> {
    margins(&Vec::from_iter(BTreeSet::from_iter(games.iter().cloned())))
}

/// Groups weigh the same, however many of their games were distinct.
#[derive(Default)]
struct Summary {
    games: usize,
    won: usize,
    mean: f64,
    /// Of the mean.
    variance: f64,
}

impl Summary {
    fn of(groups: impl ExactSizeIterator<Item = Vec<f64>>) -> Summary {
        let (share, mut summary) = (1.0 / groups.len() as f64, Summary::default());
        for margins in groups {
            let count = margins.len() as f64;
            let mean = margins.iter().sum::<f64>() / count;
            let squares: f64 = margins.iter().map(|margin| (margin - mean).powi(2)).sum();
            summary.games += margins.len();
            summary.won += margins.iter().filter(|&&margin| margin > 0.0).count();
            summary.mean += share * mean;
            summary.variance += share * share * squares / (count * (count - 1.0).max(1.0));
        }
        summary
    }

    /// The difference of the means, with its 95% interval.
    fn over(&self, other: &Summary) -> String {
        format!("{:+.1} ± {:.1}", self.mean - other.mean, 1.96 * (self.variance + other.variance).sqrt())
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} | {:+.1} | {}", self.games, self.mean, self.won)
    }
}
