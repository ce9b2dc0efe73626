//! Swiss pairing: neighbours in the standings meet, and no two meet twice while that can be helped.

use std::collections::HashSet;

use super::{manifest::Match, ranking, run::Run};
use crate::player::{Role, fingerprint::digest};

/// How many pairings may be tried before a second meeting is accepted.
const MOST_TRIES: u32 = 100_000;

/// Gives every entrant a match in a Swiss round. Once a round is paired it stays so: whoever came late, or
/// lost an opponent, gets a match that counts for itself alone, as the odd player out does.
pub(crate) fn missing_matches(run: &Run, round: u32) -> Vec<Match> {
    let manifest = &run.manifest;
    let paired = manifest.matches(round);
    let seated: HashSet<usize> = paired.iter().flat_map(Match::counts_for).collect();
    let mut ranked = manifest.playing(Role::Entrant);
    if ranked.iter().all(|player| seated.contains(player)) {
        return Vec::new();
    }
    ranked.sort_by_cached_key(|&player| {
        digest([&manifest.seed(1).to_string(), &manifest.players[player].name])
    });
    let earlier: Vec<Match> = (1..round).flat_map(|round| manifest.matches(round)).collect();
    let keys = ranking::keys(run, &earlier);
    ranked.sort_by_key(|&player| keys[player]);

    let mut met: HashSet<[usize; 2]> =
        manifest.swiss.iter().flatten().map(|pairing| pairing.players).collect();
    let have_met = |met: &HashSet<[usize; 2]>, a, b| met.contains(&[a, b]) || met.contains(&[b, a]);
    let mut singles: Vec<usize> = ranked.iter().copied().filter(|player| !seated.contains(player)).collect();
    let mut added = Vec::new();
    if paired.is_empty() {
        let was_odd =
            |player: &usize| earlier.iter().any(|pairing| pairing.one_sided && pairing.players[0] == *player);
        let lowest = singles.iter().rposition(|player| !was_odd(player)).unwrap_or(singles.len() - 1);
        let odd_one = (singles.len() % 2 == 1).then(|| singles.remove(lowest));
        let pairs = pair(&singles, &|a, b| have_met(&met, a, b));
        added.extend(pairs.into_iter().map(|players| Match { players, round, one_sided: false }));
        singles = Vec::from_iter(odd_one);
    }
    for single in singles {
        if let Some(rival) = nearest_rival(&ranked, single, &|a, b| have_met(&met, a, b)) {
            met.insert([single, rival]);
            added.push(Match { players: [single, rival], round, one_sided: true });
        }
    }
    added
}

/// Pairs off an even number of players, given from first to last in the standings.
fn pair(ranked: &[usize], have_met: &dyn Fn(usize, usize) -> bool) -> Vec<[usize; 2]> {
    let mut tries_left = MOST_TRIES;
    without_repeats(ranked, have_met, &mut tries_left).unwrap_or_else(|| greedily(ranked, have_met))
}

fn without_repeats(
    ranked: &[usize],
    have_met: &dyn Fn(usize, usize) -> bool,
    tries_left: &mut u32,
) -> Option<Vec<[usize; 2]>> {
    let Some((&leader, rest)) = ranked.split_first() else { return Some(Vec::new()) };
    for (place, &rival) in rest.iter().enumerate().filter(|&(_, &rival)| !have_met(leader, rival)) {
        *tries_left = tries_left.checked_sub(1)?;
        let others = [&rest[..place], &rest[place + 1..]].concat();
        if let Some(mut pairs) = without_repeats(&others, have_met, tries_left) {
            pairs.insert(0, [leader, rival]);
            return Some(pairs);
        }
    }
    None
}

fn greedily(ranked: &[usize], have_met: &dyn Fn(usize, usize) -> bool) -> Vec<[usize; 2]> {
    let (mut waiting, mut pairs) = (ranked.to_vec(), Vec::new());
    while waiting.len() >= 2 {
        let leader = waiting.remove(0);
        let place = waiting.iter().position(|&rival| !have_met(leader, rival)).unwrap_or(0);
        pairs.push([leader, waiting.remove(place)]);
    }
    pairs
}

/// The player nearest to `single` in the standings, by preference one that it has not met.
fn nearest_rival(ranked: &[usize], single: usize, have_met: &dyn Fn(usize, usize) -> bool) -> Option<usize> {
    let own_place = ranked.iter().position(|&player| player == single)?;
    let rivals = ranked.iter().copied().enumerate().filter(|&(_, rival)| rival != single);
    rivals
        .min_by_key(|&(place, rival)| (have_met(single, rival), place.abs_diff(own_place)))
        .map(|(_, rival)| rival)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_leaders_part_so_that_the_last_two_need_not_meet_again() {
        assert_eq!(pair(&[0, 1, 2, 3], &|_, _| false), [[0, 1], [2, 3]]);
        assert_eq!(pair(&[0, 1, 2, 3], &|a, b| a + b == 5), [[0, 2], [1, 3]]);
    }

    #[test]
    fn everyone_plays_even_when_one_has_met_all() {
        let ranked: Vec<usize> = (0..200).collect();
        let mut seated = pair(&ranked, &|a, b| a.max(b) == 199).concat();
        seated.sort_unstable();
        assert_eq!(seated, ranked);
    }

    #[test]
    fn a_single_player_meets_the_nearest_new_rival() {
        assert_eq!(nearest_rival(&[5, 6, 7, 8], 8, &|_, rival| rival == 7), Some(6));
    }
}
