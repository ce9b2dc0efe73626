//! A sheet that a course site exported: which site's it is, and where its students and marks are.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use crate::{player::Site, support::text};

const MOST_CELLS: usize = 1_000_000;
const MOST_TITLE_ROWS: usize = 20;
/// In the order and the spelling that its import wants.
const CANVAS_COLUMNS: [&str; 9] = [
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
];
const CANVAS_POINTS: &str = "Points Possible";
pub(super) const USERNAME: &str = "Username";
pub(super) const ORG_ID: &str = "OrgDefinedId";
const END_OF_LINE: &str = "End-of-Line Indicator";

type Row = Vec<String>;

pub(super) struct Worksheet {
    pub site: Site,
    /// What its assignment is worth.
    pub maximum: Option<f64>,
    pub header: Row,
    /// One for each student, as wide as the header.
    pub rows: Vec<Row>,
    /// The column by which the site knows a student.
    pub id: usize,
    pub grade: usize,
}

impl Worksheet {
    /// `column` is a part of the heading of the column for the marks.
    pub(super) fn parse(text: &str, column: Option<&str>) -> Result<Worksheet> {
        ensure!(!text.contains('\0'), "it is not text; save it as CSV");
        if let Some(at) = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
            bail!("line {} is not UTF-8 text; save it as CSV UTF-8", at + 1);
        }
        for separator in [b',', b';', b'\t'] {
            let mut rows = split(text, separator)?;
            let mut starts = (0..rows.len()).take(MOST_TITLE_ROWS);
            if let Some((start, (site, id))) =
                starts.find_map(|start| Some((start, recognise(&rows[start..])?)))
            {
                let body = rows.split_off(start + 1);
                return Worksheet::new(site, id, rows.swap_remove(start), body, column);
            }
        }
        bail!(
            "it is not Canvas's gradebook, Moodle's grading worksheet, or Blackboard's or Brightspace's grades; \
             see docs/gradebooks.md"
        )
    }

    fn new(
        site: Site,
        id: usize,
        header: Row,
        mut rows: Vec<Row>,
        column: Option<&str>,
    ) -> Result<Worksheet> {
        let is_points = |row: &Row| row.iter().any(|cell| is(cell, CANVAS_POINTS));
        let points =
            rows.iter().find(|row| site == Site::Canvas && is_points(row)).cloned().unwrap_or_default();
        let is_students = |row: &Row| {
            let id = row.get(id).map_or("", |cell| cell.trim());
            if site == Site::Moodle { participant(id).is_some() } else { !id.is_empty() && !is_points(row) }
        };
        // A sheet that was put together from several may have a row, or the header, twice.
        let mut seen = HashSet::from([header[id].trim().to_owned()]);
        rows.retain(|row| is_students(row) && seen.insert(row[id].trim().to_owned()));
        ensure!(!rows.is_empty(), "it lists no students");
        ensure!(rows.len() * header.len() <= MOST_CELLS, "it has more than 1,000,000 cells");
        for row in &mut rows {
            let has_more = row.iter().skip(header.len()).any(|cell| !cell.trim().is_empty());
            ensure!(!has_more, "the row of {} has more cells than the header", shown(&row[id]));
            row.resize(header.len(), String::new());
        }
        let mut sheet = Worksheet { site, maximum: None, header, rows, id, grade: 0 };
        let maximum = if site == Site::Moodle {
            let maximum;
            (sheet.grade, maximum) = sheet.moodles_columns()?;
            number(&sheet.rows[0][maximum])
        } else {
            sheet.grade = sheet.assignment(column)?;
            let heading = &sheet.header[sheet.grade].to_lowercase();
            match site {
                Site::Canvas => points.get(sheet.grade).and_then(|cell| number(cell)),
                Site::Blackboard => heading.rsplit_once('[').and_then(|(_, facts)| first_number(facts)),
                _ => heading.split_once("maxpoints").and_then(|(_, facts)| first_number(facts)),
            }
        };
        sheet.maximum = maximum.filter(|&points| points > 0.0);
        Ok(sheet)
    }

    pub(super) fn column(&self, heading: &str) -> Option<usize> {
        self.header.iter().position(|cell| is(cell, heading))
    }

    /// Those of the grade and of its maximum. The headings may be in any language, but the maximum is the same number
    /// in every row, comes right after the grade, and is followed by words.
    fn moodles_columns(&self) -> Result<(usize, usize)> {
        let cells = |column: usize| self.rows.iter().map(move |row| row[column].trim());
        let is_maximum = |column: usize| {
            let first = number(&self.rows[0][column]);
            first.is_some() && cells(column).all(|cell| number(cell) == first)
        };
        let is_grade = |&column: &usize| {
            cells(column).all(|cell| cell.is_empty() || number(cell).is_some())
                && is_maximum(column + 1)
                && cells(column + 2).all(|cell| cell.contains(char::is_alphabetic))
        };
        let named =
            self.column("Grade").zip(self.column("Maximum Grade").filter(|&column| is_maximum(column)));
        let found = || (self.id + 1..self.header.len().saturating_sub(2)).rfind(is_grade);
        named.or_else(|| found().map(|grade| (grade, grade + 1))).context(
            "it has no grade with one maximum beside it; Moodle's assignment has to be graded in points, not on a scale",
        )
    }

    /// The column that `wanted` names; or else the only assignment, or the only one that is named after the game.
    fn assignment(&self, wanted: Option<&str>) -> Result<usize> {
        let is_assignment = |heading: &str| match self.site {
            Site::Canvas => {
                heading.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).is_some_and(|(_, id)| is_id(id))
            }
            // A total is worth "up to" so much.
            Site::Blackboard => has_column_id(heading) && !heading.contains(": up to "),
            _ => heading.contains(" points grade"),
        };
        let headings = Vec::from_iter(self.header.iter().map(|heading| heading.trim().to_lowercase()));
        let all = Vec::from_iter((0..headings.len()).filter(|&column| is_assignment(&headings[column])));
        ensure!(
            !all.is_empty(),
            "it has no column for an assignment; make one on {} and export it again",
            self.site
        );
        let with = |fits: &dyn Fn(&str) -> bool| {
            Vec::from_iter(all.iter().copied().filter(|&at| fits(&headings[at])))
        };
        let fitting = match wanted.map(|wanted| wanted.trim().to_lowercase()) {
            Some(wanted) => {
                let is_title = |rest: &str| {
                    ["(", "[", "points grade"].iter().any(|end| rest.trim_start().starts_with(end))
                };
                let exact = with(&|heading| heading.strip_prefix(&wanted).is_some_and(is_title));
                if exact.is_empty() { with(&|heading| heading.contains(&wanted)) } else { exact }
            }
            None if all.len() == 1 => all.clone(),
            None => with(&|heading| heading.contains("kalah") || heading.contains("mancala")),
        };
        let choices = if fitting.is_empty() { &all } else { &fitting };
        let choices =
            Vec::from_iter(choices.iter().take(30).map(|&column| shown(&self.header[column]))).join(", ");
        match fitting[..] {
            [only] => Ok(only),
            _ => bail!("name the column for the marks with --column; it has {choices}"),
        }
    }

    /// The sheet with only these rows, each with its mark. Other assignments are left out, since their grades may have
    /// changed on the site meanwhile, and an import would change them back.
    pub(super) fn filled_in(&self, marks: &[(usize, String)]) -> Vec<Row> {
        let named = |heading: &&'static str| Some((*heading, Some(self.column(heading)?)));
        let own = |column: usize| (self.header[column].trim(), Some(column));
        let columns: Vec<(&str, Option<usize>)> = match self.site {
            Site::Canvas => {
                let students = CANVAS_COLUMNS[..8].iter().filter_map(named);
                students.chain([("Section", self.column("Section")), own(self.grade)]).collect()
            }
            Site::Blackboard => {
                let students = (0..self.header.len()).filter(|&at| !has_column_id(&self.header[at]));
                students.take_while(|&at| at <= self.id + 1).chain([self.grade]).map(own).collect()
            }
            Site::Brightspace => [ORG_ID, USERNAME]
                .iter()
                .filter_map(named)
                .chain([own(self.grade), (END_OF_LINE, None)])
                .collect(),
            _ => (0..self.header.len()).map(own).collect(),
        };
        let columns = Vec::from_iter(columns.into_iter().filter(|(heading, _)| !heading.is_empty()));
        let mut lines = vec![Vec::from_iter(columns.iter().map(|&(heading, _)| heading.to_owned()))];
        if let (Site::Canvas, Some(maximum)) = (self.site, self.maximum) {
            let mut points = vec![String::new(); columns.len()];
            (points[0], points[columns.len() - 1]) = (CANVAS_POINTS.into(), maximum.to_string());
            lines.push(points);
        }
        for (row, mark) in marks {
            let cell = |&(heading, column): &(&str, Option<usize>)| match column {
                Some(column) if column == self.grade => mark.clone(),
                Some(column) => self.rows[*row][column].trim_matches(' ').to_owned(),
                None => if heading == END_OF_LINE { "#" } else { "" }.to_owned(),
            };
            lines.push(columns.iter().map(cell).collect());
        }
        lines
    }
}

