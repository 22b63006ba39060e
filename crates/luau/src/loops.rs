//! The order of `pairs`, `next` and `for k, v in t`.
//!
//! Luau's own order follows a table's layout, which depends on all that was ever put in it, and on the
//! bits of keys that are tables, functions or handles. So two kinds of table are gone through in the order
//! of their keys instead: those that the host has marked, and in loops, those with such keys.
//!
//! Luau runs these loops inline. Each is therefore compiled to pass its three values through
//! [`begin_loop`] first.

use super::calls::Native;
use super::heap::HeapTable;
use super::ranks::Rank;
use super::stack::{Lua, LuaType};
use crate::Mistake;

/// Fields of the hidden table.
pub(super) const LOADER: &str = "the globals while a script is loaded";
const MARKER: &str = "mark tables before a loop";
const CURSORS: &str = "the cursors of next";

/// What [`begin_loop`] wraps is a list of these.
const OUR_NEXT: usize = 1;
const LUAU_NEXT: usize = 2;
const STEP: usize = 3;

/// A cursor is a list: a table, the position in the list of the last key given, and the keys.
const TABLE: usize = 1;
const POSITION: usize = 2;

pub(super) fn install(lua: Lua) {
    let functions = lua.push_table();
    lua.get_field(Lua::GLOBALS, "next");
    lua.push_copy(-1);
    lua.set_item(functions, LUAU_NEXT);
    lua.push_native(c"next", next, true);
    lua.push_copy(-1);
    lua.set_item(functions, OUR_NEXT);
    lua.push_copy(-1);
    lua.set_field(Lua::GLOBALS, "next");
    lua.push_native(c"pairs", pairs, true);
    lua.set_field(Lua::GLOBALS, "pairs");
    lua.push_native(c"next", |lua| Ok(step(lua, 1)), false);
    lua.set_item(functions, STEP);

    // Whatever name Luau looks up in the loader, it finds `begin_loop`.
    let loader = lua.push_table();
    let metatable = lua.push_table();
    lua.push_copy(functions);
    lua.push_native(c"for", begin_loop, true);
    lua.push_native(c"import", give_wrapped, true);
    lua.set_field(metatable, "__index");
    lua.set_metatable(loader);
    lua.set_field(Lua::HIDDEN, LOADER);
}

fn give_wrapped(lua: Lua) -> Result<i32, Mistake> {
    lua.push_wrapped();
    Ok(1)
}

fn hash_keys(table: HeapTable<'_>) -> impl Iterator<Item = Rank<'_>> {
    let entries = table.hash_slots().filter_map(move |slot| table.entry(slot));
    entries.map(|(key, _)| Rank::of(key))
}

impl Lua<'_> {
    /// Sets the function that is called before a script goes through an unmarked table. It can mark
    /// tables with `Heap::sort_loops_within`.
    pub fn mark_tables_with(self, marker: Native) {
        self.push_native(c"mark", marker, false);
        self.set_field(Self::HIDDEN, MARKER);
    }

    fn is_marked(self, index: i32) -> bool {
        let heap = self.heap();
        let Some(table) = heap.table(index) else {
            return false;
        };
        if !table.has_sorted_loops()
            && hash_keys(table).next().is_some()
            && !self.is_running_library()
        {
            let top = self.top();
            if self.get_field(Self::HIDDEN, MARKER) == LuaType::Function {
                self.call(0, 0);
            }
            self.truncate(top);
        }
        table.has_sorted_loops()
    }

    /// An array part is in order already, so only the hash part can call for sorting.
    fn needs_sorted_loop(self, index: i32) -> bool {
        let is_marked = self.is_marked(index);
        let heap = self.heap();
        heap.table(index)
            .is_some_and(|table| hash_keys(table).any(|key| is_marked || key.is_by_chance()))
    }

    /// Pushes a cursor that is before the first key of a table, and gives its index.
    fn push_cursor(self, table: i32, slots: &[(Rank, usize)]) -> i32 {
        let cursor = self.push_list(POSITION + slots.len());
        self.push_copy(table);
        self.set_item(cursor, TABLE);
        self.push_number(POSITION as f64);
        self.set_item(cursor, POSITION);
        for (position, &(_, slot)) in (POSITION + 1..).zip(slots) {
            self.push_entry(table, slot);
            self.pop(1);
            self.set_item(cursor, position);
        }
        cursor
    }

    fn cursor_position(self, cursor: i32) -> usize {
        self.get_item(cursor, POSITION);
        let position = self.number(-1).unwrap_or_default();
        self.pop(1);
        position as usize
    }

    /// Pushes the cursor that `next` last used for a table, or nil. Gives the index of all cursors.
    fn push_last_cursor(self, table: i32) -> i32 {
        if !self.shared().status.borrow().has_cursors {
            self.push_table();
            self.set_field(Self::HIDDEN, CURSORS);
            self.shared().status.borrow_mut().has_cursors = true;
        }
        self.get_field(Self::HIDDEN, CURSORS);
        let cursors = self.top();
        self.push_copy(table);
        self.get(cursors);
        cursors
    }

    /// A cursor does not see keys that are added, so none is kept from one job to the next.
    #[inline]
    pub(super) fn forget_cursors(self) {
        if std::mem::take(&mut self.shared().status.borrow_mut().has_cursors) {
            self.push_boolean(false);
            self.set_field(Self::HIDDEN, CURSORS);
        }
    }
}

