//! Running one thing's own functions: `update`, its pose functions and its orbit.

use glam::Vec3;

use super::context::{self, caller};
use super::failure::{Failure, fail};
use super::handles;
use super::types::{self, ANY_NUMBER, LARGEST, Type, VECTOR};
use crate::script::model::ids::ModId;
use crate::script::model::records::Channel;
use crate::script::model::value::Callback;
use crate::script::model::{Model, clocks, poses};
use teacup_luau::{Error, Key, Lua};
use teacup_world::level::{Id, Kind};
use teacup_world::tick::DT;

/// What a pose function returned.
struct Returned {
    vector: Vec3,
    /// It was a vector, and not a number for every axis.
    is_uneven: bool,
}

/// The function of a channel, if it is this mod's and has not been switched off.
#[inline(always)]
fn active(model: &Model, id: Id, channel: Channel, runner: ModId) -> Option<Key> {
    let function = model.things.motor(id).function(channel)?;
    (function.owner == runner && !model.mods.is_off(function)).then_some(function.key)
}

#[cold]
fn switch_off(lua: Lua, id: Id, failure: Failure) {
    let mut model = context::edit(lua);
    let what = format!("a function of {}", model.game.level.thing(id).name);
    // An add-on's failure must not stop the owner's own functions.
    let is_own = model.things.record(id).owner == caller(lua);
    model.things.motor_mut(id).frozen |= is_own;
    fail(lua, &mut model, failure, &what);
}

#[cold]
fn pop_unusual(lua: Lua, id: Id, channel: Channel) -> Result<Returned, Error> {
    let is_option = context::peek(lua).game.level.thing(id).kind == Kind::Option;
    let (name, types) = match channel {
        _ if is_option => ("orbit", VECTOR),
        Channel::Scale => ("scale", &[ANY_NUMBER, Type::Vector][..]),
        Channel::Rotation => ("rotation", VECTOR),
        _ => ("position", VECTOR),
    };
    let value = types::read(lua, lua.top(), types);
    let is_uneven = lua.vector(-1).is_some();
    lua.pop(1);
    let wrong = |cause| Error::new(None, format!("what the {name} function returns {cause}"));
    Ok(Returned {
        vector: value.map_err(wrong)?.vector(),
        is_uneven,
    })
}

/// What nearly every pose function returns, if that is what is on top.
#[inline(always)]
fn read_usual(lua: Lua) -> Option<Vec3> {
    let is_in_range = |vector: &Vec3| vector.abs().cmplt(Vec3::splat(LARGEST as f32)).all();
    lua.vector(-1).filter(is_in_range)
}

/// Runs a thing's pose functions at `time`, or else at its clock. If one fails, the pose is left as
/// it was.
#[inline]
pub fn pose(lua: Lua, id: Id, time: Option<f64>) {
    let mut model = context::edit(lua);
    let level = &model.game.level;
    if !level.is_live(id) || level.drive(id).is_some() || model.things.motor(id).frozen {
        return;
    }
    // A write would make a copy of motors that a snapshot shares.
    if model.things.motor(id).unposed {
        model.things.motor_mut(id).unposed = false;
    }
    model.effects.is_impure = false;
    let before = *model.game.level.local(id);
    let made = model.things.newborn.len();
    let mut clock = None;
    let runner = caller(lua);
    for channel in Channel::POSE {
        let Some(function) = active(&model, id, channel, runner) else {
            continue;
        };
        // Only an impure function can have moved the clock.
        clock = clock.filter(|_| !model.effects.is_impure);
        let time = time.unwrap_or_else(|| *clock.get_or_insert_with(|| clocks::time(&model, id)));
        lua.push_pose_call(function, time, handles::bits(id));
        drop(model);
        let called = lua.try_call(2, 1);
        // The usual result is kept out of a `Result`, which is slow to copy.
        if called.is_ok()
            && let Some(vector) = read_usual(lua)
        {
            lua.pop(1);
            model = context::edit(lua);
            let is_uneven = true;
            apply(
                &mut model,
                id,
                channel,
                Callback {
                    owner: runner,
                    key: function,
                },
                Returned { vector, is_uneven },
            );
            continue;
        }
        let returned = called.and_then(|()| pop_unusual(lua, id, channel));
        model = context::edit(lua);
        match returned {
            Ok(returned) => apply(
                &mut model,
                id,
                channel,
                Callback {
                    owner: runner,
                    key: function,
                },
                returned,
            ),
            Err(error) => {
                *model.game.level.place(id) = before;
                drop(model);
                let failure = Failure {
                    function,
                    error,
                    made,
                };
                return switch_off(lua, id, failure);
            }
        }
    }
}

#[inline(always)]
fn apply(model: &mut Model, id: Id, channel: Channel, function: Callback, returned: Returned) {
    // The function may have removed its thing, or put a value in its own place.
    let is_current = || {
        model.game.level.is_live(id)
            && active(model, id, channel, function.owner) == Some(function.key)
    };
    if model.effects.is_impure && !is_current() {
        return;
    }
    if let Some(part) = poses::part(model.game.level.place(id), channel) {
        *part = returned.vector;
    }
    if channel == Channel::Scale && model.things.motor(id).uneven_scale != returned.is_uneven {
        model.things.motor_mut(id).uneven_scale = returned.is_uneven;
    }
}

#[inline]
pub fn update(lua: Lua, id: Id) {
    let model = context::peek(lua);
    let Some(function) =
        active(&model, id, Channel::Update, caller(lua)).filter(|_| model.game.level.is_live(id))
    else {
        return;
    };
    let made = model.things.newborn.len();
    drop(model);
    lua.push_key(function);
    lua.push_handle(handles::bits(id));
    lua.push_number(DT);
    if let Err(error) = lua.try_call(2, 0) {
        switch_off(
            lua,
            id,
            Failure {
                function,
                error,
                made,
            },
        );
    }
}

/// Whether the thing, or one above it, has yet to be posed for the first time.
#[inline]
pub fn is_any_unposed(model: &Model, id: Id) -> bool {
    let mut lineage = model.game.level.lineage(id);
    lineage.any(|link| model.things.is_unposed(link))
}

/// Runs the pose functions of a platform that has only just been made, and of its parents.
pub fn pose_if_new(lua: Lua, id: Id) {
    let model = context::peek(lua);
    let is_due = |&link: &Id| {
        model.is_scripted(link)
            && model.things.motor(link).unposed
            && model.things.record(link).owner == caller(lua)
            && model.game.level.thing(link).kind == Kind::Platform
    };
    if !is_any_unposed(&model, id) {
        return;
    }
    let due: Vec<_> = model.game.level.lineage(id).filter(is_due).collect();
    let was_impure = model.effects.is_impure;
    drop(model);
    for &link in due.iter().rev() {
        lua.with_error_handler(|| pose(lua, link, None));
        let mut model = context::edit(lua);
        model.game.level.arrive(link);
        model.effects.is_impure |= was_impure;
    }
}

/// Puts what the top level has declared so far where a query should find it.
pub fn pose_declared(lua: Lua) {
    let mut model = context::model(lua);
    let Some(loading) = &mut model.loading else {
        return;
    };
    let fresh = std::mem::take(&mut loading.unposed);
    drop(model);
    for id in fresh {
        pose_if_new(lua, id);
    }
    context::edit(lua).game.level.refresh_index();
}
