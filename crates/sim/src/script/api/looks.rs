//! The fields that change how things, the player and the world are drawn.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy_color::Srgba;
use glam::Vec3;

use super::{files, particles};
use crate::script::bridge::types::{BOOLEAN, OPTIONAL_VECTOR, Type};
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::value::Value;
use crate::script::schema::{Field, Whose};
use teacup_luau::{Mistake, mistake};
use teacup_mods::image::Texture;
use teacup_mods::model::Drawing;
use teacup_text::{nearest, quoted};
use teacup_world::level::looks::{Finish, Lamp, Looks};
use teacup_world::level::{FileRef, Id, Thing};

pub const OPTIONAL_COLOR: &[Type] = &[Type::Color, Type::Nil];
pub const INTENSITY: &[Type] = &[Type::Number(0.0, 1000.0), Type::Nil];

/// Whoever has looks: a thing, or the player.
pub trait HasLooks: Whose {
    fn looks(self, model: &Model) -> &Looks;
    fn change_looks(self, model: &mut Model, change: impl FnOnce(&mut Looks));
}

impl HasLooks for Id {
    fn looks(self, model: &Model) -> &Looks {
        model.game.level.thing(self).looks()
    }

    fn change_looks(self, model: &mut Model, change: impl FnOnce(&mut Looks)) {
        model.game.level.edit(self).change_looks(change);
        if self.looks(model).particles.is_some() {
            model.emitting.insert(self.index(), self);
        }
    }
}

impl HasLooks for ModId {
    fn looks(self, model: &Model) -> &Looks {
        &model.game.level.presentation.player
    }

    fn change_looks(self, model: &mut Model, change: impl FnOnce(&mut Looks)) {
        change(&mut model.game.level.presentation.player);
    }
}

/// Those of everything that is drawn.
pub fn fields<W: HasLooks>() -> Vec<Field<W>> {
    vec![
        model(),
        animation(),
        animation_rate(),
        glow(),
        light(),
        tint(),
        stretch(),
        particles::field(),
    ]
}

/// The same and `texture`, for the kinds that have a shape.
pub fn shape_fields() -> Vec<Field<Id>> {
    let mut fields = fields();
    fields.push(texture());
    fields
}

/// The same and `visible`, which things have already.
pub fn player_fields() -> Vec<Field<ModId>> {
    let mut fields = fields();
    fields.push(Field::declared(
        "visible",
        BOOLEAN,
        "`false` hides the body and the marks under it.",
        |model, _| model.game.level.presentation.player_is_visible.into(),
        |model, _, value| model.game.level.presentation.player_is_visible = value.flag(),
    ));
    fields
}

/// A field that is kept in [`Looks`].
pub fn of_looks<W: HasLooks>(
    name: &'static str,
    types: &'static [Type],
    doc: &'static str,
    get: fn(&Looks) -> Value,
    set: fn(&mut Looks, Value),
) -> Field<W> {
    let get = move |model: &Model, whose: W| get(whose.looks(model));
    let set = move |model: &mut Model, whose: W, value| {
        whose.change_looks(model, |looks| set(looks, value));
    };
    Field::declared(name, types, doc, get, set)
}

fn model<W: HasLooks>() -> Field<W> {
    const TYPES: &[Type] = &[Type::File(files::load_model), Type::Nil];
    let get = |model: &Model, whose: W| whose.looks(model).model.clone().into();
    let set = |model: &mut Model, whose: W, value: Value| {
        let file = value.file();
        let content = content_of(model, file.as_ref());
        whose.change_looks(model, |looks| {
            looks.model = file;
            looks.model_radius = content.map_or(0.0, |content| content.radius());
        });
    };
    let doc = "A `.glb`, `.gltf` or `.obj`, or one object such as `\"yard.glb#Lift\"`, that is drawn in place of the shape or the figure, tinted by a declared `color`. What is solid does not change. On a character or the player it is fitted to `height`, with its +Z forward.";
    Field::declared("model", TYPES, doc, get, set)
}

fn content_of(model: &Model, file: Option<&FileRef>) -> Option<Arc<Drawing>> {
    model.mods.media(file?)
}

fn animation<W: HasLooks>() -> Field<W> {
    let field = of_looks(
        "animation",
        &[Type::Text(1024), Type::Nil],
        "The model's clip to loop. With none, a character or the player plays those named `idle`, `walk`, `run`, `jump` and `fall`.",
        |looks| looks.animation.clone().into(),
        |looks, value| looks.animation = value.text(),
    );
    Field {
        is_set_last: true,
        check: Some(check_clip),
        ..field
    }
}

fn check_clip<W: HasLooks>(model: &Model, whose: W, value: &Value) -> Result<(), Mistake> {
    let Value::Text(name) = value else {
        return Ok(());
    };
    let looks = whose.looks(model);
    let file = looks.model.as_ref().or(looks.shape_model.as_ref());
    let (Some(file), Some(content)) = (file, content_of(model, file)) else {
        return Err("animation names a clip of a model, so set model first".into());
    };
    if content.clip_named(name).is_some() {
        return Ok(());
    }
    let names = content.clips.iter().map(|clip| clip.name.as_str());
    let hint = nearest(name, names).map(|near| format!("; did you mean {}?", quoted(near)));
    Err(mistake!(
        "{} has no animation {}; it has {}{}",
        file.name,
        quoted(name),
        content.clip_list(),
        hint.unwrap_or_default()
    )
    .about(name))
}

