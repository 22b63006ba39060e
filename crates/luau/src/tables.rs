//! Tables. They are always accessed raw, so none of the mod's code runs here.
//!
//! A table's index must not be relative to the top, since most of these push or pop.

use std::ffi::CStr;

use mlua_sys as ffi;

use super::stack::{Lua, LuaType};

impl Lua<'_> {
    /// A table that only the host sees. It takes [`Self::get_field`] and [`Self::set_field`] alone,
    /// because its number keys hold the kept values.
    pub const HIDDEN: i32 = ffi::LUA_REGISTRYINDEX;

    /// Raises an error unless a table is at the index.
    #[inline]
    fn table(self, index: i32) -> i32 {
        if self.kind(index) != LuaType::Table {
            self.raise_text("a table that the host needs has been replaced");
        }
        index
    }

    #[inline]
    fn table_or_hidden(self, index: i32) -> i32 {
        if index == Self::HIDDEN {
            index
        } else {
            self.table(index)
        }
    }

    /// Pushes a new table, and gives its index.
    pub fn push_table(self) -> i32 {
        // SAFETY: there is room.
        unsafe { ffi::lua_newtable(self.room()) };
        self.top()
    }

    /// Pushes a new table with room for a list, and gives its index.
    pub fn push_list(self, length: usize) -> i32 {
        let length = length.try_into().unwrap_or(i32::MAX);
        // SAFETY: there is room, and Luau raises an error if the length is too great.
        unsafe { ffi::lua_createtable(self.room(), length, 0) };
        self.top()
    }

    /// Raises the standard library's error unless an argument is a table.
    pub(super) fn table_argument(self, index: i32) {
        // SAFETY: the index is readable.
        unsafe { ffi::luaL_checktype(self.state, self.argument(index), ffi::LUA_TTABLE) }
    }

    /// Pushes the key and the value of the first entry from a slot on, if there is one.
    pub(super) fn push_entry(self, table: i32, slot: usize) -> bool {
        let slot = slot.try_into().unwrap_or(i32::MAX);
        // SAFETY: there is room, it is a table, and Luau checks the slot against its size.
        unsafe { ffi::lua_rawiter(self.room(), self.table(table), slot) >= 0 }
    }

    pub(super) fn has_metamethod(self, table: i32, name: &CStr) -> bool {
        // SAFETY: there is room, and it is a table.
        let is_pushed =
            unsafe { ffi::luaL_getmetafield_(self.room(), self.table(table), name.as_ptr()) };
        self.pop(is_pushed);
        is_pushed != 0
    }

    /// Pops a table, and makes it the metatable of the value at an index.
    pub fn set_metatable(self, index: i32) {
        self.table(-1);
        // SAFETY: a table is on top, and the index is of a value.
        if self.kind(index) != LuaType::Nil {
            unsafe { ffi::lua_setmetatable(self.state, index) };
        }
    }

    pub fn is_frozen(self, table: i32) -> bool {
        // SAFETY: it is a table.
        unsafe { ffi::lua_getreadonly(self.state, self.table(table)) != 0 }
    }

    pub fn freeze(self, table: i32) {
        // SAFETY: it is a table.
        unsafe { ffi::lua_setreadonly(self.state, self.table(table), 1) }
    }

    pub fn length(self, table: i32) -> usize {
        // SAFETY: it is a table.
        unsafe { ffi::lua_objlen(self.state, self.table(table)) }
    }

    /// Replaces the key on top with its value.
    #[inline]
    pub fn get(self, table: i32) -> LuaType {
        self.require(1);
        // SAFETY: it is a table, and there is a key.
        LuaType::from_tag(unsafe { ffi::lua_rawget(self.state, self.table_or_hidden(table)) })
    }

    pub fn get_field(self, table: i32, key: &str) -> LuaType {
        self.push_bytes(key);
        self.get(table)
    }

    #[inline]
    pub fn get_item(self, table: i32, position: usize) -> LuaType {
        let Ok(position) = i32::try_from(position) else {
            self.push_number(position as f64);
            return self.get(table);
        };
        // SAFETY: it is a table, and there is room.
        LuaType::from_tag(unsafe { ffi::lua_rawgeti_(self.room(), self.table(table), position) })
    }

    /// Pops a value and the key under it into a table.
    pub fn set(self, table: i32) {
        self.require(2);
        let table = match self.kind(-2) {
            LuaType::String => self.table_or_hidden(table),
            _ => self.table(table),
        };
        // SAFETY: it is a table, there are a key and a value, and no kept value is overwritten.
        unsafe { ffi::lua_rawset(self.state, table) }
    }

    /// Pops a value into a table.
    pub fn set_field(self, table: i32, key: &str) {
        self.push_bytes(key);
        self.sink(1);
        self.set(table);
    }

    /// Pops a value into a table.
    pub fn set_item(self, table: i32, position: usize) {
        let Ok(position) = i32::try_from(position) else {
            self.push_number(position as f64);
            self.sink(1);
            return self.set(table);
        };
        self.require(1);
        // SAFETY: it is a table, and there is a value.
        unsafe { ffi::lua_rawseti_(self.state, self.table(table), position) }
    }

    /// Pops a table, and makes it the metatable of all handles.
    pub fn set_handle_metatable(self) {
        let metatable = self.table(self.top());
        self.push_handle(0);
        self.push_copy(metatable);
        self.set_metatable(metatable + 1);
        self.pop(2);
    }

    /// Visits a table's entries with the indices of the key and the value, until a visit fails.
    pub fn each<E>(
        self,
        table: i32,
        mut visit: impl FnMut(i32, i32) -> Result<(), E>,
    ) -> Result<(), E> {
        let top = self.top();
        let mut cursor = 0;
        loop {
            // SAFETY: there is room, it is still a table, and Luau checks the cursor against its size.
            cursor = unsafe { ffi::lua_rawiter(self.room(), self.table(table), cursor) };
            if cursor < 0 {
                return Ok(());
            }
            let visited = visit(top + 1, top + 2);
            self.truncate(top);
            visited?;
        }
    }
}
