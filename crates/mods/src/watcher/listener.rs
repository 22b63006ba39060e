//! Listening for changes to the mods' own files, through the system's notices.

use std::path::{Path, PathBuf};

use notify::event::{EventKind, EventKindMask, ModifyKind};
use notify::{Config, Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::{Extent, is_litter};

/// What a listener has heard of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FileChange {
    Contents,
    /// A mod's folder came or went, or notices were lost, so the listener may now be deaf to part of a mod.
    Folders,
}

/// Listens until it is dropped.
pub(super) struct FileListener(RecommendedWatcher);

impl FileListener {
    /// `roots` are the mods' folders, zips and single scripts.
    pub fn start(
        roots: Vec<PathBuf>,
        report: impl Fn(FileChange) + Send + 'static,
    ) -> notify::Result<Self> {
        let filter = Filter {
            roots: roots.clone(),
        };
        let handler = move |event| filter.change(event).into_iter().for_each(&report);
        // Reading a mod is an access, and hearing of that would make a loop.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let mut listener = Self(RecommendedWatcher::new(handler, config)?);
        let (folders, files): (Vec<_>, Vec<_>) = roots.iter().partition(|root| root.is_dir());
        for file in files {
            // An editor replaces the file, and the system's watch would stay with the old one.
            let parent = file.parent();
            if parent.is_none_or(|parent| !folders.iter().any(|it| parent.starts_with(it))) {
                listener.watch(parent.unwrap_or(file), RecursiveMode::NonRecursive)?;
            }
        }
        for root in folders {
            // One watch for a whole mod, since macOS allows only about twenty.
            listener.watch(root, RecursiveMode::Recursive)?;
        }
        Ok(listener)
    }

    /// A path that is gone is no error, since its return is noticed without a watch.
    fn watch(&mut self, path: &Path, mode: RecursiveMode) -> notify::Result<()> {
        match self.0.watch(path, mode) {
            Err(error) if path.exists() => Err(error),
            _ => Ok(()),
        }
    }
}

struct Filter {
    roots: Vec<PathBuf>,
}

impl Filter {
    fn change(&self, event: notify::Result<Event>) -> Option<FileChange> {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            _ => return Some(FileChange::Folders),
        };
        let is_write = match event.kind {
            EventKind::Modify(ModifyKind::Name(_)) => false,
            EventKind::Modify(_) => true,
            _ => false,
        };
        let changes = (event.paths.iter()).filter_map(|path| self.change_at(path, is_write));
        changes.max()
    }

    fn change_at(&self, path: &Path, is_write: bool) -> Option<FileChange> {
        if self.roots.iter().any(|root| root == path) {
            return Some(if is_write {
                FileChange::Contents
            } else {
                FileChange::Folders
            });
        }
        let inner = self
            .roots
            .iter()
            .find_map(|it| path.strip_prefix(it).ok())?;
        let name = inner.file_name()?.to_string_lossy();
        if is_litter(&name) || inner.starts_with(".git") {
            None
        } else if is_write {
            Extent::Playable
                .wants(&name)
                .then_some(FileChange::Contents)
        } else {
            // What was moved or removed may have been a folder of scripts, whatever its name.
            Some(FileChange::Contents)
        }
    }
}
