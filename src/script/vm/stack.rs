//! The Lua stack, with the checks that the C API leaves to its caller.
//!
//! A [`Lua`] exists only inside a protected call. Luau's errors are C++ exceptions, which unwind Rust
//! frames and run their destructors, so any method may raise one. Tables are always accessed raw:
//! no code of the mod's runs but through [`Lua::call`] and [`Lua::try_call`].

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_int, c_void};
use std::marker::PhantomData;
use std::rc::Rc;

use bevy::math::Vec3;
use mlua::ffi;

use super::{Core, Key, Lease, Ref};
use crate::script::{Context, errors};

/// A function that scripts can call. It returns how many results it pushed, or the cause of an error.
pub(in crate::script) type Native = fn(Lua) -> Result<c_int, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Kind {
    Nil,
    Boolean,
    Number,
    Vector,
    String,
    Table,
    Function,
    Handle,
    Other,
}

#[derive(Clone, Copy)]
pub(in crate::script) struct Lua<'a> {
    pub(super) state: *mut ffi::lua_State,
    core: PhantomData<&'a Core>,
}

// Handles are pointer-sized, and hold 64 bits.
const _: () = assert!(size_of::<usize>() == 8);

// SAFETY, for every block below: `state` is live for 'a; `room` is made before each push; and an index
// that is used as a table has been checked to be one. Luau reads an index above the top as nil.
impl<'a> Lua<'a> {
    /// # Safety
    /// `state` is a thread of a [`super::Vm`], and is inside a protected call for 'a.
    pub(super) unsafe fn new(state: *mut ffi::lua_State) -> Self {
        Self {
            state,
            core: PhantomData,
        }
    }

