//! Making things, removing them, and letting go of them for good.

use super::ids::ModId;
use super::names::name_key;
use super::records::{Motor, Record, Turn};
use super::root::Model;
use super::{layers, naming, turns};
use teacup_luau::{Mistake, Place};
use teacup_world::level::drive::Clock;
use teacup_world::level::{Id, LocalPose, Thing};

/// This many removed things are remembered, so that an error about one can name it.
const REMOVED_KEPT: usize = 64;

/// What is known of a thing before it is made.
pub struct Draft<'a> {
    pub owner: ModId,
    pub name: Option<&'a str>,
    pub kind_name: &'static str,
    pub thing: Thing,
    pub parent: Option<Id>,
    pub place: Option<Place>,
}

/// Adds a thing with default fields. At a reload, one that was declared before keeps its id.
pub fn create(model: &mut Model, draft: Draft) -> Result<Id, Mistake> {
    let Draft {
        owner,
        name,
        kind_name,
        mut thing,
        parent,
        place,
    } = draft;
    let kind = thing.kind;
    let emits = thing.looks().particles.is_some();
    let former = naming::give_name(model, owner, name, &mut thing)?;

    let place = Some(place.unwrap_or_else(|| model.mods[owner].first_line()));
    let mut record = Record {
        owner,
        place,
        kind_name,
        ..Record::default()
    };
    let clock = Clock {
        start: 0.0,
        since: 0,
        rate: 1.0,
    };
    let mut motor = Motor {
        clock,
        unposed: true,
        ..Motor::default()
    };
    if let Some(parent) = parent {
        turns::take_back(model, parent);
    }
    let level = &mut model.game.level;
    let id = match former {
        Some(id) => {
            level.redefine(id, thing, LocalPose::default(), parent);
            motor.listed = model.things.motor(id).listed;
            record.computed = model.things.record(id).computed.clone();
            record.state = model.things.record_mut(id).state.take();
            id
        }
        None => level.add(thing, LocalPose::default(), parent),
    };

    if let Some(loading) = &mut model.loading {
        let declarations = &mut model.mods[owner].names.declarations;
        motor.sequence = declarations.len() as u32;
        declarations.push(id);
        loading.unposed.push(id);
        record.declared_in = Some(model.mods[owner].generation);
    } else {
        motor.sequence = id.serial;
        motor.clock.since = level.tick - u64::from(matches!(model.things.turn, Turn::NoneYet));
        model.things.newborn.push(id);
    }
    model.things.insert(id, record, motor);
    model.things.set_live(id, kind, true);
    model.emitting.extend(emits.then_some((id.index(), id)));
    let is_planned = model
        .loading
        .as_ref()
        .is_some_and(|loading| loading.plan.is_some());
    if former.is_none() || (is_planned && name.is_none()) {
        naming::register(model, owner, id);
    }
    Ok(id)
}

/// Removes a thing with its children and joints.
pub fn remove(model: &mut Model, id: Id) {
    let level = &model.game.level;
    for member in level.with_joints(level.family(id)) {
        set_removed(model, member);
        if let Some(addon) = layers::laying_on(model, member) {
            model.mods[addon].declared.layer.removed.insert(member);
        }
        let record = model.things.record_mut(member);
        record.removed_in_play = model.loading.is_none();
        if record.declared_in.is_none() {
            model.things.removed.push_back(member);
        }
    }
}

pub fn set_removed(model: &mut Model, id: Id) {
    if model.things.record(id).declared_in.is_none() {
        naming::free_name(model, id);
    }
    model.things.record_mut(id).removed_in_play = true;
    model.game.level.set_removed(id, true);
    model
        .things
        .set_live(id, model.game.level.thing(id).kind, false);
    model.things.movers_changed |= model.things.motor(id).listed;
}

/// Undoes [`set_removed`].
pub fn bring_back(model: &mut Model, id: Id) {
    model.things.record_mut(id).removed_in_play = false;
    model.things.removed.retain(|&other| other != id);
    model.game.level.set_removed(id, false);
    model
        .things
        .set_live(id, model.game.level.thing(id).kind, true);
    turns::list_if_moving(model, id);
}

/// Lets go of all but the latest of the things that callbacks have made and removed. A declared thing
/// keeps its slot, since it must stay removed across a reload.
pub fn discard_removed(model: &mut Model) {
    let excess = model.things.removed.len().saturating_sub(REMOVED_KEPT);
    let gone: Vec<_> = model.things.removed.drain(..excess).collect();
    if !gone.is_empty() {
        discard(model, &gone);
    }
}

/// Lets go of things, and of their joints, for good.
pub fn discard(model: &mut Model, ids: &[Id]) {
    let ids = model.game.level.with_joints(ids.to_vec());
    for &id in &ids {
        if model.is_scripted(id) {
            forget(model, id);
        }
    }
    model.game.level.discard(&ids);
}

fn forget(model: &mut Model, id: Id) {
    set_removed(model, id);
    let record = model.things.take(id);
    let owner = &mut model.mods[record.owner];
    owner.states.declared_bytes = owner
        .states
        .declared_bytes
        .saturating_sub(record.state_bytes);
    owner.states.exposed.remove(&id);
    let key = name_key(model.game.level.thing(id));
    if owner.names.declared.get(&key) == Some(&id) {
        owner.names.declared.remove(&key);
    }
    model.game.crowd.remove(id);
}
