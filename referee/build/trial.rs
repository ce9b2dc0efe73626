//! Takes one entry from its copy to its player.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    candidates::Candidates,
    choice::{self, Choice},
    course::Course,
    diagnosis::SET_MARK,
    folder::BuildFolder,
    probe::Probe,
    python::Python,
    recipe::{Form, Recipe},
    tidy,
};
use crate::{
    entry::{
        Build, Entry, PLAYER, default_command,
        survey::{FileType, ProjectFile, survey},
    },
    player::{Command, Status},
    support::text,
};

/// The command that the user gave for an entry, if that is not the usual one.
pub(super) fn given_command(entry: &Entry) -> Option<&Vec<String>> {
    entry.player.command().map(|command| &command.argv).filter(|argv| **argv != default_command())
}

/// The name that an entry's folder would have as a Python package.
pub(super) fn package_name(folder: &Path) -> &str {
    let name = folder.file_name().and_then(|name| name.to_str());
    name.filter(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_')).unwrap_or("entry")
}

pub(super) fn build(
    entry: &Entry,
    folder: &mut BuildFolder,
    course: &Course,
    probe: &mut Probe,
) -> Result<Choice> {
    let (copy, is_auto) = (folder.path.clone(), entry.build == Some(Build::Auto));
    let command = if let Some(Build::Command(command)) = &entry.build { &command[..] } else { &[] };
    let mut files = survey(&copy);
    if is_auto || entry.unpacked.is_some() {
        tidy::repair(&copy, &files)?;
    }
    // A command such as `chmod +x player` or `cc -o player *.c` never asks what is up to date.
    if is_auto
        || command.first().is_some_and(|tool| tool.contains('/'))
        || command.iter().any(|it| it.contains("make"))
    {
        tidy::remove_stale(&copy, &mut files)?;
    }
    let given = course.given(&copy, &files);
    let original = entry.player.command().and_then(|command| command.folder.as_deref());
    let python = Python::of(&files, package_name(original.unwrap_or(&copy)));
    let named = given_command(entry);
    let mut recipes = match (is_auto, command) {
        (true, _) => {
            python.name_top_folder(&copy)?;
            let wants_player = named.is_some_and(|named| named.starts_with(&default_command()));
            Candidates::of(&copy, &files, &python).build(folder, wants_player)?
        }
        (false, []) => Vec::new(),
        (false, command) => Candidates::of(&copy, &files, &python).after(folder, command)?,
    };
    if let Some(status) = folder.out_of_time() {
        return Ok((None, status));
    }
    let is_unbuilt = |recipe: &&Recipe| !recipe.status.is_ready() && recipe.form == Form::Native;
    if let Some(named) = named {
        let is_meant = |recipe: &&Recipe| recipe.commands.contains(named);
        let broken = recipes
            .iter()
            .filter(is_unbuilt)
            .find(|it| is_meant(it) || recipes.iter().all(|it| !it.status.is_ready()));
        return broken.map_or_else(|| as_given(probe), |broken| Ok((None, broken.status.clone())));
    }
    if recipes.is_empty() && !is_auto {
        // A script may start any of the code beside it.
        let is_binary =
            files.iter().any(|file| file.path == Path::new(PLAYER) && file.file_type == FileType::Binary);
        let mut player = Recipe::new(Path::new(PLAYER), Form::Prebuilt, Vec::new());
        player
            .parts
            .extend(files.iter().filter(|it| !is_binary && it.file_type.is_code()).map(|it| it.path.clone()));
        return if given.covers(&player) { Ok((None, only_starter(&[player]))) } else { as_given(probe) };
    }
    // What does not build is reported as such, whoever wrote it.
    let starters =
        Vec::from_iter(recipes.extract_if(.., |recipe| recipe.status.is_ready() && given.covers(recipe)));
    let has_own = recipes
        .iter()
        .any(|recipe| recipe.reads_input || recipe.form == Form::Launcher || !recipe.script.is_empty());
    match &recipes[..] {
        _ if !starters.is_empty() && !has_own => Ok((None, only_starter(&starters))),
        [] => Ok((None, nothing_to_run(&copy, &files))),
        [only] if !is_auto && only.commands == [default_command()] => as_given(probe),
        [only] => choice::only(only, probe),
        _ => choice::among(recipes, probe),
    }
}

/// A command that we did not choose is asked only if it runs Python or Java, whose libraries may be missing.
pub(super) fn as_given(probe: &mut Probe) -> Result<Choice> {
    let Command { argv, .. } = probe.command;
    let is_script = |file: &PathBuf| !file.is_symlink() && FileType::by_first_bytes(file) == FileType::Script;
    let script = probe.command.executable().ok().filter(is_script).and_then(|file| fs::read(file).ok());
    let text = argv.join(" ") + &String::from_utf8_lossy(&script.unwrap_or_default());
    let form =
        if text.contains("python") || text.contains("java") { Form::Interpreted } else { Form::Native };
    choice::only(&Recipe::new(Path::new(""), form, vec![argv.clone()]), probe)
}

fn only_starter(starters: &[Recipe]) -> Status {
    let names = text::shorten(&Vec::from_iter(starters.iter().map(Recipe::label)).join(", "), 200);
    let remedy = "If it has a player of its own, give its command; otherwise set the mark.\nmark = 0\n# command = \"COMMAND\"";
    Status::held(format!("has no program but the starter's, unchanged: {names}"), remedy)
}

fn nothing_to_run(folder: &Path, files: &[ProjectFile]) -> Status {
    if fs::read_dir(folder).is_ok_and(|mut all| all.next().is_none()) {
        return Status::failed("was not built: it holds no files");
    }
    let names = Vec::from_iter(files.iter().take(100).map(|file| text::escape_path(&file.path))).join(", ");
    let names =
        if files.is_empty() { "links and hidden files".to_owned() } else { text::shorten(&names, 200) };
    let remedy = format!("If students write only a module, add the course's main with --overlay. {SET_MARK}");
    Status::held(
        format!("has no program, and no C, C++, Java, Rust or Python with a main; only {names}"),
        remedy,
    )
}
