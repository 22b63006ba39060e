//! Lua values as people read them. None of the mod's code runs, and the work is bounded.

use std::ffi::c_int;

use super::api::handles;
use super::plain::{Plain, Table};
use super::vm::{Kind, Lua};

const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 200;
const WIDTH: usize = 72;

pub(super) fn render(lua: Lua, index: c_int) -> String {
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
pub(super) fn summary(lua: Lua, index: c_int) -> String {
    match lua.kind(index) {
        Kind::Table => "a table".into(),
        Kind::Function => "a function".into(),
        Kind::Number => format!("the number {}", render(lua, index)),
        Kind::String => format!("the string {}", render(lua, index)),
        _ => render(lua, index),
    }
}

pub(super) fn number(value: f64) -> String {
    let rounded = (value * 1e4).round() / 1e4;
    if value.abs() > 1e12 || (rounded == 0.0 && value.abs() > 1e-12) {
        format!("{value:.3e}")
    } else {
        (rounded + 0.0).to_string()
    }
}

pub(super) fn vector(value: bevy::math::Vec3) -> String {
    format!(
        "vec3({})",
        value
            .to_array()
            .map(|component| number(component.into()))
            .join(", ")
    )
}

struct Renderer<'a> {
    lua: Lua<'a>,
    within: Vec<usize>,
    entries: usize,
}

impl Renderer<'_> {
    fn value(&mut self, index: c_int) -> String {
        let lua = self.lua;
        match lua.kind(index) {
            Kind::Nil => "nil".into(),
            Kind::Boolean => lua.truthy(index).to_string(),
            Kind::Number => number(lua.number(index).unwrap_or_default()),
            Kind::Vector => vector(lua.vector(index).unwrap_or_default()),
            Kind::String => string(lua.bytes(index).unwrap_or_default()),
            Kind::Handle => handles::describe(lua, index),
            Kind::Function => "function".into(),
            Kind::Other => "a coroutine".into(),
            Kind::Table if self.within.contains(&lua.identity(index)) => "<cycle>".into(),
            Kind::Table if self.within.len() >= DEEPEST => "{ ... }".into(),
            Kind::Table => self.table(index),
        }
    }

    fn table(&mut self, index: c_int) -> String {
        let lua = self.lua;
        self.within.push(lua.identity(index));
        let (mut items, mut named) = (Vec::new(), Vec::new());
        let whole = lua.each(index, |key, value| {
            self.entries += 1;
            if self.entries > MOST_ENTRIES {
                return Err(());
            }
            if lua.number(key) == Some(items.len() as f64 + 1.0) {
                items.push(self.value(value));
            } else {
                named.push(entry(&self.value(key), &self.value(value)));
            }
            Ok(())
        });
        self.within.pop();
        braces(items, named, whole.is_ok())
    }
}

/// The host's copy of a state, which can be shown without disturbing Lua.
pub(super) fn render_plain(table: &Table) -> String {
    fn show(value: &Plain, depth: usize) -> String {
        match value {
            Plain::Boolean(value) => value.to_string(),
            Plain::Number(value) => number(*value),
            Plain::Vector(value) => vector(*value),
            Plain::Text(bytes) => string(bytes),
            Plain::Table(_) if depth >= 2 => "{ ... }".into(),
            Plain::Table(table) => entries(table, depth + 1),
        }
    }
    fn entries(table: &Table, depth: usize) -> String {
        const SHOWN: usize = 8;
        let (mut items, mut named) = (Vec::new(), Vec::new());
        for (key, value) in table.entries.iter().take(SHOWN) {
            match key {
                Plain::Number(position) if *position == items.len() as f64 + 1.0 => {
                    items.push(show(value, depth))
                }
                key => named.push(entry(&show(key, depth), &show(value, depth))),
            }
        }
        braces(items, named, table.entries.len() <= SHOWN)
    }
    entries(table, 0)
}

fn string(bytes: &[u8]) -> String {
    crate::text::quoted(&String::from_utf8_lossy(&bytes[..bytes.len().min(200)]))
}

fn entry(key: &str, value: &str) -> String {
    let is_word = |word: &&str| {
        word.starts_with(|first: char| !first.is_ascii_digit())
            && word
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    let word = key
        .strip_prefix('"')
        .and_then(|key| key.strip_suffix('"'))
        .filter(is_word);
    word.map_or_else(
        || format!("[{key}] = {value}"),
        |word| format!("{word} = {value}"),
    )
}

fn braces(mut items: Vec<String>, mut named: Vec<String>, is_whole: bool) -> String {
    named.sort();
    items.extend(named.into_iter().chain((!is_whole).then(|| "...".into())));
    match items.join(", ") {
        line if line.is_empty() => "{}".into(),
        line if line.len() <= WIDTH && !line.contains('\n') => format!("{{ {line} }}"),
        _ => format!("{{\n  {},\n}}", items.join(",\n").replace('\n', "\n  ")),
    }
}
