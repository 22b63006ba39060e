//! Reading a mod from a folder or a single file, without following a link out of it.

use std::ffi::OsStr;
use std::fs::{self, DirEntry, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::contents::{self, Contents, Stamp};
use super::error::ReadError;
use super::exported::ExportedGame;
use super::files::{Extent, Files, LeftOut, MOST_FILES, composed, is_litter, is_source};

const DEEPEST: usize = 32;
/// The limit on files, and as many folders again.
const MOST_ENTRIES: usize = MOST_FILES * 2;

pub(super) enum Found {
    File(Stamp),
    LeftOut(LeftOut),
}

/// Visits the files in the folder and what is left out, by the path within the mod and that on the disk.
pub(super) fn walk(
    root: &Path,
    mut visit: impl FnMut(&str, &Path, Found) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let root = root.canonicalize()?;
    let mut folders = vec![(String::new(), root.clone())];
    let mut seen = 0;
    while let Some((prefix, folder)) = folders.pop() {
        let entries = fs::read_dir(&folder).map_err(|cause| ReadError::List {
            folder: folder.clone(),
            cause,
        })?;
        let has_room = prefix.matches('/').count() < DEEPEST;
        for entry in entries.flatten() {
            let name = name_in_mod(&entry.file_name());
            let inner = format!("{prefix}{name}");
            if is_litter(&name) {
                visit(&inner, &entry.path(), Found::LeftOut(LeftOut::Litter))?;
                continue;
            }
            seen += 1;
            if seen > MOST_ENTRIES {
                return Err(ReadError::TooManyFiles);
            }
            // A file may vanish in the middle of a save, and a link may dangle.
            let Ok((path, metadata)) = follow(&entry) else {
                visit(&inner, &entry.path(), Found::LeftOut(LeftOut::Unreachable))?;
                continue;
            };
            let is_link = path != entry.path();
            let leads_back = folder.starts_with(&path);
            let found = if is_link && !is_in_mod(&path, &root) {
                Found::LeftOut(LeftOut::Link)
            } else if metadata.is_file() {
                LeftOut::for_file(&name).map_or(Found::File(Stamp::of(&metadata)), Found::LeftOut)
            } else if !metadata.is_dir() || !has_room || leads_back {
                Found::LeftOut(LeftOut::Unreachable)
            } else if is_exported_game(&path) {
                Found::LeftOut(LeftOut::Game)
            } else {
                folders.push((inner + "/", path));
                continue;
            };
            visit(&inner, &path, found)?;
        }
    }
    Ok(())
}

/// Whether the end of a link is part of the mod by its own path. If not, the link must not bring it in.
fn is_in_mod(target: &Path, root: &Path) -> bool {
    let Ok(inner) = target.strip_prefix(root) else {
        return false;
    };
    let is_hidden = inner.iter().any(|part| is_litter(&part.to_string_lossy()));
    let is_other_file = target.is_file() && LeftOut::for_file(&inner.to_string_lossy()).is_some();
    let is_in_game = target
        .ancestors()
        .take_while(|it| *it != root)
        .any(is_exported_game);
    !(is_hidden || is_other_file || is_in_game)
}

/// A game that was exported into its own mod's folder is no part of the mod.
fn is_exported_game(folder: &Path) -> bool {
    folder.join(ExportedGame::DESCRIPTION).is_file()
}

/// Bytes that are not UTF-8 are spelled out, so that two such names stay apart.
fn name_in_mod(name: &OsStr) -> String {
    match name.to_str() {
        Some(name) => composed(name),
        None => {
            let escaped = name.as_encoded_bytes().escape_ascii().to_string();
            escaped.replace("\\x", "%")
        }
    }
}

fn follow(entry: &DirEntry) -> io::Result<(PathBuf, Metadata)> {
    let path = if entry.file_type()?.is_symlink() {
        entry.path().canonicalize()?
    } else {
        entry.path()
    };
    let metadata = fs::metadata(&path)?;
    Ok((path, metadata))
}

pub(super) fn read(root: &Path, reading: Extent) -> Result<Files, ReadError> {
    let mut files = Files::default();
    let mut wanted = Vec::new();
    walk(root, |inner, path, found| {
        match found {
            Found::File(stamp) => {
                files.add(inner, stamp.size)?;
                if reading.wants(inner) {
                    wanted.push((inner.to_owned(), path.to_owned(), stamp));
                }
            }
            Found::LeftOut(reason) => drop(files.left_out.insert(inner.into(), reason)),
        }
        Ok(())
    })?;
    for (inner, path, stamp) in wanted {
        let read = || read_file(&path, stamp.size);
        // Scripts are small, so they are read every time, whatever the file system's times say.
        let contents = if is_source(&inner) {
            read().map(Contents::from)
        } else {
            contents::read_if_changed(&path, stamp, read)
        };
        let contents = contents.map_err(|cause| ReadError::File {
            path: inner.clone(),
            cause,
        })?;
        files.contents.insert(inner, contents);
    }
    Ok(files)
}

pub(super) fn read_single(path: &Path, name: &str) -> Result<Files, ReadError> {
    let size = fs::metadata(path)?.len();
    let mut files = Files::default();
    files.add(name, size)?;
    let contents = read_file(path, size)?.into();
    files.contents.insert(name.into(), contents);
    Ok(files)
}

/// No more than the size that was counted, even if the file has grown since.
pub(super) fn read_file(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize);
    File::open(path)?.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}
