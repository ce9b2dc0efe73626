//! The plain POSIX meter, as on a Mac.

use crate::harness::{Game, Room, wait_until};

fn game(room: &Room, min: &str, options: &[&str]) -> Game {
    let mut command = room.referee(&[min, "./s", "--json"]);
    let game = room.run(command.args(options).env("KALAH_METER", "posix")).game();
    assert_eq!(game.0["meter"]["MIN"], "posix");
    game
}

#[test]
#[ignore = "needs ps"]
fn verdicts_hold_without_proc() {
    let room = Room::new();
    room.add_script("wrapper", "./s spin \"$@\"; exit");
    assert!((0.1..0.15).contains(&game(&room, "./s threads 0.1", &[]).scored().cpu("MIN")));
    game(&room, "./s linger", &[]).scored();
    game(&room, "./s segfault", &[]).forfeited("MIN", "crash", &["SIGSEGV"]);
    game(&room, "./s exit-leaving-child", &[]).forfeited("MIN", "crash", &["status 3"]);
    game(&room, "./s no-flush", &["--silence", "0.3"]).forfeited("MIN", "silence", &[]);
    game(&room, "./wrapper", &["--budget", "0.1"]).forfeited("MIN", "cpu", &[]);
    game(&room, "./s allocate-in-children 48", &["--memory", "24"]).forfeited("MIN", "memory", &[]);
}

#[test]
#[ignore = "needs ps"]
fn a_killed_referee_leaves_no_process_without_proc() {
    let room = Room::new();
    let mut command = room.referee(&["./s allocate-in-children 4", "./s", "--json"]);
    let mut referee = command.env("KALAH_METER", "posix").spawn().unwrap();
    wait_until("the children run", || room.processes().len() >= 9);
    referee.kill().unwrap();
    referee.wait().unwrap();
    wait_until("all are gone", || room.processes().is_empty());
}
