//! Writing plain data into Lua.

use bevy_platform::collections::HashSet;
use indexmap::IndexMap;
use teacup_luau::{Key, Lua, LuaType};

use super::capture::scalar;
use crate::script::model::plain::{Plain, Table};

/// The Lua tables that have been written for copies with an identity.
pub type Written = IndexMap<u64, Key>;

/// Pushes it as a new Lua table. With `carried`, a table that a save took out of the old Lua state is
/// written once, however many owners hold it.
pub fn push(lua: Lua, table: &Table, carried: Option<&mut Written>) {
    lua.push_nil();
    write(lua, table, carried);
}

/// Makes the value on top hold this. Tables are reused where they are, since scripts keep
/// references to them, and whatever is not plain data is left alone.
pub fn write_over(lua: Lua, table: &Table) {
    write(lua, table, None);
}

fn write(lua: Lua, table: &Table, carried: Option<&mut Written>) {
    let mut writer = TableWriter {
        lua,
        carried,
        own: Written::new(),
        claimed: HashSet::new(),
    };
    if writer.is_written(table) {
        // Its declaration may have gained keys that the other owner's copy lacks.
        writer.add_missing(table);
    } else {
        writer.table(table);
    }
    writer.own.into_values().for_each(|key| lua.let_go(key));
}

struct TableWriter<'a> {
    lua: Lua<'a>,
    carried: Option<&'a mut Written>,
    /// Those that are one table only within this write.
    own: Written,
    /// The addresses of the tables that have been reused.
    claimed: HashSet<usize>,
}

/// Each of these works on the value on top.
impl TableWriter<'_> {
    fn written(&mut self, table: &Table) -> &mut Written {
        let carried = self.carried.as_deref_mut().filter(|_| table.is_carried);
        carried.unwrap_or(&mut self.own)
    }

    /// If so, puts that table in place of the value.
    fn is_written(&mut self, table: &Table) -> bool {
        let key = table
            .identity()
            .and_then(|identity| self.written(table).get(&identity).copied());
        if let Some(key) = key {
            self.lua.pop(1);
            self.lua.push_key(key);
        }
        key.is_some()
    }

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
        if let Some(identity) = table.identity() {
            self.written(table).insert(identity, lua.keep(target));
        }
        for (key, value) in &table.entries {
            self.entry(key, value);
        }
    }

    fn add_missing(&mut self, table: &Table) {
        let lua = self.lua;
        for (key, value) in &table.entries {
            push_scalar(lua, key);
            let is_missing = lua.get(lua.top() - 1) == LuaType::Nil;
            lua.pop(1);
            if is_missing && !lua.is_frozen(lua.top()) {
                self.entry(key, value);
            }
        }
    }

    fn entry(&mut self, key: &Plain, value: &Plain) {
        let lua = self.lua;
        let target = lua.top();
        push_scalar(lua, key);
        if let Plain::Table(inner) = value {
            lua.push_copy(-1);
            lua.get(target);
            if !self.is_written(inner) {
                self.table(inner);
            }
        } else {
            push_scalar(lua, value);
        }
        lua.set(target);
    }
}

fn drop_extra_keys(lua: Lua, target: i32, table: &Table) {
    let keys: HashSet<_> = table.entries.iter().map(|(key, _)| key).collect();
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

/// A table is pushed as nil.
fn push_scalar(lua: Lua, value: &Plain) {
    match value {
        Plain::Boolean(value) => lua.push_boolean(*value),
        Plain::Number(value) => lua.push_number(*value),
        Plain::Vector(value) => lua.push_vector(*value),
        Plain::Text(value) => lua.push_bytes(value),
        Plain::Table(_) => lua.push_nil(),
    }
}
