//! Finding a mod by its path or its name.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::built_in;
use super::disk::WriteError;
use super::error::ModError;
use super::exported::{self, ExportedGame};
use super::files::{MAIN, MANIFEST, composed, has_extension, is_litter};
use super::manifest::Manifest;
use super::origin::Origin;
use teacup_text::suggest;

/// A folder such as Downloads may hold anything, so only this many of its entries are opened.
const MOST_ENTRIES: usize = 2000;

/// The folders that names are looked for in, in order. The built-in mods come after them.
#[derive(Clone, Debug, Default)]
pub struct SearchPath {
    /// Absolute paths. One that is not there yet may be made during play.
    pub folders: Vec<PathBuf>,
    /// Mods in memory, which come after the folders'.
    pub held: Vec<Origin>,
    /// The exported game that this program is.
    pub game: Option<Arc<ExportedGame>>,
}

/// A mod that a search came upon.
#[derive(Clone, Debug)]
pub(super) struct Listing {
    pub name: String,
    pub origin: Origin,
    /// The path that it was found at, which may go through links.
    pub found_at: Option<PathBuf>,
    /// None if it cannot be read. It then goes by its file's name.
    pub manifest: Option<Manifest>,
}

impl Listing {
    pub fn new(origin: Origin, found_at: Option<PathBuf>) -> Self {
        let manifest = origin.manifest();
        let declared = manifest.as_ref().and_then(|it| it.name.clone());
        Self {
            name: declared.unwrap_or_else(|| origin.name()),
            origin,
            found_at,
            manifest,
        }
    }

    /// The mod that a path leads to now.
    pub fn at(path: &Path) -> Option<Self> {
        Some(Self::new(follow(path)?, std::path::absolute(path).ok()))
    }

    fn is_folder(&self) -> bool {
        self.origin.path().is_some_and(Path::is_dir)
    }
}

/// Where a path leads now, through any links. A mod's main script or manifest stands for the mod.
pub(super) fn follow(path: &Path) -> Option<Origin> {
    let mut path = path.canonicalize().ok()?;
    let is_part = path.ends_with(MAIN) || path.ends_with(MANIFEST);
    if is_part && path.with_file_name(MANIFEST).is_file() {
        path.pop();
    }
    Some(Origin::Disk(path))
}

impl SearchPath {
    pub fn new(given: &[PathBuf], game: Option<ExportedGame>) -> Self {
        let mut folders = given.to_vec();
        match &game {
            Some(game) => folders.extend(game.mod_folders()),
            None => {
                folders.extend(["mods".into(), "scripts".into()]);
                folders.extend(checkout().map(|root| root.join("scripts")));
            }
        }
        let mut search = Self {
            game: game.map(Arc::new),
            ..Self::default()
        };
        folders.extend(search.data_folders().iter().map(|data| data.join("mods")));
        let absolute = folders.iter().map(std::path::absolute);
        search.folders = absolute.flatten().collect();
        search
    }

    /// For an exported game that has no disk.
    pub fn of_held(game: ExportedGame, held: Vec<Origin>) -> Self {
        Self {
            folders: Vec::new(),
            held,
            game: Some(game.into()),
        }
    }

    pub(super) fn list_held(&self) -> impl Iterator<Item = Listing> {
        self.held
            .iter()
            .map(|held| Listing::new(held.clone(), None))
    }

    /// This program's part of the user's data folder. Each exported game has its own.
    pub fn data_folder(&self) -> Option<PathBuf> {
        self.data_folders().into_iter().next()
    }

    /// Its own data folder, and then those that earlier versions of the game may have had.
    fn data_folders(&self) -> Vec<PathBuf> {
        let teacups = dirs::data_dir().map(|data| data.join("teacup"));
        match teacups.as_ref().zip(self.game.as_ref()) {
            Some((teacups, game)) => game.data_folders(teacups),
            None => Vec::from_iter(teacups),
        }
    }

    /// Gives an exported game whose id has changed the saves of its earlier versions, if this
    /// folder is where it keeps its own and is not there yet.
    pub fn inherit_saves(&self, saves: &Path) -> Result<(), WriteError> {
        exported::inherit_saves(&self.data_folders(), saves)
    }

