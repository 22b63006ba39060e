//! What the store's files are called.
//!
//! The first mod called `m` has `saved-m.json`, and its namesakes have `saved-m.2.json` and so on.
//! An escaped name has no dot, so what follows the first is never part of it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

/// File systems allow 255 bytes, and a prefix and an ending must fit too.
const LONGEST_ESCAPED_NAME: usize = 200;
/// Marks the copy of a file with no owner that is made when a mod claims it.
pub(super) const UNCLAIMED: &str = "unclaimed";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Preferences,
    Settings,
    Saved,
}

impl Kind {
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Preferences => "preferences",
            Self::Settings => "settings-",
            Self::Saved => "saved-",
        }
    }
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

/// The escaped name of the mod, if a mod may start from this file. One that is set aside has none.
pub(super) fn mod_of(kind: Kind, file_name: &str) -> Option<&str> {
    let middle = file_name
        .strip_prefix(kind.prefix())?
        .strip_suffix(".json")?;
    match middle.split_once('.') {
        None => Some(middle),
        Some((name, mark)) => (mark == UNCLAIMED || mark.parse::<u32>().is_ok()).then_some(name),
    }
}

/// The first of `NAME.{mark}1.json`, `NAME.{mark}2.json` and so on, from a number, that is not there.
pub(super) fn first_free(path: &Path, mark: &str, mut number: u64) -> PathBuf {
    loop {
        let free = path.with_extension(format!("{mark}{number}.json"));
        if free.symlink_metadata().is_err() {
            return free;
        }
        number += 1;
    }
}
