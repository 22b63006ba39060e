//! `input`.

use std::ffi::c_int;

use super::host;
use crate::input::actions::{Action, Source};
use crate::input::sources::Control;
use crate::script::bindings::Binding;
use crate::script::inspect::summary;
use crate::script::vm::{Kind, Lua, Ref};
use crate::text::{quoted, suggest};

const SIDES: [&str; 4] = ["up", "down", "left", "right"];
const MOST_SOURCES: c_int = 32;
const LONGEST_NAME: usize = 64;

fn action_name(lua: Lua<'_>) -> Result<std::borrow::Cow<'_, str>, String> {
    let name = lua
        .bytes(1)
        .filter(|name| (1..=LONGEST_NAME).contains(&name.len()))
        .map(String::from_utf8_lossy);
    name.ok_or_else(|| {
        format!(
            "the action must be a name such as \"jump\", not {}",
            summary(lua, 1)
        )
    })
}

pub(super) fn bind(lua: Lua) -> Result<c_int, String> {
    let action = action_name(lua)?.into();
    if lua.top() > MOST_SOURCES + 1 {
        return Err(format!("an action may have {MOST_SOURCES} sources at most"));
    }
    let sources = (2..=lua.top())
        .map(|index| source(lua, index))
        .collect::<Result<_, _>>()?;
    host(lua).bind(Binding {
        action,
        sources,
        module: lua.context().module,
    })?;
    Ok(0)
}

fn source(lua: Lua, index: c_int) -> Result<Source<Ref>, String> {
    match lua.kind(index) {
        Kind::String => Control::named(&lua.text(index).unwrap_or_default()).map(Source::Control),
        Kind::Function => Ok(Source::Function(lua.keep(index))),
        Kind::Table => {
            let mut buttons = [None; 4];
            lua.each(index, |key, value| {
                let word = lua.text(key).ok_or("a direction looks like { up = \"w\", down = \"s\", left = \"a\", right = \"d\" }; list other sources without braces")?;
                let side = SIDES.iter().position(|side| *side == word).ok_or_else(|| format!("a direction has no side {}{}", quoted(&word), suggest(&word, SIDES)))?;
                match lua.text(value).map(|name| Control::named(&name)).transpose()? {
                    Some(Control::Button(button)) => buttons[side] = Some(button),
                    _ => return Err(format!("{word} must be the name of a button, not {}", summary(lua, value))),
                }
                Ok(())
            })?;
            Ok(Source::Direction(buttons))
        }
        _ => Err(format!(
            "a source must be the name of a button or axis, a direction or a function, not {}",
            summary(lua, index)
        )),
    }
}

fn action(lua: Lua) -> Result<Action, String> {
    let (name, mut host) = (action_name(lua)?, host(lua));
    let bindings = host.bindings();
    if bindings.iter().all(|binding| *binding.action != *name) {
        return Err(format!(
            "no action {} is bound{}",
            quoted(&name),
            suggest(&name, bindings.iter().map(|binding| &*binding.action))
        ));
    }
    Ok(host.game.actions.get(&name))
}

pub(super) fn down(lua: Lua) -> Result<c_int, String> {
    lua.push_boolean(action(lua)?.down);
    Ok(1)
}

pub(super) fn pressed(lua: Lua) -> Result<c_int, String> {
    lua.push_boolean(action(lua)?.pressed);
    Ok(1)
}

pub(super) fn released(lua: Lua) -> Result<c_int, String> {
    lua.push_boolean(action(lua)?.released);
    Ok(1)
}

pub(super) fn value(lua: Lua) -> Result<c_int, String> {
    lua.push_number(action(lua)?.reading.value + 0.0);
    Ok(1)
}

pub(super) fn vector(lua: Lua) -> Result<c_int, String> {
    lua.push_vector((action(lua)?.reading.vector + 0.0).extend(0.0).as_vec3());
    Ok(1)
}