/// A note for each model of a body that has clips, and plays none of them as it moves.
pub fn notes_on_clips(model: &Model) -> BTreeSet<String> {
    let level = &model.game.level;
    let characters = model.game.crowd.iter().filter_map(|(id, _)| level.get(id));
    let bodies = characters
        .map(Thing::looks)
        .chain([&level.presentation.player]);
    let note = |looks: &Looks| {
        let file = looks.model.as_ref().filter(|_| looks.animation.is_none())?;
        let note = content_of(model, Some(file))?.note_on_clips()?;
        Some(format!("{} {note}", file.name))
    };
    bodies.filter_map(note).collect()
}

fn animation_rate<W: HasLooks>() -> Field<W> {
    of_looks(
        "animation_rate",
        &[Type::Number(-100.0, 100.0)],
        "How fast the model's clip plays. 0 holds it.",
        |looks| looks.animation_rate.into(),
        |looks, value| looks.animation_rate = value.number() as f32,
    )
}

fn tint<W: HasLooks>() -> Field<W> {
    of_looks(
        "tint",
        OPTIONAL_COLOR,
        "Multiplies every colour that is drawn of it. Its alpha fades it.",
        |looks| {
            (looks.tint != Srgba::WHITE)
                .then(|| color_value(looks.tint))
                .into()
        },
        |looks, value| looks.tint = value.color().unwrap_or(Srgba::WHITE),
    )
}

fn stretch<W: HasLooks>() -> Field<W> {
    const LARGEST: f32 = 1e4;
    let field = of_looks(
        "stretch",
        &[Type::Vector, Type::Number(0.0, LARGEST as f64)],
        "Scales what is drawn. What is solid does not change, and children do not inherit it.",
        |looks| looks.stretch.into(),
        |looks, value| looks.stretch = value.vector(),
    );
    Field {
        check: Some(|_, _, value| {
            if value.vector().min_element() >= 0.0 && value.vector().max_element() <= LARGEST {
                return Ok(());
            }
            Err(mistake!(
                "stretch must be from 0 to {LARGEST} on every axis, not {value}"
            ))
        }),
        ..field
    }
}

fn glow<W: HasLooks>() -> Field<W> {
    of_looks(
        "glow",
        &[Type::Number(0.0, 1e6)],
        "How brightly it shines in its own colour. It lights nothing else.",
        |looks| looks.glow.into(),
        |looks, value| looks.glow = value.number() as f32,
    )
}

fn texture() -> Field<Id> {
    const TYPES: &[Type] = &[Type::File(files::load::<Texture>), Type::False, Type::Nil];
    of_looks(
        "texture",
        TYPES,
        "A PNG, JPEG or WebP, repeated each metre and tinted by a declared `color`. `false` is plain, with no chequer.",
        |looks| match &looks.finish {
            Finish::Chequer => Value::Nil,
            Finish::Plain => false.into(),
            Finish::Texture(file) => file.clone().into(),
        },
        |looks, value| {
            looks.finish = match value {
                Value::File(file) => Finish::Texture(file),
                Value::Nil => Finish::Chequer,
                _ => Finish::Plain,
            }
        },
    )
}

fn light<W: HasLooks>() -> Field<W> {
    const LAMP: Type = Type::Struct(&[
        ("color", OPTIONAL_COLOR),
        ("intensity", INTENSITY),
        ("range", &[Type::Number(0.0, 10_000.0), Type::Nil]),
        ("offset", OPTIONAL_VECTOR),
    ]);
    of_looks(
        "light",
        &[LAMP, Type::False, Type::Nil],
        "A lamp: warm white, with `intensity` 1 and a `range` of 10 m, unless given. `offset` is in metres along the thing's own axes. To change it, assign a whole table.",
        |looks| looks.lamp.map(lamp_value).into(),
        |looks, value| looks.lamp = matches!(value, Value::Struct(_)).then(|| lamp_of(&value)),
    )
}

pub fn lamp_value(lamp: Lamp) -> Value {
    let entries = [
        ("color", color_value(lamp.color)),
        ("intensity", lamp.intensity.into()),
        ("range", lamp.range.into()),
    ];
    let offset = (lamp.offset != Vec3::ZERO).then(|| ("offset", lamp.offset.into()));
    Value::Struct(entries.into_iter().chain(offset).collect())
}

fn lamp_of(value: &Value) -> Lamp {
    let usual = Lamp::default();
    Lamp {
        color: color_in(value).unwrap_or(usual.color),
        intensity: number_in(value, "intensity").unwrap_or(usual.intensity),
        range: number_in(value, "range").unwrap_or(usual.range),
        offset: (value.entry("offset").given()).map_or(usual.offset, |offset| offset.vector()),
    }
}

pub fn color_value(color: Srgba) -> Value {
    color.to_hex().to_lowercase().as_str().into()
}

pub fn color_in(table: &Value) -> Option<Srgba> {
    table.entry("color").color()
}

pub fn number_in(table: &Value, name: &str) -> Option<f32> {
    Some(table.entry(name).given()?.number() as f32)
}
