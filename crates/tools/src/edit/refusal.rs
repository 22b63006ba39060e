//! Why an edit is not made.

use teacup_mods::disk::RewriteError;
use teacup_sim::script::layout::Place;
use teacup_text::quoted;

use super::names::Name;
use super::syntax::LARGEST_MEGABYTES;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{}{reason}", place.as_ref().map_or(String::new(), |place| format!("{place}: ")))]
    At {
        place: Option<Place>,
        reason: Reason,
    },
    #[error("the top level makes nothing called {}{hint}", quoted(typed))]
    Unknown { typed: String, hint: String },
    #[error(
        "{0} is not made by the top level of a fresh start, so there is no declaration to edit"
    )]
    NotDeclared(Name),
    #[error("the level does not load: {0}")]
    Broken(String),
    #[error("{0} is built in; for a copy that you can edit: teacup new my_{0} --from {0}")]
    BuiltIn(String),
    #[error(
        "{name} is a zip; for a copy that you can edit: teacup new my_{name} --from {}",
        quoted(path)
    )]
    Zip { name: String, path: String },
    #[error("{0} is no longer among the mod's files")]
    Gone(String),
    #[error("there is no mod to edit")]
    NoMod,
    #[error("the scripts have changed since it was selected")]
    Stale,
    #[error(transparent)]
    Write(#[from] RewriteError),
}

/// What stands in the way at a line of a script.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Reason {
    #[error(
        "no number that the mod spells out can {verb} {name} that way, and leave the rest of it as it is"
    )]
    NoNumber { verb: &'static str, name: Name },
    #[error("{name} belongs to {owner}, which is only a dependency here, and so is never changed")]
    Dependency { name: Name, owner: String },
    #[error("the result would not load: {0}")]
    WouldBreak(String),
    #[error(
        "that would make, remove or rename things, since a number that it needs decides those too"
    )]
    WouldRemake,
    #[error("no statement or list item can be {0} for {1}")]
    NoStatement(&'static str, Name),
    #[error("{0} cannot be removed, since {1} still refers to it")]
    StillUsed(Name, Place),
    #[error("a copy of {0} could not be put there without moving {0} too")]
    Inseparable(Name),
    #[error(
        "{0} comes from a scene; change it in the program that made the file, and export that again"
    )]
    FromScene(Name),
    #[error("the player cannot be duplicated or removed")]
    Player,
    #[error("there is no place for a new statement")]
    NoRoom,
    #[error("{0}")]
    BadValue(&'static str),
    #[error("the editor's parser cannot read this: {0}")]
    Unreadable(String),
    #[error("this is nested too deeply to be edited")]
    TooDeep,
    #[error("a script over {LARGEST_MEGABYTES} MB cannot be edited")]
    TooLarge,
    #[error("the level loads too slowly to try all the numbers that bear on this")]
    TooSlow,
}

impl Reason {
    pub(super) fn at(self, place: Option<&Place>) -> Refusal {
        Refusal::At {
            place: place.cloned(),
            reason: self,
        }
    }
}
