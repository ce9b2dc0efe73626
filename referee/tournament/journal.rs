//! Files of JSON Lines that only grow. Each has one writer, so that no lock is needed, on NFS either, and a
//! torn line can only be a file's last.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::support::{
    encoding,
    files::{sync_folder, unique_name},
    progress::say,
    text,
    usage::Usage,
};

/// Of a line.
const VERSION: u32 = 1;
const LONGEST_LINE: u64 = 1 << 20;

pub(crate) struct Journal {
    path: PathBuf,
    file: Option<File>,
    unsaved: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    entry: T,
}

impl Journal {
    /// The file is made in `folder` when there is first something to save.
    pub(crate) fn new(folder: &Path, writer: &str) -> Journal {
        Journal {
            path: folder.join(format!("{}-{writer}.jsonl", unique_name())),
            file: None,
            unsaved: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, entry: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.unsaved, &Versioned { version: VERSION, entry })?;
        self.unsaved.push(b'\n');
        Ok(())
    }

    /// Returns once all that was added is on the disk. After an error the journal must not be used again.
    pub(crate) fn save(&mut self) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        self.append().with_context(|| {
            format!(
                "cannot write to {}; mend that, and the same command goes on from here",
                self.path.display()
            )
        })
    }

    fn append(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => {
                let folder = self.path.parent().unwrap_or(Path::new("."));
                fs::create_dir_all(folder)?;
                let file = File::create_new(&self.path)?;
                folder.ancestors().take(2).for_each(sync_folder);
                none.insert(file)
            }
        };
        file.write_all(&std::mem::take(&mut self.unsaved))?;
        file.sync_data()
    }
}

/// Reads journals, and on a later call only what they have gained.
#[derive(Default)]
pub(crate) struct JournalReader {
    cursors: HashMap<PathBuf, Cursor>,
}

/// The end of the last whole line that was read.
#[derive(Default)]
struct Cursor {
    bytes: u64,
    lines: u64,
}

impl JournalReader {
    /// Reads the journals in `folder` whose writer's name starts with `writer`, the oldest first. `take` fails
    /// for an entry that makes no sense, and may be given one twice. A torn last line is passed over in silence,
    /// and other damage with a warning.
    pub(crate) fn read<T: DeserializeOwned>(
        &mut self,
        folder: &Path,
        writer: &str,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let unreadable = |path: &Path| Usage::new(format!("cannot read {}", path.display()));
        let mut paths: Vec<PathBuf> = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            listing => listing
                .and_then(|all| all.map(|entry| Ok(entry?.path())).collect())
                .context(unreadable(folder))?,
        };
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.ends_with(".jsonl") && name.splitn(3, '-').nth(2).unwrap_or_default().starts_with(writer)
        });
        paths.sort();
        paths.iter().try_for_each(|path| {
            read_on(path, self.cursors.entry(path.clone()).or_default(), &mut take).context(unreadable(path))
        })
    }
}

fn read_on<T: DeserializeOwned>(
    path: &Path,
    cursor: &mut Cursor,
    take: &mut impl FnMut(T) -> Result<()>,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Nothing {}

    let (mut reader, mut line) = (BufReader::new(File::open(path)?), Vec::new());
    let (mut damaged, mut first) = (0, None);
    reader.seek(SeekFrom::Start(cursor.bytes))?;
    loop {
        line.clear();
        let mut length = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
        let is_whole = line.ends_with(b"\n");
        let is_endless = !is_whole && length as u64 == LONGEST_LINE;
        if is_endless {
            length += reader.skip_until(b'\n')?;
        }
        let json = encoding::decode(&line);
        let json = json.trim();
        let taken = match serde_json::from_str::<Versioned<T>>(json) {
            Ok(line) if line.version <= VERSION => take(line.entry),
            read => match serde_json::from_str::<Versioned<Nothing>>(json) {
                Ok(Versioned { version, .. }) if version > VERSION => {
                    bail!("line {} has format {version}, which needs a newer referee", cursor.lines + 1)
                }
                _ => read.map(drop).context("it is not what a referee writes"),
            },
        };
        // No torn line holds a carriage return; a file whose line ends were all turned into them does.
        if !is_whole && !is_endless && !line.trim_ascii().contains(&b'\r') {
            break;
        }
        *cursor = Cursor { bytes: cursor.bytes + length as u64, lines: cursor.lines + 1 };
        if let Some(why) = taken.err().filter(|_| !json.is_empty()) {
            damaged += 1;
            first.get_or_insert_with(|| format!("line {}: {why:#}", cursor.lines));
        }
    }
    if let Some(first) = first {
        let (path, first) = (path.display(), text::shorten(&first, 200));
        say(&format!("warning: passing over damaged lines in {path}: {damaged}, from {first}"));
    }
    Ok(())
}
