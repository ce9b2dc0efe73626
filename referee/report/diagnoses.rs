//! What `check` finds of the graded players. Each is checked once, and its findings are kept in the run.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU64, Ordering},
};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{grade::graded_matches, standings::Report};
use crate::{
    check::{Findings, Search, examine},
    game::record::Reason,
    support::{
        progress::{Progress, say},
        work_queue::share_out,
    },
    tournament::{GameId, Journal, JournalReader, Match, Run},
};

const FOLDER: &str = "checks";
/// The forfeits that may have a deeper cause. One for passing a limit says all there is, and is costly to repeat.
const SYMPTOMS: [Reason; 4] = [Reason::IllegalMove, Reason::BadOutput, Reason::Crash, Reason::Silence];

/// A line of `RUN/checks/*.jsonl`.
#[derive(Serialize, Deserialize)]
struct Diagnosis {
    /// The id of the player's first graded game. It changes with the player's fingerprint, with the rules, and
    /// when that game is played again.
    id: GameId,
    search: Option<Search>,
    findings: Findings,
}

#[derive(Default)]
pub(super) struct Diagnoses {
    by_id: HashMap<GameId, Diagnosis>,
    /// The last that was asked for.
    search: Option<Search>,
}

impl Diagnoses {
    /// No mark rests on them, so a report goes on without those that cannot be read.
    pub(super) fn read(run: &Run) -> Diagnoses {
        let mut all = Diagnoses::default();
        let read = JournalReader::default().read(&run.folder.join(FOLDER), "", |diagnosis: Diagnosis| {
            all.search = diagnosis.search.or(all.search);
            all.by_id.insert(diagnosis.id, diagnosis);
            Ok(())
        });
        read.unwrap_or_else(|why| say(&format!("warning: {why:#}")));
        all
    }

    /// For each of the manifest's players.
    pub(super) fn by_player(mut self, run: &Run) -> Vec<Option<Findings>> {
        let findings = |graded: &Vec<Match>| Some(self.by_id.remove(&id(run, graded)?)?.findings);
        graded_matches(run).iter().map(findings).collect()
    }
}

fn id(run: &Run, graded: &[Match]) -> Option<GameId> {
    Some(run.manifest.fixtures(graded.get(..1)?)[0][0].id)
}

/// Checks the graded programs that forfeited, or all of them if the run was ever given a `search`.
pub(crate) fn diagnose(run: &Run, report: &Report, search: Option<Search>, threads: usize) -> Result<()> {
    let known = Diagnoses::read(run);
    let search = search.or(known.search);
    let mut jobs = Vec::new();
    for (number, (player, graded)) in run.manifest.players.iter().zip(graded_matches(run)).enumerate() {
        let has_symptom =
            report.forfeits.iter().any(|row| row.player == number && SYMPTOMS.contains(&row.reason));
        let Some(id) = id(run, &graded) else { continue };
        let is_due = player.is_program() && player.status.is_ready() && (has_symptom || search.is_some());
        if is_due && known.by_id.get(&id).is_none_or(|known| known.search != search) {
            match player.ensure_startable().and_then(|()| player.ensure_unchanged()) {
                Ok(()) => jobs.push((player, id)),
                Err(why) => say(&format!("warning: a feedback page lacks its check: {why:#}")),
            }
        }
    }
    if jobs.is_empty() {
        return Ok(());
    }
    let (progress, done) = (Progress::new(jobs.len() as u64, "players checked"), AtomicU64::new(0));
    share_out(&jobs, threads, |share| {
        let mut journal = Journal::new(&run.folder.join(FOLDER), "check");
        for &(player, id) in share {
            let findings = examine(player, &run.manifest.game, search)?;
            journal.add(&Diagnosis { id, search, findings })?;
            journal.save()?;
            progress.set(done.fetch_add(1, Ordering::Relaxed) + 1);
        }
        anyhow::Ok(())
    })
}
