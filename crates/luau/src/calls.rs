//! Calls between Rust and Lua, and the errors that come out of them.

use std::ffi::{CStr, c_void};

use mlua_sys as ffi;

use super::error::{Error, Mistake, clipped};
use super::stack::{Lua, LuaType};
use super::system::called_by_luau;

/// A function that scripts can call. It returns how many results it pushed, or why it refuses.
pub type Native = fn(Lua) -> Result<i32, Mistake>;

/// Where a job's stack has the error handler.
const HANDLER: i32 = 1;
/// The upvalues of a native function.
const NATIVE: i32 = ffi::lua_upvalueindex(1);
const WRAPPED: i32 = ffi::lua_upvalueindex(2);
/// Luau's own limit on the values that a native function may ask room for.
const MOST_RESULTS: i32 = 8000;
/// The hidden field with the function that puts an error value into words.
const DESCRIBER: &str = "describe an error value";

impl Lua<'_> {
    pub const ALL_RESULTS: i32 = ffi::LUA_MULTRET;

    /// With `wraps`, it takes the place of the value on top, which [`Self::push_wrapped`] reaches.
    pub fn push_native(self, name: &'static CStr, native: Native, wraps: bool) {
        self.push_handle(native as usize as u64);
        if wraps {
            self.sink(1);
        }
        let upvalues = 1 + i32::from(wraps);
        // SAFETY: the upvalues are on top, and the name outlives the function.
        unsafe { ffi::lua_pushcclosurek(self.room(), run_native, name.as_ptr(), upvalues, None) }
    }

    /// Lets the library function that the running one wraps take its arguments, as if it had been called.
    pub(super) fn call_wrapped(self) -> Result<i32, Mistake> {
        // SAFETY: this module wraps only library functions that have no upvalues and never yield.
        Ok(unsafe {
            ffi::lua_tocfunction(self.state, WRAPPED).map_or(0, |wrapped| wrapped(self.state))
        })
    }

    /// Pushes the value that the running native function wraps, or nil.
    pub(super) fn push_wrapped(self) {
        // SAFETY: there is room, and Luau reads a missing upvalue as nil.
        unsafe { ffi::lua_pushvalue(self.room(), WRAPPED) }
    }

    /// Pushes an upvalue of a function, counted from 1, if it has that many.
    pub(super) fn push_upvalue(self, function: i32, upvalue: i32) -> bool {
        // SAFETY: there is room, the index is readable, and Luau checks the rest.
        !unsafe { ffi::lua_getupvalue(self.room(), self.argument(function), upvalue) }.is_null()
    }

    /// `a < b`. This may run the mod's code.
    pub(super) fn less_than(self, a: i32, b: i32) -> bool {
        // SAFETY: both indices are readable.
        unsafe { ffi::lua_lessthan(self.state, self.argument(a), self.argument(b)) != 0 }
    }

    /// Raises an error unless the stack has `below` values, a function and its arguments. Makes room
    /// for the results.
    #[inline]
    fn prepare_call(self, below: i32, arguments: i32, results: i32) {
        let has_arguments = (0..self.top() - below).contains(&arguments);
        if !has_arguments || !(Self::ALL_RESULTS..=MOST_RESULTS).contains(&results) {
            self.raise_text("the host has made a call that does not fit the Lua stack");
        }
        if results > arguments {
            // SAFETY: the state is live, and may raise an error.
            unsafe { ffi::lua_rawcheckstack(self.state, results) }
        }
    }

    /// Calls the function under the arguments, and lets an error pass.
    pub fn call(self, arguments: i32, results: i32) {
        self.prepare_call(0, arguments, results);
        // SAFETY: the function and its arguments are there, and the results have room.
        unsafe { ffi::lua_call(self.state, arguments, results) }
    }

    /// The same as [`Self::call`], with an error caught. It is for a job of `Vm::enter`, whose stack
    /// starts with the error handler.
    #[inline]
    pub fn try_call(self, arguments: i32, results: i32) -> Result<(), Error> {
        self.prepare_call(HANDLER, arguments, results);
        // SAFETY: as for `call`, and the handler's place is under the function.
        if unsafe { ffi::lua_pcall(self.state, arguments, results, HANDLER) } == ffi::LUA_OK {
            return Ok(());
        }
        Err(self.take_error())
    }

    #[cold]
    fn take_error(self) -> Error {
        let caught = self.shared().caught.take();
        // The handler itself fails when memory or the stack has run out.
        let error = caught.map_or_else(
            || Error::new(None, clipped(&self.bytes(-1).unwrap_or_default())),
            |error| *error,
        );
        self.pop(1);
        error
    }

    /// Lets a native function use [`Self::try_call`]. During the job, its arguments are one place higher.
    pub fn with_error_handler(self, job: impl FnOnce()) {
        self.push_error_handler();
        self.sink(self.top() - 1);
        job();
        self.require(1);
        // SAFETY: there is a value at that place.
        unsafe { ffi::lua_remove(self.state, HANDLER) }
    }

    fn push_error_handler(self) {
        // SAFETY: there is room.
        unsafe { ffi::lua_pushcfunction(self.room(), handle_error) }
    }

    /// Sets the function that gives the words for an error value that is no string, such as `{ 1 }`.
    pub fn describe_error_values_with(self, describe: Native) {
        self.push_native(c"describe", describe, false);
        self.set_field(Self::HIDDEN, DESCRIBER);
    }

    pub fn raise(self, error: Error) -> ! {
        if let Some(place) = &error.place {
            // The handler recognises a place by its file.
            self.shared().file_name(place.file.as_bytes());
        }
        self.push_bytes(error.to_string());
        // In a browser, raising runs no destructor.
        drop(error);
        // SAFETY: the message is on top, and the call is protected.
        unsafe { ffi::lua_error(self.state) }
    }

    #[cold]
    fn raise_mistake(self, mistake: Mistake) -> ! {
        let error = self.placed(&mistake.cause);
        self.shared().raised.set(Some(mistake));
        self.raise(error)
    }

    /// The message of the error value at index 1.
    fn error_message(self) -> String {
        if let Some(message) = self.bytes(1) {
            return clipped(&message);
        }
        let own_words = (self.kind(1) == LuaType::Table).then(|| self.push_as_string(1));
        if let Some(words) = own_words.filter(|words| !words.starts_with(b"table: ")) {
            return clipped(&words);
        }
        if self.get_field(Self::HIDDEN, DESCRIBER) == LuaType::Function {
            self.push_copy(1);
            self.call(1, 1);
        } else {
            self.push_as_string(1);
        }
        let value = clipped(&self.bytes(-1).unwrap_or_default());
        format!("an error was raised with {value}")
    }
}

unsafe extern "C-unwind" fn run_native(state: *mut ffi::lua_State) -> i32 {
    // SAFETY: Luau calls this within a protected call.
    let lua = unsafe { Lua::new(state) };
    // SAFETY: `push_native` made this closure with a `Native` as that upvalue, and nothing can change it.
    let native = unsafe {
        std::mem::transmute::<*mut c_void, Native>(ffi::lua_tolightuserdata(state, NATIVE))
    };
    lua.check_budget();
    let results = called_by_luau(lua.shared(), || native(lua));
    let results = results.unwrap_or_else(|mistake| lua.raise_mistake(mistake));
    lua.require(results);
    results
}

/// Runs while the calls that raised an error are still on the stack, and notes what they were.
pub(super) unsafe extern "C-unwind" fn handle_error(state: *mut ffi::lua_State) -> i32 {
    // SAFETY: Luau runs an error handler in a protected call of its own.
    let lua = unsafe { Lua::new(state) };
    let describe = || lua.with_locals(lua.error_from(&lua.error_message()));
    let error = called_by_luau(lua.shared(), describe);
    lua.push_nil();
    lua.shared().caught.set(Some(Box::new(error)));
    1
}
