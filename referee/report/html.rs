//! The report as one page that needs no other file.

use std::{
    collections::{BTreeMap, HashMap},
    hash::Hash,
};

use anyhow::Result;
use askama::Template;
use kalah::{Capture, Position};
use serde::Serialize;

use super::{
    sections::{Section, sections, summary},
    standings::{Report, games},
};
use crate::{support::text::rounded, tournament::Run};

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    title: String,
    summary: Vec<String>,
    sections: Vec<Section>,
    has_games: bool,
    games: String,
    style: &'static str,
    script: &'static str,
}

/// What `report.js` calls `Data`. Games are bare arrays, as there may be tens of thousands.
#[derive(Serialize)]
struct Data<'a> {
    capture: Capture,
    names: Vec<&'a str>,
    ranked: Vec<usize>,
    starts: Vec<Start>,
    forfeits: Vec<String>,
    games: Vec<GameRow>,
    cross: Vec<(usize, usize, i64)>,
}

#[derive(Serialize)]
struct Start {
    counts: Vec<u32>,
    mover: usize,
}

#[derive(Serialize)]
struct GameRow(usize, usize, u32, usize, String, i32, f64, f64, isize);

pub(crate) fn render(run: &Run, report: &Report) -> Result<String> {
    let page = Page {
        title: run.folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        summary: summary(run, report),
        sections: sections(report),
        has_games: !report.played.is_empty() || !report.graded.is_empty(),
        // With no `<` in it, no text can end the script element that holds it.
        games: serde_json::to_string(&data(run, report))?.replace('<', "\\u003c"),
        style: include_str!("page/report.css"),
        script: include_str!("page/report.js"),
    };
    Ok(page.render()?)
}

fn data<'a>(run: &'a Run, report: &Report) -> Data<'a> {
    let (mut starts, mut forfeits) = (Numbering::default(), Numbering::default());
    let mut cross = BTreeMap::new();
    let mut rows = Vec::new();
    for (index, (fixture, game)) in games(run, &report.played).chain(games(run, &report.graded)).enumerate() {
        let ([min, max], counts) = (fixture.seats, index < report.played.len());
        if counts {
            *cross.entry((min, max)).or_insert(0) += i64::from(game.margin);
            *cross.entry((max, min)).or_insert(0) -= i64::from(game.margin);
        }
        let forfeit = game.forfeit.as_ref().map_or(-1, |forfeit| {
            forfeits.number(format!("Forfeit ({}): {}", forfeit.reason, forfeit.detail)) as isize
        });
        let moves = game.moves.iter().filter_map(|&bowl| char::from_digit(bowl.into(), 36)).collect();
        let [min_cpu, max_cpu] = game.cpu.map(|cpu| rounded(cpu, 2));
        let round = if counts { fixture.round } else { 0 };
        rows.push(GameRow(
            min,
            max,
            round,
            starts.number(game.start),
            moves,
            game.margin,
            min_cpu,
            max_cpu,
            forfeit,
        ));
    }
    let start = |start: Position| Start { counts: start.counts(), mover: start.mover().index() };
    Data {
        capture: run.manifest.game.capture,
        names: run.manifest.players.iter().map(|player| player.name.as_str()).collect(),
        ranked: report.standings.iter().map(|standing| standing.player).collect(),
        starts: starts.in_order().map(start).collect(),
        forfeits: forfeits.in_order().collect(),
        games: rows,
        cross: cross.into_iter().map(|((row, column), margin)| (row, column, margin)).collect(),
    }
}

/// Gives equal values one number, so that each is in the page once.
struct Numbering<T>(HashMap<T, usize>);

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Numbering(HashMap::new())
    }
}

impl<T: Hash + Eq> Numbering<T> {
    fn number(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    fn in_order(self) -> impl Iterator<Item = T> {
        self.0.into_iter().map(|(value, number)| (number, value)).collect::<BTreeMap<_, _>>().into_values()
    }
}
