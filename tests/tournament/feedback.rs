//! What goes back to the students: a page for each, and one for the class.

use std::fs;

use serde_json::{Value, json};

use crate::{grading::mark, report::column, support::*};

const GRADE: &str = "--grade --grade-games 12 --effort 0.001 --out run";
const TINY: &str = "--bowls 2 --stones 2";

fn pages(desk: &Desk) -> Vec<String> {
    let files = fs::read_dir(desk.path("run/feedback")).unwrap();
    let mut names: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn write_list(desk: &Desk, names: &[&str]) {
    let entry = |name: &&str| format!("[[player]]\nname = '{name}'\ncommand = 'level:3'\n");
    desk.write("list.toml", names.iter().map(entry).collect::<String>());
}

fn section<'a>(page: &'a str, id: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("<section id=\"{id}\">")).unwrap_or_else(|| panic!("no #{id}"));
    rest.split_once("</section>").unwrap().0
}

/// What the page's script gets.
fn data(page: &str) -> Value {
    let (_, rest) = page.split_once("type=\"application/json\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_page_explains_its_students_mark_and_shows_nothing_of_another() {
    let (desk, students, seed) = (Desk::new(), ["annika", "bertil", "carmen"], "918273645");
    for (student, build) in
        students.iter().zip(["echo built-for-annika", "true", "echo typo-of-carmen; false"])
    {
        desk.write(&format!("class/{student}/Makefile"), format!("player:\n\t{build}\n\tcp source player\n"));
    }
    desk.player("class/annika/source", 1);
    desk.script("class/bertil/source", "echo secret-of-bertil $$ in $PWD/main.py >&2; exit 3");
    let report =
        desk.json(&format!("tournament class --build make --stones 2 --capture empty --seed {seed} {GRADE}"));
    assert_eq!(pages(&desk), students.map(|name| format!("{name}.html")));
    let own =
        students.map(|name| desk.read(&format!("run/{}", row(&report, name)["feedback"].as_str().unwrap())));
    let (instructors, public) = (desk.read("run/report.html"), desk.read("run/public.html"));
    for (name, page) in students.iter().zip(&own) {
        assert_eq!(students.map(|other| page.contains(other)), students.map(|other| other == *name));
        let alias = row(&report, name)["alias"].as_str().unwrap();
        assert_has(page, &format!("is {alias}."));
        assert_has(section(&public, "standings"), alias);
        assert_has(&instructors, &format!("href=\"feedback/{name}.html\""));
    }
    let ids = desk.games("run").into_iter().map(|game| game["id"].as_str().unwrap().to_owned());
    for secret in ids.chain([seed.to_owned(), desk.path("").display().to_string()]) {
        assert!(own.iter().chain([&public]).all(|page| !page.contains(&secret)), "{secret}");
    }
    assert!(students.iter().chain(&["panel depth", "Mark:"]).all(|word| !public.contains(word)));
    assert_eq!(data(&public)["games"].as_array().unwrap().len(), 6);

    let [annika, bertil, carmen] = &own;
    let [low, mark, high] = mark(&report, "annika");
    assert_has(annika, &format!("Mark: {mark:.1} of 100 (95% interval {low:.1} to {high:.1})"));
    let won = desk.games("run").into_iter().filter_map(|game| {
        let seat = seats(&game).iter().position(|&name| name == "annika")?;
        seats(&game)[1 - seat]
            .starts_with("panel")
            .then(|| game["record"]["verdict"]["kalahs"][seat].as_u64())?
    });
    assert_has(section(annika, "mark"), &format!("{} of 288 stones is", won.sum::<u64>()));
    let scale = 100.0 * row(&report, "annika")["grade"]["full_share"].as_f64().unwrap();
    assert_has(section(annika, "mark"), &format!("and {scale:.0}% earns 100"));
    assert_eq!(section(annika, "mark").matches("panel depth").count(), 6);
    let worst = &row(&report, "annika")["grade"]["worst_move"];
    assert_has(annika, &format!("{} instead of {}", worst["played"], worst["best"]));
    assert_has(annika, "at most, in 16 games");
    assert_has(section(annika, "build"), "built-for-annika");

    assert_has(bertil, "forfeited 12 of its 12 graded games");
    assert_has(section(bertil, "check"), "secret-of-bertil");
    assert_eq!(section(bertil, "forfeits").matches("secret-of-bertil").count(), 1);
    assert_has(carmen, "never played");
    assert_has(section(carmen, "failure"), "typo-of-carmen");
    assert!(
        [bertil, carmen].iter().all(|page| !page.contains("gave away") && !page.contains("cannot_start"))
    );
    assert_has(section(&instructors, "marks"), "forfeited 12 of 12");
    assert_has(section(&instructors, "marks"), "never played");
}

#[test]
fn a_rule_bug_is_named_at_the_top_and_checked_once() {
    let desk = Desk::new();
    let source = fs::read_to_string(in_repository("tests/course/sampleplayer.c")).unwrap();
    desk.write("sower.c", source.replace("bowl != skipped", "1").replace("DEPTH 10", "DEPTH 1"));
    desk.ok(&format!("tournament sower.c --capture empty --silence 0.2 --seed 1 {GRADE}"));
    let checks = || fs::read_dir(desk.path("run/checks")).unwrap().count();
    desk.ok("report run --grade --effort 0.001");
    assert_eq!(checks(), 1);

    desk.ok("report run");
    let page = desk.read(&format!("run/feedback/{}", pages(&desk)[0]));
    assert_eq!(page.find("<section"), page.find("<section id=\"check\""));
    assert_has(section(&page, "check"), "it sows");
    assert!(!page.contains("fit the other capture rule"));
    assert!(section(&page, "forfeits").matches("<pre").count() <= 3);
}

#[test]
fn a_depth_puts_the_search_on_every_page_and_stays_with_the_run() {
    let desk = Desk::new();
    let command = format!("tournament class --stones 2 --capture empty --update {GRADE}");
    desk.player("class/early", 2);
    desk.ok(&format!("{command} --depth 2 --evaluation difference"));
    desk.player("class/late", 1);
    desk.ok(&command);
    for (name, status) in [("early", ">ok<"), ("late", ">FAILED<")] {
        let page = desk.read(&format!("run/feedback/{name}.html"));
        assert_has(section(&page, "check").split_once(">search<").unwrap().1, status);
    }
}

#[test]
fn aliases_outlive_an_update_and_the_class_page_is_in_their_order() {
    let desk = Desk::new();
    let aliases = |out: &str, names: &[&str]| -> Vec<String> {
        write_list(&desk, names);
        let report = desk.json(&format!("tournament list.toml --bowls 1 --stones 1 --update --out {out}"));
        names.iter().map(|name| row(&report, name)["alias"].as_str().unwrap().to_owned()).collect()
    };
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let (before, mut after) = (aliases("run", &names[1..]), aliases("run", &names));
    assert_eq!(before, after[1..]);
    assert_ne!(aliases("other", &names), after);

    // All have drawn every game.
    after.sort();
    let page = desk.read("run/public.html");
    assert!(after.iter().map(|alias| page.find(&format!(">{alias}<")).unwrap()).is_sorted());
    let data = data(&page);
    assert_eq!(data["names"], json!(after));
    assert!(data["games"].as_array().unwrap().iter().map(|game| game[1].to_string()).is_sorted());
}

#[test]
fn a_withdrawn_players_page_goes_and_nothing_that_the_referee_did_not_write() {
    let desk = Desk::new();
    let grade = |names: &[&str]| {
        write_list(&desk, names);
        desk.ok(&format!("tournament list.toml {TINY} --update {GRADE}"));
    };
    grade(&["a/b", "A b", "../c", "d", "e"]);
    assert_eq!(pages(&desk).len(), 5);
    let commented =
        |name: &str| desk.read(&format!("run/feedback/{name}")).replace("</h1>", "</h1>Well done");
    let (d, e) = (commented("d.html"), commented("e.html"));
    desk.write("run/feedback/d.html", &d);
    desk.write("run/feedback/e.html", &e);
    desk.write("run/feedback/copy.html", desk.read("run/feedback/___c.html"));
    desk.write("run/feedback/f.html", "the instructor's own");
    grade(&["../c", "d", "f"]);
    assert_eq!(
        pages(&desk),
        ["___c.html", "copy.html", "d.1.html", "d.html", "e.html", "f.1.html", "f.html"]
    );
    let kept = ["d.1", "e", "f.1"].map(|name| desk.read(&format!("run/feedback/{name}.html")));
    assert_eq!(kept, [&d, &e, "the instructor's own"]);
}

#[test]
fn held_entries_come_first_and_a_mark_by_hand_is_shown_as_one() {
    let desk = Desk::new();
    write_list(&desk, &["ann", "bob", "cy"]);
    desk.ok(&format!("tournament list.toml {TINY} {GRADE}"));
    let mut manifest: Value = serde_json::from_str(&desk.read("run/tournament.json")).unwrap();
    let (reason, remedy) = ("needs javac", "Name its command:\ncommand = './b'");
    manifest["players"][1]["status"] = json!({"held": {"reason": reason, "remedy": remedy}});
    manifest["players"][2]["mark"] = 55.into();
    desk.write("run/tournament.json", manifest.to_string());

    let shown = desk.ok("report run").stdout;
    let table = "    [[override]]\n    name = \"bob\"\n    command = './b'\n";
    assert!(
        shown.starts_with(&format!("Held: bob needs javac\n  To settle it: Name its command:\n{table}")),
        "{shown}"
    );
    assert!(
        desk.ok("report run --json").stdout.starts_with(r#"{"held":[{"name":"bob","reason":"needs javac""#)
    );
    assert_eq!(column(&desk, "run/standings.csv", "status"), ["ready", "ready", "held"]);
    let (page, bob) = (desk.read("run/report.html"), desk.read("run/feedback/bob.html"));
    assert_eq!(page.find("<section"), page.find("<section id=\"held\""));
    [reason, "[[override]]", "href=\"feedback/bob.html\""]
        .iter()
        .for_each(|part| assert_has(section(&page, "held"), part));
    assert!(!section(&page, "standings").contains("bob") && !page.contains("Unfinished"));
    ["No mark", reason].iter().for_each(|part| assert_has(&bob, part));
    assert_has(section(&page, "marks"), "set by hand");
    assert_has(&desk.read("run/feedback/cy.html"), "Mark: 55.0 of 100, set by hand.");
}

#[test]
fn marks_that_are_to_rest_on_more_games_do_not_look_final() {
    let desk = Desk::new();
    let (stall, started) = (desk.path("stall"), desk.path("started"));
    let wait = format!("test -e '{}' && touch '{}' && exec sleep 20", stall.display(), started.display());
    desk.player_after("ann", 1, &wait);
    desk.ok(&format!("tournament ./ann --stones 1 --capture empty {GRADE}"));
    desk.write("stall", "");
    let running = desk.start("report run --grade --grade-games 24");
    wait_until("the next game begins", || started.exists());
    drop(running);
    for page in ["report", "public", "feedback/ann"].map(|page| desk.read(&format!("run/{page}.html"))) {
        assert!(page.contains("Unfinished:") && !page.contains("Mark:"));
    }
    assert_eq!(column(&desk, "run/standings.csv", "mark"), [""]);
}
