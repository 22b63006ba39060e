//! `world`.

use std::sync::LazyLock;

use super::{hud, kept, levels, messages, particles, queries, scenery, tags};
use crate::script::bridge::types::{ANY_NUMBER, NUMBER, Type};
use crate::script::model::Model;
use crate::script::model::ids::{ModId, Object};
use crate::script::model::value::Value;
use crate::script::schema::{Class, Field};
use teacup_world::level::Level;
use teacup_world::tick::DT;

pub const GRAVITY: &str = "gravity";

pub static WORLD: LazyLock<Class<ModId>> = LazyLock::new(|| {
    let time = Field::read_only("time", NUMBER, "Seconds of play.", |model, _| {
        model.game.level.time().into()
    });
    let dt = Field::read_only("dt", NUMBER, "Seconds in a tick: 1/60.", |_, _| DT.into());
    let mut fields = vec![
        gravity(),
        kill_height(),
        hud::field(),
        levels::field(),
        Field {
            is_pure: true,
            ..time
        },
        Field {
            is_pure: true,
            ..dt
        },
    ];
    fields.extend(scenery::fields());
    fields.push(super::sound::music_field());
    fields.extend(kept::fields());
    let mut functions = queries::functions();
    functions.extend([
        tags::get_function(),
        tags::find_function(),
        messages::emit_function(),
    ]);
    functions.push(super::sound::play_function());
    functions.push(particles::burst_function());
    functions.extend(levels::functions());
    Class::new(
        Object::World.name(),
        "What all mods share.",
        fields,
        functions,
    )
});

/// A function is stored, and a vector goes to the level.
fn gravity() -> Field<ModId> {
    let get = |model: &Model, _| {
        let function = model.stored.get(GRAVITY).given();
        function.unwrap_or(model.game.level.gravity.into())
    };
    let set = |model: &mut Model, _, value: Value| {
        model.game.level.gravity = if value.is_function() {
            Level::default().gravity
        } else {
            value.wide()
        };
        model.stored.set(GRAVITY, value.function().into());
    };
    const TYPES: &[Type] = &[
        Type::Vector,
        Type::Function("fun(position: vector): vector"),
    ];
    Field::declared(
        GRAVITY,
        TYPES,
        "Up is against it. Where it is zero, up stays as it is.",
        get,
        set,
    )
}

fn kill_height() -> Field<ModId> {
    let get = |model: &Model, _| {
        model
            .game
            .level
            .kill_height
            .map_or(false.into(), Value::from)
    };
    let set = |model: &mut Model, _, value| {
        model.game.level.kill_height = match value {
            Value::Number(height) => Some(height),
            _ => None,
        };
    };
    Field::declared(
        "kill_height",
        &[ANY_NUMBER, Type::False],
        "Below it the player and characters respawn.",
        get,
        set,
    )
}
