//! Packs files as the archives that students hand in.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

pub(crate) type Files<'a> = &'a [(&'a str, &'a [u8])];

pub(crate) fn zipped(files: Files) -> Vec<u8> {
    zipped_by(CompressionMethod::Stored, files)
}

pub(crate) fn zipped_by(method: CompressionMethod, files: Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A name, the size that its header claims, and the target of a link or else the contents.
pub(crate) type TarEntry<'a> = (&'a str, Option<u64>, Result<&'a [u8], &'a str>);

pub(crate) fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

pub(crate) fn tarred(entries: &[TarEntry]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for &(name, size, contents) in entries {
        let (mut header, bytes) = (tar::Header::new_gnu(), contents.unwrap_or_default());
        header.set_mode(0o644);
        header.set_size(size.unwrap_or(bytes.len() as u64));
        match contents {
            Ok(_) => tar.append_data(&mut header, name, bytes).unwrap(),
            Err(target) => {
                header.set_entry_type(tar::EntryType::Symlink);
                tar.append_link(&mut header, name, target).unwrap();
            }
        }
    }
    gzipped(&tar.into_inner().unwrap())
}
