//! The core by itself. None of this needs the game, so it can also run with Luau's assertions on.

mod checkpoints;
mod errors;
mod heap;
mod limits;
mod loops;
mod misuse;
mod rewriting;

use std::rc::Rc;

use super::*;

fn new_vm() -> Vm {
    Vm::new(Rc::new(()), "lib/").unwrap()
}

/// Runs a script, and gives what it returns as text.
fn try_run(vm: &Vm, file: &str, source: &str) -> Result<String, Error> {
    vm.renew_budget();
    vm.enter(Allowance::Tick, |lua| {
        lua.untimed(|| lua.push_script(file, source.as_bytes()))?;
        lua.try_call(0, 1)?;
        Ok(clipped(&lua.push_as_string(-1)))
    })?
}

#[track_caller]
fn run(vm: &Vm, source: &str) -> String {
    try_run(vm, "m/main.lua", source).unwrap()
}

/// Calls a global function as one tick, and gives what it returns as text.
fn call(vm: &Vm, name: &str) -> String {
    vm.renew_budget();
    let job = |lua: Lua| {
        lua.get_field(Lua::GLOBALS, name);
        lua.call(0, 1);
        clipped(&lua.push_as_string(-1))
    };
    vm.enter(Allowance::Tick, job).unwrap()
}

/// Runs a script, with the arguments 8 and 9, in a Luau that nothing has been done to.
/// Gives the string that it returns or raises.
fn run_in_plain_luau(source: &str) -> Result<String, String> {
    use mlua_sys as ffi;
    let bytecode = crate::source::plain_bytecode(source.as_bytes());
    let (name, bytes) = (c"=m/main.lua".as_ptr(), bytecode.as_ptr().cast());
    // SAFETY: the state is this function's own, and the string is copied before it is closed.
    unsafe {
        let state = ffi::luaL_newstate();
        ffi::luaL_openlibs(state);
        assert_eq!(ffi::luau_load(state, name, bytes, bytecode.len(), 0), 0);
        ffi::lua_pushnumber(state, 8.0);
        ffi::lua_pushnumber(state, 9.0);
        let has_returned = ffi::lua_pcall(state, 2, 1, 0) == 0;
        let text = ffi::lua_tostring(state, -1);
        assert!(!text.is_null(), "the script gave no string");
        let text = std::ffi::CStr::from_ptr(text)
            .to_string_lossy()
            .into_owned();
        ffi::lua_close(state);
        if has_returned { Ok(text) } else { Err(text) }
    }
}
