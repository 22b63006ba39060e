//! What a mod's top level lays over that which is not its own: the settings of `player`, `camera` and
//! `world`, and the things of the mods that it depends on.
//!
//! A field's declared value is what the last mod to declare it gave. Under all the layers is a setting's
//! default, or what a thing's owner declared. That is kept among the thing's overridden fields, as when play
//! assigns one.

use std::collections::BTreeSet;

use bevy_platform::collections::HashMap;
use indexmap::IndexSet;
use teacup_world::level::Id;

use super::ids::{FieldId, ModId};
use super::mods::Mods;
use super::root::Model;
use super::value::Value;

#[derive(Clone, Default)]
pub struct Layer {
    /// A field of no thing is a setting.
    pub fields: HashMap<(Option<Id>, FieldId), Value>,
    pub removed: BTreeSet<Id>,
    /// The copies that it made, in order. Each belongs to its original's mod.
    pub copies: IndexSet<Id>,
}

impl Layer {
    pub fn changes_things(&self) -> bool {
        let has_fields = self.fields.keys().any(|(thing, _)| thing.is_some());
        has_fields || !self.removed.is_empty() || !self.copies.is_empty()
    }

    /// Keeps only its settings.
    pub fn leave_things_alone(&mut self) {
        self.fields.retain(|(thing, _), _| thing.is_none());
        self.removed.clear();
        self.copies.clear();
    }
}

/// Those of `among` whose layers have a field, each with its value.
pub fn laid<'a>(
    mods: &'a Mods,
    thing: Option<Id>,
    field: FieldId,
    among: &'a [ModId],
) -> impl DoubleEndedIterator<Item = (ModId, &'a Value)> {
    let value_of = move |&mod_id: &ModId| {
        let layer = &mods[mod_id].declared.layer;
        Some((mod_id, layer.fields.get(&(thing, field))?))
    };
    among.iter().filter_map(value_of)
}

/// What the last of `among` to set a field gave it.
pub fn top(mods: &Mods, thing: Option<Id>, field: FieldId, among: &[ModId]) -> Option<Value> {
    let (_, value) = laid(mods, thing, field, among).next_back()?;
    Some(value.clone())
}

/// The same, or else what the thing's owner gave. It is None if nothing has changed the field.
pub fn declared(model: &Model, id: Id, field: FieldId, among: &[ModId]) -> Option<Value> {
    top(&model.mods, Some(id), field, among)
        .or_else(|| model.things.record(id).declared(field).cloned())
}

/// Whether an add-on has set a field, so that an edit of its owner's does not show.
pub fn is_covered(model: &Model, id: Id, field: FieldId) -> bool {
    laid(&model.mods, Some(id), field, &model.mods.order)
        .next()
        .is_some()
}

/// The add-ons that set a field, in load order.
pub fn changed_by(model: &Model, id: Id, field: FieldId) -> Vec<&str> {
    let addons = laid(&model.mods, Some(id), field, &model.mods.order);
    addons.map(|(addon, _)| &*model.mods[addon].name).collect()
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
