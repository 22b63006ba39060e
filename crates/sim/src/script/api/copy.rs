//! `thing:copy(fields)`.
//!
//! A copy is made from what its original declares, and not from what play has done to that since.

use std::collections::HashMap;

use super::declare::{self, Values};
use crate::script::bridge::{context, handles};
use crate::script::model::ids::ModId;
use crate::script::model::lifecycle::{self, Draft};
use crate::script::model::value::Value;
use crate::script::model::{Model, clocks, layers};
use crate::script::schema::{Access, Declaration, Field, Function, ThingKind, assign};
use teacup_luau::{Lua, Mistake, Native, mistake};
use teacup_world::level::{Id, PropMotion};

pub fn method(signature: &'static str, native: Native) -> Function {
    let doc = "Makes an enabled copy of what the top level declared, with `fields` set over that. It outlives a save.";
    Function::method(c"copy", signature, native, doc)
}

pub fn copy(lua: Lua, kind: &'static ThingKind) -> Result<i32, Mistake> {
    let model = context::model(lua);
    let original = handles::own_thing_of(lua, &model, kind.name())?;
    let thing = model.game.level.thing(original);
    if !model.is_declared(original) {
        return Err(mistake!(
            "only what the top level declared can be copied, and {} was made in play",
            thing.name
        ));
    }
    let shape = thing.shape.clone();
    let mut declaration = declaration_of(&model, original, model.game.level.parent(original));
    drop(model);
    let given = declare::read_fields(lua, 2, kind, &mut declaration)?;
    if let Some((field, _)) = given.iter().find(|(_, value)| value.is_function()) {
        return Err(mistake!(
            "a copy has its original's functions, so {} must be a plain value",
            field.name
        ));
    }
    if declaration.thing.shape != shape {
        return Err("a copy has its original's shape, so \"shape\" cannot be given".into());
    }
    let model = &mut *context::model(lua);
    let (place, callers) = declare::whereabouts(lua, model);
    let id = match layers::laying_on(model, original) {
        Some(addon) => copy_as_layer(model, kind, addon, original, declaration, given)?,
        None => copy_family(model, kind, original, declaration, given)?,
    };
    if place.is_some() {
        let record = model.things.record_mut(id);
        (record.place, record.callers) = (place, callers);
    }
    lua.push_handle(handles::bits(id));
    Ok(1)
}

/// An add-on's top level makes the copy once, as play would. Each later load finds it again, and lays the
/// given fields over it.
fn copy_as_layer(
    model: &mut Model,
    kind: &'static ThingKind,
    addon: ModId,
    original: Id,
    declaration: Declaration,
    given: Values,
) -> Result<Id, Mistake> {
    let mut loading = model.loading.take().expect("a top level is running");
    let is_of_original =
        |&id: &Id| model.is_scripted(id) && model.things.record(id).copy_of == Some(original);
    let old = loading.old_copies.iter().position(is_of_original);
    let made = match old.and_then(|at| loading.old_copies.remove(at)) {
        Some(id) => Ok(id),
        None => copy_family(model, kind, original, declaration, Values::new()),
    };
    model.loading = Some(loading);
    let id = made?;
    model.mods[addon].declared.layer.copies.extend([id]);
    let enabled = kind
        .class
        .field(b"enabled")
        .map(|field| (field, true.into()));
    for (field, value) in enabled.into_iter().chain(given) {
        field
            .check
            .map_or(Ok(()), |check| check(model, id, &value))?;
        assign::to_thing(model, id, field, value);
    }
    Ok(id)
}

fn declaration_of(model: &Model, original: Id, parent: Option<Id>) -> Declaration<'static> {
    let mut thing = model.game.level.thing(original).clone();
    thing.motion = PropMotion::default();
    Declaration {
        name: None,
        thing,
        // If the original has no shape, that has been reported once already.
        has_broken_shape: true,
        parent,
        state: None,
    }
}

/// What the top level gave a thing's field, whatever play has made of it since.
pub fn declared_value(model: &Model, id: Id, field: &Field<Id>) -> Option<Value> {
    // A top level runs before those of its add-ons.
    let addons = if model.loading.is_some() {
        &[][..]
    } else {
        &model.mods.order
    };
    let assigned_over = layers::declared(model, id, field.id, addons);
    let is_as_declared = match field.access {
        Access::Declared => true,
        Access::Live => model.loading.is_some() && field.push.is_none() && !field.is_set_last,
        Access::Fixed | Access::ReadOnly => false,
    };
    assigned_over.or_else(|| is_as_declared.then(|| (field.get)(model, id)))
}

