//! The locals of the function that has failed.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use mlua_sys as ffi;

use super::calls::Native;
use super::error::{Error, Local, Place};
use super::stack::{Lua, LuaType};

/// The hidden field with the function that puts a local's value into words.
const DESCRIBER: &str = "describe a local";
/// How many calls down the line at fault is looked for.
const DEEPEST: i32 = 16;

/// A call that is on the stack of the running coroutine, or of one that has failed.
#[derive(Clone, Copy)]
struct Call {
    thread: *mut ffi::lua_State,
    level: i32,
}

impl Lua<'_> {
    /// Sets the function that gives the words for a local's value, or nil to leave that local out.
    pub fn describe_locals_with(self, describe: Native) {
        self.push_native(c"describe", describe, false);
        self.set_field(Self::HIDDEN, DESCRIBER);
    }

    /// Adds the locals of the call that is at the error's line. It must still be on the stack, or on that
    /// of a coroutine whose error is being passed on.
    pub(super) fn with_locals(self, mut error: Error) -> Error {
        let top = self.top();
        let threads = self.push_failed_coroutine().into_iter().chain([self.state]);
        for thread in threads {
            let calls = (0..DEEPEST).map(|level| Call { thread, level });
            let placed = calls.filter_map(|call| Some((call, self.place_of(call)?)));
            let placed: Vec<_> = placed.collect();
            let is_coroutine = thread != self.state;
            // `coroutine.wrap` puts the line that called it in front of the coroutine's own.
            let unwrapped = placed
                .iter()
                .filter(|_| is_coroutine)
                .find_map(|(_, line)| {
                    let cause = error.cause.strip_prefix(&format!("{line}: "))?;
                    Some((Some(line.clone()), cause.to_owned()))
                });
            if let Some(own) = unwrapped {
                (error.place, error.cause) = own;
            }
            let is_at_fault = |(_, line): &&(Call, Place)| Some(line) == error.place.as_ref();
            let Some(&(failed, _)) = placed.iter().find(is_at_fault) else {
                continue;
            };
            error.locals = self.locals_of(failed).into();
            if is_coroutine {
                let lines = placed.into_iter().map(|(_, line)| line);
                error.callers.splice(..0, lines);
            }
            break;
        }
        self.truncate(top);
        error
    }

    /// Looks for one where `coroutine.wrap`, or the function that has called `error`, would hold it.
    fn push_failed_coroutine(self) -> Option<*mut ffi::lua_State> {
        let top = self.top();
        let failed_on_top = || {
            // SAFETY: there is a value on top. It is null unless that is a coroutine.
            let thread = unsafe { ffi::lua_tothread(self.state, -1) };
            // SAFETY: the coroutine is live, since it is on the stack.
            let is_failed =
                !thread.is_null() && unsafe { ffi::lua_status(thread) } == ffi::LUA_ERRRUN;
            if !is_failed {
                self.pop(1);
            }
            is_failed.then_some(thread)
        };
        // The error handler is at level 0.
        for level in 1..=2 {
            let mut info = MaybeUninit::<ffi::lua_Debug>::uninit();
            // SAFETY: there is room for the function, and Luau checks the level.
            if unsafe { ffi::lua_getinfo(self.room(), level, c"f".as_ptr(), info.as_mut_ptr()) }
                == 0
            {
                return None;
            }
            let call = Call {
                thread: self.state,
                level,
            };
            let locals = (1..).map_while(|number| self.push_local(call, number).map(drop));
            let upvalues =
                (1..).map_while(|number| self.push_upvalue(top + 1, number).then_some(()));
            if let Some(thread) = locals.chain(upvalues).find_map(|()| failed_on_top()) {
                return Some(thread);
            }
            self.truncate(top);
        }
        None
    }

    /// The line that a call has come to, unless it is of a native function.
    fn place_of(self, call: Call) -> Option<Place> {
        let mut info = MaybeUninit::<ffi::lua_Debug>::uninit();
        // SAFETY: the thread is live, and Luau checks the level. "sl" pushes nothing, and fills in the
        // fields that are read. The name is copied before anything can be collected.
        let (source, line) = unsafe {
            if ffi::lua_getinfo(call.thread, call.level, c"sl".as_ptr(), info.as_mut_ptr()) == 0 {
                return None;
            }
            (
                CStr::from_ptr((*info.as_ptr()).source),
                (*info.as_ptr()).currentline,
            )
        };
        let line = u32::try_from(line).ok()?;
        let file = self
            .shared()
            .file_name(source.to_bytes().strip_prefix(b"=")?);
        Some(Place { file, line })
    }

    /// Pushes one of a call's locals, counted from 1, and gives its name.
    fn push_local(self, call: Call, number: i32) -> Option<String> {
        let state = self.room();
        // SAFETY: both threads are live and of one state, both have room, and Luau checks the level and
        // the number. A move from a thread to itself does nothing.
        unsafe {
            if ffi::lua_checkstack(call.thread, 1) == 0 {
                return None;
            }
            let name = ffi::lua_getlocal(call.thread, call.level, number);
            if name.is_null() {
                return None;
            }
            let name = CStr::from_ptr(name).to_string_lossy().into_owned();
            ffi::lua_xmove(call.thread, state, 1);
            Some(name)
        }
    }

    fn locals_of(self, call: Call) -> Vec<Local> {
        let mut locals: Vec<Local> = Vec::new();
        let top = self.top();
        for name in (1..).map_while(|number| self.push_local(call, number)) {
            // A later local hides one of the same name.
            locals.retain(|earlier| earlier.name != name);
            locals.extend(self.describe_top().map(|value| Local { name, value }));
            self.truncate(top);
        }
        locals
    }

    /// The describer may fail, as when the stack or the time has run out. The first error must outlast that.
    fn describe_top(self) -> Option<String> {
        (self.get_field(Self::HIDDEN, DESCRIBER) == LuaType::Function).then_some(())?;
        self.push_copy(-2);
        // SAFETY: the function and its argument are on top.
        let status = unsafe { ffi::lua_pcall(self.state, 1, 1, 0) };
        self.text(-1).filter(|_| status == ffi::LUA_OK)
    }
}
