//! Finding a mod by its path or its name.

use std::path::{Path, PathBuf};

use super::manifest::MANIFEST;
use super::package::{BUILT_IN, MAIN, Origin, Reading, has_extension, is_litter};
use crate::text::{quoted, suggest};

/// A folder such as Downloads may hold anything, so only this many of its entries are opened.
const MOST_ENTRIES: usize = 2000;

/// The folders that names are looked for in, in order. The built-in mods come after them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    pub folders: Vec<PathBuf>,
}

impl Search {
    pub fn new(given: &[PathBuf]) -> Self {
        // `cargo run` names the checkout, from whichever of its folders it is called.
        let run_by_cargo =
            std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
        let checkout = std::env::var_os("CARGO_MANIFEST_DIR")
            .filter(|_| run_by_cargo)
            .map(|root| Path::new(&root).join("scripts"));
        let data = dirs::data_dir().map(|data| data.join("teacup").join("mods"));
        let all = given
            .iter()
            .cloned()
            .chain(["mods".into(), "scripts".into()])
            .chain(checkout)
            .chain(data);
        let mut folders = Vec::new();
        for folder in all.filter_map(|folder| folder.canonicalize().ok()) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        Self { folders }
    }

    /// A mod as it is given on the command line.
    pub fn locate(&self, given: &Path) -> Result<Origin, String> {
        let by_name = || {
            given
                .to_str()
                .filter(|name| !name.contains(['/', '\\']))
                .and_then(|name| self.named(name, None).next())
        };
        match given.canonicalize() {
            Ok(path) if path.is_dir() && !is_mod(&path) => {
                Ok(by_name().unwrap_or(Origin::Disk(path)))
            }
            Ok(path) => {
                let is_part = (path.ends_with(MAIN) || path.ends_with(MANIFEST))
                    && path.with_file_name(MANIFEST).is_file();
                Ok(Origin::Disk(
                    path.parent().filter(|_| is_part).unwrap_or(&path).into(),
                ))
            }
            Err(_) => by_name().ok_or_else(|| {
                let (given, names) = (
                    given.to_string_lossy(),
                    self.all().iter().map(Origin::name).collect::<Vec<_>>(),
                );
                format!(
                    "there is no mod at or called {}{}",
                    quoted(&given),
                    suggest(&given, names.iter().map(String::as_str))
                )
            }),
        }
    }

    /// The mods called `name`, in the order of the search. One that cannot be read goes by its file's name.
    pub fn named<'a>(
        &'a self,
        name: &'a str,
        beside: Option<&'a Origin>,
    ) -> impl Iterator<Item = Origin> + 'a {
        let beside = beside.and_then(|origin| {
            if let Origin::Disk(path) = origin {
                path.parent()
            } else {
                None
            }
        });
        let on_disk = beside
            .into_iter()
            .chain(self.folders.iter().map(PathBuf::as_path))
            .flat_map(move |folder| {
                let mut found = mods_in(folder);
                found.sort_by_cached_key(|origin| origin.name() != name);
                found.into_iter().filter(move |origin| {
                    origin
                        .read(Reading::Manifest)
                        .map_or_else(|_| origin.name(), |package| package.name)
                        == name
                })
            });
        on_disk.chain(built_in().filter(move |origin| origin.name() == name))
    }

    pub fn all(&self) -> Vec<Origin> {
        self.folders
            .iter()
            .flat_map(|folder| mods_in(folder))
            .chain(built_in())
            .collect()
    }
}

fn built_in() -> impl Iterator<Item = Origin> {
    BUILT_IN
        .dirs()
        .map(|folder| folder.path().to_string_lossy().into_owned())
        .filter(|name| !is_litter(name))
        .map(Origin::BuiltIn)
}

fn is_mod(path: &Path) -> bool {
    let is_root = |folder: &Path| folder.join(MAIN).is_file() || folder.join(MANIFEST).is_file();
    // Unzipping often gives a folder inside one of the same name.
    let wraps = || {
        path.file_name()
            .is_some_and(|name| is_root(&path.join(name)))
    };
    if path.is_dir() {
        is_root(path) || wraps()
    } else {
        has_extension(path, "zip") || has_extension(path, "lua")
    }
}

fn mods_in(folder: &Path) -> Vec<Origin> {
    let entries = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| !is_litter(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| is_mod(path))
        .take(MOST_ENTRIES)
        .collect();
    paths.sort();
    paths
        .into_iter()
        .filter_map(|path| path.canonicalize().ok())
        .map(Origin::Disk)
        .collect()
}
