//! The marks in the form of the course site that the submissions came from.

mod matching;
mod worksheet;

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use self::worksheet::Worksheet;
use super::{
    marks::Mark,
    spreadsheet::{to_csv, to_csv_for_import},
    standings::Report,
};
use crate::{
    player::{Role, Site, Student, fingerprint::digest},
    support::{encoding, files::replace_file, progress::say, text, usage::Usage},
    tournament::{Run, read_manifest},
};

const FILES: [(Site, &str); 5] = [
    (Site::Canvas, "canvas.csv"),
    (Site::Moodle, "moodle.csv"),
    (Site::Gradescope, "gradescope.csv"),
    (Site::Blackboard, "blackboard.csv"),
    (Site::Brightspace, "brightspace.csv"),
];
const SETTINGS: &str = "gradebook.json";
const VERSION: u32 = 1;
const MOST_WORKSHEET_MIB: u64 = 8;
/// Canvas and Blackboard take every further column for an assignment, so only this can say that marks are estimates.
const HEADING: &str = "Kalah mark (estimate)";
const INTERVAL: &str = "95% interval of the estimate";
/// Moodle's download does not say whether its numbers are those of groups, so their names have to.
const GROUP_WORDS: [&str; 9] =
    ["group", "team", "gruppe", "groupe", "équipe", "groep", "grupo", "gruppo", "grupp"];

#[derive(clap::Args)]
#[group(id = "gradebook-options")]
pub(crate) struct GradebookArgs {
    /// What full marks are worth in the gradebook [default: the worksheet's maximum, or 100]
    #[arg(long, value_name = "N", value_parser = parse_points)]
    points: Option<f64>,
    /// Put the marks into a copy of this sheet, which the course site exported
    #[arg(long, value_name = "FILE")]
    pub worksheet: Option<PathBuf>,
    /// The worksheet's column for the marks, by a part of its heading [default: its only assignment, or Kalah]
    #[arg(long, value_name = "TEXT")]
    column: Option<String>,
}

/// What `RUN/gradebook.json` holds.
#[derive(Default, Serialize, Deserialize)]
struct Settings {
    version: u32,
    points: Option<f64>,
    /// Its text.
    worksheet: Option<String>,
    column: Option<String>,
    /// The digests of the gradebooks that the referee wrote. No other file may be replaced or deleted.
    written: BTreeSet<String>,
}

/// A student, with the mark if there is one.
type Marked<'a> = (&'a Student, Option<Mark>);

fn parse_points(text: &str) -> Result<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|points| (0.01..=1e6).contains(points))
        .context("expected 0.01 to 1000000")
}

impl GradebookArgs {
    /// Fails for a worksheet that cannot be filled in. It writes nothing.
    pub(crate) fn check(&self, run_folder: &Path) -> Result<()> {
        self.settings(run_folder).map(drop)
    }

    /// Stores the choices in the run's folder, where they hold for every later report. It fails for the worksheet of
    /// another class.
    pub(crate) fn keep(&self, run_folder: &Path) -> Result<()> {
        let Some(settings) = self.settings(run_folder)? else { return Ok(()) };
        if let (Some(path), Some(sheet), Some(manifest)) =
            (&self.worksheet, settings.sheet()?, read_manifest(run_folder)?)
        {
            let students = manifest.players.iter().flat_map(|player| &player.students);
            let students = Vec::from_iter(students.filter(|student| student.site == sheet.site));
            let (path, site) = (text::escape_path(path), sheet.site);
            ensure!(
                !students.is_empty(),
                Usage::new(format!(
                    "{path} is a sheet of {site}'s, and no player came from a download of that site"
                ))
            );
            if let Some(why) =
                sheet.rows_of(&students).into_iter().map(Result::err).reduce(Option::and).flatten()
            {
                let example = describe(students[students.len() - 1]);
                bail!(Usage::new(format!(
                    "{path} fits none of the students; is it this assignment's? For {example}, {why}"
                )));
            }
        }
        settings.save(run_folder)
    }

    /// None if nothing is chosen anew.
    fn settings(&self, run_folder: &Path) -> Result<Option<Settings>> {
        if self.points.is_none() && self.worksheet.is_none() && self.column.is_none() {
            return Ok(None);
        }
        let mut settings = Settings::read(run_folder)?;
        let name = self.worksheet.as_deref().map_or("the run's worksheet".into(), text::escape_path);
        let cannot = || Usage::new(format!("cannot fill in {name}"));
        if let Some(path) = &self.worksheet {
            let is_it = |file: PathBuf| {
                file.canonicalize().is_ok_and(|file| path.canonicalize().is_ok_and(|it| it == file))
            };
            ensure!(
                !FILES.iter().any(|(_, file)| is_it(run_folder.join(file))),
                Usage::new(format!(
                    "{name} is where the filled-in copy goes; give the worksheet another name"
                ))
            );
            settings.worksheet = Some(encoding::read(path, MOST_WORKSHEET_MIB).with_context(cannot)?);
            settings.column = None;
        }
        ensure!(
            self.column.is_none() || settings.worksheet.is_some(),
            Usage::new("--column needs --worksheet")
        );
        settings.column = self.column.clone().or(settings.column);
        settings.points = self.points.or(settings.points);
        if let Some(sheet) = settings.sheet().with_context(cannot)? {
            settings.points_in(&sheet).with_context(cannot)?;
        }
        Ok(Some(settings))
    }
}

