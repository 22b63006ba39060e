//! A script's assignment to a field, with what a reload must know of it.

use super::field::{Access, Field};
use crate::script::model::ids::ModId;
use crate::script::model::value::Value;
use crate::script::model::{Model, layers};
use teacup_world::level::Id;

pub fn to_thing(model: &mut Model, id: Id, field: &Field<Id>, value: Value) {
    let before = (field.get)(model, id);
    let addon = layers::laying_on(model, id);
    if let Some(addon) = addon {
        let layer = &mut model.mods[addon].declared.layer;
        layer.fields.insert((Some(id), field.id), value.clone());
    } else if before == value {
        return;
    }
    if addon.is_some() || (field.access == Access::Declared && model.loading.is_none()) {
        let record = model.things.record(id);
        let has_declaration = record.declared_in.is_some() || record.copy_of.is_some();
        if has_declaration && record.declared(field.id).is_none() {
            let record = model.things.record_mut(id);
            // Most things have one, and it is looked at on each assignment, so these are kept small.
            record.overridden.reserve_exact(1);
            record.overridden.push((field.id, before));
        }
    }
    if value.is_function() && !value.is_function_of(model.things.record(id).owner) {
        model.things.has_guests = true;
        model.things.movers_changed = true;
    }
    (field.set)(model, id, value);
}

pub fn to_setting(model: &mut Model, owner: ModId, setting: &Field<ModId>, value: Value) {
    if setting.access == Access::Declared && model.loading.is_some() {
        let layer = &mut model.mods[owner].declared.layer;
        layer.fields.insert((None, setting.id), value.clone());
    }
    setting.change(model, owner, value);
}
