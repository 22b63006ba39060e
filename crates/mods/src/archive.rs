//! Mods as zips. Nothing is ever unpacked to the disk.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::contents::{self, Contents, Stamp};
use super::files::{Extent, Files, MOST_FILES, TOO_MANY_FILES, composed, is_litter};
use teacup_text::quoted;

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

type Zip = ZipArchive<BufReader<File>>;

pub(super) fn read(path: &Path, reading: Extent) -> Result<Files, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let stamp = Stamp::of(&file.metadata().map_err(|error| error.to_string())?);
    if stamp.size > LARGEST_ZIP {
        return Err("it is larger than the limit of 256 MB".into());
    }
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    if archive.len() > MOST_ENTRIES {
        return Err(TOO_MANY_FILES.into());
    }
    let mut files = Files::default();
    let mut wanted = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(damaged)?;
        // A name that is not UTF-8 is read as code page 437, as the format says.
        let Some(inner) = path_in_mod(&entry.name().map_err(damaged)?)? else {
            continue;
        };
        if entry.is_symlink() {
            files.outside.push(inner);
            continue;
        }
        files.add(&inner, entry.size())?;
        if reading.wants(&inner) {
            wanted.push((index, inner));
        }
    }
    for (index, inner) in wanted {
        let unpacked =
            contents::read_if_changed(&path.join(&inner), stamp, || unpack(&mut archive, index));
        let unpacked = unpacked.map_err(|cause| format!("cannot unpack {inner}: {cause}"))?;
        files.contents.insert(inner, unpacked);
    }
    Ok(files)
}

fn damaged(error: impl Display) -> String {
    format!("it is not a zip that can be read, or is cut short ({error})")
}

/// An entry's path with forward slashes, or none for a folder or litter.
fn path_in_mod(name: &str) -> Result<Option<String>, String> {
    let name = composed(name).replace('\\', "/");
    let parts: Vec<_> = name
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let has_drive = parts.first().is_some_and(|first| first.ends_with(':'));
    if name.starts_with('/') || has_drive || parts.contains(&"..") {
        return Err(format!("its entry {} leads outside the mod", quoted(&name)));
    }
    let is_folder = name.ends_with('/') || parts.is_empty();
    let is_ignored = is_folder || parts.iter().any(|part| is_litter(part));
    Ok((!is_ignored).then(|| parts.join("/")))
}

fn unpack(archive: &mut Zip, index: usize) -> Result<Vec<u8>, String> {
    let entry = archive.by_index_data(index).map_err(damaged)?;
    let size = entry.size();
    let method = entry.compression();
    if entry.encrypted() {
        return Err("it has a password; zip the mod again without one".into());
    }
    if !METHODS.contains(&method) {
        return Err(format!(
            "it is compressed with {method}; zip the mod again with Deflate, as `teacup pack` does"
        ));
    }
    let entry = archive.by_index(index).map_err(|error| error.to_string())?;
    let mut bytes = Vec::new();
    // The size in the header may be a lie.
    let read = entry.take(size + 1).read_to_end(&mut bytes);
    if read.map_err(|error| error.to_string())? as u64 != size {
        return Err("its size is not what the zip says".into());
    }
    Ok(bytes)
}

/// A zip of these files. The same files always give the same bytes.
pub fn pack(files: &BTreeMap<String, Contents>) -> zip::result::ZipResult<Vec<u8>> {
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
