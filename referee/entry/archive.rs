//! The members of an archive that cannot be trusted, read in bounded memory and time.

use std::{
    borrow::Cow,
    cell::Cell,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use sevenz_rust2::{ArchiveReader, EntryDecision, Password};
use zip::{CompressionMethod, ZipArchive, result::ZipError};

/// For a decoder's dictionary. The strongest usual settings of xz, 7-Zip and zstd need no more.
const MOST_DICTIONARY_KIB: u32 = 130 << 10;
const MOST_LZMA_MEMBER_BYTES: u64 = 256 << 20;
const MOST_TAR_HEADER_BYTES: u64 = 1 << 20;
/// What the list of members of a zip or a 7z may take, for each member that is allowed.
const LIST_BYTES_A_MEMBER: u64 = 100;
const MOST_LINK_BYTES: u64 = 4096;

#[derive(Debug, thiserror::Error)]
pub(super) enum UnpackError {
    #[error("its path leads out of the archive's folder")]
    Escapes,
    #[error("it unpacks to more than {0}")]
    TooBig(&'static str),
    #[error("{0}")]
    Unsound(String),
    /// It may be sound, but it is beyond the referee.
    #[error("{0}")]
    Unsupported(String),
    #[error(transparent)]
    Io(io::Error),
}

pub(super) enum Member<'a> {
    Folder,
    /// A file that is compressed by itself does not tell its size.
    File {
        size: Option<u64>,
        is_executable: bool,
        contents: &'a mut dyn Read,
    },
    Symlink(String),
    HardLink(String),
    Unreadable(UnpackError),
}

/// A limit on bytes and files, and how much of it is used.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub bytes: u64,
    pub files: u64,
    pub most_bytes: u64,
    most_files: u64,
    /// The limit, as messages give it.
    words: &'static str,
}

type Visit<'a> = &'a mut dyn FnMut(&str, Member) -> Result<(), UnpackError>;

impl Quota {
    pub(super) const fn new(most_mib: u64, most_files: u64, words: &'static str) -> Quota {
        Quota { bytes: 0, files: 0, most_bytes: most_mib << 20, most_files, words }
    }

    /// Takes nothing unless it all fits.
    pub(super) fn take(&mut self, bytes: u64, files: u64) -> Result<(), UnpackError> {
        let (bytes, files) = (self.bytes.saturating_add(bytes), self.files.saturating_add(files));
        if bytes > self.most_bytes || files > self.most_files {
            return Err(UnpackError::TooBig(self.words));
        }
        (self.bytes, self.files) = (bytes, files);
        Ok(())
    }

    fn check(mut self, bytes: u64, files: u64) -> Result<(), UnpackError> {
        self.take(bytes, files)
    }
}

/// The format goes by the contents, since people rename archives. `quota` pays for every member, and for the bytes
/// that have to be decompressed even if `visit` passes over them.
pub(super) fn each_member(archive: &Path, quota: &mut Quota, visit: Visit) -> Result<(), UnpackError> {
    let mut file = BufReader::new(File::open(archive)?);
    let stream: Box<dyn Read> = match file.fill_buf()? {
        [] => return Err(UnpackError::Unsound("it is empty".into())),
        start if is_tar(start) => return read_tar(file, quota, visit),
        [b'P', b'K', ..] => return read_zip(file, quota, visit),
        [b'7', b'z', 0xbc, 0xaf, ..] => return read_7z(file, quota, visit),
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(file, true, MOST_DICTIONARY_KIB))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Box::new(
            ruzstd::decoding::StreamingDecoder::new(file)
                .map_err(|error| UnpackError::Unsupported(error.to_string()))?,
        ),
        _ => return Err(UnpackError::Unsupported("it is not a zip, 7z or tar archive".into())),
    };
    read_compressed(stream, &archive.file_stem().unwrap_or_default().to_string_lossy(), quota, visit)
}

/// A name that is not UTF-8 is most likely from Windows. Unlike replacement characters, this keeps two apart.
pub(super) fn name_from(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes), Cow::Borrowed)
}

fn is_tar(start: &[u8]) -> bool {
    start.get(..512).map(tar::Header::from_byte_slice).is_some_and(|header| {
        let mut summed = header.clone();
        summed.set_cksum();
        header.cksum().is_ok_and(|sum| summed.cksum().is_ok_and(|right| sum == right))
    })
}

