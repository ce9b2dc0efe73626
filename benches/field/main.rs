//! The cunning style beside the perfect one, on a field of opponents. docs/cunning.md has the method.

mod rivals;
mod table;

use std::{collections::BTreeMap, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use kalah::{Side, input, support::work_queue};

const STYLES: [&str; 2] = ["perfect", "cunning"];

#[derive(Parser)]
struct Args {
    /// The opponents' seeds; 0 breaks the sample player's ties the same way every time
    #[arg(long, value_delimiter = ',', default_value = "0,101,102,103,104,105,106,107")]
    seeds: Vec<u64>,
    #[arg(long, value_delimiter = ',', default_value = "MAX,MIN", value_parser = input::name::<Side>)]
    sides: Vec<Side>,
    /// The sample player's depths
    #[arg(long, value_delimiter = ',', default_value = "6,10,14,18")]
    depths: Vec<u32>,
    #[arg(long, default_value = "10")]
    budget: String,
    /// The absolute path of the player to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_player"))]
    player: String,
    /// Games at a time
    #[arg(long, default_value_t = 2)]
    concurrency: usize,
    /// Play one game as this rival
    #[arg(long, hide = true, requires = "side")]
    rival: Option<String>,
    #[arg(hide = true)]
    side: Option<Side>,
    /// Passed by cargo
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

struct Opponent {
    group: String,
    command: String,
    /// Differs from opponent to opponent, or one unlucky draw would be repeated in every group.
    our_seed: u64,
}

/// The moves, and our margin.
type Game = (Vec<usize>, i32);
/// By group and style.
type Games = BTreeMap<(String, &'static str), Vec<Game>>;

fn main() -> Result<()> {
    let args = Args::parse();
    if let (Some(kind), Some(side)) = (&args.rival, args.side) {
        return rivals::play(kind, args.seeds[0], side);
    }
    let folder = tempfile::tempdir()?;
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/course/sampleplayer.c");
    ensure!(
        Command::new("cc").args(["-O3", "-o", "sample", source]).current_dir(&folder).status()?.success()
    );
    let field = field(&args.seeds, &args.depths)?;
    for &side in &args.sides {
        let jobs = Vec::from_iter(field.iter().flat_map(|opponent| STYLES.map(|style| (opponent, style))));
        let work = |&(opponent, style): &_| play(opponent, style, side, &args, folder.path());
        let mut games = Games::new();
        for (&(opponent, style), game) in jobs.iter().zip(work_queue::map(&jobs, args.concurrency, work)) {
            games.entry((opponent.group.clone(), style)).or_default().push(game?);
        }
        table::print(side, &games);
    }
    Ok(())
}

fn field(seeds: &[u64], depths: &[u32]) -> Result<Vec<Opponent>> {
    let own_path = std::env::current_exe()?;
    let own_path = shlex::try_quote(own_path.to_str().context("a path that is not UTF-8")?)?;
    let mut field = Vec::new();
    for (&seed, variant) in seeds.iter().flat_map(|seed| (0..3).map(move |variant| (seed, variant))) {
        let number = 3 * seed + variant;
        let samples = depths.iter().map(|depth| {
            let command =
                format!("env SAMPLE_DEPTH={depth} SAMPLE_SIDE={variant} SAMPLE_SEED={seed} ./sample");
            (format!("depth {depth:>2}"), command)
        });
        let rivals = rivals::KINDS
            .map(|kind| (kind.to_owned(), format!("{own_path} --rival {kind} --seeds {number}")));
        let opponents = samples.chain(rivals).zip(100 * number..);
        field.extend(opponents.map(|((group, command), our_seed)| Opponent { group, command, our_seed }));
    }
    Ok(field)
}

fn play(
    opponent: &Opponent,
    style: &str,
    side: Side,
    Args { budget, player, .. }: &Args,
    folder: &Path,
) -> Result<Game> {
    let seed = opponent.our_seed.to_string();
    let ours = shlex::try_join([player.as_str(), "--style", style, "--budget", budget, "--seed", &seed])?;
    let mut players = [&ours, &opponent.command];
    players.rotate_left(side.index());
    let output = Command::new(env!("CARGO_BIN_EXE_referee"))
        .args(players)
        .arg("--json")
        .current_dir(folder)
        .output()?;
    let game: serde_json::Value =
        serde_json::from_slice(&output.stdout).context("the referee gave no result")?;
    ensure!(
        game["reason"] == "score" && game["cpu"][side.to_string()].as_f64() <= Some(budget.parse()?),
        "a forfeit: {game}"
    );
    let kalahs: [i32; 2] = serde_json::from_value(game["kalahs"].clone())?;
    Ok((serde_json::from_value(game["moves"].clone())?, kalahs[side.index()] - kalahs[side.other().index()]))
}
