use super::*;

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

#[test]
fn every_corner_of_the_rules() {
    let rows = include_str!("../../tests/data/moves.tsv").lines().skip(1);
    let rows: Vec<Vec<&str>> = rows.map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 32);
    for row in rows {
        let after = position(row[2]).play(row[3].parse().unwrap(), row[1].parse().unwrap()).unwrap();
        let text = after.to_string();
        let text = if after.is_over() { format!("{} OVER", text.rsplit_once(' ').unwrap().0) } else { text };
        assert_eq!(text, row[4], "{}", row[0]);
    }
}

#[test]
fn the_biggest_board_is_sown_in_laps() {
    // A lap is 33 stones. After 30 of them, MAX's last bowl has 9 for its kalah and MIN's first 8 bowls.
    let mut counts = [0; 34];
    (counts[0], counts[32]) = (1, 999);
    let after = Position::new(&counts, Side::Max).unwrap().play(32, Capture::Empty).unwrap();
    let expected = [&[32][..], &[31; 7], &[30; 8], &[0], &[30; 16], &[31]].concat();
    assert_eq!((after.counts(), after.mover(), after.stones()), (expected, Side::Min, 1000));
}

#[test]
fn in_games_on_any_board_the_steps_add_up_to_the_move_and_no_stone_is_lost() {
    let mut random = fastrand::Rng::with_seed(1);
    for (bowls, capture) in (1..=MAX_BOWLS).zip(Capture::BOTH.into_iter().cycle()) {
        let stones = MAX_STONES / (2 * bowls as u32);
        let mut position = Position::start(bowls, stones).unwrap();
        while let Some(bowl) = random.choice(position.legal_moves()) {
            let (next, steps) =
                (position.play(bowl, capture).unwrap(), position.steps(bowl, capture).unwrap());
            let Change::Sow { places } = &steps[1].change else { panic!("a lift is followed by a sowing") };
            let mut sown = steps[0].counts.clone();
            places.iter().for_each(|&place| sown[place] += 1);
            assert_eq!((&sown, &steps[steps.len() - 1].counts), (&steps[1].counts, &next.counts()));
            assert_eq!((next.stones(), next.to_string().parse()), (position.stones(), Ok(next)));
            position = next;
        }
        assert_eq!(position.kalah(Side::Min) + position.kalah(Side::Max), 2 * bowls as u32 * stones);
    }
}

#[test]
fn a_move_is_told_delta_by_delta() {
    let steps = position("2 1 3 1 0 9 MAX").steps(3, Capture::Opposite).unwrap();
    let expected = [
        "lift 1 from 3: [2, 1, 3, 0, 0, 9] -6",
        "sow 4: [2, 1, 3, 0, 1, 9] -6",
        "capture 3 from 4 and 0: [0, 1, 3, 0, 0, 12] -9",
        "sweep 1 to MIN and 0 to MAX: [0, 0, 4, 0, 0, 12] -8",
        "pass to MIN: [0, 0, 4, 0, 0, 12] -8",
    ];
    let told = |step: &Step| format!("{}: {:?} {}", step.change, step.counts, step.margin);
    assert_eq!(Vec::from_iter(steps.iter().map(told)), expected);
}

#[test]
fn illegal_moves_say_why() {
    let fault = |bowl| position("0 4 0 4 4 0 MIN").play(bowl, Capture::Empty).unwrap_err().to_string();
    let expected =
        ["bowl 0 is empty", "2 is a kalah", "bowl 3 is MAX's", "5 is a kalah", "there is no bowl 6"];
    assert_eq!([0, 2, 3, 5, 6].map(fault), expected);
}

#[test]
fn a_pie_opening_sows_as_any_move_and_always_passes_the_turn() {
    let openings = [0, 1].map(|bowl| position("2 2 0 2 2 0 MIN").play_pie_opening(bowl, Capture::Opposite));
    assert_eq!(openings, ["0 3 1 2 2 0 MAX", "2 0 1 3 2 0 MAX"].map(|text| Ok(position(text))));
}

#[test]
fn a_position_with_an_empty_side_is_swept() {
    let over = position("0 0 3 4 1 2 MAX");
    assert_eq!((over.is_over(), over.counts(), over.lead()), (true, vec![0, 0, 3, 0, 0, 7], 4));
    assert_eq!(over.play(3, Capture::Empty), Err(IllegalMove::GameOver));
}

#[test]
fn boards_past_the_limits_are_refused() {
    for bowls in [0, 17] {
        assert_eq!(Position::start(bowls, 1), Err(PositionError::Bowls(bowls)));
    }
    assert_eq!(Position::start(6, 0), Err(PositionError::NoStones));
    assert_eq!(Position::start(8, u32::MAX), Err(PositionError::TooManyStones(68_719_476_720)));
    let refusal = |counts: &[u32]| Position::new(counts, Side::Min).unwrap_err();
    assert_eq!(refusal(&[1; 36]), PositionError::Bowls(17));
    assert_eq!(refusal(&[500, 0, 500, 1]), PositionError::TooManyStones(1001));
    assert_eq!([refusal(&[1; 2]), refusal(&[1; 5])], [PositionError::Counts(2), PositionError::Counts(5)]);
}

#[test]
fn only_what_is_written_is_read() {
    let cases = [
        ("1 0 1 0 min", "expected MIN or MAX after the counts, found \"min\""),
        ("", "expected MIN or MAX after the counts, found \"\""),
        ("1,0,1,0 MIN", "expected a count of stones, found \"1,0,1,0\""),
        ("+1 0 1 0 MIN", "expected a count of stones, found \"+1\""),
        ("1.0 0 1 0 MIN", "expected a count of stones, found \"1.0\""),
    ];
    for (text, fault) in cases {
        assert_eq!(text.parse::<Position>().unwrap_err().to_string(), fault);
    }
    assert_eq!(
        "Empty".parse::<Capture>().unwrap_err().to_string(),
        "expected empty or opposite, found \"Empty\""
    );
    assert_eq!(Capture::BOTH.map(|capture| capture.other().to_string()), ["opposite", "empty"]);
}

#[test]
fn a_position_is_stored_as_its_text_and_drawn_with_max_on_top() {
    let (position, json) = (position("1 2 3 4 5 600 MAX"), "\"1 2 3 4 5 600 MAX\"");
    assert_eq!(serde_json::to_string(&position).unwrap(), json);
    assert_eq!(serde_json::from_str::<Position>(json).unwrap(), position);
    assert_eq!(format!("{position:?}"), "Position(1 2 3 4 5 600 MAX)");
    let drawn = [
        "MAX     4    3",
        "     (  5)(  4)",
        "[600]          [  3]",
        "     (  1)(  2)",
        "        0    1   MIN",
    ];
    assert_eq!(position.diagram(), drawn.join("\n"));
}

#[test]
fn a_turn_is_worked_out_from_where_it_leads() {
    let start = position("1 2 1 0 2 2 2 0 MIN");
    let bowls_to = |goal: &Position| {
        let turn = start.turn_to(goal, Capture::Empty)?;
        Some(Vec::from_iter(turn.into_iter().map(|(_, bowl)| bowl)))
    };
    assert_eq!(bowls_to(&position("0 0 1 5 2 0 2 0 MAX")), Some(vec![2, 1, 0]));
    assert_eq!(bowls_to(&position("0 3 1 0 2 2 2 0 MAX")), Some(vec![0]));
    assert_eq!(bowls_to(&position("0 0 1 5 2 2 0 0 MAX")), None);
    assert_eq!(bowls_to(&start), Some(vec![]));
}
