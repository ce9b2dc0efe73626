//! A program is judged alike whether it meets a person or not.

use std::process::Stdio;

use serde_json::Value;

use crate::{
    harness::{Room, assert_says, wait_until},
    protocols::room_with_players,
};

#[test]
fn overspending_on_a_persons_turn_is_a_forfeit_with_its_cpu_and_meter() {
    let room = Room::new();
    room.add_script("ponders", "exec ./s spin MIN");
    let mut command = room.game_command("human", "./ponders", &["--budget", "0.2", "--record", "game.json"]);
    let mut referee =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    // The person never types.
    let _keyboard = referee.stdin.take();
    wait_until("the game has ended", || referee.try_wait().unwrap().is_some());
    assert!(referee.wait().unwrap().success());
    let record: Value = serde_json::from_str(&room.read("game.json")).unwrap();
    assert_eq!([&record["verdict"]["winner"], &record["verdict"]["reason"]], ["MIN", "cpu"]);
    assert!(record["cpu"]["MAX"].as_f64().unwrap() >= 0.2 && record["players"]["MAX"]["meter"].is_string());
}

#[test]
fn a_missing_interpreter_is_found_before_the_first_move() {
    let room = Room::new();
    room.add_executable("foreign", "#!/no/such/python\n");
    for players in [["human", "./foreign"], ["./foreign", "human"]] {
        let run = room.run(&mut room.game_command(players[0], players[1], &[]));
        run.refused(&["/no/such/python"]);
        assert!(!run.stderr.contains("to move ("), "{run:?}");
    }
}

#[test]
fn a_record_replaces_only_a_record() {
    let room = Room::new();
    room.write("notes", "my notes");
    room.write("typed", "2\nsave notes\nsave game.json\n5\nsave game.json\n");
    for file in ["s", "notes"] {
        room.run(&mut room.game_command("./s", "random", &["--record", file])).refused(&[file, "no record"]);
    }
    let run = room.run(&mut room.referee_in_shell("\"$@\" <typed", &["human", "human"]));
    assert_says(&run.stderr, &["Not done: will not replace notes"]);
    assert_eq!(room.read("notes"), "my notes");
    assert_says(&room.read("game.json"), &["[2, 5]"]);
    room.game("./s", "random", &["--record", "game.json"]).scored();
}

#[test]
fn no_run_of_undo_redo_and_swap_makes_a_sound_program_forfeit() {
    let room = room_with_players();
    let programs = [
        "./s",
        "board:./board",
        "manchester:./manchester",
        "manchester:./manchester swap",
        "kgp:./kgp",
        "bth:./bth",
    ];
    for (seed, program) in (0..).zip(programs.repeat(2)) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut command = || match random.u32(..20) {
            ..14 => format!("{}\n", random.u32(..14)),
            14..17 => "undo\n".to_owned(),
            17 => "redo\n".to_owned(),
            _ => "swap\n".to_owned(),
        };
        let wavering: String = (0..60).map(|_| command()).collect();
        room.write("typed", wavering + &"0\n1\n2\n3\n4\n5\n7\n8\n9\n10\n11\n12\n".repeat(60));
        let [min, max] = if seed < 6 { ["human", program] } else { [program, "human"] };
        let args = [min, max, "--pie", "--bowls", "6", "--stones", "4", "--json", "--record", "game.json"];
        let run = room.run(&mut room.referee_in_shell("\"$@\" <typed", &args));
        assert_eq!(run.json()["reason"], "score", "{run:?}");
        room.run(&mut room.referee(&["review", "game.json", "--budget", "0.001"])).succeeded();
    }
}