/// A tar, or else one file called `name`.
fn read_compressed(
    mut stream: impl Read,
    name: &str,
    quota: &mut Quota,
    visit: Visit,
) -> Result<(), UnpackError> {
    let mut start = Vec::new();
    stream.by_ref().take(512).read_to_end(&mut start)?;
    let contents = &mut start.as_slice().chain(stream);
    if is_tar(&start) {
        return read_tar(contents, quota, visit);
    }
    visit(name, Member::File { size: None, is_executable: false, contents })
}

fn read_tar(stream: impl Read, quota: &mut Quota, visit: Visit) -> Result<(), UnpackError> {
    // The crate reads a long name into memory whatever its length.
    let left = Cell::new(MOST_TAR_HEADER_BYTES);
    for entry in tar::Archive::new(Rationed { inner: stream, left: &left }).entries()? {
        let mut entry = entry?;
        let (name, kind) = (name_from(&entry.path_bytes()).into_owned(), entry.header().entry_type());
        // The first 512 bytes are paid for as one member.
        let bytes = entry.size().saturating_add((MOST_TAR_HEADER_BYTES - left.get()).saturating_sub(1024));
        left.set(u64::MAX);
        quota.check(bytes, 1)?;
        match entry.link_name_bytes().map(|target| name_from(&target).into_owned()) {
            Some(target) if kind.is_symlink() => visit(&name, Member::Symlink(target))?,
            Some(target) if kind.is_hard_link() => visit(&name, Member::HardLink(target))?,
            _ if kind.is_dir() || name.ends_with('/') => visit(&name, Member::Folder)?,
            _ if kind.is_file() || kind.is_gnu_sparse() => {
                let is_executable = entry.header().mode().is_ok_and(|mode| mode & 0o111 != 0);
                visit(&name, Member::File { size: Some(entry.size()), is_executable, contents: &mut entry })?;
            }
            _ => {}
        }
        quota.take(bytes, 1)?;
        io::copy(&mut entry, &mut io::sink())?;
        left.set(MOST_TAR_HEADER_BYTES);
    }
    Ok(())
}

fn read_zip(mut file: BufReader<File>, quota: &mut Quota, visit: Visit) -> Result<(), UnpackError> {
    // The crate makes room for as many members as are claimed, and keeps all their names.
    quota.check(0, claimed_members(&mut file)?)?;
    let left = Cell::new(LIST_BYTES_A_MEMBER * quota.most_files);
    let mut archive = ZipArchive::new(Rationed { inner: file, left: &left })?;
    left.set(u64::MAX);
    quota.take(0, archive.len() as u64)?;
    let has_dictionary = |method| [CompressionMethod::Lzma, CompressionMethod::Xz].contains(&method);
    for index in 0..archive.len() {
        // Windows PowerShell writes its own separator.
        let name = archive.name_for_index(index).transpose()?.unwrap_or_default().replace('\\', "/");
        match archive.by_index(index) {
            _ if name.ends_with('/') => visit(&name, Member::Folder)?,
            Err(error) => visit(&name, Member::Unreadable(error.into()))?,
            // Here the crate has no limit on the dictionary, but that never outgrows the file.
            Ok(file) if file.size() > MOST_LZMA_MEMBER_BYTES && has_dictionary(file.compression()) => {
                visit(&name, Member::Unreadable(UnpackError::needs_memory()))?;
            }
            Ok(mut file) => visit(&name, member_with_mode(file.unix_mode(), file.size(), &mut file))?,
        }
    }
    Ok(())
}

/// By the Zip64 record at the end. Without one, a zip has few enough.
fn claimed_members(file: &mut BufReader<File>) -> io::Result<u64> {
    let (length, mut end) = (file.seek(SeekFrom::End(0))?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(1 << 17)))?;
    file.read_to_end(&mut end)?;
    let record = end.windows(40).rfind(|record| record.starts_with(b"PK\x06\x06") && record[8..12] == [0; 4]);
    Ok(record.and_then(<[u8]>::last_chunk).map_or(0, |count| u64::from_le_bytes(*count)))
}

