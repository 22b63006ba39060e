//! Things' names, by which a reload matches the new declarations to the old.

use std::rc::Rc;
use std::sync::Arc;

use super::host::{Host, ModId};
use super::things::Record;
use crate::level::{Id, Kind, Thing};
use crate::text::quoted;

const MOST_THINGS: usize = 200_000;

/// A thing's id. Each kind numbers its unnamed things from `#1`, so those carry their kind too.
pub(super) type NameKey = (Arc<str>, Option<Kind>);

pub(super) fn name_key(thing: &Thing) -> NameKey {
    (
        thing.name.clone(),
        thing
            .name
            .split_once(':')
            .is_some_and(|(_, name)| name.starts_with('#'))
            .then_some(thing.kind),
    )
}

impl Host {
    /// Whether its mod's current top level made it.
    pub fn is_declared(&self, id: Id) -> bool {
        self.record(id).declared_in == Some(self.mods[self.record(id).module].generation)
    }

    /// Whether a load is in progress, and the thing is left from before it.
    pub fn predates_load(&self, id: Id) -> bool {
        self.loading.is_some() && !self.is_declared(id)
    }

    /// The thing that the current top level made under a name, if it is still there.
    pub fn declared_as(&self, module: ModId, key: &NameKey) -> Option<Id> {
        self.mods[module]
            .declared
            .get(key)
            .copied()
            .filter(|&id| self.game.level.is_live(id) && self.is_declared(id))
    }

    /// What the old code declared and the new, which is loading, has not yet.
    pub fn unclaimed(&self) -> impl Iterator<Item = Id> {
        self.loading
            .iter()
            .flat_map(|loading| &loading.previous)
            .copied()
            .filter(|&id| self.is_unclaimed(id))
    }

    fn is_unclaimed(&self, id: Id) -> bool {
        self.game.level.knows(id) && !self.is_declared(id)
    }

    /// Most saves declare the same things in the same order, which needs no look-up.
    fn next_in_line(&self, module: ModId, name: &str, kind: Kind) -> Option<Id> {
        let book = &self.mods[module];
        let id = *self
            .loading
            .as_ref()?
            .previous
            .get(book.declarations.len())
            .filter(|&&id| self.is_unclaimed(id))?;
        let former = self.game.level.thing(id);
        let has_the_name = former
            .name
            .strip_prefix(&book.name)
            .and_then(|rest| rest.strip_prefix(':'))
            == Some(name);
        (has_the_name && former.kind == kind && !book.has_reused_a_name).then_some(id)
    }

    /// Gives a thing its name, or says why it cannot have it. At a reload it may be one from before.
    pub fn christen(
        &mut self,
        module: ModId,
        name: Option<&str>,
        thing: &mut Thing,
    ) -> Result<Option<Id>, String> {
        if self.mods[module].declarations.len() + self.mods[module].made.len() >= MOST_THINGS {
            return Err("a mod may have 200,000 things at most".into());
        }
        loop {
            let count = &mut self.mods[module].unnamed[thing.kind as usize];
            *count = count.wrapping_add(name.is_none().into());
            let own = name.map_or_else(|| format!("#{count}").into(), std::borrow::Cow::from);
            if let Some(former) = self.next_in_line(module, &own, thing.kind) {
                thing.name = self.game.level.thing(former).name.clone();
                return Ok(Some(former));
            }
            let book = &self.mods[module];
            thing.name = [&book.name, ":", &own].concat().into();
            let key = name_key(thing);
            // At a reload the top level takes a name over from whatever a callback made.
            let made = || {
                book.made
                    .get(&key)
                    .copied()
                    .filter(|_| self.loading.is_none())
            };
            match (self.declared_as(module, &key).or_else(made), name) {
                (None, _) => {
                    let is_former = |&id: &Id| {
                        self.is_unclaimed(id) && self.game.level.thing(id).kind == thing.kind
                    };
                    return Ok(book.declared.get(&key).copied().filter(is_former));
                }
                (Some(twin), Some(name)) => {
                    let Record { file, line, .. } = self.record(twin);
                    return Err(format!(
                        "there is already a thing called {}, made at {file}:{line}; names are unique within a mod",
                        quoted(name)
                    ));
                }
                (Some(_), None) => {}
            }
        }
    }

    /// Enters a new thing under its name.
    pub fn register(&mut self, module: ModId, id: Id) {
        let (key, book) = (name_key(self.game.level.thing(id)), &mut self.mods[module]);
        if self.loading.is_some() {
            book.has_reused_a_name |= Rc::make_mut(&mut book.declared).insert(key, id).is_some();
        } else {
            book.made.insert(key, id);
        }
    }
}
