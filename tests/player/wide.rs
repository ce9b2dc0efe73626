//! Boards of more than 8 bowls or 240 stones.

use std::collections::HashMap;

use kalah::{Capture, Evaluation, Opponent, Position, Query, Settings, Side, Solver};

use crate::support::{game, player, seated};

/// The mover's final margin by plain minimax on the rules, or its margin after `depth` moves.
fn minimax(
    position: Position,
    capture: Capture,
    depth: u32,
    known: &mut HashMap<(Position, u32), i32>,
) -> i32 {
    if let Some(&value) = known.get(&(position, depth)) {
        return value;
    }
    let after = |bowl| {
        let next = position.play(bowl, capture).unwrap();
        let value = minimax(next, capture, if depth == u32::MAX { depth } else { depth - 1 }, known);
        if next.mover() == position.mover() { value } else { -value }
    };
    let best = position.legal_moves().into_iter().filter(|_| depth > 0).map(after).max();
    *known.entry((position, depth)).or_insert(best.unwrap_or(position.margin(position.mover())))
}

fn random_position(bowls: usize, stones: u32, random: &mut fastrand::Rng) -> Position {
    let mut counts = vec![0; 2 * bowls + 2];
    (0..stones as usize).for_each(|stone| counts[stone % 2 * (bowls + 1) + random.usize(..bowls)] += 1);
    Position::new(&counts, Side::BOTH[random.usize(..2)]).unwrap()
}

#[test]
fn a_search_to_a_depth_has_the_value_of_plain_minimax() {
    let mut random = fastrand::Rng::with_seed(1);
    for (bowls, capture) in (1..=16).zip(Capture::BOTH.into_iter().cycle()) {
        let mut settings = Settings::default();
        (settings.capture, settings.depth, settings.evaluation) = (capture, Some(3), Evaluation::Difference);
        let mut solver = Solver::new(&settings).unwrap();
        for stones in [12, 241, 1000] {
            let position = random_position(bowls, stones, &mut random);
            let value = solver.solve(&position, &Query::default()).worth.value;
            assert_eq!(value, minimax(position, capture, 3, &mut HashMap::new()), "{position}");
        }
    }
}

#[test]
fn small_endings_are_proven_with_their_lines() {
    let (mut random, mut query) = (fastrand::Rng::with_seed(2), Query::default());
    query.line = true;
    for (bowls, capture) in [9, 10, 10, 12, 12, 16].into_iter().zip(Capture::BOTH.into_iter().cycle()) {
        let (mut settings, position) = (Settings::default(), random_position(bowls, 5, &mut random));
        settings.capture = capture;
        let solution = Solver::new(&settings).unwrap().solve(&position, &query);
        let value = minimax(position, capture, u32::MAX, &mut HashMap::new());
        assert_eq!((solution.worth.is_exact(), solution.worth.value), (true, value), "{position}");
        let end = solution.line.iter().fold(position, |at, &bowl| at.play(bowl, capture).unwrap());
        assert_eq!((end.is_over(), end.margin(position.mover())), (true, value), "{position}");
    }
}

#[test]
fn the_learned_evaluation_beats_a_deeper_student() {
    for (bowls, side) in [(10, Side::Min), (12, Side::Max)] {
        let mut position = Position::start(bowls, bowls as u32).unwrap();
        let mut players = [Opponent::Level(7), Opponent::Depth(5)].map(|it| it.player(Capture::Opposite, 1));
        while !position.is_over() {
            let bowl = players[usize::from(position.mover() != side)].choose(&position).unwrap().bowl;
            position = position.play(bowl, Capture::Opposite).unwrap();
        }
        assert!(position.margin(side) > 0, "{position}");
    }
}

#[test]
fn the_program_wins_on_the_widest_and_the_fullest_boards() {
    for (bowls, stones, side) in [(16, 31, Side::Min), (6, 30, Side::Max)] {
        let board = format!("--bowls {bowls} --stones {stones} --capture empty --seed 1");
        let players =
            seated(side, player(&format!("{board} --depth 3")), player(&format!("{board} --level 1")));
        let end = game(players, Position::start(bowls, stones).unwrap(), Capture::Empty).end;
        assert!(end.margin(side) > 0, "{end}");
    }
}
