//! Finds the capture rule that a class was taught.

use anyhow::{Result, bail};
use kalah::{Capture, protocol::Protocol};

use crate::{
    check::own_capture,
    game::Options,
    player::{Player, Role},
    support::{
        progress::{Progress, say},
        text,
        usage::Usage,
        work_queue,
    },
};

/// Once so many players agree and none differs, the rest are not asked.
const ENOUGH_VOTES: usize = 12;
/// A few players of the other rule have a bug. With more than one in this many, the class is split.
const ONE_IN: usize = 4;

/// The rule that the `course` programs among the entrants follow when they are not told one; none if none shows it.
pub(crate) fn capture_of_class(
    players: &[Player],
    game: &Options,
    threads: usize,
) -> Result<Option<Capture>> {
    let may_show = |player: &&Player| {
        player.role == Role::Entrant
            && player.status.is_ready()
            && player.protocol() == Some(Protocol::Course)
    };
    let asked = Vec::from_iter(players.iter().filter(may_show));
    let progress = Progress::new(asked.len() as u64, "players asked for their capture rule");
    let (mut followers, mut answers) = (Capture::BOTH.map(|rule| (rule, Vec::new())), 0);
    for batch in asked.chunks(ENOUGH_VOTES.max(threads)) {
        for (player, own) in
            batch.iter().zip(work_queue::map(batch, threads, |player| own_capture(player, game)))
        {
            let own = own?;
            let followed = followers.iter_mut().find(|(rule, _)| Some(*rule) == own);
            followed.into_iter().for_each(|(_, names)| names.push(player.name.clone()));
        }
        answers += batch.len() as u64;
        progress.set(answers);
        followers.sort_by_key(|(_, names)| names.len());
        if followers[0].1.is_empty() && followers[1].1.len() >= ENOUGH_VOTES {
            break;
        }
    }
    drop(progress);
    let [(other, few), (rule, most)] = followers;
    let listed = |names: &[String]| text::escape(&text::shorten(&names.join(", "), 200));
    let shown = few.len() + most.len();
    if ONE_IN * few.len() > shown {
        bail!(Usage::new(format!(
            "the players are split on the capture rule; name the course's with --capture {rule} or --capture {other}\n  \
             {rule}: {} ({})\n  {other}: {} ({})",
            most.len(),
            listed(&most),
            few.len(),
            listed(&few),
        )));
    }
    if shown > 0 {
        let others =
            if few.is_empty() { String::new() } else { format!(" These follow {other}: {}.", listed(&few)) };
        say(&format!(
            "Capture rule: {rule}, as {} of the {shown} that showed a rule play it.{others}",
            most.len()
        ));
    }
    Ok((shown > 0).then_some(rule))
}
