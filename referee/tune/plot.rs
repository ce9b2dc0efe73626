//! The sweep as an SVG picture: one panel for each figure, one line for each climb, and a legend below.

use anyhow::Result;
use plotters::{
    coord::{Shift, types::RangedCoordf64},
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
use unicode_width::UnicodeWidthStr;

use super::{
    parameter::Parameter,
    results::{Row, Status},
};
use crate::support::text::{escape, rounded, shorten};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// In pixels, as are all lengths here. Upright labels add to the height.
const PANEL: (i32, i32) = (440, 280);
/// Where a panel's data lie.
const LEFT: i32 = 62;
const RIGHT: i32 = PANEL.0 - 14;
const TOP: i32 = 40;
const BOTTOM: i32 = PANEL.1 - 50;
const LINE_HEIGHT: i32 = 22;
/// Enough for a letter or digit, on average.
const LETTER_WIDTH: i32 = 8;
const LONGEST_LABEL: usize = 24;
const LONGEST_LEGEND: usize = 80;
/// Between the points of two climbs at one value.
const DODGE: f64 = 7.0;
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
const GRID: RGBColor = RGBColor(232, 232, 232);
/// Where the logarithmic scale of CPU ends.
const LEAST_CPU: f64 = 1e-3;

struct Panel {
    title: &'static str,
    figure: fn(&Row) -> Option<f64>,
    interval: fn(&Row) -> Option<(f64, f64)>,
    /// Only the panel of CPU has one. Its figures are powers of ten.
    limit: Option<f64>,
}

/// The values of the climbed parameter, evenly spaced along the foot of each panel.
struct Axis<'a> {
    name: String,
    values: &'a [String],
    labels: Vec<String>,
    is_upright: bool,
    /// Only one value in so many has room for its label.
    stride: usize,
}

enum Key {
    Line(RGBAColor),
    Ring,
    Cross,
}

/// `allowed` is the CPU that a game may take once the reserve is set aside.
pub(crate) fn draw(climbed: &Parameter, rows: &[Row], allowed: f64) -> Result<String> {
    let (panels, axis, legend) = (panels(rows, allowed), Axis::new(climbed, rows), legend(rows, allowed));
    let (width, panel_height) = (2 * PANEL.0, PANEL.1 + axis.extra_height());
    let legend_top = panel_height * (panels.len() as i32 + 1).div_euclid(2);
    let cell = 40 + widest(legend.iter().map(|(_, label)| label));
    let columns = ((width - 20) / cell).max(1);
    let height = legend_top + LINE_HEIGHT * (2 + (legend.len() as i32 - 1) / columns);

    let mut svg = String::new();
    let picture = SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
    picture.fill(&WHITE)?;
    for (index, panel) in (0..).zip(&panels) {
        let area = picture.margin(index / 2 * panel_height, 0, index % 2 * PANEL.0, 0);
        axis.draw(&area)?;
        panel.draw(&area, &axis, rows)?;
    }
    for (index, (key, label)) in (0..).zip(legend) {
        let (x, y) = (20 + index % columns * cell, legend_top + LINE_HEIGHT * (1 + index / columns) - 4);
        match key {
            Key::Line(colour) => line(&picture, [(x, y), (x + 20, y)], colour.stroke_width(3))?,
            Key::Ring => picture.draw(&ring((x + 10, y)))?,
            Key::Cross => picture.draw(&Cross::new((x + 10, y), 4, BLACK.stroke_width(2)))?,
        }
        picture.draw_text(&label, &anchored(HPos::Left), (x + 26, y))?;
    }
    picture.present()?;
    drop(picture);
    Ok(svg)
}

/// Those that have something to show.
fn panels(rows: &[Row], allowed: f64) -> Vec<Panel> {
    let panel = |title, figure| Panel { title, figure, interval: |_| None, limit: None };
    let mut panels = vec![
        Panel {
            interval: |row| row.mark_low.zip(row.mark_high),
            ..panel("Mark, with its 95% interval", |row| row.mark)
        },
        panel("Score, %", |row| row.score_percent),
        panel("Stones lost a game", |row| row.stones_lost),
        Panel {
            limit: Some(allowed.max(LEAST_CPU).log10()),
            ..panel("Worst CPU of a game, s (logarithmic)", |row| Some(row.worst_cpu?.max(LEAST_CPU).log10()))
        },
    ];
    panels.retain(|panel| panel.limit.is_some() || rows.iter().any(|row| panel.height(row).is_some()));
    panels
}