    #[inline]
    pub(super) fn core(self) -> &'a Core {
        unsafe { &*(*ffi::lua_callbacks(self.state)).userdata.cast::<Core>() }
    }

    pub fn context(self) -> &'a Context {
        &self.core().context
    }

    #[inline]
    fn room(self) -> *mut ffi::lua_State {
        unsafe { ffi::lua_rawcheckstack(self.state, 3) };
        self.state
    }

    fn table(self, index: c_int) -> c_int {
        if self.kind(index) != Kind::Table {
            self.raise("a table that the host needs has been replaced".into());
        }
        index
    }

    pub fn top(self) -> c_int {
        unsafe { ffi::lua_gettop(self.state) }
    }

    /// Drops what is above `top`.
    pub fn truncate(self, top: c_int) {
        unsafe { ffi::lua_settop(self.state, top.clamp(0, self.top())) }
    }

    #[inline]
    pub fn pop(self, count: c_int) {
        unsafe { ffi::lua_pop(self.state, count) }
    }

    pub fn kind(self, index: c_int) -> Kind {
        match unsafe { ffi::lua_type(self.state, index) } {
            ffi::LUA_TNONE | ffi::LUA_TNIL => Kind::Nil,
            ffi::LUA_TBOOLEAN => Kind::Boolean,
            ffi::LUA_TNUMBER => Kind::Number,
            ffi::LUA_TVECTOR => Kind::Vector,
            ffi::LUA_TSTRING => Kind::String,
            ffi::LUA_TTABLE => Kind::Table,
            ffi::LUA_TFUNCTION => Kind::Function,
            ffi::LUA_TLIGHTUSERDATA => Kind::Handle,
            _ => Kind::Other,
        }
    }

    pub fn truthy(self, index: c_int) -> bool {
        unsafe { ffi::lua_toboolean(self.state, index) != 0 }
    }

    pub fn number(self, index: c_int) -> Option<f64> {
        (self.kind(index) == Kind::Number).then(|| unsafe { ffi::lua_tonumber(self.state, index) })
    }

    #[inline]
    pub fn vector(self, index: c_int) -> Option<Vec3> {
        unsafe {
            ffi::lua_tovector(self.state, index)
                .cast::<[f32; 3]>()
                .as_ref()
        }
        .map(|&components| components.into())
    }

    /// A string's bytes. They must not be kept after it has left the stack.
    pub fn bytes(self, index: c_int) -> Option<&'a [u8]> {
        (self.kind(index) == Kind::String).then(|| self.string_argument(index))
    }

    pub fn text(self, index: c_int) -> Option<Cow<'a, str>> {
        self.bytes(index).map(String::from_utf8_lossy)
    }

    /// An argument read as the standard library reads a string or a number, with its errors.
    pub fn string_argument(self, index: c_int) -> &'a [u8] {
        let mut length = 0;
        unsafe {
            std::slice::from_raw_parts(
                ffi::luaL_checklstring(self.state, index, &raw mut length).cast(),
                length,
            )
        }
    }

    pub fn number_argument(self, index: c_int) -> f64 {
        unsafe { ffi::luaL_checknumber(self.state, index) }
    }

    pub fn handle(self, index: c_int) -> Option<u64> {
        (self.kind(index) == Kind::Handle)
            .then(|| unsafe { ffi::lua_tolightuserdata(self.state, index) } as u64)
    }

    /// Tells tables apart.
    pub fn identity(self, index: c_int) -> usize {
        unsafe { ffi::lua_topointer(self.state, index) as usize }
    }

    pub fn is_frozen(self, table: c_int) -> bool {
        unsafe { ffi::lua_getreadonly(self.state, self.table(table)) != 0 }
    }

    pub fn freeze(self, table: c_int) {
        unsafe { ffi::lua_setreadonly(self.state, self.table(table), 1) }
    }

    pub fn push_nil(self) {
        unsafe { ffi::lua_pushnil(self.room()) }
    }

    pub fn push_boolean(self, value: bool) {
        unsafe { ffi::lua_pushboolean(self.room(), value.into()) }
    }

    pub fn push_number(self, value: f64) {
        unsafe { ffi::lua_pushnumber(self.room(), value) }
    }

    pub fn push_vector(self, value: Vec3) {
        unsafe { ffi::lua_pushvector(self.room(), value.x, value.y, value.z) }
    }

    pub fn push_bytes(self, value: impl AsRef<[u8]>) {
        unsafe {
            ffi::lua_pushlstring_(
                self.room(),
                value.as_ref().as_ptr().cast(),
                value.as_ref().len(),
            )
        }
    }

    pub fn push_handle(self, bits: u64) {
        unsafe { ffi::lua_pushlightuserdatatagged(self.room(), bits as *mut c_void, 0) }
    }

    pub fn push_copy(self, index: c_int) {
        unsafe { ffi::lua_pushvalue(self.room(), index) }
    }

    pub fn push_key(self, key: Key) {
        unsafe { ffi::lua_rawgeti_(self.room(), ffi::LUA_REGISTRYINDEX, key.0) };
    }

    /// Pushes a new table, and gives its index.
    pub fn push_table(self) -> c_int {
        unsafe { ffi::lua_newtable(self.room()) };
        self.top()
    }

    /// Pushes what `tostring` gives. This may run the mod's code.
    pub fn push_as_string(self, index: c_int) -> &'a [u8] {
        unsafe { ffi::luaL_tolstring_(self.room(), index, std::ptr::null_mut()) };
        self.bytes(-1).unwrap_or_default()
    }

    /// With `wraps`, the function on top is replaced, and [`Lua::call_wrapped`] reaches it.
    pub fn push_native(self, name: &'static CStr, native: Native, wraps: bool) {
        self.push_handle(native as usize as u64);
        unsafe {
            if wraps {
                ffi::lua_insert(self.state, -2);
            }
            ffi::lua_pushcclosurek(
                self.room(),
                run_native,
                name.as_ptr(),
                1 + c_int::from(wraps),
                None,
            );
        }
    }

    /// Lets the library function that the running one wraps take its arguments, as if it had been called.
    pub(super) fn call_wrapped(self) -> Result<c_int, String> {
        Ok(unsafe {
            ffi::lua_tocfunction(self.state, ffi::lua_upvalueindex(2))
                .map_or(0, |wrapped| wrapped(self.state))
        })
    }

    /// Pushes the function that the running one wraps.
    pub(super) fn push_wrapped(self) {
        self.push_copy(ffi::lua_upvalueindex(2));
    }

    pub fn keep(self, index: c_int) -> Ref {
        let (index, core) = (unsafe { ffi::lua_ref(self.state, index) }, self.core());
        Ref {
            index,
            module: core.context.module,
            lease: Rc::new(Lease {
                index,
                released: core.released.clone(),
            }),
        }
    }

    pub const ALL_RESULTS: c_int = ffi::LUA_MULTRET;
    pub const GLOBALS: c_int = ffi::LUA_GLOBALSINDEX;
    /// A table that only the host sees. Its number keys belong to [`Ref`].
    pub const HIDDEN: c_int = ffi::LUA_REGISTRYINDEX;

    /// Replaces the key on top with its value. A table's index must not be relative to the top.
    pub fn get(self, table: c_int) -> Kind {
        unsafe { ffi::lua_rawget(self.state, self.table(table)) };
        self.kind(-1)
    }

    pub fn get_field(self, table: c_int, key: &str) -> Kind {
        self.push_bytes(key);
        self.get(table)
    }

    pub fn get_item(self, table: c_int, position: usize) -> Kind {
        unsafe { ffi::lua_rawgeti_(self.room(), self.table(table), position as c_int) };
        self.kind(-1)
    }

    /// Pops a value and the key under it into a table.
    pub fn set(self, table: c_int) {
        unsafe { ffi::lua_rawset(self.state, self.table(table)) }
    }

    pub fn set_field(self, table: c_int, key: &str) {
        self.push_bytes(key);
        unsafe { ffi::lua_insert(self.state, -2) };
        self.set(table);
    }

    pub fn set_item(self, table: c_int, position: usize) {
        unsafe { ffi::lua_rawseti_(self.state, self.table(table), position as c_int) }
    }

    /// Pops the top value into another place on the stack.
    pub fn replace(self, index: c_int) {
        assert!((1..self.top()).contains(&index));
        unsafe { ffi::lua_replace(self.state, index) }
    }

    /// Pops a table, and makes it the metatable of all handles.
    pub fn set_handle_metatable(self) {
        let metatable = self.table(self.top());
        self.push_handle(0);
        self.push_copy(metatable);
        unsafe { ffi::lua_setmetatable(self.state, -2) };
        self.pop(2);
    }

    pub fn length(self, table: c_int) -> usize {
        unsafe { ffi::lua_objlen(self.state, self.table(table)) }
    }

    /// Visits a table's entries with the indices of the key and the value, until a visit fails.
    pub fn each<E>(
        self,
        table: c_int,
        mut visit: impl FnMut(c_int, c_int) -> Result<(), E>,
    ) -> Result<(), E> {
        let (table, top, mut cursor) = (self.table(table), self.top(), 0);
        loop {
            cursor = unsafe { ffi::lua_rawiter(self.room(), table, cursor) };
            if cursor < 0 {
                return Ok(());
            }
            let visited = visit(top + 1, top + 2);
            unsafe { ffi::lua_settop(self.state, top) };
            visited?;
        }
    }

    /// `a < b`. This may run the mod's code.
    pub(super) fn less_than(self, a: c_int, b: c_int) -> bool {
        unsafe { ffi::lua_lessthan(self.state, a, b) != 0 }
    }

    pub(super) fn collect_garbage(self) {
        unsafe { ffi::lua_gc(self.state, ffi::LUA_GCCOLLECT, 0) };
    }

    /// Calls the function under the arguments, and lets an error pass.
    pub fn call(self, arguments: c_int, results: c_int) {
        assert!(arguments < self.top() && results <= 3);
        unsafe { ffi::lua_call(self.room(), arguments, results) }
    }

    /// Lets a native function use [`Lua::try_call`], which wants the error handler at index 1.
    pub fn with_error_handler(self, job: impl FnOnce()) {
        unsafe {
            ffi::lua_pushcfunction(self.room(), describe_error);
            ffi::lua_insert(self.state, 1);
            job();
            ffi::lua_remove(self.state, 1);
        }
    }

    /// The same as [`Lua::call`], from a job of [`super::Vm::enter`], with an error caught and given a place.
    #[inline]
    pub fn try_call(self, arguments: c_int, results: c_int) -> Result<(), String> {
        if unsafe { ffi::lua_pcall(self.room(), arguments, results, 1) } == ffi::LUA_OK {
            return Ok(());
        }
        let text = self.error_text();
        self.pop(1);
        Err(text)
    }

    /// Pushes a function, a number and a handle: a call of a pose function, which is the hottest path there is.
    #[inline]
    pub fn push_pose_call(self, function: Key, time: f64, handle: u64) {
        unsafe {
            ffi::lua_rawgeti_(self.room(), ffi::LUA_REGISTRYINDEX, function.0);
            ffi::lua_pushnumber(self.state, time);
            ffi::lua_pushlightuserdatatagged(self.state, handle as *mut c_void, 0);
        }
    }

    pub(super) fn error_text(self) -> String {
        self.bytes(-1)
            .map_or_else(|| "an error with no message".into(), errors::clipped)
    }

    pub fn raise(self, message: String) -> ! {
        self.push_bytes(message);
        unsafe { ffi::lua_error(self.state) }
    }

    /// Pushes the function of a chunk that [`super::source::compile`] made.
    pub(super) fn load(self, file: &str, bytecode: &[u8]) -> Result<(), String> {
        let name = CString::new(format!("={file}")).map_err(|_| "a file's name holds a NUL")?;
        // In a "safe" environment Luau would resolve chains such as `player.position` once, at load.
        // Marked safe only afterwards, it looks them up every time and still inlines its built-ins.
        let status = unsafe {
            ffi::lua_setsafeenv(self.state, Self::GLOBALS, 0);
            let status = ffi::luau_load(
                self.room(),
                name.as_ptr(),
                bytecode.as_ptr().cast(),
                bytecode.len(),
                0,
            );
            ffi::lua_setsafeenv(self.state, Self::GLOBALS, self.core().fast.get().into());
            status
        };
        if status == 0 {
            Ok(())
        } else {
            Err(self.error_text())
        }
    }
}

unsafe extern "C-unwind" fn run_native(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `push_native` made this closure, with a `Native` as its first upvalue.
    let (lua, native) = unsafe {
        let pointer = ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1));
        (
            Lua::new(state),
            std::mem::transmute::<*mut c_void, Native>(pointer),
        )
    };
    lua.check_budget();
    native(lua).unwrap_or_else(|cause| lua.raise(lua.placed(&cause)))
}

pub(super) unsafe extern "C-unwind" fn describe_error(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: an error handler runs inside the protected call that it serves.
    let lua = unsafe { Lua::new(state) };
    lua.push_bytes(errors::describe(lua));
    1
}
