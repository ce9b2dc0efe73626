use std::fs;

use crate::support::*;

#[test]
fn changed_players_are_named_and_only_their_games_are_played() {
    let desk = Desk::new();
    desk.class(4);
    desk.ok("tournament class --out run");
    let before = desk.games("run");
    desk.player("class/late", 5);
    desk.player("class/d2", 6);
    fs::remove_file(desk.path("class/d3")).unwrap();
    desk.refuses("tournament class --out run", "late: late\n  replaced: d2\n  withdrawn: d3\n");

    let report = desk.json("tournament class --out run --update");
    assert_eq!(results(&report), results(&desk.json("tournament class --out fresh")));
    let after = desk.games("run");
    assert!(after.starts_with(&before));
    // Only d1 against d4 stands.
    desk.assert_each_once("run", 12 + 10);

    desk.player("class/d2", 2);
    assert_has(&desk.ok("tournament class --out run --update").stderr, "up to 2,");
}

#[test]
fn any_file_of_a_folder_replaces_its_player_but_a_move_of_the_class_does_not() {
    let desk = Desk::new();
    desk.player("class/a/player", 1);
    desk.player("class/b", 2);
    desk.ok("tournament class --out run");
    fs::rename(desk.path("class"), desk.path("moved")).unwrap();
    assert_has(&desk.ok("tournament moved --out run").stderr, "No games to play");
    desk.write("moved/a/data/book", "new");
    desk.refuses("tournament moved --out run", "replaced: a\n");
}

#[test]
fn a_swiss_keeps_its_pairings_when_players_come_and_go() {
    let desk = Desk::new();
    desk.class(8);
    let command = "tournament class --format swiss --update --out run";
    let before = desk.json(command);
    desk.player("class/late", 2);
    let after = desk.json(command);
    desk.assert_each_once("run", 40 + 10);
    for name in sorted_names(&before) {
        assert_eq!(row(&before, name)["margin"], row(&after, name)["margin"]);
    }
    fs::remove_file(desk.path("class/d1")).unwrap();
    let report = desk.json(command);
    assert_eq!(rows(&report).iter().map(|row| row["games"].clone()).collect::<Vec<_>>(), [10; 8]);
}

#[test]
fn changed_rules_are_refused_even_with_update() {
    let desk = Desk::new();
    let command = "tournament random level:1 level:2 --update --out run";
    desk.ok(command);
    for (option, change) in [
        ("--stones 3", "--stones was 4 and is now 3"),
        ("--capture opposite", "--capture was empty"),
        ("--budget 1", "--budget was 120"),
        ("--pie", "--pie was false"),
        ("--move-time 2", "--move-time was none and is now 2"),
        ("--seed 1", "--seed was 0"),
        ("--openings", "--openings was false"),
        ("--format swiss", "--format was round robin"),
    ] {
        desk.refuses(&format!("{command} {option}"), change);
    }
    desk.refuses("tune --player level:{n} --param n=1 --out run", "holds a tournament");
    desk.assert_each_once("run", 6);
}

#[test]
fn replay_plays_one_players_games_again() {
    let desk = Desk::new();
    desk.class(3);
    desk.player_after("class/moody", 4, &format!("test -e {} || exit 1", desk.path("ready").display()));
    let command = "tournament class --out run";
    assert_eq!(row(&desk.json(command), "moody")["forfeits"], 6);
    desk.write("ready", "");
    assert_has(&desk.ok(&format!("{command} --update")).stderr, "No games to play");
    assert_has(&desk.ok(&format!("{command} --replay moody --dry-run")).stderr, "up to 6,");
    desk.refuses(&format!("{command} --replay nobody"), "none of");

    let expected = results(&desk.json("tournament class --out fresh"));
    for times in 1..=2 {
        assert_eq!(results(&desk.json(&format!("{command} --replay moody"))), expected);
        assert_has(&desk.ok(command).stderr, "No games to play");
        desk.assert_each_once("run", 12 + 6 * times);
    }
}
