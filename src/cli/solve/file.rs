//! `player solve --file`: any number of positions, a batch at a time, with their answers in the order of the lines.

use std::{
    io::{self, BufReader, Write},
    path::Path,
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use indicatif::HumanCount;
use kalah::{
    Position, Solver, input,
    support::{encoding, usage::Usage},
};

use super::{
    Args,
    answer::{failure, printed},
    journal::{Earlier, Journal},
    progress::Status,
};
use crate::cli::{
    options::starting_error,
    streams::{lines, note},
};

/// The tables are sized for a batch, and its answers may have to wait in memory.
const BATCH: usize = 1 << 15;
const MOST_NAMED_LINES: u64 = 100;

/// A line that holds something: its number, and its position or why it has none.
pub(super) type Row = (u64, Result<Position, String>);

/// The rows of a file as people and spreadsheets write it; `-` is stdin.
pub(super) fn rows(path: &Path) -> Result<impl Iterator<Item = Result<Row>>> {
    let unread = move || Usage::new(format!("cannot read {path:?}"));
    let text = BufReader::new(DecodeReaderBytes::new(encoding::open(path).with_context(unread)?));
    let row = |number, line: &str| {
        let row = encoding::row(line)?;
        let is_words = row.trim_start_matches(['"', ' ']).starts_with(char::is_alphabetic);
        let advice = if is_words { " (a title or header must begin with #)" } else { "" };
        Some((number, input::position(row).map_err(|error| format!("line {number}{advice}: {error}"))))
    };
    Ok((1..).zip(lines(text)).filter_map(move |(number, line)| {
        line.map(|line| row(number, &line)).with_context(unread).transpose()
    }))
}

pub(super) fn solve_all(
    args: &Args,
    path: &Path,
    mut rows: impl Iterator<Item = Result<Row>>,
    solver: Solver,
) -> Result<()> {
    let open =
        |path: &Path| Journal::open(path, args).with_context(|| Usage::new(format!("checkpoint {path:?}")));
    let (journal, earlier) = args.checkpoint.as_deref().map(open).transpose()?.unzip();
    // A pipe cannot be read twice.
    let total = (path != "-" && path.is_file()).then(|| self::rows(path).map(Iterator::count)).transpose()?;
    let status = Status::new(args.interval);
    let mut run = Run { args, path, solver, journal, earlier, status, total, done: 0, bad: 0 };
    loop {
        let batch = rows.by_ref().take(BATCH).collect::<Result<Vec<Row>>>()?;
        if batch.is_empty() {
            break;
        }
        run.solve(&batch)?;
    }
    run.status.clear();
    ensure!(run.done > 0, Usage::new(format!("{path:?} holds no position")));
    ensure!(
        run.bad == 0,
        Usage::new(format!("{path:?}: lines without a position: {} of {}", run.bad, run.done))
    );
    Ok(())
}

struct Run<'a> {
    args: &'a Args,
    path: &'a Path,
    solver: Solver,
    journal: Option<Journal>,
    earlier: Option<Earlier>,
    status: Status,
    total: Option<usize>,
    /// The rows of earlier batches.
    done: usize,
    bad: u64,
}

impl Run<'_> {
    fn solve(&mut self, batch: &[Row]) -> Result<()> {
        let mut output = self.without_solving(batch);
        output.flush()?;
        let open = batch.iter().enumerate().skip(output.next).filter(|&(at, _)| output.answers[at].is_none());
        let (places, positions): (Vec<usize>, Vec<Position>) =
            open.filter_map(|(at, (_, position))| Some((at, *position.as_ref().ok()?))).unzip();
        if let Some(first) = positions.first() {
            self.solver.prepare(first.bowls(), self.args.engine.budget).map_err(starting_error)?;
        }
        let (output, before) = (Mutex::new((output, 0)), self.done + batch.len() - positions.len());
        let Run { args, solver, journal, status, total, .. } = self;
        solver.solve_many(&positions, &args.query(), |index, solution| {
            let (at, position) = (places[index], positions[index]);
            let entry = (batch[at].0, position, printed(args, &position, &solution)?);
            journal.iter().try_for_each(|journal| journal.add(&entry))?;
            let (output, solved) = &mut *output.lock().unwrap_or_else(PoisonError::into_inner);
            (output.answers[at], *solved) = (Some(entry.2), *solved + 1);
            status.show(|| {
                let of = total.map(|total| format!(" of {}", HumanCount(total as u64))).unwrap_or_default();
                format!("{}{of} positions", HumanCount((before + *solved) as u64))
            });
            status.aside(|| output.flush())
        })?;
        self.done += batch.len();
        Ok(())
    }

    /// Names the bad lines, and takes the answers that the checkpoint has.
    fn without_solving(&mut self, batch: &[Row]) -> Output {
        let mut answers = vec![None; batch.len()];
        for (answer, why) in
            answers.iter_mut().zip(batch).filter_map(|(it, (_, row))| Some((it, row.as_ref().err()?)))
        {
            self.bad += 1;
            if self.bad <= MOST_NAMED_LINES {
                self.status.aside(|| note(format_args!("player: {:?}, {why}", self.path)));
            }
            *answer = Some(if self.args.json { failure(why) } else { String::new() });
        }
        let last = batch.last().map_or(0, |row| row.0);
        for (number, position, answer) in self.earlier.iter_mut().flat_map(|earlier| earlier.up_to(last)) {
            let at = batch.binary_search_by_key(&number, |row| row.0);
            if let Some(at) = at.ok().filter(|&at| batch[at].1 == Ok(position)) {
                answers[at] = Some(answer);
            }
        }
        Output { answers, next: 0 }
    }
}

/// The answers of one batch.
struct Output {
    answers: Vec<Option<String>>,
    /// The first that is not printed.
    next: usize,
}

impl Output {
    /// Prints those that wait for no other.
    fn flush(&mut self) -> Result<()> {
        while let Some(answer) = self.answers.get_mut(self.next).and_then(Option::take) {
            self.next += 1;
            if !answer.is_empty() {
                io::stdout().write_all((answer + "\n").as_bytes())?;
            }
        }
        Ok(())
    }
}
