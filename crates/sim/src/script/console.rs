//! Running a line of the console.

use teacup_luau::{Error, Lua};

use super::bridge::inspect;
use super::model::Model;
use super::run::movers;

const MOST_RESULTS: usize = 16;
/// The name that a line has as a script.
const FILE: &str = "console";

#[derive(Debug, thiserror::Error)]
pub enum ConsoleError {
    #[error("no mod is called {0}")]
    NoSuchMod(String),
    #[error("{0} is not running; save or reload it")]
    NotRunning(String),
    #[error(transparent)]
    Script(Error),
}

/// Runs an expression or a statement among a mod's globals, and shows what it gives.
pub fn evaluate(model: &mut Model, mod_name: &str, code: &str) -> Result<String, ConsoleError> {
    let found = model
        .mods
        .order
        .iter()
        .find(|&&mod_id| model.mods[mod_id].name == mod_name);
    let mod_id = *found.ok_or_else(|| ConsoleError::NoSuchMod(mod_name.into()))?;
    let result = model.enter(mod_id, |lua| run_line(lua, code));
    movers::place_newborn(model);
    let result = result.ok_or_else(|| ConsoleError::NotRunning(mod_name.into()))?;
    result.map_err(|mut error| {
        // The line has just been typed, so its place says nothing.
        error.place.take_if(|place| &*place.file == FILE);
        ConsoleError::Script(error)
    })
}

fn run_line(lua: Lua, code: &str) -> Result<String, Error> {
    let top = lua.top();
    if lua
        .push_script(FILE, format!("return {code}").as_bytes())
        .is_err()
    {
        lua.push_script(FILE, code.as_bytes())?;
    }
    lua.try_call(0, Lua::ALL_RESULTS)?;
    let results = (top + 1..=lua.top()).take(MOST_RESULTS);
    Ok(results
        .map(|index| inspect::render(lua, index))
        .collect::<Vec<_>>()
        .join("\t"))
}
