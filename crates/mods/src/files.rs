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
    pub(super) fn wants(self, path: &str) -> bool {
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

/// A name with its accents composed, as keyboards type it. macOS stores them apart.
pub(super) fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// Files by their path with forward slashes, as they are gathered.
#[derive(Default)]
pub(super) struct Files {
    /// A file that the reading did not want is there, and empty.
    pub contents: BTreeMap<String, Contents>,
    /// Links that lead out of the mod.
    pub outside: Vec<String>,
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
        self.outside = self.outside.iter().filter_map(|it| inside(it)).collect();
        self.contents = std::mem::take(&mut self.contents)
            .into_iter()
            .filter_map(|(path, contents)| Some((inside(&path)?, contents)))
            .collect();
    }

    /// The one folder that holds every main script and manifest, with its closing slash.
    fn wrapper(&self) -> Option<String> {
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
