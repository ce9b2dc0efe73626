use super::*;
use crate::{
    rules::*,
    system::{clock::*, vector::*},
    tables::*,
};
pub fn env(n: &str, d: usize) -> usize {
    std::env::var(n).map_or(d, |v| v.parse().unwrap())
}
#[test]
#[ignore]
fn lab_solve() {
    for capture in Capture::BOTH {
        let rules = Rules::new(6, capture);
        let n = env("N", 19) as u32;
        let table = Endgame::new(rules, n).unwrap();
        table.grow(n, Level::widest(), 1, &Deadline::NEVER);
        let known = Transpositions::new(env("TT", 32) << 20).unwrap();
        known.clear();
        let board = Position::start(6, env("S", 4) as u32).unwrap().board();
        let start = Clock::Thread.now();
        let never = Deadline::NEVER;
        with_vector!(Level::widest(), v => {
            let mut s = Searcher::new(v, rules, table.lookup(), &known, &never);
            let mut need = env("G", 0) as i32;
            let mut b = Bounds::widest(board);
            while !b.is_exact() {
                let r = s.test(board, need, u64::MAX).unwrap();
                b.narrow(need, r);
                print!("{need}:{}k ", s.nodes / 1000);
                need = if r >= need { r + 2 } else { r };
            }
            let t = (Clock::Thread.now() - start).as_secs_f64();
            println!("\n{capture} {b:?} {} nodes {t:.3} s {:.0} ns", s.nodes, t * 1e9 / s.nodes as f64);
        })
    }
}
#[test]
#[ignore]
fn lab_set() {
    let n = env("N", 18) as u32;
    let tables = Capture::BOTH.map(|capture| {
        let t = Endgame::new(Rules::new(6, capture), n).unwrap();
        t.grow(n, Level::widest(), 2, &Deadline::NEVER);
        t
    });
    let start = Clock::Process.now();
    let nodes = crate::system::threads::map(
        2,
        env("ROOTS", 16),
        || Transpositions::new(32 << 20).unwrap(),
        |known, job| {
            known.clear();
            let table = &tables[job % 2];
            let mut r = fastrand::Rng::with_seed(777 + job as u64);
            let mut c = [3u8; 12];
            for _ in 0..env("EXTRA", 6) {
                c[r.usize(..12)] += 1;
            }
            let board = Board { mine: Bowls::from_counts(&c[..6]), theirs: Bowls::from_counts(&c[6..]) };
            let never = Deadline::NEVER;
            with_vector!(Level::widest(), v => {
                let mut s = Searcher::new(v, table.rules(), table.lookup(), known, &never);
                let mut need = 0;
                let mut b = Bounds::widest(board);
                while !b.is_exact() {
                    let r = s.test(board, need, u64::MAX).unwrap();
                    b.narrow(need, r);
                    need = if r >= need { r + 2 } else { r };
                }
                s.nodes as f64
            })
        },
    );
    let t = (Clock::Process.now() - start).as_secs_f64();
    println!(
        "RESULT geo {:.0}k {t:.2} s {:.0} ns",
        (nodes.iter().map(|n| n.ln()).sum::<f64>() / nodes.len() as f64).exp() / 1e3,
        t * 1e9 / nodes.iter().sum::<f64>()
    );
}
