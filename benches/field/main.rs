//! The cunning style beside the perfect one, on a field of opponents. docs/strength.md has the method.

mod rivals;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    process::Command,
    sync::Mutex,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use kalah::Side;

const DEPTHS: [u32; 4] = [6, 10, 14, 18];
const STYLES: [&str; 2] = ["perfect", "cunning"];

#[derive(Parser)]
struct Args {
    /// The opponents' seeds; 0 breaks the sample player's ties the same way every time
    #[arg(long, value_delimiter = ',', default_value = "0,101,102")]
    seeds: Vec<u64>,
    #[arg(long, value_delimiter = ',', default_value = "MAX,MIN")]
    sides: Vec<Side>,
    #[arg(long, default_value = "10")]
    budget: String,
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
    seed: u64,
}

/// Our margins by group and style, each distinct game once.
type Margins = BTreeMap<(String, &'static str), BTreeSet<(Vec<usize>, i32)>>;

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
    let field = field(&args.seeds)?;
    for &side in &args.sides {
        let games = Mutex::new(
            field.iter().flat_map(|opponent| STYLES.map(|style| (opponent, style))).collect::<Vec<_>>(),
        );
        let margins = Mutex::new(Margins::new());
        let work = || {
            while let Some((opponent, style)) = (|| games.lock().ok()?.pop())() {
                let game = play(opponent, style, side, &args.budget, folder.path())?;
                margins
                    .lock()
                    .expect("no panic")
                    .entry((opponent.group.clone(), style))
                    .or_default()
                    .insert(game);
            }
            anyhow::Ok(())
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..args.concurrency).map(|_| scope.spawn(work)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("no panic"))
        })?;
        report(side, &margins.into_inner()?);
    }
    Ok(())
}

fn field(seeds: &[u64]) -> Result<Vec<Opponent>> {
    let own_path = std::env::current_exe()?;
    let own_path = shlex::try_quote(own_path.to_str().context("a path that is not UTF-8")?)?;
    let mut field = Vec::new();
    for (&seed, variant) in seeds.iter().flat_map(|seed| (0..3).map(move |variant| (seed, variant))) {
        let own_seed = 3 * seed + variant;
        for depth in DEPTHS {
            let command =
                format!("env SAMPLE_DEPTH={depth} SAMPLE_SIDE={variant} SAMPLE_SEED={seed} ./sample");
            field.push(Opponent { group: format!("depth {depth:>2}"), command, seed: own_seed });
        }
        for kind in rivals::KINDS {
            field.push(Opponent {
                group: kind.into(),
                command: format!("{own_path} --rival {kind} --seeds {own_seed}"),
                seed: own_seed,
            });
        }
    }
    Ok(field)
}

fn play(
    opponent: &Opponent,
    style: &str,
    side: Side,
    budget: &str,
    folder: &Path,
) -> Result<(Vec<usize>, i32)> {
    let seed = opponent.seed.to_string();
    let ours = shlex::try_join([
        env!("CARGO_BIN_EXE_player"),
        "--style",
        style,
        "--budget",
        budget,
        "--seed",
        &seed,
    ])?;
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

fn report(side: Side, margins: &Margins) {
    println!(
        "\n| As {side}, against | Games | Perfect | Won | Games | Cunning | Won | Gain |\n|---|---|---|---|---|---|---|---|"
    );
    let groups: Vec<&str> =
        margins.keys().map(|(group, _)| group.as_str()).collect::<BTreeSet<_>>().into_iter().collect();
    let rows = groups.iter().map(|group| (*group, std::slice::from_ref(group)));
    for (name, groups) in rows.chain([("depths to 14", &groups[..3]), ("all", &groups[..])]) {
        let [perfect, cunning] =
            STYLES.map(|style| Summary::of(groups.iter().map(|&group| &margins[&(group.into(), style)])));
        let gain = (cunning.mean - perfect.mean, 1.96 * (cunning.variance + perfect.variance).sqrt());
        println!("| {name} | {perfect} | {cunning} | {:+.1} ± {:.1} |", gain.0, gain.1);
    }
}

/// Groups weigh the same, however many of their games were distinct.
struct Summary {
    games: usize,
    won: usize,
    mean: f64,
    /// Of the mean.
    variance: f64,
}

impl Summary {
    fn of<'a>(groups: impl ExactSizeIterator<Item = &'a BTreeSet<(Vec<usize>, i32)>>) -> Summary {
        let (share, mut summary) =
            (1.0 / groups.len() as f64, Summary { games: 0, won: 0, mean: 0.0, variance: 0.0 });
        for games in groups {
            let (margins, count) = (games.iter().map(|&(_, margin)| f64::from(margin)), games.len() as f64);
            let mean = margins.clone().sum::<f64>() / count;
            let squares: f64 = margins.clone().map(|margin| (margin - mean).powi(2)).sum();
            summary.games += games.len();
            summary.won += margins.filter(|&margin| margin > 0.0).count();
            summary.mean += share * mean;
            summary.variance += share * share * squares / (count * (count - 1.0).max(1.0));
        }
        summary
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} | {:+.1} | {}", self.games, self.mean, self.won)
    }
}
