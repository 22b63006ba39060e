//! One mod's things, by name.

use std::sync::Arc;

use bevy_platform::collections::HashMap;

use teacup_world::level::{Id, Kind, Thing};
use teacup_world::shared::Shared;

/// A thing's id. Each kind numbers its unnamed things from `#1`, so those carry their kind too.
pub type NameKey = (Arc<str>, Option<Kind>);

/// A thing's name within its mod.
pub fn own_name(thing: &Thing) -> &str {
    thing.name.split_once(':').unwrap_or_default().1
}

pub fn is_unnamed(thing: &Thing) -> bool {
    own_name(thing).starts_with('#')
}

pub fn name_key(thing: &Thing) -> NameKey {
    (thing.name.clone(), is_unnamed(thing).then_some(thing.kind))
}

#[derive(Clone, Default)]
pub struct Names {
    /// What its top level made, removed or not.
    pub declared: Shared<HashMap<NameKey, Id>>,
    /// What its callbacks made that is still there.
    pub made: Shared<HashMap<NameKey, Id>>,
    /// What its top level made, in order.
    pub declarations: Shared<Vec<Id>>,
    /// This load has given an old thing's name to a new one, so order alone no longer tells what is what.
    pub has_reused_a_name: bool,
    /// How many things of each kind have gone without a name.
    pub unnamed: HashMap<Kind, u32>,
}

impl Names {
    pub fn count(&self) -> usize {
        self.declarations.len() + self.made.len()
    }
}
