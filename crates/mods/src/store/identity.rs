//! Telling whose a stored file is, since two mods may have one name.
//!
//! A manifest's `id` settles it. Without one, the evidence is the authors, the place and the
//! scripts. Where that leaves doubt, a mod starts from a copy, so a wrong guess destroys nothing.

use std::collections::BTreeSet;
use std::path::Path;

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::files::has_extension;
use crate::manifest::share_an_author;
use crate::{Origin, Package};
use teacup_text::normalize;

/// Enough to tell the share of lines that two mods have in common to about a tenth.
const SAMPLED_LINES: usize = 32;

/// What a file records of the mod that it belongs to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Identity {
    pub(super) id: Option<String>,
    authors: Vec<String>,
    version: Option<String>,
    /// The mod's folder, zip or script. A built-in mod has none.
    place: Option<String>,
    /// A hash of all the lines of its scripts.
    scripts: u32,
    /// The lowest hashes of single lines, which are a fair sample of them (MinHash).
    lines: BTreeSet<u32>,
}

/// How a mod stands to a stored file, from the weakest claim to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kinship {
    Stranger,
    /// The file may be another version's, or a namesake's.
    Relative,
    /// The file records no owner, as release 0.1.0 wrote them.
    Unclaimed,
    /// The file is this mod's, under a name that it had before.
    Renamed,
    /// The file's owner has the very same scripts in another place, as a folder's zip does.
    Duplicate,
    SameAuthor,
    SamePlace,
    SameId,
}

impl Kinship {
    /// Whether the mod writes to the file. Any other but a stranger starts from a copy of it.
    pub fn owns(self) -> bool {
        self == Self::Unclaimed || self >= Self::Duplicate
    }
}

impl Identity {
    pub fn of(package: &Package, origin: &Origin) -> Self {
        let mut scripts = 0u32;
        let mut lines = BTreeSet::new();
        let files = package.files.iter();
        for (_, script) in files.filter(|(path, _)| has_extension(path, "lua")) {
            let script = normalize(script).unwrap_or_default();
            let trimmed = script.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
            for hash in trimmed.filter(|line| !line.is_empty()).map(lasting_hash) {
                scripts = scripts.rotate_left(1).wrapping_add(hash);
                if lines.insert(hash) && lines.len() > SAMPLED_LINES {
                    lines.pop_last();
                }
            }
        }
        let manifest = &package.manifest;
        Self {
            id: manifest.id.clone(),
            authors: manifest.authors.clone(),
            version: manifest.version.as_ref().map(Version::to_string),
            place: origin.path().map(|path| path.to_string_lossy().into()),
            scripts,
            lines,
        }
    }

    /// How this mod stands to a file that a mod of the same name owns.
    pub(super) fn kinship(&self, owner: &Self) -> Kinship {
        match (&self.id, &owner.id) {
            (Some(own), Some(other)) if own == other => return Kinship::SameId,
            (Some(_), Some(_)) => return Kinship::Stranger,
            _ => {}
        }
        let shares_author = share_an_author(&self.authors, &owner.authors);
        let has_other_authors = shares_author == Some(false);
        if self.place == owner.place && (!has_other_authors || self.resembles(owner)) {
            return Kinship::SamePlace;
        }
        let kinship = if has_other_authors {
            Kinship::Stranger
        } else if shares_author == Some(true) {
            Kinship::SameAuthor
        } else if self.scripts == owner.scripts {
            Kinship::Duplicate
        } else if self.resembles(owner) || self.is_newer_than(owner) {
            Kinship::Relative
        } else {
            Kinship::Stranger
        };
        // A mod with an id and one without must not take a file from each other.
        if self.id == owner.id {
            kinship
        } else {
            kinship.min(Kinship::Relative)
        }
    }

    /// Whether anything is still where the mod was.
    pub(super) fn is_in_place(&self) -> bool {
        self.place.as_ref().is_none_or(|it| Path::new(it).exists())
    }

    /// Whether at least half of all the lines in the two mods are in both.
    fn resembles(&self, other: &Self) -> bool {
        let sample: Vec<_> = self.lines.union(&other.lines).take(SAMPLED_LINES).collect();
        let is_shared = |line: &u32| self.lines.contains(line) && other.lines.contains(line);
        2 * sample.iter().filter(|line| is_shared(line)).count() >= sample.len()
    }

    fn is_newer_than(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|it| Version::parse(it.version.as_ref()?).ok());
        own.zip(other).is_some_and(|(own, other)| own > other)
    }
}

/// FNV-1a. Its results are stored, and the standard library's hash may change with Rust's version.
fn lasting_hash(bytes: &[u8]) -> u32 {
    const OFFSET_BASIS: u32 = 0x811c_9dc5;
    const PRIME: u32 = 0x0100_0193;
    let add = |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(PRIME);
    bytes.iter().fold(OFFSET_BASIS, add)
}
