//! The fields of platforms, props and options.

use super::{Access, Class, Field, declared, read_only};
use crate::level::{Id, Shape};
use crate::script::things::{Channel, Handler};
use crate::script::value::{ANY_NUMBER, Type, Value, parse_color};

const VECTOR: &[Type] = &[Type::Vector];
const BOOLEAN: &[Type] = &[Type::Boolean];
const TEXT: &[Type] = &[Type::Text(256)];
const MOVING_VECTOR: &[Type] = &[
    Type::Vector,
    Type::Function("(fun(t: number, self: Platform): vector)"),
];
const HANDLER: &[Type] = &[Type::Function("(fun(self: Platform))"), Type::Nil];

/// A flag of [`crate::level::Thing`] that has the same name in Lua.
macro_rules! flag {
    ($name:ident, $doc:literal) => {
        declared(
            stringify!($name),
            BOOLEAN,
            $doc,
            |host, id| host.game.level.thing(id).$name.into(),
            |host, id, value| host.game.level.edit(id).$name = value.flag(),
        )
    };
}

macro_rules! channel {
    ($name:literal, $channel:ident, $types:expr, $doc:literal) => {
        declared(
            $name,
            $types,
            $doc,
            |host, id| host.channel(id, Channel::$channel),
            |host, id, value| host.set_channel(id, Channel::$channel, value),
        )
    };
}

macro_rules! handler {
    ($name:literal, $handler:ident, $types:expr, $doc:literal) => {
        declared(
            $name,
            $types,
            $doc,
            |host, id| host.record(id).handler(Handler::$handler).into(),
            |host, id, value| {
                host.record_mut(id).handlers.get_or_insert_default()[Handler::$handler as usize] =
                    value.function();
            },
        )
    };
}

const NAME: Field<Id> = read_only("name", TEXT, "Its name within its mod.", |host, id| {
    Value::Text(
        host.game
            .level
            .thing(id)
            .name
            .split_once(':')
            .unwrap_or_default()
            .1
            .into(),
    )
});
const ID: Field<Id> = read_only("id", TEXT, "`\"mod:name\"`.", |host, id| {
    host.game.level.thing(id).name.clone().into()
});
const REMOVED: Field<Id> = read_only(
    "removed",
    BOOLEAN,
    "The one field that can be read once it is gone.",
    |host, id| (!host.game.level.is_live(id)).into(),
);
const WORLD_POSITION: Field<Id> = read_only(
    "world_position",
    VECTOR,
    "Where it is in the world.",
    |host, id| host.world_pose(id).position.into(),
);
const STATE: Field<Id> = declared(
    "state",
    &[Type::Special("table")],
    "Plain data of the script's own. It outlives reloads, and is rewound. The declared table only fills in missing keys.",
    |_, _| Value::Nil,
    |_, _, _| {},
)
.with(Access::Live);
const SHAPE: Field<Id> = read_only(
    "shape",
    &[Type::Special("Shape")],
    "`\"box\"`, `\"cylinder\"` (axis Y), `\"sphere\"`, `\"wedge\"` (rises toward -Z), `\"none\"` (a bare pivot), the path of a `.glb`, or `{ vertices = {...}, triangles = {1, 2, 3, ...} }`.",
    |host, id| {
        Value::Text(
            match host.game.level.thing(id).shape {
                Shape::Box => "box",
                Shape::Cylinder => "cylinder",
                Shape::Sphere => "sphere",
                Shape::Wedge => "wedge",
                Shape::None => "none",
                Shape::Mesh(_) => "mesh",
            }
            .into(),
        )
    },
)
.with(Access::Fixed);

const fn size(types: &'static [Type], doc: &'static str) -> Field<Id> {
    declared(
        "size",
        types,
        doc,
        |host, id| host.game.level.thing(id).size.into(),
        |host, id, value| host.game.level.edit(id).size = value.vector(),
    )
}

const SIZE: Field<Id> = size(
    VECTOR,
    "Full extents; a mesh's own by default. A primitive is centred on the position, and a mesh keeps its origin.",
);
const COLOR: Field<Id> = declared(
    "color",
    &[Type::Color],
    "`\"#rrggbb\"`, `\"#rrggbbaa\"` or a CSS colour name.",
    |host, id| {
        Value::Text(host.record(id).color.clone().unwrap_or_else(|| {
            host.game
                .level
                .thing(id)
                .color
                .to_hex()
                .to_lowercase()
                .into()
        }))
    },
    |host, id, value| {
        let text = value.text();
        if let Some(Ok(color)) = text.as_deref().map(parse_color) {
            (host.game.level.edit(id).color, host.record_mut(id).color) = (color, text);
        }
    },
);

