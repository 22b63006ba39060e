//! Reading and assigning a handle's fields.

use super::catalog;
use super::thing::REMOVED;
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::handles::{describe, live_thing, object_at, own_thing, thing_at};
use crate::script::bridge::inspect::summary;
use crate::script::bridge::misfit::Misfit;
use crate::script::bridge::{motion, types};
use crate::script::model::ids::ModId;
use crate::script::model::records::Channel;
use crate::script::model::value::Value;
use crate::script::model::{layers, poses};
use crate::script::schema::{Access, Class, Field, Member, assign};
use teacup_luau::{Bytes, Lua, Mistake, mistake};
use teacup_text::{nearest, quoted, suggest};
use teacup_world::level::Id;

/// The stack places of `handle[key] = value`.
const HANDLE: i32 = 1;
const KEY: i32 = 2;
const VALUE: i32 = 3;

fn key(lua: Lua<'_>) -> Result<Bytes<'_>, Mistake> {
    let unnamed = || {
        mistake!(
            "{} has named fields only, and no [{}]",
            describe(lua, HANDLE),
            summary(lua, KEY)
        )
    };
    lua.bytes(KEY).ok_or_else(unnamed)
}

#[cold]
fn unknown<W>(class: &Class<W>, key: &[u8]) -> Mistake {
    let key = String::from_utf8_lossy(key);
    let functions = class.functions.iter().map(|function| function.own_name());
    let choices = class.fields.iter().map(|field| field.name).chain(functions);
    let has_state = class
        .fields
        .iter()
        .any(|field| field.prepare.is_some() && field.push.is_some());
    let is_new_word = nearest(&key, choices.clone()).is_none();
    let advice = if has_state && is_new_word {
        " (keep your own data in its state)"
    } else {
        ""
    };
    mistake!(
        "{} has no field {}{advice}{}",
        class.name.to_lowercase(),
        quoted(&key),
        suggest(&key, choices)
    )
    .about(&key)
}

/// Gives the field of that name, or pushes the function of that name.
#[inline]
fn field_or_function<'a, W>(
    lua: Lua,
    class: &'a Class<W>,
    key: &[u8],
) -> Result<Option<&'a Field<W>>, Mistake> {
    match class.member(key).ok_or_else(|| unknown(class, key))? {
        Member::Field(index) => Ok(Some(&class.fields[index])),
        Member::Function(index) => {
            lua.get_field(Lua::HIDDEN, &class.functions[index].path);
            Ok(None)
        }
    }
}

pub fn read(lua: Lua) -> Result<i32, Mistake> {
    let key = key(lua)?;
    if let Some(object) = object_at(lua, HANDLE) {
        if let Some(setting) = field_or_function(lua, catalog::object(object), &key)? {
            push_setting(lua, setting);
        }
        return Ok(1);
    }
    // This one field can be read when the thing, and so its class, is long gone.
    if *key == *REMOVED.as_bytes() {
        let is_live = |id| context::model(lua).game.level.is_live(id);
        lua.push_boolean(!thing_at(lua, HANDLE).is_some_and(is_live));
        return Ok(1);
    }
    let model = context::peek(lua);
    let id = live_thing(lua, &model)?;
    let class = &catalog::kind_of(&model, id).class;
    drop(model);
    if let Some(field) = field_or_function(lua, class, &key)? {
        push_field(lua, id, field);
    }
    Ok(1)
}

fn push_setting(lua: Lua, setting: &Field<ModId>) {
    let reader = caller(lua);
    context::edit(lua).effects.is_impure |= !setting.is_pure;
    if let Some(push) = setting.push {
        return push(lua, reader);
    }
    let mut model = context::edit(lua);
    let value = (setting.get)(&model, reader);
    if model.loading.is_some() && setting.access == Access::Declared {
        // A change of what the top level built on must reload this mod too.
        let declared = &mut model.mods[reader].declared;
        let is_own = declared.layer.fields.contains_key(&(None, setting.id));
        if !is_own
            && declared
                .inherited
                .iter()
                .all(|(known, _)| *known != setting.id)
        {
            declared.inherited.push((setting.id, value.clone()));
        }
    }
    types::push(lua, &value);
}

fn push_field(lua: Lua, id: Id, field: &Field<Id>) {
    if field.needs_pose {
        motion::pose_if_new(lua, id);
    }
    context::edit(lua).effects.is_impure |= !field.is_pure;
    if let Some(push) = field.push {
        return push(lua, id);
    }
    let model = context::peek(lua);
    let value = match field.channel {
        Some(channel) if field.needs_pose && channel != Channel::Update => {
            poses::value(&model, id, channel)
        }
        // A prop has moved since it was declared, and an add-on must not build on where it is now.
        _ if field.access == Access::Live
            && let Some(addon) = layers::laying_on(&model, id)
            && let Some(declared) =
                layers::declared(&model, id, field.id, model.mods.up_to(addon)) =>
        {
            declared
        }
        _ if field.is_computed => model.things.record(id).shown(field.name),
        _ => (field.get)(&model, id),
    };
    // A thing from before the reload that is in progress holds functions of a Lua state that is gone.
    let is_stale = value.is_function() && model.predates_load(id);
    types::push(lua, if is_stale { &Value::Nil } else { &value });
}

fn assignable<'a, W>(class: &'a Class<W>, key: &[u8]) -> Result<&'a Field<W>, Mistake> {
    let field = class.field(key).ok_or_else(|| unknown(class, key))?;
    match field.access {
        Access::Declared | Access::Live => Ok(field),
        Access::Fixed => Err(mistake!(
            "{} is given when a thing is made, and cannot be assigned",
            field.name
        )),
        Access::ReadOnly => {
            let advice = field
                .advice
                .map(|advice| format!("; {advice}"))
                .unwrap_or_default();
            Err(mistake!(
                "{}.{} is read only{advice}",
                class.name.to_lowercase(),
                field.name
            ))
        }
    }
}

pub fn write(lua: Lua) -> Result<i32, Mistake> {
    let key = key(lua)?;
    match object_at(lua, HANDLE) {
        Some(object) => write_setting(lua, catalog::object(object), &key)?,
        None => write_field(lua, &key)?,
    }
    Ok(0)
}

fn write_setting(lua: Lua, class: &Class<ModId>, key: &[u8]) -> Result<(), Mistake> {
    let setting = assignable(class, key)?;
    if let Some(take) = setting.take {
        return take(lua, VALUE, caller(lua));
    }
    let named = |misfit: Misfit| misfit.of(&format!("{}.{}", class.name, setting.name));
    let value = match setting.read {
        Some(read) => read(lua, VALUE)?,
        None => types::read(lua, VALUE, setting.types).map_err(named)?,
    };
    let mut model = context::model(lua);
    if let Some(check) = setting.check {
        check(&model, caller(lua), &value)?;
    }
    assign::to_setting(&mut model, caller(lua), setting, value);
    Ok(())
}

fn write_field(lua: Lua, key: &[u8]) -> Result<(), Mistake> {
    let id = own_thing(lua, &context::model(lua))?;
    let field = assignable(&catalog::kind_of(&context::peek(lua), id).class, key)?;
    if let Some(take) = field.take {
        return take(lua, VALUE, id);
    }
    let value = field.value_at(lua, VALUE)?;
    let mut model = context::model(lua);
    if let Some(check) = field.check {
        check(&model, id, &value)?;
    }
    assign::to_thing(&mut model, id, field, value);
    Ok(())
}