/// Copies a thing, enabled, and then its children as they are. If one cannot be made, none stays.
fn copy_family(
    model: &mut Model,
    kind: &ThingKind,
    original: Id,
    declaration: Declaration,
    given: Values,
) -> Result<Id, Mistake> {
    let enabled = kind
        .class
        .field(b"enabled")
        .filter(|field| given.iter().all(|(known, _)| known.id != field.id));
    // The children are listed first, since the copy may be given its own original as a parent.
    let descendants = descendants(model, original);
    let id = copy_one(model, kind, original, declaration, given)?;
    if let Some(field) = enabled {
        set_own(model, id, field, true.into())?;
    }
    copy_descendants(model, kind, &descendants, original, id)
        .inspect_err(|_| lifecycle::remove(model, id))?;
    Ok(id)
}

/// All that the top level declared below a thing, each after its parent.
pub fn descendants(model: &Model, original: Id) -> Vec<Id> {
    let mut family = model.game.level.with_descendants(vec![original]);
    family.retain(|&member| {
        member != original && model.is_scripted(member) && model.is_declared(member)
    });
    family.retain(|&member| {
        model.game.level.is_live(member) || model.things.record(member).removed_in_play
    });
    family
}

/// Gives `copy` a copy of each of `originals` that hangs from `root` through the others.
pub fn copy_descendants(
    model: &mut Model,
    kind: &ThingKind,
    originals: &[Id],
    root: Id,
    copy: Id,
) -> Result<(), Mistake> {
    let mut copies = HashMap::from([(root, copy)]);
    for &original in originals {
        let parent = model
            .game
            .level
            .parent(original)
            .and_then(|parent| copies.get(&parent));
        if let Some(&parent) = parent {
            let declaration = declaration_of(model, original, Some(parent));
            copies.insert(
                original,
                copy_one(model, kind, original, declaration, Values::new())?,
            );
        }
    }
    Ok(())
}

fn copy_one(
    model: &mut Model,
    kind: &ThingKind,
    original: Id,
    declaration: Declaration,
    given: Values,
) -> Result<Id, Mistake> {
    (kind.validate)(model, &declaration)?;
    let Declaration {
        thing,
        parent,
        state,
        ..
    } = declaration;
    let source = model.things.record(original).clone();
    let draft = Draft {
        owner: source.owner,
        name: None,
        kind_name: kind.name(),
        thing,
        parent,
        place: source.place,
    };
    let id = lifecycle::create(model, draft)?;
    model.things.record_mut(id).callers = source.callers;
    model.things.record_mut(id).copy_of = model.loading.is_none().then_some(original);
    declare::sign(model, id, &given);
    (kind.add)(model, id);
    for field in &kind.class.fields {
        if let Some(value) = declared_value(model, original, field) {
            field.change(model, id, value);
        }
    }
    if let Some(time) = source.declared_time {
        clocks::set_time(model, id, time);
    }
    let filled = given
        .into_iter()
        .try_for_each(|(field, value)| set_own(model, id, field, value));
    filled
        .and_then(|()| (kind.finish)(model, id))
        .inspect_err(|_| lifecycle::remove(model, id))?;

    // The given state is filled in from the original's, as a kept one is at a reload.
    let inherited = source
        .declared_state
        .map(|table| (table, source.state_bytes));
    for (table, bytes) in [state, inherited].into_iter().flatten() {
        declare::fill_state(model, id, table, bytes);
    }
    model.game.level.arrive(id);
    Ok(id)
}

/// Sets a field in a way that later edits of the original leave alone.
fn set_own(model: &mut Model, id: Id, field: &Field<Id>, value: Value) -> Result<(), Mistake> {
    if let Some(check) = field.check {
        check(model, id, &value)?;
    }
    let inherited = (field.get)(model, id);
    let record = model.things.record_mut(id);
    if record.copy_of.is_some() {
        record.overridden.push((field.id, inherited));
    }
    (field.set)(model, id, value);
    Ok(())
}
