//! Keeping the host's copies of `world.saved` and Lua's own in step.
//!
//! The copies are part of the model, so a snapshot takes back what a ghost or a search did to them.
//! They are not journalled, so a rewind does not.

use std::rc::Rc;
use std::sync::Arc;

use super::capture::{Capture, LeftOut, TooLarge};
use super::context::{self, caller, context};
use super::restore;
use super::runtime::Runtime;
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::saved::{self, Saved};
use crate::script::report::{Fault, assignments};
use teacup_luau::{Allowance, Lua, LuaType};
use teacup_mods::store::Data;

/// What messages call the table, and its key among the hidden values.
const NAME: &str = "world.saved";
/// Memory that is read of one table. Any that is within the limit on saved data takes less.
const MOST_READ: usize = 48 << 20;
const TICKS_BETWEEN_TRIES: u32 = 30;

/// Pushes the calling mod's table.
pub fn push_for_script(lua: Lua) {
    let is_muted = context::peek(lua).effects.is_muted;
    if !is_muted && lua.get_field(Lua::HIDDEN, NAME) == LuaType::Table {
        return;
    }
    restore::push(lua, &host_copy(lua).table);
    // A function that is run again for its pose alone gets a copy, which nothing keeps.
    if !is_muted {
        adopt(lua, lua.top());
    }
}

/// Makes a Lua table the calling mod's saved data.
pub fn adopt(lua: Lua, table: i32) {
    host_copy(lua);
    lua.push_copy(table);
    lua.set_field(Lua::HIDDEN, NAME);
}

/// The copy is made on the first use, from what the store had.
fn host_copy(lua: Lua) -> Saved {
    let model = &mut *context::model(lua);
    let name = model.mods[caller(lua)].name.clone();
    let stored = || Saved {
        table: saved::from_data(&context(lua).saved).into(),
        ..Saved::default()
    };
    model.saved.entry(name).or_insert_with(stored).clone()
}

/// Brings the host's copies up to date.
pub fn capture(runtime: &Runtime) {
    let model = &mut *runtime.model_mut();
    for (mod_id, vm) in runtime.loaded() {
        let one = &model.mods[mod_id];
        let Some(saved) = model.saved.get_mut(&one.name) else {
            continue;
        };
        if saved.pause > 0 {
            saved.pause -= 1;
            continue;
        }
        match vm.enter(Allowance::Host, |lua| read(lua, saved, one.generation)) {
            Ok(Ok(left_out)) => {
                for value in left_out {
                    let cause = format!("{}; it is not saved", value.describe(NAME));
                    report(model, mod_id, value.names, cause);
                }
            }
            Ok(Err(TooLarge)) | Err(_) => {
                saved.pause = TICKS_BETWEEN_TRIES;
                report_too_large(model, mod_id);
            }
        }
    }
}

fn read(lua: Lua, saved: &mut Saved, generation: u32) -> Result<Vec<LeftOut>, TooLarge> {
    let mut reader = Capture::of_states(lua, MOST_READ, generation);
    if lua.get_field(Lua::HIDDEN, NAME) == LuaType::Table {
        let now = reader.read(lua.top(), Some(&saved.table))?;
        saved.is_changed |= !Rc::ptr_eq(&now, &saved.table);
        saved.table = now;
    }
    Ok(std::mem::take(&mut reader.faults))
}

/// The data that has changed since the last call, by its mod's name.
pub fn take_changes(runtime: &Runtime) -> Vec<(String, Arc<Data>)> {
    let model = &mut *runtime.model_mut();
    let mut changes = Vec::new();
    let mut too_large = Vec::new();
    for (name, saved) in &mut model.saved {
        if std::mem::take(&mut saved.is_changed) {
            match saved::to_data(&saved.table) {
                Some(data) => changes.push((name.clone(), data.into())),
                None => too_large.push(name.clone()),
            }
        }
    }
    for name in too_large {
        if let Some(mod_id) = model.mods.all.iter().position(|one| one.name == name) {
            report_too_large(model, mod_id);
        }
    }
    changes
}

fn report_too_large(model: &mut Model, mod_id: ModId) {
    let cause = format!("{NAME} holds more than the limit of 1 MB; it is not saved until it fits");
    report(model, mod_id, Vec::new(), cause);
}

/// Blames the line that assigns these keys. Finding it is slow, so it is done once for each fault.
fn report(model: &mut Model, mod_id: ModId, mut keys: Vec<String>, cause: String) {
    let one = &model.mods[mod_id];
    let mut shown = one.problems.shown.iter();
    if one.problems.is_full() || shown.any(|(shown, _)| shown.error.cause == cause) {
        return;
    }
    keys.insert(0, "saved".into());
    let sources = one.sources.as_deref();
    let assignment = sources.and_then(|sources| assignments::find(sources, &one.name, &keys));
    let place = assignment.unwrap_or_else(|| one.first_line());
    model.report(mod_id, Fault::new(Some(place), cause));
}