fn read_7z(mut file: BufReader<File>, quota: &mut Quota, visit: Visit) -> Result<(), UnpackError> {
    // The reader has one limit for the list and for the dictionary, so the list is first read by itself.
    let most_list_kib = (LIST_BYTES_A_MEMBER * quota.most_files / 1024) as usize;
    let list = sevenz_rust2::Archive::read_with_memory_limit(&mut file, &Password::empty(), most_list_kib)?;
    quota.check(
        list.files.iter().fold(0, |sum, file| file.size.saturating_add(sum)),
        list.files.len() as u64,
    )?;
    drop(list);
    file.rewind()?;
    let mut archive =
        ArchiveReader::new_with_memory_limit(file, Password::empty(), MOST_DICTIONARY_KIB as usize)?;
    archive.set_thread_count(1);
    let mut outcome = Ok(());
    archive.for_each_entries_with_decision(|entry, contents| {
        // 7-Zip on Unix keeps the mode in the upper half of the attributes.
        let mode = (entry.windows_attributes & 0x8000 != 0).then_some(entry.windows_attributes >> 16);
        let member =
            if entry.is_directory { Member::Folder } else { member_with_mode(mode, entry.size, contents) };
        outcome = visit(&entry.name.replace('\\', "/"), member).and_then(|()| quota.take(entry.size, 1));
        Ok(if outcome.is_ok() { EntryDecision::Continue } else { EntryDecision::Stop })
    })?;
    outcome
}

fn member_with_mode(mode: Option<u32>, size: u64, contents: &mut dyn Read) -> Member<'_> {
    let (mode, mut target) = (mode.unwrap_or_default(), Vec::new());
    match mode & 0o170_000 {
        0o040_000 => Member::Folder,
        0o120_000 => match contents.take(MOST_LINK_BYTES).read_to_end(&mut target) {
            Ok(_) => Member::Symlink(name_from(&target).into_owned()),
            Err(error) => Member::Unreadable(error.into()),
        },
        _ => Member::File { size: Some(size), is_executable: mode & 0o111 != 0, contents },
    }
}

/// Fails once `left` bytes have been read.
struct Rationed<'a, R> {
    inner: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left.get() == 0 {
            return Err(io::Error::other("its headers are too long"));
        }
        let length = self.inner.by_ref().take(self.left.get()).read(buffer)?;
        self.left.set(self.left.get() - length as u64);
        Ok(length)
    }
}

impl<R: Seek> Seek for Rationed<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}

impl UnpackError {
    pub(super) fn is_machines_fault(&self) -> bool {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        let UnpackError::Io(error) = self else { return false };
        matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge | ReadOnlyFilesystem)
            || matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::EIO | libc::ENOMEM))
    }

    fn needs_password() -> UnpackError {
        UnpackError::Unsupported("it needs a password".into())
    }

    fn needs_memory() -> UnpackError {
        UnpackError::Unsupported("it needs more memory than the referee gives an archive".into())
    }
}

impl From<io::Error> for UnpackError {
    fn from(error: io::Error) -> UnpackError {
        use io::ErrorKind::{OutOfMemory, PermissionDenied, Unsupported};
        match error.kind() {
            OutOfMemory if error.raw_os_error().is_none() => UnpackError::needs_memory(),
            PermissionDenied | Unsupported => UnpackError::Unsupported(error.to_string()),
            _ => UnpackError::Io(error),
        }
    }
}

impl From<ZipError> for UnpackError {
    fn from(error: ZipError) -> UnpackError {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::InvalidArchive(_) => UnpackError::Unsound(error.to_string()),
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => UnpackError::needs_password(),
            _ => UnpackError::Unsupported(error.to_string()),
        }
    }
}

impl From<sevenz_rust2::Error> for UnpackError {
    fn from(error: sevenz_rust2::Error) -> UnpackError {
        use sevenz_rust2::Error::*;
        match error {
            Io(error, _) => error.into(),
            PasswordRequired => UnpackError::needs_password(),
            MaxMemLimited { .. } => UnpackError::needs_memory(),
            UnsupportedCompressionMethod(method) if method.contains("AES") => UnpackError::needs_password(),
            UnsupportedCompressionMethod(_)
            | Unsupported(_)
            | UnsupportedVersion { .. }
            | ExternalUnsupported => {
                UnpackError::Unsupported(format!("it is a kind of 7z that the referee lacks ({error})"))
            }
            _ => UnpackError::Unsound(format!("it is a damaged 7z ({error})")),
        }
    }
}