fn legend(rows: &[Row], allowed: f64) -> Vec<(Key, String)> {
    let mut legend = vec![(Key::Line(LIMIT.into()), format!("CPU allowed: {} s", rounded(allowed, 3)))];
    legend.extend(rows.iter().any(|row| row.recommended).then(|| (Key::Ring, "recommended".to_owned())));
    let has_failure = rows.iter().any(|row| row.status.is_failure());
    legend.extend(has_failure.then(|| (Key::Cross, "failed; the table says why".to_owned())));
    let label = |climb: &[Row]| shorten(&escape(&climb[0].setting.label(1)), LONGEST_LEGEND);
    let climbs = climbs(rows).map(|(climb, colour)| (Key::Line(colour), label(climb)));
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

impl Axis<'_> {
    /// A number that lacks its label can be told from its neighbours'. Names cannot, so they stand upright.
    fn new<'a>(climbed: &'a Parameter, rows: &[Row]) -> Axis<'a> {
        let values = &climbed.values[..climbs(rows).map(|(climb, _)| climb.len()).max().unwrap_or(1)];
        let labels = Vec::from_iter(values.iter().map(|value| shorten(&escape(value), LONGEST_LABEL)));
        let stride = |room: i32| (room as usize * values.len()).div_ceil((RIGHT - LEFT) as usize);
        let level = stride(widest(&labels) + LETTER_WIDTH);
        let is_upright =
            level > 1 && values.iter().any(|value| value.len() > 8 || value.parse::<f64>().is_err());
        let stride = if is_upright { stride(FONT.1 as i32) } else { level };
        Axis { name: shorten(&climbed.name, LONGEST_LABEL), values, labels, is_upright, stride }
    }

    fn extra_height(&self) -> i32 {
        if self.is_upright { widest(&self.labels) } else { 0 }
    }

    fn spacing(&self) -> f64 {
        f64::from(RIGHT - LEFT) / self.values.len() as f64
    }

    fn x(&self, step: usize) -> f64 {
        f64::from(LEFT) + self.spacing() * (step as f64 + 0.5)
    }

    fn draw(&self, area: &Area) -> Result<()> {
        for (step, label) in self.labels.iter().enumerate().step_by(self.stride) {
            let x = self.x(step).round() as i32;
            line(area, [(x, TOP), (x, BOTTOM)], GRID)?;
            line(area, [(x, BOTTOM), (x, BOTTOM + 4)], BLACK)?;
            if self.is_upright {
                let style = anchored(HPos::Right).transform(FontTransform::Rotate270);
                area.draw_text(label, &style, (x, BOTTOM + 8))?;
            } else if x + widest([label]) / 2 <= PANEL.0 {
                area.draw_text(label, &anchored(HPos::Center), (x, BOTTOM + 15))?;
            }
        }
        let foot = ((LEFT + RIGHT) / 2, BOTTOM + self.extra_height() + 36);
        area.draw_text(&self.name, &anchored(HPos::Center), foot)?;
        line(area, [(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], BLACK)
    }
}

impl Panel {
    /// A value that failed has none, but for the CPU that it overspent.
    fn height(&self, row: &Row) -> Option<f64> {
        let is_overspent = self.limit.is_some() && row.status == Status::Overspends;
        (self.figure)(row).filter(|_| is_overspent || !row.status.is_failure())
    }

    fn bar(&self, row: &Row) -> Option<[f64; 2]> {
        self.height(row).and((self.interval)(row)).map(Into::into)
    }

