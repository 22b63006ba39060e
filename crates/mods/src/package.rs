//! One mod's files, read into memory.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::contents::Contents;
use super::error::FileError;
use super::files::{Extent, Files, LeftOut, MAIN, MANIFEST, composed};
use super::manifest::{self, Manifest};
use teacup_text as text;

/// Longer paths are not offered as what may have been meant, since comparing them is slow.
const LONGEST_SUGGESTION: usize = 200;

#[derive(Clone, Debug)]
pub struct Package {
    pub name: String,
    pub manifest: Manifest,
    /// `main.lua`, a single file's own name, or none for a library.
    pub main: Option<String>,
    /// A file of a kind that was not read is listed, and empty.
    pub files: BTreeMap<String, Contents>,
    /// What is in its folder or zip but is no part of it.
    pub left_out: BTreeMap<String, LeftOut>,
    /// A hash of the files whose change is a reload.
    pub fingerprint: u64,
}

impl Package {
    pub(super) fn new(
        name: String,
        manifest: Manifest,
        main: Option<String>,
        files: Files,
    ) -> Self {
        Self {
            name,
            manifest,
            main,
            fingerprint: fingerprint_of(&files.contents),
            files: files.contents,
            left_out: files.left_out,
        }
    }

    /// Makes it what it would be if it were read after a save of this script.
    pub fn replace_script(&mut self, path: &str, contents: Contents) {
        self.files.insert(path.into(), contents);
        self.fingerprint = fingerprint_of(&self.files);
    }

    /// The first of `paths` that is in the mod, or why none is.
    pub fn find(&self, paths: &[String]) -> Result<(&str, &[u8]), FileError> {
        let (path, contents) = self.first_of(paths)?;
        Ok((path, contents))
    }

    /// A script, model, image or sound, with its path as the mod spells it.
    pub fn file(&self, path: &str) -> Result<(&str, &Contents), FileError> {
        let (path, contents) = self.first_of(&[path.into()])?;
        if !Extent::Playable.wants(path) {
            return Err(FileError::UnknownKind {
                name: self.name.clone(),
                path: path.into(),
            });
        }
        Ok((path, contents))
    }

    fn first_of(&self, paths: &[String]) -> Result<(&str, &Contents), FileError> {
        let found = paths.iter().find_map(|path| {
            let as_written = self.files.get_key_value(path);
            as_written.or_else(|| self.files.get_key_value(&composed(path)))
        });
        match found {
            Some((path, contents)) => Ok((path, contents)),
            None => Err(self.why_missing(paths)),
        }
    }

    fn why_missing(&self, paths: &[String]) -> FileError {
        let name = self.name.clone();
        let path = paths[0].clone();
        let leads_through = |link: &&String| paths.iter().any(|it| Path::new(it).starts_with(link));
        let mut links = self
            .left_out
            .keys()
            .filter(|it| self.left_out[*it] == LeftOut::Link);
        if let Some(link) = links.find(leads_through).cloned() {
            return FileError::LinkOutside { name, link };
        }
        let lower_case: Vec<_> = paths.iter().map(|path| path.to_lowercase()).collect();
        let mut listed = self.files.keys();
        if let Some(real) = listed.find(|real| lower_case.contains(&real.to_lowercase())) {
            let real = real.clone();
            return FileError::WrongCase { name, path, real };
        }
        let extension = Path::new(&path).extension();
        let alike = self.files.keys().map(String::as_str).filter(|real| {
            real.len() < LONGEST_SUGGESTION && Path::new(real).extension() == extension
        });
        let nearest = text::nearest(&path, alike).map(String::from);
        FileError::Missing {
            name,
            path,
            nearest,
        }
    }

    /// The files of a mod that is called `name` whatever its folder or zip is called.
    pub fn portable_files(&self, name: &str) -> BTreeMap<String, Contents> {
        let mut files = self.files.clone();
        if let Some(script) = self.main.as_ref().and_then(|main| files.remove(main)) {
            files.insert(MAIN.into(), script);
        }
        if self.manifest.name.as_deref() != Some(name) {
            let old = files.remove(MANIFEST).unwrap_or_default();
            files.insert(
                MANIFEST.into(),
                manifest::with_key(&old, "name", name).into(),
            );
        }
        files
    }
}

fn fingerprint_of(files: &BTreeMap<String, Contents>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (path, contents) in files {
        if Extent::Playable.wants(path) {
            path.hash(&mut hasher);
            contents.fingerprint().hash(&mut hasher);
        }
    }
    hasher.finish()
}
