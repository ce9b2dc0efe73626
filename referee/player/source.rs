//! A digest of a program's source that white space, comments and the names of its files do not change.

use std::path::{Path, PathBuf};

use super::{Command, Private, fingerprint, tree};
use crate::{process::FileKind, support::encoding};

const MOST_MIB: u64 = 16;

/// How a language writes comments and the literals that hide them.
struct Syntax {
    extensions: &'static str,
    line_comment: &'static str,
    block_comments: &'static [(&'static str, &'static str)],
    quotes: &'static str,
}

const SYNTAXES: [Syntax; 3] = [
    Syntax {
        extensions: "c h cc cpp cxx c++ hh hpp hxx java rs go js mjs ts cs kt scala swift",
        line_comment: "//",
        block_comments: &[("/*", "*/")],
        quotes: "\"'",
    },
    Syntax { extensions: "hs", line_comment: "--", block_comments: &[("{-", "-}")], quotes: "\"" },
    Syntax {
        extensions: "py rb jl",
        line_comment: "#",
        // A string of many lines is nearly always documentation.
        block_comments: &[("\"\"\"", "\"\"\""), ("'''", "'''")],
        quotes: "\"'",
    },
];

/// Of its own folder, or else of the files that its command names.
pub(crate) fn of_program(command: &Command) -> Option<String> {
    let folder = command.folder.as_deref().unwrap_or(Path::new("."));
    match command.private {
        Private::Folder => digest(folder),
        _ => digest_of(command.possible_paths().map(|path| folder.join(path))),
    }
}

/// Of the source files in a folder, or of one file. None if there is no source, or it cannot be read.
pub(crate) fn digest(path: &Path) -> Option<String> {
    let files = tree::list(path).ok()?;
    let files = files.iter().filter(|(_, kind)| matches!(kind, FileKind::File { .. }));
    digest_of(files.map(|(path, _)| path.clone()))
}

/// As [`digest`], of those of these files that are source.
fn digest_of(paths: impl IntoIterator<Item = PathBuf>) -> Option<String> {
    let mut texts = Vec::new();
    for path in paths {
        if let Some(syntax) = Syntax::of(&path) {
            texts.push(syntax.strip(&encoding::read(&path, MOST_MIB).ok()?));
        }
    }
    texts.retain(|text| !text.is_empty());
    texts.sort();
    (!texts.is_empty()).then(|| format!("{:016x}", fingerprint::digest(texts)))
}

impl Syntax {
    /// None also for a hidden file, such as those that macOS adds to an archive.
    fn of(path: &Path) -> Option<&'static Syntax> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let (_, extension) = name.rsplit_once('.').filter(|_| !name.starts_with('.'))?;
        SYNTAXES.iter().find(|syntax| syntax.extensions.split(' ').any(|known| known == extension))
    }

    fn strip(&self, mut text: &str) -> String {
        let mut kept = String::new();
        while let Some(first) = text.chars().next() {
            let mut comments = self.block_comments.iter().copied().chain([(self.line_comment, "\n")]);
            if let Some((open, close)) = comments.find(|(open, _)| text.starts_with(open)) {
                text = text[open.len()..].split_once(close).map_or("", |(_, rest)| rest);
                continue;
            }
            // An escaped character opens nothing.
            let plain = text.chars().take(1 + usize::from(first == '\\')).map(char::len_utf8).sum();
            let (token, rest) = text.split_at(self.literal_length(text).unwrap_or(plain));
            kept.extend(token.chars().filter(|c| !c.is_whitespace()));
            text = rest;
        }
        kept
    }

    /// Of the literal at the start of `text`. A quote that its line does not close, as in Rust's `&'a`, opens none.
    fn literal_length(&self, text: &str) -> Option<usize> {
        let quote = self.quotes.chars().find(|&quote| text.starts_with(quote))?;
        let mut rest = text.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
        loop {
            match rest.next()? {
                (_, '\\') => drop(rest.next()),
                (at, c) if c == quote => return Some(at + 1),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(files: &[(&str, &[u8])]) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        digest(folder.path())
    }

    #[test]
    fn comments_and_white_space_go_and_literals_stay() {
        for (file, text, kept) in [
            ("a.c", "int x; // it's \"one\n/* two\n*/ x = a / b;", "intx;x=a/b;"),
            ("a.C", "puts(\"// \\\" /*\"); c = '\"'; // \"", "puts(\"//\\\"/*\");c='\"';"),
            ("a.rs", "fn f(x: &'static str) // one\n{} /* open", "fnf(x:&'staticstr){}"),
            ("a.py", "'''It's\n# text'''\nx = a // 2 + '#' # one", "x=a//2+'#'"),
            ("a.hs", "f x' = x' -- one\n{- two -} + 1", "fx'=x'+1"),
        ] {
            assert_eq!(Syntax::of(Path::new(file)).unwrap().strip(text), kept);
        }
    }

    #[test]
    fn only_the_code_tells_two_folders_apart() {
        let plain = of(&[("a.c", b"int a;\n"), ("b.h", b"int b;\n")]);
        let dressed = of(&[
            ("z.c", b"\xef\xbb\xbf// J\xfcrgen\r\nint\ta ;\r\n"),
            ("y.h", b"int b;"),
            ("empty.h", b"/* nothing */"),
            ("._z.c", b"\0\x05"),
            ("README.md", b"mine"),
        ]);
        assert!(plain.is_some() && plain == dressed);
        assert_ne!(plain, of(&[("a.c", b"int a;\n"), ("b.h", b"int c;\n")]));
        assert_eq!(of(&[("player", b"\x7fELF"), ("notes.txt", b"int a;")]), None);
    }
}
