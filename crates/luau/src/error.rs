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
    /// As a [`Mistake`]'s.
    pub culprit: Option<Box<str>>,
    /// The lines that were being run, the innermost first.
    pub callers: Vec<Place>,
    /// Those of the function that failed, in the order of their declarations.
    pub locals: Box<[Local]>,
}

/// A local variable, with its value in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Local {
    pub name: String,
    pub value: String,
}

impl Error {
    pub fn new(place: Option<Place>, cause: impl Into<String>) -> Self {
        Self {
            place,
            cause: cause.into(),
            culprit: None,
            callers: Vec::new(),
            locals: Box::default(),
        }
    }
}

/// Why a native function refuses a call. It is raised as an error at the line that made the call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Mistake {
    pub cause: String,
    /// The word of the script's source that is at fault, such as a field's name.
    pub culprit: Option<Box<str>>,
}

impl Mistake {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self {
            cause: cause.to_string(),
            culprit: None,
        }
    }

    /// Names the culprit, unless a more exact one is known.
    pub fn about(mut self, word: &str) -> Self {
        self.culprit.get_or_insert_with(|| word.into());
        self
    }
}

impl From<&str> for Mistake {
    fn from(cause: &str) -> Self {
        Self::new(cause)
    }
}

/// A [`Mistake`] whose cause is written as for `format!`.
#[macro_export]
macro_rules! mistake {
    ($($format:tt)+) => { $crate::Mistake::new(format_args!($($format)+)) };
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
