use std::process::Stdio;

use crate::support::*;

const HOSTILE: [&str; 4] = [
    "</script><script>document.title='pwned'</script>",
    "=HYPERLINK(\"x\");@A1",
    "\u{1b}[2Jwipe\nout",
    "$(touch pwned)'%j",
];

/// Writes `list.toml`, in which names and output try to be more than text.
pub(crate) fn hostile_class(desk: &Desk) {
    desk.script("rude", r"printf '<img src=x onerror=alert(1)>\033[2J<!--<script>\n' >&2; exit 1");
    let commands = ["random", "level:1", "./rude", "level:2"];
    let entry = |(name, command): (&&str, &str)| {
        format!("[[player]]\nname = {}\ncommand = '{command}'\n", serde_json::json!(name))
    };
    desk.write("list.toml", HOSTILE.iter().zip(commands).map(entry).collect::<String>());
}

pub(crate) fn column(desk: &Desk, file: &str, heading: &str) -> Vec<String> {
    let mut csv = csv::Reader::from_path(desk.path(file)).unwrap();
    let place = csv.headers().unwrap().iter().position(|cell| cell == heading).unwrap();
    csv.records().map(|record| record.unwrap()[place].to_owned()).collect()
}

#[test]
fn names_and_output_stay_text() {
    let desk = Desk::new();
    hostile_class(&desk);
    let said = desk.ok("tournament list.toml --bowls 2 --stones 2 --out run");
    assert!(!format!("{}{}", said.stdout, said.stderr).contains('\u{1b}'));
    assert_has(&said.stdout, r"\x1b[2Jwipe\nout");

    let page = desk.read("run/report.html");
    assert_eq!(["<script", "</script", "<img", "<!--"].map(|tag| page.matches(tag).count()), [2, 2, 0, 1]);
    let mut csv = csv::Reader::from_path(desk.path("run/standings.csv")).unwrap();
    let names: Vec<String> = csv.records().map(|record| record.unwrap()[1].to_owned()).collect();
    assert!(names.len() == 4 && names.contains(&"'=HYPERLINK(\"x\");'@A1".to_owned()), "{names:?}");
    let report = desk.json("report run");
    assert!(HOSTILE.iter().all(|name| row(&report, name)["games"] == 6));
}

#[test]
fn all_wins_and_all_draws_give_words() {
    let desk = Desk::new();
    let one_sided = desk.ok("tournament random ./missing --out a").stdout;
    assert_has(&one_sided, "won every game");
    assert_has(&one_sided, "lost every game");
    let drawn = desk.json("tournament random level:1 --bowls 1 --stones 1 --out b");
    assert!(
        rows(&drawn).iter().all(|row| row["rating"].is_null()
            && row["rating_note"] == "drew every game"
            && row["rank"] == 1)
    );
    for file in ["a/report.html", "a/standings.csv", "b/report.html", "b/standings.csv"] {
        assert!(!desk.read(file).contains("NaN"));
    }
}

#[test]
fn a_closed_stdout_is_no_error() {
    let desk = Desk::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    said(
        desk.command("tournament random level:1 --bowls 1 --stones 1 --out run")
            .stdout(Stdio::from(writer))
            .output()
            .unwrap(),
        0,
    );
}

#[test]
fn a_folder_that_cannot_be_read_is_explained() {
    let desk = Desk::new();
    desk.ok("tournament random level:1 level:2 --format swiss --bowls 2 --stones 1 --out run");
    desk.refuses("report elsewhere", "holds no tournament");
    let manifest = desk.read("run/tournament.json");
    for (text, because) in [
        (manifest.replacen("\"version\": 2", "\"version\": 99", 1), "needs a newer referee"),
        (manifest.replacen("\"round\": 1", "\"round\": 0", 1), "do not fit together"),
        (manifest[..99].to_owned(), "tournament.json: EOF"),
    ] {
        desk.write("run/tournament.json", text);
        desk.refuses("report run", because);
    }
    desk.write("run/tournament.json", manifest);
    desk.write("run/games/later.jsonl", "{\"version\":99}\n");
    desk.refuses("report run", "line 1 has format 99");
}

#[test]
fn wide_letters_keep_the_columns_straight() {
    let desk = Desk::new();
    let entry = |name: &str| format!("[[player]]\nname = '{name}'\ncommand = 'random'\n");
    desk.write("list.toml", entry("王小明") + &entry("sixsix"));
    let shown =
        desk.ok("tournament list.toml --bowls 1 --stones 1 --out run").stdout.replace("王小明", "abcdef");
    let table = shown.lines().skip_while(|line| !line.starts_with("Rank")).take(3);
    let widths: Vec<usize> = table.map(|line| line.chars().count()).collect();
    assert_eq!(widths, [widths[0]; 3], "{shown}");
}