/// Takes and gives the function, the state and the first key of a generic `for`.
fn begin_loop(lua: Lua) -> Result<i32, Mistake> {
    const FUNCTIONS: i32 = 4;
    let is_bare = lua.kind(1) == LuaType::Table;
    let table = if is_bare { 1 } else { 2 };
    if !is_bare && (lua.kind(2) != LuaType::Table || lua.kind(3) != LuaType::Nil) {
        return Ok(3);
    }
    lua.push_wrapped();
    lua.get_item(FUNCTIONS, OUR_NEXT);
    let is_next = lua.are_same(1, -1);
    let is_plain_loop = is_next
        || (is_bare && !lua.has_metamethod(1, c"__iter") && !lua.has_metamethod(1, c"__call"));
    if is_plain_loop && lua.needs_sorted_loop(table) {
        lua.get_item(FUNCTIONS, STEP);
        lua.push_cursor(table, &lua.ranked_slots(&lua.heap(), table, true));
        // With nil here, Luau would take the loop for one over the cursor.
        lua.push_boolean(true);
        return Ok(3);
    }
    if is_next {
        lua.get_item(FUNCTIONS, LUAU_NEXT);
        lua.replace(1);
    }
    lua.truncate(3);
    Ok(3)
}

/// Pushes the next key that is still in a cursor's table and its value, or nil. Gives how many that is.
fn step(lua: Lua, cursor: i32) -> i32 {
    let mut position = lua.cursor_position(cursor);
    lua.get_item(cursor, TABLE);
    let table = lua.top();
    loop {
        position += 1;
        if lua.get_item(cursor, position) == LuaType::Nil {
            return 1;
        }
        lua.push_copy(table + 1);
        if lua.get(table) != LuaType::Nil {
            lua.push_number(position as f64);
            lua.set_item(cursor, POSITION);
            return 2;
        }
        lua.truncate(table);
    }
}

fn pairs(lua: Lua) -> Result<i32, Mistake> {
    lua.table_argument(1);
    lua.push_wrapped();
    lua.push_copy(1);
    lua.push_nil();
    Ok(3)
}

/// In a marked table, gives the least key that is greater than the one given.
fn next(lua: Lua) -> Result<i32, Mistake> {
    if !lua.is_marked(1) {
        return lua.call_wrapped();
    }
    let heap = lua.heap();
    let key = heap.value(2).map(Rank::of);
    let cursors = lua.push_last_cursor(1);
    let remember_top = || {
        lua.push_copy(1);
        lua.push_copy(-2);
        lua.set(cursors);
    };
    let Some(key) = key else {
        lua.push_nil();
        remember_top();
        let first = heap.table(1).and_then(least_slot);
        return Ok(if first.is_some_and(|slot| lua.push_entry(1, slot)) {
            2
        } else {
            1
        });
    };
    let last = cursors + 1;
    if lua.kind(last) == LuaType::Table {
        lua.get_item(last, lua.cursor_position(last));
        if lua.are_same(2, -1) {
            return Ok(step(lua, last));
        }
    }
    let slots = lua.ranked_slots(&heap, 1, false);
    let cursor = lua.push_cursor(1, &slots[slots.partition_point(|(rank, _)| *rank <= key)..]);
    remember_top();
    Ok(step(lua, cursor))
}

fn least_slot(table: HeapTable) -> Option<usize> {
    let hash_slots = table.hash_slots();
    let first_item = (0..hash_slots.start).find(|&slot| table.entry(slot).is_some());
    let ranked = |slot| Some((Rank::of(table.entry(slot)?.0), slot));
    let least = first_item
        .into_iter()
        .chain(hash_slots)
        .filter_map(ranked)
        .min();
    least.map(|(_, slot)| slot)
}

/// `table.clone` copies a table's layout, so the copy must be sorted if the original is.
pub(super) fn clone_table(lua: Lua) -> Result<i32, Mistake> {
    let is_marked = lua.is_marked(1);
    let results = lua.call_wrapped()?;
    let heap = lua.heap();
    if is_marked && let Some(copy) = heap.table(-1) {
        heap.sort_loops_over(copy);
    }
    Ok(results)
}

/// `table.foreach`, if its table is one that must be sorted.
pub(super) fn for_each_sorted(lua: Lua) -> Option<i32> {
    (lua.kind(2) == LuaType::Function && lua.needs_sorted_loop(1)).then_some(())?;
    let cursor = lua.push_cursor(1, &lua.ranked_slots(&lua.heap(), 1, true));
    while step(lua, cursor) == 2 {
        lua.check_budget();
        lua.push_copy(2);
        lua.sink(2);
        lua.call(2, 1);
        if lua.kind(-1) != LuaType::Nil {
            return Some(1);
        }
        lua.truncate(cursor);
    }
    Some(0)
}
