//! Reads what a build or a program said as it failed: its first error, and whether the fault may be ours.

use crate::{
    player::{Command, Status},
    support::text,
};

pub(super) const SET_MARK: &str = "If the fault is the student's, set the mark.\nmark = 0";
pub(super) const INSTALL: &str = "Install what it lacks, and add --update.";
const LINES_SHOWN: usize = 6;

/// The words before and after the name of something that is not installed, and what kind of thing that is.
const MISSING: [(&str, &str, &str); 8] = [
    ("No module named '", "'", "the Python module "),
    ("error: package ", " does not exist", "the Java package "),
    ("cannot find -l", ":", "the library "),
    ("error while loading shared libraries: ", ":", "the library "),
    ("Could NOT find ", " ", "the package "),
    ("package configuration file provided by \"", "\"", "the package "),
    ("failed to get `", "`", "the crate "),
    ("no matching package named `", "`", "the crate "),
];
/// What is said of a program that may be sound with another version of a tool, or laid out in another way.
const UNSURE: [&str; 14] = [
    "unrecognized command-line option",
    "or higher is required",
    "No CMAKE_",
    "release version",
    "invalid target release",
    "UnsupportedClassVersionError",
    "NoClassDefFoundError",
    "is public, should be declared in a file named",
    "Missing parentheses in call to",
    "attempted relative import",
    "version `GLIBC",
    "neither a program for this machine",
    "requires rustc",
    "version of Cargo",
];

/// The verdict on `reason`, if what was `said` shows that the fault may be ours.
pub(super) fn ours(reason: &str, said: &str, is_sandboxed: bool) -> Option<Status> {
    let Some(name) = said.lines().find_map(|line| missing(line, said)) else {
        let remedy =
            format!("If it needs another version of a tool, install that and add --update. {SET_MARK}");
        return UNSURE.iter().any(|words| said.contains(words)).then(|| Status::held(reason, remedy));
    };
    Some(lacks(&name, reason, is_sandboxed))
}

pub(super) fn lacks(name: &str, reason: &str, is_sandboxed: bool) -> Status {
    let name = text::escape(&text::shorten(name, 80));
    let (place, step) = match is_sandboxed {
        true => ("in the sandbox", ", or show its folder with --sandbox-read,"),
        false => ("on this machine", ""),
    };
    Status::held(
        format!("needs {name}, which is missing {place}, and {reason}"),
        format!("Install {name}{step} and add --update."),
    )
}

fn missing(line: &str, said: &str) -> Option<String> {
    let between = |before, after| Some(line.split_once(before)?.1.split_once(after)?.0);
    let named =
        MISSING.iter().find_map(|&(before, after, kind)| Some(format!("{kind}{}", between(before, after)?)));
    // A header in quotes is the author's own.
    let header = between("fatal error: ", ": No such file").or(between("fatal error: '", "' file not found"));
    let header = header.filter(|header| said.contains(&format!("<{header}>")));
    named.or(header.map(|header| format!("the header {header}"))).or_else(|| missing_command(line))
}

/// As a shell, make or env reports it.
fn missing_command(line: &str) -> Option<String> {
    let (rest, complaint) = line.rsplit_once(": ")?;
    let (speaker, name) = rest.trim_start().rsplit_once(": ")?;
    let starts_commands = speaker.ends_with("env") || speaker.split('[').next() == Some("make");
    let is_missing = ["not found", "command not found", "Command not found"].contains(&complaint)
        || starts_commands && complaint == "No such file or directory";
    let name = name.trim_matches(['\'', '‘', '’']);
    (is_missing && (name.starts_with('/') || !name.contains('/'))).then(|| name.to_owned())
}

/// The first error with the lines that explain it, or else the last lines. Each is indented on a line of its own.
pub(super) fn first_error(log: &str) -> String {
    const MARKS: [&str; 6] =
        ["error:", "error[", "CMake Error", "undefined reference", "multiple definition", "No rule to make"];
    let lines = Vec::from_iter(log.lines().filter(|line| !line.trim().is_empty()));
    let is_error =
        |line: &&str| MARKS.iter().any(|mark| line.contains(mark)) || missing_command(line).is_some();
    let first = lines.iter().position(is_error).unwrap_or(lines.len().saturating_sub(LINES_SHOWN));
    let shown = |line: &&str| {
        let line = Vec::from_iter(line.split(' ').map(without_object_folder)).join(" ");
        format!("\n  {}", text::escape(&text::shorten(&line, 160)))
    };
    lines[first..].iter().take(LINES_SHOWN).map(shown).collect()
}

/// `words` with paths that start from the program's folder, since its author knows nothing of the copy.
pub(super) fn from_top(words: &str, command: &Command) -> String {
    let folder = command.folder.as_deref().map(text::escape_path);
    folder.map_or(words.to_owned(), |folder| words.replace(&format!("{folder}/"), "./"))
}

/// A linker names object files that only ever lay in a temporary folder.
fn without_object_folder(word: &str) -> &str {
    if word.contains(".o:") && word.starts_with(['/', '.']) {
        word.rsplit('/').next().unwrap_or(word)
    } else {
        word
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_installed_is_told_from_what_was_not_handed_in() {
        for (said, name) in [
            ("make[1]: clang: No such file or directory", Some("clang")),
            ("/bin/sh: 1: ghc: not found", Some("ghc")),
            ("  /usr/bin/env: ‘node’: No such file or directory", Some("node")),
            ("make: ./generate: No such file or directory", None),
            ("cc1: fatal error: bot.c: No such file or directory", None),
            ("cp: book: No such file or directory", None),
            (
                "a.c:1:10: fatal error: gmp.h: No such file or directory\n 1 | #include <gmp.h>",
                Some("the header gmp.h"),
            ),
            ("a.c:1:10: fatal error: own.h: No such file or directory\n 1 | #include \"own.h\"", None),
            ("/usr/bin/ld: cannot find -lgmp: No such file or directory", Some("the library gmp")),
        ] {
            assert_eq!(said.lines().find_map(|line| missing(line, said)).as_deref(), name, "{said}");
        }
    }
}
