//! What went wrong in a script, and where.

use std::fmt;
use std::sync::Arc;

use teacup_text::clip;

/// A script can raise or print a string of any size, and nobody reads more than this.
const LONGEST_MESSAGE: usize = 4096;

/// A line of a script, such as `mod/file.lua` and 7.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: Arc<str>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub place: Option<Place>,
    pub cause: String,
    /// The lines that were being run, the innermost first.
    pub callers: Vec<Place>,
}

impl Error {
    pub fn new(place: Option<Place>, cause: impl Into<String>) -> Self {
        Self {
            place,
            cause: cause.into(),
            callers: Vec::new(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

/// The text that a script's `pcall` sees.
impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.place {
            Some(place) => write!(formatter, "{place}: {}", self.cause),
            None => formatter.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}

/// A script's string as text of a length that can be shown.
pub fn clipped(bytes: &[u8]) -> String {
    let start = &bytes[..bytes.len().min(LONGEST_MESSAGE + 1)];
    clip(&String::from_utf8_lossy(start), LONGEST_MESSAGE).into()
}
