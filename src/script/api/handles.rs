//! Handles, and reading and assigning their fields.
//!
//! A handle is a thing's id held as light userdata: it costs no allocation, and is equal to itself
//! wherever it came from. `player`, `camera`, `world` and `input` are handles with no serial.

use std::ffi::c_int;

use super::declare::check_size;
use super::{FUNCTIONS, host};
use crate::level::{Id, Kind, Pose};
use crate::script::fields::{
    Access, CAMERA, Class, Field, INPUT, PLATFORM, PLAYER, Slot, WORLD, class_of,
};
use crate::script::host::{Host, ModId};
use crate::script::inspect::summary;
use crate::script::motion;
use crate::script::things::Channel;
use crate::script::value::{self, Value, vector_argument};
use crate::script::vm::{self, Lua};
use crate::text::{quoted, suggest};

pub(in crate::script) static OBJECTS: [&Class<ModId>; 4] = [&PLAYER, &CAMERA, &WORLD, &INPUT];

pub(in crate::script) fn bits(id: Id) -> u64 {
    u64::from(id.slot) << 32 | u64::from(id.serial)
}

pub(super) fn thing_at(lua: Lua, index: c_int) -> Option<Id> {
    lua.handle(index)
        .map(|bits| Id {
            serial: bits as u32,
            slot: (bits >> 32) as u32,
        })
        .filter(|id| id.serial != 0)
}

fn object_at(lua: Lua, index: c_int) -> Option<&'static Class<ModId>> {
    let bits = lua.handle(index).filter(|&bits| bits as u32 == 0)?;
    OBJECTS
        .get(((bits >> 32) as usize).checked_sub(1)?)
        .copied()
}

pub(super) fn is_player(lua: Lua, index: c_int) -> bool {
    object_at(lua, index).is_some_and(|class| class.name == PLAYER.name)
}

pub(in crate::script) fn describe(lua: Lua, index: c_int) -> String {
    // The host is busy when this is part of the message about a `state`.
    let host = lua.context().host.try_borrow().ok();
    match (
        object_at(lua, index),
        thing_at(lua, index).zip(host.as_deref()),
    ) {
        (Some(class), _) => class.name.into(),
        (_, Some((id, host))) => {
            host.game
                .level
                .get(id)
                .map_or("a removed thing".into(), |thing| {
                    format!(
                        "{} {}",
                        class_of(thing.kind).name.to_lowercase(),
                        thing.name
                    )
                })
        }
        _ => "a handle".into(),
    }
}

pub(super) fn install(lua: Lua) {
    fn to_string(lua: Lua) -> Result<c_int, String> {
        lua.push_bytes(describe(lua, 1));
        Ok(1)
    }
    let metatable = lua.push_table();
    for (name, native) in [
        (c"__index", read as vm::Native),
        (c"__newindex", assign),
        (c"__tostring", to_string),
    ] {
        lua.push_native(name, native, false);
        lua.set_field(metatable, name.to_str().unwrap_or_default());
    }
    lua.push_bytes("locked");
    lua.set_field(metatable, "__metatable");
    lua.set_handle_metatable();
    for (number, class) in (1u64..).zip(OBJECTS) {
        lua.push_handle(number << 32);
        lua.set_field(Lua::GLOBALS, class.name);
    }
}

fn key(lua: Lua<'_>) -> Result<&[u8], String> {
    lua.bytes(2).ok_or_else(|| {
        format!(
            "{} has named fields only, and no [{}]",
            describe(lua, 1),
            summary(lua, 2)
        )
    })
}

fn unknown<Whose>(class: &Class<Whose>, key: &[u8]) -> String {
    let key = String::from_utf8_lossy(key);
    let choices = class.fields.iter().map(|field| field.name).chain(
        FUNCTIONS
            .iter()
            .filter_map(|function| function.member_of(class.name)),
    );
    let own = if class.field(b"state").is_some()
        && crate::text::nearest(&key, choices.clone()).is_none()
    {
        " (keep your own data in its state)"
    } else {
        ""
    };
    format!(
        "{} has no field {}{own}{}",
        class.name.to_lowercase(),
        quoted(&key),
        suggest(&key, choices)
    )
}

fn push_method<Whose>(lua: Lua, class: &Class<Whose>, key: &[u8]) -> Result<c_int, String> {
    let function = FUNCTIONS.iter().find(|function| {
        function
            .member_of(class.name)
            .is_some_and(|name| name.as_bytes() == key)
    });
    lua.get_field(
        Lua::HIDDEN,
        function.ok_or_else(|| unknown(class, key))?.name(),
    );
    Ok(1)
}

