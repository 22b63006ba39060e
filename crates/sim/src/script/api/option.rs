//! `option`.

use std::sync::LazyLock;

use bevy_color::Srgba;
use glam::Vec3;

use super::declare::declare;
use super::thing::{self, flag};
use super::{copy, looks, tags};
use crate::script::bridge::types::{ANY_NUMBER, Type};
use crate::script::model::Model;
use crate::script::model::records::Channel;
use crate::script::schema::{Class, Function, ThingKind};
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
        "Makes a satellite of the player.",
    );
    let mut fields = vec![
        thing::channel(
            "orbit",
            Channel::Position,
            ORBIT,
            "Its offset, in world axes, from the middle of the player. `t` is `world.time`.",
        ),
        thing::size(&[ANY_NUMBER, Type::Vector], "Its diameter."),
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
        "A satellite of the player. Nothing collides with it.",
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

/// An orbit keeps its progress in `self.state`, so one that was running must not take an extra step.
fn carry_over(model: &mut Model, old: Option<&Model>, id: Id) {
    if let Some(old) = old {
        let motor = model.things.motor_mut(id);
        motor.unposed = motor.has_functions() && !old.things.motor(id).has_functions();
    }
}
