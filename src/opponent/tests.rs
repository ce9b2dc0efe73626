use std::{cell::Cell, collections::HashMap, time::Duration};

use fastrand::Rng;

use super::{
    cunning::sample,
    fixed_depth::{FixedDepthModel, ModelSearch},
    model::{Policy, Ties},
    tree::GameState,
    *,
};
use crate::{
    board::{
        Board, Bowl, Bowls, Rules, Width,
        testing::{boards_of, captures, check, position_of},
    },
    book::Oracle,
    rules::{Capture, Position, Side},
    search::proof::WHOLE,
    system::{
        clock::{Clock, Deadline},
        memory::MIB,
    },
};

const NEVER: &Deadline = &Deadline::NEVER;

fn ample() -> CunningTime {
    let time = Duration::from_secs(100);
    CunningTime::new(&Deadline::after(Clock::Thread, Some(time), None), time, time)
}

fn after(position: Position, bowl: Bowl, capture: Capture) -> Position {
    position.play(bowl.place(&position), capture).unwrap()
}

pub(super) fn minimax(rules: Rules, board: Board, bowl: Bowl, fixed_depth: FixedDepthModel) -> i32 {
    let (child, gain) = rules.child(board, bowl);
    let deeper = FixedDepthModel { depth: fixed_depth.depth - 1, ..fixed_depth };
    let searched =
        child.moves().filter(|_| deeper.depth > 0).map(|bowl| minimax(rules, child, bowl, deeper)).max();
    let rest = searched.unwrap_or(
        i32::from(fixed_depth.side_weight) * (child.mine.total() as i32 - child.theirs.total() as i32),
    );
    4 * gain.net + if gain.passed { -rest } else { rest }
}

/// The move of a model that breaks ties towards its kalah.
fn model_move(rules: Rules, board: Board, fixed_depth: FixedDepthModel) -> Bowl {
    board.moves().max_by_key(|&bowl| minimax(rules, board, bowl, fixed_depth)).unwrap()
}

#[test]
fn a_models_search_finds_the_best_moves_and_what_the_others_lose() {
    check(120, (boards_of(2..=6, 48), captures(), 0..=4u8), |((bowls, board), capture, side_weight)| {
        let rules = Rules::new(bowls, capture);
        let mut model_search = ModelSearch::new(rules);
        for fixed_depth in [5, 1, 7, 2, 6].map(|depth| FixedDepthModel { depth, side_weight }) {
            let values: Vec<_> =
                board.moves().map(|bowl| (bowl, minimax(rules, board, bowl, fixed_depth))).collect();
            let best = values.iter().map(|&(_, value)| value).max().unwrap();
            let ties: u16 =
                values.iter().filter(|&&(_, value)| value == best).map(|&(bowl, _)| 1 << bowl.index()).sum();
            let [plain, graded] =
                [false, true].map(|it| model_search.regrets(board, fixed_depth, it, NEVER).unwrap());
            assert_eq!([plain.best(), graded.best()], [ties; 2], "{fixed_depth:?}");
            for (bowl, value) in values {
                assert_eq!(graded.stones(bowl), ((best - value) as f32 / 4.0).min(8.0), "{fixed_depth:?}");
            }
        }
    });
}

/// The likeliest model after most of a game in which every move was `choose`'s.
fn recognised(mut choose: impl FnMut(Rules, Board) -> Bowl) -> model::OpponentModel {
    let (rules, mut position) = (Rules::new(6, Capture::Empty), Position::start(6, 6).unwrap());
    let (mut oracle, mut cunning) = (Oracle::bookless(rules), Cunning::new(rules, MIB, None));
    cunning.belief.models.retain(|(model, _)| model.fixed_depth.depth <= 8);
    while Board::of(&position).stones() > 20 {
        let bowl = choose(rules, Board::of(&position));
        cunning.observe(&position, bowl);
        position = after(position, bowl, Capture::Empty);
    }
    cunning.learn(&mut oracle, NEVER);
    cunning.belief.models.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
}

