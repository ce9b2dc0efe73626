//! The engine's decisions under the pie rule.

use kalah::{Capture, Opponent, Player, Position, Query, Settings, Solver};

#[test]
fn the_opening_is_the_nearest_to_even_and_a_swap_is_taken_only_if_it_gains() {
    let mut swaps = Vec::new();
    for (bowls, stones, capture) in
        [(4, 3, Capture::Empty), (5, 3, Capture::Opposite), (3, 3, Capture::Opposite)]
    {
        let (start, mut settings) = (Position::start(bowls, stones).unwrap(), Settings::default());
        settings.capture = capture;
        let mut solver = Solver::new(&settings).unwrap();
        let openings: Vec<Position> =
            (0..bowls).map(|bowl| start.play_pie_opening(bowl, capture).unwrap()).collect();
        let values: Vec<i32> =
            openings.iter().map(|after| solver.solve(after, &Query::default()).worth.value).collect();
        let nearest = values.iter().map(|value| value.abs()).min().unwrap();
        for mut player in [Player::new(&settings, &start).unwrap(), Opponent::Perfect.player(capture, 1)] {
            let choice = player.choose_pie_opening(&start).unwrap();
            assert_eq!([values[choice.bowl].abs(), -choice.worth.lower, -choice.worth.upper], [nearest; 3]);
            for (after, value) in openings.iter().zip(&values) {
                swaps.push(player.wants_swap(after).unwrap());
                assert_eq!(swaps.last(), Some(&(*value < 0)), "{after}");
            }
        }
    }
    assert!(swaps.contains(&true) && swaps.contains(&false));
}

#[test]
fn the_random_opponent_opens_and_swaps_at_random() {
    let start = Position::start(7, 7).unwrap();
    let after = start.play_pie_opening(0, Capture::Opposite).unwrap();
    let decisions: Vec<(usize, bool)> = (0..12)
        .map(|seed| Opponent::Random.player(Capture::Opposite, seed))
        .map(|mut player| {
            (player.choose_pie_opening(&start).unwrap().bowl, player.wants_swap(&after).unwrap())
        })
        .collect();
    assert!(decisions.iter().any(|other| other.0 != decisions[0].0), "{decisions:?}");
    assert!(decisions.iter().any(|other| other.1 != decisions[0].1), "{decisions:?}");
}
