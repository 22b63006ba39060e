//! Giving a state that has run scripts the globals of a new one.

use mlua_sys as ffi;

use super::stack::{Lua, LuaType};
use super::vm::LIBRARIES;
use super::{guards, loops};

impl Lua<'_> {
    /// Drops every global and every hidden field but `spared`, and opens the libraries again. A function
    /// that is still held goes on working, and sees the new globals.
    pub fn renew_globals(self, spared: &str) {
        let top = self.top();
        // SAFETY: the globals are a table, and there is room for the nil that takes its metatable away.
        unsafe {
            ffi::lua_setreadonly(self.state, Self::GLOBALS, 0);
            ffi::lua_pushnil(self.room());
            ffi::lua_setmetatable(self.state, Self::GLOBALS);
            ffi::lua_cleartable(self.state, Self::GLOBALS);
        }
        let mut cursor = 0;
        loop {
            // SAFETY: there is room, the hidden table is one, and Luau checks the cursor.
            cursor = unsafe { ffi::lua_rawiter(self.room(), Self::HIDDEN, cursor) };
            if cursor < 0 {
                break;
            }
            self.pop(1);
            if self.kind(-1) == LuaType::String && self.text(-1).as_deref() != Some(spared) {
                self.push_nil();
                self.set(Self::HIDDEN);
            }
            self.truncate(top);
        }
        for open in LIBRARIES {
            // SAFETY: there is room.
            unsafe { ffi::lua_pushcfunction(self.room(), open) };
            self.call(0, 0);
        }
        guards::install(self);
        loops::install(self);
        self.truncate(top);
    }
}
