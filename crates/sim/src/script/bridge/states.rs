//! `state` tables: giving them to scripts, and carrying them over a save.

use std::sync::Arc;

use teacup_luau::{Allowance, Heap, HeapTable, Lua};
use teacup_world::level::Id;

use super::capture::{Capture, LeftOut, TooLarge};
use super::context::{self, caller};
use super::restore::{self, Written};
use super::saved;
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::plain::Table;
use crate::script::report::{Fault, assignments};

/// Bytes of state that a save carries over, or that another mod is shown.
pub const MOST_BYTES: usize = 768 << 20;
const MOST_FAULTS: usize = 20;

/// What holds a table that outlasts a save.
#[derive(Clone, Copy)]
pub enum Owner {
    Mod,
    Thing(Id),
    Saved,
}

/// A mod's tables that outlast a save, of those that its Lua state has.
pub fn roots<'h>(
    heap: &'h Heap,
    model: &'h Model,
    mod_id: ModId,
) -> impl Iterator<Item = (Owner, HeapTable<'h>)> {
    let states = &model.mods[mod_id].states;
    let own = heap
        .table(Lua::GLOBALS)
        .and_then(|globals| globals.field("state")?.table());
    let saved = states.saved_table.and_then(|key| heap.kept_table(key));
    let of_things = states.exposed.iter().map(|&id| {
        let key = model.things.record(id).state_table;
        (Owner::Thing(id), key.and_then(|key| heap.kept_table(key)))
    });
    let all = [(Owner::Mod, own), (Owner::Saved, saved)]
        .into_iter()
        .chain(of_things);
    all.filter_map(|(owner, table)| Some((owner, table?)))
}

/// Copies of a mod's tables, and a fault for what had to be left out of them.
pub struct Copies {
    tables: Vec<(Owner, Arc<Table>)>,
    pub faults: Vec<Fault>,
}

pub fn copy_all(model: &Model, mod_id: ModId) -> Result<Copies, TooLarge> {
    let mut copies = Copies {
        tables: Vec::new(),
        faults: Vec::new(),
    };
    let Some(vm) = &model.mods[mod_id].vm else {
        return Ok(copies);
    };
    let heap = vm.heap();
    let mut capture = Capture::new(model, MOST_BYTES);
    capture.is_carrying = true;
    for (owner, table) in roots(&heap, model, mod_id) {
        copies.tables.push((owner, capture.read(Some(table))?));
        let room = MOST_FAULTS - copies.faults.len();
        let faults = capture
            .left_out
            .drain(..)
            .filter_map(|value| fault(model, mod_id, owner, &value));
        copies.faults.extend(faults.take(room));
    }
    Ok(copies)
}

/// Gives nothing for what has been shown already, since finding its line is slow.
fn fault(model: &Model, mod_id: ModId, owner: Owner, value: &LeftOut) -> Option<Fault> {
    let (declaration, root) = match owner {
        Owner::Mod => (None, "state".into()),
        Owner::Thing(id) => (
            model.things.record(id).place.clone(),
            format!("{}'s state", model.game.level.thing(id).name),
        ),
        // That is told when it is stored.
        Owner::Saved => return None,
    };
    let cause = format!("{}; it is left out of reloads", value.describe(&root));
    let one = &model.mods[mod_id];
    if !one.problems.would_show(&cause) {
        return None;
    }
    let sources = one.sources.as_deref();
    let assignment =
        sources.and_then(|sources| assignments::find(sources, &one.name, &value.names));
    Some(Fault::new(assignment.or(declaration), cause))
}

impl Copies {
    /// Puts the copies where the mod's next Lua state takes its tables from.
    pub fn hand_over(&self, model: &mut Model, mod_id: ModId) {
        for (owner, table) in &self.tables {
            let one = &mut model.mods[mod_id];
            match *owner {
                Owner::Mod => one.states.carried = table.clone(),
                Owner::Thing(id) => model.things.record_mut(id).state = Some(table.clone()),
                Owner::Saved => drop(model.saved.insert(one.store_key.clone(), table.clone())),
            }
        }
    }

    /// After the load, gives Lua the tables that the top level has not asked for. A table that two owners
    /// hold would be split if they were given theirs at different loads.
    pub fn give_the_rest(&self, model: &mut Model, mod_id: ModId, written: &mut Written) {
        model.enter_as_host(mod_id, Allowance::Host, |lua| {
            let model = &mut *context::edit(lua);
            for &(owner, _) in &self.tables {
                match owner {
                    Owner::Thing(id) if model.is_scripted(id) => {
                        push_own(lua, model, id, Some(written))
                    }
                    Owner::Saved => saved::push_own(lua, model, Some(written)),
                    _ => continue,
                }
                lua.pop(1);
            }
        });
    }
}

/// Runs a job with the record of the carried tables, if a top level is running.
pub fn with_carried(model: &mut Model, job: impl FnOnce(&mut Model, Option<&mut Written>)) {
    let mut written = model
        .loading
        .as_mut()
        .map(|loading| std::mem::take(&mut loading.carried));
    job(model, written.as_mut());
    if let Some((loading, written)) = model.loading.as_mut().zip(written) {
        loading.carried = written;
    }
}

/// Gives a new Lua state its global `state`.
pub fn install(lua: Lua) {
    with_carried(&mut context::edit(lua), |model, written| {
        let table = std::mem::take(&mut model.mods[caller(lua)].states.carried);
        restore::push(lua, &table, written);
    });
    lua.set_field(Lua::GLOBALS, "state");
}

/// A thing's state as it is now, if it has one.
pub fn copy_of(model: &Model, id: Id, most_bytes: usize) -> Result<Option<Arc<Table>>, TooLarge> {
    let record = model.things.record(id);
    let Some((key, vm)) = record.state_table.zip(model.mods[record.owner].vm.as_ref()) else {
        return Ok(record.state.clone());
    };
    let heap = vm.heap();
    Capture::new(model, most_bytes)
        .read(heap.kept_table(key))
        .map(Some)
}

/// Pushes a thing's state. Another mod gets a frozen copy.
pub fn push_for_script(lua: Lua, model: &mut Model, id: Id) {
    if model.things.record(id).owner == caller(lua) && !model.predates_load(id) {
        return with_carried(model, |model, written| push_own(lua, model, id, written));
    }
    let copy = copy_of(model, id, MOST_BYTES).ok().flatten();
    restore::push(lua, &copy.unwrap_or_default(), None);
    lua.freeze(lua.top());
}

#[inline]
fn push_own(lua: Lua, model: &mut Model, id: Id, written: Option<&mut Written>) {
    let record = model.things.record(id);
    if let Some(key) = record.state_table {
        return lua.push_key(key);
    }
    restore::push(lua, &record.state.clone().unwrap_or_default(), written);
    adopt(lua, model, id, lua.top());
}

/// Makes a Lua table a thing's state.
pub fn adopt(lua: Lua, model: &mut Model, id: Id, table: i32) {
    let record = model.things.record_mut(id);
    record.state_table = Some(lua.keep(table));
    record.state = None;
    model.mods[caller(lua)].states.exposed.insert(id);
}
