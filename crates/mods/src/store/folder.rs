//! The store's folder: finding a mod's file in it, and writing while other copies of the game do.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::file::{self, Data, StoreError, StoredFile};
use super::identity::{Identity, Kinship};
use super::merge::{self, Clashes};
use super::names::{self, Kind, UNCLAIMED, escape, first_free};
use crate::disk::{self, DRAFT_PREFIX};

/// Another copy holds the lock for one write. If it is suspended there, this one must not hang.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);
const LOCK_RETRY: Duration = Duration::from_millis(5);
/// Two copies that both count the time played clash in every write, and must not fill the disk.
const MOST_FILES_FOR_ONE_CLASH: usize = 8;

/// Whose data is wanted, and of what kind.
pub(super) struct Claim<'a> {
    pub kind: Kind,
    /// Empty for the preferences.
    pub name: &'a str,
    /// With none, any file of the name will do.
    pub identity: Option<&'a Identity>,
}

impl Claim<'_> {
    /// The file of the first mod that has the name.
    pub fn file_name(&self) -> String {
        format!("{}{}.json", self.kind.prefix(), escape(self.name))
    }
}

/// The file that a claim leads to.
struct Found {
    file: StoredFile,
    kinship: Kinship,
}

impl Found {
    /// Who the file is to record as its owner when it is next written.
    fn next_owner<'a>(&'a self, claim: &Claim<'a>) -> Option<&'a Identity> {
        let owner = self.file.owner.as_ref();
        // A duplicate may be edited into another mod, so it leaves the file to the original.
        let original = owner.filter(|it| self.kinship == Kinship::Duplicate && it.is_in_place());
        original.or(claim.identity).or(owner)
    }
}

/// The files that this run has set another copy's data aside in, by the file and the keys that clashed.
pub(super) type Asides = BTreeMap<(PathBuf, Clashes), Vec<PathBuf>>;

#[derive(Debug)]
pub(super) struct Folder(pub PathBuf);

impl Folder {
    /// What is stored, with no change to the folder.
    pub fn peek(&self, claim: &Claim) -> Option<Data> {
        Some(self.find(claim).ok()??.file.data)
    }

    /// What is stored. A damaged file is set aside.
    pub fn load(&self, claim: &Claim, notes: &mut Vec<String>) -> Result<Data, StoreError> {
        let found = match self.find(claim) {
            Err(StoreError::Damaged { .. }) => {
                let _lock = self.lock()?;
                self.find_past_damage(claim, notes)
            }
            found => found,
        };
        Ok(found?.map(|found| found.file.data).unwrap_or_default())
    }

    /// Whether the mod has moved or changed since its data was written. Unless the data is
    /// written again, enough such changes would add up to a stranger.
    pub fn has_outdated_owner(&self, claim: &Claim) -> bool {
        self.find(claim).ok().flatten().is_some_and(|found| {
            let owner = found.file.owner.as_ref();
            owner.is_some() && owner != found.next_owner(claim)
        })
    }

    /// Stores the changes from `before` to `now`, and keeps those that another copy has made.
    pub fn store(
        &self,
        claim: &Claim,
        [before, now]: [&Data; 2],
        asides: &mut Asides,
        notes: &mut Vec<String>,
    ) -> Result<(), StoreError> {
        let _lock = self.lock()?;
        self.delete_drafts();
        let found = self.find_past_damage(claim, notes)?;
        let Some(found) = found.filter(|found| found.kinship.owns()) else {
            return file::write(&self.new_path(claim), claim.identity, now);
        };
        let theirs = &found.file;
        if theirs.owner.is_none() && claim.identity.is_some() {
            self.keep_for_namesakes(claim, theirs)?;
        }
        let mut merged = theirs.data.clone();
        let clashes = merge::apply(before, now, &mut merged);
        if !clashes.is_empty() {
            let earlier = asides.entry((theirs.path.clone(), clashes)).or_default();
            let kept = set_aside(theirs, earlier)?;
            notes.push(format!(
                "another copy of the game changed the same values in {}; its own are kept in {}",
                theirs.path.display(),
                kept.display()
            ));
        }
        file::write(&theirs.path, found.next_owner(claim), &merged)
    }

    /// Stores the data of a run that could not read its file, in a file of its own.
    pub fn store_apart(&self, claim: &Claim, path: &Path, data: &Data) -> Result<(), StoreError> {
        let _lock = self.lock()?;
        file::write(path, claim.identity, data)
    }

    /// A path for [`Self::store_apart`].
    pub fn path_apart(&self, claim: &Claim) -> PathBuf {
        first_free(&self.first_path(claim), "apart-", std::process::id().into())
    }

    fn first_path(&self, claim: &Claim) -> PathBuf {
        self.0.join(claim.file_name())
    }

    fn new_path(&self, claim: &Claim) -> PathBuf {
        let first = self.first_path(claim);
        match first.symlink_metadata() {
            Ok(_) => first_free(&first, "", 2),
            Err(_) => first,
        }
    }

    fn unclaimed_path(&self, claim: &Claim) -> PathBuf {
        let first = self.first_path(claim);
        first.with_extension(format!("{UNCLAIMED}.json"))
    }

