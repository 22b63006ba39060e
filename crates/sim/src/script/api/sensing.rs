//! What a platform senses, and how a thing that is removed leaves first.

use crate::script::bridge::calls;
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::types::{BOOLEAN, Type};
use crate::script::model::value::{Callback, Value};
use crate::script::model::{Model, occupants};
use crate::script::schema::Field;
use teacup_luau::Lua;
use teacup_world::character::PLAYER;
use teacup_world::level::{Id, Kind};

pub const ON_ENTER: &str = "on_enter";
pub const ON_LEAVE: &str = "on_leave";
pub const ON_TOUCH: &str = "on_touch";
const EVERYONE: &str = "all";
const PLAYER_ONLY: &str = "player";

pub fn fields() -> Vec<Field<Id>> {
    const HANDLER: &[Type] = &[Type::Function("fun(self: Platform, who: Who)"), Type::Nil];
    const TOUCH: &[Type] = &[
        Type::Function("fun(self: Platform, normal: vector, who: Who)"),
        Type::Nil,
    ];
    let senses = Field::declared(
        "senses",
        &[Type::Choice(&[PLAYER_ONLY, EVERYONE])],
        "With `\"all\"`, the next three fire for characters and props too, and are given `who`.",
        |model, id| {
            if model.game.level.thing(id).senses_all {
                EVERYONE.into()
            } else {
                PLAYER_ONLY.into()
            }
        },
        |model, id, value| model.game.level.edit(id).senses_all = value == EVERYONE.into(),
    );
    vec![
        senses,
        Field::stored(
            ON_ENTER,
            HANDLER,
            "The player starts standing on it, or overlapping it if it is a zone.",
        ),
        Field::stored(
            ON_LEAVE,
            HANDLER,
            "The player stops. A zone crossed within one tick fires both.",
        ),
        Field::stored(
            ON_TOUCH,
            TOUCH,
            "Contact with the player begins, on any side. The normal points at the player.",
        ),
        Field::read_only(
            "occupied",
            BOOLEAN,
            "True between `on_enter` and `on_leave`.",
            |model, id| present(model, id).next().is_some().into(),
        ),
        Field::read_only(
            "occupants",
            &[Type::Special("Who[]")],
            "Who is on or in it, of those that it senses, in order of arrival.",
            |model, id| Value::List(present(model, id).map(occupants::handle).collect()),
        ),
    ]
}

/// An occupant that another mod has just removed is not told to have left until later in the tick.
fn present(model: &Model, platform: Id) -> impl Iterator<Item = Id> {
    let occupants = occupants::of(model, platform).iter().copied();
    occupants.filter(|&who| who == PLAYER || model.game.level.is_live(who))
}

/// A thing's handler, if it has one and is in the world.
pub fn handler(model: &Model, id: Id, name: &str) -> Option<Callback> {
    let is_there = model.is_scripted(id) && model.game.level.is_enabled(id);
    is_there.then(|| model.things.record(id).stored.get(name).function())?
}

/// The same, if it is the running mod's.
pub fn own_handler(lua: Lua, id: Id, name: &str) -> Option<Callback> {
    handler(&context::peek(lua), id, name).filter(|function| function.owner == caller(lua))
}

/// Takes a thing that is about to be removed off the platforms of the running mod, and tells them.
pub fn leave_before_removal(lua: Lua, who: Id) {
    let model = context::peek(lua);
    let is_sensed = matches!(
        model.game.level.thing(who).kind,
        Kind::Prop | Kind::Character
    );
    let mut hosts = if is_sensed && model.loading.is_none() {
        occupants::hosts(&model, who)
    } else {
        Vec::new()
    };
    hosts.retain(|&host| {
        let teller = handler(&model, host, ON_LEAVE).map(|on_leave| on_leave.owner);
        teller.unwrap_or(model.things.record(host).owner) == caller(lua)
    });
    drop(model);
    for host in hosts {
        let has_left = occupants::leave(&mut context::model(lua), host, who);
        let on_leave = handler(&context::peek(lua), host, ON_LEAVE).filter(|_| has_left);
        if let Some(on_leave) = on_leave {
            lua.with_error_handler(|| {
                calls::call(lua, &on_leave, ON_LEAVE, &[host.into(), who.into()], []);
            });
        }
    }
}
