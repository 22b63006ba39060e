//! `platform`, `prop` and `option`.

use std::ffi::c_int;

use bevy::color::Srgba;
use bevy::math::Vec3;
use smallvec::SmallVec;

use super::{handles, host, shapes};
use crate::level::{Id, Kind, Shape, Thing};
use crate::script::fields::{Access, Field, class_of};
use crate::script::host::Host;
use crate::script::inspect::summary;
use crate::script::plain::{Capture, DEEPEST, Table};
use crate::script::value::{self, Value};
use crate::script::vm::{self, Lua};
use crate::text::{quoted, suggest};

const LONGEST_NAME: usize = 200;
const DEEPEST_NESTING: usize = 64;
/// What a mod's declared `state` tables may hold between them, outside Lua.
const MOST_STATE_BYTES: usize = 256 << 20;

pub(super) fn platform(lua: Lua) -> Result<c_int, String> {
    declare(lua, Kind::Platform)
}

pub(super) fn prop(lua: Lua) -> Result<c_int, String> {
    declare(lua, Kind::Prop)
}

pub(super) fn option(lua: Lua) -> Result<c_int, String> {
    declare(lua, Kind::Satellite)
}

pub(in crate::script) fn blank(kind: Kind, shape: Option<Shape>) -> Thing {
    let shape = shape.unwrap_or(if kind == Kind::Satellite {
        Shape::Sphere
    } else {
        Shape::Box
    });
    let mut thing = Thing {
        kind,
        ..Thing::new(shape.clone(), shape.own_size())
    };
    match kind {
        Kind::Platform | Kind::Character | Kind::Joint => {}
        Kind::Prop => thing.color = Srgba::rgb_u8(0xf2, 0xc0, 0x8a),
        Kind::Satellite => {
            (thing.color, thing.size) = (Srgba::rgb_u8(0xff, 0xb3, 0x47), Vec3::splat(0.4))
        }
    }
    thing
}

