//! `world.cast` and `world.overlap`.

use bevy::math::DVec3;

use crate::level::solid::{Contact, RAY};
use crate::luau::Lua;
use crate::script::bridge::types::{self, LARGEST, Type, vector_argument};
use crate::script::bridge::{context, motion};
use crate::script::model::value::Value;
use crate::script::schema::Function;

pub fn functions() -> Vec<Function> {
    vec![
        Function::new(
            c"cast",
            "(from: vector, to: vector): Hit?",
            cast,
            "The first solid thing on the way, as `{ thing, position, normal, distance }`. It sees the last physics step.",
        ),
        Function::new(
            c"overlap",
            "(position: vector, radius: number): (Platform|Prop)[]",
            overlap,
            "The things within the radius, zones included, oldest first. It sees the last physics step.",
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

fn cast(lua: Lua) -> Result<i32, String> {
    let from = vector_argument(lua, 1, "from")?;
    let to = vector_argument(lua, 2, "to")?;
    motion::pose_declared(lua);
    let hit = context::model(lua)
        .game
        .level
        .cast(from, to, RAY, true, |thing| thing.solid);
    types::push(lua, &hit.map(|hit| hit_value(&hit, from)).into());
    Ok(1)
}

fn overlap(lua: Lua) -> Result<i32, String> {
    let centre = vector_argument(lua, 1, "the position")?;
    let radius = types::argument(lua, 2, "the radius", &[Type::Number(0.0, LARGEST)])?.number();
    motion::pose_declared(lua);
    let found = context::model(lua).game.level.overlap(centre, radius);
    types::push(
        lua,
        &Value::List(found.into_iter().map(Value::from).collect()),
    );
    Ok(1)
}
