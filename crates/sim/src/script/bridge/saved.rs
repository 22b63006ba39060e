//! `world.saved`: giving it to scripts, reading it for the store, and keeping it out of a rewind.
//!
//! It is a table of the mod's Lua state like any other, so a write to it costs nothing more.

use std::sync::Arc;

use teacup_luau::{Allowance, Lua};

use super::capture::{Capture, LeftOut, TooLarge};
use super::context::{self, caller, context};
use super::restore::{self, Written};
use super::states;
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::mods::Mod;
use crate::script::model::plain::Table;
use crate::script::model::saved::{self, SavedData};
use crate::script::report::{Fault, assignments};

const NAME: &str = "world.saved";
/// Memory that is read of one table. Any that is within the limit on saved data takes less.
const MOST_READ: usize = 48 << 20;

/// Pushes the calling mod's table.
pub fn push_for_script(lua: Lua) {
    states::with_carried(&mut context::model(lua), |model, written| {
        push_own(lua, model, written)
    });
}

pub fn push_own(lua: Lua, model: &mut Model, written: Option<&mut Written>) {
    let one = &model.mods[caller(lua)];
    if let Some(key) = one.states.saved_table {
        return lua.push_key(key);
    }
    let stored = || Arc::new(saved::from_data(&context(lua).saved));
    let table = model
        .saved
        .entry(one.store_key.clone())
        .or_insert_with(stored);
    restore::push(lua, table, written);
    adopt(lua, model, lua.top());
}

/// Makes a Lua table the calling mod's saved data.
pub fn adopt(lua: Lua, model: &mut Model, table: i32) {
    model.mods[caller(lua)].states.saved_table = Some(lua.keep(table));
}

struct Reading {
    table: Arc<Table>,
    left_out: Vec<LeftOut>,
    bytes: usize,
}

/// None if the mod's code has not asked for its table.
fn read(
    model: &Model,
    mod_id: ModId,
    earlier: Option<&Arc<Table>>,
) -> Option<Result<Reading, TooLarge>> {
    let one = &model.mods[mod_id];
    let key = one.states.saved_table?;
    let heap = one.vm.as_ref()?.heap();
    let mut capture = Capture::new(model, MOST_READ);
    Some(
        capture
            .read_again(heap.kept_table(key), earlier)
            .map(|table| Reading {
                table,
                left_out: capture.left_out,
                bytes: capture.bytes,
            }),
    )
}

/// Every mod's saved data as it is now.
pub fn present(model: &Model) -> SavedData {
    let mut data = model.saved.clone();
    for (mod_id, one) in model.mods.all.iter().enumerate() {
        if let Some(Ok(reading)) = read(model, mod_id, None) {
            data.insert(one.store_key.clone(), reading.table);
        }
    }
    data
}

/// Has the next level begin with what the store holds.
pub fn forget(model: &mut Model) {
    model.saved.clear();
    for one in &mut model.mods.all {
        one.states.saved_table = None;
    }
}

/// Makes the saved data this, in the tables that scripts hold.
pub fn overwrite(model: &mut Model, data: &SavedData) {
    model.saved.clone_from(data);
    for mod_id in 0..model.mods.all.len() {
        let one = &model.mods[mod_id];
        let Some((key, table)) = one.states.saved_table.zip(data.get(&one.store_key)) else {
            continue;
        };
        model.enter_as_host(mod_id, Allowance::Host, |lua| {
            lua.push_key(key);
            let held = lua.identity(-1);
            restore::write_over(lua, table);
            // A frozen table is replaced, and not written to.
            if lua.identity(-1) != held {
                adopt(lua, &mut context::edit(lua), lua.top());
            }
        });
    }
}

/// The saved data that can be stored, and how many bytes were read. What cannot be stored is reported.
/// `stored` is what this gave last.
pub fn storable(model: &mut Model, stored: &SavedData) -> (SavedData, usize) {
    let mut data = SavedData::new();
    let mut bytes = 0;
    for mod_id in 0..model.mods.all.len() {
        let earlier = stored.get(&model.mods[mod_id].store_key);
        let Some(reading) = read(model, mod_id, earlier) else {
            continue;
        };
        bytes += reading.as_ref().map_or(MOST_READ, |reading| reading.bytes);
        let Some(reading) = reading.ok().filter(|reading| saved::fits(&reading.table)) else {
            let cause =
                format!("{NAME} holds more than the limit of 1 MB; it is not saved until it fits");
            report(model, mod_id, Vec::new(), cause);
            continue;
        };
        for value in reading.left_out {
            let cause = format!("{}; it is not saved", value.describe(NAME));
            report(model, mod_id, value.names, cause);
        }
        data.insert(model.mods[mod_id].store_key.clone(), reading.table);
    }
    // These were last written by a Lua state that has since been replaced.
    for (owner, table) in &model.saved {
        let is_in_lua = |one: &Mod| one.store_key == *owner && one.states.saved_table.is_some();
        if !model.mods.all.iter().any(is_in_lua) && saved::fits(table) {
            bytes += size_of_val(&*table.entries);
            data.insert(owner.clone(), table.clone());
        }
    }
    (data, bytes)
}

/// Blames the line that assigns these keys. Finding it is slow, so it is done once for each fault.
fn report(model: &mut Model, mod_id: ModId, mut keys: Vec<String>, cause: String) {
    let one = &model.mods[mod_id];
    if !one.problems.would_show(&cause) {
        return;
    }
    keys.insert(0, "saved".into());
    let sources = one.sources.as_deref();
    let assignment = sources.and_then(|sources| assignments::find(sources, &one.name, &keys));
    let place = assignment.unwrap_or_else(|| one.first_line());
    model.report(mod_id, Fault::new(Some(place), cause));
}
