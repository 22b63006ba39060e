//! The fields of `player`, `camera` and `world`.

use bevy::math::{DVec2, Vec3Swizzles};

use super::{Access, Class, declared, read_only};
use crate::level::Level;
use crate::script::host::{Act, ModId};
use crate::script::value::{ANY_NUMBER, Type, Value};
use crate::tick::DT;

const VECTOR: &[Type] = &[Type::Vector];
const BOOLEAN: &[Type] = &[Type::Boolean];
const NUMBER: &[Type] = &[ANY_NUMBER];
const AMOUNT: &[Type] = &[Type::Number(0.0, 1e9)];
const LENGTH: &[Type] = &[Type::Number(0.0, 1e4)];

/// A field of `player.settings` or `camera.settings` that has the same name in Lua.
macro_rules! setting {
    ($owner:ident.$name:ident, $types:expr, $read:ident, $doc:literal) => {
        declared(
            stringify!($name),
            $types,
            $doc,
            |host, _| host.game.$owner.settings.$name.into(),
            |host, _, value| host.game.$owner.settings.$name = value.$read(),
        )
    };
}

#[rustfmt::skip]
pub(in crate::script) static PLAYER: Class<ModId> = Class { name: "player", doc: "The character.", fields: &[
    setting!(player.spawn, VECTOR, wide, "Where the feet start, and go back to on a respawn."),
    setting!(player.spawn_yaw, NUMBER, number, "The heading at the spawn. 0 faces -Z."),
    setting!(player.radius, &[Type::Number(0.01, 100.0)], number, "The capsule's radius."),
    setting!(player.height, &[Type::Number(0.01, 1000.0)], number, "The capsule's height. Under twice the radius, it is a ball."),
    setting!(player.speed, AMOUNT, number, "Along the ground and relative to it, the same uphill and downhill."),
    setting!(player.acceleration, AMOUNT, number, "For starting, stopping and turning. Small values make ice."),
    setting!(player.air_control, AMOUNT, number, "Share of the acceleration in the air. With no input, momentum is kept."),
    setting!(player.jump_speed, AMOUNT, number, "Along up, added to the ground's velocity."),
    setting!(player.coyote_time, AMOUNT, number, "A jump still counts this long after leaving the ground."),
    setting!(player.jump_buffer, AMOUNT, number, "A jump still counts this long before reaching the ground."),
    setting!(player.turn_time, AMOUNT, number, "Smoothing time of the facing. At 0 it snaps."),
    setting!(player.max_slope, &[Type::Number(0.0, 90.0)], number, "Steeper ground is a wall, and is slid down."),
    setting!(player.step_height, LENGTH, number, "The highest step that is walked up, measured from the spot underfoot."),
    setting!(player.ground_distance, LENGTH, number, "How far below the feet ground is still held while standing."),
    setting!(player.ground_distance_falling, LENGTH, number, "The same probe while falling."),
    setting!(player.ground_distance_rising, LENGTH, number, "The same probe while rising. A large value swallows jumps."),
    setting!(player.gravity_free, BOOLEAN, flag, "Up follows the surface underfoot, not gravity: walls, ceilings and planets."),
    setting!(player.align_speed, AMOUNT, number, "Most degrees a second that up turns, relative to the ground."),
    setting!(player.attach_distance, LENGTH, number, "Gravity-free and in the air, the player falls toward the nearest surface within this distance; else with the world's gravity."),
    declared("control", &[Type::Function("(fun(dt: number): vector?, vector?)"), Type::Nil],
        "Returns the wished move (world space, length up to 1) and, optionally, a direction to face. `base` sets it to `controls.camera()`.",
        |host, _| host.control.clone().into(), |host, _, value| host.control = value.function()),
    declared("velocity", VECTOR, "In world space. Assigning it while standing keeps the player on the ground, for dashes.",
        |host, _| host.game.player.velocity().into(), |host, _, value| host.act(Act::SetVelocity(value.wide()))).with(Access::Live),
    read_only("position", VECTOR, "The feet.", |host, _| host.game.player.position().into()),
    read_only("up", VECTOR, "From the feet to the head.", |host, _| host.game.player.up().into()),
    read_only("forward", VECTOR, "The way the body faces.", |host, _| host.game.player.forward().into()),
    read_only("facing", VECTOR, "What `forward` is turning toward.", |host, _| host.game.player.body.facing.into()),
    read_only("move", VECTOR, "This tick's wished move, laid flat against up.", |host, _| host.game.player.body.wish.into()),
    read_only("grounded", BOOLEAN, "Whether the player is standing.", |host, _| host.game.player.ground().is_some().into()),
    read_only("ground", &[Type::Special("Platform|Prop"), Type::Nil], "What is underfoot.", |host, _| host.game.player.ground().filter(|&id| host.game.level.is_live(id)).into()),
    read_only("ground_normal", VECTOR, "The normal of the surface underfoot. In the air it is `up`.",
        |host, _| host.game.player.ground_normal(&host.game.level).unwrap_or(host.game.player.up()).into()),
    read_only("can_jump", BOOLEAN, "Whether a jump now would happen, coyote time included.", |host, _| host.game.player.can_jump().into()),
] };

