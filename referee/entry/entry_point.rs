//! Which of a submission's files is the player.

use super::{
    PLAYER,
    survey::{FileType, Language, ProjectFile},
};
use crate::support::text;

const USUAL_NAMES: [&str; 5] = [PLAYER, "main", "__main__", "kalah", "mancala"];
/// How words start in the path of what is not the player.
const SIDE_WORK: [&str; 7] = ["test", "bench", "example", "sample", "referee", "old", "backup"];
/// Comparing every main with every other would be slow for a bundled library.
const MOST_COMPARED: usize = 50;

#[derive(Debug, thiserror::Error)]
pub(crate) enum NoProgram {
    #[error("it holds no files")]
    Empty,
    #[error("it holds no Makefile, no program, and no C, C++, Java, Rust or Python with a main; only {0}")]
    NoCode(String),
    #[error("{0} was compiled for another system, and there is no source")]
    Foreign(String),
    #[error("any of {0} could be the player; add a Makefile, or name one of them `player`")]
    Ambiguous(String),
}

/// Whether something here is meant to play, so that archives beside it are data or old versions.
pub(crate) fn has_player(files: &[ProjectFile]) -> bool {
    files.iter().any(|file| {
        file.is_entry_point() && !is_side_work(file) || file.file_type.is_program() && file.name() == PLAYER
    })
}

/// Whether loose files are one program's, and not those of several authors.
pub(crate) fn is_one_program(files: &[ProjectFile]) -> bool {
    let mains = Vec::from_iter(files.iter().filter(|file| file.is_entry_point() && !is_side_work(file)));
    let is_compiled = |file: &ProjectFile| {
        [PLAYER, "a"].contains(&&*file.stem()) || mains.iter().any(|main| main.stem() == file.stem())
    };
    let is_rival = |file: &&ProjectFile| match file.file_type {
        FileType::Source(_) => file.is_entry_point() && !is_imported(file, &mains),
        file_type => file_type.is_program() && (mains.is_empty() || !is_compiled(file)),
    };
    let rivals = Vec::from_iter(files.iter().filter(|file| !is_side_work(file)).filter(is_rival));
    // Beside one with a usual name, a script or a main that takes no side is a tool.
    let is_tool = |file: &&&ProjectFile| likelihood(file) == 0 && file.file_type != FileType::Binary;
    match &Vec::from_iter(rivals.iter().filter(|file| !is_tool(file)))[..] {
        [only] if has_usual_name(only) => true,
        _ => rivals.len() == 1,
    }
}

/// The file that is most likely the player. A tie is never broken by chance, since a mark would rest on it.
pub(crate) fn best<'a>(
    files: impl Iterator<Item = &'a ProjectFile>,
) -> Result<Option<&'a ProjectFile>, NoProgram> {
    let files = Vec::from_iter(files);
    let rank = |file: &ProjectFile| {
        (
            !is_side_work(file),
            likelihood(file),
            !is_imported(file, &files),
            file.stem() == PLAYER,
            -(file.depth() as isize),
        )
    };
    let ranks = Vec::from_iter(files.iter().map(|file| rank(file)));
    let top = ranks.iter().max();
    match Vec::from_iter(
        files.iter().zip(&ranks).filter(|(_, rank)| Some(*rank) == top).map(|(file, _)| *file),
    )[..]
    {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        ref tied => Err(NoProgram::Ambiguous(listed(tied.iter().copied()))),
    }
}

pub(crate) fn likelihood(file: &ProjectFile) -> u8 {
    let reads_its_side = ["\"MIN\"", "\"MAX\"", "'MIN'", "'MAX'"].iter().any(|side| file.text.contains(side));
    2 * u8::from(has_usual_name(file)) + u8::from(reads_its_side)
}

fn has_usual_name(file: &ProjectFile) -> bool {
    USUAL_NAMES.contains(&&*file.stem().to_lowercase())
}

fn is_imported(file: &ProjectFile, mains: &[&ProjectFile]) -> bool {
    let is_user = |other: &&ProjectFile| {
        other.file_type == file.file_type && other.stem() != file.stem() && other.mentions(&file.stem())
    };
    matches!(file.file_type, FileType::Source(Language::Java | Language::Python))
        && mains.iter().take(MOST_COMPARED).any(is_user)
}

pub(crate) fn is_side_work(file: &ProjectFile) -> bool {
    let path = file.path.to_string_lossy().replace("Test", " test ").to_lowercase();
    path.split(|c: char| !c.is_alphabetic()).any(|word| SIDE_WORK.iter().any(|start| word.starts_with(start)))
}

pub(crate) fn listed<'a>(files: impl IntoIterator<Item = &'a ProjectFile>) -> String {
    let names = Vec::from_iter(files.into_iter().map(|file| text::escape_path(&file.path)));
    text::shorten(&names.join(", "), 200)
}
