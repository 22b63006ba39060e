//! Writing the host's copies of `state` tables into Lua.

use std::rc::Rc;

use bevy_platform::collections::{HashMap, HashSet};

use super::scalars::{push_scalar, scalar};
use crate::script::model::plain::{Content, Identity, KeyValue, Plain, Table, TablePart};
use teacup_luau::{Lua, LuaType};

/// Pushes it as a new Lua table.
pub fn push(lua: Lua, table: &Table) {
    lua.push_nil();
    write_over(lua, table);
}

/// Makes the value on top hold this. Tables are reused where they are, since scripts keep
/// references to them, and whatever is not plain data is left alone.
pub fn write_over(lua: Lua, table: &Table) {
    let target = lua.top();
    let mut writer = TableWriter {
        lua,
        written: lua.push_table(),
        positions: HashMap::new(),
        claimed: HashSet::new(),
    };
    lua.push_copy(target);
    writer.table(table);
    lua.replace(target);
    lua.truncate(target);
}

struct TableWriter<'a> {
    lua: Lua<'a>,
    /// A Lua list of the tables written so far, and the position there of each, so that shared ones stay shared.
    written: i32,
    positions: HashMap<Identity, usize>,
    /// The addresses of the tables that have been reused.
    claimed: HashSet<usize>,
}

impl TableWriter<'_> {
    /// Replaces the value on top.
    fn table(&mut self, table: &Table) {
        let lua = self.lua;
        let target = lua.top();
        if lua.kind(target) == LuaType::Table
            && !lua.is_frozen(target)
            && self.claimed.insert(lua.identity(target))
        {
            drop_extra_keys(lua, target, table);
        } else {
            lua.push_table();
            lua.replace(target);
        }
        let heap = lua.heap();
        heap.table(target)
            .inspect(|&table| heap.sort_loops_over(table));
        for (key, value) in table.entries() {
            push_scalar(lua, key);
            if let Plain::Table(inner) = value {
                lua.push_copy(-1);
                lua.get(target);
                self.inner_table(inner);
            } else {
                push_scalar(lua, value);
            }
            lua.set(target);
        }
    }

    fn inner_table(&mut self, table: &Rc<Table>) {
        let lua = self.lua;
        let mut identity = table.identity;
        if identity.address == 0 {
            identity.origin = Rc::as_ptr(table).addr() as u64;
        }
        if let Some(&position) = self.positions.get(&identity) {
            lua.pop(1);
            lua.get_item(self.written, position);
            return;
        }
        self.table(table);
        let position = self.positions.len() + 1;
        self.positions.insert(identity, position);
        lua.push_copy(-1);
        lua.set_item(self.written, position);
    }
}

fn drop_extra_keys(lua: Lua, target: i32, table: &Table) {
    let keys: HashSet<_> = table.entries().map(|(key, _)| key).collect();
    let heap = lua.heap();
    let _ = lua.each(target, |key, value| {
        let is_plain = !matches!(
            lua.kind(value),
            LuaType::Function | LuaType::Handle | LuaType::Other
        );
        let is_extra = |key: Plain| !keys.contains(&key);
        if is_plain && heap.value(key).and_then(scalar).is_some_and(is_extra) {
            lua.push_copy(key);
            lua.push_nil();
            lua.set(target);
        }
        Ok::<_, ()>(())
    });
}

/// Makes the table on top, which holds `held`, hold `wanted`, by writing only what differs. It gives
/// up, and says so, if a table would have to be made or moved.
pub fn write_changes(lua: Lua, held: &Table, wanted: &Table) -> bool {
    let top = lua.top();
    let is_done = change_table(lua, held, wanted, &mut HashSet::new());
    lua.truncate(top);
    is_done
}

fn change_table(lua: Lua, held: &Table, wanted: &Table, done: &mut HashSet<Identity>) -> bool {
    let target = lua.top();
    if lua.kind(target) != LuaType::Table || lua.is_frozen(target) {
        return false;
    }
    let mut old = HashMap::new();
    let mut new = Vec::new();
    differences(&held.whole, &wanted.whole, &mut old, &mut new);
    for (key, value) in new {
        let former = old.remove(key);
        if former == Some(value) {
            continue;
        }
        push_scalar(lua, key);
        let Plain::Table(inner) = value else {
            push_scalar(lua, value);
            lua.set(target);
            continue;
        };
        let former = former.and_then(Plain::as_table);
        let Some(former) = former.filter(|former| former.identity == inner.identity) else {
            return false;
        };
        lua.get(target);
        if done.insert(inner.identity) && !change_table(lua, former, inner, done) {
            return false;
        }
        lua.truncate(target);
    }
    for key in old.into_keys() {
        push_scalar(lua, key);
        lua.push_nil();
        lua.set(target);
    }
    true
}

/// Gathers the entries of two parts, but for those in the smaller parts that they share.
fn differences<'a>(
    held: &'a TablePart,
    wanted: &'a TablePart,
    old: &mut HashMap<&'a Plain, &'a Plain>,
    new: &mut Vec<&'a KeyValue>,
) {
    match (&held.content, &wanted.content) {
        _ if std::ptr::eq(held, wanted) => {}
        (Content::Parts(held), Content::Parts(wanted)) if held.len() == wanted.len() => {
            for (held, wanted) in held.iter().zip(wanted) {
                differences(held, wanted, old, new);
            }
        }
        _ => {
            old.extend(held.entries().map(|(key, value)| (key, value)));
            new.extend(wanted.entries());
        }
    }
}
