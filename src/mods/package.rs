//! One mod's files, read into memory.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::manifest::{MANIFEST, Manifest, is_allowed_in_name};
use super::{archive, folder};
use crate::text::{self, quoted};

pub(crate) const MAIN: &str = "main.lua";
const MEGABYTE: u64 = 1 << 20;
const LARGEST_SCRIPT: u64 = 4 * MEGABYTE;
const LARGEST_MOD: u64 = 256 * MEGABYTE;
pub(super) const MOST_FILES: usize = 10_000;

pub(super) static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A folder, a zip or a single script. The path is absolute.
    Disk(PathBuf),
    BuiltIn(String),
}

/// How much of a mod to read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    Manifest,
    /// Scripts, models and the manifest: the files whose change is a reload.
    Playable,
    Whole,
}

impl Reading {
    pub(super) fn wants(self, path: &str) -> bool {
        match self {
            Self::Manifest => path.rsplit('/').next() == Some(MANIFEST),
            Self::Playable => {
                Self::Manifest.wants(path)
                    || has_extension(path, "lua")
                    || has_extension(path, "glb")
            }
            Self::Whole => true,
        }
    }
}

pub(super) fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Dot files, and what editors and file managers leave lying about.
pub(super) fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || name.ends_with('~')
        || has_extension(name, "swp")
        || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini")
}

/// Files by their path with forward slashes, as they are gathered.
#[derive(Default)]
pub(super) struct Files {
    /// A file that the reading did not want is there, and empty.
    pub contents: BTreeMap<String, Vec<u8>>,
    /// Links that lead out of the mod.
    pub outside: Vec<String>,
    total: u64,
}

impl Files {
    /// Counts a file against the limits, before it is read.
    pub fn admit(&mut self, path: &str, size: u64) -> Result<(), String> {
        self.total = self.total.saturating_add(size);
        if size > LARGEST_SCRIPT && (has_extension(path, "lua") || Reading::Manifest.wants(path)) {
            return Err(format!(
                "{path} is {:.1} MB; the limit for a script is 4 MB",
                size as f64 / MEGABYTE as f64
            ));
        }
        if self.total > LARGEST_MOD {
            return Err(format!(
                "with {path}, its files come to more than the limit of 256 MB"
            ));
        }
        if self.contents.insert(path.into(), Vec::new()).is_some() {
            return Err(format!("it holds {path} twice"));
        }
        if self.contents.len() > MOST_FILES {
            Err(too_many_files())
        } else {
            Ok(())
        }
    }

    /// Steps inside a wrapper folder, as a downloaded zip has. A read-me may lie beside it.
    fn unwrap(&mut self) {
        let is_root = |path: &str| matches!(path, MAIN | MANIFEST);
        if self.contents.keys().any(|path| is_root(path)) {
            return;
        }
        let roots = self
            .contents
            .keys()
            .filter_map(|path| path.rsplit_once('/'))
            .filter(|(_, file)| is_root(file));
        let Some(wrapper) = roots
            .clone()
            .map(|(folder, _)| format!("{folder}/"))
            .min_by_key(String::len)
        else {
            return;
        };
        if roots
            .clone()
            .all(|(folder, _)| format!("{folder}/").starts_with(&wrapper))
        {
            let inside = |(path, content): (String, _)| {
                Some((path.strip_prefix(&wrapper)?.to_owned(), content))
            };
            self.contents = std::mem::take(&mut self.contents)
                .into_iter()
                .filter_map(inside)
                .collect();
        }
    }
}

pub(super) fn too_many_files() -> String {
    "it has more than the limit of 10,000 files".into()
}

#[derive(Debug)]
pub(crate) struct Package {
    pub name: String,
    pub manifest: Manifest,
    /// `main.lua`, a single file's own name, or none for a library.
    pub main: Option<String>,
    pub files: BTreeMap<String, Vec<u8>>,
    outside: Vec<String>,
    pub fingerprint: u64,
}

impl Origin {
    /// What the mod is called if its manifest does not say.
    pub fn name(&self) -> String {
        let name = match self {
            Self::BuiltIn(name) => return name.clone(),
            Self::Disk(path) if path.is_dir() => path.file_name(),
            Self::Disk(path) => path.file_stem(),
        };
        text::clip(
            &name.map_or("mod".into(), |name| name.to_string_lossy()),
            100,
        )
        .replace(|character| !is_allowed_in_name(character), "_")
    }

