//! Lua values as people read them. None of the mod's code runs, and the work is bounded.

use super::handles;
use crate::script::report::show;
use teacup_luau::{Lua, LuaType};

const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 200;

pub fn render(lua: Lua, index: i32) -> String {
    let index = if index < 0 {
        lua.top() + 1 + index
    } else {
        index
    };
    Renderer {
        lua,
        within: Vec::new(),
        entries: 0,
    }
    .value(index)
}

/// What a value is, for "must be a number, not ...".
pub fn summary(lua: Lua, index: i32) -> String {
    match lua.kind(index) {
        LuaType::Table => "a table".into(),
        LuaType::Function => "a function".into(),
        LuaType::Number => format!("the number {}", render(lua, index)),
        LuaType::String => format!("the string {}", render(lua, index)),
        _ => render(lua, index),
    }
}

struct Renderer<'a> {
    lua: Lua<'a>,
    /// The tables that the one being shown is inside.
    within: Vec<usize>,
    entries: usize,
}

impl Renderer<'_> {
    fn value(&mut self, index: i32) -> String {
        let lua = self.lua;
        match lua.kind(index) {
            LuaType::Nil => "nil".into(),
            LuaType::Boolean => lua.truthy(index).to_string(),
            LuaType::Number => show::number(lua.number_argument(index)),
            LuaType::Vector => show::vector(lua.vector(index).unwrap_or_default()),
            LuaType::String => show::string(&lua.string_argument(index)),
            LuaType::Handle => handles::describe(lua, index),
            LuaType::Function => "function".into(),
            LuaType::Other => "a coroutine".into(),
            LuaType::Table if self.within.contains(&lua.identity(index)) => "<cycle>".into(),
            LuaType::Table if self.within.len() >= DEEPEST => "{ ... }".into(),
            LuaType::Table => self.table(index),
        }
    }

    fn table(&mut self, index: i32) -> String {
        let lua = self.lua;
        self.within.push(lua.identity(index));
        let mut items = Vec::new();
        let mut named = Vec::new();
        let whole = lua.each(index, |key, value| {
            self.entries += 1;
            if self.entries > MOST_ENTRIES {
                return Err(());
            }
            if lua.number(key) == Some(items.len() as f64 + 1.0) {
                items.push(self.value(value));
            } else {
                named.push(show::entry(&self.value(key), &self.value(value)));
            }
            Ok(())
        });
        self.within.pop();
        show::table(items, named, whole.is_ok())
    }
}
