//! The standard library as mods get it.
//!
//! What reaches outside is removed. What can work for long without meeting an interrupt is bounded:
//! everything else in the library is linear in memory that the mod has already been charged for.

use std::ffi::CStr;

use super::calls::Native;
use super::loops;
use super::stack::{Lua, LuaType};
use super::strings::Bytes;
use crate::{Mistake, mistake};

/// Steps of work that one call may do unseen. It is about a quarter of a second.
const MOST_UNSEEN_WORK: f64 = 2e8;
/// A table within the memory limit has fewer elements than this.
const LONGEST_TABLE: f64 = (1 << 24) as f64;

const WRAPPERS: [(&str, &CStr, Native); 23] = [
    ("string", c"find", find),
    ("string", c"match", with_pattern),
    ("string", c"gmatch", with_pattern),
    ("string", c"gsub", with_pattern),
    ("string", c"split", split),
    ("string", c"rep", repeat),
    ("string", c"format", format),
    ("string", c"char", with_many_numbers),
    ("string", c"pack", with_many_numbers),
    ("utf8", c"char", with_many_numbers),
    ("bit32", c"band", with_many_numbers),
    ("bit32", c"bor", with_many_numbers),
    ("bit32", c"bxor", with_many_numbers),
    ("bit32", c"btest", with_many_numbers),
    ("math", c"min", with_many_numbers),
    ("math", c"max", with_many_numbers),
    ("table", c"move", move_elements),
    ("table", c"sort", sort),
    ("table", c"clone", loops::clone_table),
    ("table", c"foreach", for_each_entry),
    ("table", c"foreachi", for_each),
    ("math", c"atan", arc_tangent),
    ("math", c"tointeger", to_integer),
];

pub(super) fn install(lua: Lua) {
    for name in ["getfenv", "setfenv", "newproxy", "gcinfo"] {
        lua.push_nil();
        lua.set_field(Lua::GLOBALS, name);
    }
    lua.push_native(c"collectgarbage", collect_garbage, false);
    lua.set_field(Lua::GLOBALS, "collectgarbage");
    for (library, name, native) in WRAPPERS {
        lua.get_field(Lua::GLOBALS, library);
        let library = lua.top();
        let key = name.to_str().unwrap_or_default();
        lua.get_field(library, key);
        lua.push_native(name, native, true);
        lua.set_field(library, key);
    }
    // Luau seeds its random numbers from the clock.
    lua.get_field(Lua::GLOBALS, "math");
    lua.get_field(lua.top(), "randomseed");
    lua.push_number(0.0);
    lua.call(1, 0);
}

fn optional_number(lua: Lua, index: i32) -> Option<f64> {
    (lua.kind(index) != LuaType::Nil).then(|| lua.number_argument(index))
}

/// Whether the byte makes a pattern more than plain text.
fn is_special(byte: u8) -> bool {
    matches!(
        byte,
        b'^' | b'$' | b'*' | b'+' | b'?' | b'.' | b'(' | b'[' | b'%' | b'-'
    )
}

/// Luau's plain search is quadratic. This one is linear.
fn find(lua: Lua) -> Result<i32, Mistake> {
    let text = lua.string_argument(1);
    let pattern = lua.string_argument(2);
    if !lua.truthy(4) && pattern.iter().any(|&byte| is_special(byte)) {
        return with_pattern(lua);
    }
    let start = optional_number(lua, 3).unwrap_or(1.0).trunc();
    let skipped = (if start < 0.0 {
        text.len() as f64 + start
    } else {
        start - 1.0
    }) as usize;
    let Some(found) = text
        .get(skipped..)
        .and_then(|rest| memchr::memmem::find(rest, &pattern))
    else {
        lua.push_nil();
        return Ok(1);
    };
    lua.push_number((skipped + found + 1) as f64);
    lua.push_number((skipped + found + pattern.len()) as f64);
    Ok(2)
}

/// The matcher is interrupted between its steps, but one step can try a whole `[set]` on every byte.
fn with_pattern(lua: Lua) -> Result<i32, Mistake> {
    let text = lua.string_argument(1);
    let pattern = lua.string_argument(2);
    if pattern.len() > 8
        && text.len() as f64 * pattern.len() as f64 > MOST_UNSEEN_WORK * 5.0
        && pattern.contains(&b'[')
    {
        return Err(mistake!(
            "a pattern of {} bytes on a string of {} would take too long",
            pattern.len(),
            text.len()
        ));
    }
    lua.call_wrapped()
}

fn split(lua: Lua) -> Result<i32, Mistake> {
    let text = lua.string_argument(1);
    let separator = lua.bytes(2).unwrap_or_default();
    if separator.len() > 8 && text.len() as f64 * separator.len() as f64 > MOST_UNSEEN_WORK * 5.0 {
        return Err(mistake!(
            "splitting {} bytes by a separator of {} would take too long",
            text.len(),
            separator.len()
        ));
    }
    lua.call_wrapped()
}

