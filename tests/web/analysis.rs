//! Hints, values and reviews.

use serde_json::{Value, json};

use crate::client::{Server, has_thought, present};

/// A board on which nothing can be proven.
const HUGE: [&str; 4] = ["--bowls", "8", "--stones", "15"];

fn analyse(server: &Server, id: u64, longer: bool) -> Value {
    server.act_in(id, json!({"action": "analyse", "at": 0, "longer": longer})).json()
}

#[test]
fn values_follow_the_capture_rule() {
    let server = Server::start(".", &["--position", "1 0 2 0 MIN"]);
    for (capture, value) in [("empty", 8), ("opposite", 6)] {
        let id = server.open(json!({"position": "3 3 3 3 0 3 3 3 3 0 MIN", "capture": capture}));
        analyse(&server, id, true);
        let game = server.until_in(id, has_thought);
        assert_eq!(present(&game)["analysis"]["worth"], json!({"value": value, "exact": true}));
    }
}

#[test]
fn a_review_shows_its_progress_gives_way_to_a_new_question_and_takes_up_what_a_stop_left() {
    let server = Server::start(".", &HUGE);
    server.seat("MAX", "human");
    server.sow(0);
    let small = server.open(json!({"position": "2 2 2 0 2 2 2 0 MIN"}));
    let review = || server.act(json!({"action": "review", "at": 1})).json();
    review();
    let estimated = server.until(|game| present(game)["swing"].is_object());
    assert_eq!(estimated["pending"], json!({"unvalued": 0, "unproven": 2, "seconds": 10}));
    assert!(present(&estimated)["swing"]["words"].as_str().unwrap().contains(", by estimate"));
    assert_eq!(present(&estimated)["ply"]["lost"]["exact"], false);

    assert_eq!(analyse(&server, 1, true)["pending"]["seconds"], 35);
    analyse(&server, small, false);
    server.until_in(small, has_thought);
    assert_eq!(server.until(|_| true)["nodes"][0]["pending"], true);

    assert!(has_thought(&server.act(json!({"action": "stop"})).json()));
    assert_eq!(review()["pending"]["unproven"], 2);
}

#[test]
fn the_last_swing_decides_only_a_game_that_was_played_out() {
    let server =
        Server::instant(".", &["board:sh -c 'read board; echo 99'", "--bowls", "3", "--stones", "2"]);
    server.seat("MAX", "human");
    for bowl in [2, 4, 6, 1, 5, 0, 4, 2, 6, 1, 5] {
        server.sow(bowl);
    }
    server.act(json!({"action": "review", "at": 11})).json();
    let swing = |game: &Value| present(game)["swing"]["words"].as_str().unwrap().to_owned();
    let jump = |at: usize| server.act(json!({"action": "jump", "at": at})).json();
    assert_eq!(
        swing(&server.until(has_thought)),
        "Decided by move 9, the last to change the outcome: Player 2 (MAX) sowed bowl 6 in place of bowl 4, and \
         turned a win by 2 into a draw."
    );
    assert!(swing(&jump(8)).starts_with("So far the last to change the outcome is move 6: Player 1 (MIN)"));
    assert_eq!(present(&jump(0))["swing"], Value::Null);
    jump(1);
    server.seat("MAX", "program:0");
    let forfeited = server.until(|game| present(game)["result"].is_object());
    assert!(
        swing(&forfeited)
            .starts_with("A forfeit decided the game. Until then the last to change the outcome was move 1")
    );
}
