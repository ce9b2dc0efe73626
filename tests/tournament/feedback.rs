//! What goes back to the students and to the course's site.

use std::fs;

use serde_json::{Value, json};

use crate::{grading::mark, report::column, support::*};

const GRADE: &str = "--grade --grade-games 12 --effort 0.001 --out run";

fn pages(desk: &Desk) -> Vec<String> {
    let files = fs::read_dir(desk.path("run/feedback")).unwrap();
    let mut names: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_page_has_its_students_results_and_nothing_of_another() {
    let desk = Desk::new();
    for (student, build) in
        [("annika", "echo built-for-annika"), ("bertil", "true"), ("carmen", "echo typo-of-carmen; false")]
    {
        desk.write(&format!("class/{student}/Makefile"), format!("player:\n\t{build}\n\tcp source player\n"));
    }
    desk.player("class/annika/source", 2);
    desk.script("class/bertil/source", "echo secret-of-bertil >&2; exit 3");
    let report = desk.json(&format!("tournament class --build make {GRADE}"));
    let students = ["annika", "bertil", "carmen"];
    assert_eq!(pages(&desk), students.map(|name| format!("{name}.html")));
    for name in students {
        let page = desk.read(&format!("run/{}", row(&report, name)["feedback"].as_str().unwrap()));
        assert_eq!(students.map(|other| page.contains(other)), students.map(|other| other == name));
        let [low, mark, high] = mark(&report, name);
        assert_has(&page, &format!("Mark: {mark:.1} of 100 (95% interval {low:.1} to {high:.1})"));
        assert_has(&page, "at most, in 16 games");
    }
    let worst = &row(&report, "annika")["grade"]["worst_move"];
    for (name, part) in [
        ("annika", "built-for-annika"),
        ("annika", &format!("{} instead of {}", worst["played"], worst["best"])),
        ("bertil", "secret-of-bertil"),
        ("carmen", "typo-of-carmen"),
    ] {
        assert_has(&desk.read(&format!("run/feedback/{name}.html")), part);
    }
}

#[test]
fn like_names_get_their_own_pages_and_a_withdrawn_players_goes() {
    let desk = Desk::new();
    let grade = |names: &[&str]| {
        let entry = |name: &&str| format!("[[player]]\nname = '{name}'\ncommand = 'random'\n");
        desk.write("list.toml", names.iter().map(entry).collect::<String>());
        desk.ok(&format!("tournament list.toml --bowls 2 --stones 2 --update {GRADE}"));
    };
    grade(&["a/b", "A b", "../c", "d"]);
    assert_eq!(pages(&desk).len(), 4);
    desk.write("run/feedback/notes.html", "the instructor's own");
    grade(&["../c", "d"]);
    assert_eq!(pages(&desk), ["___c.html", "d.html", "notes.html"]);
}

/// The forms are those that Canvas's `GradebookImporter` and Moodle's offline grading worksheet read.
#[test]
fn each_site_gets_its_own_form_of_the_marks() {
    let desk = Desk::new();
    desk.ok(&format!("tournament perfect ./missing ./unbuilt random --bowls 2 --stones 2 {GRADE}"));
    let mut manifest: Value = serde_json::from_str(&desk.read("run/tournament.json")).unwrap();
    let student = |site: &str, name: &str, id: &str| json!({"site": site, "name": name, "id": id, "late": site == "canvas", "email": "a@example.edu"});
    let players = &mut manifest["players"];
    players[0]["students"] = json!([
        student("canvas", "smithann", "41"),
        student("gradescope", "Ann", "s1"),
        student("gradescope", "=Bo", "s2")
    ]);
    players[1]["students"] = json!([student("moodle", "Zoë, B", "7")]);
    players[2]["students"] = json!([student("moodle", "Cy", "8")]);
    players[2]["missing_tool"] = "javac".into();
    desk.write("run/tournament.json", manifest.to_string());

    assert_has(&desk.ok("report run").stdout, "run/moodle.csv");
    let lines = |file: &str| desk.read(file).lines().map(str::to_owned).collect::<Vec<_>>();
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Kalah mark (estimate)";
    assert_eq!(lines("run/canvas.csv"), [canvas, "Points Possible,,,,,100", "smithann,41,,,,100.0"]);
    let moodle = "Identifier,Full name,Grade,Last modified (grade),95% interval of the estimate";
    assert_eq!(
        lines("run/moodle.csv"),
        [moodle, "Participant 7,\"Zoë, B\",0.0,,0.0 to 0.0", "Participant 8,Cy,,,"]
    );
    assert_eq!(column(&desk, "run/gradescope.csv", "Name"), ["Ann", "'=Bo"]);
    assert_eq!(column(&desk, "run/gradescope.csv", "Total Score"), ["100.0"; 2]);
    assert_eq!(["id", "late"].map(|key| column(&desk, "run/standings.csv", key).remove(0)), ["41", "true"]);
    assert_has(&desk.read("run/feedback/unbuilt.html"), "lacks javac");
}