/// A declaration is read whole before anything is made, so that a bad one leaves nothing behind.
#[derive(Default)]
struct Declaration {
    shape: Option<Shape>,
    has_broken_shape: bool,
    parent: Option<Id>,
    state: Option<(std::rc::Rc<Table>, usize)>,
    values: SmallVec<[(&'static Field<Id>, Value); 8]>,
}

fn declare(lua: Lua, kind: Kind) -> Result<c_int, String> {
    let (name, fields) = match lua.kind(1) {
        vm::Kind::Table if lua.top() == 1 => (None, 1),
        vm::Kind::Nil => (None, 2),
        vm::Kind::String if (1..=LONGEST_NAME).contains(&lua.string_argument(1).len()) => {
            (lua.text(1), 2)
        }
        _ => {
            return Err(format!(
                "the name comes first, and must be a string of 1 to {LONGEST_NAME} bytes, not {}",
                summary(lua, 1)
            ));
        }
    };
    let mut declaration = Declaration::default();
    match lua.kind(fields) {
        vm::Kind::Nil => {}
        vm::Kind::Table => lua.each(fields, |key, value| {
            declaration.read(lua, kind, name.as_deref(), key, value)
        })?,
        _ => {
            return Err(format!(
                "the fields must be a table such as {{ size = vec3(4, 1, 4) }}, not {}",
                summary(lua, fields)
            ));
        }
    }
    let Declaration {
        shape,
        has_broken_shape,
        parent,
        state,
        mut values,
    } = declaration;
    let thing = blank(kind, shape);
    if kind == Kind::Prop && thing.shape == Shape::None && !has_broken_shape {
        return Err("a prop's shape cannot be \"none\"".into());
    }
    for (_, size) in values.iter().filter(|(field, _)| field.name == "size") {
        check_size(&thing.shape, size)?;
    }

    let (module, place) = (lua.context().module, lua.here());
    let mut host = host(lua);
    let id = host.create(module, name.as_deref(), thing, parent, place)?;
    // `time` is set last, since `rate` decides where a clock starts without it.
    let time = values
        .iter()
        .position(|(field, _)| field.name == "time")
        .map(|at| values.remove(at));
    for (field, value) in values {
        (field.set)(&mut host, id, value);
    }
    let clock = &mut host.motors[id.index()].clock;
    clock.start = if clock.rate == 0.0 { 0.0 } else { clock.start };
    if let Some((field, time)) = time {
        (field.set)(&mut host, id, time);
    }
    if let Some((declared, bytes)) = state {
        host.mods[module].state_bytes += bytes;
        let record = host.record_mut(id);
        (record.state, record.state_bytes) = (
            Some(
                record
                    .state
                    .as_ref()
                    .map_or(declared.clone(), |kept| kept.filled_from(&declared)),
            ),
            bytes,
        );
    }
    host.game.level.arrive(id);
    lua.push_handle(handles::bits(id));
    Ok(1)
}

/// Only a flat mesh or a bare pivot may have no thickness.
pub(super) fn check_size(shape: &Shape, size: &Value) -> Result<(), String> {
    let may_be_zero =
        shape.own_size().cmpeq(Vec3::ZERO) | bevy::math::BVec3::splat(*shape == Shape::None);
    let allowed = size.vector().cmpgt(Vec3::ZERO) | (size.vector().cmpeq(Vec3::ZERO) & may_be_zero);
    if allowed.all() {
        Ok(())
    } else {
        Err(format!("size must be above zero on every axis, not {size}"))
    }
}

impl Declaration {
    fn read(
        &mut self,
        lua: Lua,
        kind: Kind,
        name: Option<&str>,
        key: c_int,
        value: c_int,
    ) -> Result<(), String> {
        let class = class_of(kind);
        let word = lua.bytes(key).ok_or_else(|| {
            format!(
                "every field needs a name, as in size = ..., but one has the key {}",
                summary(lua, key)
            )
        })?;
        let Some(field) = class
            .field(word)
            .filter(|field| field.access != Access::ReadOnly)
        else {
            let word = String::from_utf8_lossy(word);
            let choices = class
                .fields
                .iter()
                .filter(|field| field.access != Access::ReadOnly)
                .map(|field| field.name);
            let class_name = class.name.to_lowercase();
            return Err(match class.field(word.as_bytes()) {
                Some(_) => format!("{} is read only, so it cannot be declared", quoted(&word)),
                None => format!(
                    "{class_name}s have no field {}{}",
                    quoted(&word),
                    suggest(&word, choices)
                ),
            });
        };
        match field.name {
            "shape" => {
                let shape = shapes::read(lua, value, name)?;
                (self.has_broken_shape, self.shape) =
                    (shape.is_none(), shape.or(Some(Shape::None)));
            }
            "parent" => self.parent = Some(parent(lua, value)?),
            "state" => self.state = Some(state(lua, value)?),
            _ => self
                .values
                .push((field, value::argument(lua, value, field.name, field.types)?)),
        }
        Ok(())
    }
}

fn parent(lua: Lua, index: c_int) -> Result<Id, String> {
    let wrong = || {
        format!(
            "parent must be a handle that platform(...) returned, not {}",
            summary(lua, index)
        )
    };
    let id = handles::thing_at(lua, index).ok_or_else(wrong)?;
    let host: &Host = &host(lua);
    if !host.game.level.is_live(id) || !host.is_scripted(id) {
        return Err("the parent has been removed".into());
    }
    if host.game.level.thing(id).kind != Kind::Platform {
        return Err(format!(
            "parent must be a platform, and {} is not one",
            host.game.level.thing(id).name
        ));
    }
    let module = lua.context().module;
    if host.loading.is_some() && (host.record(id).module != module || !host.is_declared(id)) {
        return Err(
            "at the top level, parent must be a platform that the same top level made".into(),
        );
    }
    if host.game.level.lineage(id).count() > DEEPEST_NESTING {
        return Err(format!(
            "parents may be nested {DEEPEST_NESTING} deep at most"
        ));
    }
    Ok(id)
}

fn state(lua: Lua, index: c_int) -> Result<(std::rc::Rc<Table>, usize), String> {
    if lua.kind(index) != vm::Kind::Table {
        return Err(format!(
            "state must be a table, not {}",
            summary(lua, index)
        ));
    }
    let module = lua.context().module;
    let mut reader = Capture::new(
        lua,
        MOST_STATE_BYTES.saturating_sub(host(lua).mods[module].state_bytes),
    );
    let table = reader
        .read(index, None)
        .map_err(|_| "the mod's declared states come to more than 256 MB")?;
    if reader.too_deep {
        return Err(format!("state may be {DEEPEST} tables deep at most"));
    }
    for fault in &reader.faults {
        host(lua).report(module, &lua.placed(&format!("{fault}; it is left out")));
    }
    Ok((table, reader.fresh))
}
