//! Lua values as people read them. None of the mod's code runs, and the work is bounded.

use super::handles;
use crate::script::report::show;
use teacup_luau::{Lua, LuaType};

/// How many tables deep a value is shown, and how many entries of them all.
#[derive(Clone, Copy)]
struct Extent {
    deepest: usize,
    most_entries: usize,
}

const IN_FULL: Extent = Extent {
    deepest: 4,
    most_entries: 200,
};
const IN_BRIEF: Extent = Extent {
    deepest: 2,
    most_entries: 8,
};
const LONGEST_GLIMPSE: usize = 80;

pub fn render(lua: Lua, index: i32) -> String {
    render_to(lua, index, IN_FULL)
}

fn render_to(lua: Lua, index: i32, extent: Extent) -> String {
    let index = if index < 0 {
        lua.top() + 1 + index
    } else {
        index
    };
    Renderer {
        lua,
        extent,
        within: Vec::new(),
        entries: 0,
    }
    .value(index)
}

/// A value in part of a line. It gives nothing for code: a function, or a table of functions alone.
pub fn glimpse(lua: Lua, index: i32) -> Option<String> {
    let is_function = |index| lua.kind(index) == LuaType::Function;
    let is_library = || {
        let mut functions = 0;
        let walk = lua.each(index, |_, value| {
            functions += usize::from(is_function(value));
            (is_function(value) && functions < IN_BRIEF.most_entries)
                .then_some(())
                .ok_or(())
        });
        functions > 0 && (walk.is_ok() || functions == IN_BRIEF.most_entries)
    };
    if is_function(index) || (lua.kind(index) == LuaType::Table && is_library()) {
        return None;
    }
    let words = show::on_one_line(&render_to(lua, index, IN_BRIEF));
    Some(teacup_text::clip(&words, LONGEST_GLIMPSE).into())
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
    extent: Extent,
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
            LuaType::Table if self.within.len() >= self.extent.deepest => "{ ... }".into(),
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
            if self.entries > self.extent.most_entries {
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