    pub fn read(&self, reading: Reading) -> Result<Package, String> {
        let mut main = MAIN.to_owned();
        let files = match self {
            Self::BuiltIn(name) => Ok(built_in(name)),
            Self::Disk(path) if path.is_dir() => folder::read(path, reading),
            Self::Disk(path) if !path.is_file() => Err("it is gone".into()),
            Self::Disk(path) if has_extension(path, "lua") => {
                main = format!("{}.lua", self.name());
                folder::read_single(path, &main)
            }
            Self::Disk(path) if has_extension(path, "zip") => archive::read(path, reading),
            Self::Disk(_) => Err("a mod is a folder, a .zip or a .lua file".into()),
        };
        let mut files = files.map_err(|cause| format!("{self}: {cause}"))?;
        files.unwrap();
        let manifest = files
            .contents
            .get(MANIFEST)
            .map(|bytes| Manifest::parse(bytes));
        let manifest = manifest
            .transpose()
            .map_err(|fault| format!("{}/{MANIFEST}:{fault}", self.name()))?;
        let main = files.contents.contains_key(&main).then_some(main);
        let misnamed = files.contents.keys().find(|path| {
            path.eq_ignore_ascii_case(MAIN) || path.eq_ignore_ascii_case("main.lua.txt")
        });
        if main.is_none()
            && (manifest.is_none()
                || misnamed.is_some()
                || files.outside.iter().any(|link| link == MAIN))
        {
            return Err(match misnamed {
                Some(real) => format!("{self}: there is no {MAIN}; rename {real} to it"),
                None if files.outside.iter().any(|link| link == MAIN) => {
                    format!("{self}: {MAIN} is a link to outside the mod")
                }
                None => format!("{self}: there is no {MAIN} in it"),
            });
        }
        let mut hasher = DefaultHasher::new();
        files
            .contents
            .iter()
            .filter(|(path, _)| Reading::Playable.wants(path))
            .for_each(|file| file.hash(&mut hasher));
        let manifest = manifest.unwrap_or_default();
        let name = manifest.name.clone().unwrap_or_else(|| self.name());
        Ok(Package {
            name,
            manifest,
            main,
            files: files.contents,
            outside: files.outside,
            fingerprint: hasher.finish(),
        })
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Disk(path) => path.display().fmt(formatter),
            Self::BuiltIn(_) => formatter.write_str("built in"),
        }
    }
}

fn built_in(name: &str) -> Files {
    let mut files = Files::default();
    let mut folders = Vec::from_iter(BUILT_IN.get_dir(name));
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = file
                .path()
                .strip_prefix(name)
                .unwrap_or(file.path())
                .to_string_lossy()
                .replace('\\', "/");
            if !path.split('/').any(is_litter) {
                files.contents.insert(path, file.contents().into());
            }
        }
    }
    files
}

impl Package {
    pub fn version(&self) -> semver::Version {
        self.manifest
            .version
            .clone()
            .unwrap_or(semver::Version::new(0, 0, 0))
    }

    /// The first of `paths` that is in the mod, or why none is. Letter case must match on every system.
    pub fn find(&self, paths: &[String]) -> Result<(&str, &[u8]), String> {
        if let Some((path, content)) = paths.iter().find_map(|path| self.files.get_key_value(path))
        {
            return Ok((path, content));
        }
        let (name, wanted) = (&self.name, &paths[0]);
        if let Some(link) = self
            .outside
            .iter()
            .find(|link| paths.iter().any(|path| Path::new(path).starts_with(link)))
        {
            return Err(format!(
                "{name}/{link} is a link to outside the mod, which is not followed"
            ));
        }
        if let Some(real) = self.files.keys().find(|real| {
            paths
                .iter()
                .any(|path| path.to_lowercase() == real.to_lowercase())
        }) {
            return Err(format!(
                "{name} has no {wanted}, but it has {real}; letter case must match"
            ));
        }
        let alike = self.files.keys().map(String::as_str).filter(|real| {
            real.len() < 200 && Path::new(real).extension() == Path::new(wanted).extension()
        });
        let hint = text::nearest(wanted, alike)
            .map_or(String::new(), |real| format!("; did you mean {real}?"));
        Err(format!("{name} has no file {}{hint}", quoted(wanted)))
    }
}
