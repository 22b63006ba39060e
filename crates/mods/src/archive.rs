//! Mods as zips. Nothing is ever unpacked to the disk.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek, Write};
use std::path::Path;

use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::contents::{self, Contents, Stamp};
use super::error::{ReadError, UnpackError};
use super::files::{
    Extent, Files, LARGEST_SCRIPT, LeftOut, MANIFEST, MOST_FILES, composed, is_litter,
};
use super::manifest::Manifest;

/// The limit on a mod's files, and room for the zip's own records.
const LARGEST_ZIP: u64 = 272 << 20;
/// Each file may come with an entry for its folder and another in `__MACOSX`.
const MOST_ENTRIES: usize = MOST_FILES * 3;
/// Windows writes Deflate64 for large folders.
const METHODS: [CompressionMethod; 3] = [
    CompressionMethod::Stored,
    CompressionMethod::Deflated,
    CompressionMethod::Deflate64,
];

pub(super) fn read(path: &Path, reading: Extent) -> Result<Files, ReadError> {
    let file = File::open(path)?;
    let stamp = Stamp::of(&file.metadata()?);
    if stamp.size > LARGEST_ZIP {
        return Err(ReadError::LargeZip);
    }
    read_from(BufReader::new(file), reading, |archive, index, inner| {
        contents::read_if_changed(&path.join(inner), stamp, || unpack(archive, index))
    })
}

pub(super) fn read_bytes(zip: &[u8]) -> Result<Files, ReadError> {
    read_from(Cursor::new(zip), Extent::Playable, |archive, index, _| {
        unpack(archive, index).map(Contents::from)
    })
}

/// `contents_of` is given an entry's index and its path in the mod.
fn read_from<R: Read + Seek>(
    zip: R,
    reading: Extent,
    contents_of: impl Fn(&mut ZipArchive<R>, usize, &str) -> Result<Contents, UnpackError>,
) -> Result<Files, ReadError> {
    let mut archive = ZipArchive::new(zip)?;
    if archive.len() > MOST_ENTRIES {
        return Err(ReadError::TooManyFiles);
    }
    let mut files = Files::default();
    let mut wanted = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        // A name that is not UTF-8 is read as code page 437, as the format says.
        let Some(inner) = path_in_mod(&entry.name()?)? else {
            continue;
        };
        let is_hidden = inner.split('/').any(is_litter);
        let left_out = (is_hidden.then_some(LeftOut::Litter))
            .or(entry.is_symlink().then_some(LeftOut::Link))
            .or(LeftOut::for_file(&inner));
        if let Some(reason) = left_out {
            files.left_out.insert(inner, reason);
            continue;
        }
        files.add(&inner, entry.size())?;
        if reading.wants(&inner) {
            wanted.push((index, inner));
        }
    }
    for (index, inner) in wanted {
        let unpacked = contents_of(&mut archive, index, &inner);
        let unpacked = unpacked.map_err(|cause| ReadError::Unpack {
            path: inner.clone(),
            cause,
        })?;
        files.contents.insert(inner, unpacked);
    }
    Ok(files)
}

/// An entry's path with forward slashes, or none for a folder.
fn path_in_mod(name: &str) -> Result<Option<String>, ReadError> {
    let name = composed(name).replace('\\', "/");
    let parts: Vec<_> = name
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let has_drive = parts.first().is_some_and(|first| first.ends_with(':'));
    if name.starts_with('/') || has_drive || parts.contains(&"..") {
        return Err(ReadError::EntryOutside(name));
    }
    let is_folder = name.ends_with('/') || parts.is_empty();
    Ok((!is_folder).then(|| parts.join("/")))
}

fn unpack(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
) -> Result<Vec<u8>, UnpackError> {
    let entry = archive.by_index_data(index)?;
    let size = entry.size();
    let method = entry.compression();
    if entry.encrypted() {
        return Err(UnpackError::Encrypted);
    }
    if !METHODS.contains(&method) {
        return Err(UnpackError::Method(method));
    }
    let entry = archive.by_index(index)?;
    let mut bytes = Vec::new();
    // The size in the header may be a lie.
    let read = entry.take(size + 1).read_to_end(&mut bytes);
    if read? as u64 != size {
        return Err(UnpackError::WrongSize);
    }
    Ok(bytes)
}

#[derive(Debug, thiserror::Error)]
#[error("cannot pack {name}: {cause}")]
pub struct PackError {
    name: String,
    cause: ZipError,
}

/// A zip of a mod's files. The same files always give the same bytes.
pub fn pack(name: &str, files: &BTreeMap<String, Contents>) -> Result<Vec<u8>, PackError> {
    zip_of(files).map_err(|cause| PackError {
        name: name.into(),
        cause,
    })
}

fn zip_of(files: &BTreeMap<String, Contents>) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        zip.start_file(path, options)?;
        zip.write_all(contents)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The manifest of a zip that [`pack`] wrote, and none for anything else. No other tool leaves a
/// mod's files undated.
pub fn packed_manifest(file: impl Read + Seek) -> Option<Manifest> {
    let mut archive = ZipArchive::new(file).ok()?;
    for index in 0..archive.len() {
        if archive.by_index_data(index).ok()?.last_modified() != Some(DateTime::default()) {
            return None;
        }
    }
    let index = archive.index_for_name(MANIFEST)?;
    if archive.by_index_data(index).ok()?.size() > LARGEST_SCRIPT {
        return None;
    }
    Manifest::parse(&unpack(&mut archive, index).ok()?).ok()
}
