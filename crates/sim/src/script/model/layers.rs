//! What an add-on's top level lays over the things of the mods that it depends on.
//!
//! A field of a thing follows the rule of a setting: its declared value is what the last mod to declare it
//! gave. What the owner declared is kept among the thing's overridden fields, as when play assigns one.

use std::collections::BTreeSet;

use bevy_platform::collections::HashMap;
use teacup_world::level::Id;

use super::ids::{FieldId, ModId};
use super::root::Model;
use super::value::Value;

#[derive(Clone, Default)]
pub struct Layer {
    pub fields: HashMap<(Id, FieldId), Value>,
    pub removed: BTreeSet<Id>,
    /// The copies that it made, in order. Each belongs to its original's mod.
    pub copies: Vec<Id>,
}

impl Layer {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.removed.is_empty() && self.copies.is_empty()
    }
}

/// Those of `among` whose top levels set a field of another mod's thing, each with its value.
pub fn laid<'a>(
    model: &'a Model,
    id: Id,
    field: FieldId,
    among: &'a [ModId],
) -> impl DoubleEndedIterator<Item = (ModId, &'a Value)> {
    let value_of = move |&mod_id: &ModId| {
        Some((
            mod_id,
            model.mods[mod_id].declared.layer.fields.get(&(id, field))?,
        ))
    };
    among.iter().filter_map(value_of)
}

/// What the last of `among` to set a field gave it, or else its owner. It is None if nothing has changed it.
pub fn declared(model: &Model, id: Id, field: FieldId, among: &[ModId]) -> Option<Value> {
    let top = laid(model, id, field, among)
        .next_back()
        .map(|(_, value)| value);
    top.or(model.things.record(id).declared(field)).cloned()
}

/// Whether a mod may change another's things.
pub fn depends_on(model: &Model, addon: ModId, owner: ModId) -> bool {
    let manifest = model.mods[addon].manifest();
    manifest.is_some_and(|it| it.dependencies.contains_key(&model.mods[owner].name))
}

/// The add-on whose top level is running, if the thing is not its own.
pub fn laying_on(model: &Model, id: Id) -> Option<ModId> {
    let loading = model.loading.as_ref()?;
    Some(loading.mod_id).filter(|&addon| addon != model.things.record(id).owner)
}

/// Each thing with each mod whose functions it holds. Lua runs one mod at a time, so they take turns at it.
pub fn with_guests(model: &Model, things: Vec<(Id, ModId)>) -> Vec<(Id, ModId)> {
    if !model.things.has_guests {
        return things;
    }
    let mut all = Vec::with_capacity(things.len());
    for (id, owner) in things {
        let first = all.len();
        // `update` is the last channel, and must run first.
        let channels = model.things.motor(id).functions.iter().rev().flatten();
        let functions = channels.chain(model.things.record(id).stored.functions());
        for runner in functions.map(|function| function.owner).chain([owner]) {
            if !all[first..].contains(&(id, runner)) {
                all.push((id, runner));
            }
        }
    }
    all
}
