//! The files of the store. Each is JSON: `{"format": 1, "data": {...}}`.

use std::fmt::Write;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::merge;
use crate::disk::{self, DRAFT_PREFIX, WriteError};

const FORMAT: u64 = 1;
/// Far more than 1 MB of saved data can take as text.
const LARGEST_FILE: u64 = 64 << 20;
/// File systems allow 255 bytes, and a prefix and an ending must fit too.
const LONGEST_ESCAPED_NAME: usize = 200;
/// Another copy holds the lock for one write. If it is suspended there, this one must not hang.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);
const LOCK_RETRY: Duration = Duration::from_millis(5);

/// What one file holds.
pub type Data = Map<String, Value>;

/// Names one file. The strings are mods' names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FileKey {
    Preferences,
    Settings(String),
    Saved(String),
}

/// A name as a part of a file's name. No two names give the same, even where case is ignored.
pub fn escape(name: &str) -> String {
    let mut escaped = String::new();
    for byte in name.bytes() {
        let _ = match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' => escaped.write_char(byte.into()),
            _ => write!(escaped, "%{byte:02x}"),
        };
    }
    if escaped.len() <= LONGEST_ESCAPED_NAME {
        return escaped;
    }
    name.bytes()
        .fold("+".into(), |hex: String, byte| format!("{hex}{byte:02x}"))
}

/// Why a file of the store cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("{} has format {format}, from a newer Teacup, so it is left as it is", path.display())]
    Newer { path: PathBuf, format: u64 },
    #[error("{} cannot be read ({damage}) or set aside ({cause})", path.display())]
    Stuck {
        path: PathBuf,
        damage: String,
        cause: std::io::Error,
    },
}

enum Unreadable {
    Damaged(String),
    Newer(u64),
}

#[derive(Debug)]
pub(super) struct Folder(pub PathBuf);

impl Folder {
    fn path(&self, key: &FileKey) -> PathBuf {
        self.0.join(match key {
            FileKey::Preferences => "preferences.json".into(),
            FileKey::Settings(name) => format!("settings-{}.json", escape(name)),
            FileKey::Saved(name) => format!("saved-{}.json", escape(name)),
        })
    }

    /// What is stored, with no change to the folder.
    pub fn peek(&self, key: &FileKey) -> Option<Data> {
        read(&self.path(key)).ok()
    }

    /// What is stored. A file that cannot be read is set aside, and counts as empty.
    pub fn load(&self, key: &FileKey, notes: &mut Vec<String>) -> Data {
        if let Some(data) = self.peek(key) {
            return data;
        }
        let lock = self.lock();
        let loaded = lock.and_then(|_lock| read_or_set_aside(&self.path(key), notes));
        loaded.unwrap_or_else(|fault| {
            notes.push(format!("{} is not used: {fault}", self.path(key).display()));
            Data::new()
        })
    }

    /// Stores the changes from `before` to `now`, and keeps those that another copy has made.
    pub fn store(
        &self,
        key: &FileKey,
        before: &Data,
        now: &Data,
        notes: &mut Vec<String>,
    ) -> Result<(), StoreError> {
        let path = self.path(key);
        let _lock = self.lock()?;
        self.delete_drafts();
        let theirs = read_or_set_aside(&path, notes)?;
        if theirs == *before || !path.exists() {
            return write(&path, now);
        }
        let mut merged = theirs.clone();
        if merge::apply(before, now, &mut merged) {
            // One such file for each run, however often the two copies clash.
            let kept = path.with_extension(format!("other-{}.json", std::process::id()));
            write(&kept, &theirs)?;
            notes.push(format!(
                "another copy of the game changed the same values in {}; its own are kept in {}",
                path.display(),
                kept.display()
            ));
        }
        write(&path, &merged)
    }

    /// Keeps other copies of the game from writing until the file is dropped.
    fn lock(&self) -> Result<File, StoreError> {
        let fault = |cause: std::io::Error| disk::cannot_write(&self.0, cause);
        fs::create_dir_all(&self.0).map_err(fault)?;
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
                return Err(fault(std::io::Error::other(
                    "another copy of the game is holding it",
                ))
                .into());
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

fn write(path: &Path, data: &Data) -> Result<(), StoreError> {
    let text = format!("{{\"format\": {FORMAT}, \"data\": {}}}\n", json!(data));
    Ok(disk::write_whole(path, text.as_bytes())?)
}

fn read(path: &Path) -> Result<Data, Unreadable> {
    let damaged = |cause: &dyn std::fmt::Display| Unreadable::Damaged(cause.to_string());
    if disk::is_stream(path) {
        return Err(damaged(&"it is not a file"));
    }
    let mut text = String::new();
    match File::open(path).and_then(|file| file.take(LARGEST_FILE).read_to_string(&mut text)) {
        Ok(_) => {}
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Data::new());
        }
        Err(error) => return Err(damaged(&error)),
    }
    let text = text.trim_start_matches('\u{feff}');
    let mut file: Data = serde_json::from_str(text).map_err(|error| damaged(&error))?;
    let format = file.get("format").and_then(Value::as_u64);
    match (format, file.remove("data")) {
        (Some(FORMAT), Some(Value::Object(data))) => Ok(data),
        (Some(format), _) if format > FORMAT => Err(Unreadable::Newer(format)),
        _ => Err(damaged(
            &"it needs a \"format\" such as 1, and a \"data\" object",
        )),
    }
}

/// An error means that the file must not be written.
fn read_or_set_aside(path: &Path, notes: &mut Vec<String>) -> Result<Data, StoreError> {
    let shown = path.display();
    let cause = match read(path) {
        Ok(data) => return Ok(data),
        Err(Unreadable::Damaged(cause)) => cause,
        // It stays where the newer Teacup will look for it.
        Err(Unreadable::Newer(format)) => {
            return Err(StoreError::Newer {
                path: path.into(),
                format,
            });
        }
    };
    let mut number = 1;
    let aside = loop {
        let aside = path.with_extension(format!("unreadable-{number}.json"));
        if aside.symlink_metadata().is_err() {
            break aside;
        }
        number += 1;
    };
    fs::rename(path, &aside).map_err(|error| StoreError::Stuck {
        path: path.into(),
        damage: cause.clone(),
        cause: error,
    })?;
    notes.push(format!(
        "{shown} cannot be read ({cause}); it is set aside as {}",
        aside.display()
    ));
    Ok(Data::new())
}
