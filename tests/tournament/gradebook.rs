//! The marks in the forms that course sites import.

use std::fs;

use crate::support::*;

const GRADE: &str =
    "--grade --grade-games 12 --effort 0.001 --against random --capture empty --silence 100 --out run";

/// Marks a download of these files or folders. They are all held, so that no game is played, and the marks are set by
/// hand: each `(id, mark)`.
fn mark(desk: &Desk, names: &[&str], marks: &[(&str, f64)]) -> Said {
    names.iter().for_each(|name| desk.write(&format!("class/{name}"), "Rar!"));
    let table = |(id, mark): &(&str, f64)| format!("[[override]]\nname = {id:?}\nmark = {mark}\n");
    desk.write("marks.toml", String::from_iter(marks.iter().map(table)));
    desk.ok(&format!("tournament class marks.toml {GRADE}"))
}

fn canvas_class(desk: &Desk) {
    mark(desk, &["leeann_11_1_a.rar", "ozbob_12_2_a.rar", "pocy_13_3_a.rar"], &[("11", 73.4), ("12", 100.0)]);
}

/// Fills in a worksheet, and gives the file for the site and the warnings.
fn fill(desk: &Desk, sheet: impl AsRef<[u8]>, options: &str, file: &str) -> (String, String) {
    desk.write("sheet.csv", &sheet);
    let said = desk.ok(&format!("report run --worksheet sheet.csv {options}"));
    assert_eq!(fs::read(desk.path("sheet.csv")).unwrap(), sheet.as_ref());
    (desk.read(&format!("run/{file}")), said.stderr)
}

#[test]
fn each_site_gets_its_own_form_with_a_row_for_each_mark() {
    let desk = Desk::new();
    let names = [
        "leeann_11_1_a.rar",
        "ozbob_12_2_a.rar",
        "anon_aB3xY_3_a.rar",
        "Zoë, B_7_assignsubmission_file/a.rar",
        "=Cy_8_assignsubmission_file/a.rar",
        "Kalah_dpo_attempt_2025-03-01-10-11-12_a.rar",
        "21-80 - Ed Wu - Apr 2, 2025 905 AM/a.rar",
    ];
    let marks = [("11", 73.4), ("anon_aB3xY", 5.0), ("7", 0.0), ("8", 100.0), ("dpo", 50.0), ("21", 1.0)];
    let said = mark(&desk, &names, &marks);
    assert_has(&said.stdout, "run/moodle.csv");
    assert_has(&said.stderr, "enter 5.0 for (id anon_aB3xY) by hand");
    assert_has(&said.stderr, "Brightspace's download lacks the ids");
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Kalah mark (estimate)\nPoints Possible,,,,,";
    assert_eq!(desk.read("run/canvas.csv"), format!("{canvas}100\nleeann,11,,,,73.4\n"));
    assert_eq!(
        desk.read("run/moodle.csv"),
        "Identifier,Full name,Grade,Last modified (grade),95% interval of the estimate\n\
         Participant 8,'=Cy,100.0,,100.0 to 100.0\nParticipant 7,\"Zoë, B\",0.0,,0.0 to 0.0\n"
    );
    assert_eq!(desk.read("run/blackboard.csv"), "Username,Kalah mark (estimate)\ndpo,50.0\n");
    assert!(!desk.path("run/brightspace.csv").exists());

    desk.ok("report run --points 15");
    desk.ok("report run");
    assert_eq!(desk.read("run/canvas.csv"), format!("{canvas}15\nleeann,11,,,,11.01\n"));
    desk.refuses("report run --points 0", "expected 0.01 to");
}

#[test]
fn each_member_of_a_gradescope_group_has_a_row() {
    let desk = Desk::new();
    let metadata = "submission_1:\n  :submitters:\n  - {':name': Ann, ':sid': s1, ':email': a@example.edu}\n  - {':name': Bo, ':sid': s2}";
    desk.write("class/submission_metadata.yml", metadata);
    mark(&desk, &["submission_1/a.rar"], &[("s2", 80.0)]);
    desk.ok("report run --points 5");
    assert_eq!(
        desk.read("run/gradescope.csv"),
        "Name,SID,Email,Total Score,Max Points,95% interval of the estimate\n\
         Ann,s1,a@example.edu,4.0,5,4.0 to 4.0\nBo,s2,,4.0,5,4.0 to 4.0\n"
    );
}

