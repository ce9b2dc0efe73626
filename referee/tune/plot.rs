//! The sweep as an SVG picture: one panel for each figure, one line for each climb.

use anyhow::Result;
use plotters::{coord::Shift, prelude::*};

use super::{parameter::Parameter, results::Row};
use crate::support::text::{escape, rounded};

const PANEL: (u32, u32) = (440, 270);
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(80, 80, 80),
];
const LIMIT: RGBColor = RGBColor(200, 50, 30);
/// Where the logarithmic scale of CPU ends.
const LEAST_CPU: f64 = 1e-3;

struct Panel {
    title: String,
    figure: fn(&Row) -> Option<f64>,
    label: fn(&f64) -> String,
    limit: Option<f64>,
}

/// `allowed` is the CPU that a game may take once the reserve is set aside.
pub(crate) fn draw(climbed: &Parameter, rows: &[Row], allowed: f64) -> Result<String> {
    let plain = |figure: &f64| rounded(*figure, 2).to_string();
    let panel = |title: &str, figure| Panel { title: title.to_owned(), figure, label: plain, limit: None };
    let mut panels = vec![
        panel("Score, %", |row| row.score_percent),
        panel("Mean margin", |row| row.margin),
        panel("Stones lost a game", |row| row.stones_lost),
        Panel {
            title: format!("Worst CPU of a game, s (red: {})", plain(&allowed)),
            figure: |row| row.worst_cpu.map(|cpu| cpu.max(LEAST_CPU).log10()),
            label: |power| rounded(10f64.powf(*power), 1 - power.floor() as i32).to_string(),
            limit: Some(allowed.max(LEAST_CPU).log10()),
        },
    ];
    panels.retain(|panel| panel.limit.is_some() || rows.iter().any(|row| (panel.figure)(row).is_some()));
    let mut svg = String::new();
    let picture = SVGBackend::with_string(&mut svg, (2 * PANEL.0, 2 * PANEL.1)).into_drawing_area();
    picture.fill(&WHITE)?;
    for (area, panel) in picture.split_evenly((2, 2)).iter().zip(&panels) {
        draw_panel(area, panel, climbed, rows)?;
    }
    picture.present()?;
    drop(picture);
    Ok(svg)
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
    let heights = || rows.iter().filter_map(panel.figure).chain(panel.limit);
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
        .label_style(("sans-serif", 15))
        .x_labels((last as usize + 2).min(14))
        .y_labels(7)
        .x_label_formatter(&value_at)
        .y_label_formatter(&panel.label)
        .x_desc(&climbed.name)
        .draw()?;
    if let Some(limit) = panel.limit {
        chart.draw_series(LineSeries::new([(-0.5, limit), (last + 0.5, limit)], LIMIT))?;
    }
    let climbs = rows.chunk_by(|a, b| a.setting.0[1..] == b.setting.0[1..]);
    for (climb, &colour) in climbs.zip(COLOURS.iter().cycle()) {
        chart
            .draw_series(
                LineSeries::new(climb.iter().filter_map(point), colour.filled().stroke_width(2))
                    .point_size(3),
            )?
            .label(escape(&climb[0].setting.label(1)))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 16, y)], colour.stroke_width(2)));
    }
    let recommended = rows.iter().filter(|row| row.recommended).filter_map(point);
    chart.draw_series(recommended.map(|centre| Circle::new(centre, 8, BLACK.stroke_width(2))))?;
    if rows.iter().any(|row| row.setting.0.len() > 1) {
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .background_style(WHITE.mix(0.7))
            .draw()?;
    }
    Ok(())
}