#[rustfmt::skip]
pub(in crate::script) static CAMERA: Class<ModId> = Class { name: "camera", doc: "The third-person camera.", fields: &[
    setting!(camera.distance, LENGTH, number, "From the target, where nothing is in the way. Zoom changes it."),
    setting!(camera.min_distance, LENGTH, number, "The nearest that zoom goes. Right in, the view is first person."),
    setting!(camera.max_distance, LENGTH, number, "The farthest that zoom goes."),
    declared("pitch", NUMBER, "Degrees above the horizon, held within 89 either way.",
        |host, _| host.game.camera.settings.pitch.into(), |host, _, value| host.game.camera.settings.pitch = value.number().clamp(-crate::camera::STEEPEST, crate::camera::STEEPEST)),
    setting!(camera.yaw, NUMBER, number, "Degrees about up. A spawn sets it to `player.spawn_yaw`, unless a mod has declared it."),
    setting!(camera.height, &[Type::Number(-1e4, 1e4)], number, "The target's height above the feet."),
    declared("focus", &[Type::Vector, Type::Nil], "A fixed point to look at in place of the player.",
        |host, _| host.game.camera.settings.focus.into(), |host, _, value| host.game.camera.settings.focus = (value != Value::Nil).then(|| value.wide())),
    setting!(camera.fov, &[Type::Number(1.0, 179.0)], number, "The vertical field of view, in degrees."),
    declared("sensitivity", &[ANY_NUMBER, Type::Vector], "Degrees per unit of `look`. A vector sets x and y apart; negative inverts.",
        |host, _| match host.game.camera.settings.sensitivity { DVec2 { x, y } if x == y => x.into(), apart => apart.extend(0.0).into() },
        |host, _, value| host.game.camera.settings.sensitivity = if let Value::Number(both) = value { DVec2::splat(both) } else { value.wide().xy() }),
    setting!(camera.pan_speed, AMOUNT, number, "How fast `pan` moves the target."),
    setting!(camera.pan_limit, LENGTH, number, "How far `pan` moves the target."),
    setting!(camera.return_speed, AMOUNT, number, "How fast it backs out once an obstacle is gone."),
    setting!(camera.follow_spin, BOOLEAN, flag, "Turn with the yaw of the platform underfoot."),
    read_only("position", VECTOR, "Where the view is from.", |host, _| host.game.camera.rig.eye.into()),
    read_only("heading", VECTOR, "Forward, flat against the player's up.", |host, _| host.game.camera.heading().into()),
    read_only("right", VECTOR, "To the right of the heading.", |host, _| host.game.camera.right().into()),
] };

#[rustfmt::skip]
pub(in crate::script) static WORLD: Class<ModId> = Class { name: "world", doc: "What all mods share.", fields: &[
    declared("gravity", &[Type::Vector, Type::Function("(fun(position: vector): vector)")], "Up is against it. Where it is zero, up stays as it is.",
        |host, _| host.gravity.clone().map_or(host.game.level.gravity.into(), Value::from),
        |host, _, value| {
            host.game.level.gravity = if value.is_function() { Level::default().gravity } else { value.wide() };
            host.gravity = value.function();
        }),
    declared("kill_height", &[ANY_NUMBER, Type::False], "Below it the player respawns.",
        |host, _| host.game.level.kill_height.map_or(false.into(), Value::from),
        |host, _, value| host.game.level.kill_height = if let Value::Number(height) = value { Some(height) } else { None }),
    declared("hud", &[Type::Text(4096), Type::Nil], "This mod's text on the screen.",
        |host, module| host.mods[module].hud.clone().into(), |host, module, value| host.mods[module].hud = value.text()),
    declared("sky", &[Type::Color, Type::Nil], "The colour overhead. The haze follows it, and a dark one has stars.",
        |host, _| host.sky.clone().into(), |host, _, value| host.sky = value.text()),
    read_only("time", NUMBER, "Seconds of play.", |host, _| host.game.level.time().into()),
    read_only("dt", NUMBER, "Seconds in a tick: 1/60.", |_, _| DT.into()),
] };

pub(in crate::script) static INPUT: Class<ModId> = Class {
    name: "input",
    doc: "Actions, and what works them.",
    fields: &[],
};
