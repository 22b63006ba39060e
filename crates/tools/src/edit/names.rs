//! What things are called, and how the others that an edit touches are told of.

use std::fmt;
use std::sync::Arc;

use teacup_sim::script::layout::Placed;
use teacup_world::level::{Kind, Thing};

pub(super) const PLAYER: &str = "player";
const MOST_NAMED: usize = 12;

/// A thing or the player. Each kind numbers its unnamed things from `#1`, so the kind is part of the name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// As `mod:name`, or `player`.
    pub id: Arc<str>,
    pub kind: Kind,
}

impl Name {
    pub fn of(thing: &Thing) -> Self {
        Self {
            id: thing.name.clone(),
            kind: thing.kind,
        }
    }

    pub(super) fn of_placed(thing: &Placed) -> Self {
        Self {
            id: thing.name.clone(),
            kind: thing.kind,
        }
    }

    pub fn player() -> Self {
        Self {
            id: PLAYER.into(),
            kind: Kind::Character,
        }
    }

    pub fn is_player(&self) -> bool {
        *self.id == *PLAYER
    }

    /// The mod that made it.
    pub(super) fn owner(&self) -> Option<&str> {
        Some(self.id.split_once(':')?.0)
    }

    /// Its name within its mod.
    pub(super) fn own(&self) -> &str {
        own_name(&self.id)
    }
}

pub(super) fn own_name(id: &str) -> &str {
    id.split_once(':').map_or(id, |(_, own)| own)
}

pub(super) fn is_unnamed(id: &str) -> bool {
    own_name(id).starts_with('#')
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let kind = match self.kind {
            _ if !is_unnamed(&self.id) => "",
            Kind::Prop => "prop ",
            Kind::Character => "character ",
            Kind::Option => "option ",
            Kind::Joint => "joint ",
            Kind::Panel => "panel ",
            _ => "",
        };
        write!(formatter, "{kind}{}", self.own())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    Changed,
    Added,
    Removed,
}

/// A thing that an edit touches besides the one that it is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Other {
    pub name: Name,
    /// None for the level that is being edited.
    pub level: Option<String>,
    pub fate: Fate,
}

impl fmt::Display for Other {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.level {
            Some(level) => write!(formatter, "{} (in {level})", self.name),
            None => self.name.fmt(formatter),
        }
    }
}

/// Such as "also changes a, b; also removes c". It is empty if there are no others.
pub fn describe(others: &[Other]) -> String {
    let verbs = [
        (Fate::Changed, "changes"),
        (Fate::Added, "adds"),
        (Fate::Removed, "removes"),
    ];
    let clause = |(fate, verb): (Fate, &str)| {
        let mut theirs = others.iter().filter(|other| other.fate == fate);
        let named = theirs.by_ref().take(MOST_NAMED).map(Other::to_string);
        let named = named.collect::<Vec<_>>().join(", ");
        match theirs.count() {
            _ if named.is_empty() => None,
            0 => Some(format!("also {verb} {named}")),
            more => Some(format!("also {verb} {named} and {more} more")),
        }
    };
    let clauses: Vec<_> = verbs.into_iter().filter_map(clause).collect();
    clauses.join("; ")
}
