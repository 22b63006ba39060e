//! `camera:ray` and `on_click` in the level.

use glam::Vec3Swizzles;

use crate::script::bridge::types::{self, Type, vector_argument};
use crate::script::bridge::{context, handles};
use crate::script::model::ids::Object;
use crate::script::schema::{Field, Function};
use teacup_luau::{Lua, Mistake};
use teacup_world::level::Id;

pub const ON_CLICK: &str = "on_click";

pub fn on_click(types: &'static [Type]) -> Field<Id> {
    Field::stored(
        ON_CLICK,
        types,
        "The left button went down over it while `camera.free_pointer` is on. A visible zone can be clicked too.",
    )
}

pub fn ray_method() -> Function {
    Function::method(
        c"ray",
        "(point: vector): vector, vector",
        ray,
        "The origin and unit direction of the line through a point of the view, such as `input.vector(\"point\")`.",
    )
}

fn ray(lua: Lua) -> Result<i32, Mistake> {
    if handles::object_at(lua, 1) != Some(Object::Camera) {
        return Err("call it with a colon, as in camera:ray(point)".into());
    }
    let point = vector_argument(lua, 2, "the point")?;
    let (origin, direction) = context::model(lua).game.ray(point.xy());
    // Adding zero turns a negative zero into a plain one.
    types::push(lua, &(origin + 0.0).into());
    types::push(lua, &(direction + 0.0).into());
    Ok(2)
}
