//! The host's side of `base:test`: running a file of tests, and what a test may ask for.

use std::sync::Arc;

use glam::Vec3Swizzles;
use teacup_luau::{Error, Lua, Mistake, Native, mistake};
use teacup_mods::check_level;
use teacup_text::{quoted, suggest};

use super::api::input::bound_action;
use super::bridge::types::{self, ANY_NUMBER, TEXT, Type};
use super::bridge::{context, handles};
use super::model::Model;
pub use super::model::testing::end;
use super::model::testing::{RUNNER, TestRun, UnderTest};
use super::model::value::Value;
use super::run::{movers, panels};
use crate::input::actions::Reading;
use crate::input::recording::Playback;
use crate::log::Entry;

/// It is in no mod's file, so it asks for files as the running mod.
const START: &str = "require((...)) return require('base:runner').begin(select(2, ...))";
const START_NAME: &str = "teacup test";

/// What a test tells whoever runs it.
#[derive(Clone, Debug, PartialEq)]
pub enum TestNews {
    Found { name: String, level: Option<String> },
    Replay(Playback),
    Passed,
}

/// A fault is logged as any other of the mod's is.
pub fn begin(model: &mut Model, run: &TestRun) {
    let under_test = |mod_id| UnderTest {
        run: run.clone(),
        mod_id,
        carried: None,
    };
    model.test = model.mods.named(&run.mod_name).map(under_test);
    enter_level(model);
}

/// Runs the test's file in a level that has just begun, and starts the test or has it go on.
pub fn enter_level(model: &mut Model) {
    let Some(UnderTest {
        run,
        mod_id,
        carried,
    }) = model.test.clone()
    else {
        return;
    };
    // Its mod has not loaded, or is no longer in the game.
    if carried.is_some() {
        return end(model);
    }
    if let Some(Err(error)) = model.enter(mod_id, |lua| start(lua, &run)) {
        model.report(mod_id, error);
        end(model);
    }
    movers::place_newborn(model);
}

fn start(lua: Lua, run: &TestRun) -> Result<(), Error> {
    lua.push_script(START_NAME, START.as_bytes())?;
    lua.push_bytes(run.file.trim_end_matches(".lua"));
    let host = lua.push_table();
    for (name, native) in [
        (c"found", found as Native),
        (c"hold", hold),
        (c"choose", choose),
        (c"replay", replay),
        (c"is_leaving", is_leaving),
        (c"ended", ended),
    ] {
        lua.push_native(name, native, false);
        lua.set_field(host, &name.to_string_lossy());
    }
    types::push(lua, &run.chosen.map(|chosen| chosen as f64 + 1.0).into());
    lua.get_field(Lua::HIDDEN, RUNNER);
    lua.try_call(4, 1).map_err(|mut error| {
        error.callers.retain(|place| &*place.file != START_NAME);
        error
    })?;
    lua.set_field(Lua::HIDDEN, RUNNER);
    Ok(())
}

/// Whether a level begins anew at the end of this tick.
fn is_leaving(lua: Lua) -> Result<i32, Mistake> {
    let model = context::peek(lua);
    lua.push_boolean(model.levels.next.is_some() || model.effects.wants_restart);
    Ok(1)
}

/// Takes whether the test has passed.
fn ended(lua: Lua) -> Result<i32, Mistake> {
    end(&mut context::model(lua));
    if lua.truthy(1) {
        tell(lua, TestNews::Passed)
    } else {
        Ok(0)
    }
}

fn tell(lua: Lua, news: TestNews) -> Result<i32, Mistake> {
    context::model(lua).game.log.entries.push(Entry::Test(news));
    Ok(0)
}

fn found(lua: Lua) -> Result<i32, Mistake> {
    let name = types::argument(lua, 1, "the name", TEXT)?
        .text()
        .unwrap_or_default()
        .to_string();
    let level = lua.text(2);
    if let Some(level) = &level {
        let known = check_level(level, &context::peek(lua).levels.names);
        known.map_err(|unknown| mistake!("the test {} cannot start: {unknown}", quoted(&name)))?;
    }
    tell(lua, TestNews::Found { name, level })
}

fn hold(lua: Lua) -> Result<i32, Mistake> {
    let action: Arc<str> = bound_action(lua)?.into();
    let reading = match types::argument(
        lua,
        2,
        "the value",
        &[Type::Boolean, ANY_NUMBER, Type::Vector],
    )? {
        Value::Vector(vector) => Reading::vector(vector.as_dvec3().xy()),
        Value::Boolean(is_down) => Reading::number(is_down.into()),
        number => Reading::number(number.number()),
    };
    let held = &mut context::model(lua).game.actions.held_by_test;
    held.retain(|(other, _)| *other != action);
    held.push((action, reading));
    Ok(0)
}

fn choose(lua: Lua) -> Result<i32, Mistake> {
    let mut model = context::model(lua);
    let given = handles::thing_at(lua, 1);
    let name = |id| model.game.level.thing(id).name.clone();
    let Some(button) = panels::buttons(&model).find(|&id| Some(id) == given) else {
        let shown: Vec<_> = panels::buttons(&model)
            .map(|id| quoted(&name(id)))
            .collect();
        return Err(mistake!(
            "that is no button that shows; those are {{ {} }}",
            shown.join(", ")
        ));
    };
    model.game.actions.chosen_by_test = Some(name(button));
    Ok(0)
}

/// Gives the ticks that the file lasts.
fn replay(lua: Lua) -> Result<i32, Mistake> {
    let path = types::argument(lua, 1, "the path", &[Type::Text(2048)])?
        .text()
        .unwrap_or_default();
    let test = context::peek(lua).test.clone();
    let recordings = test.ok_or("the test has ended")?.run.recordings;
    let Some(bytes) = recordings.get(&*path) else {
        let hint = suggest(&path, recordings.keys().map(String::as_str));
        return Err(mistake!("the mod has no input file {}{hint}", quoted(&path)).about(&path));
    };
    let playback = Playback::parse(&path, bytes).map_err(Mistake::new)?;
    lua.push_number(playback.last_tick() as f64 + 1.0);
    tell(lua, TestNews::Replay(playback))?;
    Ok(1)
}
