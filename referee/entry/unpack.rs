//! Writes out archives and folders that cannot be trusted: within limits, without litter, and nowhere else.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fmt,
    fs::{self, File},
    io::{self, Read},
    os::unix::{
        ffi::OsStrExt,
        fs::{MetadataExt, OpenOptionsExt, symlink},
    },
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{
    archive::{Member, Quota, UnpackError, each_member, name_from},
    litter::{SIGNS, has_litters_name, is_litter, is_tool_folder},
    sites,
    survey::{FileType, is_generated},
};
use crate::{player::Status, support::text};

const SUBMISSION: Quota = Quota::new(256, 20_000, "256 MiB or 20,000 files");
const SUBMISSION_IN_ALL: Quota =
    Quota::new(1 << 10, 200_000, "1 GiB or 200,000 files, with all that is left out");
const CLASS: Quota = Quota::new(8 << 10, 1_000_000, "8 GiB or 1,000,000 files");
const CLASS_IN_ALL: Quota =
    Quota::new(32 << 10, 1_000_000, "32 GiB or 1,000,000 files, with all that is left out");
/// Each may leave a message.
const MOST_SHARES: usize = 50_000;
const MOST_SIGNS: usize = 20_000;
const MOST_PATH_BYTES: usize = 1000;
const MOST_DEPTH: usize = 64;

/// Why something could not be unpacked, and where.
#[derive(Debug, thiserror::Error)]
pub(super) struct Flaw {
    /// The archive and the member, as far as they are known.
    names: Vec<String>,
    pub error: UnpackError,
}

impl Flaw {
    pub(super) fn within(mut self, name: &str) -> Flaw {
        self.names.insert(0, text::escape(&text::shorten(name, 100)));
        self
    }

    pub(super) fn is_ours(&self) -> bool {
        matches!(self.error, UnpackError::Unsupported(_))
    }

    pub(super) fn status(&self) -> Status {
        let reason = format!("cannot be unpacked: {self}");
        if self.is_ours() {
            Status::held(reason, "Unpack it yourself, and name that folder:\nfolder = \"/path/to/its/files\"")
        } else {
            Status::failed(reason)
        }
    }
}

impl<E: Into<UnpackError>> From<E> for Flaw {
    fn from(error: E) -> Flaw {
        Flaw { names: Vec::new(), error: error.into() }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.names.iter().try_for_each(|name| write!(f, "{name}: "))?;
        // A crate's message may quote the archive.
        f.write_str(&text::escape(&text::shorten(&self.error.to_string(), 200)))
    }
}

/// Writes the files of one submission, up to one limit for them all.
#[derive(Clone, Copy)]
pub(super) struct Unpacker {
    kept: Quota,
    /// Archives as they are packed: what they hold is counted when it is unpacked.
    packed: Quota,
    read: Quota,
}

impl Unpacker {
    pub(super) fn new() -> Unpacker {
        Unpacker { kept: SUBMISSION, packed: SUBMISSION_IN_ALL, read: SUBMISSION_IN_ALL }
    }

    /// Copies a file or a folder to `name` in `into`. Only `source` itself is followed if it is a link.
    pub(super) fn copy(&mut self, source: &Path, into: &Path, name: &str) -> Result<(), Flaw> {
        let mut copy = |path: &Path, facts: fs::Metadata, name: &str| {
            if facts.is_dir() {
                self.write(into, name, Member::Folder)
            } else if facts.is_symlink() {
                let target = fs::read_link(path)?;
                self.write(into, name, Member::Symlink(name_from(target.as_os_str().as_bytes()).into_owned()))
            } else if facts.is_file() && !is_litter(path) {
                let (size, is_executable) = (Some(facts.len()), facts.mode() & 0o111 != 0);
                self.write(into, name, Member::File { size, is_executable, contents: &mut File::open(path)? })
            } else {
                Ok(())
            }
        };
        let top = source.metadata().map_err(UnpackError::from).and_then(|facts| copy(source, facts, name));
        top.map_err(|error| Flaw::from(error).within(name))?;
        for found in WalkDir::new(source).min_depth(1).into_iter().filter_entry(|found| !is_generated(found))
        {
            let path = found.map_err(io::Error::from)?.into_path();
            let inner = Path::new(name).join(path.strip_prefix(source).unwrap_or(&path));
            let inner = name_from(inner.as_os_str().as_bytes());
            copy(&path, path.symlink_metadata()?, &inner)
                .map_err(|error| Flaw::from(error).within(&inner))?;
        }
        Ok(())
    }

