//! Fitting the history to new code, so that a rewind neither undoes the edit nor brings old code back.

use crate::script::api::catalog;
use crate::script::journal::{History, packing};
use crate::script::model::bindings::Binding;
use crate::script::model::ids::{FieldRef, ModId};
use crate::script::model::journal::Undo;
use crate::script::model::loading::Edits;
use crate::script::model::value::Value;
use crate::script::model::{Model, poses};
use teacup_world::level::{Id, LocalPose};

pub fn mend_history(model: &mut Model, history: &mut History, mod_id: ModId, edits: &Edits) {
    let mut pending = std::mem::take(&mut model.journal.steps);
    for steps in history.ticks.iter_mut().chain([&mut pending]) {
        steps.retain_mut(|step| mend(model, step, mod_id, edits));
    }
    model.journal.steps = pending;
}

/// Whether a binding that was made in play outlasts a reload.
pub fn keeps_binding(binding: &Binding, mod_id: ModId, edits: &Edits) -> bool {
    !edits.actions.contains(&binding.action)
        && binding.functions().all(|function| function.owner != mod_id)
}

/// Makes a step fit the new code, and says whether it is to be kept.
fn mend(model: &Model, step: &mut Undo, mod_id: ModId, edits: &Edits) -> bool {
    if step.thing().is_some_and(|id| !model.game.level.knows(id)) {
        return false;
    }
    match step {
        Undo::Field(field, _) if edits.fields.contains(field) => return false,
        Undo::Field(field, value) if value.is_function_of(mod_id) => {
            match declared_now(model, *field) {
                Some(declared) => *value = declared,
                None => return false,
            }
        }
        Undo::Pose(id, pose) if model.things.record(*id).owner == mod_id => {
            mend_pose(model, *id, pose)
        }
        Undo::Packed(packed) => {
            let is_in_pack = |edited: &FieldRef| matches!(*edited, FieldRef::Thing(_, field) if packed.changes(field));
            if edits.fields.iter().any(is_in_pack) {
                packing::remove_fields(packed, |field| edits.fields.contains(&field));
            }
        }
        Undo::Clock(id, _) => return !edits.clocks.contains(id),
        Undo::Prop(id, _) => return !edits.props.contains(id),
        Undo::Listened(owner) => return *owner != mod_id,
        Undo::Rebound(bindings) => bindings.retain(|binding| keeps_binding(binding, mod_id, edits)),
        _ => {}
    }
    true
}

/// What today's code declares for a field that play has assigned.
fn declared_now(model: &Model, field: FieldRef) -> Option<Value> {
    match field {
        FieldRef::Thing(id, field) => model.things.record(id).declared(field).cloned(),
        FieldRef::Setting(_, field) => Some(catalog::declared_setting(
            model,
            catalog::setting(field),
            &model.mods.order,
        )),
    }
}

/// A part that has no function any more, and that play has not assigned, stays where it is now declared.
fn mend_pose(model: &Model, id: Id, past: &mut LocalPose) {
    let record = model.things.record(id);
    let mut now = model.game.level.wanted(id);
    for field in &catalog::kind_of(model, id).class.fields {
        let Some(channel) = field.channel else {
            continue;
        };
        let moves = model.things.motor(id).function(channel).is_some()
            || record.declared(field.id).is_some();
        if !moves
            && record.declared_in.is_some()
            && let Some((past, now)) =
                poses::part(past, channel).zip(poses::part(&mut now, channel))
        {
            *past = *now;
        }
    }
}