    /// A mod as it is given on the command line.
    pub fn locate(&self, given: &Path) -> Result<Origin, ModError> {
        Ok(self.find(given)?.origin)
    }

    pub(super) fn find(&self, given: &Path) -> Result<Listing, ModError> {
        let by_name = || {
            let name = given.to_str().filter(|name| !name.contains(['/', '\\']))?;
            self.named(&composed(name)).next()
        };
        let found = if is_mod(given) {
            Listing::at(given).or_else(by_name)
        } else {
            // A folder or file that is no mod does not hide a mod of its name.
            by_name().or_else(|| Listing::at(given))
        };
        found.ok_or_else(|| {
            let given = given.to_string_lossy().into_owned();
            let names: Vec<_> = self.listings().map(|listing| listing.name).collect();
            let hint = suggest(&given, names.iter().map(String::as_str));
            ModError::NotFound { given, hint }
        })
    }

    /// The mods called `name`, the one that the name gives first.
    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = Listing> {
        self.listings().filter(move |listing| listing.name == name)
    }

    fn listings(&self) -> impl Iterator<Item = Listing> {
        let on_disk = self.folders.iter().flat_map(|folder| list(folder));
        on_disk.chain(self.list_held()).chain(list_built_in())
    }

    /// The mods to offer a player. An exported game does not offer Teacup's own levels.
    pub fn all(&self) -> Vec<Origin> {
        let mut all = Vec::new();
        for Listing { origin, .. } in self.listings() {
            let is_offered = self.game.is_none() || !matches!(origin, Origin::BuiltIn(_));
            if is_offered && !all.contains(&origin) {
                all.push(origin);
            }
        }
        all
    }
}

/// `cargo run` names the checkout, from whichever of its folders it is called.
fn checkout() -> Option<PathBuf> {
    let package = std::env::var_os("CARGO_PKG_NAME")?;
    let root = std::env::var_os("CARGO_MANIFEST_DIR")?;
    (package == "teacup").then(|| root.into())
}

pub(super) fn list_built_in() -> impl Iterator<Item = Listing> {
    built_in::names().map(|name| Listing::new(Origin::BuiltIn(name), None))
}

/// The mods in a folder, in [order of preference](sort_by_preference).
pub(super) fn list(folder: &Path) -> Vec<Listing> {
    let paths = paths_of_mods(folder);
    let mut listings: Vec<_> = paths.iter().filter_map(|path| Listing::at(path)).collect();
    // A slip in a folder's manifest must show as an error, and not swap the folder for its zip.
    let broken: Vec<_> = listings
        .iter()
        .filter(|listing| listing.manifest.is_none() && listing.is_folder())
        .map(|listing| listing.name.clone())
        .collect();
    listings.retain(|listing| listing.is_folder() || !broken.contains(&listing.origin.name()));
    sort_by_preference(&mut listings);
    listings
}

/// Of mods with one name the newest comes first, and a folder before its own zip.
pub(super) fn sort_by_preference(listings: &mut [Listing]) {
    listings.sort_by_cached_key(|listing| {
        let version = listing.manifest.as_ref().map(Manifest::version_or_zero);
        (
            listing.name.clone(),
            Reverse(version),
            Reverse(listing.is_folder()),
            Reverse(listing.origin.name() == listing.name),
            listing.origin.path().map(Path::to_owned),
        )
    });
}

/// What in a folder looks like a mod, in no set order. Nothing is opened.
pub(super) fn paths_of_mods(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| !is_litter(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .filter(|path| is_mod(path))
        .take(MOST_ENTRIES)
        .collect()
}

fn is_mod(path: &Path) -> bool {
    if !path.is_dir() {
        return has_extension(path, "zip") || has_extension(path, "lua");
    }
    let is_root = |folder: &Path| folder.join(MAIN).is_file() || folder.join(MANIFEST).is_file();
    is_root(path) || wrapped(path).is_some_and(|inner| is_root(&inner))
}

/// Unzipping often gives a folder inside one of the same name.
pub(super) fn wrapped(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(folder.file_name()?))
}
