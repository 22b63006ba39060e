//! The fields and methods of a body that walks.

use crate::script::bridge::context;
use crate::script::bridge::types::{
    self, AMOUNT, BOOLEAN, LENGTH, NUMBER, OPTIONAL_VECTOR, Type, VECTOR,
};
use crate::script::model::Model;
use crate::script::model::loading::Act;
use crate::script::model::value::Value;
use crate::script::schema::{Access, Field, Function, Whose};
use teacup_luau::{Lua, Mistake};
use teacup_world::character::Character;
use teacup_world::level::Id;

pub const CONTROL: &str = "control";

/// The owner of a walking body.
pub trait HasBody: Whose {
    /// The one that a method is called on, which the running code must be free to change.
    fn called_on(lua: Lua, method: &str) -> Result<Self, Mistake>;
    fn id(self) -> Id;
    fn character(self, model: &Model) -> &Character;
    fn character_mut(self, model: &mut Model) -> &mut Character;
    fn act(self, model: &mut Model, act: Act);
}

/// A field of the body's settings that has the same name in Lua.
macro_rules! setting {
    ($name:ident, $types:expr, $read:ident, $doc:literal) => {
        Field::declared(
            stringify!($name),
            $types,
            $doc,
            |model, who: W| who.character(model).settings.$name.into(),
            |model, who: W, value| who.character_mut(model).settings.$name = value.$read(),
        )
    };
}

pub fn fields<W: HasBody>() -> Vec<Field<W>> {
    let mut fields = settings();
    let velocity = Field::declared(
        "velocity",
        VECTOR,
        "In world space. Assigning it while standing keeps the body on the ground, for dashes.",
        |model, who: W| who.character(model).velocity().into(),
        |model, who: W, value| who.act(model, Act::SetVelocity(value.wide())),
    );
    fields.push(Field {
        shown_default: Some(""),
        ..velocity.with(Access::Live)
    });
    fields.extend(readings());
    fields
}

fn settings<W: HasBody>() -> Vec<Field<W>> {
    vec![
        setting!(
            spawn,
            VECTOR,
            wide,
            "Where the feet start, and go back to on a respawn."
        ),
        setting!(
            spawn_yaw,
            NUMBER,
            number,
            "The heading at the spawn. 0 faces -Z."
        ),
        setting!(
            radius,
            &[Type::Number(0.01, 100.0)],
            number,
            "The capsule's radius."
        ),
        setting!(
            height,
            &[Type::Number(0.01, 1000.0)],
            number,
            "The capsule's height. Under twice the radius, it is a ball."
        ),
        setting!(
            mass,
            &[Type::Number(0.0, 1e6)],
            number,
            "Kilograms. It presses on a prop that a joint holds."
        ),
        setting!(
            speed,
            AMOUNT,
            number,
            "Along the ground and relative to it, the same uphill and downhill."
        ),
        setting!(
            acceleration,
            AMOUNT,
            number,
            "For starting, stopping and turning. Small values make ice."
        ),
        setting!(
            air_control,
            AMOUNT,
            number,
            "Share of the acceleration in the air. With no input, momentum is kept."
        ),
        setting!(
            jump_speed,
            AMOUNT,
            number,
            "Along up, added to the ground's velocity."
        ),
        setting!(
            coyote_time,
            AMOUNT,
            number,
            "A jump still counts this long after leaving the ground."
        ),
        setting!(
            jump_buffer,
            AMOUNT,
            number,
            "A jump still counts this long before reaching the ground."
        ),
        setting!(
            turn_time,
            AMOUNT,
            number,
            "Smoothing time of the facing. At 0 it snaps."
        ),
        setting!(
            max_slope,
            &[Type::Number(0.0, 90.0)],
            number,
            "Steeper ground is a wall, and is slid down."
        ),
        setting!(
            step_height,
            LENGTH,
            number,
            "The highest step that is walked up, measured from the spot underfoot."
        ),
        setting!(
            ground_distance,
            LENGTH,
            number,
            "How far below the feet ground is still held while standing."
        ),
        setting!(
            ground_distance_falling,
            LENGTH,
            number,
            "The same probe while falling."
        ),
        setting!(
            ground_distance_rising,
            LENGTH,
            number,
            "The same probe while rising. A large value swallows jumps."
        ),
        setting!(
            gravity_free,
            BOOLEAN,
            flag,
            "Up follows the surface underfoot, not gravity: walls, ceilings and planets."
        ),
        setting!(
            align_speed,
            AMOUNT,
            number,
            "Most degrees a second that up turns, relative to the ground."
        ),
        setting!(
            attach_distance,
            LENGTH,
            number,
            "Gravity-free and in the air, the body falls toward the nearest surface within this distance; else with the world's gravity."
        ),
    ]
}

