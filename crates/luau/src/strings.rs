//! Reading Lua strings, in a way that cannot outlive them.

use std::ops::Deref;

use mlua_sys as ffi;
use smallvec::SmallVec;

use super::heap::HeapValue;
use super::refs::{Key, Refs};
use super::stack::{Lua, LuaType};

/// Up to this length, copying a string is cheaper than keeping it alive.
const LONGEST_COPIED: usize = 1024;

/// A string's bytes. They stay valid after the string has left the stack.
pub struct Bytes<'a>(Storage<'a>);

enum Storage<'a> {
    Copied(SmallVec<[u8; 32]>),
    Kept { bytes: &'a [u8], _lease: Lease<'a> },
}

/// Lets a kept string go when it is dropped.
struct Lease<'a>(&'a Refs, Key);

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.0.let_go(self.1);
    }
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Copied(bytes) => bytes,
            Storage::Kept { bytes, .. } => bytes,
        }
    }
}

impl AsRef<[u8]> for Bytes<'_> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl Default for Bytes<'_> {
    fn default() -> Self {
        Self(Storage::Copied(SmallVec::new()))
    }
}

impl<'a> Lua<'a> {
    #[inline]
    pub fn bytes(self, index: i32) -> Option<Bytes<'a>> {
        (self.kind(index) == LuaType::String).then(|| self.string_argument(index))
    }

    pub fn text(self, index: i32) -> Option<String> {
        let bytes = self.bytes(index)?;
        let valid = str::from_utf8(&bytes).map(str::to_owned);
        Some(valid.unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// The length of a string, without the cost of its bytes.
    pub fn string_length(self, index: i32) -> Option<usize> {
        // SAFETY: a string is at the index.
        (self.kind(index) == LuaType::String).then(|| unsafe { ffi::lua_objlen(self.state, index) })
    }

    /// An argument read as the standard library reads a string or a number, with its errors.
    #[inline]
    pub fn string_argument(self, index: i32) -> Bytes<'a> {
        if let Some(HeapValue::String(bytes)) = self.heap().value(index)
            && bytes.len() <= LONGEST_COPIED
        {
            return Bytes(Storage::Copied(SmallVec::from_slice(bytes)));
        }
        self.long_or_converted_string(index)
    }

    fn long_or_converted_string(self, index: i32) -> Bytes<'a> {
        let mut length = 0;
        // SAFETY: Luau raises an error or gives the bytes of a string on the stack. Strings never move,
        // and this one is copied or kept before it can leave the stack.
        let bytes = unsafe {
            let start = ffi::luaL_checklstring(self.state, self.argument(index), &raw mut length);
            std::slice::from_raw_parts(start.cast(), length)
        };
        Bytes(if length <= LONGEST_COPIED {
            Storage::Copied(SmallVec::from_slice(bytes))
        } else {
            Storage::Kept {
                bytes,
                _lease: Lease(&self.shared().refs, self.keep(index)),
            }
        })
    }

    /// Pushes what `tostring` gives. This may run the mod's code.
    pub fn push_as_string(self, index: i32) -> Bytes<'a> {
        self.push_copy(index);
        let copy = self.top();
        // SAFETY: there is room, and the copy is on the stack.
        unsafe { ffi::luaL_tolstring_(self.room(), copy, std::ptr::null_mut()) };
        self.replace(copy);
        self.bytes(copy).unwrap_or_default()
    }
}
