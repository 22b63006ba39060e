//! `on`, and the functions of `world` and `player`.

use std::ffi::c_int;

use super::{handles, host};
use crate::level::solid::RAY;
use crate::script::host::{Act, Event};
use crate::script::inspect::summary;
use crate::script::journal::Undo;
use crate::script::value::{self, Type, Value, vector_argument};
use crate::script::vm::Lua;
use crate::text::{quoted, suggest};

const EVENTS: [(&str, Event); 6] = [
    ("tick", Event::Tick),
    ("jump", Event::Jump),
    ("land", Event::Land),
    ("crush", Event::Crush),
    ("respawn", Event::Respawn),
    ("reload", Event::Reload),
];
const MOST_LISTENERS: usize = 200_000;

pub(super) fn on(lua: Lua) -> Result<c_int, String> {
    let name = lua.text(1).ok_or_else(|| {
        format!(
            "the event must be a name such as \"tick\", not {}",
            summary(lua, 1)
        )
    })?;
    let found = EVENTS.iter().find(|(known, _)| *known == name);
    let &(_, event) = found.ok_or_else(|| {
        format!(
            "there is no event {}{}",
            quoted(&name),
            suggest(&name, EVENTS.map(|(known, _)| known))
        )
    })?;
    let listener = value::argument(lua, 2, "the listener", &[Type::Function("")])?.function();
    let (mut host, module) = (host(lua), lua.context().module);
    if host.mods[module].listeners.len() >= MOST_LISTENERS {
        return Err("a mod may have 200,000 listeners at most".into());
    }
    host.mods[module]
        .listeners
        .extend(listener.map(|listener| (event, listener)));
    host.journal(Undo::Listened(module));
    Ok(0)
}

fn act(lua: Lua, method: &str, act: impl FnOnce() -> Result<Act, String>) -> Result<c_int, String> {
    if !handles::is_player(lua, 1) {
        return Err(format!("call it with a colon: player:{method}(...)"));
    }
    let act = act()?;
    host(lua).act(act);
    Ok(0)
}

pub(super) fn launch(lua: Lua) -> Result<c_int, String> {
    act(lua, "launch", || {
        vector_argument(lua, 2, "the velocity").map(Act::Launch)
    })
}

pub(super) fn teleport(lua: Lua) -> Result<c_int, String> {
    act(lua, "teleport", || {
        vector_argument(lua, 2, "the position").map(Act::Teleport)
    })
}

pub(super) fn respawn(lua: Lua) -> Result<c_int, String> {
    act(lua, "respawn", || Ok(Act::Respawn))
}

pub(super) fn restart(lua: Lua) -> Result<c_int, String> {
    let mut host = host(lua);
    if host.loading.is_some() {
        return Err(
            "world.restart() at the top level would never end; call it from a callback".into(),
        );
    }
    host.wants_restart |= !host.muted;
    Ok(0)
}

pub(super) fn cast(lua: Lua) -> Result<c_int, String> {
    let (from, to) = (
        vector_argument(lua, 1, "from")?,
        vector_argument(lua, 2, "to")?,
    );
    handles::pose_declared(lua);
    let level = &host(lua).game.level;
    let Some(hit) = level.cast(from, to, RAY, true, |thing| thing.solid) else {
        lua.push_nil();
        return Ok(1);
    };
    let table = lua.push_table();
    let fields = [
        ("thing", Value::from(hit.id)),
        ("position", hit.point.into()),
        ("normal", (hit.normal + 0.0).into()),
    ];
    for (name, value) in fields.into_iter().chain([(
        "distance",
        f64::from(hit.point.distance(from) as f32).into(),
    )]) {
        value.push(lua);
        lua.set_field(table, name);
    }
    Ok(1)
}

pub(super) fn overlap(lua: Lua) -> Result<c_int, String> {
    let (centre, radius) = (
        vector_argument(lua, 1, "the position")?,
        value::argument(lua, 2, "the radius", &[Type::Number(0.0, 1e18)])?.number(),
    );
    handles::pose_declared(lua);
    let level = &host(lua).game.level;
    let list = lua.push_table();
    for (position, id) in (1..).zip(level.overlap(centre, radius)) {
        lua.push_handle(handles::bits(id));
        lua.set_item(list, position);
    }
    Ok(1)
}
