//! Reads the values that a state's scripts can reach: globals, captured locals, and their tables.
//!
//! The walk allocates nothing in the state and runs none of its code, so a game that is looked at
//! plays on exactly as one that is not.

use std::hash::{BuildHasher, Hash};

use bevy_platform::collections::HashSet;
use bevy_platform::hash::FixedHasher;
use mlua_sys as ffi;

use super::budget::Allowance;
use super::stack::{Lua, LuaType};
use super::vm::Vm;

/// Each level takes two slots of the stack, and a call has twenty without growing it.
const DEEPEST: u32 = 7;
/// These bound a walk's time. A table with more entries is data, such as a mesh, and not a flag.
const MOST_VALUES: usize = 10_000;
const MOST_ENTRIES: usize = 300;
/// A longer string is compared by its length alone.
const LONGEST_STRING: usize = 256;

/// Both are hashes, which are the same in every state that has run the same code on the same input.
#[derive(Clone, Copy)]
pub struct Variable {
    pub name: u64,
    /// Zero for nil and for false.
    pub value: u64,
    pub is_whole_number: bool,
}

impl Vm {
    /// `salt` tells this state's names from another's. A table or function for which `is_lasting`
    /// says yes is named by its address, and any other by the way to it.
    pub fn variables(
        &self,
        salt: u64,
        is_lasting: &mut dyn FnMut(u64) -> bool,
        visit: &mut dyn FnMut(Variable),
    ) {
        // It fails only in a state that has been stopped, whose variables no longer change.
        let _ = self.run(Allowance::Host, &mut |lua| {
            let mut walk = Walk {
                lua,
                salt,
                is_lasting,
                visit,
                seen: HashSet::new(),
                values_left: MOST_VALUES,
            };
            lua.push_copy(Lua::GLOBALS);
            walk.object(salt, 0);
            lua.pop(1);
            walk.kept_values();
        });
    }
}

struct Walk<'a, 'b> {
    lua: Lua<'a>,
    salt: u64,
    is_lasting: &'b mut dyn FnMut(u64) -> bool,
    visit: &'b mut dyn FnMut(Variable),
    seen: HashSet<u64>,
    values_left: usize,
}

fn hash(value: impl Hash) -> u64 {
    FixedHasher.hash_one(value)
}

impl Walk<'_, '_> {
    /// The callbacks and `state` tables that the host holds.
    fn kept_values(&mut self) {
        let lua = self.lua;
        let mut cursor = 0;
        while self.values_left > 0 {
            // SAFETY: there is room, the registry is a table, and Luau checks the cursor.
            cursor = unsafe { ffi::lua_rawiter(lua.room(), Lua::HIDDEN, cursor) };
            if cursor < 0 {
                return;
            }
            self.values_left -= 1;
            // A function made in play belongs to a shot or a spark, whose slot tells nothing.
            let address = self.address();
            if lua.kind(-1) == LuaType::Table || (self.is_lasting)(address) {
                self.object(hash((self.salt, plain_hash(lua, -2))), 0);
            }
            lua.pop(2);
        }
    }

    /// Of the value on top, counted from the arena's start.
    fn address(&self) -> u64 {
        let start = self.lua.shared().arena.borrow().start();
        hash((self.salt, self.lua.identity(-1).wrapping_sub(start)))
    }

    /// Reports the value on top, and says whether it is neither nil nor false.
    fn value(&mut self, name: u64, depth: u32) -> bool {
        self.values_left = self.values_left.saturating_sub(1);
        let lua = self.lua;
        match plain_hash(lua, -1) {
            Some(value) => (self.visit)(Variable {
                name,
                value,
                is_whole_number: lua.number(-1).is_some_and(|number| number.fract() == 0.0),
            }),
            None => self.object(name, depth + 1),
        }
        lua.truthy(-1)
    }

    fn object(&mut self, way: u64, depth: u32) {
        let lua = self.lua;
        let is_open = match lua.kind(-1) {
            LuaType::Table => !lua.is_frozen(lua.top()),
            // SAFETY: there is a value on top.
            LuaType::Function => unsafe { ffi::lua_iscfunction(lua.state, -1) == 0 },
            _ => false,
        };
        if !is_open || depth >= DEEPEST || self.values_left == 0 {
            return;
        }
        let address = self.address();
        if !self.seen.insert(address) {
            return;
        }
        let name = if (self.is_lasting)(address) {
            address
        } else {
            way
        };
        if lua.kind(-1) == LuaType::Table {
            self.table(name, depth);
        } else {
            self.upvalues(name, depth);
        }
    }

    /// The count of entries shows one that is set to nil, and one whose key is a table.
    fn table(&mut self, name: u64, depth: u32) {
        let lua = self.lua;
        let mut count = 0;
        let mut entries = 0;
        let _: Result<(), ()> = lua.each(lua.top(), |key, value| {
            count += u64::from(match plain_hash(lua, key) {
                Some(key) => self.value(hash((name, key)), depth),
                None => lua.truthy(value),
            });
            entries += 1;
            (entries < MOST_ENTRIES && self.values_left > 0)
                .then_some(())
                .ok_or(())
        });
        (self.visit)(Variable {
            name: hash((name, "count")),
            value: count,
            is_whole_number: true,
        });
    }

    fn upvalues(&mut self, name: u64, depth: u32) {
        let function = self.lua.top();
        for index in 1.. {
            if !self.lua.push_upvalue(function, index) {
                return;
            }
            self.value(hash((name, index)), depth);
            self.lua.pop(1);
        }
    }
}

/// None for a table, a function or a coroutine.
fn plain_hash(lua: Lua, index: i32) -> Option<u64> {
    match lua.kind(index) {
        LuaType::Nil | LuaType::Boolean => Some(lua.truthy(index).into()),
        LuaType::Number => lua.number(index).map(|number| hash(number.to_bits())),
        LuaType::Vector => lua
            .vector(index)
            .map(|vector| hash(vector.to_array().map(f32::to_bits))),
        LuaType::Handle => lua.handle(index).map(hash),
        LuaType::String if lua.string_length(index)? > LONGEST_STRING => {
            lua.string_length(index).map(hash)
        }
        LuaType::String => lua.bytes(index).map(|bytes| hash(bytes.as_ref())),
        LuaType::Table | LuaType::Function | LuaType::Other => None,
    }
}
