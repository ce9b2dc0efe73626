//! What the words on a command line stand for.

use std::path::Path;

use anyhow::Result;
use kalah::protocol::Protocol;

use super::{
    class::{self, Class},
    gather::{self, Pieces},
    handed_in::{Build, Submission},
    layout::is_executable,
    list::{self, Defaults, Found, without_protocol},
    origin::LeftOut,
    survey::FileType,
};

#[derive(Default)]
pub(crate) struct Intake {
    pub found: Vec<Found>,
    pub left_out: Vec<LeftOut>,
}

impl Intake {
    /// `is_alone` is whether a single word names all the players.
    pub(crate) fn of(words: &[String], defaults: &Defaults, is_alone: bool) -> Result<Intake> {
        let (mut intake, mut overrides) = (Intake::default(), Vec::new());
        for word in words {
            let (prefix, name) = without_protocol(word).filter(|_| !Path::new(word).exists()).unzip();
            let (path, protocol) = (Path::new(name.unwrap_or(word)), prefix.or(defaults.protocol));
            if is_toml(path) {
                let list = list::read(path, &Defaults { protocol, build: defaults.build.clone() })?;
                intake.found.extend(list.players);
                overrides.extend(list.overrides);
            } else if let Some(class) = class_at(path, defaults.build.clone(), is_alone)? {
                intake.add(class, protocol);
            } else {
                intake.found.push(Found::Word { word: word.clone(), protocol });
            }
        }
        for change in overrides {
            change.apply(intake.found.iter_mut().filter_map(Found::submission))?;
        }
        Ok(intake)
    }

    /// As [`Intake::of`], but a folder is one player's whatever it holds.
    pub(crate) fn of_one(word: &str, defaults: &Defaults) -> Result<Intake> {
        if !Path::new(word).is_dir() {
            return Intake::of(&[word.to_owned()], defaults, true);
        }
        let mut intake = Intake::default();
        intake.add(Class::of(gather::folder(Path::new(word), defaults.build.clone())?), defaults.protocol);
        Ok(intake)
    }

    fn add(&mut self, class: Class, protocol: Option<Protocol>) {
        for mut submission in class.submissions {
            submission.program.protocol = protocol.unwrap_or_default();
            self.found.push(Found::Submission(Box::new(submission)));
        }
        self.left_out.extend(class.left_out);
    }

    /// Whether any player is one of a class, and so likely someone else's.
    pub(crate) fn has_class(&self) -> bool {
        self.found
            .iter()
            .any(|found| matches!(found, Found::Submission(submission) if submission.is_in_class))
    }
}

/// None for what a single game would take as it is.
fn class_at(path: &Path, build: Option<Build>, is_alone: bool) -> Result<Option<Class>> {
    let source =
        || -> Result<Submission> { Pieces::of_file(path).gather(path, build.clone().unwrap_or(Build::Auto)) };
    Ok(Some(match FileType::of(path) {
        _ if path.is_dir() && !path.to_str().is_some_and(list::is_builtin) => {
            class::in_folder(path, build, is_alone)?
        }
        _ if !path.is_file() || is_executable(path) => return Ok(None),
        FileType::Archive => class::in_archive(path, build)?,
        FileType::Source(_) | FileType::Jar => Class::of(source()?),
        _ => return Ok(None),
    }))
}

/// A command may end in the name of a TOML file too, but is no file itself.
fn is_toml(path: &Path) -> bool {
    let word = path.to_string_lossy().to_lowercase();
    word.ends_with(".toml") && (path.is_file() || !word.contains(' '))
}
