//! A script's assignment to a field, with what reload and rewind must know of it.

use super::field::{Access, Field, Whose};
use crate::script::model::ids::{FieldRef, ModId};
use crate::script::model::journal::Undo;
use crate::script::model::value::Value;
use crate::script::model::{Model, turns};
use teacup_world::level::Id;

pub fn to_thing(model: &mut Model, id: Id, field: &Field<Id>, value: Value) {
    let before = (field.get)(model, id);
    if before == value {
        return;
    }
    if field.access == Access::Declared && model.loading.is_none() {
        if before.is_function() && field.channel.is_some() {
            model.journal.push(Undo::Pose(id, turns::local(model, id)));
        }
        let record = model.things.record_mut(id);
        let has_declaration = record.declared_in.is_some() || record.copy_of.is_some();
        if has_declaration && record.declared(field.id).is_none() {
            // Most things have one, and it is looked at on each assignment, so these are kept small.
            record.overridden.reserve_exact(1);
            record.overridden.push((field.id, before.clone()));
        }
        journal(model, id.field_ref(field), before);
    }
    (field.set)(model, id, value);
}

pub fn to_setting(model: &mut Model, owner: ModId, setting: &Field<ModId>, value: Value) {
    let is_tracked = setting.access == Access::Declared;
    if is_tracked && model.loading.is_some() {
        let declared = &mut model.mods[owner].declared.settings;
        declared.retain(|(known, _)| *known != setting.id);
        declared.push((setting.id, value.clone()));
    }
    let before = (setting.get)(model, owner);
    if before == value {
        return;
    }
    if is_tracked && model.loading.is_none() {
        journal(model, owner.field_ref(setting), before);
    }
    (setting.set)(model, owner, value);
}

/// A run of assignments to one field needs only its first step.
fn journal(model: &mut Model, field: FieldRef, before: Value) {
    if !matches!(model.journal.steps.last(), Some(Undo::Field(last, _)) if *last == field) {
        model.journal.push(Undo::Field(field, before));
    }
}
