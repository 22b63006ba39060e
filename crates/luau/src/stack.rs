//! The Lua stack, with the checks that the C API leaves to its caller.
//!
//! A [`Lua`] exists only inside a protected call. Luau's errors are C++ exceptions, which unwind Rust
//! frames, so any method may raise one. In a browser that runs no destructors: the loan and the views of
//! the heap are seen to, and any other clean-up that matters goes in [`finally`](crate::finally).

use std::any::{Any, TypeId};
use std::cell::{Ref, RefMut};
use std::rc::Rc;

use glam::Vec3;
use mlua_sys as ffi;

use super::layout::{RawThread, RawValue, split_handle};
use super::refs::Key;
use super::shared::Shared;

/// No operation here pushes more than this many values at once.
const MOST_PUSHED: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LuaType {
    Nil,
    Boolean,
    Number,
    Vector,
    String,
    Table,
    Function,
    /// Sixty-four bits of the host's, which Luau calls light userdata.
    Handle,
    Other,
}

/// The stack of the running call. Index 1 is its bottom and -1 its top, and any index outside it is nil.
#[derive(Clone, Copy)]
pub struct Lua<'a> {
    pub(super) state: *mut ffi::lua_State,
    shared: &'a Shared,
}

impl<'a> Lua<'a> {
    pub const GLOBALS: i32 = ffi::LUA_GLOBALSINDEX;

    /// # Safety
    /// `state` is a thread of a `Vm`, and is inside a protected call for `'a`.
    #[inline]
    pub(super) unsafe fn new(state: *mut ffi::lua_State) -> Self {
        // SAFETY: the `Vm` has stored this pointer, and keeps its target for as long as the state.
        let shared = unsafe { &*(*ffi::lua_callbacks(state)).userdata.cast::<Shared>() };
        Self { state, shared }
    }

