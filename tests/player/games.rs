use kalah::{Capture, Opponent, Position, Query, Settings, Side, Solver};

use crate::support::{game, player, sample, seated, usual_start};

/// The value for `side` before each move of a game, and at its end.
fn values(start: Position, moves: &[usize], capture: Capture, side: Side) -> Vec<(Side, i32)> {
    let mut settings = Settings::default();
    settings.capture = capture;
    let mut solver = Solver::new(&settings).unwrap();
    let after = moves.iter().scan(start, |position, &bowl| {
        *position = position.play(bowl, capture).unwrap();
        Some(*position)
    });
    let value = |position: Position| {
        let value = solver.solve(&position, &Query::default()).worth.value;
        (position.mover(), if position.mover() == side { value } else { -value })
    };
    std::iter::once(start).chain(after).map(value).collect()
}

#[test]
fn perfect_play_loses_no_stone_against_the_sample_player() {
    for (capture, side, depth) in [
        (Capture::Empty, Side::Min, 6),
        (Capture::Empty, Side::Max, 14),
        (Capture::Opposite, Side::Min, 12),
        (Capture::Opposite, Side::Max, 8),
    ] {
        let ours = player(&format!("--style perfect --capture {capture}"));
        let played = game(seated(side, ours, sample(depth, 1, capture)), usual_start(), capture);
        let values = values(usual_start(), &played.moves, capture, side);
        assert!(values.windows(2).all(|pair| pair[0].0 != side || pair[0].1 == pair[1].1), "{values:?}");
    }
}

#[test]
fn against_itself_the_game_ends_at_its_value() {
    let played =
        game([player("--style perfect --no-book"), player("--style perfect")], usual_start(), Capture::Empty);
    assert_eq!(played.end.margin(Side::Min), 10);
}

#[test]
fn cunning_keeps_its_promise_after_every_move() {
    let start = Position::start(5, 3).unwrap();
    for (seed, side, risk, level) in [
        (1, Side::Max, 4, 4),
        (2, Side::Max, 6, 10),
        (3, Side::Max, 0, 3),
        (4, Side::Min, 0, 2),
        (5, Side::Min, 20, 5),
    ] {
        let ours = player(&format!("--bowls 5 --stones 3 --cunning-time 0.5 --risk {risk} --seed {seed}"));
        let theirs = player(&format!("--bowls 5 --stones 3 --style perfect --level {level} --seed {seed}"));
        let played = game(seated(side, ours, theirs), start, Capture::Empty);
        let values = values(start, &played.moves, Capture::Empty, side);
        let first = values.iter().find(|(mover, _)| *mover == side).unwrap().1;
        for pair in values.windows(2).filter(|pair| pair[0].0 == side) {
            let (before, after) = (pair[0].1, pair[1].1);
            assert!(after >= first - risk && (before <= 0 || after > 0), "{values:?}");
        }
    }
}

#[test]
fn cunning_wins_by_ten_as_min_against_a_perfect_opponent() {
    let played =
        game([player("--cunning-time 0.5"), player("--style perfect")], usual_start(), Capture::Empty);
    assert_eq!(played.end.margin(Side::Min), 10);
}

fn built_in_game(opponents: [Opponent; 2], mut position: Position, seed: u64) -> Position {
    let mut players = opponents.map(|opponent| opponent.player(Capture::Empty, seed));
    while !position.is_over() {
        let bowl = players[position.mover().index()].choose(&position).unwrap().bowl;
        position = position.play(bowl, Capture::Empty).unwrap();
    }
    position
}

#[test]
fn levels_rise_in_strength() {
    let start = Position::start(6, 3).unwrap();
    for [weaker, stronger] in [[1, 2], [2, 4], [4, 6], [6, 8], [6, 10]].map(|pair| pair.map(Opponent::Level))
    {
        let of_match = |seed| {
            built_in_game([stronger, weaker], start, seed).margin(Side::Min)
                + built_in_game([weaker, stronger], start, seed).margin(Side::Max)
        };
        assert!((0..6).map(of_match).sum::<i32>() > 0, "{stronger} against {weaker}");
    }
}

#[test]
fn built_in_opponents_repeat_with_their_seed_and_vary_without() {
    let end = |seed| built_in_game([Opponent::Random, Opponent::Level(3)], usual_start(), seed);
    assert_eq!(end(1), end(1));
    assert!((2..8).any(|seed| end(seed) != end(1)));
}
