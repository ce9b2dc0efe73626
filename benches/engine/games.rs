//! What a perfect game costs with the book, and that it is perfect.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use kalah::{Capture, Position, Query, Settings, Side, Solver};
use serde_json::Value;

use crate::{
    measure::{spread, timed},
    peers::Irving,
};

const GAMES: usize = 200;

pub(crate) fn run(irving: Option<Irving>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/course/sampleplayer.c");
    timed(Command::new("cc").args(["-O3", "-o", "sample", source]).current_dir(&folder), "")?;
    let ours = shlex::try_join([env!("CARGO_BIN_EXE_player"), "--style", "perfect"])?;
    let (mut costs, mut lost) = (Vec::new(), 0);
    for capture in Capture::BOTH {
        let mut settings = Settings::default();
        (settings.capture, settings.book) = (capture, false);
        let mut judge = Solver::new(&settings)?;
        for seed in 1..=GAMES / 2 {
            let side = Side::BOTH[seed % 2];
            let sample = format!("env SAMPLE_DEPTH={} SAMPLE_SEED={seed} ./sample", 6 + seed / 4 % 9);
            let mut players = [ours.as_str(), if seed % 4 < 2 { &sample } else { "random" }];
            players.rotate_left(side.index());
            let mut referee = Command::new(env!("CARGO_BIN_EXE_referee"));
            referee
                .args(players)
                .args(format!("--json --budget 3 --capture {capture} --seed {seed}").split(' '));
            let game: Value = serde_json::from_str(&timed(referee.current_dir(&folder), "")?.stdout)?;
            ensure!(game["reason"] == "score", "a forfeit: {game}");
            costs.push(game["cpu"][side.to_string()].as_f64().context("no CPU figure")?);
            lost += stones_lost(
                &mut judge,
                capture,
                side,
                &serde_json::from_value::<Vec<usize>>(game["moves"].clone())?,
            )?;
        }
    }
    let [_, median, most] = spread(costs);
    let against = irving.map_or(String::new(), |irving| {
        format!(", 1/{:.0} of girving/kalah's time for 6,4", irving.seconds / median)
    });
    println!(
        "{GAMES} games at --budget 3: {lost} stones lost; CPU at most {most:.3} s, median {median:.3} s{against}"
    );
    Ok(())
}

fn stones_lost(judge: &mut Solver, capture: Capture, side: Side, moves: &[usize]) -> Result<i32> {
    let mut value = |position: &Position| {
        let value = judge.solve(position, &Query::default()).worth.value;
        if position.mover() == side { value } else { -value }
    };
    let (mut position, mut lost) = (Position::start(6, 4)?, 0);
    for &bowl in moves {
        let next = position.play(bowl, capture)?;
        if position.mover() == side {
            lost += value(&position) - value(&next);
        }
        position = next;
    }
    Ok(lost)
}