#[rustfmt::skip]
pub(in crate::script) static PLATFORM: Class<Id> = Class { name: "Platform", doc: "A thing that goes where its script says.", fields: &[
    SHAPE,
    SIZE,
    channel!("position", Position, MOVING_VECTOR, "In the parent's space. Reading a pose field gives its current value; assigning a value replaces its function."),
    channel!("rotation", Rotation, MOVING_VECTOR, "Degrees: about Z first, then X, then Y."),
    channel!("scale", Scale, &[ANY_NUMBER, Type::Vector, Type::Function("(fun(t: number, self: Platform): number|vector)")],
        "Children inherit it, axis by axis. While any axis is zero or less, it is neither solid nor drawn."),
    read_only("parent", &[Type::Special("Platform"), Type::Nil], "The platform whose pose its own is relative to.", |host, id| host.game.level.parent(id).into()).with(Access::Fixed),
    flag!(solid, "`false` makes a zone: never ground, never in the way of the player or the camera."),
    flag!(enabled, "`false` takes it and its children out of the world: not solid, not drawn, no events. Its clock and `update` go on."),
    flag!(walkable, "`false` is never ground, however flat, and is not climbed when gravity-free."),
    flag!(visible, "`false` hides it, and leaves it solid."),
    COLOR,
    declared("label", &[Type::Text(256), Type::Nil], "Text shown above it. Lines after the first are smaller.",
        |host, id| host.game.level.thing(id).label.clone().into(), |host, id, value| host.game.level.edit(id).label = value.text()),
    flag!(blocks_camera, "`false` lets the camera see through it."),
    declared("conveyor", VECTOR, "Surface velocity in its own axes.",
        |host, id| host.game.level.thing(id).conveyor.into(), |host, id, value| host.game.level.edit(id).conveyor = value.vector()),
    declared::<Id>("time", &[ANY_NUMBER], "Its clock: the `t` of its pose functions. It starts at `world.time`, or at 0 if made in a callback or with `rate = 0`.",
        |host, id| host.time(id).into(), |host, id, value| host.set_time(id, value.number())).with(Access::Live),
    declared("rate", &[ANY_NUMBER], "Seconds that its clock gains in a second.",
        |host, id| host.motor(id).clock.rate.into(), |host, id, value| host.set_rate(id, value.number())),
    channel!("update", Update, &[Type::Function("(fun(self: Platform, dt: number))"), Type::Nil], "Runs each tick, before its pose functions."),
    handler!("on_enter", Enter, HANDLER, "The player starts standing on it, or overlapping it if it is a zone."),
    handler!("on_leave", Leave, HANDLER, "The player stops. A zone crossed within one tick fires both."),
    handler!("on_touch", Touch, &[Type::Function("(fun(self: Platform, normal: vector))"), Type::Nil], "Contact with the player begins, on any side. The normal points at the player."),
    STATE,
    NAME,
    ID,
    WORLD_POSITION,
    read_only("occupied", BOOLEAN, "True between `on_enter` and `on_leave`.", |host, id| host.game.player.body.occupied.contains(&id).into()),
    REMOVED,
] };

#[rustfmt::skip]
pub(in crate::script) static PROP: Class<Id> = Class { name: "Prop", doc: "A dynamic rigid body. Platforms carry and push it; the player pushes it and stands on it.", fields: &[
    SHAPE,
    SIZE,
    declared("position", VECTOR, "In the world.", |host, id| host.game.level.local(id).position.into(), |host, id, value| {
        host.game.level.place(id).position = value.vector();
        host.game.level.arrive(id);
    }).with(Access::Live),
    declared("rotation", VECTOR, "Degrees: about Z first, then X, then Y.", |host, id| host.game.level.local(id).rotation.into(), |host, id, value| {
        host.game.level.place(id).rotation = value.vector();
        host.game.level.arrive(id);
    }).with(Access::Live),
    declared("velocity", VECTOR, "In world space.",
        |host, id| host.game.level.thing(id).motion.velocity.into(), |host, id, value| host.game.level.motion_mut(id).velocity = value.vector()).with(Access::Live),
    declared("mass", &[Type::Number(0.001, 1e9)], "Kilograms. The player can shift about 100.",
        |host, id| f64::from(host.game.level.thing(id).mass).into(), |host, id, value| host.game.level.edit(id).mass = value.number() as f32),
    COLOR,
    NAME,
    ID,
    WORLD_POSITION,
    REMOVED,
] };

#[rustfmt::skip]
pub(in crate::script) static OPTION: Class<Id> = Class { name: "Option", doc: "A satellite of the player. Nothing collides with it.", fields: &[
    channel!("orbit", Position, &[Type::Function("(fun(t: number, self: Option): vector)"), Type::Vector],
        "Its offset, in world axes, from the middle of the player. `t` is `world.time`."),
    size(&[ANY_NUMBER, Type::Vector], "Its diameter."),
    COLOR,
    STATE,
    NAME,
    ID,
    WORLD_POSITION,
    REMOVED,
] };
