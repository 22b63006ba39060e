//! Looking at a state between the instructions of its scripts.

use mlua_sys as ffi;

use super::stack::{Lua, LuaType};

/// The hidden field with the function that is called at each step.
const WATCHER: &str = "call at each step";

impl Lua<'_> {
    /// Has the function on top called before each instruction from now on, until a roll back. Its own
    /// instructions are not stepped, nor are those of a coroutine that has been started already.
    pub fn step_with(self) {
        self.set_field(Self::HIDDEN, WATCHER);
        // SAFETY: the state is live. Luau reads both of these when it next starts to run a function.
        unsafe {
            (*ffi::lua_callbacks(self.state)).debugstep = Some(at_step);
            ffi::lua_singlestep(self.state, 1);
        }
    }

    fn set_stepping(self, is_on: bool) {
        // SAFETY: the state is live.
        unsafe { ffi::lua_singlestep(self.state, is_on.into()) }
    }
}

unsafe extern "C-unwind" fn at_step(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Luau is running a script, and has made room on the stack for this call.
    let lua = unsafe { Lua::new(state) };
    let top = lua.top();
    if lua.get_field(Lua::HIDDEN, WATCHER) == LuaType::Function {
        lua.set_stepping(false);
        // SAFETY: the function is on top. With no handler, the call leaves the script's registers alone.
        unsafe { ffi::lua_pcall(state, 0, 0, 0) };
        lua.set_stepping(true);
    }
    lua.truncate(top);
}