/// As in Lua 5.3, with a separator.
fn repeat(lua: Lua) -> Result<i32, Mistake> {
    let text = lua.string_argument(1);
    let count = lua.number_argument(2).trunc();
    let separator = if lua.kind(3) == LuaType::Nil {
        Bytes::default()
    } else {
        lua.string_argument(3)
    };
    if count < 1.0 || count.is_nan() || text.len() + separator.len() == 0 {
        lua.push_bytes("");
        return Ok(1);
    }
    lua.push_wrapped();
    if separator.is_empty() {
        lua.push_copy(1)
    } else {
        lua.push_bytes([&*text, &*separator].concat())
    }
    lua.push_number(count.min(f64::from(i32::MAX)));
    lua.call(2, 1);
    if !separator.is_empty() {
        let whole = lua.string_argument(-1);
        lua.push_bytes(&whole[..whole.len() - separator.len()]);
    }
    Ok(1)
}

/// As in Lua 5.3, `%s` takes any value.
fn format(lua: Lua) -> Result<i32, Mistake> {
    let template = lua.string_argument(1);
    let mut rest = &*template;
    let mut index = 1;
    while let Some(start) = memchr::memchr(b'%', rest).filter(|_| index < lua.top()) {
        let Some(length) = rest[start + 1..]
            .iter()
            .position(|byte| !b"-+ #.0123456789".contains(byte))
        else {
            break;
        };
        let conversion = rest[start + 1 + length];
        rest = &rest[start + 2 + length..];
        index += i32::from(conversion != b'%');
        if conversion == b's' && !matches!(lua.kind(index), LuaType::String | LuaType::Number) {
            lua.push_as_string(index);
            lua.replace(index);
        }
    }
    with_many_numbers(lua)
}

/// A string given for a number is read through each time, and one huge string can be given thousands of times.
fn with_many_numbers(lua: Lua) -> Result<i32, Mistake> {
    let bytes: usize = (1..=lua.top())
        .filter_map(|index| lua.string_length(index))
        .sum();
    if bytes as f64 > MOST_UNSEEN_WORK {
        return Err(mistake!(
            "reading arguments of {bytes} bytes in all would take too long"
        ));
    }
    lua.call_wrapped()
}

fn move_elements(lua: Lua) -> Result<i32, Mistake> {
    let first = lua.number_argument(2);
    let last = lua.number_argument(3);
    // Numbers outside 32 bits, and NaN, turn into other numbers on their way in.
    let fits = |number: f64| number.abs() <= f64::from(i32::MAX);
    if !(fits(first) && fits(last)) || last - first > LONGEST_TABLE {
        return Err(mistake!(
            "table.move was asked to move elements {first} to {last}, more than a table can hold"
        ));
    }
    lua.call_wrapped()
}

/// Stands between a library loop and its callback. Only Lua code meets an interrupt, but every native checks the budget.
fn relay(lua: Lua) -> Result<i32, Mistake> {
    lua.push_wrapped();
    if lua.kind(-1) == LuaType::Nil {
        lua.push_boolean(lua.less_than(1, 2));
    } else {
        lua.push_copy(1);
        lua.push_copy(2);
        lua.call(2, 1);
    }
    Ok(1)
}

fn for_each(lua: Lua) -> Result<i32, Mistake> {
    if lua.kind(2) == LuaType::Function {
        lua.truncate(2);
        lua.push_native(c"callback", relay, true);
    }
    lua.call_wrapped()
}

fn for_each_entry(lua: Lua) -> Result<i32, Mistake> {
    loops::for_each_sorted(lua).map_or_else(|| for_each(lua), Ok)
}

fn sort(lua: Lua) -> Result<i32, Mistake> {
    if lua.top() == 0 || lua.kind(2) != LuaType::Nil {
        return for_each(lua);
    }
    lua.truncate(1);
    lua.push_nil();
    lua.push_native(c"compare", relay, true);
    lua.call_wrapped()
}

fn arc_tangent(lua: Lua) -> Result<i32, Mistake> {
    lua.push_number(
        lua.number_argument(1)
            .atan2(optional_number(lua, 2).unwrap_or(1.0)),
    );
    Ok(1)
}

fn to_integer(lua: Lua) -> Result<i32, Mistake> {
    let number = lua.number(1).or_else(|| lua.text(1)?.trim().parse().ok());
    match number.filter(|number| number.fract() == 0.0 && number.abs() < 2f64.powi(63)) {
        Some(whole) => lua.push_number(whole + 0.0),
        None => lua.push_nil(),
    }
    Ok(1)
}

/// Libraries call this, but the collector is the host's to run. It gives the kilobytes in use.
fn collect_garbage(lua: Lua) -> Result<i32, Mistake> {
    let used = lua.shared().arena.borrow().used();
    lua.push_number(used as f64 / 1024.0);
    Ok(1)
}
