use std::{fs, process::Stdio};

use crate::support::*;

pub(crate) const HOSTILE: [&str; 4] = [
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

#[test]
fn names_and_output_stay_text() {
    let desk = Desk::new();
    hostile_class(&desk);
    let said = desk.ok("tournament list.toml --out run");
    assert!(!format!("{}{}", said.stdout, said.stderr).contains('\u{1b}'));
    assert_has(&said.stdout, r"\x1b[2Jwipe\nout");

    let page = desk.read("run/report.html");
    assert_eq!(["<script", "</script", "<img", "<!--"].map(|tag| page.matches(tag).count()), [2, 2, 0, 0]);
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
        desk.command("tournament random level:1 --out run").stdout(Stdio::from(writer)).output().unwrap(),
        0,
    );
}

fn copy_of_the_first_format() -> Desk {
    let (desk, sample) = (Desk::new(), in_repository("tests/tournament/format-1"));
    desk.write("run/tournament.json", fs::read(sample.join("tournament.json")).unwrap());
    for folder in ["games", "solved"] {
        for file in fs::read_dir(sample.join(folder)).unwrap().map(Result::unwrap) {
            desk.write(
                &format!("run/{folder}/{}", file.file_name().display()),
                fs::read(file.path()).unwrap(),
            );
        }
    }
    desk
}

#[test]
fn a_folder_of_the_first_format_still_opens() {
    let desk = copy_of_the_first_format();
    assert_eq!(desk.json("report run")["games_left"], 0);
    let expected = fs::read_to_string(in_repository("tests/tournament/format-1/standings.csv")).unwrap();
    assert_eq!(desk.read("run/standings.csv"), expected);
}

#[test]
fn a_folder_that_cannot_be_read_is_explained() {
    let desk = copy_of_the_first_format();
    desk.refuses("report elsewhere", "holds no tournament");
    let manifest = desk.read("run/tournament.json");
    for (text, because) in [
        (manifest.replacen("\"version\": 1", "\"version\": 2", 1), "needs a newer referee"),
        (manifest.replacen("\"round\": 1", "\"round\": 0", 1), "do not fit together"),
        (manifest[..99].to_owned(), "tournament.json: EOF"),
    ] {
        desk.write("run/tournament.json", text);
        desk.refuses("report run", because);
    }
    desk.write("run/tournament.json", manifest);
    desk.write("run/games/later.jsonl", "{\"version\":2}\n");
    desk.refuses("report run", "line 1 has format 2");
}

#[test]
fn wide_letters_keep_the_columns_straight() {
    let desk = Desk::new();
    let entry = |name: &str| format!("[[player]]\nname = '{name}'\ncommand = 'random'\n");
    desk.write("list.toml", entry("王小明") + &entry("sixsix"));
    let shown = desk.ok("tournament list.toml --out run").stdout.replace("王小明", "abcdef");
    let table = shown.lines().skip_while(|line| !line.starts_with("Rank")).take(3);
    let widths: Vec<usize> = table.map(|line| line.chars().count()).collect();
    assert_eq!(widths, [widths[0]; 3], "{shown}");
}
