//! A file's bytes, shared between the snapshots that hold them.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The steps that file times move in: a tick of the kernel's clock, or two seconds on FAT.
const FINE_TIME_STEP: Duration = Duration::from_millis(20);
pub(super) const COARSE_TIME_STEP: Duration = Duration::from_secs(2);

/// A hash that tells contents apart within one run.
pub(super) fn fingerprint(content: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Contents(Arc<Hashed>);

struct Hashed {
    bytes: Vec<u8>,
    fingerprint: u64,
}

impl Contents {
    /// A hash of the bytes.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Self {
        let fingerprint = fingerprint(&bytes);
        Self(Arc::new(Hashed { bytes, fingerprint }))
    }
}

impl Default for Contents {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl std::ops::Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl AsRef<[u8]> for Contents {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl std::fmt::Debug for Contents {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} bytes", self.len())
    }
}

/// What the file system says of a file, which changes when the file is written or replaced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stamp {
    pub size: u64,
    modified: Option<SystemTime>,
    /// On Unix this moves even when a copy keeps the old time of modification.
    changed: Option<SystemTime>,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            let since = Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32);
            UNIX_EPOCH.checked_add(since)
        };
        #[cfg(not(unix))]
        let changed = metadata.modified().ok();
        Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            changed,
        }
    }

    /// Whether its time is in whole seconds, as on FAT, sshfs and old shares.
    pub fn is_coarse(&self) -> bool {
        let since = self
            .changed
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        since.is_none_or(|since| since.subsec_nanos() == 0)
    }

    /// Whether the file is old enough that another write would give it another stamp.
    fn is_settled(&self) -> bool {
        let step = if self.is_coarse() {
            COARSE_TIME_STEP
        } else {
            FINE_TIME_STEP
        };
        let age = self.changed.and_then(|time| time.elapsed().ok());
        age.is_some_and(|age| age > step)
    }
}

/// The files that have been read. An entry does not keep its bytes: the snapshots do.
static KNOWN: Mutex<BTreeMap<PathBuf, (Stamp, Weak<Hashed>)>> = Mutex::new(BTreeMap::new());

/// Calls `read`, unless a snapshot still holds the file as it is. So a save of one script does not
/// read a mod's models and sounds again.
pub(super) fn read_if_changed<E>(
    path: &Path,
    stamp: Stamp,
    read: impl FnOnce() -> Result<Vec<u8>, E>,
) -> Result<Contents, E> {
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let held = known()
        .get(path)
        .filter(|(known, _)| *known == stamp)
        .and_then(|(_, contents)| contents.upgrade());
    if let Some(held) = held {
        return Ok(Contents(held));
    }
    let is_settled = stamp.is_settled();
    let contents = Contents::from(read()?);
    if is_settled {
        known().insert(path.into(), (stamp, Arc::downgrade(&contents.0)));
    }
    Ok(contents)
}
