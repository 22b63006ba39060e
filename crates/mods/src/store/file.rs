//! One file of the store. It is JSON: `{"format": 1, "owner": {...}, "data": {...}}`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::{Map, Value, json};

use super::identity::Identity;
use crate::disk::{self, WriteError};
use teacup_text::{WrongEncoding, normalize, stray_hint};

const FORMAT: f64 = 1.0;
/// Far more than 1 MB of saved data can take as text.
const LARGEST_FILE: u64 = 64 << 20;
/// A virus scanner, a backup or a network drive may keep a file from being read for a moment.
const MOST_READS: u32 = 6;
const READ_RETRY: Duration = Duration::from_millis(50);

/// What one file holds.
pub type Data = Map<String, Value>;

/// Why a file of the store cannot be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum StoreError {
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The system gave an error, which says nothing against what the file holds.
    #[error("{} cannot be read just now ({cause}), so it is left as it is", path.display())]
    Unavailable { path: PathBuf, cause: io::Error },
    #[error("{} has format {format}, from a newer Teacup, so it is left as it is", path.display())]
    Newer { path: PathBuf, format: f64 },
    #[error("{} cannot be read ({damage})", path.display())]
    Damaged { path: PathBuf, damage: Damage },
    #[error("{damaged} or set aside ({cause})")]
    Stuck {
        damaged: Box<Self>,
        cause: io::Error,
    },
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Damage {
    #[error("it is not a file")]
    NoFile,
    #[error(transparent)]
    Encoding(WrongEncoding),
    #[error("{cause}{hint}")]
    Json {
        cause: serde_json::Error,
        hint: String,
    },
    #[error("it needs a \"format\" such as 1, and a \"data\" object")]
    Shape,
}

pub(super) struct StoredFile {
    pub path: PathBuf,
    pub modified: Option<SystemTime>,
    pub owner: Option<Identity>,
    pub data: Data,
}

impl StoredFile {
    pub fn read(path: &Path) -> Result<Self, StoreError> {
        let metadata = patiently(path, || path.metadata())?;
        if !metadata.is_file() {
            return Err(StoreError::Damaged {
                path: path.into(),
                damage: Damage::NoFile,
            });
        }
        let bytes = patiently(path, || {
            let mut bytes = Vec::new();
            File::open(path)?
                .take(LARGEST_FILE)
                .read_to_end(&mut bytes)?;
            Ok(bytes)
        })?;
        Ok(Self {
            modified: metadata.modified().ok(),
            ..Self::parse(path, &bytes)?
        })
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, StoreError> {
        let damaged = |damage| StoreError::Damaged {
            path: path.into(),
            damage,
        };
        let text = normalize(bytes).map_err(|cause| damaged(Damage::Encoding(cause)))?;
        let file = serde_json::from_slice::<Data>(&text);
        let mut file = file.map_err(|cause| {
            let hint = stray_hint(&String::from_utf8_lossy(&text), cause.line());
            damaged(Damage::Json { cause, hint })
        })?;
        let format = file.get("format").and_then(Value::as_f64);
        match (format, file.remove("data")) {
            (Some(FORMAT), Some(Value::Object(data))) => Ok(Self {
                path: path.into(),
                modified: None,
                owner: file
                    .remove("owner")
                    .and_then(|it| serde_json::from_value(it).ok()),
                data,
            }),
            (Some(format), _) if format > FORMAT => Err(StoreError::Newer {
                path: path.into(),
                format,
            }),
            _ => Err(damaged(Damage::Shape)),
        }
    }
}

pub(super) fn text(owner: Option<&Identity>, data: &Data) -> String {
    let owner = owner.map_or(String::new(), |it| format!(" \"owner\": {},\n", json!(it)));
    format!(
        "{{\"format\": {FORMAT},{owner} \"data\": {}}}\n",
        json!(data)
    )
}

pub(super) fn write(path: &Path, owner: Option<&Identity>, data: &Data) -> Result<(), StoreError> {
    Ok(disk::write_whole(path, text(owner, data).as_bytes())?)
}

/// Tries a read of the path a few times before it gives up.
pub(super) fn patiently<T>(path: &Path, read: impl Fn() -> io::Result<T>) -> Result<T, StoreError> {
    for _ in 1..MOST_READS {
        match read() {
            Ok(found) => return Ok(found),
            Err(_) => std::thread::sleep(READ_RETRY),
        }
    }
    read().map_err(|cause| StoreError::Unavailable {
        path: path.into(),
        cause,
    })
}