impl Settings {
    fn read(run_folder: &Path) -> Result<Settings> {
        let path = run_folder.join(SETTINGS);
        if !path.exists() {
            return Ok(Settings { version: VERSION, ..Settings::default() });
        }
        let read = || {
            let settings: Settings = serde_json::from_str(&encoding::read(&path, 8 * MOST_WORKSHEET_MIB)?)?;
            ensure!(
                settings.version <= VERSION,
                "it has format {}, which needs a newer referee",
                settings.version
            );
            Ok(settings)
        };
        read().with_context(|| Usage::new(format!("cannot read {}", text::escape_path(&path))))
    }

    fn save(&self, run_folder: &Path) -> Result<()> {
        replace_file(&run_folder.join(SETTINGS), &serde_json::to_vec_pretty(self)?)
    }

    fn sheet(&self) -> Result<Option<Worksheet>> {
        self.worksheet.as_deref().map(|text| Worksheet::parse(text, self.column.as_deref())).transpose()
    }

    fn points_in(&self, sheet: &Worksheet) -> Result<f64> {
        match (self.points, sheet.maximum) {
            (Some(points), Some(most)) if points > most => {
                bail!("--points is {points}, but its assignment has at most {most}")
            }
            (points, most) => {
                points.or(most).context("it does not say what full marks are worth; add --points")
            }
        }
    }

    /// Puts `contents`, or nothing, in the place of a gradebook. A file that someone else wrote or changed is kept.
    fn replace(&mut self, run_folder: &Path, file: &str, contents: Option<&[u8]>) -> Result<()> {
        let path = run_folder.join(file);
        let cannot = || format!("cannot replace {}", text::escape_path(&path));
        let old = path.exists().then(|| fs::read(&path)).transpose().with_context(cannot)?;
        if let Some(contents) = contents
            && self.written.insert(digest_of(contents))
        {
            self.save(run_folder)?;
        }
        match old {
            old if old.as_deref() == contents => return Ok(()),
            Some(old) if !self.written.contains(&digest_of(&old)) => {
                let mut names = (1..).map(|number| format!("{file}.{number}.bak"));
                let name =
                    names.find(|name| run_folder.join(name).symlink_metadata().is_err()).unwrap_or_default();
                fs::rename(&path, run_folder.join(&name)).with_context(cannot)?;
                warn(format!("{file} is not as the referee left it, and is kept as {name}"));
            }
            Some(_) if contents.is_none() => fs::remove_file(&path).with_context(cannot)?,
            _ => {}
        }
        contents.map_or(Ok(()), |contents| replace_file(&path, contents))
    }
}

fn digest_of(contents: &[u8]) -> String {
    format!("{:016x}", digest([contents]))
}

/// Writes a file for each site whose students have marks, and returns their names. While marks are still to come there
/// is no such file, since it would be uploaded.
pub(super) fn write(run: &Run, report: &Report) -> Result<Vec<&'static str>> {
    let mut settings = Settings::read(&run.folder)?;
    let (sheet, is_final) = (settings.sheet()?, report.is_graded && report.games_left == 0);
    let (everyone, mut written) = (marked_students(report), Vec::new());
    for (site, file) in FILES {
        let students = Vec::from_iter(everyone.iter().copied().filter(|(student, _)| student.site == site));
        let contents = match sheet.as_ref().filter(|sheet| sheet.site == site) {
            _ if !is_final || students.iter().all(|(_, mark)| mark.is_none()) => None,
            Some(sheet) => filled_in(sheet, &students, settings.points_in(sheet)?)?,
            None => own_form(site, &students, settings.points.unwrap_or(100.0))?,
        };
        let is_ours =
            || fs::read(run.folder.join(file)).is_ok_and(|old| settings.written.contains(&digest_of(&old)));
        if !students.is_empty() || is_ours() {
            settings.replace(&run.folder, file, contents.as_deref())?;
        }
        written.extend(contents.map(|_| file));
    }
    Ok(written)
}

