//! Noticing saves.
//!
//! An event only means "a mod may have changed". After a moment of quiet the mods are read again, off
//! the game's thread, and their contents decide. That absorbs atomic saves, truncation and litter.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::folder::{self, Found};
use super::package::{Origin, Reading, has_extension, is_litter};
use super::resolve::{Request, Resolved};
use crate::text::tell;

const QUIET: Duration = Duration::from_millis(40);
/// A file that never stops changing does not hold a reload back for longer than this.
const PATIENCE: Duration = Duration::from_secs(1);
/// A script that has just become empty, or a mod that has just gone, is most likely half-way through a slow save.
const SLOW_SAVE: Duration = Duration::from_millis(400);
const POLL: Duration = Duration::from_millis(40);

enum Signal {
    Stirred,
    Stop,
}

pub(crate) struct Watcher {
    changes: Receiver<Vec<Resolved>>,
    signals: Sender<Signal>,
}

impl Watcher {
    /// `known` is what has been loaded. With `poll`, the system's notices are not used.
    pub fn start(request: Request, known: &[Resolved], poll: bool) -> Self {
        let ((signals, inbox), (outbox, changes)) = (mpsc::channel(), mpsc::channel());
        let mut watch = Watch {
            request,
            known: known.to_vec(),
            poll,
            inbox,
            signals: signals.clone(),
            stamps: Vec::new(),
        };
        if let Err(error) = std::thread::Builder::new()
            .name("watcher".into())
            .spawn(move || watch.run(&outbox))
        {
            tell(format!("saves will not be noticed: {error}"));
        }
        Self { changes, signals }
    }

    /// The mods as they now are, if they have changed.
    pub fn latest(&self) -> Option<Vec<Resolved>> {
        self.changes.try_iter().last()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
    }
}

struct Watch {
    request: Request,
    known: Vec<Resolved>,
    poll: bool,
    inbox: Receiver<Signal>,
    signals: Sender<Signal>,
    stamps: Vec<(PathBuf, u64, Option<SystemTime>)>,
}

impl Watch {
    fn run(&mut self, outbox: &Sender<Vec<Resolved>>) -> Option<()> {
        let mut listening = None;
        loop {
            // Listening starts before reading, so that no save falls between the two. It starts afresh
            // each time, because a folder that was replaced or added has no watch.
            let former = std::mem::replace(&mut listening, self.listen());
            let fresh = self.request.resolve();
            if self.looks_half_saved(&fresh) && self.stirs_within(SLOW_SAVE)? {
                self.wait_for_quiet()?;
                continue;
            }
            let summary = |mods: &[Resolved]| {
                mods.iter()
                    .map(|one| (one.origin.clone(), one.fingerprint()))
                    .collect::<Vec<_>>()
            };
            if summary(&fresh) != summary(&self.known) {
                outbox.send(fresh.clone()).ok()?;
                let moved = !fresh
                    .iter()
                    .map(|one| &one.origin)
                    .eq(self.known.iter().map(|one| &one.origin));
                self.known = fresh;
                if moved {
                    continue;
                }
            }
            drop(former);
            while !self.stirs_within(Duration::from_secs(3600))? {}
            self.wait_for_quiet()?;
        }
    }

    fn looks_half_saved(&self, fresh: &[Resolved]) -> bool {
        let filled = |one: &Resolved| {
            one.packages.as_ref().map_or(0, |all| {
                all[&one.name]
                    .files
                    .values()
                    .filter(|content| !content.is_empty())
                    .count()
            })
        };
        self.known.iter().any(|old| {
            fresh
                .iter()
                .any(|new| new.origin == old.origin && filled(new) < filled(old))
        })
    }

    fn wait_for_quiet(&mut self) -> Option<()> {
        let start = Instant::now();
        while self.stirs_within(QUIET)? && start.elapsed() < PATIENCE {}
        Some(())
    }

