//! `referee MIN_PLAYER MAX_PLAYER`.

use std::{fs::File, io, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, bail};
use kalah::Side;
use serde::Serialize;

use super::options::GameArgs;
use crate::{
    game::{
        Game, History,
        record::{Pair, Reason, Record, Winner},
    },
    player::{Agent, Player},
    process::Meter,
    support::{text, usage::Usage},
    terminal,
};

#[derive(clap::Parser)]
pub(crate) struct Args {
    /// Moves first: human, perfect, level:1 to level:10, depth:1 to depth:12, random, a file, or a command in quotes;
    /// board:, manchester: or kgp: before a program names its protocol
    #[arg(value_name = "MIN_PLAYER", required = true)]
    min: Option<String>,
    /// Moves second
    #[arg(value_name = "MAX_PLAYER", required = true)]
    max: Option<String>,
    #[command(flatten)]
    game: GameArgs,
    /// Print nothing but the result, as one line of JSON
    #[arg(long)]
    json: bool,
    /// Write the game to this file, for `referee review`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let parse = |word: &Option<String>| Player::parse(word.as_deref().unwrap_or_default()).map(Arc::new);
    let players = [parse(&args.min)?, parse(&args.max)?];
    let options = args.game.options(players.iter().map(Arc::as_ref), false)?;
    args.record.as_ref().map(ensure_writable).transpose()?;

    let mut game = Game::new(&options, players.clone())?;
    game.start()?;
    if let Some(verdict) = game.history.verdict() {
        bail!(Usage::new(verdict.words()));
    }
    let record = if players.iter().any(|player| player.agent == Agent::Human) {
        terminal::play(game)?
    } else if args.json {
        game.play_out(&Arc::default(), |_| {})?
    } else {
        let [min, max] = players.map(|player| text::escape(&player.name));
        text::print_line(format!("MIN: {min}\nMAX: {max}\n\n{}\n", game.history.start().diagram()))?;
        game.play_out(&Arc::default(), comment)?
    };
    // Neither is lost because the other fails.
    let saved = args.record.map(|path| record.save(&path)).transpose();
    text::print_line(if args.json { json_line(&record)? } else { summary(&record)? })?;
    saved.map(drop)
}

/// Finds a wrong path before the game is played, and leaves the file as it was.
fn ensure_writable(path: &PathBuf) -> Result<()> {
    Record::ensure_replaceable(path)?;
    let tried: io::Result<File> = match path.metadata() {
        Ok(found) if found.is_file() || found.is_dir() => File::options().append(true).open(path),
        Ok(_) => return Ok(()),
        Err(_) => tempfile::tempfile_in(PathBuf::from(".").join(path.parent().unwrap_or(path))),
    };
    tried.map(drop).with_context(|| Usage::new(format!("cannot write {}", text::escape_path(path))))
}

/// Shows the last move. A failure to print shows when the result is printed.
fn comment(history: &History) {
    let Some(ply) = history.standing().last() else { return };
    let (words, cpu) = (terminal::narrate(history, |side| side.to_string()), ply.cpu.as_secs_f64());
    let _ = text::print_line(format!("{words} ({cpu:.3} s)\n{}\n", ply.after.diagram()));
}

fn kalahs(record: &Record) -> Result<[u32; 2]> {
    let end = record.end()?;
    Ok(Side::BOTH.map(|side| end.kalah(side)))
}

/// What `--json` prints. After a swap the sides are those at the end.
#[derive(Serialize)]
struct Outcome<'a> {
    winner: Option<Winner>,
    reason: Option<Reason>,
    detail: String,
    kalahs: [u32; 2],
    moves: &'a [usize],
    pie: bool,
    swapped: bool,
    cpu: Pair<f64>,
    meter: Pair<Option<Meter>>,
    unmetered: Pair<bool>,
    random_moves: Pair<&'a [usize]>,
}

fn json_line(record: &Record) -> Result<String> {
    let verdict = record.verdict.as_ref();
    Ok(serde_json::to_string(&Outcome {
        winner: verdict.map(|verdict| verdict.winner),
        reason: verdict.map(|verdict| verdict.reason),
        detail: verdict.map_or("the game was left unfinished".to_owned(), |verdict| verdict.words()),
        kalahs: kalahs(record)?,
        moves: &record.moves,
        pie: record.pie,
        swapped: record.swapped,
        cpu: record.cpu,
        meter: Pair::from_fn(|side| record.players[side].meter),
        unmetered: Pair::from_fn(|side| record.players[side].unmetered),
        random_moves: Pair::from_fn(|side| &record.players[side].random_moves[..]),
    })?)
}

fn summary(record: &Record) -> Result<String> {
    let name = |side: Side| format!("{side} ({})", text::escape(&record.players[side].name));
    let outcome = match record.verdict.as_ref().map(|verdict| (verdict, verdict.winner.side())) {
        None => "The game was left unfinished".to_owned(),
        Some((_, None)) => format!("Draw between {} and {}", name(Side::Min), name(Side::Max)),
        Some((verdict, Some(winner))) if verdict.reason == Reason::Score => {
            format!("Winner: {}", name(winner))
        }
        Some((verdict, Some(winner))) => {
            format!("{}\n\nWinner: {}, by forfeit ({})", verdict.words(), name(winner), verdict.reason)
        }
    };
    let ([min, max], cpu) = (kalahs(record)?, record.cpu);
    let mut notes = String::new();
    for (side, player) in Side::BOTH.map(|side| (side, &record.players[side])) {
        if player.unmetered {
            notes += &format!("\n{side} ran children that the meter could not count in full.");
        }
        if !player.random_moves.is_empty() {
            let moves = text::spaced(&player.random_moves);
            notes += &format!("\n{side} yielded with no move, so these were drawn by lot: move {moves}.");
        }
    }
    Ok(format!(
        "{outcome}\nKalahs: MIN {min}, MAX {max}\nCPU:    MIN {:.3} s, MAX {:.3} s{notes}",
        cpu.min, cpu.max
    ))
}
