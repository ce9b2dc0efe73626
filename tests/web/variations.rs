//! No move is ever lost: a line that is left stays as a variation.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Server, has_ended, makers, present};

const DRAW: [usize; 11] = [2, 4, 6, 1, 5, 0, 4, 2, 6, 1, 5];
const SMALL: [&str; 4] = ["--bowls", "3", "--stones", "2"];

/// The game of a record, and then its variations.
fn lines(record: &Value) -> Vec<&Value> {
    [record].into_iter().chain(record["variations"].as_array().into_iter().flatten()).collect()
}

fn moves(server: &Server) -> Value {
    lines(&server.record(1)).into_iter().map(|line| line["moves"].clone()).collect()
}

#[test]
fn the_main_line_is_the_one_being_played_until_one_is_finished_or_chosen() {
    let server = Server::start(".", &SMALL);
    server.seat("MAX", "human");
    server.sow(0);
    server.act(json!({"action": "undo"})).json();
    assert_eq!(moves(&server), json!([[0]]));
    for bowl in DRAW {
        server.sow(bowl);
    }
    assert_eq!(moves(&server), json!([DRAW, [0]]));
    let tried = server.act(json!({"action": "try", "at": 0, "bowl": 1})).json();
    assert_eq!(moves(&server), json!([DRAW, [0], [1]]));
    server.act(json!({"action": "promote", "at": tried["at"]})).json();
    assert_eq!(moves(&server), json!([[1], [0], DRAW]));
}

#[test]
fn a_finished_line_keeps_its_players_when_others_play_on_from_it() {
    let server = Server::instant(".", &["board:sh -c 'read board; echo 13'"]);
    let forfeited = server.take_turn();
    let record = server.record(1);
    assert!(has_ended(&server.seat("MAX", "human")));
    server.act(json!({"action": "name", "side": "MAX", "name": "Bob"})).json();
    assert!(!has_ended(&server.act(json!({"action": "jump", "at": 1})).json()));
    assert_eq!(makers(&server.sow(7)), ["Player 1", "Bob"]);

    let mut saved = server.record(1);
    let variation = saved.as_object_mut().unwrap().remove("variations").unwrap()[0].take();
    assert_eq!((saved, &variation["players"]["MAX"]["name"]), (record, &json!("Bob")));
    let back = server.act(json!({"action": "jump", "at": forfeited["at"]})).json();
    assert_eq!(present(&back)["result"], present(&forfeited)["result"]);
}

#[test]
fn whatever_is_done_each_line_stays_and_comes_back_after_a_restart() {
    let (folder, mut random) = (TempDir::new().unwrap(), fastrand::Rng::with_seed(27));
    let args = [&SMALL[..], &["--pie", "--games", "."]].concat();
    let server = Server::start(&folder, &args);
    let (mut game, mut made) = (server.seat("MAX", "human"), BTreeSet::new());
    // The moves to a node, as a record lists them.
    let path = |game: &Value, mut node: usize| {
        let (mut bowls, swapped) = (Vec::new(), game["nodes"][node]["swapped"] == true);
        while let Some(parent) = game["nodes"][node]["parent"].as_u64() {
            bowls.splice(..0, game["nodes"][node]["ply"]["sowing"]["bowl"].as_u64());
            node = parent as usize;
        }
        (bowls, swapped)
    };
    for step in 0..80 {
        let (any, bowl) = (random.usize(..game["nodes"].as_array().unwrap().len()), random.usize(..7));
        let legal = random.choice(present(&game)["legal"].as_array().unwrap()).map(|legal| &legal["bowl"]);
        let action = match random.u32(..16) {
            0 => json!({"action": "undo"}),
            1 => json!({"action": "jump", "at": any}),
            2 => json!({"action": "promote", "at": any}),
            3 => json!({"action": "name", "side": "MIN", "name": format!("Ann {step}")}),
            4 | 5 => json!({"action": "try", "at": any, "bowl": bowl}),
            6 => json!({"action": "try", "at": 1}),
            _ => json!({"action": "move", "at": game["at"], "bowl": legal}),
        };
        game = Some(server.act(action))
            .filter(|reply| reply.status == 200)
            .map_or(game.clone(), |reply| reply.json());
        made.insert(path(&game, game["at"].as_u64().unwrap() as usize));
    }
    let record = server.record(1);
    let kept: Vec<(Vec<u64>, bool)> = (lines(&record).into_iter())
        .map(|line| (serde_json::from_value(line["moves"].clone()).unwrap(), line["swapped"] == true))
        .collect();
    assert!(kept.len() > 3 && kept.iter().any(|(_, swapped)| *swapped), "{kept:?}");
    for (bowls, swapped) in &made {
        let has = |(line, own): &(Vec<u64>, bool)| {
            line.starts_with(bowls) && (own == swapped || bowls.len() < 2 && *own)
        };
        assert!(kept.iter().any(has), "{bowls:?} in {kept:?}");
    }
    drop(server);
    let server = Server::start(&folder, &args);
    let again = server.until(|_| true);
    assert_eq!((server.record(1), &present(&again)["position"]), (record, &present(&game)["position"]));
}

#[test]
fn variations_are_capped() {
    let server = Server::start(".", &[]);
    let mut record = server.record(1);
    record.as_object_mut().unwrap().remove("limits");
    let blank = record.clone();
    record["variations"] = json!(vec![&blank; 201]);
    server
        .send("POST /api/records", &record.to_string())
        .assert_refused(400, "201 variations, and the most is 200");

    // A forfeit at the start is the shortest line that differs from another.
    let forfeit = |number| {
        let mut line = blank.clone();
        line["verdict"] =
            json!({"winner": "MAX", "reason": "crash", "detail": format!("MIN {number}"), "kalahs": [0, 0]});
        line
    };
    let mut record = forfeit(0);
    record["variations"] = (1..=200).map(forfeit).collect();
    server.send("POST /api/records", &record.to_string()).json();
    server
        .act_in(2, json!({"action": "try", "at": 0, "bowl": 2}))
        .assert_refused(400, "200 variations, which is the most");
    assert_eq!(server.record(2), record);
}