/// Each once. A stored run may have a student in two entries; then the late one counts, or else the one named last.
fn marked_students(report: &Report) -> Vec<Marked<'_>> {
    let entrants = report.standings.iter().filter(|row| row.role == Role::Entrant);
    let mut all =
        Vec::from_iter(entrants.flat_map(|row| row.students.iter().map(move |student| (student, row))));
    all.sort_by_key(|(student, row)| Reverse((student.late, row.player)));
    let mut seen = HashSet::new();
    all.retain(|(student, _)| seen.insert(student.key()));
    all.sort_by_key(|&(student, _)| student);
    all.into_iter().map(|(student, row)| (student, row.grade.as_ref().map(|grade| grade.mark))).collect()
}

/// Only rows with a mark stay, since Canvas erases a grade whose cell is blank.
fn filled_in(sheet: &Worksheet, students: &[Marked], points: f64) -> Result<Option<Vec<u8>>> {
    let mut cells = Vec::new();
    let rows = sheet.rows_of(&Vec::from_iter(students.iter().map(|&(student, _)| student)));
    for (&(student, mark), rows) in students.iter().zip(rows) {
        match (mark, rows) {
            (None, _) => {}
            (Some(mark), Ok(rows)) => {
                cells.extend(rows.into_iter().map(|row| (row, scaled(mark.mark, points))))
            }
            (Some(mark), Err(why)) => warn_of_no_row(student, mark, points, why),
        }
    }
    cells.sort();
    (!cells.is_empty()).then(|| to_csv_for_import(&sheet.filled_in(&cells))).transpose()
}

/// The site's form in English, as far as it can be made without a worksheet.
fn own_form(site: Site, students: &[Marked], points: f64) -> Result<Option<Vec<u8>>> {
    let most = &points.to_string();
    let head: &[&[&str]] = match site {
        Site::Canvas => &[
            &["Student", "ID", "SIS User ID", "SIS Login ID", "Section", HEADING],
            &["Points Possible", "", "", "", "", most],
        ],
        Site::Moodle if are_groups(students) => {
            warn(
                "Moodle would give a group's mark to a student with its number, so groups need --worksheet"
                    .into(),
            );
            return Ok(None);
        }
        // Moodle refuses a sheet that lacks "Last modified (grade)", and ignores columns that it does not know.
        Site::Moodle => &[&["Identifier", "Full name", "Grade", "Last modified (grade)", INTERVAL]],
        Site::Gradescope => &[&["Name", "SID", "Email", "Total Score", "Max Points", INTERVAL]],
        Site::Blackboard => &[&["Username", HEADING]],
        Site::Brightspace => {
            warn(
                "Brightspace's download lacks the ids that its import needs, so its marks need --worksheet"
                    .into(),
            );
            return Ok(None);
        }
    };
    let owned = |cells: &[&str]| Vec::from_iter(cells.iter().map(|&cell| cell.to_owned()));
    let mut lines = Vec::from_iter(head.iter().map(|cells| owned(cells)));
    for &(student @ Student { name, id, email, .. }, mark) in students {
        let Some(mark) = mark else { continue };
        let [score, low, high] =
            &[mark.mark, mark.mark_low, mark.mark_high].map(|figure| scaled(figure, points));
        let interval = &format!("{low} to {high}");
        lines.push(match site {
            Site::Canvas if id.starts_with("anon_") => {
                warn_of_no_row(student, mark, points, "Canvas imports no anonymous marks");
                continue;
            }
            Site::Canvas => owned(&[name, id, "", "", "", score]),
            Site::Moodle => owned(&[&format!("Participant {id}"), name, score, "", interval]),
            Site::Gradescope => {
                owned(&[name, id, email.as_deref().unwrap_or_default(), score, most, interval])
            }
            Site::Blackboard | Site::Brightspace => owned(&[id, score]),
        });
    }
    (lines.len() > head.len()).then(|| to_csv(&lines)).transpose()
}

/// Only the default group has no number.
fn are_groups(students: &[Marked]) -> bool {
    let is_group = |student: &Student| {
        student
            .name
            .to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .any(|word| GROUP_WORDS.contains(&word))
    };
    students.iter().any(|(student, _)| student.id.is_empty())
        || 2 * students.iter().filter(|(student, _)| is_group(student)).count() > students.len()
}

/// With one decimal, or two where scaling needs them. Moodle skips a mark that rounding lifts above the maximum.
fn scaled(mark: f64, points: f64) -> String {
    format!("{:?}", text::rounded(mark * points / 100.0, 2).min(points))
}

fn describe(student: &Student) -> String {
    text::escape(format!("{} (id {})", student.name, student.id).trim_start())
}

fn warn_of_no_row(student: &Student, mark: Mark, points: f64, why: &str) {
    warn(format!("enter {} for {} by hand: {why}", scaled(mark.mark, points), describe(student)));
}

/// Once, though a run writes its files several times.
fn warn(warning: String) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().unwrap().insert(warning.clone()) {
        say(&format!("warning: {warning}"));
    }
}