/// The thing that the first argument stands for, which must still be there.
fn live_thing(lua: Lua, host: &Host) -> Result<Id, String> {
    let id = thing_at(lua, 1).ok_or("call it with a colon, as in self:remove()")?;
    match (
        host.game.level.is_live(id) && host.is_scripted(id),
        host.game.level.knows(id),
    ) {
        (true, _) => Ok(id),
        (_, true) => Err(format!(
            "{} has been removed; only its `removed` field can be read",
            host.game.level.thing(id).name
        )),
        _ => Err("this thing has been removed; only its `removed` field can be read".into()),
    }
}

fn own_thing(lua: Lua, host: &Host) -> Result<Id, String> {
    let id = live_thing(lua, host)?;
    let record = host.record(id);
    if record.module != lua.context().module {
        return Err(format!(
            "{} belongs to another mod, so it is read only",
            host.game.level.thing(id).name
        ));
    }
    if host.predates_load(id) {
        return Err(format!(
            "the top level can change only what it has made itself, and not {}",
            host.game.level.thing(id).name
        ));
    }
    Ok(id)
}

/// Runs the pose functions of a platform that has only just been made, and of its parents.
fn pose_if_new(lua: Lua, id: Id) {
    let context = lua.context();
    let host = context.host.borrow();
    let is_due = |&link: &Id| {
        host.is_scripted(link)
            && host.motor(link).unposed
            && host.record(link).module == context.module
            && host.game.level.thing(link).kind == Kind::Platform
    };
    let (due, touched): (Vec<_>, _) = (
        host.game.level.lineage(id).filter(is_due).collect(),
        host.touched,
    );
    drop(host);
    for &link in due.iter().rev() {
        lua.with_error_handler(|| motion::pose(lua, link, None, false));
        let mut host = context.host.borrow_mut();
        host.game.level.arrive(link);
        host.touched |= touched;
    }
}

/// Puts what the top level has declared so far where a query should find it.
pub(super) fn pose_declared(lua: Lua) {
    let mut host = host(lua);
    let Some(loading) = &mut host.loading else {
        return;
    };
    let fresh = std::mem::take(&mut loading.unposed);
    drop(host);
    fresh.into_iter().for_each(|id| pose_if_new(lua, id));
    lua.context().host.borrow_mut().game.level.refresh_index();
}

fn read(lua: Lua) -> Result<c_int, String> {
    let (key, module) = (key(lua)?, lua.context().module);
    let cell = &lua.context().host;
    if let Some(class) = object_at(lua, 1) {
        let Some(field) = class.field(key) else {
            return push_method(lua, class, key);
        };
        let mut host = cell.borrow_mut();
        host.touched |= !matches!(field.name, "time" | "dt");
        let value = (field.get)(&host, module);
        let book = &host.mods[module];
        let is_noted = |list: &[(_, Value)]| list.iter().any(|(setting, _)| *setting == field);
        if host.loading.is_some()
            && field.access == Access::Declared
            && !is_noted(&book.inherited)
            && !is_noted(&book.settings)
        {
            host.mods[module].inherited.push((field, value.clone()));
        }
        value.push(lua);
        return Ok(1);
    }
    if key == b"removed" {
        lua.push_boolean(!thing_at(lua, 1).is_some_and(|id| host(lua).game.level.is_live(id)));
        return Ok(1);
    }
    let id = live_thing(lua, &cell.borrow())?;
    let class = class_of(cell.borrow().game.level.thing(id).kind);
    let Some(field) = class.field(key) else {
        return push_method(lua, class, key);
    };
    let channel = Channel::named(field.name);
    if channel.is_some() || field.name == "world_position" {
        pose_if_new(lua, id);
    }
    let mut host = cell.borrow_mut();
    host.touched |= !matches!(field.name, "name" | "id");
    match channel {
        Some(channel) => host.channel_value(id, channel).push(lua),
        None if field.name == "state" => push_state(lua, &mut host, id),
        // A thing from before the reload that is in progress holds functions of a Lua state that is gone.
        None if host.predates_load(id) && (field.get)(&host, id).is_function() => lua.push_nil(),
        None => (field.get)(&host, id).push(lua),
    }
    Ok(1)
}

/// Another mod gets a frozen copy.
fn push_state(lua: Lua, host: &mut Host, id: Id) {
    let (module, record) = (lua.context().module, host.record(id));
    let is_own = record.module == module && !host.predates_load(id);
    if let Some(table) = record.state_table.as_ref().filter(|_| is_own) {
        return lua.push_key(table.key());
    }
    record.state.clone().unwrap_or_default().push(lua);
    if is_own {
        adopt_state(lua, host, id, lua.top())
    } else {
        lua.freeze(lua.top())
    }
}

