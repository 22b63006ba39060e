//! `prop`.

use std::sync::LazyLock;

use bevy_color::Srgba;
use glam::Vec3;

use super::declare::declare;
use super::looks;
use super::thing::{self, flag, of_thing};
use super::{copy, pointing, shapes, surface, tags};
use crate::script::bridge::types::{self, Type, VECTOR};
use crate::script::bridge::{context, handles};
use crate::script::model::records::Channel;
use crate::script::model::value::Value;
use crate::script::model::{Model, layers};
use crate::script::schema::{Access, Class, Declaration, Field, Function, ThingKind};
use teacup_luau::{Lua, Mistake};
use teacup_world::level::{Id, Kind, LocalPose, Shape, Thing};

/// No impulse gives more metres a second than this, which keeps every product of the velocity finite.
const FASTEST: f64 = 1e9;

const UPDATE: &[Type] = &[Type::Function("fun(self: Prop, dt: number)"), Type::Nil];
const TOUCH: &[Type] = &[
    Type::Function("fun(self: Prop, normal: vector, who: Who)"),
    Type::Nil,
];

pub static PROP: LazyLock<ThingKind> = LazyLock::new(|| {
    let maker = Function::new(
        c"prop",
        "(name: string, fields?: PropFields): Prop",
        |lua| declare(lua, &PROP),
        "Makes a dynamic rigid body.",
    );
    let mut fields = shapes::fields();
    fields.extend(motion());
    fields.extend(surface::fields());
    fields.extend([
        of_thing(
            "mass",
            &[Type::Number(0.001, 1e9)],
            "Kilograms. The player can shift about 100.",
            |thing| thing.mass.into(),
            |thing, value| thing.mass = value.number() as f32,
        ),
        flag!(
            enabled,
            "`false` takes it out of the world, where it waits. Its `update` goes on."
        ),
        flag!(visible, "`false` hides it, and leaves it solid."),
        thing::color(),
        thing::label(),
        thing::channel(
            "update",
            Channel::Update,
            UPDATE,
            "Runs each tick, after the platforms'.",
        ),
        thing::on_touch(TOUCH),
        pointing::on_click(&[Type::Function("fun(self: Prop, hit: Hit)"), Type::Nil]),
        tags::field(),
        thing::state(),
        thing::world_position(),
    ]);
    fields.extend(looks::shape_fields());
    fields.push(super::sound::thing_field());
    fields.extend(thing::identity());
    let methods = vec![
        Function::method(
            c"impulse",
            "(impulse: vector)",
            impulse,
            "Changes its velocity by the impulse over its mass.",
        ),
        copy::method("(fields?: PropFields): Prop", |lua| copy::copy(lua, &PROP)),
        thing::remove("Removes it at once."),
    ];
    let doc =
        "A dynamic rigid body. Platforms carry and push it; the player pushes it and stands on it.";
    let mut blank = Thing::new(Shape::Box, Vec3::ONE);
    blank.kind = Kind::Prop;
    blank.color = Srgba::rgb_u8(0xf2, 0xc0, 0x8a);
    ThingKind {
        validate,
        carry_over,
        ..ThingKind::new(maker, Class::new("Prop", doc, fields, methods), blank)
    }
});

/// The fields that physics changes.
fn motion() -> Vec<Field<Id>> {
    let pose = |name, doc, get: fn(&LocalPose) -> Vec3, set: fn(&mut LocalPose, Vec3)| {
        let get = move |model: &Model, id| get(model.game.level.local(id)).into();
        let set = move |model: &mut Model, id, value: Value| {
            set(model.game.level.place(id), value.vector());
            model.game.level.arrive(id);
        };
        Field::declared(name, VECTOR, doc, get, set)
    };
    let fields = [
        pose(
            "position",
            "In the world.",
            |pose| pose.position,
            |pose, value| pose.position = value,
        ),
        pose(
            "rotation",
            "Degrees: about Z first, then X, then Y.",
            |pose| pose.rotation,
            |pose, value| pose.rotation = value,
        ),
        Field::declared(
            "velocity",
            VECTOR,
            "In world space.",
            |model, id| model.game.level.thing(id).motion.velocity.into(),
            |model, id, value| model.game.level.motion_mut(id).velocity = value.vector(),
        ),
        Field::declared(
            "spin",
            VECTOR,
            "Degrees a second, about the world's axes.",
            |model, id| {
                model
                    .game
                    .level
                    .thing(id)
                    .motion
                    .spin
                    .map(f32::to_degrees)
                    .into()
            },
            |model, id, value| {
                model.game.level.motion_mut(id).spin = value.vector().map(f32::to_radians)
            },
        ),
    ];
    fields.map(|field| field.with(Access::Live)).into()
}

fn validate(_: &Model, declaration: &Declaration) -> Result<(), Mistake> {
    if declaration.thing.shape == Shape::None && !declaration.has_broken_shape {
        return Err("a prop's shape cannot be \"none\"".into());
    }
    Ok(())
}

/// A prop moves by itself, so where it was declared is always remembered. An edit of that stops it there.
fn carry_over(model: &mut Model, old: Option<&Model>, id: Id) {
    let moving = PROP
        .class
        .fields
        .iter()
        .filter(|field| field.access == Access::Live && field.push.is_none());
    let declared: Vec<_> = moving
        .map(|field| (field, (field.get)(model, id)))
        .collect();
    if let Some(old) = old {
        let mut motion = old.game.level.thing(id).motion;
        let declared_motion = model.game.level.thing(id).motion;
        for (field, value) in &declared {
            let is_edited = old.things.record(id).declared(field.id) != Some(value);
            if !is_edited || layers::is_covered(old, id, field.id) {
                field.change(model, id, (field.get)(old, id));
            } else {
                motion = declared_motion;
            }
        }
        *model.game.level.motion_mut(id) = motion;
    }
    let declared = declared.into_iter().map(|(field, value)| (field.id, value));
    model.things.record_mut(id).overridden.extend(declared);
}

fn impulse(lua: Lua) -> Result<i32, Mistake> {
    let id = handles::own_thing_of(lua, &context::model(lua), PROP.name())?;
    let impulse = types::vector_argument(lua, 2, "the impulse")?;
    let level = &mut context::model(lua).game.level;
    let prop = level.thing(id);
    let velocity = prop.motion.velocity.as_dvec3() + impulse / f64::from(prop.mass);
    level.motion_mut(id).velocity = velocity.clamp_length_max(FASTEST).as_vec3();
    Ok(0)
}
