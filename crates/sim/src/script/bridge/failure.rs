//! What happens when a call into a mod fails.

use super::context::caller;
use crate::script::model::ids::ModId;
use crate::script::model::value::Callback;
use crate::script::model::{Model, lifecycle, testing, turns};
use crate::script::report::Fault;
use teacup_luau::{Error, Key, Lua, Place};
use teacup_mods::BASE;

pub struct Failure {
    pub function: Key,
    /// An error with no place is about what the function returned.
    pub error: Error,
    /// How many things were waiting to be placed before the call.
    pub made: usize,
}

/// Reports a failed callback once, switches it off and removes what the call made. `what` names it.
pub fn fail(lua: Lua, model: &mut Model, failure: Failure, what: &str) {
    let owner = caller(lua);
    let newborn = &mut model.things.newborn;
    for id in newborn.split_off(failure.made.min(newborn.len())) {
        lifecycle::remove(model, id);
    }
    let overrun = lua.overrun();
    let mut error = overrun.clone().unwrap_or(failure.error);
    if error.place.as_ref().is_none_or(Fault::is_in_base) {
        // The library's own line, if there is one, stays in the message.
        error.cause = error.to_string();
        error.place = Some(blame(lua, model, failure.function));
    }
    if overrun.is_some() {
        return stop(model, owner, error);
    }
    model.mods[owner].problems.failed.insert(failure.function);
    let outcome = (!runs_a_test(lua, failure.function))
        .then(|| format!("in {what}, which is off until the next reload"));
    model.report(owner, Fault { error, outcome });
}

/// That function is a listener too, but none that the test's author knows of.
fn runs_a_test(lua: Lua, function: Key) -> bool {
    lua.get_field(Lua::HIDDEN, testing::RUNNER);
    lua.push_key(function);
    let is_runner = lua.truthy(-2) && lua.identity(-2) == lua.identity(-1);
    lua.pop(2);
    is_runner
}

/// A function's first line. For one of the base library's, it is the line that made its thing.
fn blame(lua: Lua, model: &Model, function: Key) -> Place {
    let owner = caller(lua);
    let culprit = &model.mods[owner];
    let is_own = |place: &Place| culprit.name == BASE || !Fault::is_in_base(place);
    let is_the_function = |callback: &Callback| callback.owner == owner && callback.key == function;
    // The search goes through every thing, so it is left out once nothing more will be shown.
    let of_thing =
        || (!culprit.problems.is_full()).then(|| model.things.place_of(is_the_function))?;
    let place = lua.definition(function).filter(is_own).or_else(of_thing);
    place.unwrap_or_else(|| culprit.first_line())
}

/// Stops a mod that has passed a limit.
pub fn stop(model: &mut Model, mod_id: ModId, mut error: Error) {
    if std::mem::replace(&mut model.mods[mod_id].problems.is_stopped, true) {
        return;
    }
    model.effects.is_unrepeatable = true;
    // The platforms that the level drives must hold their poses too.
    let own = model
        .game
        .level
        .known()
        .filter(|&id| model.things.has(id) && model.things.record(id).owner == mod_id);
    for id in own.collect::<Vec<_>>() {
        turns::take_back(model, id);
    }
    error
        .place
        .get_or_insert_with(|| model.mods[mod_id].first_line());
    let outcome = Some("the mod's callbacks are stopped until its next reload".into());
    model.report(mod_id, Fault { error, outcome });
}
