//! `check --depth` on the sample player: with a bug planted in its search, and written in each honest way.
//!
//! `CHECK_SEEDS=20` tries every one on so many seeds, and `--nocapture` shows the counts.

use std::{env, fs::File};

use serde_json::{Value, json};

use crate::{
    harness::{Room, assert_says},
    mistakes::{detail, planted},
};

/// What replaces what in the source.
type Change = (&'static str, &'static str);

const AGAIN: &str = "return search(&next, depth - 1, alpha, beta);";
const PASSES: &str = "return -search(&next, depth - 1, -beta, -alpha);";
const END: &str = "return lead + 4 * (mine - theirs);";
const ROOT: &str = "after(g, bowl, depth, best_value - 1, HUGE_VALUE)";
const HORIZON: &str = "if (depth <= 0) return lead";

const NO_SWEEP: Change = (END, "return lead;");
const OWN_EVALUATION: Change =
    ("lead + side_weight * (mine - theirs)", "lead + 3 * g->at[g->mover] - theirs");
const RANDOM_TIES: Change = ("#define SEED 0", "#define SEED 7");
const FREE_EXTRA_TURN: Change = (AGAIN, "return search(&next, depth, alpha, beta);");
const FREE_ROOT: Change = ("choose(&g, depth, seed)", "choose(&g, depth + 1, seed)");
const WIN_OR_LOSS: Change =
    (END, "{ lead += 4 * (mine - theirs); return 1000 * ((lead > 0) - (lead < 0)); }");