#[test]
fn the_belief_finds_a_member_of_its_family_and_knows_a_stranger() {
    let fixed_depth = FixedDepthModel { depth: 5, side_weight: 1 };
    let member = recognised(|rules, board| model_move(rules, board, fixed_depth));
    assert_eq!((member.fixed_depth, member.policy), (fixed_depth, Policy::Best(Ties::NearestKalah)));
    let mut random = Rng::with_seed(1);
    assert!(!recognised(|_, board| random.choice(board.moves().collect::<Vec<_>>()).unwrap()).plays_best());
}

#[test]
fn a_promise_stakes_gifts_but_never_a_won_game() {
    let mut lost = Promise::new(-10, Some(4));
    assert_eq!([-10, -2, 0, 6, 2].map(|value| lost.least(value)), [-14, -14, -14, 1, 1]);
    let mut won = Promise::new(10, None);
    assert_eq!([10, 24].map(|value| won.least(value)), [10, 10]);
    assert_eq!(Promise::new(10, Some(u32::MAX)).least(10), 1);
    assert_eq!(Promise::new(0, None).least(0), 0);
    // The opponent's first turn gave much away.
    assert_eq!([2, 8].map(|value| Promise::new(-10, None).least(value)), [1, 4]);
}

/// The most that can be won from a known model by moves that keep the promise.
fn best_reply(
    oracle: &mut Oracle,
    state: GameState,
    fixed_depth: FixedDepthModel,
    mut promise: Promise,
) -> i32 {
    let rules = oracle.rules;
    if state.board.is_over() {
        return state.lead;
    } else if !state.ours {
        return best_reply(
            oracle,
            state.after(rules, model_move(rules, state.board, fixed_depth)),
            fixed_depth,
            promise,
        );
    }
    let least = promise.least(state.margin(oracle.prove(state.board, NEVER).lower));
    let reply = |bowl| {
        let is_allowed = state.margin(oracle.prove_after(state.board, bowl, WHOLE, NEVER).lower) >= least;
        is_allowed.then(|| best_reply(oracle, state.after(rules, bowl), fixed_depth, promise))
    };
    state.board.moves().filter_map(reply).max().unwrap()
}

#[test]
fn from_a_known_opponent_it_wins_nearly_all_that_its_promise_allows() {
    let (won, winnable, stakes) = (Cell::new(0), Cell::new(0), Cell::new(0));
    let cases = (boards_of(5..=5, 22), captures(), 0..=6u32, 12..=24u32, 1..=3u8);
    check(80, cases, |((bowls, board), capture, risk, kalah, depth)| {
        let (rules, fixed_depth) = (Rules::new(bowls, capture), FixedDepthModel { depth, side_weight: 0 });
        let (mut oracle, mut cunning) = (Oracle::bookless(rules), Cunning::new(rules, 16 * MIB, Some(risk)));
        let is_it = |model: &model::OpponentModel| {
            (model.fixed_depth, model.policy) == (fixed_depth, Policy::Best(Ties::NearestKalah))
        };
        cunning.belief.models.retain(|(model, _)| is_it(model));
        (cunning.belief.perfect, cunning.most_effort) = (0.0, 1e6);
        let mut position = position_of(bowls, board, [kalah, 20], Side::Min);
        let first = position.lead() + oracle.prove(board, NEVER).lower;
        let most = best_reply(
            &mut oracle,
            GameState::of(&position, Side::Min),
            fixed_depth,
            Promise::new(first, Some(risk)),
        );
        while !position.is_over() {
            let (board, lead) = (Board::of(&position), position.lead());
            let mut bowl = model_move(rules, board, fixed_depth);
            if position.mover() == Side::Min {
                let gain = oracle.prove(board, NEVER).lower;
                let chosen =
                    cunning.choose(&mut oracle, &position, gain, None, &mut Rng::with_seed(0), &ample());
                bowl = chosen.or_else(|| oracle.move_reaching(board, gain, NEVER)).unwrap();
                let kept = oracle.prove_after(board, bowl, WHOLE, NEVER).lower;
                assert!(lead + kept >= first - risk as i32 && (lead + gain <= 0 || lead + kept > 0));
                stakes.set(stakes.get() + usize::from(kept < gain));
            }
            position = after(position, bowl, capture);
        }
        won.set(won.get() + position.margin(Side::Min) - first);
        winnable.set(winnable.get() + most - first);
    });
    let (won, winnable) = (won.get(), winnable.get());
    assert!(stakes.get() > 0 && winnable > 100 && 10 * won >= 9 * winnable, "{won} of {winnable}");
}

