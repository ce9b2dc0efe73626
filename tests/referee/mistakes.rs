//! `referee check` on the sample player with a bug planted in it.
//!
//! `CHECK_SEEDS=20` tries each on so many seeds, and `--nocapture` shows the counts.

use std::{env, fs::File};

use serde_json::{Value, json};

use crate::harness::{Room, assert_says};

/// A name, and what replaces what in the source.
type Bug = (&'static str, &'static str, &'static str);

const CAPTURES: &str = "g->at[bowl] == 1";
const SOWS: &str = "bowl != skipped";
const EXTRA_TURN: &str = "if (bowl == kalah) return;";
const TAKES: &str = "g->at[kalah] += 1 + g->at[12 - bowl];\n        g->at[bowl] = g->at[12 - bowl] = 0;";
const NO_CAPTURE_AFTER_LAP: Bug = ("no_capture_after_lap", CAPTURES, "g->at[bowl] == 1 && stones < 13");
const SOWS_OTHER_KALAH: Bug = ("sows_other_kalah", SOWS, "1");
const ONE_SIDED: Bug =
    ("only MIN misses a capture after a lap", CAPTURES, "g->at[bowl] == 1 && (stones < 13 || g->mover)");

const COMMON: [Bug; 15] = [
    ("no_capture", CAPTURES, "0"),
    ("capture_on_other_side", "bowl >= g->mover && bowl < kalah &&", ""),
    ("capture_leaves_last_stone", TAKES, "g->at[kalah] += g->at[12 - bowl]; g->at[12 - bowl] = 0;"),
    ("capture_leaves_opposite", TAKES, "g->at[kalah] += 1; g->at[bowl] = 0;"),
    ("wrong_opposite", "12 - bowl", "(bowl + 7) % 14"),
    NO_CAPTURE_AFTER_LAP,
    (
        "lap_capture_leaves_last_stone",
        TAKES,
        "g->at[kalah] += g->at[12 - bowl] + (stones < 13); g->at[12 - bowl] = 0; g->at[bowl] = stones > 12;",
    ),
    (
        "lap_capture_leaves_opposite",
        TAKES,
        "g->at[kalah] += 1; g->at[bowl] = 0; if (stones < 13) { g->at[kalah] += g->at[12 - bowl]; g->at[12 - bowl] = 0; }",
    ),
    ("no_capture_after_other_side", CAPTURES, "g->at[bowl] == 1 && bowl > from"),
    SOWS_OTHER_KALAH,
    ("lap_skips_own_bowl", SOWS, "bowl != skipped && bowl != from"),
    ("no_extra_turn", EXTRA_TURN, ""),
    ("no_extra_turn_after_lap", EXTRA_TURN, "if (bowl == kalah && stones < 13) return;"),
    ("extra_turn_after_capture", "g->at[12 - bowl] = 0;", "g->at[12 - bowl] = 0; return;"),
    ("ends_early", "while (!over(&g))", "while (!over(&g) && g.at[6] <= 24 && g.at[13] <= 24)"),
];

const UNCOMMON: [Bug; 5] = [
    ("no capture in the first bowl", CAPTURES, "g->at[bowl] == 1 && bowl != g->mover"),
    ("no capture in bowl 12", CAPTURES, "g->at[bowl] == 1 && bowl != 12"),
    ("only MAX sows the other kalah", SOWS, "bowl != 13 - g->mover || g->mover"),
    ONE_SIDED,
    ("at most 12 stones are sown", "while (hand > 0)", "if (hand > 12) hand = 12; while (hand > 0)"),
];

/// The sample player at depth 4, as `./mine`.
pub(crate) fn planted(changes: &[(&str, &str)]) -> Room {
    let mut source = include_str!("../course/sampleplayer.c").replace("DEPTH 10", "DEPTH 4");
    for (old, new) in
        [("hand = g->at[bowl];", "hand = g->at[bowl], stones = hand, from = bowl;")].iter().chain(changes)
    {
        assert!(source.contains(old), "{old}");
        source = source.replace(old, new);
    }
    let room = Room::new();
    room.write("mine.c", source);
    assert!(room.command("cc").args(["-O1", "-o", "mine", "mine.c"]).status().unwrap().success());
    room
}

fn check(room: &Room, more: &[&str]) -> Value {
    room.run(room.referee(&["check", "./mine", "--json", "--silence", "0.2"]).args(more)).json()
}

/// The findings on each seed. They are counted on stderr.
fn on_each_seed(name: &str, changes: &[(&str, &str)]) -> Vec<Value> {
    let (room, seeds) = (planted(changes), env::var("CHECK_SEEDS").map_or(1, |seeds| seeds.parse().unwrap()));
    let all = Vec::from_iter((0..seeds).map(|seed| check(&room, &["--seed", &seed.to_string()])));
    let count = |holds: &dyn Fn(&Value) -> bool| all.iter().filter(|findings| holds(findings)).count();
    let (unfit, named) = (count(&|it| it["fit"] == false), count(&|it| it["mistakes"] == json!([name])));
    let other = count(&|it| it["mistakes"] != json!([])) - named;
    let games = all.iter().map(|findings| findings["games"].as_u64().unwrap()).sum::<u64>() / seeds;
    eprintln!(
        "{name}: of {seeds}, {unfit} unfit, {named} named, {other} named otherwise; {games} games counted"
    );
    all
}

pub(crate) fn detail<'a>(findings: &'a Value, name: &str) -> &'a str {
    let check = findings["checks"].as_array().unwrap().iter().find(|check| check["name"] == name);
    check.unwrap_or_else(|| panic!("no {name} in {findings}"))["detail"].as_str().unwrap()
}