const STOPS_AT_HALF: Change = (
    "    if (mine == 0 ||",
    "if (g->at[g->mover + BOWLS] > 24) return 1000; if (g->at[other + BOWLS] > 24) return -1000; if (mine == 0 ||",
);
const BOARD_PROTOCOL: Change = (
    "    if (argc != 2 ||",
    "for (;;) { char side[4]; int count;
         for (i = 0; i < PLACES; g.at[i++] = count) if (scanf(\"%d\", &count) != 1) return 0;
         if (scanf(\"%3s\", side) != 1) return 0;
         g.mover = side[1] == 'A' ? MAX_FIRST : MIN_FIRST;
         printf(\"%d\\n\", choose(&g, depth, seed)); fflush(stdout); }
     if (argc != 2 ||",
);

const BUGS: [(&str, Change); 14] = [
    ("window_flipped_on_extra_turn", (AGAIN, "return search(&next, depth - 1, -beta, -alpha);")),
    ("sign_flipped_on_extra_turn", (AGAIN, PASSES)),
    ("no_sweep", NO_SWEEP),
    (
        "bound_as_value",
        (
            "best_value - 1, HUGE_VALUE);\n        if (value > best",
            "best_value, HUGE_VALUE);\n        if (value >= best",
        ),
    ),
    ("window_not_flipped", (PASSES, "return -search(&next, depth - 1, alpha, beta);")),
    ("sign_not_flipped", (PASSES, "return search(&next, depth - 1, -beta, -alpha);")),
    ("sweep_to_wrong_side", (END, "return lead - 4 * (mine - theirs);")),
    ("end_flipped", (END, "return -lead - 4 * (mine - theirs);")),
    ("late_end", ("if (mine == 0 || theirs == 0) return", "if (mine == 0) return")),
    ("evaluation_flipped", (HORIZON, "if (depth <= 0) return -lead")),
    (
        "evaluation_for_one_side",
        (
            "    if (mine == 0 ||",
            "if (g->mover) { lead = -lead; bowl = mine; mine = theirs; theirs = bowl; } if (mine == 0 ||",
        ),
    ),
    ("skips_bowl", ("bowl >= g->mover && alpha < beta", "bowl > g->mover && alpha < beta")),
    ("worst_move", (ROOT, "-after(g, bowl, depth, -HUGE_VALUE, HUGE_VALUE)")),
    ("other_depth", ("choose(&g, depth, seed)", "choose(&g, depth - 2, seed)")),
];

/// Each has words of what `check` then says, if it evaluates by the difference.
const HONEST: [(&str, &[Change], Option<&str>); 7] = [
    ("random ties", &[RANDOM_TIES], Some("among the best at depth 4")),
    ("a free extra turn", &[FREE_EXTRA_TURN], Some("if an extra turn costs no depth")),
    ("a free root move", &[FREE_ROOT], Some("not counting the move itself")),
    ("a win or a loss", &[WIN_OR_LOSS, RANDOM_TIES], Some("among the best at depth 4")),
    ("a stop at half", &[STOPS_AT_HALF], Some("among the best at depth 4")),
    (
        "the depth tested first",
        &[("    if (mine == 0 ||", "if (depth <= 0) return lead; if (mine == 0 ||")],
        Some("among the best at depth 4"),
    ),
    ("its own evaluation, deeper", &[OWN_EVALUATION, ("DEPTH 4", "DEPTH 7")], None),
];

const DIFFERENCE: [&str; 2] = ["--evaluation", "difference"];
/// The default, for a bug that shows only in endings.
const ALL_GAMES: [&str; 2] = ["--games", "24"];

fn check(room: &Room, player: &str, more: &[&str]) -> Value {
    let fewer_games =
        if sweep().is_none() && !more.contains(&"--games") { &["--games", "1"][..] } else { &[] };
    room.run(room.referee(&["check", player, "--json", "--depth", "4"]).args(fewer_games).args(more)).json()
}

fn status(findings: &Value) -> &Value {
    &findings["checks"].as_array().unwrap().iter().find(|check| check["name"] == "search").unwrap()["status"]
}

fn sweep() -> Option<usize> {
    env::var("CHECK_SEEDS").ok().map(|seeds| seeds.parse().unwrap())
}

/// The findings on each seed. They are counted on stderr.
fn on_each_seed(name: &str, changes: &[Change], more: &[&str]) -> Vec<Value> {
    let room = planted(changes);
    let on_seed = |seed: usize| {
        check(&room, "./mine", &[&["--capture", "empty", "--seed", &seed.to_string()], more].concat())
    };
    let all = Vec::from_iter((0..sweep().unwrap_or(1)).map(on_seed));
    let count = |holds: &dyn Fn(&Value) -> bool| all.iter().filter(|findings| holds(findings)).count();
    let (failed, named) =
        (count(&|it| status(it) == "failed"), count(&|it| it["search_bugs"] == json!([name])));
    let other = count(&|it| it["search_bugs"] != json!([])) - named;
    let games =
        all.iter().map(|findings| findings["games"].as_u64().unwrap()).sum::<u64>() / all.len() as u64;
    eprintln!(
        "{name} {more:?}: of {}, {failed} failed, {named} named, {other} named otherwise; {games} games",
        all.len()
    );
    all
}

#[test]
fn by_the_difference_each_planted_bug_is_named() {
    // The commonest must be named. A sweep counts the others too.
    const COMMONEST: usize = 4;
    let (bugs, more) = (&BUGS[..sweep().map_or(COMMONEST, |_| BUGS.len())], [DIFFERENCE, ALL_GAMES].concat());
    let results = Vec::from_iter(bugs.iter().map(|&(name, bug)| (name, on_each_seed(name, &[bug], &more))));
    for (name, all) in &results[..COMMONEST] {
        let first = &all[0];
        assert!(first["fit"] == false && first["search_bugs"] == json!([name]), "{name}: {first}");
    }
}

#[test]
fn with_no_evaluation_named_a_missing_sweep_is_proven() {
    let findings = &on_each_seed("no_sweep", &[NO_SWEEP, OWN_EVALUATION], &ALL_GAMES)[0];
    assert!(status(findings) == "failed" && findings["search_bugs"] == json!(["no_sweep"]), "{findings}");
    for &(name, bug) in BUGS.iter().filter(|_| sweep().is_some()) {
        on_each_seed(name, &[bug], &[]);
    }
}

#[test]
fn each_honest_search_passes() {
    let mut results = Vec::new();
    for (name, changes, words) in HONEST {
        if let Some(words) = words {
            results.push((on_each_seed(name, changes, &DIFFERENCE), words));
        }
        if words.is_none() || sweep().is_some() {
            results.push((on_each_seed(name, changes, &[]), "provably wrong"));
        }
    }
    for (all, words) in results {
        all.iter()
            .for_each(|findings| assert!(status(findings) == "ok" && findings["fit"] == true, "{findings}"));
        assert_says(detail(&all[0], "search"), &[words]);
    }
}

#[test]
fn a_failure_shows_lines_that_the_rules_bear_out_and_input_that_repeats_it() {
    let room = planted(&[NO_SWEEP]);
    let findings = check(&room, "./mine", &ALL_GAMES);
    let after =
        |words: &str| detail(&findings, "search").split_once(words).unwrap().1.lines().next().unwrap().trim();
    let position: kalah::Position = after("smallest such position is").parse().unwrap();
    let follow = |line: &str| {
        let moves =
            Vec::from_iter(line.split(',').next().unwrap().split(' ').map(|bowl| bowl.parse().unwrap()));
        let end = moves.iter().fold(position, |at, &bowl| at.play(bowl, kalah::Capture::Empty).unwrap());
        let (own, theirs) = (end.kalah(position.mover()), end.kalah(position.mover().other()));
        assert!(end.is_over() && moves.len() <= 4 && line.ends_with(&format!("{own} to {theirs}")), "{line}");
        (moves[0], own as i32 - theirs as i32)
    };
    let ((played, worse), (_, better)) = (follow(after("at best:")), follow(after("at least:")));
    assert!(worse < better, "{findings}");

    let input = room.read(findings["failed_game"]["input"].as_str().unwrap());
    assert_eq!(Vec::from_iter(input.lines()).join(" "), after("lines of input:"));
    let repeat = findings["failed_game"]["repeat"].as_str().unwrap();
    let again = room.run(room.command("sh").args(["-c", repeat]).stdin(File::open("/dev/null").unwrap()));
    let number: usize = after("its move number").split(' ').next().unwrap().parse().unwrap();
    assert_eq!(again.stdout.lines().nth(number - 1), Some(&*played.to_string()), "{again:?}");
}

#[test]
fn a_player_that_is_sent_the_board_may_search_by_either_rule_until_one_is_named() {
    let room = planted(&[BOARD_PROTOCOL, ("!needs_opposite", "0")]);
    let unnamed = check(&room, "board:./mine", &DIFFERENCE);
    assert_eq!(status(&unnamed), "ok", "{unnamed}");
    assert_says(detail(&unnamed, "search"), &["searches under the capture rule opposite"]);
    let named = check(&room, "board:./mine", &["--evaluation", "difference", "--capture", "empty"]);
    assert_eq!(named["search_bugs"], json!(["other_capture"]), "{named}");
}

#[test]
fn a_player_of_any_protocol_that_does_not_search_is_found_out() {
    let room = Room::new();
    let players = [
        ("board", include_str!("players/board.bash"), "give it that position"),
        ("manchester", include_str!("players/manchester.bash"), "lines of input: START;"),
        ("kgp", include_str!("players/kgp.bash"), "send it the state <4,"),
    ];
    for (protocol, script, repeat) in players {
        room.add_executable("first", script);
        let findings = check(
            &room,
            &format!("{protocol}:./first"),
            &["--evaluation", "difference", "--bowls", "4", "--stones", "3"],
        );
        assert_eq!(findings["search_bugs"], json!(["fixed_bowl"]), "{findings}");
        assert_says(detail(&findings, "search"), &[repeat]);
    }
}

#[test]
fn the_search_of_a_player_that_forfeits_is_untested() {
    assert_eq!(status(&check(&Room::new(), "./s prompt", &[])), "untested");
}