/// The rows that hold something.
fn split(text: &str, separator: u8) -> Result<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut rows, mut cells) = (Vec::new(), 0);
    for record in reader.records() {
        let record = record?;
        cells += record.len();
        ensure!(cells <= MOST_CELLS, "it has more than 1,000,000 cells");
        if record.iter().any(|cell| !cell.trim().is_empty()) {
            rows.push(record.iter().map(str::to_owned).collect());
        }
    }
    Ok(rows)
}

/// The site whose header the first row is, and the column that identifies a student.
fn recognise(rows: &[Row]) -> Option<(Site, usize)> {
    let (header, next) = (&rows[0], rows.get(1));
    let column = |heading: &str| header.iter().position(|cell| is(cell, heading));
    let filled = |row: &Row| Vec::from_iter((0..row.len()).filter(|&at| !row[at].trim().is_empty()));
    if column("Student").or(column("LastName")).is_some()
        && let Some(id) = column("ID")
    {
        Some((Site::Canvas, id))
    } else if column(END_OF_LINE).is_some()
        || header.iter().any(|cell| cell.to_lowercase().contains(" points grade"))
    {
        Some((Site::Brightspace, column(USERNAME).or(column(ORG_ID))?))
    } else if header.iter().any(|cell| has_column_id(cell)) {
        // In any language, the username comes after the two names.
        Some((Site::Blackboard, column(USERNAME).or(filled(header).get(2).copied())?))
    } else {
        let id = column("Identifier").or(filled(header).first().copied())?;
        let is_header = filled(header).len() >= 5 && participant(&header[id]).is_none();
        (is_header && participant(next?.get(id)?).is_some()).then_some((Site::Moodle, id))
    }
}

