//! Records, and `referee review`.

use kalah::{Capture, Position};
use serde_json::{Value, json};

use crate::harness::{Room, assert_says};

const SAMPLE: &str = include_str!("record-v1.json");

fn review(room: &Room, args: &[&str]) -> Value {
    room.run(room.referee(&["review", "--json"]).args(args)).json()
}

/// The mover's final margin, by trying everything.
fn value(position: &Position, capture: Capture) -> i32 {
    let worths = position.legal_moves().into_iter().map(|bowl| worth(position, bowl, capture));
    worths.max().unwrap_or(position.margin(position.mover()))
}

fn worth(position: &Position, bowl: usize, capture: Capture) -> i32 {
    let after = position.play(bowl, capture).unwrap();
    if after.mover() == position.mover() { value(&after, capture) } else { -value(&after, capture) }
}

#[test]
fn a_review_agrees_with_plain_search() {
    let room = Room::new();
    for (seed, capture) in (0..4).zip(Capture::BOTH.into_iter().cycle()) {
        let options = format!("--bowls 3 --stones 2 --record game.json --seed {seed} --capture {capture}");
        let game = room.game("random", "random", &options.split(' ').collect::<Vec<_>>());
        let review = review(&room, &["game.json"]);
        let (mut position, mut lost, mut decided) = (Position::start(3, 2).unwrap(), [0, 0], None);
        for (at, bowl) in game.0["moves"].as_array().unwrap().iter().enumerate() {
            let (judged, bowl) = (&review["moves"][at], bowl.as_u64().unwrap() as usize);
            let (before, after) = (value(&position, capture), worth(&position, bowl, capture));
            assert_eq!([&judged["value"], &judged["lost"]], [before, before - after], "{review}");
            assert_eq!(worth(&position, judged["best"].as_u64().unwrap() as usize, capture), before);
            lost[position.mover().index()] += before - after;
            decided = if before.signum() == after.signum() { decided } else { Some(at + 1) };
            position = position.play(bowl, capture).unwrap();
        }
        assert_eq!(review["lost"], json!({"MIN": lost[0], "MAX": lost[1]}));
        assert_eq!([&review["decided_by"], &review["exact"]], [&json!(decided), &json!(true)]);
    }
}

#[test]
fn a_record_is_written_as_in_the_first_release_and_that_one_opens() {
    let room = Room::new();
    room.add_player("mine");
    room.game("./mine", "./s", &["--bowls", "3", "--stones", "2", "--record", "game.json"]).scored();
    let [written, sample]: [Value; 2] =
        [&room.read("game.json"), SAMPLE].map(|json| serde_json::from_str(json).unwrap());
    for key in ["version", "capture", "start", "limits", "moves", "verdict"] {
        assert_eq!(written[key], sample[key]);
    }
    room.write("old.json", SAMPLE);
    let run = room.run(&mut room.referee(&["review", "old.json"]));
    assert_says(
        run.succeeded(),
        &[
            "MIN (./mine) against MAX (./s)",
            "Stones lost: MIN 6, MAX 2",
            "Decided by move 9, the last to change the outcome: MAX sowed bowl 6",
            "Result: a draw",
        ],
    );
}

#[test]
fn a_forfeit_can_be_reviewed() {
    let room = Room::new();
    for (loser, moves) in [("./s exit 1", 0), ("./s quit-after 1", 3)] {
        room.game(loser, "./s", &["--bowls", "3", "--stones", "2", "--record", "game.json"]);
        assert_eq!(review(&room, &["game.json"])["moves"].as_array().unwrap().len(), moves);
        assert_says(
            room.run(&mut room.referee(&["review", "game.json"])).succeeded(),
            &["Forfeit: MIN exited", if moves == 0 { "" } else { "A forfeit decided the game." }],
        );
    }
}

#[test]
fn what_is_not_proven_in_time_is_called_an_estimate() {
    let room = Room::new();
    let args = ["0", "--bowls", "8", "--stones", "12", "--budget", "0.01"];
    assert_eq!(review(&room, &args)["moves"][0]["exact"], false);
    assert_says(room.run(room.referee(&["review"]).args(args)).succeeded(), &["  estimate\n", "MIN about"]);
}

#[test]
fn a_list_of_moves_reads_alike_in_every_usual_form() {
    let room = Room::new();
    let small = |input: &[&str]| review(&room, &[input, &["--bowls", "3", "--stones", "2"]].concat());
    let expected = small(&["1", "2", "5"]);
    assert_eq!(expected["moves"][2]["side"], "MAX");
    assert_eq!(small(&["1,2,5"]), expected);
    let wide: Vec<u8> = "\u{feff}1\r\n2\r\n5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [&[u8]; 9] = [
        b"1 2 5",
        b"\xef\xbb\xbf1\r\n\r\n2\r\n5\r\n",
        b"[1, 2, 5]\n",
        b"1 # first\r2\r5\r",
        b"sep=;\r\n1.0;2.0;5.0\r\n",
        b"# a game\nMoves: 1;2;\t05\n",
        b"MIN: 1\nmin 2\nMAX 5\n",
        br#"{"moves": [1, 2, 5], "forfeit": null}"#,
        &wide,
    ];
    for form in forms {
        room.write("moves.txt", form);
        assert_eq!(small(&["moves.txt"]), expected, "{}", form.escape_ascii());
    }
    let mut piped = room.referee(&["review", "-", "--json", "--bowls", "3", "--stones", "2"]);
    assert_eq!(room.run(piped.stdin(std::fs::File::open(room.path("moves.txt")).unwrap())).json(), expected);
}

