//! A report or a student's feedback as one page that needs no other file.

use anyhow::Result;
use askama::Template;

use super::{
    replay::Replay,
    sections::{Section, sections, summary},
    standings::{Report, games},
};
use crate::tournament::Run;

const GENERATOR: &str = r#"<meta name="generator" content="Kalah referee">"#;
const STYLE: &str = include_str!("page/report.css");
const SCRIPT: &str = include_str!("page/report.js");

#[derive(Template)]
#[template(path = "report.html")]
pub(super) struct Page<'a> {
    pub title: String,
    pub summary: Vec<String>,
    pub sections: Vec<Section>,
    pub build_log: Option<String>,
    pub replay: Replay<'a>,
    pub has_cross_table: bool,
}

pub(super) fn report_page(run: &Run, report: &Report) -> Result<String> {
    let name_of = |player: usize| run.manifest.players[player].name.as_str();
    let mut replay = Replay::new(run, &name_of, &Vec::from_iter(&report.standings));
    games(run, &report.played)
        .chain(games(run, &report.graded))
        .for_each(|(fixture, game)| replay.add(fixture, game));
    replay.add_cross_table(report);
    Page {
        title: format!("Kalah tournament: {}", run.folder.file_name().unwrap_or_default().display()),
        summary: summary(run, report),
        sections: sections(run, report),
        build_log: None,
        replay,
        has_cross_table: !report.played.is_empty(),
    }
    .to_html()
}

pub(super) fn is_ours(page: &str) -> bool {
    page.contains(GENERATOR)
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
