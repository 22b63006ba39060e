//! Handles.
//!
//! A handle is a thing's id held as light userdata: it costs no allocation, and is equal to itself
//! wherever it came from. `player`, `camera`, `world` and `input` are handles with no serial.

use super::context::caller;
use crate::script::model::ids::Object;
use crate::script::model::{Model, layers};
use teacup_luau::{Lua, Mistake, mistake};
use teacup_world::level::Id;

#[inline]
pub fn bits(id: Id) -> u64 {
    u64::from(id.slot) << 32 | u64::from(id.serial)
}

pub fn push_object(lua: Lua, object: Object) {
    lua.push_handle((object as u64 + 1) << 32);
}

#[inline]
fn thing_of(bits: u64) -> Option<Id> {
    let id = Id {
        serial: bits as u32,
        slot: (bits >> 32) as u32,
    };
    (id.serial != 0).then_some(id)
}

#[inline]
fn object_of(bits: u64) -> Option<Object> {
    let place = ((bits >> 32) as usize).checked_sub(1)?;
    Object::ALL.get(place).copied().filter(|_| bits as u32 == 0)
}

#[inline]
pub fn thing_at(lua: Lua, index: i32) -> Option<Id> {
    thing_of(lua.handle(index)?)
}

#[inline]
pub fn object_at(lua: Lua, index: i32) -> Option<Object> {
    object_of(lua.handle(index)?)
}

/// Such as "platform demo:lift".
pub fn describe(lua: Lua, index: i32) -> String {
    // The model may be in use when this is part of an error's message.
    match lua.try_lent().zip(lua.handle(index)) {
        Some((model, bits)) => describe_bits(&model, bits),
        None => object_at(lua, index)
            .map_or("a handle", Object::name)
            .into(),
    }
}

pub fn describe_bits(model: &Model, bits: u64) -> String {
    if let Some(object) = object_of(bits) {
        return object.name().into();
    }
    let id = thing_of(bits).filter(|&id| model.is_scripted(id));
    match id.and_then(|id| Some((model.things.record(id), model.game.level.get(id)?))) {
        Some((record, thing)) => format!("{} {}", record.kind_name, thing.name),
        None => "a removed thing".into(),
    }
}

/// The thing that the first argument stands for, which must still be there.
#[inline]
pub fn live_thing(lua: Lua, model: &Model) -> Result<Id, Mistake> {
    let id = thing_at(lua, 1).ok_or("call it with a colon, as in self:remove()")?;
    let level = &model.game.level;
    let is_departing = model.things.departing == Some(id) && level.knows(id);
    if (level.is_live(id) || is_departing) && model.things.has(id) {
        return Ok(id);
    }
    Err(removed(model, id))
}

#[cold]
fn removed(model: &Model, id: Id) -> Mistake {
    let level = &model.game.level;
    let name = if level.knows(id) {
        &level.thing(id).name
    } else {
        "this thing"
    };
    mistake!("{name} has been removed; only its `removed` field can be read")
}

/// The same, for a thing that the running code may change.
#[inline]
pub fn own_thing(lua: Lua, model: &Model) -> Result<Id, Mistake> {
    let id = live_thing(lua, model)?;
    let name = &model.game.level.thing(id).name;
    let owner = model.things.record(id).owner;
    if owner != caller(lua) && !layers::depends_on(model, caller(lua), owner) {
        let owner = &model.mods[owner].name;
        return Err(mistake!(
            "{name} belongs to another mod, so it is read only; to change it, add {owner} under [dependencies] in mod.toml"
        ));
    }
    if model.predates_load(id) {
        return Err(mistake!(
            "the top level can change only what it or a dependency has declared, and not {name}"
        ));
    }
    Ok(id)
}

/// The same, for a method that only one kind of thing has.
pub fn own_thing_of(lua: Lua, model: &Model, kind_name: &str) -> Result<Id, Mistake> {
    let id = own_thing(lua, model)?;
    if model.things.record(id).kind_name != kind_name {
        return Err(mistake!(
            "{} is not a {kind_name}",
            model.game.level.thing(id).name
        ));
    }
    Ok(id)
}