fn adopt_state(lua: Lua, host: &mut Host, id: Id, table: c_int) {
    host.record_mut(id).state_table = Some(lua.keep(table));
    host.mods[lua.context().module].exposed.insert(id);
}

fn assignable<Whose>(class: &Class<Whose>, key: &[u8]) -> Result<&'static Field<Whose>, String> {
    let field = class.field(key).ok_or_else(|| unknown(class, key))?;
    match field.access {
        Access::ReadOnly if class.name == PLAYER.name && field.name == "position" => {
            Err("player.position is read only; use player:teleport(position)".into())
        }
        Access::ReadOnly => Err(format!(
            "{}.{} is read only",
            class.name.to_lowercase(),
            field.name
        )),
        Access::Fixed => Err(format!(
            "{} is given when a thing is made, and cannot be assigned",
            field.name
        )),
        Access::Declared | Access::Live => Ok(field),
    }
}

fn assign(lua: Lua) -> Result<c_int, String> {
    let key = key(lua)?;
    if let Some(class) = object_at(lua, 1) {
        let field = assignable(class, key)?;
        let value = value::read(lua, 3, field.types)
            .map_err(|cause| format!("{}.{} {cause}", class.name, field.name))?;
        host(lua).assign(Slot::Setting(lua.context().module, field), value);
        return Ok(0);
    }
    let id = own_thing(lua, &host(lua))?;
    let field = assignable(class_of(host(lua).game.level.thing(id).kind), key)?;
    if field.name == "state" {
        if lua.kind(3) != vm::Kind::Table {
            return Err(format!("state must be a table, not {}", summary(lua, 3)));
        }
        adopt_state(lua, &mut host(lua), id, 3);
        return Ok(0);
    }
    let (value, mut host) = (value::argument(lua, 3, field.name, field.types)?, host(lua));
    if field.name == "size" {
        check_size(&host.game.level.thing(id).shape, &value)?;
    }
    host.assign(Slot::Thing(id, field), value);
    Ok(0)
}

fn convert(
    lua: Lua,
    convert: fn(&Pose, bevy::math::DVec3) -> bevy::math::DVec3,
) -> Result<c_int, String> {
    let id = live_thing(lua, &host(lua))?;
    let point = vector_argument(lua, 2, "the point")?;
    pose_if_new(lua, id);
    lua.push_vector(convert(&host(lua).world_pose(id), point).as_vec3());
    Ok(1)
}

pub(super) fn to_world(lua: Lua) -> Result<c_int, String> {
    convert(lua, Pose::to_world)
}

pub(super) fn to_local(lua: Lua) -> Result<c_int, String> {
    convert(lua, Pose::to_local)
}

fn own_thing_of(lua: Lua, kind: Kind) -> Result<Id, String> {
    let host = host(lua);
    let id = own_thing(lua, &host)?;
    if host.game.level.thing(id).kind == kind {
        Ok(id)
    } else {
        Err(format!(
            "{} is not a {}",
            host.game.level.thing(id).name,
            class_of(kind).name.to_lowercase()
        ))
    }
}

pub(super) fn teleport(lua: Lua) -> Result<c_int, String> {
    let id = own_thing_of(lua, Kind::Platform)?;
    let position = (lua.kind(2) != vm::Kind::Nil)
        .then(|| vector_argument(lua, 2, "the position"))
        .transpose()?;
    let mut host = host(lua);
    if let Some((position, field)) = position.zip(PLATFORM.field(b"position")) {
        host.assign(Slot::Thing(id, field), position.into());
    }
    host.game.level.teleport(id);
    Ok(0)
}

pub(super) fn impulse(lua: Lua) -> Result<c_int, String> {
    let (id, impulse) = (
        own_thing_of(lua, Kind::Prop)?,
        vector_argument(lua, 2, "the impulse")?,
    );
    let level = &mut host(lua).game.level;
    let velocity =
        level.thing(id).motion.velocity.as_dvec3() + impulse / f64::from(level.thing(id).mass);
    level.motion_mut(id).velocity = velocity.clamp_length_max(1e9).as_vec3();
    Ok(0)
}

pub(super) fn remove(lua: Lua) -> Result<c_int, String> {
    let mut host = host(lua);
    let id = own_thing(lua, &host)?;
    host.remove(id);
    Ok(0)
}
