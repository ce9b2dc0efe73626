//! CPU and memory as the referee counts them.

use std::thread;

use nix::{sched, unistd::Pid};

use crate::harness::{Game, Room, is_sandboxed};

fn game(room: &Room, meter: &str, min: &str, options: &[&str]) -> Game {
    room.run(room.game_command(min, "./s", options).env("KALAH_METER", meter)).game()
}

fn last_figure(log: &str) -> f64 {
    log.lines().next_back().unwrap().parse().unwrap()
}

#[test]
fn the_meter_agrees_with_the_kernel() {
    let room = Room::new();
    for meter in ["perf", "proc"] {
        for habit in ["burn", "threads", "children"] {
            let game = game(&room, meter, &format!("./s {habit} 0.05"), &["--logs", "logs"]);
            let (ours, kernels) = (game.scored().cpu("MIN"), last_figure(&room.read("logs/MIN.log")));
            assert!(
                kernels >= 0.05 && (ours - kernels).abs() <= 0.02,
                "{meter} {habit}: {ours} for {kernels}"
            );
            assert!(game.cpu("MAX") < 0.04, "{}", game.0);
        }
    }
}

#[test]
fn orphans_are_charged() {
    let room = Room::new();
    for meter in ["perf", "proc"] {
        let game = game(&room, meter, "./s orphans 0.05", &[]);
        assert!((0.05..0.1).contains(&game.scored().cpu("MIN")), "{}", game.0);
    }
}

#[test]
fn proc_sees_long_lived_children_that_nobody_waits_for() {
    let room = Room::new();
    let by_proc = game(&room, "proc", "./s unwaited-long 0.4", &[]);
    assert_eq!(by_proc.0["meter"]["MIN"], "proc");
    assert!((0.2..0.45).contains(&by_proc.scored().cpu("MIN")), "{}", by_proc.0);
}

