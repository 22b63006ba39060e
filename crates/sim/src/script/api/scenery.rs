//! The fields of `world` that are only seen.

use glam::Vec3;
use teacup_luau::{Lua, Mistake};
use teacup_mods::font::Font;
use teacup_mods::image::Texture;
use teacup_world::level::looks::Sun;

use super::files;
use super::looks::{INTENSITY, OPTIONAL_COLOR, color_in, color_value, number_in};
use crate::script::bridge::types::{self, BOOLEAN, Type};
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::value::Value;
use crate::script::schema::Field;

pub const SKY: &str = "sky";
pub const FONT: &str = "font";
pub const FONT_TYPES: &[Type] = &[Type::File(files::load::<Font>), Type::Nil];

pub fn fields() -> [Field<ModId>; 6] {
    let doc = "The colour overhead: the haze follows it, and a dark one has stars. Or the path of an equirectangular image.";
    let sky = Field {
        read: Some(read_sky),
        ..Field::stored(SKY, OPTIONAL_COLOR, doc)
    };
    let font = Field::stored(
        FONT,
        FONT_TYPES,
        "A `.ttf` or `.otf` for panels, labels and the menu.",
    );
    let speed = Field::declared(
        "speed",
        &[Type::Number(0.02, 4.0)],
        "How fast the window runs ticks, from 0.02 to 4: slow motion, and hit stops.",
        |model, _| model.game.visuals.speed.into(),
        |model, _, value| model.game.visuals.speed = value.number(),
    );
    let hints = Field::declared(
        "hints",
        BOOLEAN,
        "`false` hides the strip of keys. In an exported game it shows only at first.",
        |model, _| model.game.visuals.hints.into(),
        |model, _, value| model.game.visuals.hints = value.flag(),
    );
    [sky, sun(), fog(), font, speed, hints]
}

/// No colour has a dot in it, and every image's path has.
fn read_sky(lua: Lua, index: i32) -> Result<Value, Mistake> {
    let is_path = lua.bytes(index).is_some_and(|text| text.contains(&b'.'));
    const IMAGE: &[Type] = &[Type::File(files::load::<Texture>)];
    let types = if is_path { IMAGE } else { OPTIONAL_COLOR };
    types::argument(lua, index, "world.sky", types)
}

fn sun() -> Field<ModId> {
    const SUN: Type = Type::Struct(&[
        ("direction", &[Type::Vector, Type::Nil]),
        ("color", OPTIONAL_COLOR),
        ("intensity", INTENSITY),
    ]);
    let get = |model: &Model, _| {
        let sun = model.game.level.presentation.sun;
        let entries = [
            ("direction", sun.direction.into()),
            ("color", color_value(sun.color)),
            ("intensity", sun.intensity.into()),
        ];
        Value::Struct(entries.into())
    };
    let set = |model: &mut Model, _, value: Value| {
        let usual = Sun::default();
        let direction = value.entry("direction").given();
        model.game.level.presentation.sun = Sun {
            direction: direction.map_or(usual.direction, |direction| direction.vector()),
            color: color_in(&value).unwrap_or(usual.color),
            intensity: number_in(&value, "intensity").unwrap_or(usual.intensity),
        };
    };
    let doc = "`direction` is the way that its light travels. Below an `intensity` of 1 the shade and the default sky darken too. To change it, assign a whole table; what that leaves out is the default.";
    Field {
        check: Some(check_sun),
        ..Field::declared("sun", &[SUN, Type::Nil], doc, get, set)
    }
}

fn check_sun(_: &Model, _: ModId, sun: &Value) -> Result<(), Mistake> {
    if sun.entry("direction") == Value::Vector(Vec3::ZERO) {
        return Err("sun has a direction of zero; give the way that its light travels".into());
    }
    Ok(())
}

fn fog() -> Field<ModId> {
    let get = |model: &Model, _| {
        let fog = model.game.level.presentation.fog;
        fog.map_or(false.into(), Value::from)
    };
    let set = |model: &mut Model, _, value| {
        model.game.level.presentation.fog = match value {
            Value::Number(distance) => Some(distance as f32),
            _ => None,
        };
    };
    let doc = "The distance from the camera's target at which things have faded into the sky. What is farther is not drawn.";
    let types = &[Type::Number(0.1, 1e9), Type::False];
    Field::declared("fog", types, doc, get, set)
}
