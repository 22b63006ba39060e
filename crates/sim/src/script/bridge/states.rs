//! Keeping the host's copies of `state` tables and Lua's own in step.

use std::collections::VecDeque;
use std::rc::Rc;

use bevy_platform::collections::HashSet;

use super::capture::{Capture, LeftOut, TooLarge};
use super::context::{caller, context};
use super::numbers::ChangedNumbers;
use super::restore;
use crate::script::model::Model;
use crate::script::model::ids::{ModId, Owner};
use crate::script::model::journal::Undo;
use crate::script::model::plain::{Plain, Table};
use crate::script::report::{Fault, assignments};
use teacup_luau::{HeapValue, Lua, LuaType};
use teacup_world::level::Id;

const MOST_FAULTS: usize = 20;
/// How many slots a load may search in all, to learn whether tables that it loops over are in a state.
const MOST_SEARCHED: usize = 1 << 20;
/// After that, each search still looks at this many, nearest the top of the states.
const LEAST_SEARCHED: usize = 64;
const SEARCHED: &str = "the slots of state searched in this load";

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
    let mut reader = Capture::of_states(lua, allowance, model.mods[mod_id].generation);
    let mut numbers = ChangedNumbers::default();
    let mut faults = Vec::new();
    let owners: Vec<_> = owners(model, mod_id).collect();
    for owner in owners {
        if !capture_numbers(lua, &mut numbers, model, owner) && push_table(lua, model, owner) {
            capture_one(&mut reader, top + 1, model, owner)?;
            let room = MOST_FAULTS - faults.len();
            let found = reader.faults.drain(..);
            faults.extend(
                found
                    .filter_map(|value| fault(model, owner, &value))
                    .take(room),
            );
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

/// Those of a mod's states that Lua has a table for.
fn owners(model: &Model, mod_id: ModId) -> impl Iterator<Item = Owner> {
    let things = model.mods[mod_id].states.exposed.iter().copied();
    std::iter::once(Owner::Mod(mod_id)).chain(things.map(Owner::Thing))
}

/// The quick way for a thing's small state: it works if only numbers have changed.
#[inline]
fn capture_numbers(
    lua: Lua,
    numbers: &mut ChangedNumbers,
    model: &mut Model,
    owner: Owner,
) -> bool {
    let Owner::Thing(id) = owner else {
        return false;
    };
    let record = model.things.record(id);
    let Some((table, copy)) = record.state_table.as_ref().zip(record.state.as_ref()) else {
        return false;
    };
    if !numbers.find(lua, table.key(), copy) {
        return false;
    }
    for (path, before, now) in numbers.found.drain(..) {
        set_number(model, id, &path, now);
        model.record_undo(Undo::StateNumber(id, path, before));
    }
    true
}

/// Changes a number in the host's copy of a thing's state, if it is still there.
pub fn set_number(model: &mut Model, id: Id, path: &[Plain], number: f64) {
    let state = model.things.record_mut(id).state.as_mut();
    if let Some(Plain::Number(own)) = state.and_then(|state| state.value_mut(path)) {
        *own = number;
    }
}

/// The host's copy of a state.
pub fn copy_of(model: &Model, owner: Owner) -> Option<&Rc<Table>> {
    match owner {
        Owner::Mod(id) => Some(&model.mods[id].states.table),
        Owner::Thing(id) => model.things.record(id).state.as_ref(),
    }
}

fn capture_one(
    reader: &mut Capture,
    table: i32,
    model: &mut Model,
    owner: Owner,
) -> Result<(), TooLarge> {
    let before = copy_of(model, owner);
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

/// Gives nothing for what has been shown already, since finding its line is slow.
fn fault(model: &Model, owner: Owner, value: &LeftOut) -> Option<Fault> {
    let (declaration, whose) = match owner {
        Owner::Mod(_) => (None, String::new()),
        Owner::Thing(id) => (
            model.things.record(id).place.clone(),
            format!("{}'s ", model.game.level.thing(id).name),
        ),
    };
    let cause = format!("{whose}{value}; it is left out of reloads and rewinds");
    let one = &model.mods[model.mod_of(owner)];
    let is_shown = one
        .problems
        .shown
        .iter()
        .any(|(shown, _)| shown.error.cause == cause);
    if is_shown || one.problems.is_full() {
        return None;
    }
    let sources = one.sources.as_deref();
    let assignment =
        sources.and_then(|sources| assignments::find(sources, &one.name, &value.names));
    Some(Fault::new(assignment.or(declaration), cause))
}

/// Makes Lua's table hold the host's copy. `held` is what that table holds now, if that is known.
pub fn write_back(lua: Lua, model: &Model, owner: Owner, held: Option<&Table>) {
    let top = lua.top();
    let has_table = push_table(lua, model, owner);
    let wanted = copy_of(model, owner).cloned().unwrap_or_default();
    let is_done = has_table && held.is_some_and(|held| restore::write_changes(lua, held, &wanted));
    match owner {
        _ if is_done => {}
        Owner::Mod(_) => {
            restore::write_over(lua, &wanted);
            lua.set_field(Lua::GLOBALS, "state");
        }
        Owner::Thing(_) if has_table => restore::write_over(lua, &wanted),
        Owner::Thing(_) => {}
    }
    lua.truncate(top);
}

/// Gives a table sorted loops if it is in a state. A capture does that for the tables of a tick, but
/// a top level must loop over a new table as it will over the one that the next load carries over.
pub fn sort_loops_if_in_state(lua: Lua) -> Result<i32, String> {
    let heap = lua.heap();
    let (Some(wanted), Ok(model)) = (heap.table(1), context(lua).model.try_borrow()) else {
        return Ok(0);
    };
    lua.get_field(Lua::HIDDEN, SEARCHED);
    let mut searched = lua.number(-1).unwrap_or_default() as usize;
    let limit = MOST_SEARCHED.max(searched + LEAST_SEARCHED);
    let mut roots = owners(&model, caller(lua)).filter_map(|owner| {
        push_table(lua, &model, owner);
        let table = heap.table(-1);
        lua.pop(1);
        table
    });
    let mut waiting = VecDeque::new();
    let mut seen = HashSet::new();
    while searched < limit
        && let Some(table) = waiting.pop_front().or_else(|| roots.next())
    {
        if table.address() == wanted.address() {
            heap.sort_loops_over(wanted);
            break;
        }
        for slot in (0..table.slots()).take(limit - searched) {
            searched += 1;
            if let Some((_, HeapValue::Table(inner))) = table.entry(slot)
                && seen.insert(inner.address())
            {
                waiting.push_back(inner);
            }
        }
    }
    lua.push_number(searched as f64);
    lua.set_field(Lua::HIDDEN, SEARCHED);
    Ok(0)
}

/// Pushes a thing's state. Another mod gets a frozen copy.
pub fn push_for_script(lua: Lua, model: &mut Model, id: Id) {
    let record = model.things.record(id);
    let is_own = record.owner == caller(lua) && !model.predates_load(id);
    if let Some(table) = record.state_table.as_ref().filter(|_| is_own) {
        return lua.push_key(table.key());
    }
    restore::push(lua, &record.state.clone().unwrap_or_default());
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
