//! `player`.

use std::sync::LazyLock;

use super::looks;
use super::movement::{self, CONTROL, HasBody};
use super::route;
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::handles::object_at;
use crate::script::bridge::types::{TEXT, Type};
use crate::script::model::Model;
use crate::script::model::ids::{ModId, Object};
use crate::script::model::loading::Act;
use crate::script::schema::{Class, Field, Function};
use teacup_luau::{Lua, Mistake, mistake};
use teacup_world::character::Character;
use teacup_world::level::Id;

/// How many of a top level's moves of the player are kept. The latest decide where it starts.
const MOST_ACTS: usize = 64;

pub static PLAYER: LazyLock<Class<ModId>> = LazyLock::new(|| {
    let control = Field::stored(
        CONTROL,
        &[
            Type::Function("fun(dt: number): vector?, vector?"),
            Type::Nil,
        ],
        "Returns the wished move (world space, length up to 1) and, optionally, a direction to face. `base` sets it to `controls.camera()`.",
    );
    let mut fields = movement::fields();
    fields.push(route::field());
    let mut methods = movement::methods::<ModId>();
    methods.push(route::method::<ModId>());
    methods.push(Function::method(
        c"hold",
        "()",
        hold,
        "For this tick, `control` is not asked and `jump` does nothing. Call it from `update` or a `\"tick\"` listener.",
    ));
    fields.push(Field {
        shown_default: Some(""),
        ..control
    });
    fields.extend(looks::player_fields());
    let kind = Field::read_only("kind", TEXT, "`\"player\"`.", |_, _| {
        Object::Player.name().into()
    });
    fields.push(Field {
        is_pure: true,
        ..kind
    });
    Class::new(
        Object::Player.name(),
        "The body that the person playing steers.",
        fields,
        methods,
    )
});

fn hold(lua: Lua) -> Result<i32, Mistake> {
    ModId::called_on(lua, "hold")?;
    let game = &mut context::model(lua).game;
    game.is_held = true;
    game.actions.is_jump_spent = true;
    Ok(0)
}

impl HasBody for ModId {
    fn called_on(lua: Lua, method: &str) -> Result<Self, Mistake> {
        match object_at(lua, 1) {
            Some(Object::Player) => Ok(caller(lua)),
            _ => Err(mistake!("call it with a colon: player:{method}(...)")),
        }
    }

    fn id(self) -> Id {
        teacup_world::character::PLAYER
    }

    fn character(self, model: &Model) -> &Character {
        &model.game.player
    }

    fn character_mut(self, model: &mut Model) -> &mut Character {
        &mut model.game.player
    }

    /// What a top level asks waits for the end of the load, so that a save never moves the player.
    fn act(self, model: &mut Model, act: Act) {
        match &mut model.loading {
            Some(loading) => {
                if loading.acts.len() == MOST_ACTS {
                    loading.acts.remove(0);
                }
                loading.acts.push(act);
            }
            None => {
                act.apply(&mut model.game.player, &model.game.level);
                if let Act::Teleport(..) = act {
                    model.game.camera.realign_yaw();
                }
                model.game.actions.is_jump_spent |= !matches!(act, Act::Jump | Act::SetVelocity(_));
            }
        }
    }
}