    /// Unpacks `archive` into the empty folder `into`, up to its first flaw.
    pub(super) fn unpack(&mut self, archive: &Path, into: &Path) -> Result<(), Flaw> {
        // The two readings are paid for once.
        let mut read = self.read;
        let outline = Outline::of(archive, &mut self.read);
        let mut flawed = None;
        let outcome = each_member(archive, &mut read, &mut |name, member| {
            if outline.is_left_out(name, &member, 0) {
                return Ok(());
            }
            self.write(into, name, member).inspect_err(|_| flawed = Some(name.to_owned()))
        });
        outcome.map_err(|error| flawed.iter().fold(Flaw::from(error), |flaw, name| flaw.within(name)))
    }

    /// Gives back the room of all that was written since `before`, which has been thrown away. The work stays paid
    /// for, so that there is an end to it.
    pub(super) fn forget_since(&mut self, before: Unpacker) {
        if self.packed.take(self.kept.bytes - before.kept.bytes, self.kept.files - before.kept.files).is_ok()
        {
            self.kept = before.kept;
        }
    }

    fn write(&mut self, into: &Path, name: &str, member: Member) -> Result<(), UnpackError> {
        if let Member::Folder = member {
            return self.make_folders(into, &parts(name)?).map(drop);
        }
        let path = self.place(into, name)?;
        if path.symlink_metadata().is_ok_and(|old| !old.is_dir()) {
            fs::remove_file(&path)?;
        }
        self.kept.take(0, 1)?;
        match member {
            Member::Folder => {}
            Member::Unreadable(error) => return Err(error),
            Member::Symlink(target) => symlink(target, path)?,
            Member::HardLink(target) => {
                // What it links to may have been left out.
                let target = self.place(into, &target)?;
                if let Ok(facts) = target.symlink_metadata() {
                    self.kept.take(facts.len(), 0)?;
                    fs::hard_link(target, path)?;
                }
            }
            Member::File { size, is_executable, contents } => {
                let is_archive = FileType::by_name(&path) == Some(FileType::Archive);
                let quota = if is_archive { &mut self.packed } else { &mut self.kept };
                let most = size.unwrap_or(quota.most_bytes - quota.bytes);
                quota.take(most, 0)?;
                let mode = if is_executable { 0o755 } else { 0o644 };
                let mut file = File::options().write(true).create_new(true).mode(mode).open(&path)?;
                // Reading to the end is what checks a checksum.
                let written = io::copy(&mut contents.take(most + 1), &mut file)?;
                match size {
                    Some(size) if written != size => {
                        return Err(UnpackError::Unsound("its size is not what the archive says".into()));
                    }
                    None if written > most => quota.take(1, 0)?,
                    _ => quota.bytes -= most - written,
                }
                if is_litter(&path) {
                    fs::remove_file(path)?;
                }
            }
        }
        Ok(())
    }

    /// Makes the folders above `name`, and gives its path.
    fn place(&mut self, into: &Path, name: &str) -> Result<PathBuf, UnpackError> {
        let parts = parts(name)?;
        let (file, folders) = parts.split_last().ok_or(UnpackError::Escapes)?;
        Ok(self.make_folders(into, folders)?.join(file))
    }

    /// No link is followed on the way.
    fn make_folders(&mut self, into: &Path, parts: &[&str]) -> Result<PathBuf, UnpackError> {
        let mut path = into.to_owned();
        for part in parts {
            path.push(part);
            match path.symlink_metadata() {
                Ok(found) if found.is_dir() => continue,
                Ok(found) if found.is_symlink() => return Err(UnpackError::Escapes),
                // Some tools store a folder as an empty file.
                Ok(found) if found.len() == 0 => fs::remove_file(&path)?,
                _ => {}
            }
            self.kept.take(0, 1)?;
            fs::create_dir(&path)?;
        }
        Ok(path)
    }
}