/// The word and the number of Moodle's `Participant 12`.
pub(super) fn participant(identifier: &str) -> Option<(&str, &str)> {
    let identifier = identifier.trim();
    let (word, id) = identifier.split_at(identifier.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    (word.contains(char::is_alphabetic) && !word.contains([',', ';', '\t']) && is_id(id))
        .then_some((word, id))
}

/// As in Blackboard's `Kalah [Total Pts: 20 Score] |664617`.
fn has_column_id(heading: &str) -> bool {
    heading.trim().rsplit_once('|').is_some_and(|(title, id)| is_id(id) && !title.contains(['\t', ';']))
}

fn is(cell: &str, heading: &str) -> bool {
    let letters = |text: &str| Vec::from_iter(text.bytes().filter(|byte| !b" _-".contains(byte)));
    letters(cell.trim()).eq_ignore_ascii_case(&letters(heading))
}

fn is_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// With a point or a comma before the decimals. `1,000` is a thousand.
fn number(cell: &str) -> Option<f64> {
    let cell = cell.trim();
    let (whole, decimals) = cell.rsplit_once(['.', ',']).unwrap_or((cell, "0"));
    let is_grouped = decimals.len() == 3 && whole.len() == 1 && !cell.contains('.');
    let whole = whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
    let plain = if is_grouped { format!("{whole}{decimals}") } else { format!("{whole}.{decimals}") };
    plain.parse().ok().filter(|_| is_id(&whole) && is_id(decimals))
}

fn first_number(text: &str) -> Option<f64> {
    let mut words = text.split(|c: char| !c.is_ascii_digit() && !".,".contains(c));
    words.find_map(number)
}

fn shown(cell: &str) -> String {
    format!("\"{}\"", text::escape(&text::shorten(cell.trim(), 60)))
}
