//! Hints, values and reviews.

use serde_json::{Value, json};

use crate::client::{Server, present};

/// A board on which nothing can be proven.
const HUGE: [&str; 4] = ["--bowls", "8", "--stones", "15"];

fn analyse(server: &Server, id: u64, longer: bool) -> Value {
    let position = present(&server.until_in(id, |_| true))["position"].clone();
    let action = json!({"action": "analyse", "position": position, "longer": longer});
    server.send(&format!("POST /api/games/{id}"), &action.to_string()).json()
}

#[test]
fn values_follow_the_capture_rule() {
    let server = Server::start(".", &[]);
    let start = "3 3 3 3 0 3 3 3 3 0 MIN";
    for (capture, value) in [("empty", 8), ("opposite", 6)] {
        server.act(json!({"action": "restart", "position": start, "capture": capture})).json();
        server.act(json!({"action": "analyse", "position": start, "longer": true})).json();
        let game = server.until(|game| game["pending"] == json!([]));
        assert_eq!(present(&game)["analysis"]["worth"], json!({"value": value, "exact": true}));
    }
}

#[test]
fn a_new_question_is_answered_before_longer_thinking_ends() {
    let server = Server::start(".", &HUGE);
    let asked = analyse(&server, 1, true);
    let estimated = server.until(|game| present(game)["analysis"].is_object());
    assert_eq!(estimated["pending"], asked["pending"]);

    let another = json!({"position": "3 3 3 3 0 3 3 3 3 0 MIN", "capture": "empty", "seats_of": 1});
    server.send("POST /api/games", &another.to_string()).json();
    analyse(&server, 2, false);
    server.until_in(2, |game| game["pending"] == json!([]));
    assert_eq!(server.until(|_| true)["pending"], asked["pending"]);
}

#[test]
fn a_review_takes_up_the_estimates_that_a_stop_left() {
    let server = Server::start(".", &HUGE);
    server.seat("MAX", "human");
    server.sow(0);
    server.act(json!({"action": "review"})).json();
    let estimated = server.until(|game| game["decided"].is_object());
    assert_eq!(
        (&estimated["decided"]["exact"], &estimated["plies"][0]["lost"]["exact"]),
        (&json!(false), &json!(false))
    );
    assert_eq!(server.act(json!({"action": "stop"})).json()["pending"], json!([]));
    assert_eq!(server.act(json!({"action": "review"})).json()["pending"].as_array().unwrap().len(), 2);
}
