//! `option`.

use std::sync::LazyLock;

use bevy_color::Srgba;
use glam::Vec3;

use super::declare::declare;
use super::thing::{self, flag};
use super::{copy, looks, shapes, tags};
use crate::script::bridge::types::{ANY_NUMBER, Type};
use crate::script::model::Model;
use crate::script::model::records::{Channel, Motor};
use crate::script::schema::{Class, Declaration, Field, Function, ThingKind};
use teacup_luau::{Lua, Mistake};
use teacup_world::level::{Id, Kind, Shape, Thing};

pub static OPTION: LazyLock<ThingKind> = LazyLock::new(|| {
    const ORBIT: &[Type] = &[
        Type::Function("fun(t: number, self: Option): vector"),
        Type::Vector,
    ];
    let maker = Function::new(
        c"option",
        "(name: string, fields?: OptionFields): Option",
        |lua| declare(lua, &OPTION),
        "Makes an option: a small companion that goes round the player.",
    );
    let mut fields = vec![
        thing::channel(
            "orbit",
            Channel::Position,
            ORBIT,
            "Its offset, in world axes, from the middle of the player. `t` is `world.time`.",
        ),
        thing::size(&[ANY_NUMBER, Type::Vector], "Its diameter, or its extents."),
        Field {
            shown_default: Some("`\"sphere\"`"),
            doc: "As a platform's. It is only drawn.",
            prepare: Some(prepare_shape),
            ..shapes::shape()
        },
        flag!(visible, "`false` hides it. Its sound and particles go on."),
        thing::channel(
            "update",
            Channel::Update,
            &[Type::Function("fun(self: Option, dt: number)"), Type::Nil],
            "Runs each tick, before its orbit.",
        ),
        flag!(enabled, "`false` hides it. Its orbit goes on."),
        thing::color(),
        tags::field(),
        thing::state(),
        thing::world_position(),
    ];
    fields.extend(looks::fields());
    fields.push(super::sound::thing_field());
    fields.extend(thing::identity());
    let methods = vec![
        copy::method("(fields?: OptionFields): Option", |lua| {
            copy::copy(lua, &OPTION)
        }),
        thing::remove("Removes it at once."),
    ];
    let class = Class::new(
        "Option",
        "A small companion that goes round the player. Nothing collides with it.",
        fields,
        methods,
    );
    let mut blank = Thing::new(Shape::Sphere, Vec3::splat(0.4));
    blank.kind = Kind::Option;
    blank.color = Srgba::rgb_u8(0xff, 0xb3, 0x47);
    ThingKind {
        carry_over,
        ..ThingKind::new(maker, class, blank)
    }
});

/// A primitive keeps an option's small size, and a mesh has its own.
fn prepare_shape(lua: Lua, index: i32, declaration: &mut Declaration) -> Result<(), Mistake> {
    let size = declaration.thing.size;
    shapes::prepare(lua, index, declaration)?;
    if !matches!(declaration.thing.shape, Shape::Mesh(_)) {
        declaration.thing.size = size;
    }
    Ok(())
}

/// An orbit keeps its progress in `self.state`, so one that was running must not take an extra step.
fn carry_over(model: &mut Model, old: Option<&Model>, id: Id) {
    if let Some(old) = old {
        let motor = model.things.motor_mut(id);
        let orbits = |motor: &Motor| motor.function(Channel::Position).is_some();
        motor.unposed = orbits(motor) && !orbits(old.things.motor(id));
    }
}
