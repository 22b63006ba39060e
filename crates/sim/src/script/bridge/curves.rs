//! Asking a function of `base:motion` which curve it is.

use glam::Vec3;

use super::types::LARGEST;
use teacup_luau::{Key, Lua, LuaType};
use teacup_world::level::curve::{Curve, Cycle, Ease, Leg};

const LIBRARY: &str = "base/motion.lua";
/// Given this in place of a time, one of the library's functions returns its kind and its numbers.
pub const QUESTION: &str = "describe";
/// A shorter period, times a long clock, would overflow.
const SHORTEST_PERIOD: f64 = 1e-6;
const MOST_LEGS: usize = 256;
const MOST_POINTS: usize = 4096;

/// None for any other function.
pub fn curve_of(lua: Lua, function: Key) -> Option<Curve> {
    ask(lua, function, |kind| curve(lua, kind))
}

/// The points of a path, or the values of keyframes.
pub fn points_of(lua: Lua, function: Key) -> Option<Vec<Vec3>> {
    ask(lua, function, |kind| {
        let list = match &*lua.bytes(kind)? {
            b"path" => kind + 4,
            b"keyframes" => kind + 1,
            _ => return None,
        };
        let count = (lua.kind(list) == LuaType::Table).then(|| lua.length(list));
        let read = |position| {
            lua.get_item(list, position);
            let point = vector_at(lua, -1);
            lua.pop(1);
            point
        };
        let count = count.filter(|count| (1..=MOST_POINTS).contains(count))?;
        (1..=count).map(read).collect()
    })
}

/// The centre of a wave or a circle.
pub fn center_of(lua: Lua, function: Key) -> Option<Vec3> {
    ask(lua, function, |kind| {
        let has_center = matches!(&*lua.bytes(kind)?, b"wave" | b"circle");
        vector_at(lua, kind + 1).filter(|_| has_center)
    })
}

/// A finite vector, or a number on every axis.
pub fn vector_at(lua: Lua, index: i32) -> Option<Vec3> {
    let even = || lua.number(index).map(|number| Vec3::splat(number as f32));
    let vector = lua.vector(index).or_else(even);
    vector.filter(|vector| vector.is_finite())
}

/// Puts the question to one of the library's functions. `read` is given the index of the first answer.
fn ask<T>(lua: Lua, function: Key, read: impl FnOnce(i32) -> Option<T>) -> Option<T> {
    let top = lua.top();
    lua.push_key(function);
    let has_answered = lua.is_function_from(LIBRARY) && {
        lua.push_bytes(QUESTION);
        lua.try_call(1, Lua::ALL_RESULTS).is_ok()
    };
    let answer = has_answered.then(|| read(top + 1)).flatten();
    lua.truncate(top);
    answer
}

fn curve(lua: Lua, kind: i32) -> Option<Curve> {
    let vector = |place: i32| lua.vector(kind + place).filter(|vector| vector.is_finite());
    let number = |place: i32| {
        lua.number(kind + place)
            .filter(|number| number.abs() < LARGEST)
    };
    let period = |place: i32| number(place).filter(|&period| period >= SHORTEST_PERIOD);
    let cycle = |place: i32| {
        Some(Cycle {
            period: period(place)?,
            phase: number(place + 1)?,
        })
    };
    Some(match &*lua.bytes(kind)? {
        b"spin" => Curve::Spin(vector(1)?),
        b"wave" if number(1).is_some() => Curve::Pulse {
            center: number(1)?,
            amplitude: number(2)?,
            cycle: cycle(3)?,
        },
        b"wave" => Curve::Wave {
            center: vector(1)?,
            amplitude: vector(2)?,
            cycle: cycle(3)?,
        },
        b"circle" => Curve::Circle {
            center: vector(1)?,
            start: vector(2)?,
            side: vector(3)?,
            cycle: cycle(4)?,
        },
        b"path" => Curve::Path {
            ease: ease(&lua.bytes(kind + 2)?)?,
            period: if lua.truthy(kind + 3) {
                Some(period(3)?)
            } else {
                None
            },
            legs: legs(lua, kind + 1)?,
        },
        _ => return None,
    })
}

fn ease(name: &[u8]) -> Option<Ease> {
    match name {
        b"linear" => Some(Ease::Linear),
        b"sine" => Some(Ease::Sine),
        b"in" => Some(Ease::In),
        b"out" => Some(Ease::Out),
        _ => None,
    }
}

fn legs(lua: Lua, list: i32) -> Option<Box<[Leg]>> {
    let is_table = |index| lua.kind(index) == LuaType::Table;
    let count = is_table(list)
        .then(|| lua.length(list))
        .filter(|count| (1..=MOST_LEGS).contains(count))?;
    let leg = lua.top() + 1;
    let read = |position| {
        lua.truncate(leg - 1);
        lua.get_item(list, position);
        is_table(leg).then_some(())?;
        for name in ["start", "duration", "from", "to"] {
            lua.get_field(leg, name);
        }
        Some(Leg {
            start: lua.number(leg + 1)?,
            duration: lua.number(leg + 2)?,
            from: lua.vector(leg + 3)?,
            to: lua.vector(leg + 4)?,
        })
    };
    (1..=count).map(read).collect()
}
