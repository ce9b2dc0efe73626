//! Pages that need no other file: the instructor's report and the one for the whole class.

use anyhow::Result;
use askama::Template;

use super::{
    audience::Audience,
    replay::Replay,
    sections::{held, sections, standings},
    standings::Report,
    summary::{Summary, held_notice},
    table::{Form, Section},
};
use crate::tournament::Run;

pub(super) const GENERATOR: &str = r#"<meta name="generator" content="Kalah referee">"#;
const STYLE: &str = include_str!("page/report.css");
const SCRIPT: &str = include_str!("page/report.js");

#[derive(Template)]
#[template(path = "report.html")]
pub(super) struct Page<'a> {
    pub title: String,
    pub summary: Summary,
    pub sections: Vec<Section>,
    pub replay: Replay<'a>,
}

pub(super) fn report_page(run: &Run, report: &Report) -> Result<String> {
    let (audience, rows) = (Audience::Instructor, Vec::from_iter(report.ranked()));
    let mut replay = Replay::new(run, audience, &rows, [&report.played[..], &report.graded].concat());
    replay.add_cross_table(report);
    let mut summary = Summary::of(run, report, audience);
    summary.notices.splice(..0, held_notice(report));
    Page {
        title: format!("Kalah tournament: {}", run.folder.file_name().unwrap_or_default().display()),
        summary,
        sections: held(report).into_iter().chain(sections(run, report)).collect(),
        replay,
    }
    .to_html()
}

/// It has no graded game, since those add up to the marks.
pub(super) fn public_page(run: &Run, report: &Report) -> Result<String> {
    let (audience, mut rows) = (Audience::Class, Vec::from_iter(report.ranked()));
    // The standings put equals in the order of their real names.
    rows.sort_by_cached_key(|row| (row.role, row.rank, audience.name(run, row.player)));
    let mut replay = Replay::new(run, audience, &rows, report.played.clone());
    replay.add_cross_table(report);
    let mut summary = Summary::of(run, report, audience);
    summary.lines.extend(report.is_graded.then(|| "Your feedback page gives your alias.".to_owned()));
    let sections = standings(run, &rows, audience).into_iter().flatten().collect();
    Page { title: "Kalah tournament".to_owned(), summary, sections, replay }.to_html()
}

impl Page<'_> {
    /// The characters that set the direction of what follows are replaced, so that no name reverses other text.
    pub(super) fn to_html(&self) -> Result<String> {
        Ok(self
            .render()?
            .replace(|c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), "\u{fffd}"))
    }

    /// With no `<` in it, no text can end the script element that holds it.
    fn replay_json(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string(&self.replay)?.replace('<', "\\u003c"))
    }
}

/// Whether spaces set a line in columns, as in a board or a compiler's message. Such a line must not wrap.
fn is_aligned(line: &str) -> bool {
    line.trim_start().contains("  ")
}
