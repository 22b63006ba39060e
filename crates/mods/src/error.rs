//! Why a mod cannot be found, read or loaded.

use std::io;
use std::path::PathBuf;

use semver::Version;
use zip::CompressionMethod;
use zip::result::ZipError;

use super::files::{MAIN, MANIFEST};
use super::media::advice_for;
use super::mistake::ManifestError;
use super::origin::Origin;
use teacup_text::quoted;

#[derive(Debug, thiserror::Error)]
pub enum ModError {
    #[error("there is no mod at or called {}{hint}", quoted(given))]
    NotFound { given: String, hint: String },
    #[error("{origin}: {cause}")]
    Unreadable { origin: Origin, cause: ReadError },
    #[error("{name}/{MANIFEST}:{cause}")]
    Manifest { name: String, cause: ManifestError },
    #[error("two mods are called {name}: {first} and {second}; rename one in its {MANIFEST}")]
    Namesakes {
        name: String,
        first: Origin,
        second: Origin,
    },
    #[error("{first} and {second} have the same id; give the copy another in its {MANIFEST}")]
    SameId { first: String, second: String },
    #[error("{name}/{MANIFEST}:{line}: {cause}")]
    Dependency {
        name: String,
        line: usize,
        cause: Box<DependencyError>,
    },
}

/// Why a folder, zip or script does not give a mod's files.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is gone")]
    Gone,
    #[error("a mod is a folder, a .zip or a .lua file")]
    WrongKind,
    #[error("cannot list {}: {cause}", folder.display())]
    List { folder: PathBuf, cause: io::Error },
    #[error("cannot read {path}: {cause}")]
    File { path: String, cause: io::Error },

    #[error("it is not a zip that can be read, or is cut short ({0})")]
    DamagedZip(#[from] ZipError),
    #[error("its entry {} leads outside the mod", quoted(.0))]
    EntryOutside(String),
    #[error("cannot unpack {path}: {cause}")]
    Unpack { path: String, cause: UnpackError },
    #[error("it holds {0} twice")]
    Twice(String),

    #[error("it is larger than the limit of 256 MB")]
    LargeZip,
    #[error("it has more than the limit of 10,000 files")]
    TooManyFiles,
    #[error("{path} is {megabytes:.1} MB; the limit for a script is 4 MB")]
    LargeScript { path: String, megabytes: f64 },
    #[error("with {0}, its files come to more than the limit of 256 MB")]
    LargeMod(String),

    #[error("there is no {MAIN} in it")]
    NoMain,
    #[error("there is no {MAIN}; rename {0} to it")]
    MisnamedMain(String),
    #[error("{MAIN} is a link to outside the mod or to a hidden file")]
    LinkedMain,
}

/// Why one entry of a zip cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum UnpackError {
    #[error("it has a password; zip the mod again without one")]
    Encrypted,
    #[error("it is compressed with {0}; zip the mod again with Deflate, as `teacup pack` does")]
    Method(CompressionMethod),
    #[error("its size is not what the zip says")]
    WrongSize,
    #[error(transparent)]
    Zip(#[from] ZipError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Why a line of `[dependencies]` cannot be met.
#[derive(Debug, thiserror::Error)]
pub enum DependencyError {
    /// The last name is the first again.
    #[error("the dependencies form a cycle: {}", .0.join(" -> "))]
    Cycle(Vec<String>),
    #[error("the dependencies go more than {0} deep")]
    TooDeep(usize),
    #[error("it needs {0}, which was not found beside it or in any mods folder")]
    Absent(Need),
    #[error(
        "it needs {need}, but the one found is {found} ({origin}){}",
        also(content)
    )]
    WrongVersion {
        need: Need,
        found: Version,
        origin: Origin,
        /// The mods that accept the one found, and so may be why it was chosen.
        content: Vec<Need>,
    },
    #[error("it needs {0}, which cannot load")]
    Broken(String),
}

/// A mod's name, and a requirement on a version as its author wrote it.
#[derive(Debug)]
pub struct Need {
    pub name: String,
    pub requirement: String,
}

impl std::fmt::Display for Need {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} {}", self.name, self.requirement)
    }
}

fn also(content: &[Need]) -> String {
    let words = |it: &Need| format!(", and {} needs {}", it.name, it.requirement);
    content.iter().map(words).collect()
}

/// Why a mod does not give the file that was asked for. Each `name` is the mod's.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FileError {
    #[error("{name} has no file {}{}", quoted(path), did_you_mean(nearest))]
    Missing {
        name: String,
        path: String,
        nearest: Option<String>,
    },
    #[error("{name} has no {path}, but it has {real}; letter case must match")]
    WrongCase {
        name: String,
        path: String,
        real: String,
    },
    #[error(
        "{name}/{link} is a link to outside the mod or to a hidden file, which is not followed"
    )]
    LinkOutside { name: String, link: String },
    #[error("{name}/{path} is of a kind that Teacup does not read; {}", advice_for(.path))]
    UnknownKind { name: String, path: String },
}

fn did_you_mean(nearest: &Option<String>) -> String {
    let hint = |path| format!("; did you mean {path}?");
    nearest.as_ref().map_or(String::new(), hint)
}
