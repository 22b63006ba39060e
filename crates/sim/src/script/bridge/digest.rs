//! A hash of a Lua value and all that it holds, to tell whether that has changed. None of the mod's code runs.

use std::hash::{BuildHasher, Hash};

use bevy_platform::collections::HashMap;
use bevy_platform::hash::FixedHasher;
use teacup_luau::{Lua, LuaType};

/// These bound the work. What lies beyond them does not count.
const MOST_ENTRIES: usize = 100_000;
const DEEPEST: usize = 16;
const LONGEST_STRING: usize = 4096;

pub fn hash(value: impl Hash) -> u64 {
    FixedHasher.hash_one(value)
}

pub fn of_top(lua: Lua) -> u64 {
    let mut walk = Walk {
        lua,
        digests: HashMap::new(),
        entries: 0,
    };
    walk.value(lua.top(), 0)
}

struct Walk<'a> {
    lua: Lua<'a>,
    /// Of the tables that have been met, by their identities. One that is being walked has zero.
    digests: HashMap<usize, u64>,
    entries: usize,
}

impl Walk<'_> {
    fn value(&mut self, index: i32, depth: usize) -> u64 {
        let lua = self.lua;
        let kind = lua.kind(index);
        // Adding zero makes -0 the same as 0, as it is to a script.
        let contents = match kind {
            LuaType::Boolean => lua.truthy(index).into(),
            LuaType::Number => hash(lua.number(index).map(|number| (number + 0.0).to_bits())),
            LuaType::Vector => hash(
                lua.vector(index)
                    .map(|vector| (vector + 0.0).to_array().map(f32::to_bits)),
            ),
            LuaType::Handle => hash(lua.handle(index)),
            LuaType::String => {
                let bytes = lua.string_argument(index);
                hash((bytes.len(), &bytes[..bytes.len().min(LONGEST_STRING)]))
            }
            LuaType::Table if depth < DEEPEST => self.table(index, depth),
            LuaType::Nil | LuaType::Table | LuaType::Function | LuaType::Other => 0,
        };
        hash((kind as u8, contents))
    }

    /// The entries are summed, since their order may change when nothing else has.
    fn table(&mut self, index: i32, depth: usize) -> u64 {
        let identity = self.lua.identity(index);
        if let Some(&known) = self.digests.get(&identity) {
            return known;
        }
        self.digests.insert(identity, 0);
        let mut sum = 1_u64;
        let _ = self.lua.each(index, |key, value| {
            self.entries += 1;
            if self.entries > MOST_ENTRIES {
                return Err(());
            }
            let entry = (self.value(key, depth + 1), self.value(value, depth + 1));
            sum = sum.wrapping_add(hash(entry));
            Ok(())
        });
        self.digests.insert(identity, sum);
        sum
    }
}
