//! Who takes part.

mod candidate;
mod listing;
mod names;

use anyhow::Result;
pub(crate) use candidate::{Candidate, program};

use super::manifest::Role;
use crate::{
    seat::Kind,
    submission::{Defaults, Found, Intake, LeftOut},
};

#[derive(Default)]
pub(crate) struct Roster {
    pub candidates: Vec<Candidate>,
    pub left_out: Vec<LeftOut>,
    /// Whether any came from a folder of players, and so are likely other people's.
    pub has_class: bool,
}

pub(crate) fn panel(role: Role) -> [Candidate; 6] {
    super::panel::members(role).map(Candidate::ready)
}

impl Roster {
    /// Adds the players that `words` stand for. The default protocol is for entrants only.
    pub(crate) fn enter(&mut self, words: &[String], role: Role, defaults: &Defaults) -> Result<()> {
        let first = self.candidates.len();
        if role == Role::Entrant {
            self.admit(Intake::of(words, defaults, words.len() == 1)?)?;
        } else {
            let defaults = Defaults { build: defaults.build.clone(), protocol: None };
            for word in words {
                match word.as_str() {
                    "panel" => self.candidates.extend(panel(role)),
                    _ => self.admit(Intake::of(std::slice::from_ref(word), &defaults, false)?)?,
                }
            }
        }
        self.candidates[first..].iter_mut().for_each(|candidate| candidate.player.role = role);
        names::make_distinct(&mut self.candidates);
        Ok(())
    }

    fn admit(&mut self, intake: Intake) -> Result<()> {
        self.has_class |= intake.has_class();
        let first = self.left_out.len();
        self.left_out.extend(intake.left_out);
        for found in intake.found {
            self.candidates.push(match found {
                Found::Word { word, protocol } => Candidate::from_word(&word)?.speaking(protocol),
                Found::Builtin { name, opponent } => Candidate::new(name, Kind::Builtin(opponent), None),
                Found::Submission(submission) if submission.lacks_program() => {
                    let reason = "has no `player` (see --build)".to_owned();
                    self.left_out.push(LeftOut { name: submission.label(), reason });
                    continue;
                }
                Found::Submission(submission) => Candidate::handed_in(*submission),
            });
        }
        self.left_out[first..].iter().for_each(LeftOut::warn);
        Ok(())
    }

    /// Each entry's build and command, or why it cannot play.
    pub(crate) fn listing(&self) -> String {
        listing::of(&self.candidates, &self.left_out)
    }
}