    #[inline]
    pub(super) fn shared(self) -> &'a Shared {
        self.shared
    }

    /// What the `Vm` was made with. Asking for another type is a mistake of the host's, and panics.
    #[inline]
    pub fn context<T: Any>(self) -> &'a T {
        assert!(
            self.shared.context_type == TypeId::of::<T>(),
            "the context is of another type"
        );
        // SAFETY: the type has been checked. `downcast_ref` would do that by a call, on a hot path.
        unsafe { &*Rc::as_ptr(&self.shared.context).cast::<T>() }
    }

    /// What [`Vm::enter_with`](crate::Vm::enter_with) has lent. It must be let go before any Lua code runs.
    ///
    /// # Panics
    /// If it is of another type, or is being changed.
    #[inline]
    pub fn lent<T: Any>(self) -> Ref<'a, T> {
        // SAFETY: the loan lasts for as long as the job does, and the cell counts its borrowers.
        Ref::map(self.shared.loan.borrow(), |loan| unsafe {
            &*loan.of::<T>()
        })
    }

    /// The same, unless it is being changed or the loan is over.
    pub fn try_lent<T: Any>(self) -> Option<Ref<'a, T>> {
        let loan = self.shared.loan.try_borrow();
        loan.is_ok_and(|loan| loan.0.is_some()).then(|| self.lent())
    }

    /// The same, to be changed.
    #[inline]
    pub fn lent_mut<T: Any>(self) -> RefMut<'a, T> {
        // SAFETY: as for `lent`.
        RefMut::map(self.shared.loan.borrow_mut(), |loan| unsafe {
            &mut *loan.of::<T>()
        })
    }

    /// The state, with space on its stack for [`MOST_PUSHED`] more values.
    #[inline]
    pub(super) fn room(self) -> *mut ffi::lua_State {
        let thread = self.state.cast::<RawThread>();
        // SAFETY: the state is live, is running a call, and may raise an error.
        unsafe {
            if (*thread).top.wrapping_add(MOST_PUSHED as usize) > (*(*thread).call).limit {
                ffi::lua_rawcheckstack(self.state, MOST_PUSHED);
            }
        }
        self.state
    }

    /// A copy of the value at an index.
    #[inline]
    pub(super) fn raw(self, index: i32) -> RawValue {
        if index == Self::GLOBALS {
            // SAFETY: the state is live, and always has globals.
            return RawValue::table(unsafe { ffi::lua_topointer(self.state, index) } as usize);
        }
        let top = self.top();
        let offset = if index < 0 { top + index } else { index - 1 };
        if !(0..top).contains(&offset) || index <= ffi::LUA_REGISTRYINDEX {
            return RawValue::NIL;
        }
        // SAFETY: the offset is within the stack.
        unsafe { *(*self.state.cast::<RawThread>()).base.add(offset as usize) }
    }

    /// Whether Luau may be given this index to read. Every call has `LUA_MINSTACK` slots, of which
    /// those above the top read as nil.
    #[inline]
    pub(super) fn is_readable(self, index: i32) -> bool {
        (1..=ffi::LUA_MINSTACK).contains(&index)
            || index == Self::GLOBALS
            || (index != 0
                && index > ffi::LUA_REGISTRYINDEX
                && index.unsigned_abs() <= self.top().unsigned_abs())
    }

    /// Raises an error unless the stack has `count` values.
    #[inline]
    pub(super) fn require(self, count: i32) {
        if !(0..=self.top()).contains(&count) {
            self.raise_text("the host has asked for more values than the Lua stack holds");
        }
    }

    #[cold]
    pub(super) fn raise_text(self, message: &str) -> ! {
        self.push_bytes(message);
        // SAFETY: the message is on top, and the call is protected.
        unsafe { ffi::lua_error(self.state) }
    }

    #[inline]
    pub fn top(self) -> i32 {
        let thread = self.state.cast::<RawThread>();
        // SAFETY: the state is live, and both pointers are into its stack.
        unsafe { (*thread).top.offset_from((*thread).base) as i32 }
    }

    /// Drops what is above `top`.
    #[inline]
    pub fn truncate(self, top: i32) {
        if top < self.top() {
            // SAFETY: the new top is within the stack. Luau's own `lua_settop` does no more to lower it.
            unsafe {
                let thread = self.state.cast::<RawThread>();
                (*thread).top = (*thread).base.add(top.max(0) as usize);
            }
        }
    }

    #[inline]
    pub fn pop(self, count: i32) {
        self.require(count);
        self.truncate(self.top() - count);
    }

    /// Pops the top value into a place below it.
    pub fn replace(self, index: i32) {
        if !(1..self.top()).contains(&index) {
            self.raise_text("the host has written outside the Lua stack");
        }
        // SAFETY: both places are on the stack.
        unsafe { ffi::lua_replace(self.state, index) }
    }

    /// Moves the top value down, so that `depth` values are above it.
    pub(super) fn sink(self, depth: i32) {
        self.require(depth + 1);
        // SAFETY: both places are on the stack.
        unsafe { ffi::lua_insert(self.state, self.top() - depth) }
    }

    #[inline]
    pub fn kind(self, index: i32) -> LuaType {
        LuaType::from_tag(self.raw(index).tag())
    }

    #[inline]
    pub fn truthy(self, index: i32) -> bool {
        let value = self.raw(index);
        match value.tag() {
            ffi::LUA_TNIL => false,
            // SAFETY: the tag says which part of the payload is set.
            ffi::LUA_TBOOLEAN => unsafe { value.payload.boolean != 0 },
            _ => true,
        }
    }

    #[inline]
    pub fn number(self, index: i32) -> Option<f64> {
        let value = self.raw(index);
        match value.tag() {
            // SAFETY: the tag says which part of the payload is set.
            ffi::LUA_TNUMBER => Some(unsafe { value.payload.number }),
            _ => None,
        }
    }

    #[inline]
    pub fn vector(self, index: i32) -> Option<Vec3> {
        let value = self.raw(index);
        match value.tag() {
            // SAFETY: the tag says which part of the payload is set.
            ffi::LUA_TVECTOR => Some(unsafe { value.payload.vector }.into()),
            _ => None,
        }
    }

    #[inline]
    pub fn handle(self, index: i32) -> Option<u64> {
        let value = self.raw(index);
        match value.tag() {
            // SAFETY: the tag says which part of the payload is set.
            ffi::LUA_TLIGHTUSERDATA => Some(unsafe { value.payload.handle() }),
            _ => None,
        }
    }

    /// An index that Luau may read as an argument, and name in its error.
    pub(super) fn argument(self, index: i32) -> i32 {
        if !self.is_readable(index) {
            self.raise_text(&format!("missing argument #{index}"));
        }
        index
    }

    /// An argument read as the standard library reads a number, with its errors.
    pub fn number_argument(self, index: i32) -> f64 {
        // SAFETY: the index is readable.
        unsafe { ffi::luaL_checknumber(self.state, self.argument(index)) }
    }

    /// `rawequal`.
    pub(super) fn are_same(self, a: i32, b: i32) -> bool {
        // SAFETY: both indices are readable.
        unsafe { ffi::lua_rawequal(self.state, self.argument(a), self.argument(b)) != 0 }
    }

    /// Tells apart the tables, functions and strings that are alive at one time.
    #[inline]
    pub fn identity(self, index: i32) -> usize {
        let value = self.raw(index);
        // SAFETY: the tags from a string's on are of objects, whose payload is an address.
        if value.tag() >= ffi::LUA_TSTRING {
            unsafe { value.payload.address }
        } else {
            0
        }
    }

    #[inline]
    pub fn push_nil(self) {
        // SAFETY: there is room.
        unsafe { ffi::lua_pushnil(self.room()) }
    }

    #[inline]
    pub fn push_boolean(self, value: bool) {
        // SAFETY: there is room.
        unsafe { ffi::lua_pushboolean(self.room(), value.into()) }
    }

    #[inline]
    pub fn push_number(self, value: f64) {
        // SAFETY: there is room.
        unsafe { ffi::lua_pushnumber(self.room(), value) }
    }

    #[inline]
    pub fn push_vector(self, value: Vec3) {
        // SAFETY: there is room.
        unsafe { ffi::lua_pushvector(self.room(), value.x, value.y, value.z) }
    }

    pub fn push_bytes(self, value: impl AsRef<[u8]>) {
        let bytes = value.as_ref();
        // SAFETY: there is room, and Luau copies the bytes.
        unsafe { ffi::lua_pushlstring_(self.room(), bytes.as_ptr().cast(), bytes.len()) }
    }

    #[inline]
    pub fn push_handle(self, bits: u64) {
        let (pointer, tag) = split_handle(bits);
        // SAFETY: there is room, and Luau never follows the pointer.
        unsafe { ffi::lua_pushlightuserdatatagged(self.room(), pointer, tag) }
    }

    #[inline]
    pub fn push_copy(self, index: i32) {
        if !self.is_readable(index) {
            return self.push_nil();
        }
        // SAFETY: there is room, and the index is readable.
        unsafe { ffi::lua_pushvalue(self.room(), index) }
    }

    /// Pushes a kept value, or nil if this state does not have it now.
    #[inline]
    pub fn push_key(self, key: Key) {
        if !self.shared().refs.holds(key) {
            return self.push_nil();
        }
        // SAFETY: there is room, and the registry is a table.
        unsafe { ffi::lua_rawgeti_(self.room(), ffi::LUA_REGISTRYINDEX, key.registry_index()) };
    }

    /// Pushes a function, a number and a handle, with one check for room. It is the hottest path there is.
    #[inline]
    pub fn push_pose_call(self, function: Key, time: f64, handle: u64) {
        self.push_key(function);
        let (pointer, tag) = split_handle(handle);
        // SAFETY: the first push made room for three.
        unsafe {
            ffi::lua_pushnumber(self.state, time);
            ffi::lua_pushlightuserdatatagged(self.state, pointer, tag);
        }
    }

    /// Keeps a value alive after it has left the stack.
    pub fn keep(self, index: i32) -> Key {
        self.release_dropped();
        let kept = self.shared().refs.reserve();
        self.push_copy(index);
        self.pop_into_registry(kept);
        kept
    }

    /// Lets a kept value go.
    pub fn let_go(self, key: Key) {
        if self.shared.refs.holds(key) {
            self.shared.refs.let_go(key);
        }
    }

    /// Empties the slots of the values that have been let go.
    #[inline]
    pub(super) fn release_dropped(self) {
        let refs = &self.shared().refs;
        if refs.has_dropped() {
            for key in refs.free_dropped() {
                // Unlike nil, this leaves no hole in the registry's array.
                self.push_boolean(false);
                self.pop_into_registry(key);
            }
        }
    }

    fn pop_into_registry(self, key: Key) {
        // SAFETY: both callers have just pushed a value, and the registry is a table.
        unsafe { ffi::lua_rawseti_(self.state, ffi::LUA_REGISTRYINDEX, key.registry_index()) }
    }
}

impl LuaType {
    #[inline]
    pub(super) fn from_tag(tag: i32) -> Self {
        match tag {
            ffi::LUA_TNONE | ffi::LUA_TNIL => Self::Nil,
            ffi::LUA_TBOOLEAN => Self::Boolean,
            ffi::LUA_TNUMBER => Self::Number,
            ffi::LUA_TVECTOR => Self::Vector,
            ffi::LUA_TSTRING => Self::String,
            ffi::LUA_TTABLE => Self::Table,
            ffi::LUA_TFUNCTION => Self::Function,
            ffi::LUA_TLIGHTUSERDATA => Self::Handle,
            _ => Self::Other,
        }
    }
}