/// The seconds that all cores have lost to interrupts and to a hypervisor.
fn stolen() -> f64 {
    let stat = std::fs::read_to_string("/proc/stat").unwrap();
    stat.split_whitespace().skip(6).take(3).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

#[test]
#[ignore = "needs kernel.perf_event_paranoid at most 2"]
fn the_task_clock_sees_short_lived_children_that_nobody_waits_for() {
    let room = Room::new();
    let before = stolen();
    let game = game(&room, "perf", "./s unwaited 0.2", &["--logs", "logs"]);
    // The clock runs on through stolen time, and the meter cannot tell whose that was.
    let allowed = 0.02 + stolen() - before;
    let (ours, kernels) = (game.scored().cpu("MIN"), last_figure(&room.read("logs/MIN.log")));
    assert!(kernels >= 0.2 && ours <= kernels + allowed, "{ours} for {kernels}");
    assert_eq!(game.0["meter"]["MIN"], "perf");
    assert!(ours >= kernels - allowed, "{ours} for {kernels}, give or take {allowed}");
}

/// Plays `min`, which logs what it has really used, and gives that with the meter's figure and the record's flag.
fn hidden_work(room: &Room, meter: &str, min: &str, options: &[&str]) -> (f64, f64, bool) {
    let mut command = room.as_ordinary_user("./referee");
    command.args([min, "random", "--json", "--logs", "logs", "--meter", meter]).args(options);
    let game = room.run(&mut command).game();
    assert_eq!(game.scored().0["meter"]["MIN"], meter);
    (last_figure(&room.read("logs/MIN.log")), game.cpu("MIN"), game.0["unmetered"]["MIN"] == true)
}

/// It runs the scripted player from a file that it cannot read, which costs it the task clock.
fn add_unreadable_player(room: &Room) {
    room.add_script("unreadable", "rm -f hidden; cp s hidden; chmod 111 hidden; exec ./hidden \"$@\"");
}

#[test]
fn a_player_whose_work_the_meter_misses_is_flagged() {
    let room = Room::new();
    for (habit, is_flagged) in
        [("unwaited 0.2", true), ("no-zombies 0.2", true), ("children 0.1", false), ("orphans 0.1", false)]
    {
        let game = game(&room, "proc", &format!("./s {habit}"), &["--record", "game.json"]);
        let is_flagged = is_flagged && !is_sandboxed();
        assert_eq!(game.scored().0["unmetered"]["MIN"], is_flagged, "{habit}");
        assert_eq!(room.read("game.json").contains("\"unmetered\": true"), is_flagged);
    }
}

#[test]
#[ignore = "needs kernel.perf_event_paranoid at most 2"]
fn a_player_that_sheds_the_task_clock_is_flagged() {
    let room = Room::new();
    add_unreadable_player(&room);
    for (player, is_flagged) in
        [("./unreadable unwaited", true), ("./unreadable children", false), ("./s unwaited", false)]
    {
        assert_eq!(hidden_work(&room, "perf", &format!("{player} 0.4"), &[]).2, is_flagged, "{player}");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn no_work_can_be_hidden_in_the_sandbox() {
    let room = Room::new();
    add_unreadable_player(&room);
    for player in ["./s unwaited 0.3", "./s no-zombies 0.3", "./unreadable no-zombies 0.3"] {
        let (used, charged, is_flagged) = hidden_work(&room, "proc", player, &["--sandbox"]);
        assert!(
            (used - 0.005..used + 0.06).contains(&charged) && !is_flagged,
            "{player}: {charged} for {used}"
        );
    }
    for (options, answer) in
        [(&["--logs", "logs"][..], "allowed\n"), (&["--logs", "logs", "--sandbox"], "refused\n")]
    {
        room.run(room.referee(&["./s untraced", "random", "--json"]).args(options)).game().scored();
        assert_eq!(room.read("logs/MIN.log"), answer);
    }
}

#[test]
#[ignore = "needs a delegated cgroup"]
fn a_cgroup_counts_all_work_and_leaves_no_process() {
    let room = Room::new();
    add_unreadable_player(&room);
    for player in ["./s unwaited 0.3", "./unreadable no-zombies 0.3"] {
        let game = room.game(player, "random", &["--logs", "logs", "--meter", "cgroup"]);
        let (used, charged) = (last_figure(&room.read("logs/MIN.log")), game.scored().cpu("MIN"));
        assert_eq!((&game.0["meter"]["MIN"], &game.0["unmetered"]["MIN"]), (&"cgroup".into(), &false.into()));
        assert!((used - 0.005..used + 0.06).contains(&charged), "{player}: {charged} for {used}");
    }
    // A daemon outlives a killed supervisor under any other meter.
    room.add_script("rebel", "setsid sleep 30 >/dev/null & sleep 0.3; kill -9 $PPID; exit 1");
    game(&room, "cgroup", "./rebel", &[]).forfeited("MIN", "crash", &[]);
}

#[test]
fn work_on_the_opponents_turn_is_charged_to_its_owner() {
    let game = Room::new().game("./s nap 20", "./s ponder", &["--budget", "0.05"]);
    assert_eq!(game.forfeited("MAX", "cpu", &[]).0["moves"], serde_json::json!([]));
}

#[test]
fn a_player_is_stopped_soon_after_its_budget() {
    let room = Room::new();
    for meter in ["perf", "proc"] {
        game(&room, meter, "./s spin", &["--budget", "0.05", "--logs", "logs"]).forfeited("MIN", "cpu", &[]);
        let reached = last_figure(&room.read("logs/MIN.log"));
        assert!((0.02..0.3).contains(&reached), "{meter}: {reached}");
    }
}

#[test]
fn a_budget_passed_in_the_last_move_is_a_forfeit() {
    let game =
        Room::new().game("./s burn 0.004", "./s", &["--bowls", "1", "--stones", "1", "--budget", "0.003"]);
    game.forfeited("MIN", "cpu", &[]);
}

#[test]
fn a_busy_machine_causes_no_forfeit() {
    // On one core, each move takes longer than the budget and the silence.
    keep_to_one_core();
    let rooms: Vec<Room> = (0..4).map(|_| Room::new()).collect();
    thread::scope(|scope| {
        for room in &rooms {
            scope.spawn(|| {
                let limits = ["--budget", "0.1", "--silence", "0.1", "--bowls", "1"];
                assert!(room.game("./s burn 0.06", "random", &limits).scored().cpu("MIN") >= 0.06);
            });
        }
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_build_is_stopped_for_work_or_sleep_but_not_for_waiting_for_a_core() {
    keep_to_one_core();
    let room = Room::new();
    let busy = "./s burn 0.4 MIN </dev/null; cp s player";
    for (at, script) in [busy, busy, busy, busy, "while :; do :; done", "sleep 50"].into_iter().enumerate() {
        room.add_player(&format!("class/{at}/s"));
        room.add_script(&format!("class/{at}/build"), &format!("{script} # {at}"));
    }
    let mut command =
        room.referee(&["check", "class", "--json", "--sandbox", "--bowls", "1", "--games", "0"]);
    let run = room.run(command.args(["--build", "./build", "--build-time", "1", "--concurrency", "6"]));
    let stopped = run.succeeded().lines().map(|line| line.contains("time limit of 1 s"));
    assert_eq!(Vec::from_iter(stopped), [false, false, false, false, true, true], "{run:?}");
}

/// For this thread, and all that it starts.
fn keep_to_one_core() {
    let mut cores = sched::CpuSet::new();
    cores.set(sched::sched_getcpu().unwrap()).unwrap();
    sched::sched_setaffinity(Pid::from_raw(0), &cores).unwrap();
}

#[test]
fn address_space_mapped_files_and_shared_pages_are_no_fault() {
    let room = Room::new();
    room.write("table", vec![1; 32 << 20]);
    room.game("./s share 16", "random", &["--memory", "24"]).scored();
}

#[test]
fn each_move_has_its_own_cpu() {
    let room = Room::new();
    room.game("./s steady 0.01", "./s", &["--stones", "2", "--record", "game.json"]).scored();
    let record: serde_json::Value = serde_json::from_str(&room.read("game.json")).unwrap();
    let moves = record["moves"].as_array().unwrap().iter().zip(record["move_cpu"].as_array().unwrap());
    let own: Vec<f64> =
        moves.filter(|(bowl, _)| bowl.as_u64() < Some(6)).map(|(_, cpu)| cpu.as_f64().unwrap()).collect();
    let (sum, total) = (own.iter().sum::<f64>(), record["cpu"]["MIN"].as_f64().unwrap());
    assert!(sum >= 0.01 * own.len() as f64 && (total - sum).abs() < 0.02, "{record}");
    assert!(own.iter().all(|&cpu| cpu < sum / 2.0), "{record}");
}
