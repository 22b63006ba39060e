//! Which files belong to a mod, and the limits on them.

use std::collections::BTreeMap;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::contents::Contents;
use super::error::ReadError;
use super::media::MEDIA_EXTENSIONS;

pub const MAIN: &str = "main.lua";
pub const MANIFEST: &str = "mod.toml";

const MEGABYTE: u64 = 1 << 20;
pub(super) const LARGEST_SCRIPT: u64 = 4 * MEGABYTE;
const LARGEST_MOD: u64 = 256 * MEGABYTE;
pub(super) const MOST_FILES: usize = 10_000;

/// How much of a mod to read.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Manifest,
    /// Scripts, models, images, sounds and the manifest: the files whose change is a reload.
    Playable,
    Whole,
}

impl Extent {
    /// Whether a file with this path is read.
    pub fn wants(self, path: &str) -> bool {
        match self {
            Self::Manifest => path.rsplit('/').next() == Some(MANIFEST),
            Self::Playable => is_source(path) || is_media(path),
            Self::Whole => true,
        }
    }
}

/// Whether the file is a script or a manifest.
pub(super) fn is_source(path: &str) -> bool {
    has_extension(path, "lua") || Extent::Manifest.wants(path)
}

fn is_media(path: &str) -> bool {
    MEDIA_EXTENSIONS
        .iter()
        .any(|extension| has_extension(path, extension))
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

/// Why something in a mod's folder or zip is no part of the mod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum LeftOut {
    #[error("hidden and temporary files")]
    Litter,
    #[error("backups")]
    Backup,
    #[error("zips")]
    Zip,
    #[error("exported games")]
    Game,
    #[error("links to what is no part of the mod")]
    Link,
    #[error("what lies beside the mod's own folder")]
    BesideWrapper,
    #[error("what is too deep, or is neither a file nor a folder")]
    Unreachable,
}

impl LeftOut {
    /// Why a file with this name is left out, if it is. No script could read one of these kinds.
    pub(super) fn for_file(name: &str) -> Option<Self> {
        const BACKUP_EXTENSIONS: [&str; 10] = [
            "bak", "backup", "bk", "old", "orig", "rej", "save", "swo", "tmp", "autosave",
        ];
        let (_, extension) = name.rsplit_once('.')?;
        let extension = extension.to_ascii_lowercase();
        // Blender keeps level.blend1, level.blend2 and so on, and writes through level.blend@.
        let version = extension.strip_prefix("blend");
        let is_blenders = version.is_some_and(|it| it == "@" || it.parse::<u8>().is_ok());
        let is_jetbrains = extension.contains("___jb_");
        if is_blenders || is_jetbrains || BACKUP_EXTENSIONS.contains(&&*extension) {
            Some(Self::Backup)
        } else {
            (extension == "zip").then_some(Self::Zip)
        }
    }
}

/// A name with its accents composed, as keyboards type it. macOS stores them apart.
pub(super) fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// Files by their path with forward slashes, as they are gathered.
#[derive(Default)]
pub(super) struct Files {
    /// A file that the reading did not want is there, and empty.
    pub contents: BTreeMap<String, Contents>,
    pub left_out: BTreeMap<String, LeftOut>,
    total_size: u64,
}

impl Files {
    /// Lists a file and counts it against the limits, before it is read.
    pub fn add(&mut self, path: &str, size: u64) -> Result<(), ReadError> {
        self.total_size = self.total_size.saturating_add(size);
        if size > LARGEST_SCRIPT && is_source(path) {
            let megabytes = size as f64 / MEGABYTE as f64;
            let path = path.into();
            return Err(ReadError::LargeScript { path, megabytes });
        }
        if self.total_size > LARGEST_MOD {
            return Err(ReadError::LargeMod(path.into()));
        }
        if self.contents.contains_key(path) {
            return Err(ReadError::Twice(path.into()));
        }
        if self.contents.len() == MOST_FILES {
            return Err(ReadError::TooManyFiles);
        }
        self.contents.insert(path.into(), Contents::default());
        Ok(())
    }

    /// Steps inside a wrapper folder, as a downloaded zip has. A read-me may lie beside it.
    pub fn enter_wrapper(&mut self) {
        let Some(wrapper) = self.wrapper() else {
            return;
        };
        let inside = |path: &str| path.strip_prefix(&wrapper).map(str::to_owned);
        for (path, reason) in std::mem::take(&mut self.left_out) {
            self.left_out
                .insert(inside(&path).unwrap_or(format!("../{path}")), reason);
        }
        for (path, contents) in std::mem::take(&mut self.contents) {
            if let Some(inner) = inside(&path) {
                self.contents.insert(inner, contents);
            } else {
                self.left_out
                    .insert(format!("../{path}"), LeftOut::BesideWrapper);
            }
        }
    }

    /// The one folder that holds every main script and manifest, with its closing slash.
    pub fn wrapper(&self) -> Option<String> {
        let roots: Vec<&str> = self
            .contents
            .keys()
            .filter_map(|path| path.strip_suffix(MAIN).or(path.strip_suffix(MANIFEST)))
            .filter(|folder| folder.is_empty() || folder.ends_with('/'))
            .collect();
        let outermost = roots.iter().min_by_key(|folder| folder.len())?;
        let holds_all = roots.iter().all(|folder| folder.starts_with(outermost));
        (holds_all && !outermost.is_empty()).then(|| outermost.to_string())
    }
}
