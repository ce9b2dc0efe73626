//! The four algorithms at equal depth, from the usual start.

use std::{path::Path, time::Instant};

use anyhow::{Result, ensure};
use kalah::{Algorithm, Position, Query, Settings, Solver};
use plotters::prelude::*;

const DEEPEST: u32 = 18;
const DEEPEST_MINIMAX: u32 = 10;

/// A depth, with its nodes and its milliseconds.
type Point = (u32, [f64; 2]);

pub(crate) fn run() -> Result<()> {
    let mut curves = vec![Vec::new(); Algorithm::ALL.len()];
    for depth in (2..=DEEPEST).step_by(2) {
        let mut values = Vec::new();
        print!("depth {depth:>2}:");
        for (&algorithm, curve) in Algorithm::ALL.iter().zip(&mut curves) {
            if algorithm == Algorithm::Minimax && depth > DEEPEST_MINIMAX {
                continue;
            }
            let mut settings = Settings::default();
            (settings.algorithm, settings.depth) = (algorithm, Some(depth));
            let (mut solver, began) = (Solver::new(&settings)?, Instant::now());
            let solution = solver.solve(&Position::start(6, 4)?, &Query::default());
            let milliseconds = began.elapsed().as_secs_f64() * 1e3;
            print!("  {algorithm} {} nodes {milliseconds:.1} ms", solution.nodes);
            curve.push((depth, [solution.nodes as f64, milliseconds]));
            values.push(solution.worth.value);
        }
        println!();
        ensure!(values.iter().all(|&value| value == values[0]), "the values differ: {values:?}");
    }
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("algorithms.svg");
    plot(&path, &curves)?;
    println!("plotted in {}", path.display());
    Ok(())
}

fn plot(path: &Path, curves: &[Vec<Point>]) -> Result<()> {
    const COLOURS: [RGBColor; 4] =
        [RGBColor(90, 90, 90), RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115)];
    let canvas = SVGBackend::new(path, (860, 340)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let panels = [("Nodes", 10.0..1e8), ("Milliseconds", 0.01..1e3)];
    for (column, (panel, (title, range))) in canvas.split_evenly((1, 2)).iter().zip(panels).enumerate() {
        let mut chart = ChartBuilder::on(panel);
        chart.caption(title, ("sans-serif", 18)).margin(12).x_label_area_size(36).y_label_area_size(48);
        let mut chart = chart.build_cartesian_2d(2..DEEPEST, range.log_scale())?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .x_desc("depth")
            .y_label_formatter(&|y| format!("{y:.0e}"))
            .draw()?;
        for ((algorithm, curve), colour) in Algorithm::ALL.iter().zip(curves).zip(COLOURS) {
            let line = LineSeries::new(
                curve.iter().map(|&(depth, figures)| (depth, figures[column])),
                colour.stroke_width(2),
            );
            let key = move |(x, y)| PathElement::new([(x, y), (x + 16, y)], colour.stroke_width(2));
            chart.draw_series(line)?.label(algorithm.to_string()).legend(key);
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerRight)
            .background_style(WHITE)
            .draw()?;
    }
    Ok(canvas.present()?)
}