const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (7),Kalah player (8),Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,10.00,20.00,(read only)
\"Lee, Ann\",11,s1,alee,AI,,8.00,,80
\"Oz, Bob\",12,s2,boz,AI,,,3.00,15
\"Po, Cy\",13,s3,cpo,AI,,9.00,17.00,87
";

#[test]
fn canvas_gets_its_own_assignment_back_however_the_sheet_was_saved() {
    let desk = Desk::new();
    canvas_class(&desk);
    let expected = "Student,ID,SIS User ID,SIS Login ID,Section,Kalah player (8)\nPoints Possible,,,,,20\n\
                    \"Lee, Ann\",11,s1,alee,AI,14.68\n\"Oz, Bob\",12,s2,boz,AI,20.0\n";
    let german = CANVAS.replace(',', ";").replace("; ", ", ").replace(".00", ",00");
    let titled = format!("\u{feff}Marks for AI\r\n\r\n{}", CANVAS.replace('\n', "\r\n"));
    for sheet in [CANVAS, &german, &titled] {
        assert_eq!(fill(&desk, sheet, "", "canvas.csv").0, expected);
    }
    fs::remove_file(desk.path("sheet.csv")).unwrap();
    desk.ok("report run");
    assert_eq!(desk.read("run/canvas.csv"), expected, "the choice holds");

    let (filled, warnings) =
        fill(&desk, CANVAS.replace("AI,,,3.00", "AI,,EX,3.00"), "--column essay --points 5", "canvas.csv");
    assert!(
        filled.ends_with("Essay (7)\nPoints Possible,,,,,10\n\"Lee, Ann\",11,s1,alee,AI,3.67\n"),
        "{filled}"
    );
    assert_has(&warnings, "enter 5.0 for ozbob (id 12) by hand: the worksheet has the student as excused");
}

#[test]
fn a_worksheet_that_cannot_be_filled_in_is_refused_and_changes_nothing() {
    let desk = Desk::new();
    canvas_class(&desk);
    let before = desk.read("run/canvas.csv");
    let moodle = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed\nParticipant 11,Ann,,,100.00,Yes";
    let scale = moodle.replace("Maximum Grade", "Scale").replace("100.00", "\"bad\ngood\"");
    for (sheet, options, because) in [
        ("a,b\n1,2".into(), "", "it is not Canvas's gradebook"),
        (CANVAS.replace("Kalah", "Game"), "", "--column; it has \"Essay (7)\", \"Game player (8)\""),
        (CANVAS.into(), "--column quiz", "name the column"),
        (CANVAS.into(), "--points 21", "has at most 20"),
        (CANVAS.replace("20.00", ""), "", "add --points"),
        (CANVAS.replace(",1", ",2"), "", "fits none of the students"),
        (CANVAS.replace("\"Oz, Bob\",12", "\"Oz, Bob\",12,"), "", "has more cells than the header"),
        (CANVAS.replace("Ann", "\u{fffd}"), "", "line 4 is not UTF-8"),
        (moodle.into(), "", "a sheet of Moodle's, and no player"),
        (scale, "", "not on a scale"),
    ] {
        desk.write("sheet.csv", sheet);
        desk.refuses(&format!("report run --worksheet sheet.csv {options}"), because);
    }
    desk.refuses("report run --worksheet run/canvas.csv", "is where the filled-in copy goes");
    desk.refuses(
        "tournament class --worksheet missing.csv --grade --out other",
        "cannot fill in missing.csv",
    );
    assert!(!desk.path("other").exists());
    desk.ok("report run");
    assert_eq!(desk.read("run/canvas.csv"), before);
}

#[test]
fn moodles_worksheet_keeps_its_language_and_its_comments() {
    let desk = Desk::new();
    let names = ["Ann Lee_112", "Bob Oz_12", "Cy Po_5", "Di Wu_6"]
        .map(|who| format!("{who}_assignsubmission_file/a.rar"));
    mark(&desk, &names.each_ref().map(String::as_str), &[("112", 50.0), ("12", 100.0), ("6", 10.0)]);
    let head = "ID,Vollständiger Name,Matrikel,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,Zuletzt geändert,Kommentar\n";
    let row = |id: u32, name: &str, grade: &str, comment: &str| {
        format!("Teilnehmer/in{id},{name},{id}7,Abgegeben,{grade},\"30,00\",Ja,-,{comment}\n")
    };
    let comment = "\"- gut\n- schnell\"";
    let rows = [
        row(112, "Ann Lee", "", comment),
        row(12, "Oz Bob", "\"1,00\"", "=1"),
        row(5, "Cy Po", "", ""),
        row(6, "Ed Xi", "", ""),
    ];
    let (filled, warnings) = fill(&desk, format!("{head}{}", rows.concat()), "", "moodle.csv");
    assert_eq!(
        filled,
        [head.into(), row(112, "Ann Lee", "15.0", comment), row(12, "Oz Bob", "30.0", "'=1")].concat()
    );
    assert_has(
        &warnings,
        "enter 3.0 for Di Wu (id 6) by hand: the worksheet has another name at that number",
    );
}

