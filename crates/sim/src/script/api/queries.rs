//! `world.cast` and `world.overlap`.

use bevy_platform::collections::HashSet;
use glam::DVec3;

use crate::script::bridge::inspect::summary;
use crate::script::bridge::types::{self, LARGEST, Type, vector_argument};
use crate::script::bridge::{context, handles, motion};
use crate::script::model::value::Value;
use crate::script::schema::Function;
use teacup_luau::{Lua, LuaType, Mistake, mistake};
use teacup_world::level::solid::{Contact, RAY};
use teacup_world::level::{Id, Thing, effort};

const TOO_MUCH: &str =
    "there are too many things or triangles there to search them all; ask about a smaller space";

pub fn functions() -> Vec<Function> {
    vec![
        Function::new(
            c"cast",
            "(from: vector, to: vector, ignore?: Who|Who[]): Hit?",
            cast,
            "The first solid thing or character on the way, passing through `ignore`, as `{ thing, position, normal, distance }`. It sees the last physics step.",
        ),
        Function::new(
            c"overlap",
            "(position: vector, radius: number): Thing[]",
            overlap,
            "The things within the radius, zones and characters included, oldest first. A zone that is a closed mesh has an inside. It sees the last physics step.",
        ),
    ]
}

/// The table that scripts get for what a ray from `from` has met.
pub fn hit_value(hit: &Contact, from: DVec3) -> Value {
    let entries = [
        ("thing", hit.id.into()),
        ("position", hit.point.into()),
        // Adding zero turns a negative zero into a plain one.
        ("normal", (hit.normal + 0.0).into()),
        ("distance", (hit.point.distance(from) as f32).into()),
    ];
    Value::Struct(entries.into())
}

fn cast(lua: Lua) -> Result<i32, Mistake> {
    let from = vector_argument(lua, 1, "from")?;
    let to = vector_argument(lua, 2, "to")?;
    let ignored = ignored(lua, 3)?;
    motion::pose_declared(lua);
    let model = context::model(lua);
    let level = &model.game.level;
    let blocks = |id, thing: &Thing| thing.solid && !ignored.contains(&id);
    let thing =
        effort::in_full(|| level.cast_among(from, to, RAY, true, blocks)).map_err(|_| TOO_MUCH)?;
    let character = model
        .game
        .crowd
        .cast(level, from, to, |id| blocks(id, level.thing(id)));
    let hit = thing
        .into_iter()
        .chain(character)
        .min_by(|a, b| a.gap.total_cmp(&b.gap));
    types::push(lua, &hit.map(|hit| hit_value(&hit, from)).into());
    Ok(1)
}

/// A handle or a list of them. The player may be among them, and is never met anyway.
fn ignored(lua: Lua, index: i32) -> Result<HashSet<Id>, Mistake> {
    let mut ids = HashSet::new();
    let mut add = |index| {
        ids.extend(handles::thing_at(lua, index));
        let wrong = || {
            mistake!(
                "what to ignore must be a handle or a list of them, not {}",
                summary(lua, index)
            )
        };
        lua.handle(index).map(drop).ok_or_else(wrong)
    };
    match lua.kind(index) {
        LuaType::Nil => {}
        LuaType::Table => lua.each(index, |_, item| add(item))?,
        _ => add(index)?,
    }
    Ok(ids)
}

fn overlap(lua: Lua) -> Result<i32, Mistake> {
    let centre = vector_argument(lua, 1, "the position")?;
    let radius = types::argument(lua, 2, "the radius", &[Type::Number(0.0, LARGEST)])?.number();
    motion::pose_declared(lua);
    let model = context::model(lua);
    let level = &model.game.level;
    let mut found = effort::in_full(|| level.overlap(centre, radius)).map_err(|_| TOO_MUCH)?;
    found.extend(model.game.crowd.overlap(level, centre, radius));
    found.sort_unstable();
    types::push(
        lua,
        &Value::List(found.into_iter().map(Value::from).collect()),
    );
    Ok(1)
}