#[test]
fn a_list_is_read_under_the_rule_that_it_fits() {
    // Bowl 1 keeps the stone sown into it only under `opposite`.
    let room = Room::new();
    let args = ["0", "4", "1", "--position", "1 0 1 0 2 0 1 0 MIN"];
    assert_eq!(review(&room, &args)["capture"], "opposite");
    let named = room.run(room.referee(&["review", "--capture", "empty"]).args(args));
    named.refused(&["fit --capture opposite", "move 3 (1) cannot be played: bowl 1 is empty"]);
}

#[test]
fn a_damaged_record_is_refused_with_the_cause() {
    let room = Room::new();
    let with_variation = |line: &str| SAMPLE.replacen('{', &format!("{{\"variations\": [{line}],"), 1);
    let cases = [
        (SAMPLE[..200].to_owned(), "damaged"),
        (SAMPLE.replace("\"version\": 1", "\"version\": 2"), "version 2"),
        (SAMPLE.replace("\"version\": 1", "\"version\": 3"), "version 3"),
        (SAMPLE.replace("\"version\": 1,", "\"version\": 1, \"swapped\": true,"), "a swap has version 2"),
        (SAMPLE.replace("\"version\": 1,", ""), "missing field `version`"),
        (SAMPLE.replace("\"moves\": [2", "\"moves\": [3"), "move 1 (3) cannot be played"),
        (SAMPLE.replace("\"move_cpu\": [", "\"move_cpu\": [1, "), "CPU times"),
        (SAMPLE.replace("\"kalahs\": [", "\"kalahs\": [1"), "unlike its verdict"),
        (with_variation(&SAMPLE.replace("\"moves\": [2", "\"moves\": [3")), "in variation 1: move 1 (3)"),
        (
            with_variation(&SAMPLE.replace("empty", "opposite")),
            "variation 1 has another start or other rules",
        ),
        (SAMPLE.replace("2 2 2 0 2 2 2 0", &"1 ".repeat(36)), "1 to 16 bowls a side, not 17"),
        (SAMPLE.replace("\"empty\"", "\"\\u001b[2J\""), "\\x1b[2J"),
        (SAMPLE.to_owned() + &" ".repeat(1 << 20), "too big"),
        ("[".repeat(1000), "holds no moves"),
        (String::new(), "holds no moves"),
        ("2\r5\rthree".to_owned(), "line 3: \"three\""),
        ("2,5,#REF!,7".to_owned(), "line 1: \"#REF!\""),
        ("2 5\nthree".to_owned(), "line 2: \"three\""),
    ];
    for (content, why) in cases {
        room.write("game.json", content);
        room.run(&mut room.referee(&["review", "game.json"])).refused(&["cannot review game.json", why]);
    }
    room.run(&mut room.referee(&["review", "0", "--stones", "84"]))
        .refused(&["at most 1000 stones, not 1008"]);
    room.run(&mut room.referee(&["review", "absent.json"])).refused(&["absent.json", "No such file"]);
    room.write("game.json", SAMPLE);
    room.run(&mut room.referee(&["review", "game.json", "--capture", "opposite"])).refused(&["other rules"]);
}

#[test]
fn a_slip_is_named_under_the_rule_that_the_list_follows_longest() {
    let room = Room::new();
    let moves = "3 9 8 1 10 2 9 0 10 1 12 5 9 0 7 1 10 8 0 9 4 8 2 7 1";
    room.run(&mut room.referee(&["review", moves])).refused(&["under opposite", "move 25"]);
}

#[test]
fn a_tournaments_game_is_reviewed_by_its_players_names() {
    let room = Room::new();
    let tournament = ["tournament", "random", "level:2", "--bowls", "3", "--stones", "2", "--out", "run"];
    room.run(&mut room.referee(&tournament)).succeeded();
    let review = |args: &[&str]| room.run(room.referee(&["review", "run"]).args(args));
    assert_says(review(&["level:2", "random"]).succeeded(), &["MIN (level:2) against MAX (random)"]);
    assert_says(review(&["level:2", "random", "--game", "2"]).succeeded(), &["MIN (random) against"]);
    review(&["level:2", "random", "--game", "3"]).refused(&["only 2 games"]);
    review(&["level:2", "nobody"]).refused(&["nobody"]);
    review(&[]).refused(&["RUN A B"]);
}

#[test]
fn a_decimal_comma_is_no_move() {
    let room = Room::new();
    let review = |list| {
        room.run(&mut room.referee(&["review", list, "--bowls", "3", "--stones", "2", "--json"])).json()
    };
    assert_eq!(review("1,0;0,00;\"5,0\""), review("1 0 5"));
    assert_eq!(review("1,0;5"), review("1 0 5"));
}
