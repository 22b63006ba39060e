//! The mods in `scripts/`, which are built into the binary.

use include_dir::{Dir, include_dir};

use super::files::{Extent, Files, is_litter};

#[cfg(not(target_family = "wasm"))]
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../scripts");
/// A page is an exported game, which brings every other mod with it.
#[cfg(target_family = "wasm")]
static SCRIPTS: Dir = Dir::new(
    "",
    &[include_dir::DirEntry::Dir(Dir::new("base", BASE.entries()))],
);
#[cfg(target_family = "wasm")]
const BASE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../scripts/base");

pub(super) fn names() -> impl Iterator<Item = String> {
    SCRIPTS
        .dirs()
        .map(|folder| folder.path().to_string_lossy().into_owned())
        .filter(|name| !is_litter(name))
}

pub(super) fn read(name: &str, reading: Extent) -> Files {
    let mut files = Files::default();
    let mut folders = Vec::from_iter(SCRIPTS.get_dir(name));
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let inner = file.path().strip_prefix(name).unwrap_or(file.path());
            let inner = inner.to_string_lossy().replace('\\', "/");
            if inner.split('/').any(is_litter) {
                continue;
            }
            let bytes = if reading.wants(&inner) {
                file.contents()
            } else {
                &[]
            };
            files.contents.insert(inner, bytes.to_vec().into());
        }
    }
    files
}
