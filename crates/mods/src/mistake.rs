//! What can be wrong in a manifest, or with the value of a setting.

use toml::Spanned;

use super::manifest::{API, LONGEST_NAME, MOST_DEPENDENCIES, MOST_LEVELS};
use super::settings::{LONGEST_TEXT, MOST_CHOICES, MOST_SETTINGS};
use teacup_text::{NOT_UTF8, WrongEncoding, quoted};

#[derive(Debug, thiserror::Error)]
#[error("{line}: {mistake}")]
pub struct ManifestError {
    pub line: usize,
    pub mistake: Box<Mistake>,
}

/// A mistake, and the offset of the byte where it is.
pub(super) struct TomlFault {
    pub offset: usize,
    pub mistake: Mistake,
}

/// Each `hint` offers the nearest right word, or names a stray character.
#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error(transparent)]
    Encoding(WrongEncoding),
    #[error("{NOT_UTF8}")]
    NotUtf8,
    #[error("{message}{hint}")]
    Syntax { message: String, hint: String },
    #[error("there is no key {}{hint}", quoted(key))]
    UnknownKey { key: String, hint: String },
    #[error("{key} must be {wanted}, not {found}")]
    WrongType {
        key: String,
        wanted: &'static str,
        found: &'static str,
    },
    #[error("{0} must be a finite number")]
    NotFinite(String),
    #[error("addon must be true or false")]
    Addon,
    #[error("the mod needs api {0}, and this Teacup has api {API}")]
    OtherApi(i64),
    #[error("api must be a whole number without quotes, such as {API}")]
    Api,
    #[error(
        "{} is no mod name: a name has 1 to {LONGEST_NAME} bytes, no leading dot, \
         and no ':', slash or control character",
        quoted(.0)
    )]
    Name(String),
    #[error("{} is no id: an id has 1 to {LONGEST_NAME} bytes", quoted(.0))]
    Id(String),
    #[error("{} is no version; write one such as \"1.2.0\"", quoted(.0))]
    Version(String),
    #[error("levels must be a list of at most {MOST_LEVELS} names, such as [\"title\", \"cave\"]")]
    Levels,
    #[error(
        "{} is no level name: a name has 1 to {LONGEST_NAME} bytes, no leading dot, \
         and no ':', slash or control character",
        quoted(.0)
    )]
    LevelName(String),
    #[error("the level {} is listed twice", quoted(.0))]
    LevelTwice(String),

    #[error(
        "[{0}] must be a section of at most {MOST_DEPENDENCIES} lines such as ride_kit = \"1.0\""
    )]
    Dependencies(String),
    #[error("{} is no version requirement for {name}: {cause}", quoted(written))]
    Requirement {
        name: String,
        written: String,
        cause: semver::Error,
    },
    #[error("{0} is both a dependency and an optional one")]
    AlsoOptional(String),

    #[error("a mod has at most {MOST_SETTINGS} settings")]
    TooManySettings,
    #[error(
        "{} is no setting name: a name has 1 to {LONGEST_NAME} letters, digits, '_' or '-'",
        quoted(.0)
    )]
    SettingName(String),
    #[error("a setting has no key {}{hint}", quoted(key))]
    UnknownSettingKey { key: String, hint: String },
    #[error("{0} needs a section [settings.{0}] with a line default = ...")]
    NoDefault(String),
    #[error("bad default: {name} {cause}")]
    Default { name: String, cause: SettingError },
    #[error("{key} is for numbers, and the default of {name} is not one")]
    LimitOnOtherType { key: &'static str, name: String },
    #[error("the min of {name}, {min}, is above its max, {max}")]
    MinAboveMax { name: String, min: f64, max: f64 },
    #[error("choices must be a list of 1 to {MOST_CHOICES} values, in [brackets]")]
    Choices,
    #[error("a choice {0}")]
    Choice(SettingError),
}

impl Mistake {
    pub(super) fn at<T>(self, place: &Spanned<T>) -> TomlFault {
        TomlFault {
            offset: place.span().start,
            mistake: self,
        }
    }
}

/// Why a value does not fit a setting. Its words read on from the setting's name.
#[derive(Debug, thiserror::Error)]
pub enum SettingError {
    #[error("must be {wanted}, not {}", quoted(found))]
    WrongType { wanted: &'static str, found: String },
    /// What was stored is a list, a table or null.
    #[error("must be {0}")]
    NoValue(&'static str),
    #[error("has no choice {}{hint}", quoted(found))]
    NoChoice { found: String, hint: String },
    #[error("must be at most {LONGEST_TEXT} bytes long")]
    TooLong,
    #[error("must be from {min} to {max}, not {found}")]
    Outside { min: f64, max: f64, found: f64 },
    #[error("must be {min} or more, not {found}")]
    Below { min: f64, found: f64 },
    #[error("must be {max} or less, not {found}")]
    Above { max: f64, found: f64 },
}
