//! Reloading an add-on's changes to other mods' things.
//!
//! Their fields follow the rule of [`fields`]. This file finds them, and sees to what is removed or copied.

use teacup_world::level::Id;

use super::{copies, fields};
use crate::script::api::catalog;
use crate::script::model::ids::ModId;
use crate::script::model::layers::{self, Layer};
use crate::script::model::{Model, lifecycle};
use crate::script::schema::{Access, Field};

fn others_things(model: &Model, addon: ModId) -> Vec<Id> {
    let is_others = |&id: &Id| model.things.has(id) && model.things.record(id).owner != addon;
    model.game.level.known().filter(is_others).collect()
}

/// The things that an add-on's top level can reach: what others declared, and the copies that it made.
fn reached(model: &Model, addon: ModId, layer: &Layer) -> Vec<Id> {
    let copies = layer
        .copies
        .iter()
        .copied()
        .filter(|&id| model.is_scripted(id));
    let mut things = others_things(model, addon);
    things.retain(|&id| model.is_declared(id));
    things.extend(model.game.level.with_descendants(copies.collect()));
    things
}

fn changed_fields(model: &Model, id: Id) -> Vec<&'static Field<Id>> {
    let overridden = model.things.record(id).overridden.iter();
    overridden
        .map(|(field, _)| catalog::thing_field(model, id, *field))
        .collect()
}

/// Undoes what play, this add-on and later ones have done. `old` is the layer that it had.
pub fn peel(model: &mut Model, addon: ModId, old: &Layer) {
    let earlier = model.mods.before(addon).to_vec();
    for id in reached(model, addon, old) {
        let is_kept_out = |&other: &ModId| model.mods[other].declared.layer.removed.contains(&id);
        if !model.game.level.is_live(id) && !earlier.iter().any(is_kept_out) {
            lifecycle::bring_back(model, id);
        }
        for field in changed_fields(model, id) {
            if field.access == Access::Declared {
                fields::peel(model, id, field, addon);
            }
        }
    }
    if model.things.has_guests {
        drop_old_functions(model, addon);
    }
}

/// Play may have given the add-on's functions to things that no top level declared.
fn drop_old_functions(model: &mut Model, addon: ModId) {
    for id in others_things(model, addon) {
        for field in catalog::kind_of(model, id).class.writable() {
            if (field.get)(model, id).is_function_of(addon) {
                let declared = model.things.record(id).declared(field.id).cloned();
                (field.set)(
                    model,
                    id,
                    declared
                        .filter(|it| !it.is_function_of(addon))
                        .unwrap_or_default(),
                );
            }
        }
    }
}

/// Ends a load that began with [`peel`]. `old` is the model as it was before.
pub fn merge(model: &mut Model, addon: ModId, old: &Model) {
    let (now, before) = (
        model.mods[addon].declared.clone(),
        &old.mods[addon].declared.layer,
    );
    let unmade = before
        .copies
        .iter()
        .filter(|&id| !now.layer.copies.contains(id) && model.is_scripted(*id));
    let unmade = model.game.level.with_descendants(unmade.copied().collect());
    lifecycle::discard(model, &unmade);

    for id in reached(model, addon, &now.layer) {
        if !old.is_scripted(id) {
            continue;
        }
        for field in changed_fields(model, id) {
            fields::merge(model, id, field, addon, old);
        }
        keep_clock(model, id, old);
        let was_removed_by_others = !old.game.level.is_live(id) && !before.removed.contains(&id);
        if was_removed_by_others {
            lifecycle::set_removed(model, id);
            model.things.record_mut(id).removed_in_play = old.things.record(id).removed_in_play;
        }
    }
    model.things.movers_changed = true;
}

/// Setting a rate and setting it back would round the clock.
fn keep_clock(model: &mut Model, id: Id, old: &Model) {
    let clock = old.things.motor(id).clock;
    let (own, tick) = (model.things.motor(id).clock, model.game.level.tick);
    if own.rate == clock.rate && own.time(tick) == clock.time(tick) && own.since != clock.since {
        model.things.motor_mut(id).clock = clock;
    }
}

/// Has the copies that play made take up what the add-on has changed of their originals.
pub fn follow_in_copies(model: &mut Model, addon: ModId, old: &Model) {
    for owner in model.mods.order.clone() {
        if layers::depends_on(model, addon, owner) || layers::depends_on(old, addon, owner) {
            copies::follow_originals(model, owner, old);
        }
    }
}

/// Takes an add-on's changes away, though its old code plays on.
pub fn withdraw(model: &mut Model, addon: ModId) {
    if !model.mods[addon].declared.layer.changes_things() {
        return;
    }
    let old = model.clone();
    model.mods[addon].declared.layer.leave_things_alone();
    peel(model, addon, &old.mods[addon].declared.layer);
    merge(model, addon, &old);
    follow_in_copies(model, addon, &old);
}
