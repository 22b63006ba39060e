//! Changes that no watch on a mod's own folder reports.
//!
//! A watch stays with the folder that it was put on. It says nothing when a parent is swapped or a
//! link is repointed, and there is none on a dependency that has not arrived. So these few paths
//! are looked at on a timer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::contents::Stamp;
use crate::files::MANIFEST;
use crate::resolve::Resolved;
use crate::search::{self, SearchPath};
use crate::versions::folders_around;

/// Which file or folder a path leads to.
#[derive(PartialEq)]
struct FileIdentity {
    real_path: PathBuf,
    /// A folder that is made again at once may get its old inode, but not its old time.
    created: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl FileIdentity {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self {
            real_path: path.canonicalize().ok()?,
            created: metadata.created().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&metadata),
        })
    }
}

/// The paths of the mods in play, and where each leads.
#[derive(PartialEq)]
pub(super) struct Roots(Vec<(PathBuf, Option<FileIdentity>)>);

impl Roots {
    pub fn of(mods: &[Resolved]) -> Self {
        let paths = mods.iter().flat_map(|one| {
            let found_at = one.listing.found_at.as_deref();
            one.location().path().into_iter().chain(found_at)
        });
        Self(
            paths
                .map(|path| (path.into(), FileIdentity::of(path)))
                .collect(),
        )
    }
}

/// What could serve as a dependency, with enough of each to tell when it changes.
#[derive(PartialEq)]
pub(super) struct Neighbours {
    folders: BTreeSet<PathBuf>,
    mods: Vec<(PathBuf, Option<Stamp>)>,
}

impl Neighbours {
    pub fn of(mods: &[Resolved], search: &SearchPath) -> Self {
        let has_dependencies = |one: &&Resolved| {
            let manifest = one.listing.manifest.as_ref();
            manifest.is_some_and(|manifest| !manifest.dependencies.is_empty())
        };
        let askers = mods.iter().filter(has_dependencies);
        let mut folders: BTreeSet<_> = askers.flat_map(|it| folders_around(&it.listing)).collect();
        if !folders.is_empty() {
            folders.extend(search.folders.iter().cloned());
        }
        let mut paths: Vec<_> = (folders.iter())
            .flat_map(|folder| search::paths_of_mods(folder))
            .collect();
        paths.sort();
        let stamped = paths.into_iter().map(|path| {
            let stamp = manifest_stamp(&path);
            (path, stamp)
        });
        Self {
            mods: stamped.collect(),
            folders,
        }
    }
}

/// The stamp of the file that gives a mod its name and version.
fn manifest_stamp(root: &Path) -> Option<Stamp> {
    let metadata = if root.is_dir() {
        let own = root.join(MANIFEST).metadata().ok();
        own.or_else(|| search::wrapped(root)?.join(MANIFEST).metadata().ok())
    } else {
        root.metadata().ok()
    };
    metadata.as_ref().map(Stamp::of)
}
