//! Looking at the mods' files, where the system sends no notices.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::contents::{COARSE_TIME_STEP, Stamp};
use crate::files::Extent;
use crate::folder::{self, Found};

/// Reading the mods takes time, and the last reading must begin after the step has ended.
const TIME_TO_READ: Duration = Duration::from_secs(1);

/// Each file's place on the disk and its stamp, by its path in a mod.
type Stamps = BTreeMap<PathBuf, (PathBuf, Stamp)>;

pub(super) struct Poller {
    /// The mods' folders, zips and single scripts.
    roots: Vec<PathBuf>,
    stamps: Stamps,
    /// Until then, a file with a coarse time may be saved again and keep its stamp.
    in_doubt_until: Option<Instant>,
}

impl Poller {
    pub fn start(roots: Vec<PathBuf>) -> Self {
        let mut poller = Self {
            roots,
            stamps: Stamps::new(),
            in_doubt_until: None,
        };
        poller.has_changed();
        poller
    }

    /// Whether a stamp differs from the last look.
    pub fn has_changed(&mut self) -> bool {
        let stamps: Stamps = self.roots.iter().flat_map(|root| stamps_in(root)).collect();
        let mut changed = stamps
            .iter()
            .filter(|(path, now)| self.stamps.get(*path) != Some(now));
        // A server's clock may differ from ours, so the time counts from when a stamp is first seen.
        if changed.any(|(_, (_, stamp))| stamp.is_coarse()) {
            self.in_doubt_until = Some(Instant::now() + COARSE_TIME_STEP + TIME_TO_READ);
        }
        let has_changed = stamps != self.stamps;
        self.stamps = stamps;
        has_changed
    }

    /// Whether only the files' contents can show a save just now.
    pub fn is_in_doubt(&self) -> bool {
        self.in_doubt_until.is_some_and(|end| Instant::now() < end)
    }
}

fn stamps_in(root: &Path) -> Stamps {
    let mut stamps = Stamps::new();
    if let Some(file) = root.metadata().ok().filter(|it| it.is_file()) {
        stamps.insert(root.into(), (root.into(), Stamp::of(&file)));
        return stamps;
    }
    // A mod that cannot be walked is reported when it is read.
    let _ = folder::walk(root, |inner, path, found| {
        if let Found::File(stamp) = found
            && Extent::Playable.wants(inner)
        {
            stamps.insert(root.join(inner), (path.into(), stamp));
        }
        Ok(())
    });
    stamps
}
