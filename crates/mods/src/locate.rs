//! From a file's path within a mod back to the disk.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::files::{Files, has_extension};
use super::folder::{self, Found};
use super::origin::Origin;

impl Origin {
    /// Whether its scripts are files of their own on the disk, as those of a zip or a built-in mod are not.
    pub fn has_loose_files(&self) -> bool {
        self.path()
            .is_some_and(|path| path.is_dir() || !has_extension(path, "zip"))
    }

    /// The file that a script of the mod is read from now.
    pub fn path_of_script(&self, inner: &str) -> Option<PathBuf> {
        let root = self.path().filter(|_| self.has_loose_files())?;
        if !root.is_dir() {
            return Some(root.into());
        }
        // A name on the disk may be spelled otherwise, lie in a wrapper folder, or be a link.
        let mut files = Files::default();
        let mut paths = BTreeMap::new();
        let walked = folder::walk(root, |inner, path, found| match found {
            Found::File(_) => {
                paths.insert(inner.to_owned(), path.to_owned());
                files.add(inner, 0)
            }
            Found::LeftOut(_) => Ok(()),
        });
        walked.ok()?;
        paths.remove(&(files.wrapper().unwrap_or_default() + inner))
    }
}
