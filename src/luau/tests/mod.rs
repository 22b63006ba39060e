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
