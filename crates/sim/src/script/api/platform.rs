//! `platform`.

use std::sync::LazyLock;

use glam::{DVec3, Vec3};

use super::declare::declare;
use super::thing::{self, flag, of_thing};
use super::{copy, looks, pointing, sensing, shapes, surface, tags};
use crate::script::bridge::context;
use crate::script::bridge::types::{self, ANY_NUMBER, NUMBER, OPTIONAL_VECTOR, Type, VECTOR};
use crate::script::bridge::{handles, motion};
use crate::script::model::records::Channel;
use crate::script::model::{Model, clocks, poses, turns};
use crate::script::schema::{Access, Class, Field, Function, ThingKind, assign};
use teacup_luau::{Lua, Mistake};
use teacup_world::level::{Id, Pose, Shape, Thing};

const DEEPEST_NESTING: usize = 64;

pub static PLATFORM: LazyLock<ThingKind> = LazyLock::new(|| {
    let maker = Function::new(
        c"platform",
        "(name: string, fields?: PlatformFields): Platform",
        |lua| declare(lua, &PLATFORM),
        "Makes a platform. A name is unique within its mod; left out, it is `#1`, `#2` and so on.",
    );
    let mut fields = shapes::fields();
    fields.extend(pose());
    fields.extend(surface());
    fields.extend(surface::fields());
    fields.extend(clock());
    fields.extend(sensing::fields());
    fields.push(pointing::on_click(&[
        Type::Function("fun(self: Platform, hit: Hit)"),
        Type::Nil,
    ]));
    fields.extend([tags::field(), thing::state(), thing::world_position()]);
    fields.extend(looks::shape_fields());
    fields.push(super::sound::thing_field());
    fields.extend(thing::identity());
    let class = Class::new(
        "Platform",
        "A thing that goes where its script says.",
        fields,
        methods(),
    );
    ThingKind {
        finish: start_clock,
        ..ThingKind::new(maker, class, Thing::new(Shape::Box, Vec3::ONE))
    }
});

fn pose() -> Vec<Field<Id>> {
    const MOVING: Type = Type::Function("fun(t: number, self: Platform): vector");
    const GROWING: Type = Type::Function("fun(t: number, self: Platform): number|vector");
    let part = |name, channel, types, doc| Field {
        needs_pose: true,
        ..thing::channel(name, channel, types, doc)
    };
    let parent = thing::parent(
        &[Type::Special("Platform"), Type::Nil],
        "The platform whose pose its own is relative to.",
    );
    vec![
        part(
            "position",
            Channel::Position,
            &[Type::Vector, MOVING],
            "In the parent's space. Reading a pose field gives its current value; assigning a value replaces its function.",
        ),
        part(
            "rotation",
            Channel::Rotation,
            &[Type::Vector, MOVING],
            "Degrees: about Z first, then X, then Y.",
        ),
        part(
            "scale",
            Channel::Scale,
            &[ANY_NUMBER, Type::Vector, GROWING],
            "Children inherit it, axis by axis. While any axis is zero or less, it is neither solid nor drawn.",
        ),
        Field {
            prepare: Some(|lua, index, declaration| {
                thing::read_parent(lua, index, declaration, DEEPEST_NESTING)
            }),
            ..parent
        },
    ]
}

fn surface() -> Vec<Field<Id>> {
    vec![
        flag!(
            solid,
            "`false` makes a zone: never ground, never in the way of the player or the camera."
        ),
        flag!(
            enabled,
            "`false` takes it and its children out of the world: not solid, not drawn, no events. Its clock and `update` go on."
        ),
        flag!(
            walkable,
            "`false` is never ground, however flat, and is not climbed when gravity-free."
        ),
        flag!(visible, "`false` hides it, and leaves it solid."),
        thing::color(),
        thing::label(),
        flag!(blocks_camera, "`false` lets the camera see through it."),
        of_thing(
            "conveyor",
            VECTOR,
            "Surface velocity in its own axes.",
            |thing| thing.conveyor.into(),
            |thing, value| thing.conveyor = value.vector(),
        ),
    ]
}

