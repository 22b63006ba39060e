//! `camera`.

use std::sync::LazyLock;

use glam::{DVec2, Vec3Swizzles};

use super::pointing;
use crate::game::Game;
use crate::script::bridge::types::{
    self, AMOUNT, ANY_NUMBER, BOOLEAN, LENGTH, NUMBER, OPTIONAL_VECTOR, Type, VECTOR,
};
use crate::script::bridge::{context, handles};
use crate::script::model::Model;
use crate::script::model::ids::{ModId, Object};
use crate::script::model::value::Value;
use crate::script::schema::{Class, Field, Function};
use teacup_luau::Lua;
use teacup_world::camera::{CameraSettings, STEEPEST};

/// Its stored name, which must differ from that of `player.control`.
pub const CAMERA_CONTROL: &str = "camera.control";

pub static CAMERA: LazyLock<Class<ModId>> = LazyLock::new(|| {
    let mut fields = settings();
    fields.extend(direction());
    fields.extend(readings());
    Class::new(
        Object::Camera.name(),
        "The third-person camera.",
        fields,
        vec![pointing::ray_method(), shake_method()],
    )
});

fn of_settings(
    name: &'static str,
    types: &'static [Type],
    doc: &'static str,
    get: fn(&CameraSettings) -> Value,
    set: fn(&mut CameraSettings, Value),
) -> Field<ModId> {
    let get = move |model: &Model, _| get(&model.game.camera.settings);
    let set = move |model: &mut Model, _, value| set(&mut model.game.camera.settings, value);
    Field::declared(name, types, doc, get, set)
}

/// A field of the camera's settings that has the same name in Lua.
macro_rules! setting {
    ($name:ident, $types:expr, $read:ident, $doc:literal) => {
        of_settings(
            stringify!($name),
            $types,
            $doc,
            |settings| settings.$name.into(),
            |settings, value| settings.$name = value.$read(),
        )
    };
}

fn settings() -> Vec<Field<ModId>> {
    vec![
        setting!(
            distance,
            LENGTH,
            number,
            "From the target, where nothing is in the way. Zoom changes it."
        ),
        setting!(
            min_distance,
            LENGTH,
            number,
            "The nearest that zoom goes. Right in, the view is first person."
        ),
        setting!(max_distance, LENGTH, number, "The farthest that zoom goes."),
        of_settings(
            "pitch",
            NUMBER,
            "Degrees above the horizon, held within 89 either way.",
            |settings| settings.pitch.into(),
            |settings, value| settings.pitch = value.number().clamp(-STEEPEST, STEEPEST),
        ),
        setting!(
            yaw,
            NUMBER,
            number,
            "Degrees about up. A spawn sets it to `player.spawn_yaw`, unless a mod has declared it. After a teleport it counts from -Z again, whatever planets were walked round."
        ),
        setting!(
            height,
            &[Type::Number(-1e4, 1e4)],
            number,
            "The target's height above the feet."
        ),
        of_settings(
            "focus",
            OPTIONAL_VECTOR,
            "A fixed point to look at in place of the player.",
            |settings| settings.focus.into(),
            |settings, value| settings.focus = value.given().map(|focus| focus.wide()),
        ),
        setting!(
            fov,
            &[Type::Number(1.0, 179.0)],
            number,
            "The vertical field of view, in degrees."
        ),
        of_settings(
            "sensitivity",
            &[ANY_NUMBER, Type::Vector],
            "Degrees per unit of `look`. A vector sets x and y apart; negative inverts.",
            sensitivity,
            set_sensitivity,
        ),
        setting!(
            pan_speed,
            AMOUNT,
            number,
            "How fast `pan` moves the target."
        ),
        setting!(pan_limit, LENGTH, number, "How far `pan` moves the target."),
        setting!(
            return_speed,
            AMOUNT,
            number,
            "How fast it backs out once an obstacle is gone."
        ),
        setting!(
            follow_spin,
            BOOLEAN,
            flag,
            "Turn with the yaw of the platform underfoot."
        ),
        setting!(
            free_pointer,
            BOOLEAN,
            flag,
            "Show the pointer and do not lock it. The mouse then turns the view only while the right button is held."
        ),
        of_settings(
            "orthographic",
            &[Type::Number(0.01, 1e4), Type::False],
            "A number is the view's height in metres, with no perspective. Obstacles do not move it, and with a `focus` it does not tilt with the player.",
            |settings| settings.orthographic.map_or(false.into(), Value::from),
            |settings, value| {
                settings.orthographic = (value != false.into()).then(|| value.number())
            },
        ),
    ]
}

fn sensitivity(settings: &CameraSettings) -> Value {
    match settings.sensitivity {
        DVec2 { x, y } if x == y => x.into(),
        apart => apart.extend(0.0).into(),
    }
}

fn set_sensitivity(settings: &mut CameraSettings, value: Value) {
    settings.sensitivity = match value {
        Value::Number(both) => DVec2::splat(both),
        apart => apart.wide().xy(),
    };
}

fn direction() -> [Field<ModId>; 2] {
    let control = Field::stored(
        CAMERA_CONTROL,
        &[
            Type::Function("fun(dt: number): vector?, vector?, vector?"),
            Type::Nil,
        ],
        "Directs the view while it returns `position, target [, up]`, and gives it back when it returns nil. `heading` and `right` stay those of the player's own camera.",
    );
    let blend = Field::declared(
        "blend",
        LENGTH,
        "Seconds over which the view eases to and from `control`.",
        |model, _| model.game.visuals.director.blend.into(),
        |model, _, value| model.game.visuals.director.blend = value.number(),
    );
    [
        Field {
            name: "control",
            ..control
        },
        blend,
    ]
}

fn shake_method() -> Function {
    let shake = |lua: Lua| {
        if handles::object_at(lua, 1) != Some(Object::Camera) {
            return Err("call it with a colon, as in camera:shake(0.3, 0.5)".into());
        }
        let metres = types::argument(lua, 2, "the metres", LENGTH)?.number();
        let seconds = types::argument(lua, 3, "the seconds", LENGTH)?.number();
        let game = &mut context::model(lua).game;
        game.visuals.shakes.add(metres, seconds, game.level.time());
        Ok(0)
    };
    let doc = "Shakes the view, less and less. Players can turn that off.";
    Function::method(c"shake", "(metres: number, seconds: number)", shake, doc)
}

fn readings() -> Vec<Field<ModId>> {
    let reading = |name, doc, get: fn(&Game) -> Value| {
        Field::read_only(name, VECTOR, doc, move |model, _| get(&model.game))
    };
    vec![
        reading("position", "Where the view is from.", |game| {
            game.view().eye.into()
        }),
        reading(
            "heading",
            "Forward, flat against the player's up.",
            |game| game.camera.heading().into(),
        ),
        reading("right", "To the right of the heading.", |game| {
            game.camera.right().into()
        }),
    ]
}

/// The yaw that a mod has declared, which wins over the player's heading at a spawn.
pub fn declared_yaw(model: &Model) -> Option<f64> {
    let field = CAMERA.field(b"yaw")?;
    Some(
        model
            .mods
            .declared_setting(field.id, &model.mods.order)?
            .number(),
    )
}
