//! That no game of 6,5 or 6,6 ends below its value, on either side and under either rule.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use kalah::{Capture, Position, Query, Settings, Side, Solver};

use crate::{measure::children_cpu, peers};

/// The stones a bowl, and the published value of that start.
const STARTS: [(Capture, u32, i32); 4] =
    [(Capture::Empty, 5, 12), (Capture::Opposite, 5, 10), (Capture::Empty, 6, 2), (Capture::Opposite, 6, 4)];
/// A tenth of the course's, so that what holds here has time to spare there.
const BUDGET: f64 = 12.0;
const SEED: u64 = 1;
const HARD_GAMES: usize = 3;
/// What the hardest opponent spends on finding out how hard a move is.
const TRIAL: Duration = Duration::from_millis(50);

pub(crate) fn run() -> Result<()> {
    let (baseline, mut below) = (peers::baseline()?, 0);
    for (capture, stones, value) in STARTS {
        let mut settings = Settings::default();
        (settings.capture, settings.threads) = (capture, 1);
        let mut solver = Solver::new(&settings)?;
        for (side, floor) in [(Side::Min, value), (Side::Max, -value)] {
            let start = Position::start(6, stones)?;
            let mut results = Vec::new();
            let mut random = fastrand::Rng::with_seed(SEED);
            let any = |position: &Position| random.choice(position.legal_moves()).context("no move");
            results.push(("random", game(start, capture, side, any)?));
            for _ in 0..HARD_GAMES {
                let hardest =
                    |position: &Position| hardest(&mut solver, position, capture, floor, &mut random);
                results.push(("hardest", game(start, capture, side, hardest)?));
            }
            if let Some(program) = &baseline {
                let mut rival = Program::start(program, capture)?;
                results.push(("baseline", game(start, capture, side, |position| rival.choose(position))?));
                rival.end()?;
            }
            below += results.iter().filter(|(_, (margin, _))| *margin < floor).count();
            let rows = Vec::from_iter(
                results.iter().map(|(name, (margin, cpu))| format!("{name} {margin:+} in {cpu:.1} s")),
            );
            println!("6,{stones} {capture} as {side}, worth {floor:+}: {}", rows.join(", "));
        }
    }
    ensure!(below == 0, "{below} games ended below the value");
    Ok(())
}

/// Our margin and CPU.
fn game(
    mut position: Position,
    capture: Capture,
    side: Side,
    mut opponent: impl FnMut(&Position) -> Result<usize>,
) -> Result<(i32, f64)> {
    let mut ours = Program::start(Path::new(env!("CARGO_BIN_EXE_player")), capture)?;
    while !position.is_over() {
        let bowl = if position.mover() == side { ours.choose(&position)? } else { opponent(&position)? };
        position = position.play(bowl, capture)?;
    }
    let cpu = ours.end()?;
    ensure!(cpu <= BUDGET, "a game took {cpu} s");
    Ok((position.margin(side), cpu))
}

/// The move after which our floor takes most nodes to prove. Of those that outlast the trial, one that seems to leave
/// us nearly the least to spare.
fn hardest(
    solver: &mut Solver,
    position: &Position,
    capture: Capture,
    floor: i32,
    random: &mut fastrand::Rng,
) -> Result<usize> {
    let mut query = Query::default();
    (query.outcome, query.budget) = (true, Some(TRIAL));
    let mut costs = Vec::new();
    for bowl in position.legal_moves() {
        // With the floor handed to the other side, keeping it is the same as not losing.
        let after = position.play(bowl, capture)?;
        let mut counts = after.counts();
        counts[if (position.mover() == Side::Min) == (floor > 0) { 6 } else { 13 }] += floor.unsigned_abs();
        let solution = solver.solve(&Position::new(&counts, after.mover())?, &query);
        let for_mover = solution.worth.value * if after.mover() == position.mover() { 1 } else { -1 };
        costs.push(match solution.worth.outcome() {
            Some(_) => (false, solution.nodes as i64, bowl),
            None => (true, i64::from(for_mover + random.i32(0..=2)), bowl),
        });
    }
    costs.into_iter().max().map(|(_, _, bowl)| bowl).context("no move")
}

struct Program(Child);

impl Program {
    fn start(program: &Path, capture: Capture) -> Result<Program> {
        let mut command = Command::new(program);
        command
            .env_clear()
            .args(format!("--protocol board --capture {capture} --budget {BUDGET}").split(' '));
        Ok(Program(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?))
    }

    fn choose(&mut self, position: &Position) -> Result<usize> {
        writeln!(self.0.stdin.as_mut().context("no stdin")?, "{position}")?;
        let answer = BufReader::new(self.0.stdout.as_mut().context("no stdout")?).lines().next();
        Ok(answer.context("no answer")??.parse()?)
    }

    /// Its CPU seconds.
    fn end(mut self) -> Result<f64> {
        let before = children_cpu()?;
        ensure!(self.0.wait()?.success(), "a player failed");
        Ok(children_cpu()? - before)
    }
}
