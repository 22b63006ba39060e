//! `world.burst`, and a thing's `particles`.

use std::sync::Arc;

use bevy_color::Srgba;
use glam::{Quat, Vec3};
use teacup_luau::{Lua, Mistake};
use teacup_mods::image::Texture;
use teacup_world::level::looks::Particles;

use super::files;
use super::looks::{HasLooks, OPTIONAL_COLOR, color_in, color_value, number_in, of_looks};
use crate::script::bridge::context;
use crate::script::bridge::types::{self, OPTIONAL_VECTOR, Type};
use crate::script::model::value::Value;
use crate::script::schema::{Field, Function};
use crate::visuals::Burst;

const GOLD: Srgba = Srgba::rgb(1.0, 0.76, 0.25);
const MANY: &[Type] = &[Type::Number(0.0, 1e6), Type::Nil];
const METRES: &[Type] = &[Type::Number(0.0, 1e4), Type::Nil];
const FIELDS: Type = Type::Struct(&[
    ("count", MANY),
    ("rate", MANY),
    ("color", OPTIONAL_COLOR),
    ("size", METRES),
    ("speed", METRES),
    ("direction", OPTIONAL_VECTOR),
    ("spread", &[Type::Number(0.0, 360.0), Type::Nil]),
    (
        "gravity",
        &[Type::Number(-1e4, 1e4), Type::Vector, Type::Nil],
    ),
    ("life", &[Type::Number(0.001, 600.0), Type::Nil]),
    ("glow", MANY),
    ("image", &[Type::File(files::load::<Texture>), Type::Nil]),
]);

pub fn field<W: HasLooks>() -> Field<W> {
    let field = of_looks(
        "particles",
        &[Type::Special("Particles"), Type::False, Type::Nil],
        "It gives off [particles](#particles) while it is enabled. To change them, assign a whole table.",
        |looks| looks.particles.as_deref().map(value_of).into(),
        |looks, value| {
            looks.particles = matches!(value, Value::Struct(_)).then(|| style_of(&value))
        },
    );
    Field {
        read: Some(|lua, index| {
            types::argument(lua, index, "particles", &[FIELDS, Type::False, Type::Nil])
        }),
        ..field
    }
}

pub fn burst_function() -> Function {
    let doc = "Throws out [particles](#particles), all at once.";
    Function::new(
        c"burst",
        "(position: vector, fields?: Particles)",
        burst,
        doc,
    )
}

fn burst(lua: Lua) -> Result<i32, Mistake> {
    let position = types::vector_argument(lua, 1, "the position")?;
    let style = style_of(&types::argument(lua, 2, "the burst", &[FIELDS, Type::Nil])?);
    let model = &mut *context::model(lua);
    let is_reloading = model.loading.is_some() && model.game.level.tick > 0;
    if !is_reloading {
        let start = model.game.level.time();
        model.game.visuals.bursts.add(Burst {
            count: style.count.round() as u32,
            style,
            start,
            lasts: 0.0,
            from: position,
            to: position,
            rotation: Quat::IDENTITY,
        });
    }
    Ok(0)
}

fn style_of(fields: &Value) -> Arc<Particles> {
    let number = |name| number_in(fields, name);
    let life = number("life").unwrap_or(0.9);
    let direction = Some(fields.entry("direction").vector()).filter(|way| *way != Vec3::ZERO);
    let image = fields.entry("image").file();
    let usual_color = if image.is_some() { Srgba::WHITE } else { GOLD };
    Arc::new(Particles {
        count: number("count")
            .or(number("rate").map(|rate| rate * life))
            .unwrap_or(36.0),
        color: color_in(fields).unwrap_or(usual_color),
        size: number("size").unwrap_or(0.25),
        speed: number("speed").unwrap_or(4.5),
        direction: direction.unwrap_or(Vec3::Y),
        spread: number("spread")
            .unwrap_or(if direction.is_some() { 20.0 } else { 110.0 })
            .min(180.0),
        gravity: match fields.entry("gravity") {
            Value::Vector(gravity) => gravity,
            _ => Vec3::NEG_Y * number("gravity").unwrap_or(6.0),
        },
        life,
        glow: number("glow").unwrap_or(0.0),
        image,
    })
}

fn value_of(style: &Particles) -> Value {
    let mut entries = vec![
        ("count", style.count.into()),
        ("color", color_value(style.color)),
        ("size", style.size.into()),
        ("speed", style.speed.into()),
        ("direction", style.direction.into()),
        ("spread", style.spread.into()),
        ("gravity", style.gravity.into()),
        ("life", style.life.into()),
        ("glow", style.glow.into()),
    ];
    entries.extend(style.image.clone().map(|image| ("image", image.into())));
    Value::Struct(entries.into())
}
