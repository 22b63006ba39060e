//! `who:walk_to` and `who.route`.

use crate::script::bridge::context::caller;
use crate::script::model::errands::{self, Errand};
use glam::DVec3;

use super::movement::HasBody;
use crate::script::bridge::inspect::summary;
use crate::script::bridge::types::{self, OPTIONAL_VECTOR, Type};
use crate::script::bridge::{context, handles, motion};
use crate::script::model::ids::Object;
use crate::script::model::poses;
use crate::script::schema::{Field, Function};
use teacup_luau::{Lua, LuaType, Mistake, mistake};
use teacup_world::character::PLAYER;
use teacup_world::level::Kind;
use teacup_world::route::Status;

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

fn walk_to<W: HasBody>(lua: Lua) -> Result<i32, Mistake> {
    let who = W::called_on(lua, "walk_to")?.id();
    let position = types::argument(lua, POSITION, "the position", OPTIONAL_VECTOR)?.given();
    let errand = position.map(|position| errand(lua, position.wide()));
    let errand = errand.transpose()?;
    let model = &mut *context::model(lua);
    if let Some(loading) = &model.loading {
        model.mods[caller(lua)].declared.errands.insert(who, errand);
        // The end of the load tells whether the save has changed where this walker is sent.
        if loading.was_sent.contains(&who) {
            return Ok(0);
        }
    }
    errands::send(model, who, errand);
    Ok(0)
}

fn errand(lua: Lua, point: DVec3) -> Result<Errand, Mistake> {
    if lua.kind(THING) == LuaType::Nil {
        return Ok(Errand { point, pin: None });
    }
    let pinned = |thing, own| {
        Ok(Errand {
            point,
            pin: Some((thing, own)),
        })
    };
    if handles::object_at(lua, THING) == Some(Object::Player) {
        let feet = context::model(lua).game.player.position();
        return pinned(PLAYER, point - feet);
    }
    let is_in_the_world = |&id: &_| {
        let model = context::model(lua);
        let thing = model.game.level.get(id).filter(|_| model.is_scripted(id));
        thing.is_some_and(|thing| {
            matches!(thing.kind, Kind::Platform | Kind::Prop | Kind::Character)
        })
    };
    let Some(id) = handles::thing_at(lua, THING).filter(is_in_the_world) else {
        return Err(mistake!(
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
    pinned(id, own)
}
