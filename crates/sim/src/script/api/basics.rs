//! `vec3`, `print` and random numbers.

use glam::Vec3;

use crate::log::Entry;
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::inspect::{render, summary};
use crate::script::schema::Function;
use teacup_luau::clipped;
use teacup_luau::{Lua, LuaType, Mistake, mistake};

const LONGEST_LINE: usize = 4096;

pub fn vec3_function() -> Function {
    let doc = "Makes a vector. It has `.x`, `.y` and `.z`, works with `+ - * /`, and is what the `vector` library takes.";
    Function::new(
        c"vec3",
        "(x: number, y: number, z: number): vector",
        vec3,
        doc,
    )
}

pub fn print_function() -> Function {
    Function::new(
        c"print",
        "(...: any)",
        print,
        "Writes to the log and the screen. Of a table it shows the first 200 entries, 4 deep.",
    )
}

fn vec3(lua: Lua) -> Result<i32, Mistake> {
    let component = |index: i32, name: &str| {
        lua.number(index)
            .map(|number| number as f32)
            .ok_or_else(|| {
                mistake!(
                    "vec3 takes three numbers, and {name} is {}",
                    summary(lua, index)
                )
            })
    };
    // Luau's inline form takes two as well, so this must.
    lua.push_vector(Vec3::new(
        component(1, "x")?,
        component(2, "y")?,
        if lua.top() == 2 {
            0.0
        } else {
            component(3, "z")?
        },
    ));
    Ok(1)
}

fn print(lua: Lua) -> Result<i32, Mistake> {
    let mut line = Vec::new();
    if !context::edit(lua).may_print(caller(lua)) {
        return Ok(0);
    }
    for index in 1..=lua.top() {
        if line.len() > LONGEST_LINE {
            break;
        }
        line.extend((index > 1).then_some(b'\t'));
        let mut words: Vec<_> = lua
            .push_as_string(index)
            .iter()
            .take(LONGEST_LINE + 1)
            .copied()
            .collect();
        lua.pop(1);
        // That is what Luau says of a table that has no `__tostring`.
        if lua.kind(index) == LuaType::Table && words.starts_with(b"table: ") {
            words = render(lua, index).into();
        }
        line.extend(words);
    }
    let mut model = context::edit(lua);
    let entry = Entry::Print {
        r#mod: model.mods[caller(lua)].name.clone(),
        text: clipped(&line),
    };
    model.game.log.entries.push(entry);
    Ok(0)
}

pub fn install_random(lua: Lua) {
    lua.get_field(Lua::GLOBALS, "math");
    let math = lua.top();
    lua.push_native(c"random", random, false);
    lua.set_field(math, "random");
    lua.push_native(c"randomseed", random_seed, false);
    lua.set_field(math, "randomseed");
    lua.pop(1);
}

/// The top level has a stream that starts again at each load, and callbacks one that carries on.
fn with_stream<T>(lua: Lua, job: impl FnOnce(&mut u64) -> T) -> T {
    let model = &mut *context::model(lua);
    match &mut model.loading {
        Some(loading) => job(&mut loading.random),
        None => job(&mut model.mods[caller(lua)].random),
    }
}

/// SplitMix64, written out because stored levels and recordings depend on every value that it gives.
fn next(state: &mut u64) -> f64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
}

fn random(lua: Lua) -> Result<i32, Mistake> {
    let bound = |index: i32| lua.number_argument(index).trunc();
    let range = match lua.top() {
        0 => None,
        1 => Some((1.0, bound(1))),
        _ => Some((bound(1), bound(2))),
    };
    if let Some((low, high)) =
        range.filter(|(low, high)| !(low <= high && (high - low).is_finite()))
    {
        return Err(mistake!(
            "math.random has no whole number from {low} to {high}: the interval is empty or endless"
        ));
    }
    let share = with_stream(lua, next);
    lua.push_number(range.map_or(share, |(low, high)| {
        low + (share * (high - low + 1.0)).floor()
    }));
    Ok(1)
}

fn random_seed(lua: Lua) -> Result<i32, Mistake> {
    let seed = lua.number_argument(1).to_bits();
    with_stream(lua, |state| *state = seed);
    Ok(0)
}
