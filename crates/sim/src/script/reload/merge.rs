//! What a reload keeps.
//!
//! The new top level has just made every declared thing and setting what it says. A field whose
//! declaration is the same as before now gets its live value back, unless that is a function.

use super::fields;
use crate::script::api::catalog;
use crate::script::model::bindings::Binding;
use crate::script::model::ids::ModId;
use crate::script::model::names::{is_unnamed, name_key};
use crate::script::model::{Model, errands, layers, lifecycle, naming, poses};
use crate::script::schema::Access;
use teacup_world::level::Id;
use teacup_world::level::drive::Clock;

/// Ends a load that has succeeded. `old` is the model as it was before.
pub fn merge(model: &mut Model, mod_id: ModId, old: &Model) {
    for setting in catalog::settings() {
        fields::merge(model, mod_id, setting, mod_id, old);
    }
    merge_bindings(model, mod_id, old);
    merge_things(model, mod_id, old);
    merge_errands(model, mod_id, old);

    let former = &old.mods[mod_id];
    let loaded = &mut model.mods[mod_id];
    // The count goes on, so that what is made next has the number that it would have had with no save.
    for (&kind, &count) in &former.names.unnamed {
        let now = loaded.names.unnamed.entry(kind).or_default();
        *now = count.max(*now);
    }
    loaded.meshes.drop_unused(&model.game.level);
    renumber_displaced(model, mod_id);
    model.things.movers_changed = true;
}

fn merge_bindings(model: &mut Model, mod_id: ModId, old: &Model) {
    let now = model.mods.declared_bindings();
    let before = old.mods.declared_bindings();
    let added = now.iter().filter(|binding| !before.contains(binding));
    let dropped = before.iter().filter(|binding| !now.contains(binding));
    let edited: Vec<_> = added
        .chain(dropped)
        .map(|binding| &binding.action)
        .collect();
    let outlasts = |binding: &Binding| {
        !edited.contains(&&binding.action)
            && binding.functions().all(|function| function.owner != mod_id)
    };
    model.bindings.rebound.retain(outlasts);
    model.bindings.resolved = None;
}

/// A walker that the old code sent too goes on as it was, unless the save has changed where to.
fn merge_errands(model: &mut Model, mod_id: ModId, old: &Model) {
    let declared = model.mods[mod_id].declared.clone();
    for (&who, &now) in &declared.errands {
        let is_edited = match (old.mods[mod_id].declared.errands.get(&who), now) {
            (None, _) | (Some(None), None) => false,
            (Some(Some(before)), Some(now)) => !now.is_same_as(before),
            _ => true,
        };
        if is_edited {
            errands::send(model, who, now);
        }
    }
}

fn merge_things(model: &mut Model, mod_id: ModId, old: &Model) {
    let is_own = |&id: &Id| model.things.has(id) && model.things.record(id).owner == mod_id;
    let own: Vec<_> = model.game.level.known().filter(is_own).collect();
    let mut gone = Vec::new();
    let mut removed = Vec::new();
    for id in own {
        if !model.is_declared(id) {
            if !outlives_reload(model, id, old) {
                gone.push(id);
            }
            continue;
        }
        let was_there = old.game.level.knows(id);
        if was_there {
            merge_thing(model, id, old);
        }
        (catalog::kind_of(model, id).carry_over)(model, was_there.then_some(old), id);
        if was_there && old.things.record(id).removed_in_play {
            removed.push(id);
        }
    }
    for id in removed {
        let level = &model.game.level;
        for member in level.with_joints(level.family(id)) {
            lifecycle::set_removed(model, member);
        }
    }
    let gone = model.game.level.with_descendants(gone);
    lifecycle::discard(model, &gone);
}

/// Of the things made in play, a copy does while its original is declared. Any other does if it has no
/// code, and no declared thing has taken its name.
fn outlives_reload(model: &Model, id: Id, old: &Model) -> bool {
    let record = model.things.record(id);
    if let Some(original) = record.copy_of {
        return model.is_scripted(original) && model.is_declared(original);
    }
    let thing = model.game.level.thing(id);
    let has_code =
        model.things.motor(id).has_functions() || record.stored.functions().next().is_some();
    let namesake = naming::declared_as(model, record.owner, &name_key(thing));
    let stays_removed =
        |twin| old.game.level.knows(twin) && old.things.record(twin).removed_in_play;
    let keeps_its_name = is_unnamed(thing) || namesake.is_none_or(stays_removed);
    let is_loaded = model.mods[record.owner].sources.is_some();
    record.declared_in.is_none() && is_loaded && !has_code && keeps_its_name
}

/// A top level that declares more unnamed things than before takes numbers that play had given out.
fn renumber_displaced(model: &mut Model, mod_id: ModId) {
    let is_displaced = |&id: &Id| {
        let thing = model.game.level.thing(id);
        let record = model.things.record(id);
        let is_taken = || {
            model.mods[mod_id]
                .names
                .declared
                .contains_key(&name_key(thing))
        };
        record.owner == mod_id && record.declared_in.is_none() && is_unnamed(thing) && is_taken()
    };
    let known = model.game.level.known().filter(|&id| model.things.has(id));
    let displaced: Vec<_> = known.filter(is_displaced).collect();
    for id in displaced {
        naming::renumber(model, id);
    }
}

fn merge_thing(model: &mut Model, id: Id, old: &Model) {
    // Its functions are about to run, and one that fails holds the pose from before.
    poses::put_under_functions(model, id, old.game.level.wanted(id));
    for (field, declared) in &old.things.record(id).overridden {
        let field = catalog::thing_field(model, id, *field);
        if field.access != Access::Declared {
            continue;
        }
        let now = (field.get)(model, id);
        // What an add-on has laid over the field stays, whatever the owner now declares under it.
        let laid = layers::top(&old.mods, Some(id), field.id, &old.mods.order);
        if now != *declared && laid.is_none() {
            continue;
        }
        model.things.record_mut(id).overridden.push((field.id, now));
        let live = Some((field.get)(old, id)).filter(|live| !live.is_function());
        if let Some(value) = live.or(laid) {
            field.change(model, id, value);
        }
    }
    merge_clock(model, id, old);
}

fn merge_clock(model: &mut Model, id: Id, old: &Model) {
    let before = old.things.motor(id).clock;
    let is_covered = || {
        let time = catalog::kind_of(old, id).class.field(b"time");
        time.is_some_and(|time| layers::is_covered(old, id, time.id))
    };
    if model.things.record(id).declared_time != old.things.record(id).declared_time && !is_covered()
    {
        return;
    }
    let tick = model.game.level.tick;
    let clock = &mut model.things.motor_mut(id).clock;
    if clock.rate == before.rate {
        *clock = before;
    } else {
        *clock = Clock {
            start: before.time(tick),
            since: tick,
            rate: clock.rate,
        };
    }
}
