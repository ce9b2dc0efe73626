//! Swiss pairing: neighbours in the standings meet, and no two meet twice while that can be helped.

/// How many pairings may be tried before a second meeting is accepted.
const PATIENCE: u32 = 100_000;

/// Pairs off an even number of players, given from first to last in the standings.
pub fn pair(ranked: &[usize], have_met: &dyn Fn(usize, usize) -> bool) -> Vec<[usize; 2]> {
    let mut patience = PATIENCE;
    without_repeats(ranked, have_met, &mut patience).unwrap_or_else(|| greedily(ranked, have_met))
}

fn without_repeats(
    ranked: &[usize],
    have_met: &dyn Fn(usize, usize) -> bool,
    patience: &mut u32,
) -> Option<Vec<[usize; 2]>> {
    let Some((&leader, rest)) = ranked.split_first() else { return Some(Vec::new()) };
    for (place, &rival) in rest.iter().enumerate().filter(|&(_, &rival)| !have_met(leader, rival)) {
        *patience = patience.checked_sub(1)?;
        let others = [&rest[..place], &rest[place + 1..]].concat();
        if let Some(mut pairs) = without_repeats(&others, have_met, patience) {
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
pub fn nearest_rival(
    ranked: &[usize],
    single: usize,
    have_met: &dyn Fn(usize, usize) -> bool,
) -> Option<usize> {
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
