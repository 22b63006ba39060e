//! `who:walk_to` and `who.route`.

use glam::DVec3;

use super::movement::HasBody;
use crate::script::bridge::inspect::summary;
use crate::script::bridge::types::{self, OPTIONAL_VECTOR, Type};
use crate::script::bridge::{context, handles, motion};
use crate::script::model::ids::Object;
use crate::script::model::poses;
use crate::script::schema::{Field, Function};
use teacup_luau::{Lua, LuaType};
use teacup_world::character::PLAYER;
use teacup_world::level::Kind;
use teacup_world::route::{Goal, Status};

/// The stack places of `who:walk_to(position, thing)`.
const POSITION: i32 = 2;
const THING: i32 = 3;

pub fn field<W: HasBody>() -> Field<W> {
    Field::read_only(
        "route",
        &[
            Type::Choice(&["walking", "waiting", "arrived", "blocked"]),
            Type::Nil,
        ],
        "How its `walk_to` is going, or nil with none.",
        |model, who: W| model.game.routes.status(who.id()).map(Status::name).into(),
    )
}

pub fn method<W: HasBody>() -> Function {
    Function::method(
        c"walk_to",
        "(position: vector?, thing?: Who)",
        walk_to::<W>,
        "Finds the way to the nearest spot of ground, which moves with `thing`, and steers there until `control` returns a move. Nil ends it.",
    )
}

fn walk_to<W: HasBody>(lua: Lua) -> Result<i32, String> {
    let who = W::called_on(lua, "walk_to")?.id();
    let position = types::argument(lua, POSITION, "the position", OPTIONAL_VECTOR)?.given();
    let goal = position.map(|position| goal(lua, position.wide()));
    let goal = goal.transpose()?;
    let mut model = context::model(lua);
    // A save sends a walker off again only if it changes where the top level sends it.
    if model.loading.is_some() && !model.game.routes.declare(who, goal) {
        return Ok(0);
    }
    match goal {
        Some(goal) => model.game.routes.walk_to(who, goal),
        None => model.game.routes.stop(who),
    }
    Ok(0)
}

fn goal(lua: Lua, point: DVec3) -> Result<Goal, String> {
    if lua.kind(THING) == LuaType::Nil {
        return Ok(Goal::fixed(point));
    }
    if handles::object_at(lua, THING) == Some(Object::Player) {
        let feet = context::model(lua).game.player.position();
        return Ok(Goal::on(PLAYER, point - feet, point));
    }
    let is_in_the_world = |&id: &_| {
        let model = context::model(lua);
        let thing = model.game.level.get(id).filter(|_| model.is_scripted(id));
        thing.is_some_and(|thing| {
            matches!(thing.kind, Kind::Platform | Kind::Prop | Kind::Character)
        })
    };
    let Some(id) = handles::thing_at(lua, THING).filter(is_in_the_world) else {
        return Err(format!(
            "what the spot moves with must be a platform, a prop, a character or the player, not {}",
            summary(lua, THING)
        ));
    };
    motion::pose_if_new(lua, id);
    let model = context::model(lua);
    let own = match model.game.crowd.get(id) {
        Some(character) => point - character.position(),
        None => poses::world_pose(&model, id).to_local(point),
    };
    Ok(Goal::on(id, own, point))
}