/// Unpacks the archive of a class, in which each author has a submission's limit. Gives the first flaw of each, by
/// the path of the author's file or folder.
pub(super) fn unpack_class(archive: &Path, into: &Path) -> Result<BTreeMap<PathBuf, Flaw>, UnpackError> {
    let (outline, mut read, mut whole) = (Outline::of(archive, &mut { CLASS_IN_ALL }), CLASS_IN_ALL, CLASS);
    // An author whose files have a flaw has no unpacker any more.
    let (mut shares, mut flaws) = (HashMap::new(), BTreeMap::new());
    let depth = outline.wrapper.as_ref().map_or(0, Vec::len) + 1;
    each_member(archive, &mut read, &mut |name, member| {
        let inside = split(name).take_while(|part| !name.starts_with('/') && *part != "..");
        let top = Vec::from_iter(inside.take(depth).map(|part| text::shorten(part, 255)));
        let top_path = PathBuf::from(if top.is_empty() { text::shorten(name, 255) } else { top.join("/") });
        let owner = top.last().and_then(|name| sites::owner(name));
        // A tool's folder among the authors is made, but stays empty, so that it can be listed.
        let is_tools = owner.is_none() && top.len() == depth && outline.is_tool_folder(&top_path);
        let (name, member) = match member {
            _ if is_tools => (top_path.to_str().unwrap_or_default(), Member::Folder),
            member if outline.is_left_out(name, &member, depth) => return Ok(()),
            member => (name, member),
        };
        let author = owner.map_or(top_path.display().to_string(), |owner| owner.attempt_key());
        if shares.len() == MOST_SHARES {
            return Err(UnpackError::TooBig("50,000 submissions"));
        }
        let share = shares.entry(author).or_insert(Some(Unpacker::new()));
        let Some(unpacker) = share else { return Ok(()) };
        let (before, outcome) = (*unpacker, unpacker.write(into, name, member));
        let bytes = |unpacker: &Unpacker| unpacker.kept.bytes + unpacker.packed.bytes;
        whole.take(bytes(unpacker) - bytes(&before), unpacker.kept.files - before.kept.files)?;
        match outcome {
            Err(error) if error.is_machines_fault() => return Err(error),
            Err(error) => {
                *share = None;
                // Its author is found by this path. If that cannot be made, the flaw is listed by itself.
                let _ = Unpacker::new().make_folders(into, &Vec::from_iter(top.iter().map(String::as_str)));
                flaws.insert(into.join(&top_path), Flaw::from(error).within(name));
            }
            Ok(()) => {}
        }
        Ok(())
    })?;
    Ok(flaws)
}

/// What a first reading of an archive shows, since its members come in any order.
#[derive(Default)]
struct Outline {
    /// The paths that tell a tool's folder.
    signs: HashSet<PathBuf>,
    /// The folders around all its files that are not hidden.
    wrapper: Option<Vec<String>>,
}

impl Outline {
    fn of(archive: &Path, read: &mut Quota) -> Outline {
        let mut outline = Outline::default();
        // The second reading meets the same error.
        let _ = each_member(archive, read, &mut |name, member| {
            let Ok(parts) = parts(name) else { return Ok(()) };
            if let Some(at) = parts.iter().position(|part| SIGNS.contains(part))
                && outline.signs.len() < MOST_SIGNS
            {
                outline.signs.insert(parts[..=at].iter().collect());
            }
            if matches!(member, Member::File { .. }) && !outline.is_left_out(name, &member, 0) {
                outline.narrow_wrapper(&parts);
            }
            Ok(())
        });
        outline
    }

    fn narrow_wrapper(&mut self, parts: &[&str]) {
        if parts.iter().any(|part| part.starts_with('.') && sites::owner(part).is_none()) {
            return;
        }
        let folders = &parts[..parts.len().saturating_sub(1)];
        let around =
            || folders.iter().take_while(|name| sites::owner(name).is_none()).map(|&name| name.to_owned());
        let wrapper = self.wrapper.get_or_insert_with(|| around().collect());
        wrapper.truncate(wrapper.iter().zip(folders).take_while(|(old, new)| old == new).count());
    }

    fn is_tool_folder(&self, folder: &Path) -> bool {
        is_tool_folder(folder, |sign| self.signs.contains(sign))
    }

    /// The first `spared` folders of its path are taken for nobody's tools.
    fn is_left_out(&self, name: &str, member: &Member, spared: usize) -> bool {
        let Ok(parts) = parts(name) else { return false };
        let (path, is_folder) = (PathBuf::from_iter(&parts), matches!(member, Member::Folder));
        let folders = path.ancestors().take(parts.len().saturating_sub(spared));
        (if is_folder { parts.contains(&"__MACOSX") } else { has_litters_name(&path) })
            || folders.skip(usize::from(!is_folder)).any(|folder| self.is_tool_folder(folder))
    }
}

fn split(name: &str) -> impl Iterator<Item = &str> {
    name.split('/').filter(|part| !["", "."].contains(part))
}

/// Those of a path that stays inside its archive's folder.
fn parts(name: &str) -> Result<Vec<&str>, UnpackError> {
    let too_long = || UnpackError::Unsound("its path is longer than 1,000 bytes or 64 folders".into());
    if name.len() > MOST_PATH_BYTES {
        return Err(too_long());
    }
    match Vec::from_iter(split(name)) {
        parts if parts.contains(&"..") || name.starts_with('/') && !parts.is_empty() => {
            Err(UnpackError::Escapes)
        }
        parts if parts.len() > MOST_DEPTH => Err(too_long()),
        parts => Ok(parts),
    }
}