fn readings<W: HasBody>() -> Vec<Field<W>> {
    let reading = |name, types, doc, get: fn(&Character) -> Value| {
        Field::read_only(name, types, doc, move |model, who: W| {
            get(who.character(model))
        })
    };
    let position = reading("position", VECTOR, "The feet.", |body| {
        body.position().into()
    });
    vec![
        Field {
            advice: Some("use :teleport(position), as in player:teleport(position)"),
            ..position
        },
        reading("up", VECTOR, "From the feet to the head.", |body| {
            body.up().into()
        }),
        reading("forward", VECTOR, "The way the body faces.", |body| {
            body.forward().into()
        }),
        reading(
            "facing",
            VECTOR,
            "What `forward` is turning toward.",
            |body| body.body.facing.into(),
        ),
        reading(
            "move",
            VECTOR,
            "This tick's wished move, laid flat against up.",
            |body| body.body.wish.into(),
        ),
        reading("grounded", BOOLEAN, "Whether it is standing.", |body| {
            body.ground().is_some().into()
        }),
        reading(
            "can_jump",
            BOOLEAN,
            "Whether a jump now would happen, coyote time included.",
            |body| body.can_jump().into(),
        ),
        reading(
            "wall",
            OPTIONAL_VECTOR,
            "The normal of a wall touched in this tick.",
            |body| body.wall().into(),
        ),
        reading(
            "impact",
            NUMBER,
            "The speed into the ground at the last landing.",
            |body| body.impact().into(),
        ),
        Field::read_only(
            "ground",
            &[Type::Special("Platform|Prop"), Type::Nil],
            "What is underfoot.",
            |model, who: W| {
                let ground = who.character(model).ground();
                ground.filter(|&id| model.game.level.is_live(id)).into()
            },
        ),
        Field::read_only(
            "ground_normal",
            VECTOR,
            "The normal of the surface underfoot. In the air it is `up`.",
            |model, who: W| {
                let body = who.character(model);
                body.ground_normal(&model.game.level)
                    .unwrap_or(body.up())
                    .into()
            },
        ),
    ]
}

pub fn methods<W: HasBody>() -> Vec<Function> {
    vec![
        Function::method(
            c"launch",
            "(velocity: vector)",
            |lua| {
                act::<W>(lua, "launch", || {
                    types::vector_argument(lua, 2, "the velocity").map(Act::Launch)
                })
            },
            "Leaves the ground with that world velocity, and uses up coyote time and a buffered jump.",
        ),
        Function::method(
            c"teleport",
            "(position: vector, facing?: vector)",
            |lua| act::<W>(lua, "teleport", || read_teleport(lua)),
            "Puts the feet there, at rest, and turns at once to face a direction.",
        ),
        Function::method(
            c"jump",
            "()",
            |lua| act::<W>(lua, "jump", || Ok(Act::Jump)),
            "One press of jump.",
        ),
        Function::method(
            c"respawn",
            "()",
            |lua| act::<W>(lua, "respawn", || Ok(Act::Respawn)),
            "Goes back to `spawn`.",
        ),
    ]
}

fn read_teleport(lua: Lua) -> Result<Act, Mistake> {
    let position = types::vector_argument(lua, 2, "the position")?;
    let facing = types::argument(lua, 3, "the facing", OPTIONAL_VECTOR)?.given();
    Ok(Act::Teleport(position, facing.map(|facing| facing.wide())))
}

fn act<W: HasBody>(
    lua: Lua,
    method: &str,
    read: impl FnOnce() -> Result<Act, Mistake>,
) -> Result<i32, Mistake> {
    let who = W::called_on(lua, method)?;
    let act = read()?;
    who.act(&mut context::model(lua), act);
    Ok(0)
}