    /// The ends of the scale, and its round figures.
    fn scale(&self, rows: &[Row]) -> (f64, f64, Vec<f64>) {
        let ends = rows.iter().filter_map(|row| self.bar(row)).flatten();
        let heights = rows.iter().filter_map(|row| self.height(row)).chain(ends).chain(self.limit);
        let (low, high) = heights.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        if self.limit.is_some() {
            let powers = low.floor() as i32..=high.ceil() as i32;
            let ticks = powers.clone().step_by(powers.count().div_ceil(8)).map(f64::from).collect();
            return (low.floor() - 0.2, high.ceil() + 0.2, ticks);
        }
        let room = ((high - low) / 10.0).max(0.2);
        (low - room, high + room, RangedCoordf64::from(low - room..high + room).key_points(7))
    }

    fn draw(&self, area: &Area, axis: &Axis, rows: &[Row]) -> Result<()> {
        let title = TextStyle::from((FONT.0, 18)).pos(Pos::new(HPos::Center, VPos::Center));
        area.draw_text(self.title, &title, ((LEFT + RIGHT) / 2, TOP / 2))?;
        // The failures have a band of their own below the scale, where they cannot be read as figures.
        let band = if rows.iter().any(|row| self.height(row).is_none()) { LINE_HEIGHT } else { 0 };
        let (low, high, ticks) = self.scale(rows);
        let y = |height| RangedCoordf64::from(low..high).map(&height, (BOTTOM - 3 * band / 2, TOP));
        let label = |text: &str, y| area.draw_text(text, &anchored(HPos::Right), (LEFT - 6, y));
        for tick in ticks {
            line(area, [(LEFT + 1, y(tick)), (RIGHT, y(tick))], GRID)?;
            let figure = if self.limit.is_some() { 10f64.powf(tick) } else { tick };
            label(&(rounded(figure, 3) + 0.0).to_string(), y(tick))?;
        }
        if band > 0 {
            area.draw(&Rectangle::new([(LEFT + 1, BOTTOM - band), (RIGHT, BOTTOM)], GRID.filled()))?;
            label("failed", BOTTOM - band / 2)?;
        }
        self.limit.iter().try_for_each(|&limit| line(area, [(LEFT, y(limit)), (RIGHT, y(limit))], LIMIT))?;

        let count = climbs(rows).count() as f64;
        let dodge = DODGE.min(0.7 * axis.spacing() / count);
        for (number, (climb, colour)) in (0..).zip(climbs(rows)) {
            let x = |step| (axis.x(step) + dodge * (f64::from(number) - (count - 1.0) / 2.0)).round() as i32;
            let points = Vec::from_iter(
                climb
                    .iter()
                    .enumerate()
                    .map(|(step, row)| (row, (x(step), self.height(row).map_or(BOTTOM - band / 2, y)))),
            );
            for unbroken in points.split(|(row, _)| row.status.is_failure()).filter(|points| points.len() > 1)
            {
                line(area, unbroken.iter().map(|&(_, point)| point), colour.stroke_width(2))?;
            }
            for &(row, point) in &points {
                match row.status.is_failure() {
                    true => area.draw(&Cross::new(point, 4, colour.stroke_width(2)))?,
                    false => area.draw(&Circle::new(point, 3, colour.filled()))?,
                }
                let bar = self.bar(row).map(|ends| ends.map(|end| (point.0, y(end))));
                bar.into_iter().try_for_each(|ends| line(area, ends, colour.mix(0.6)))?;
                if row.recommended {
                    area.draw(&ring(point))?;
                }
            }
        }
        Ok(())
    }
}

fn widest<'a>(labels: impl IntoIterator<Item = &'a String>) -> i32 {
    LETTER_WIDTH * labels.into_iter().map(|label| label.width() as i32).max().unwrap_or(0)
}

fn anchored(at: HPos) -> TextStyle<'static> {
    TextStyle::from(FONT).pos(Pos::new(at, VPos::Center))
}

fn line(
    area: &Area,
    points: impl IntoIterator<Item = (i32, i32)>,
    style: impl Into<ShapeStyle>,
) -> Result<()> {
    Ok(area.draw(&PathElement::new(Vec::from_iter(points), style))?)
}

fn ring(centre: (i32, i32)) -> Circle<(i32, i32), i32> {
    Circle::new(centre, 8, BLACK.stroke_width(2))
}
