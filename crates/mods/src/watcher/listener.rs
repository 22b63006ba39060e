//! Listening for changes to the mods' own files, through the system's notices or by polling.

use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::event::{EventKind, EventKindMask, ModifyKind};
use notify::{Config, Event, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::{Extent, is_litter};
use crate::folder::{self, Found};

/// With the wait for quiet, a polled save still shows within the promised 150 ms.
const POLL_INTERVAL: Duration = Duration::from_millis(30);

/// What a listener has heard of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FileChange {
    Contents,
    /// A folder came or went, so the listener may now be deaf to part of a mod.
    Folders,
}

/// Listens until it is dropped.
pub(super) struct FileListener(Box<dyn Watcher>);

impl FileListener {
    /// `roots` are the mods' folders, zips and single scripts.
    pub fn start(
        roots: Vec<PathBuf>,
        polls: bool,
        report: impl Fn(FileChange) + Send + 'static,
    ) -> notify::Result<Self> {
        let filter = Filter {
            roots: roots.clone(),
            polls,
        };
        let handler = move |event| filter.change(event).into_iter().for_each(&report);
        // Reading a mod is an access, and hearing of that would make a loop.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false)
            .with_poll_interval(POLL_INTERVAL);
        let mut listener = if polls {
            Self(Box::new(PollWatcher::new(handler, config)?))
        } else {
            Self(Box::new(RecommendedWatcher::new(handler, config)?))
        };
        let (folders, files): (Vec<_>, Vec<_>) = roots.iter().partition(|root| root.is_dir());
        for file in files {
            // An editor replaces the file, and the system's watch would stay with the old one.
            let parent = file.parent().filter(|_| !polls);
            if parent.is_none_or(|parent| !folders.iter().any(|it| parent.starts_with(it))) {
                listener.watch(parent.unwrap_or(file), RecursiveMode::NonRecursive)?;
            }
        }
        for root in folders {
            if polls {
                listener.poll_each_folder(root)?;
            } else {
                // One watch for a whole mod, since macOS allows only about twenty.
                listener.watch(root, RecursiveMode::Recursive)?;
            }
        }
        Ok(listener)
    }

    /// A recursive poll would also go through `.git`, many times a second.
    fn poll_each_folder(&mut self, root: &Path) -> notify::Result<()> {
        let mut folders = vec![root.to_owned()];
        // A mod that cannot be walked is reported when it is read.
        let _ = folder::walk(root, |_, path, found| {
            if let Found::Folder = found {
                folders.push(path.into());
            }
            Ok(())
        });
        let mut folders = folders.iter();
        folders.try_for_each(|folder| self.watch(folder, RecursiveMode::NonRecursive))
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
    polls: bool,
}

impl Filter {
    fn change(&self, event: notify::Result<Event>) -> Option<FileChange> {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            // A poll fails again on each round for as long as a path is missing.
            Err(_) if self.polls => return None,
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
            // A poll reports a link that was repointed as a write.
            let matters = Extent::Playable.wants(&name) || path.is_symlink();
            matters.then_some(FileChange::Contents)
        } else if self.polls && path.is_dir() {
            Some(FileChange::Folders)
        } else {
            // What was moved or removed may have been a folder of scripts, whatever its name.
            Some(FileChange::Contents)
        }
    }
}