    /// The first mod to claim a file may not be the one that wrote it, which then starts from this copy.
    fn keep_for_namesakes(&self, claim: &Claim, theirs: &StoredFile) -> Result<(), StoreError> {
        let copy = self.unclaimed_path(claim);
        if theirs.data.is_empty() || copy.exists() {
            return Ok(());
        }
        file::write(&copy, None, &theirs.data)
    }

    /// The file that the mod has the strongest claim to, and of equals the latest.
    fn find(&self, claim: &Claim) -> Result<Option<Found>, StoreError> {
        let [namesakes, others] = self.list(claim)?;
        let mut found = Vec::new();
        let mut unreadable = None;
        for path in namesakes {
            match StoredFile::read(&path) {
                Ok(file) => found.push(Found {
                    kinship: self.kinship(claim, &file),
                    file,
                }),
                Err(damaged @ StoreError::Damaged { .. }) => return Err(damaged),
                Err(fault) => unreadable = Some(fault),
            }
        }
        if found.iter().all(|it| it.kinship < Kinship::Renamed) {
            // The file that cannot be read may be the mod's own.
            if let Some(fault) = unreadable {
                return Err(fault);
            }
            found.extend(renamed(claim, &others));
        }
        found.retain(|it| it.kinship != Kinship::Stranger);
        Ok(found
            .into_iter()
            .max_by_key(|it| (it.kinship, it.file.owner.is_some(), it.file.modified)))
    }

    fn kinship(&self, claim: &Claim, file: &StoredFile) -> Kinship {
        match claim.identity.zip(file.owner.as_ref()) {
            Some((identity, owner)) => identity.kinship(owner),
            None if file.path == self.unclaimed_path(claim) => Kinship::Relative,
            None => Kinship::Unclaimed,
        }
    }

    /// The files of the kind: those of the mod's name, and those of other names.
    fn list(&self, claim: &Claim) -> Result<[Vec<PathBuf>; 2], StoreError> {
        let entries = file::patiently(&self.0, || match fs::read_dir(&self.0) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Vec::new())
            }
            entries => entries?.collect(),
        })?;
        let own = escape(claim.name);
        let [mut namesakes, mut others] = [Vec::new(), Vec::new()];
        for entry in entries {
            match names::mod_of(claim.kind, &entry.file_name().to_string_lossy()) {
                Some(name) if name == own => namesakes.push(entry.path()),
                Some(_) => others.push(entry.path()),
                None => {}
            }
        }
        Ok([namesakes, others])
    }

    /// As [`Self::find`], but sets damaged files aside. The lock must be held.
    fn find_past_damage(
        &self,
        claim: &Claim,
        notes: &mut Vec<String>,
    ) -> Result<Option<Found>, StoreError> {
        loop {
            let (path, damage) = match self.find(claim) {
                Err(StoreError::Damaged { path, damage }) => (path, damage),
                found => return found,
            };
            let aside = first_free(&path, "unreadable-", 1);
            let moved = fs::rename(&path, &aside);
            let damaged = Box::new(StoreError::Damaged { path, damage });
            if let Err(cause) = moved {
                return Err(StoreError::Stuck { damaged, cause });
            }
            disk::sync_folder(&self.0);
            notes.push(format!("{damaged}; it is set aside as {}", aside.display()));
        }
    }

    /// Keeps other copies of the game from writing until the file is dropped.
    fn lock(&self) -> Result<File, StoreError> {
        let fault = |cause: io::Error| disk::cannot_write(&self.0, cause);
        disk::make_folder(&self.0).map_err(fault)?;
        let mut options = File::options();
        let file = options
            .create(true)
            .append(true)
            .read(true)
            .open(self.0.join(".lock"));
        let file = file.map_err(fault)?;
        let start = Instant::now();
        // Any other error means that the file system has no locks, and each write is whole anyway.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            if start.elapsed() > LOCK_PATIENCE {
                return Err(
                    fault(io::Error::other("another copy of the game is holding it")).into(),
                );
            }
            std::thread::sleep(LOCK_RETRY);
        }
        Ok(file)
    }

    /// Deletes what a copy that was killed in the middle of a write left behind.
    fn delete_drafts(&self) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            // The draft of a sound or a picture in this folder is not the store's.
            if name.starts_with(DRAFT_PREFIX) && name.ends_with(".json") {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// Those of these files whose owner has the mod's id.
fn renamed(claim: &Claim, paths: &[PathBuf]) -> Vec<Found> {
    let Some(id) = claim.identity.and_then(|it| it.id.as_ref()) else {
        return Vec::new();
    };
    let files = paths.iter().filter_map(|path| StoredFile::read(path).ok());
    files
        .filter(|file| file.owner.as_ref().and_then(|it| it.id.as_ref()) == Some(id))
        .map(|file| Found {
            file,
            kinship: Kinship::Renamed,
        })
        .collect()
}

/// Writes a copy of the file, and says where. `earlier` are the copies for clashes in the same keys.
fn set_aside(theirs: &StoredFile, earlier: &mut Vec<PathBuf>) -> Result<PathBuf, StoreError> {
    let last = earlier.get(MOST_FILES_FOR_ONE_CLASH - 1).cloned();
    let kept = last.unwrap_or_else(|| first_free(&theirs.path, "other-", 1));
    file::write(&kept, theirs.owner.as_ref(), &theirs.data)?;
    if !earlier.contains(&kept) {
        earlier.push(kept.clone());
    }
    Ok(kept)
}
