//! A value that is asked about, and what is kept while one tick is replayed to find what changed it.

use teacup_luau::Place;
use teacup_world::level::Id;

use super::ids::ModId;

/// A Lua expression, to be read among a mod's globals.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// What an answer calls it.
    pub name: String,
    pub(crate) mod_name: String,
    pub(crate) expression: String,
    /// What `self` stands for in it.
    pub(crate) thing: Option<Id>,
}

/// What a subject comes to at one moment.
#[derive(Clone, Default)]
pub struct Seen {
    /// A hash of all of it, by which two are compared.
    pub digest: u64,
    /// As `print` shows it.
    pub shown: String,
    /// A number or a vector with all its digits.
    pub exact: Option<String>,
}

impl PartialEq for Seen {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

/// What has changed a value.
#[derive(Clone)]
pub enum Culprit {
    /// With the lines that called it.
    Line(Place, Vec<Place>),
    /// Some function of a mod whose lines were not being followed.
    Mod(ModId),
    /// A step of the host's, such as "the physics".
    Host(&'static str),
}

#[derive(Clone)]
pub struct Watch {
    /// The mod whose lines are followed, and among whose globals the expression is read.
    pub mod_id: ModId,
    /// That of its value, as it was last seen.
    pub digest: u64,
    /// The line of that mod that has been running since, with its callers.
    pub line: Option<(Place, Vec<Place>)>,
    /// What changed it last.
    pub culprit: Option<Culprit>,
}

impl Watch {
    /// A change is put down to the line that has been running, or with none to `otherwise`.
    pub fn note(&mut self, digest: u64, otherwise: Culprit) {
        let line = self.line.take();
        if digest != self.digest {
            self.digest = digest;
            self.culprit =
                Some(line.map_or(otherwise, |(line, callers)| Culprit::Line(line, callers)));
        }
    }
}
