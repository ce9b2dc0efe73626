//! The pie rule, from the game to its record and its review.

use serde_json::{Value, json};

use crate::{
    harness::{Room, assert_says},
    protocols::room_with_players,
};

const SWAPPER: &str = "manchester:./manchester swap";
/// On Manchester's board its first move ends in its own kalah.
const OPENER: &str = "manchester:./manchester 1";

fn record(room: &Room) -> Value {
    serde_json::from_str(&room.read("game.json")).unwrap()
}

#[test]
fn the_first_move_earns_no_extra_turn_and_a_record_without_a_swap_is_version_1() {
    let room = room_with_players();
    let game = room.game(OPENER, "board:./board", &["--pie", "--record", "game.json"]);
    let moves = &game.scored().0["moves"];
    assert_eq!([&moves[0], &moves[1], &game.0["swapped"]], [&json!(0), &json!(8), &json!(false)]);
    assert_eq!([&record(&room)["version"], &record(&room)["pie"]], [&json!(1), &json!(true)]);
}

#[test]
fn after_a_swap_the_opener_moves_next_as_max() {
    let room = room_with_players();
    let game = room.game(OPENER, SWAPPER, &["--pie", "--record", "game.json", "--logs", "logs"]);
    assert_eq!([&game.scored().0["swapped"], &game.0["moves"][1]], [&json!(true), &json!(8)]);
    let record = record(&room);
    assert_eq!([&record["players"]["MIN"]["name"], &record["players"]["MAX"]["name"]], [SWAPPER, OPENER]);
    assert_eq!(record["version"], 2);
    assert_says(&room.read("logs/MIN.log"), &["CHANGE;SWAP;7,7,7,7,7,7,7,0,0,8,8,8,8,8,8,1;YOU"]);
    assert!(!room.read("logs/MAX.log").contains("SWAP"));
}

#[test]
fn a_forfeit_after_a_swap_goes_against_the_right_player() {
    let room = room_with_players();
    room.add_script("quitter", "echo 'MOVE;1'");
    let run = room.run(&mut room.referee(&["manchester:./quitter", SWAPPER, "--pie"]));
    assert_says(run.succeeded(), &["MAX swaps", "MAX exited", &format!("Winner: MIN ({SWAPPER})")]);
}

#[test]
fn a_protocol_without_a_swap_never_forfeits_by_it() {
    let room = room_with_players();
    for player in ["./s", "board:./board", "kgp:./kgp", "bth:./bth"] {
        assert_eq!(room.game(player, SWAPPER, &["--pie"]).scored().0["swapped"], true, "{player}");
        assert_eq!(room.game(OPENER, player, &["--pie"]).scored().0["swapped"], false, "{player}");
    }
    // Against a course program the first turn keeps its extra move.
    assert_eq!(room.game("manchester:./manchester 3", "./s", &["--pie"]).0["moves"][1], 0);
}

#[test]
fn a_person_swaps_and_takes_it_back() {
    let room = room_with_players();
    let play = |players: [&str; 2], typed: &str| {
        room.write("typed", typed);
        room.run(&mut room.referee_in_shell("\"$@\" <typed", &[players[0], players[1], "--pie", "--json"]))
    };
    let run = play(["human", "human"], "swap\n2\nswap\nswap\n7\n");
    assert_eq!([&run.json()["swapped"], &run.json()["moves"]], [&json!(true), &json!([2, 7])]);
    assert_eq!(run.stderr.matches("only MAX can swap").count(), 2, "{run:?}");
    let run = play([OPENER, "human"], "swap\nundo\n8\n");
    assert_eq!([&run.json()["swapped"], &run.json()["moves"]], [&json!(false), &json!([0, 8])]);
}

#[test]
fn the_rule_needs_min_to_begin() {
    let room = Room::new();
    room.run(&mut room.game_command("random", "random", &["--pie", "--position", "1 1 0 1 1 0 MAX"]))
        .refused(&["--pie needs"]);
}

#[test]
fn the_engine_opens_nearest_to_even_and_swaps_when_that_gains() {
    let room = room_with_players();
    let small = ["--pie", "--bowls", "4", "--stones", "4", "--capture", "empty", "--record", "game.json"];
    let mut swaps = 0;
    for opener in
        ["perfect", "manchester:./manchester 2", "manchester:./manchester 3", "manchester:./manchester 4"]
    {
        let swapped = room.game(opener, "perfect", &small).scored().0["swapped"] == true;
        let review = room.run(&mut room.referee(&["review", "game.json", "--json"])).json();
        let [of_opener, of_engine] = if swapped { ["MAX", "MIN"] } else { ["MIN", "MAX"] };
        assert_eq!(review["lost"][of_engine], 0, "{opener}");
        assert_eq!(review["lost"][of_opener] == 0, opener == "perfect", "{opener}");
        swaps += usize::from(swapped);
    }
    assert_eq!(swaps, 1);
}

#[test]
fn a_swap_reviews_alike_from_a_record_a_result_and_a_list() {
    let room = room_with_players();
    let small = ["--pie", "--bowls", "3", "--stones", "2"];
    room.write("game.json", include_str!("record-v2.json"));
    room.write("result.json", room.game("manchester:./manchester 2", SWAPPER, &small).0.to_string());
    let review = |args: &[&str]| room.run(room.referee(&["review", "--json"]).args(args)).json();
    let of_record = review(&["game.json"]);
    assert_eq!([&of_record["swapped"], &of_record["moves"][1]["move"]], [&json!(true), &json!("swap")]);
    assert_eq!(review(&[&["result.json"], &small[1..]].concat()), of_record);
    let moves = of_record["moves"].as_array().unwrap().iter().map(|made| format!("{} ", made["move"]));
    assert_eq!(review(&[&[&*moves.collect::<String>()], &small[..]].concat()), of_record);
}