fn clock() -> Vec<Field<Id>> {
    let time = Field::declared(
        "time",
        NUMBER,
        "Its clock: the `t` of its pose functions. It starts at `world.time`, or at 0 if made in a callback or with `rate = 0`.",
        |model, id| clocks::time(model, id).into(),
        |model, id, value| clocks::set_time(model, id, value.number()),
    );
    let rate = Field::declared(
        "rate",
        NUMBER,
        "Seconds that its clock gains in a second.",
        |model, id| model.things.motor(id).clock.rate.into(),
        |model, id, value| clocks::set_rate(model, id, value.number()),
    );
    const UPDATE: &[Type] = &[Type::Function("fun(self: Platform, dt: number)"), Type::Nil];
    vec![
        Field {
            is_set_last: true,
            shown_default: Some(""),
            ..time.with(Access::Live)
        },
        rate,
        thing::channel(
            "update",
            Channel::Update,
            UPDATE,
            "Runs each tick, before its pose functions.",
        ),
    ]
}

/// A clock that is declared stopped, with no time, is at 0.
fn start_clock(model: &mut Model, id: Id) -> Result<(), Mistake> {
    let has_time = model.things.record(id).declared_time.is_some();
    let clock = &mut model.things.motor_mut(id).clock;
    if clock.rate == 0.0 && !has_time && model.loading.is_some() {
        clock.start = 0.0;
    }
    Ok(())
}

fn methods() -> Vec<Function> {
    vec![
        Function::method(
            c"to_world",
            "(point: vector): vector",
            |lua| convert(lua, Pose::to_world),
            "A point of its own space, in the world.",
        ),
        Function::method(
            c"to_local",
            "(point: vector): vector",
            |lua| convert(lua, Pose::to_local),
            "A point of the world, in its own space.",
        ),
        Function::method(
            c"teleport",
            "(position?: vector)",
            teleport,
            "Makes this tick's change of pose no motion: nothing is pushed, and a rider is left behind.",
        ),
        Function::method(
            c"velocity_at",
            "(point: vector): vector",
            velocity_at,
            "How fast a point of the world would move if it were fixed to it.",
        ),
        copy::method("(fields?: PlatformFields): Platform", |lua| {
            copy::copy(lua, &PLATFORM)
        }),
        thing::remove("Removes it and its children at once."),
    ]
}

fn convert(lua: Lua, convert: fn(&Pose, DVec3) -> DVec3) -> Result<i32, Mistake> {
    let id = handles::live_thing(lua, &context::model(lua))?;
    let point = types::vector_argument(lua, 2, "the point")?;
    motion::pose_if_new(lua, id);
    let pose = poses::world_pose(&context::model(lua), id);
    lua.push_vector(convert(&pose, point).as_vec3());
    Ok(1)
}

fn velocity_at(lua: Lua) -> Result<i32, Mistake> {
    let id = handles::live_thing(lua, &context::model(lua))?;
    let point = types::vector_argument(lua, 2, "the point")?;
    let velocity = context::model(lua).game.level.velocity_at(id, point);
    types::push(lua, &velocity.into());
    Ok(1)
}

fn teleport(lua: Lua) -> Result<i32, Mistake> {
    let id = handles::own_thing_of(lua, &context::model(lua), PLATFORM.name())?;
    let position = types::argument(lua, 2, "the position", OPTIONAL_VECTOR)?.given();
    let field = PLATFORM
        .class
        .fields
        .iter()
        .find(|field| field.channel == Some(Channel::Position));
    let mut model = context::model(lua);
    if let Some((position, field)) = position.zip(field) {
        assign::to_thing(&mut model, id, field, position);
    }
    turns::take_back(&mut model, id);
    model.game.level.teleport(id);
    Ok(0)
}
