//! `platform`.

use std::sync::LazyLock;

use glam::{DVec3, Vec3};

use super::declare::declare;
use super::thing::{self, flag, of_thing};
use super::{copy, looks, pointing, sensing, shapes, surface, tags};
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::inspect::summary;
use crate::script::bridge::types::{self, ANY_NUMBER, NUMBER, OPTIONAL_VECTOR, Type, VECTOR};
use crate::script::bridge::{handles, motion};
use crate::script::model::records::Channel;
use crate::script::model::{Model, clocks, poses, turns};
use crate::script::schema::{Access, Class, Declaration, Field, Function, ThingKind, assign};
use teacup_luau::{Lua, Mistake, mistake};
use teacup_world::level::{Id, Kind, Pose, Shape, Thing};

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
    fields.push(pointing::on_click());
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
    let parent = Field::read_only(
        "parent",
        &[Type::Special("Platform"), Type::Nil],
        "The platform whose pose its own is relative to.",
        |model, id| model.game.level.parent(id).into(),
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
            prepare: Some(read_parent),
            ..parent.with(Access::Fixed)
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
        Field { ..rate },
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

fn read_parent(lua: Lua, index: i32, declaration: &mut Declaration) -> Result<(), Mistake> {
    let wrong = || {
        mistake!(
            "parent must be a handle that platform(...) returned, not {}",
            summary(lua, index)
        )
    };
    let id = handles::thing_at(lua, index).ok_or_else(wrong)?;
    let model = context::model(lua);
    let level = &model.game.level;
    if !level.is_live(id) || !model.is_scripted(id) {
        return Err("the parent has been removed".into());
    }
    if level.thing(id).kind != Kind::Platform {
        return Err(mistake!(
            "parent must be a platform, and {} is not one",
            level.thing(id).name
        ));
    }
    let is_own_declaration = model.things.record(id).owner == caller(lua) && model.is_declared(id);
    if model.loading.is_some() && !is_own_declaration {
        return Err(
            "at the top level, parent must be a platform that the same top level made".into(),
        );
    }
    if level.lineage(id).count() > DEEPEST_NESTING {
        return Err(mistake!(
            "parents may be nested {DEEPEST_NESTING} deep at most"
        ));
    }
    declaration.parent = Some(id);
    Ok(())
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
