//! Keeping the host's copies of `state` tables and Lua's own in step.

use std::rc::Rc;

use super::capture::{self, Capture, TooLarge};
use super::context::caller;
use crate::level::Id;
use crate::luau::{Lua, LuaType};
use crate::script::model::Model;
use crate::script::model::ids::Owner;
use crate::script::model::journal::Undo;
use crate::script::report::Fault;

const MOST_FAULTS: usize = 20;

/// Pushes the owner's table, and says whether it has one in Lua.
fn push_table(lua: Lua, model: &Model, owner: Owner) -> bool {
    match owner {
        Owner::Mod(_) => drop(lua.get_field(Lua::GLOBALS, "state")),
        Owner::Thing(id) => match &model.things.record(id).state_table {
            Some(table) => lua.push_key(table.key()),
            None => lua.push_nil(),
        },
    }
    lua.kind(-1) == LuaType::Table
}

/// Brings the host's copies of a mod's states up to date, and journals those that changed.
/// Gives a fault for each value that had to be left out. `allowance` is the bytes that may be visited.
pub fn capture(lua: Lua, model: &mut Model, allowance: usize) -> Result<Vec<Fault>, TooLarge> {
    let mod_id = caller(lua);
    let top = lua.top();
    let mut reader = Capture::new(lua, allowance);
    let mut faults = Vec::new();
    let exposed = model.mods[mod_id]
        .states
        .exposed
        .iter()
        .copied()
        .map(Owner::Thing);
    let owners: Vec<_> = std::iter::once(Owner::Mod(mod_id)).chain(exposed).collect();
    for owner in owners {
        if push_table(lua, model, owner) {
            capture_one(&mut reader, top + 1, model, owner)?;
            faults.extend(
                reader
                    .faults
                    .drain(..)
                    .map(|cause| left_out(model, owner, &cause)),
            );
            faults.truncate(MOST_FAULTS);
        }
        lua.truncate(top);
        if let Owner::Thing(id) = owner
            && !model.game.level.is_live(id)
        {
            model.mods[mod_id].states.exposed.remove(&id);
        }
    }
    model.journal.bytes += reader.fresh;
    Ok(faults)
}

fn capture_one(
    reader: &mut Capture,
    table: i32,
    model: &mut Model,
    owner: Owner,
) -> Result<(), TooLarge> {
    let before = match owner {
        Owner::Mod(id) => Some(&model.mods[id].states.table),
        Owner::Thing(id) => model.things.record(id).state.as_ref(),
    };
    let now = reader.read(table, before)?;
    if before.is_some_and(|before| Rc::ptr_eq(before, &now)) {
        return Ok(());
    }
    let before = match owner {
        Owner::Mod(id) => Some(std::mem::replace(&mut model.mods[id].states.table, now)),
        Owner::Thing(id) => model.things.record_mut(id).state.replace(now),
    };
    let generation = model.mods[model.mod_of(owner)].generation;
    model.record_undo(Undo::State(owner, before, generation));
    Ok(())
}

fn left_out(model: &Model, owner: Owner, cause: &str) -> Fault {
    let (place, whose) = match owner {
        Owner::Mod(id) => (Some(model.mods[id].first_line()), String::new()),
        Owner::Thing(id) => (
            model.things.record(id).place.clone(),
            format!("{}'s ", model.game.level.thing(id).name),
        ),
    };
    Fault::new(
        place,
        format!("{whose}{cause}; it is left out of reloads and rewinds"),
    )
}

/// Makes Lua's table hold the host's copy.
pub fn write_back(lua: Lua, model: &Model, owner: Owner) {
    let top = lua.top();
    let has_table = push_table(lua, model, owner);
    match owner {
        Owner::Mod(id) => {
            capture::write_over(lua, &model.mods[id].states.table);
            lua.set_field(Lua::GLOBALS, "state");
        }
        Owner::Thing(id) if has_table => capture::write_over(
            lua,
            &model.things.record(id).state.clone().unwrap_or_default(),
        ),
        Owner::Thing(_) => {}
    }
    lua.truncate(top);
}

/// Pushes a thing's state. Another mod gets a frozen copy.
pub fn push_for_script(lua: Lua, model: &mut Model, id: Id) {
    let record = model.things.record(id);
    let is_own = record.owner == caller(lua) && !model.predates_load(id);
    if let Some(table) = record.state_table.as_ref().filter(|_| is_own) {
        return lua.push_key(table.key());
    }
    capture::push(lua, &record.state.clone().unwrap_or_default());
    if is_own {
        adopt(lua, model, id, lua.top());
    } else {
        lua.freeze(lua.top());
    }
}

/// Makes a Lua table a thing's state.
pub fn adopt(lua: Lua, model: &mut Model, id: Id, table: i32) {
    model.things.record_mut(id).state_table = Some(lua.keep(table));
    model.mods[caller(lua)].states.exposed.insert(id);
}
