//! Noticing saves.
//!
//! An event only means that a mod may have changed. After a moment of quiet the mods are read again,
//! off the game's thread, and their contents decide. That absorbs atomic saves, truncation and litter.

mod listener;
mod places;
mod poller;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use self::listener::{FileChange, FileListener};
use self::places::{Neighbours, Roots};
use self::poller::Poller;
use super::request::Request;
use super::resolve::Resolved;
use teacup_text::tell;

/// An editor's steps of one save come closer together than this.
const QUIET: Duration = Duration::from_millis(40);
/// A file that never stops changing does not hold a reload back for longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// A file that has just become empty or gone is most likely half-way through a slow save.
const SLOW_SAVE: Duration = Duration::from_millis(400);
/// How often the mods' own paths, and with polling their files, are looked at. With the wait for
/// quiet, a polled save still shows within the promised 150 ms.
const LOOK_INTERVAL: Duration = Duration::from_millis(30);
/// How often the mods are read while their files' times are too coarse to show a save.
const READ_INTERVAL: Duration = Duration::from_millis(100);
/// The folders around the mods may be large, so they are listed less often.
const NEIGHBOURS_INTERVAL: Duration = Duration::from_millis(250);

enum Signal {
    Changed(FileChange),
    Stop,
}

/// The [`Watcher`] was dropped, so its thread ends.
struct Stopped;

pub struct Watcher {
    changes: Receiver<Vec<Resolved>>,
    signals: Sender<Signal>,
}

impl Watcher {
    /// `loaded` is what is in play. With `polls`, the system's notices are not used.
    pub fn start(request: Request, loaded: &[Resolved], polls: bool) -> Self {
        let (signals, inbox) = mpsc::channel();
        let (outbox, changes) = mpsc::channel();
        let sender = signals.clone();
        let known = loaded.to_vec();
        let work = move || {
            let mut worker = Worker {
                roots: Roots::of(&known),
                neighbours: Neighbours::of(&known, &request.search),
                neighbours_listed: Instant::now(),
                listener: None,
                poller: None,
                must_listen_again: true,
                request,
                known,
                polls,
                inbox,
                sender,
                outbox,
            };
            while worker.take_in_changes().is_ok() {}
        };
        if let Err(error) = std::thread::Builder::new()
            .name("watcher".into())
            .spawn(work)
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

/// The watcher's thread.
struct Worker {
    request: Request,
    /// The mods as they were last read.
    known: Vec<Resolved>,
    roots: Roots,
    neighbours: Neighbours,
    neighbours_listed: Instant,
    polls: bool,
    listener: Option<FileListener>,
    poller: Option<Poller>,
    must_listen_again: bool,
    inbox: Receiver<Signal>,
    sender: Sender<Signal>,
    outbox: Sender<Vec<Resolved>>,
}

impl Worker {
    /// Reads the mods, sends them if they have changed, and waits for the next change.
    fn take_in_changes(&mut self) -> Result<(), Stopped> {
        // Listening starts before reading, so that no save falls between the two.
        if std::mem::take(&mut self.must_listen_again) {
            self.listen();
        }
        let fresh = self.request.resolve();
        if self.looks_half_saved(&fresh) && self.changes_within(SLOW_SAVE)? {
            return self.wait_for_quiet();
        }
        let is_same = |(new, old): (&Resolved, &Resolved)| {
            new.origin == old.origin && new.fingerprint() == old.fingerprint()
        };
        if fresh.len() != self.known.len() || !fresh.iter().zip(&self.known).all(is_same) {
            self.outbox.send(fresh.clone()).map_err(|_| Stopped)?;
        }
        self.known = fresh;
        // A mod that has just been found is not listened to yet, so it is read once more.
        if self.roots_changed() {
            return Ok(());
        }
        let is_in_doubt = self.poller.as_ref().is_some_and(Poller::is_in_doubt);
        let patience = if is_in_doubt {
            READ_INTERVAL
        } else {
            Duration::MAX
        };
        if self.changes_within(patience)? {
            self.wait_for_quiet()?;
        }
        Ok(())
    }

    fn listen(&mut self) {
        let paths = self.known.iter().filter_map(|one| one.location().path());
        let roots: Vec<PathBuf> = paths.map(Path::to_owned).collect();
        if self.polls {
            self.poller = Some(Poller::start(roots));
            return;
        }
        let sender = self.sender.clone();
        let report = move |change| drop(sender.send(Signal::Changed(change)));
        // The old watches go first, since the system limits how many there are.
        self.listener = None;
        match FileListener::start(roots, report) {
            Ok(listener) => self.listener = Some(listener),
            Err(error) => {
                tell(format!(
                    "the system will not report saves ({error}), so the files are polled"
                ));
                self.polls = true;
                self.listen();
            }
        }
    }

    fn looks_half_saved(&self, fresh: &[Resolved]) -> bool {
        let filled_files = |one: &Resolved| {
            let package = one.packages.as_ref().ok().and_then(|it| it.get(&one.name));
            let files = package.iter().flat_map(|package| package.files.values());
            files.filter(|contents| !contents.is_empty()).count()
        };
        self.known.iter().any(
            |old| match fresh.iter().find(|new| new.origin == old.origin) {
                Some(new) => filled_files(new) < filled_files(old),
                None => old.location().path().is_some_and(|path| !path.exists()),
            },
        )
    }

    fn wait_for_quiet(&mut self) -> Result<(), Stopped> {
        let start = Instant::now();
        while self.changes_within(QUIET)? && start.elapsed() < LONGEST_WAIT {}
        Ok(())
    }

    /// Waits for a change for at most this long, and says whether there was one.
    fn changes_within(&mut self, time: Duration) -> Result<bool, Stopped> {
        let start = Instant::now();
        while let Some(left) = time.checked_sub(start.elapsed()) {
            match self.inbox.recv_timeout(left.min(LOOK_INTERVAL)) {
                Ok(Signal::Changed(change)) => {
                    self.must_listen_again |= change == FileChange::Folders;
                    return Ok(true);
                }
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return Err(Stopped),
                // A short wait for quiet is not made longer by what the next read will see anyway.
                Err(RecvTimeoutError::Timeout) if left < LOOK_INTERVAL => {}
                Err(RecvTimeoutError::Timeout) => {
                    let has_saved = self.poller.as_mut().is_some_and(Poller::has_changed);
                    if has_saved || self.roots_changed() || self.neighbours_changed() {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    fn roots_changed(&mut self) -> bool {
        let roots = Roots::of(&self.known);
        let has_changed = roots != self.roots;
        self.roots = roots;
        self.must_listen_again |= has_changed;
        has_changed
    }

    fn neighbours_changed(&mut self) -> bool {
        if self.neighbours_listed.elapsed() < NEIGHBOURS_INTERVAL {
            return false;
        }
        let neighbours = Neighbours::of(&self.known, &self.request.search);
        let has_changed = neighbours != self.neighbours;
        self.neighbours = neighbours;
        self.neighbours_listed = Instant::now();
        has_changed
    }
}