#[test]
fn a_moodle_groups_mark_reaches_its_members_and_not_the_student_with_its_number() {
    let desk = Desk::new();
    let names = ["Team A B_2_assignsubmission_file/a.rar", "Team C_3_assignsubmission_file/a.rar"];
    assert_has(&mark(&desk, &names, &[("2", 60.0), ("3", 90.0)]).stderr, "groups need --worksheet");
    assert!(!desk.path("run/moodle.csv").exists());
    let sheet = |grades: [&str; 4]| {
        let members =
            [(1, "Team A_B"), (2, "Team C"), (3, "Team A_B"), (4, "Team D")].into_iter().zip(grades);
        let rows = members.filter(|(_, grade)| *grade != "none").map(|((id, group), grade)| {
            format!("Participant {id},Student {id},Submitted,{group},{grade},10.00,Yes\n")
        });
        format!(
            "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed\n{}",
            String::from_iter(rows)
        )
    };
    assert_eq!(fill(&desk, sheet([""; 4]), "", "moodle.csv").0, sheet(["6.0", "9.0", "6.0", "none"]));
}

#[test]
fn blackboards_and_brightspaces_sheets_are_filled_in() {
    let desk = Desk::new();
    let names = [
        "Kalah_alee_attempt_2025-03-01-10-11-12_a.rar",
        "21-80 - Ed Wu - Apr 2, 2025 905 AM/a.rar",
        "22-80 - Jo Li - Apr 2, 2025 905 AM/a.rar",
    ];
    mark(&desk, &names, &[("alee", 50.0), ("21", 25.0), ("22", 75.0)]);
    let blackboard = "\u{feff}Last Name\tFirst Name\tUsername\tStudent ID\tAvailability\tKalah total [Total Pts: up to 50 Score] |5\t\
                      Kalah [Total Pts: 40 Score] |6\r\nLee\tAnn\talee\t7\tYes\t0\tNeeds Grading\r\nOz\tBob\tboz\t8\tYes\t0\t\r\n";
    let utf16 = Vec::from_iter(blackboard.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(
        fill(&desk, utf16, "", "blackboard.csv").0,
        "Last Name,First Name,Username,Student ID,Kalah [Total Pts: 40 Score] |6\nLee,Ann,alee,7,20.0\n"
    );

    let heading = "Game Points Grade <Numeric MaxPoints:8 Weight:10>";
    let brightspace = format!(
        "OrgDefinedId,Username,Last Name,First Name,{heading},End-of-Line Indicator\n\
         #001,#ewu,Wu,Ed,,#\n#002,#jli,Li,Jo,,#\n#003,#jli2,Li,Jo,,#\n"
    );
    let (filled, warnings) = fill(&desk, brightspace, "", "brightspace.csv");
    assert_eq!(filled, format!("OrgDefinedId,Username,{heading},End-of-Line Indicator\n#001,#ewu,2.0,#\n"));
    assert_has(
        &warnings,
        "enter 6.0 for Jo Li (id 22) by hand: the worksheet has several students of that name",
    );
}

#[test]
fn no_gradebook_is_left_while_marks_are_to_come_and_an_edited_one_is_kept() {
    let desk = Desk::new();
    canvas_class(&desk);
    desk.write("run/moodle.csv", "mine");
    let edited = desk.read("run/canvas.csv").replace("73.4", "63.4");
    desk.write("run/canvas.csv", &edited);
    assert_has(&desk.ok("report run").stderr, "is kept as canvas.csv.1.bak");
    assert_eq!(desk.read("run/canvas.csv.1.bak"), edited);
    assert_has(&desk.read("run/canvas.csv"), "73.4");

    desk.script("class/wudi_14_4_player", "exec sleep 60");
    let running = desk.start(&format!("tournament class marks.toml --update {GRADE}"));
    wait_until("the gradebook has gone", || !desk.path("run/canvas.csv").exists());
    drop(running);
    desk.ok("report run");
    assert!(!desk.path("run/canvas.csv").exists());
    assert_eq!(desk.read("run/moodle.csv"), "mine");
}