#[test]
fn each_planted_common_mistake_is_named() {
    let results = COMMON.map(|(name, old, new)| (name, on_each_seed(name, &[(old, new)])));
    for (name, all) in results {
        for findings in all {
            assert!(findings["fit"] == false && findings["mistakes"] == json!([name]), "{name}: {findings}");
            let said = findings.to_string();
            assert!(!said.contains("Flush") && !said.contains("other capture rule"), "{said}");
            assert!(
                findings["capture"] != "opposite" && findings["checks"][3]["status"] != "failed",
                "{said}"
            );
        }
    }
}

#[test]
fn a_player_that_never_captures_is_given_no_capture_rule() {
    // On this seed it finishes two games under `opposite`, in which nothing is captured.
    let findings = check(&planted(&[(CAPTURES, "0")]), &["--seed", "13"]);
    assert!(findings["mistakes"] == json!(["no_capture"]) && findings["capture"].is_null(), "{findings}");
}

#[test]
fn a_planted_uncommon_mistake_is_found_and_not_misnamed() {
    for findings in UNCOMMON.map(|(name, old, new)| on_each_seed(name, &[(old, new)])).concat() {
        assert!(findings["fit"] == false && findings["mistakes"] == json!([]), "{findings}");
    }
}

#[test]
fn a_mistake_that_one_side_alone_showed_is_not_put_down_to_both() {
    // On this seed no game shows that MAX keeps to the rule.
    let (_, old, new) = ONE_SIDED;
    let findings = check(&planted(&[(old, new)]), &["--seed", "13"]);
    assert_says(detail(&findings, "rules"), &["Only MIN's moves showed it, so MAX's may be right."]);
}

#[test]
fn with_nothing_planted_either_rule_passes() {
    for (rule, changes) in [("empty", &[][..]), ("opposite", &[("!needs_opposite", "0")])] {
        for findings in on_each_seed(rule, changes) {
            assert!(
                findings["fit"] == true && findings["capture"] == rule && findings["mistakes"] == json!([]),
                "{findings}"
            );
            assert_says(findings["strength"].as_str().unwrap(), &["beats `random`"]);
        }
    }
}

#[test]
fn a_planted_late_end_is_a_warning() {
    let late = ("while (!over(&g))", "while (on_side(&g, g.mover) > 0)");
    for findings in on_each_seed("ends_late", &[late, ("if (mine == 0 || theirs == 0)", "if (mine == 0)")]) {
        assert!(findings["fit"] == true && findings["mistakes"] == json!(["ends_late"]), "{findings}");
    }
}

#[test]
fn a_mistake_is_named_in_a_careless_player_of_the_other_rule() {
    let (name, old, new) = SOWS_OTHER_KALAH;
    let findings = check(&planted(&[(old, new), (" || !g.at[bowl]", ""), ("!needs_opposite", "0")]), &[]);
    assert!(findings["mistakes"] == json!([name]) && findings["capture"] == "opposite", "{findings}");
}

#[test]
fn the_failed_game_shows_where_the_boards_parted_and_can_be_repeated() {
    let (_, old, new) = NO_CAPTURE_AFTER_LAP;
    let room = planted(&[(old, new)]);
    let findings = check(&room, &[]);
    let record: Value = serde_json::from_str(&room.read("failed-games/mine.json")).unwrap();
    let moves: Vec<usize> = serde_json::from_value(record["moves"].clone()).unwrap();
    let mut position = kalah::Position::start(6, 4).unwrap();
    let lap = moves.iter().position(|&bowl| {
        let is_lap = position.counts()[bowl] == 13;
        position = position.play(bowl, kalah::Capture::Empty).unwrap();
        is_lap
    });
    assert_says(
        detail(&findings, "rules"),
        &[&format!("parted at move {},", lap.unwrap() + 1), &position.diagram()],
    );

    let repeat = findings["failed_game"]["repeat"].as_str().unwrap();
    let again = room.run(room.command("sh").args(["-c", repeat]).stdin(File::open("/dev/null").unwrap()));
    let own = moves.iter().filter(|&&bowl| (bowl < 6) == repeat.contains("MIN"));
    assert!(again.stdout.starts_with(&own.map(|bowl| format!("{bowl}\n")).collect::<String>()), "{again:?}");
}

#[test]
fn a_search_for_the_worst_move_is_pointed_out() {
    let findings = check(
        &planted(&[(
            "after(g, bowl, depth, best_value - 1, HUGE_VALUE)",
            "-after(g, bowl, depth, -HUGE_VALUE, HUGE_VALUE)",
        )]),
        &["--games", "0"],
    );
    assert_says(findings["strength"].as_str().unwrap(), &["loses to `random`", "check the signs"]);
}