#[test]
fn excel_gets_a_byte_order_mark_and_scripts_get_none() {
    let desk = Desk::new();
    desk.write("list.toml", "[[player]]\nname = 'Zoë'\ncommand = 'random'");
    desk.ok("tournament list.toml level:1 --bowls 1 --stones 1 --out run");
    let plain = desk.read("run/standings.csv");
    assert!(plain.starts_with("rank,") && plain.contains("Zoë"));
    assert_eq!(desk.read("run/standings-excel.csv"), format!("\u{feff}{plain}"));
}

#[test]
fn players_that_never_started_get_no_draws_points_or_rating_and_move_no_other_rating() {
    let desk = Desk::new();
    let sound = "random level:1 level:2 --rounds 4 --bowls 4 --stones 3";
    let (with, without) = (
        desk.json(&format!("tournament ./missing-a ./missing-b {sound} --out a")),
        desk.json(&format!("tournament {sound} --out b")),
    );
    for absent in ["missing-a", "missing-b"].map(|name| row(&with, name)) {
        assert!(
            absent["draws"] == 0 && absent["match_points"] == 0.0 && absent["rating"].is_null(),
            "{absent}"
        );
    }
    assert!(row(&with, "level:1")["rating"].is_number());
    assert_eq!(row(&with, "level:1")["rating"], row(&without, "level:1")["rating"]);
}

#[test]
fn opponents_are_set_apart() {
    let desk = Desk::new();
    let shown = desk.ok("tournament ./missing --against level:3 --out run").stdout;
    let (standings, opponents) = shown.split_once("Opponents\nPlayer").expect("a table without ranks");
    assert!(!standings.contains("level:3") && opponents.contains("level:3"));
    assert_eq!(column(&desk, "run/standings.csv", "role"), ["entrant", "opponent"]);
}

#[test]
fn the_report_names_the_meter() {
    let desk = Desk::new();
    desk.class(2);
    let shown = desk.ok("tournament class --stones 1 --capture empty --out run").stdout;
    let meter = desk.games("run")[0]["record"]["players"]["MIN"]["meter"].clone();
    assert_has(&shown, &format!("CPU meter: {}.", meter.as_str().unwrap()));
    assert_eq!(desk.json("report run")["meters"], serde_json::json!([meter]));
}

#[test]
fn an_interrupted_update_leaves_nothing_that_looks_final() {
    let desk = Desk::new();
    let command = "tournament list.toml --bowls 2 --stones 1 --grade --grade-games 12 --update --out run";
    let entry = |name: &str, command: &str| format!("[[player]]\nname = '{name}'\ncommand = '{command}'\n");
    desk.write("list.toml", entry("ann", "random") + &entry("bob", "level:1"));
    desk.ok(command);
    let pages = ["run/report.html", "run/feedback/ann.html", "run/feedback/bob.html"];
    let is_unfinished = |page: &&str| desk.read(page).contains("Unfinished:");
    assert!(!pages.iter().any(is_unfinished));

    desk.script("slow", &format!("touch '{}'; exec sleep 20", desk.path("started").display()));
    desk.write("list.toml", entry("ann", "random") + &entry("bob", "./slow"));
    let running = desk.start(command);
    wait_until("the update plays", || desk.path("started").exists());
    drop(running);
    assert!(pages.iter().all(is_unfinished));
    assert_eq!(column(&desk, "run/standings.csv", "games_left"), ["14", "14"]);
    assert_eq!(column(&desk, "run/standings.csv", "mark")[1], "");
}

#[test]
fn a_player_whose_children_escape_the_meter_is_flagged() {
    let desk = Desk::new();
    let unwaited = "import os, signal, time; signal.signal(signal.SIGCHLD, signal.SIG_IGN); \
                    os.fork() or (time.sleep(.3), os._exit(0)); time.sleep(.6)";
    desk.player_after("hider", 1, &format!("python3 -c '{unwaited}'"));
    desk.player("honest", 1);
    let shown =
        desk.ok("tournament ./hider ./honest --stones 1 --capture empty --meter proc --out run").stdout;
    assert_has(&shown, "CPU meter: proc.\nWarning: the CPU of hider (2 games) may be too low");
    assert_has(&desk.read("run/report.html"), "the CPU of hider (2 games)");
    let report = desk.json("report run");
    assert_eq!(["hider", "honest"].map(|name| row(&report, name)["unmetered_games"].clone()), [2, 0]);
}
