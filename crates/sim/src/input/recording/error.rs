//! What can be wrong with an input file, or with writing one.

use std::io;
use std::path::PathBuf;

use crate::input::control::UnknownControl;
use teacup_mods::disk::WriteError;
use teacup_text::{NOT_UTF8, WrongEncoding, quoted};

pub(super) const EXAMPLE: &str = r#"a line looks like {"tick": 60, "source": "w", "value": 1}"#;

#[derive(Debug, thiserror::Error)]
pub enum PlaybackError {
    #[error("{}: cannot read the input file: {cause}", .path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{file}:{line}: {cause}")]
    BadLine {
        file: String,
        line: usize,
        cause: LineError,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error(transparent)]
    Encoding(#[from] WrongEncoding),
    #[error("{NOT_UTF8}")]
    NotUtf8,
    #[error("this is not a JSON object (see column {column}); {hint}")]
    Syntax { column: usize, hint: &'static str },
    #[error("there is no field {}{hint}", quoted(.key))]
    UnknownField { key: String, hint: String },
    #[error("\"{0}\" is missing; {EXAMPLE}")]
    MissingField(&'static str),
    #[error("\"{key}\" must be {wanted}, not {given}")]
    WrongValue {
        key: &'static str,
        wanted: String,
        given: String,
    },
    #[error("{what} cannot be used: {cause}")]
    Unusable {
        what: String,
        cause: serde_json::Error,
    },
    #[error(transparent)]
    Control(#[from] UnknownControl),
    #[error("\"start\" can only be the first line")]
    LateStart,
    #[error("tick {tick} comes after tick {last}; the lines must be sorted by tick")]
    Unsorted { tick: u64, last: u64 },
}

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error(transparent)]
    Unwritable(#[from] WriteError),
    #[error("{}: the recording stops at tick {tick}: {cause}", .path.display())]
    Stopped {
        path: PathBuf,
        tick: u64,
        cause: io::Error,
    },
    #[error("{cause}; the new recording is {}", .beside.display())]
    NotReplaced { cause: WriteError, beside: PathBuf },
}
