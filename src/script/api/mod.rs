//! The functions that scripts call, described once. The fields are in [`super::fields`].

mod basics;
mod declare;
pub(super) mod handles;
mod input;
mod require;
mod shapes;
mod world;

use std::cell::RefMut;
use std::ffi::CStr;

#[cfg(test)]
pub(super) use self::declare::blank;
pub(super) use self::require::run_main;
use super::host::Host;
use super::vm::{Lua, Native};

pub(super) struct Function {
    /// As it is written: `print`, `world.cast` or `Platform:remove`.
    path: &'static CStr,
    /// Its parameters and result in LuaLS's notation.
    pub signature: &'static str,
    pub doc: &'static str,
    native: Native,
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.path.to_str().unwrap_or_default()
    }

    /// Its name within a class or object, if it belongs to that one.
    pub fn member_of(&self, owner: &str) -> Option<&'static str> {
        self.name().strip_prefix(owner)?.strip_prefix(['.', ':'])
    }
}

const fn function(
    path: &'static CStr,
    signature: &'static str,
    native: Native,
    doc: &'static str,
) -> Function {
    Function {
        path,
        signature,
        doc,
        native,
    }
}

#[rustfmt::skip]
pub(super) static FUNCTIONS: &[Function] = &[
    function(c"platform", "(name: string, fields?: PlatformFields): Platform", declare::platform,
        "Makes a platform. A name is unique within its mod; left out, it is `#1`, `#2` and so on."),
    function(c"prop", "(name: string, fields?: PropFields): Prop", declare::prop, "Makes a dynamic rigid body."),
    function(c"option", "(name: string, fields?: OptionFields): Option", declare::option, "Makes a satellite of the player."),
    function(c"on", "(event: Event, listener: fun(dt: number))", world::on,
        "Listens for `\"tick\"` (given `dt`), `\"jump\"`, `\"land\"`, `\"crush\"`, `\"respawn\"` or `\"reload\"`."),
    function(c"vec3", "(x: number, y: number, z: number): vector", basics::vec3,
        "Makes a vector. It has `.x`, `.y` and `.z`, works with `+ - * /`, and is what the `vector` library takes."),
    function(c"print", "(...: any)", basics::print, "Writes to the log and the screen."),
    function(c"require", "(name: string): any", require::require,
        "Runs `lib/util.lua` or `lib/util/init.lua` for `\"lib.util\"`, once, and gives what it returns. `\"kit:lifts\"` is a dependency's file."),
    function(c"Platform:to_world", "(point: vector): vector", handles::to_world, "A point of its own space, in the world."),
    function(c"Platform:to_local", "(point: vector): vector", handles::to_local, "A point of the world, in its own space."),
    function(c"Platform:teleport", "(position?: vector)", handles::teleport,
        "Makes this tick's change of pose no motion: nothing is pushed, and a rider is left behind."),
    function(c"Platform:remove", "()", handles::remove, "Removes it and its children at once."),
    function(c"Prop:impulse", "(impulse: vector)", handles::impulse, "Changes its velocity by the impulse over its mass."),
    function(c"Prop:remove", "()", handles::remove, "Removes it at once."),
    function(c"Option:remove", "()", handles::remove, "Removes it at once."),
    function(c"player:launch", "(velocity: vector)", world::launch,
        "Leaves the ground with that world velocity, and uses up coyote time and a buffered jump."),
    function(c"player:teleport", "(position: vector)", world::teleport, "Puts the feet there, at rest."),
    function(c"player:respawn", "()", world::respawn, "Goes back to `player.spawn`."),
    function(c"world.cast", "(from: vector, to: vector): Hit?", world::cast,
        "The first solid thing on the way, as `{ thing, position, normal, distance }`. It sees the last physics step."),
    function(c"world.overlap", "(position: vector, radius: number): (Platform|Prop)[]", world::overlap,
        "The things within the radius, zones included, oldest first. It sees the last physics step."),
    function(c"world.restart", "()", world::restart, "Starts the level afresh at the end of this tick."),
    function(c"input.bind", "(action: string, ...: Source)", input::bind,
        "Replaces an action's sources; with none, it unbinds. A button bound here no longer works `base`'s other actions."),
    function(c"input.down", "(action: string): boolean", input::down, "Whether the action is held."),
    function(c"input.pressed", "(action: string): boolean", input::pressed, "True for exactly one tick as it goes down, also for a tap shorter than a tick."),
    function(c"input.released", "(action: string): boolean", input::released, "True for exactly one tick as it comes up."),
    function(c"input.value", "(action: string): number", input::value, "How far it is pushed: 0 to 1 for a button, clicks for the wheel, else the vector's length."),
    function(c"input.vector", "(action: string): vector", input::vector, "Its direction: x right, y up."),
];

pub(super) fn install(lua: Lua) {
    for function in FUNCTIONS {
        lua.push_native(function.path, function.native, false);
        lua.set_field(
            if function.name().contains(['.', ':']) {
                Lua::HIDDEN
            } else {
                Lua::GLOBALS
            },
            function.name(),
        );
    }
    handles::install(lua);
    basics::install_random(lua);
}

/// The host, for a call whose result depends on more than a clock. It must be let go before any Lua code runs.
fn host(lua: Lua<'_>) -> RefMut<'_, Host> {
    let mut host = lua.context().host.borrow_mut();
    host.touched = true;
    host
}
