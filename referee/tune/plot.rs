//! The sweep as an SVG picture: one panel for each figure, one line for each climb, and a legend below.

use anyhow::Result;
use plotters::{coord::Shift, prelude::*};

use super::{parameter::Parameter, results::Row};
use crate::support::text::{escape, rounded};

const PANEL: (u32, u32) = (440, 270);
const LEGEND_ROW: u32 = 22;
/// Enough for a letter of the legend, on average.
const LETTER_WIDTH: u32 = 8;
const FONT: (&str, u32) = ("sans-serif", 15);
/// The first five are from the palette of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 10] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(80, 80, 80),
    RGBColor(106, 61, 154),
    RGBColor(140, 86, 75),
    RGBColor(160, 175, 20),
    RGBColor(230, 0, 170),
];
const LIMIT: RGBColor = RGBColor(200, 50, 30);
/// Where the logarithmic scale of CPU ends.
const LEAST_CPU: f64 = 1e-3;

struct Panel {
    title: String,
    figure: fn(&Row) -> Option<f64>,
    label: fn(&f64) -> String,
    interval: fn(&Row) -> Option<(f64, f64)>,
    limit: Option<f64>,
}

/// `allowed` is the CPU that a game may take once the reserve is set aside.
pub(crate) fn draw(climbed: &Parameter, rows: &[Row], allowed: f64) -> Result<String> {
    let plain = |figure: &f64| rounded(*figure, 2).to_string();
    let panel = |title: &str, figure| Panel {
        title: title.to_owned(),
        figure,
        label: plain,
        interval: |_| None,
        limit: None,
    };
    let mut panels = vec![
        Panel {
            interval: |row| row.mark_low.zip(row.mark_high),
            ..panel("Mark, with its 95% interval", |row| row.mark)
        },
        panel("Score, %", |row| row.score_percent),
        panel("Stones lost a game", |row| row.stones_lost),
        Panel {
            title: "Worst CPU of a game, s".to_owned(),
            interval: |_| None,
            figure: |row| row.worst_cpu.map(|cpu| cpu.max(LEAST_CPU).log10()),
            label: |power| rounded(10f64.powf(*power), 1 - power.floor() as i32).to_string(),
            limit: Some(allowed.max(LEAST_CPU).log10()),
        },
    ];
    panels.retain(|panel| panel.limit.is_some() || rows.iter().any(|row| (panel.figure)(row).is_some()));
    let legend = legend(rows, allowed);
    let cell =
        40 + LETTER_WIDTH * legend.iter().map(|(_, label)| label.chars().count() as u32).max().unwrap_or(0);
    let columns = (2 * PANEL.0 / cell).max(1);
    let height = 2 * PANEL.1 + LEGEND_ROW * (1 + (legend.len() as u32).div_ceil(columns));
    let mut svg = String::new();
    let picture = SVGBackend::with_string(&mut svg, (2 * PANEL.0, height)).into_drawing_area();
    picture.fill(&WHITE)?;
    let (above, below) = picture.split_vertically(2 * PANEL.1);
    for (area, panel) in above.split_evenly((2, 2)).iter().zip(&panels) {
        draw_panel(area, panel, climbed, rows)?;
    }
    for (index, (colour, label)) in (0..).zip(legend) {
        let (x, y) = ((20 + index % columns * cell) as i32, (LEGEND_ROW * (1 + index / columns)) as i32 - 4);
        match colour {
            Some(colour) => below.draw(&PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(3)))?,
            None => below.draw(&ring((x + 10, y)))?,
        }
        below.draw(&Text::new(label, (x + 26, y - 6), FONT))?;
    }
    picture.present()?;
    drop((picture, above, below));
    Ok(svg)
}

/// Each line's colour, or none for the ring, with what it stands for.
fn legend(rows: &[Row], allowed: f64) -> Vec<(Option<RGBAColor>, String)> {
    let mut legend = vec![(Some(LIMIT.into()), format!("CPU allowed: {} s", rounded(allowed, 3)))];
    legend.extend(rows.iter().any(|row| row.recommended).then(|| (None, "recommended".to_owned())));
    let climbs = climbs(rows).map(|(climb, colour)| (Some(colour), escape(&climb[0].setting.label(1))));
    legend.extend(climbs.filter(|(_, label)| !label.is_empty()));
    legend
}

/// Past the palette, each colour is a golden angle further round the circle of hues, and so never comes twice.
fn climbs(rows: &[Row]) -> impl Iterator<Item = (&[Row], RGBAColor)> {
    let further = (0..).map(|step: u32| {
        HSLColor((0.3 + 0.381_966 * f64::from(step)).fract(), 0.8, [0.3, 0.55, 0.42][step as usize % 3])
            .to_rgba()
    });
    let colours = COLOURS.into_iter().map(RGBAColor::from).chain(further);
    rows.chunk_by(|a, b| a.setting.0[1..] == b.setting.0[1..]).zip(colours)
}

fn ring<Point>(centre: Point) -> Circle<Point, i32> {
    Circle::new(centre, 8, BLACK.stroke_width(2))
}

fn draw_panel(
    area: &DrawingArea<SVGBackend, Shift>,
    panel: &Panel,
    climbed: &Parameter,
    rows: &[Row],
) -> Result<()> {
    let step_of =
        |row: &Row| climbed.values.iter().position(|value| *value == row.setting.0[0].1).unwrap_or(0) as f64;
    let point = |row: &Row| Some((step_of(row), (panel.figure)(row)?));
    let ends = rows.iter().filter_map(panel.interval).flat_map(<[f64; 2]>::from);
    let heights = || rows.iter().filter_map(panel.figure).chain(ends.clone()).chain(panel.limit);
    let (low, high) = (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
    let (room, last) = (((high - low) / 10.0).max(0.2), rows.iter().map(step_of).fold(0.0, f64::max));
    let mut chart = ChartBuilder::on(area)
        .caption(&panel.title, ("sans-serif", 18))
        .margin(12)
        .x_label_area_size(38)
        .y_label_area_size(44)
        .build_cartesian_2d(-0.5..last + 0.5, low - room..high + room)?;
    let value_at = |step: &f64| {
        let value = climbed.values.get(step.round() as usize).filter(|_| (step - step.round()).abs() < 1e-6);
        value.map(|value| escape(value)).unwrap_or_default()
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style(FONT)
        .x_labels((last as usize + 2).min(14))
        .y_labels(7)
        .x_label_formatter(&value_at)
        .y_label_formatter(&panel.label)
        .x_desc(&climbed.name)
        .draw()?;
    if let Some(limit) = panel.limit {
        chart.draw_series(LineSeries::new([(-0.5, limit), (last + 0.5, limit)], LIMIT))?;
    }
    for (climb, colour) in climbs(rows) {
        let bar =
            |row: &Row| (panel.interval)(row).map(|(low, high)| [(step_of(row), low), (step_of(row), high)]);
        chart
            .draw_series(climb.iter().filter_map(bar).map(|ends| PathElement::new(ends, colour.mix(0.6))))?;
        chart.draw_series(
            LineSeries::new(climb.iter().filter_map(point), colour.filled().stroke_width(2)).point_size(3),
        )?;
    }
    chart.draw_series(rows.iter().filter(|row| row.recommended).filter_map(point).map(ring))?;
    Ok(())
}
