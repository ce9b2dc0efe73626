//! What the words on a command line stand for.

use std::path::Path;

use anyhow::Result;

use super::{
    class,
    list::{self, Found},
};

/// `build` is for the submissions that have a folder of their own.
pub(crate) fn find(word: &str, build: Option<&[String]>, is_alone: bool) -> Result<Vec<Found>> {
    let path = Path::new(word);
    if is_toml(word) {
        list::read(path, build)
    } else if path.is_dir() && !list::is_builtin(word) {
        let submissions = class::submissions_in(path, build, is_alone)?;
        Ok(submissions.into_iter().map(|submission| Found::Submission(Box::new(submission))).collect())
    } else {
        Ok(vec![Found::Word(word.to_owned())])
    }
}

/// A command may end in the name of a TOML file too, but is no file itself.
fn is_toml(word: &str) -> bool {
    word.to_lowercase().ends_with(".toml") && (Path::new(word).is_file() || !word.contains(' '))
}
