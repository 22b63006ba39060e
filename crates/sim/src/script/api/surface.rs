//! The fields of a platform's or a prop's surface.

use super::thing::of_thing;
use crate::script::bridge::types::Type;
use crate::script::schema::Field;
use teacup_world::level::Id;

pub fn fields() -> [Field<Id>; 2] {
    [
        of_thing(
            "friction",
            &[Type::Number(0.0, 1000.0)],
            "Scales a walker's acceleration on it, and the grip of props. Ice is about 0.05.",
            |thing| thing.friction.into(),
            |thing, value| thing.friction = value.number() as f32,
        ),
        of_thing(
            "bounce",
            &[Type::Number(0.0, 10.0)],
            "The share of its speed that a prop or a landing walker keeps, turned back. Of two bounces the greater counts.",
            |thing| thing.bounce.into(),
            |thing, value| thing.bounce = value.number() as f32,
        ),
    ]
}
