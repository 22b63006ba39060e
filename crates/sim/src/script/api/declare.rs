//! A call such as `platform(name, fields)`, for any kind of thing.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::script::bridge::context::{self, caller};
use crate::script::bridge::handles;
use crate::script::bridge::inspect::summary;
use crate::script::model::Model;
use crate::script::model::lifecycle::{self, Draft};
use crate::script::model::names::is_unnamed;
use crate::script::model::plain::Table;
use crate::script::model::records::Callers;
use crate::script::model::signature::Signature;
use crate::script::model::value::Value;
use crate::script::schema::{Access, Declaration, Field, ThingKind};
use teacup_luau::{Lua, LuaType, Mistake, Place, mistake};
use teacup_text::{quoted, suggest};
use teacup_world::level::{Id, Shape};

const LONGEST_NAME: usize = 200;

/// The fields of a declaration that are set once the thing has been added.
pub type Values = SmallVec<[(&'static Field<Id>, Value); 8]>;

/// A declaration is read whole before anything is made, so that a bad one leaves nothing behind.
pub fn declare(lua: Lua, kind: &'static ThingKind) -> Result<i32, Mistake> {
    let (name, fields) = name_and_fields(lua)?;
    let mut declaration = Declaration {
        name: name.as_deref(),
        thing: kind.blank.clone(),
        has_broken_shape: false,
        parent: None,
        state: None,
    };
    let values = read_fields(lua, fields, kind, &mut declaration)?;
    let id = make(lua, kind, declaration, values)?;
    lua.push_handle(handles::bits(id));
    Ok(1)
}

/// The name may be left out. Gives the index of the fields too.
fn name_and_fields(lua: Lua) -> Result<(Option<String>, i32), Mistake> {
    let is_name = lua
        .string_length(1)
        .is_some_and(|length| (1..=LONGEST_NAME).contains(&length));
    match lua.kind(1) {
        LuaType::Table if lua.top() == 1 => Ok((None, 1)),
        LuaType::Nil => Ok((None, 2)),
        LuaType::String if is_name => Ok((lua.text(1), 2)),
        _ => Err(mistake!(
            "the name comes first, and must be a string of 1 to {LONGEST_NAME} bytes, not {}",
            summary(lua, 1)
        )),
    }
}

pub fn read_fields(
    lua: Lua,
    table: i32,
    kind: &'static ThingKind,
    declaration: &mut Declaration,
) -> Result<Values, Mistake> {
    let mut values = Values::new();
    match lua.kind(table) {
        LuaType::Nil => return Ok(values),
        LuaType::Table => {}
        _ => {
            let given = summary(lua, table);
            return Err(mistake!(
                "the fields must be a table such as {{ size = vec3(4, 1, 4) }}, not {given}"
            ));
        }
    }
    lua.each(table, |key, value| {
        let field = field_named(lua, key, kind)?;
        let read = match field.prepare {
            Some(prepare) => prepare(lua, value, declaration),
            None => field
                .value_at(lua, value)
                .map(|value| values.push((field, value))),
        };
        read.map_err(|mistake| mistake.about(field.name))
    })?;
    values.sort_by_key(|(field, _)| field.is_set_last);
    Ok(values)
}

fn field_named(
    lua: Lua,
    key: i32,
    kind: &'static ThingKind,
) -> Result<&'static Field<Id>, Mistake> {
    let unnamed = || {
        mistake!(
            "every field needs a name, as in size = ..., but one has the key {}",
            summary(lua, key)
        )
    };
    let word = lua.bytes(key).ok_or_else(unnamed)?;
    match kind.class.field(&word) {
        Some(field) if field.access != Access::ReadOnly => Ok(field),
        Some(field) => Err(mistake!(
            "{} is read only, so it cannot be declared",
            quoted(field.name)
        )
        .about(field.name)),
        None => {
            let word = String::from_utf8_lossy(&word);
            let choices = kind.class.writable().map(|field| field.name);
            Err(mistake!(
                "{}s have no field {}{}",
                kind.name(),
                quoted(&word),
                suggest(&word, choices)
            )
            .about(&word))
        }
    }
}

/// Adds the thing and sets its fields. One that turns out not to suit them is removed again.
fn make(
    lua: Lua,
    kind: &ThingKind,
    declaration: Declaration,
    values: Values,
) -> Result<Id, Mistake> {
    let model = &mut *context::model(lua);
    let (place, callers) = whereabouts(lua, model);
    (kind.validate)(model, &declaration)?;
    let Declaration {
        name,
        thing,
        parent,
        state,
        ..
    } = declaration;
    let owner = caller(lua);
    let id = lifecycle::create(
        model,
        Draft {
            owner,
            name,
            kind_name: kind.name(),
            thing,
            parent,
            place,
        },
    )?;
    model.things.record_mut(id).callers = callers;
    sign(model, id, &values);
    (kind.add)(model, id);
    let filled = set_fields(model, id, values).and_then(|()| (kind.finish)(model, id));
    filled.inspect_err(|_| lifecycle::remove(model, id))?;
    if let Some((declared, bytes)) = state {
        fill_state(model, id, declared, bytes);
    }
    model.game.level.arrive(id);
    Ok(id)
}

/// The line that is making a thing, and the calls that led to it.
pub fn whereabouts(lua: Lua, model: &mut Model) -> (Option<Place>, Callers) {
    let mut lines = lua.callers_from_here();
    let place = lines.next();
    let callers: SmallVec<[Place; 8]> = lines.collect();
    (place, model.things.share_callers(&callers))
}

/// Notes what an unnamed thing declares, by which the next reload will know it.
pub fn sign(model: &mut Model, id: Id, values: &Values) {
    let level = &model.game.level;
    if model.loading.is_none() || !is_unnamed(level.thing(id)) {
        return;
    }
    let mut signature = Signature::default();
    for (field, value) in values {
        signature.add_field(field.name, value);
    }
    let shape = &level.thing(id).shape;
    if *shape != Shape::Box {
        signature.add(std::mem::discriminant(shape));
    }
    // An unnamed parent's number may change, so it counts by what it declares.
    match level.parent(id) {
        Some(parent) if is_unnamed(level.thing(parent)) => {
            signature.add(&model.things.record(parent).signature)
        }
        Some(parent) => signature.add(&level.thing(parent).name),
        None => {}
    }
    model.things.record_mut(id).signature = signature;
}

fn set_fields(model: &mut Model, id: Id, values: Values) -> Result<(), Mistake> {
    for (field, value) in values {
        if let Some(check) = field.check {
            check(model, id, &value).map_err(|mistake| mistake.about(field.name))?;
        }
        (field.set)(model, id, value);
    }
    Ok(())
}

/// Adds the keys of a declared table that the thing's state lacks.
pub fn fill_state(model: &mut Model, id: Id, declared: Arc<Table>, bytes: usize) {
    let record = model.things.record_mut(id);
    let kept = record
        .state
        .as_ref()
        .map(|kept| kept.filled_from(&declared));
    record.state = Some(kept.unwrap_or(declared.clone()));
    record.declared_state = Some(declared);
    record.state_bytes += bytes;
    model.mods[record.owner].states.declared_bytes += bytes;
}
