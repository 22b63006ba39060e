//! Where a mod's files are, and reading them from there.

mod held;

use std::path::{Path, PathBuf};

use self::held::Held;
use super::error::{ModError, ReadError};
use super::files::{
    Extent, Files, LARGEST_SCRIPT, LeftOut, MAIN, MANIFEST, composed, has_extension,
};
use super::manifest::{LONGEST_NAME, Manifest, is_allowed_in_name};
use super::package::Package;
use super::{archive, built_in, folder};
use teacup_text as text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A folder, a zip or a single script. The path is absolute, with no link in it.
    Disk(PathBuf),
    BuiltIn(String),
    /// A zip that was handed over, and is kept in memory.
    Held(Held),
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Disk(path) => Some(path),
            Self::BuiltIn(_) | Self::Held(_) => None,
        }
    }

    /// A mod in memory that has no files yet.
    pub fn empty_held(file_name: &str) -> Self {
        Self::Held(Held::new(file_name))
    }

    pub fn held(&self) -> Option<&Held> {
        match self {
            Self::Held(held) => Some(held),
            Self::Disk(_) | Self::BuiltIn(_) => None,
        }
    }

    /// What the mod is called if its manifest does not say.
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(name) => name.clone(),
            Self::Held(held) => name_from(Path::new(&*held.file_name).file_stem()),
            Self::Disk(path) if path.is_dir() => name_from(path.file_name()),
            Self::Disk(path) => name_from(path.file_stem()),
        }
    }

    pub fn read(&self, reading: Extent) -> Result<Package, ModError> {
        self.read_as(self.name(), reading)
    }

    /// Reads a mod that is called `name` if its manifest does not say.
    pub(super) fn read_as(&self, name: String, reading: Extent) -> Result<Package, ModError> {
        let mut main = MAIN.to_owned();
        let files = match self {
            Self::BuiltIn(name) => Ok(built_in::read(name, reading)),
            Self::Held(held) => Ok(held.read()),
            Self::Disk(path) if path.is_dir() => folder::read(path, reading),
            Self::Disk(path) if !path.is_file() => Err(ReadError::Gone),
            Self::Disk(path) if has_extension(path, "lua") => {
                main = format!("{name}.lua");
                folder::read_single(path, &main)
            }
            Self::Disk(path) if has_extension(path, "zip") => archive::read(path, reading),
            Self::Disk(_) => Err(ReadError::WrongKind),
        };
        let unreadable = |cause| ModError::Unreadable {
            origin: self.clone(),
            cause,
        };
        let mut files = files.map_err(unreadable)?;
        files.enter_wrapper();
        let manifest = match files.contents.get(MANIFEST) {
            Some(bytes) => Manifest::parse(bytes).map_err(|cause| ModError::Manifest {
                name: name.clone(),
                cause,
            })?,
            None => Manifest::default(),
        };
        let main = files.contents.contains_key(&main).then_some(main);
        if main.is_none() {
            check_library(&files).map_err(unreadable)?;
        }
        let name = manifest.name.clone().unwrap_or(name);
        Ok(Package::new(name, manifest, main, files))
    }

    /// The manifest alone, or none if it cannot be read. A search asks this of many mods, so a
    /// folder is not walked where its top level tells.
    pub(super) fn manifest(&self) -> Option<Manifest> {
        if let Self::Disk(root) = self {
            let path = root.join(MANIFEST);
            match path.symlink_metadata() {
                Ok(file) if file.is_file() && file.len() <= LARGEST_SCRIPT => {
                    return Manifest::parse(&folder::read_file(&path, file.len()).ok()?).ok();
                }
                Err(_) if root.join(MAIN).is_file() => return Some(Manifest::default()),
                _ => {}
            }
        }
        Some(self.read(Extent::Manifest).ok()?.manifest)
    }
}

/// The name of a folder or file, made fit to name a mod.
pub fn name_from(file_name: Option<&std::ffi::OsStr>) -> String {
    let name = file_name.map_or("mod".into(), |name| composed(&name.to_string_lossy()));
    text::clip(&name, LONGEST_NAME).replace(|character| !is_allowed_in_name(character), "_")
}

/// A mod with no main script must be a library, and not a level whose script has gone astray.
fn check_library(files: &Files) -> Result<(), ReadError> {
    // Notepad adds the second ending, and Explorer hides it.
    let is_misnamed = |path: &&String| {
        path.eq_ignore_ascii_case(MAIN) || path.eq_ignore_ascii_case("main.lua.txt")
    };
    if let Some(real) = files.contents.keys().find(is_misnamed) {
        Err(ReadError::MisnamedMain(real.clone()))
    } else if files.left_out.get(MAIN) == Some(&LeftOut::Link) {
        Err(ReadError::LinkedMain)
    } else if !files.contents.contains_key(MANIFEST) {
        Err(ReadError::NoMain)
    } else {
        Ok(())
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Disk(path) => path.display().fmt(formatter),
            Self::Held(held) => formatter.write_str(&held.file_name),
            Self::BuiltIn(_) => formatter.write_str("built in"),
        }
    }
}