#[test]
fn preparing_repeats_exactly_and_is_found_again() {
    let (rules, start) = (Rules::new(6, Capture::Empty), Position::start(6, 2).unwrap());
    let [file, again] =
        [(); 2].map(|()| prepared::compile(&mut Oracle::bookless(rules), &start, 0.2, 32 * MIB, drop));
    assert_eq!(file, again);
    let (state, value) = (GameState::of(&start, Side::Min), 10);
    assert!(prepared::find(&file, state, value, 0.0).is_some());
    assert!(prepared::find(&file, state, value + 1, 0.0).is_none(), "no move is that good");
    assert!(prepared::find(&file, state, value, 60.0).is_none(), "a long search knows better");
}

fn with_book(capture: Capture) -> Oracle {
    Oracle::with_book(Rules::new(6, capture))
}

#[test]
fn a_sample_of_the_prepared_moves_have_their_true_values() {
    for mut oracle in Capture::BOTH.map(with_book) {
        let mut proven = 0;
        for line in prepared::embedded(&oracle).lines().step_by(3) {
            let fields: Vec<&str> = line.split('\t').collect();
            let side = |text: &str| {
                Bowls::from_counts(&text.split(' ').map(|it| it.parse().unwrap()).collect::<Vec<_>>())
            };
            let (board, lead) =
                (Board { mine: side(fields[0]), theirs: side(fields[1]) }, fields[2].parse::<i32>());
            for prepared in fields[4..].iter().filter(|_| board.stones() <= 33) {
                let [bowl, value, _] = prepared.split(':').collect::<Vec<_>>()[..] else { panic!("{line}") };
                let gain = oracle.prove_after(board, Bowl::new(bowl.parse().unwrap()), WHOLE, NEVER).lower;
                assert_eq!(lead.clone().map(|lead| lead + gain), value.parse(), "{line}");
                proven += 1;
            }
        }
        assert!(proven > 10, "{proven}");
    }
}

#[test]
fn the_prepared_turns_often_part_two_games_against_one_opponent() {
    const GAMES: u64 = 200;
    for oracle in Capture::BOTH.map(with_book) {
        let (rules, file) = (oracle.rules, prepared::embedded(&oracle));
        let (mut model_search, mut replies, mut repeats) =
            (ModelSearch::new(rules), HashMap::new(), Vec::new());
        model_search.transpositions.grow(16 * MIB);
        for fixed_depth in [10, 12, 14]
            .into_iter()
            .flat_map(|depth| [0, 1, 2].map(|side_weight| FixedDepthModel { depth, side_weight }))
        {
            let mut lines = HashMap::new();
            for seed in 0..GAMES {
                let (mut state, mut line) =
                    (GameState::of(&Position::start(6, 4).unwrap(), Side::Max), Vec::new());
                let mut random = Rng::with_seed(seed);
                loop {
                    let bowl = if state.board.moves().count() == 1 {
                        state.board.moves().next()
                    } else if state.ours {
                        prepared::find(file, state, i32::MIN, 0.0)
                            .and_then(|it| sample(state, it, &mut random))
                    } else {
                        let reply =
                            || model_search.regrets(state.board, fixed_depth, false, NEVER).unwrap().best();
                        Some(Bowl::new(
                            replies.entry((fixed_depth, line.clone())).or_insert_with(reply).ilog2() as usize,
                        ))
                    };
                    let Some(bowl) = bowl else { break };
                    line.push(bowl);
                    state = state.after(rules, bowl);
                }
                *lines.entry(line).or_insert(0.0) += 1.0 / GAMES as f64;
            }
            repeats.push(lines.values().map(|share| share * share).sum::<f64>());
        }
        assert!(repeats.iter().sum::<f64>() < 0.67 * repeats.len() as f64, "{repeats:?}");
    }
}