    /// Whether anything changed in that time, or none if the watch is over.
    fn stirs_within(&mut self, time: Duration) -> Option<bool> {
        let start = Instant::now();
        loop {
            match self.inbox.recv_timeout(if self.poll { POLL } else { time }) {
                Ok(Signal::Stirred) => return Some(true),
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) if self.poll && self.restamp() => return Some(true),
                Err(RecvTimeoutError::Timeout) if start.elapsed() >= time => return Some(false),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn roots(&self) -> Vec<PathBuf> {
        self.known
            .iter()
            .filter_map(|one| {
                if let Origin::Disk(path) = &one.origin {
                    Some(path.clone())
                } else {
                    None
                }
            })
            .collect()
    }

    /// Where a dependency that is missing might turn up.
    fn shelves(&self) -> Vec<PathBuf> {
        let parents = self
            .roots()
            .into_iter()
            .filter_map(|root| root.parent().map(Path::to_owned));
        parents
            .chain(self.request.search.folders.iter().cloned())
            .collect()
    }

    fn is_missing_something(&self) -> bool {
        self.known.iter().any(|one| one.packages.is_err())
    }

    /// Notes every file's size and time, and says whether any differs from the last time.
    fn restamp(&mut self) -> bool {
        let mut stamps = Vec::new();
        let mut stamp = |path: &Path, metadata: std::fs::Metadata| {
            stamps.push((path.to_owned(), metadata.len(), metadata.modified().ok()))
        };
        let shelves = if self.is_missing_something() {
            self.shelves()
        } else {
            Vec::new()
        };
        for path in self
            .roots()
            .iter()
            .filter(|root| root.is_file())
            .chain(&shelves)
        {
            path.metadata()
                .into_iter()
                .for_each(|metadata| stamp(path, metadata));
        }
        for root in self.roots() {
            let _ = folder::walk(&root, |inner, path, found| {
                if let (Found::File(metadata), true) = (found, Reading::Playable.wants(inner)) {
                    stamp(path, metadata);
                }
                Ok(())
            });
        }
        std::mem::replace(&mut self.stamps, stamps) != self.stamps
    }

    fn listen(&mut self) -> Option<RecommendedWatcher> {
        if !self.poll {
            match self.subscribe() {
                Ok(watcher) => return Some(watcher),
                Err(error) => tell(format!(
                    "the system will not report saves ({error}), so the files are polled"
                )),
            }
        }
        self.poll = true;
        self.restamp();
        None
    }

    fn subscribe(&self) -> notify::Result<RecommendedWatcher> {
        let (roots, signals, anywhere) = (
            self.roots(),
            self.signals.clone(),
            self.is_missing_something(),
        );
        let mut folders = self.shelves();
        for root in roots.iter().filter(|root| root.is_dir()) {
            folders.push(root.clone());
            let _ = folder::walk(root, |_, path, found| {
                folders.extend(matches!(found, Found::Folder).then(|| path.to_owned()));
                Ok(())
            });
        }
        let watched = folders.clone();
        let matters = move |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_content = Reading::Playable.wants(&name)
                || has_extension(path, "zip")
                || path.is_dir()
                || watched.contains(path);
            roots.contains(path)
                || (is_content
                    && !is_litter(&name)
                    && (anywhere || roots.iter().any(|root| path.starts_with(root))))
        };
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                // Reading the files is itself an access, which would loop.
                if event.map_or(true, |event| {
                    event.need_rescan()
                        || (!matches!(event.kind, EventKind::Access(_))
                            && event.paths.iter().any(&matters))
                }) {
                    let _ = signals.send(Signal::Stirred);
                }
            })?;
        folders.sort();
        folders.dedup();
        for folder in folders {
            watcher
                .watch(&folder, RecursiveMode::NonRecursive)
                .or_else(|error| if folder.exists() { Err(error) } else { Ok(()) })?;
        }
        Ok(watcher)
    }
}
