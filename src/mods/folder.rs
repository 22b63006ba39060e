//! Reading a mod from a folder or a single file, without following a link out of it.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::package::{Files, MOST_FILES, Reading, is_litter, too_many_files};

const DEEPEST: usize = 32;

pub(super) enum Found {
    Folder,
    File(fs::Metadata),
    LinkOutside,
}

/// Visits all that is in the folder, by its path within the mod and on the disk.
pub(super) fn walk(
    root: &Path,
    mut visit: impl FnMut(&str, &Path, Found) -> Result<(), String>,
) -> Result<(), String> {
    let root = root.canonicalize().map_err(|error| error.to_string())?;
    let mut folders: Vec<(String, PathBuf)> = vec![(String::new(), root.clone())];
    let mut seen = 0;
    while let Some((prefix, folder)) = folders.pop() {
        let entries = fs::read_dir(&folder)
            .map_err(|error| format!("cannot list {}: {error}", folder.display()))?;
        for entry in entries.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if is_litter(&name) {
                continue;
            }
            seen += 1;
            if seen > MOST_FILES * 2 {
                return Err(too_many_files());
            }
            let inner = format!("{prefix}{name}");
            // A file may vanish in the middle of a save, and a link may dangle. Neither is part of the mod.
            let Ok(path) = (if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
                entry.path().canonicalize()
            } else {
                Ok(entry.path())
            }) else {
                continue;
            };
            let Ok(metadata) = fs::metadata(&path) else {
                continue;
            };
            if !path.starts_with(&root) {
                visit(&inner, &path, Found::LinkOutside)?;
            } else if metadata.is_file() {
                visit(&inner, &path, Found::File(metadata))?;
            } else if metadata.is_dir()
                && !folder.starts_with(&path)
                && prefix.matches('/').count() < DEEPEST
            {
                visit(&inner, &path, Found::Folder)?;
                folders.push((inner + "/", path));
            }
        }
    }
    Ok(())
}

pub(super) fn read(root: &Path, reading: Reading) -> Result<Files, String> {
    let (mut files, mut wanted) = (Files::default(), Vec::new());
    walk(root, |inner, path, found| {
        match found {
            Found::File(metadata) => {
                files.admit(inner, metadata.len())?;
                wanted.extend(
                    reading
                        .wants(inner)
                        .then(|| (inner.to_owned(), path.to_owned(), metadata.len())),
                );
            }
            Found::LinkOutside => files.outside.push(inner.into()),
            Found::Folder => {}
        }
        Ok(())
    })?;
    for (inner, path, size) in wanted {
        let content =
            read_file(&path, size).map_err(|error| format!("cannot read {inner}: {error}"))?;
        files.contents.insert(inner, content);
    }
    Ok(files)
}

pub(super) fn read_single(path: &Path, name: &str) -> Result<Files, String> {
    let mut files = Files::default();
    let size = fs::metadata(path).map_err(|error| error.to_string())?.len();
    files.admit(name, size)?;
    files.contents.insert(
        name.into(),
        read_file(path, size).map_err(|error| error.to_string())?,
    );
    Ok(files)
}

/// No more than the size that was admitted, even if the file has grown since.
fn read_file(path: &Path, size: u64) -> std::io::Result<Vec<u8>> {
    let mut content = Vec::with_capacity(size as usize);
    File::open(path)?.take(size).read_to_end(&mut content)?;
    Ok(content)
}
