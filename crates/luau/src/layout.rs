//! Luau's own structures, as its lobject.h and lstate.h lay them out.
//!
//! Reading them directly is several times faster than a call into Luau for each value. A test compares
//! what they show with what the API gives, and fails if an upgrade moves anything.

use std::ffi::c_void;

use mlua_sys as ffi;

/// A pointer of 32 bits holds only the low half of a handle.
const IS_NARROW: bool = usize::BITS == 32;

/// Only the part that the tag calls for is initialised.
#[repr(C, packed(4))]
#[derive(Clone, Copy)]
pub(super) union Payload {
    pub boolean: i32,
    pub number: f64,
    pub vector: [f32; 3],
    pub address: usize,
    /// The last word is what Luau calls a light userdata's tag.
    words: [u32; 3],
}

impl Payload {
    /// # Safety
    /// It is a light userdata's.
    #[inline]
    pub unsafe fn handle(self) -> u64 {
        // SAFETY: the caller has promised it.
        let (address, tag) = unsafe { (self.address, self.words[2]) };
        address as u64 | if IS_NARROW { u64::from(tag) << 32 } else { 0 }
    }
}

/// A handle as the pointer and the tag of a light userdata.
#[inline]
pub(super) fn split_handle(bits: u64) -> (*mut c_void, i32) {
    let tag = if IS_NARROW { (bits >> 32) as i32 } else { 0 };
    (bits as *mut c_void, tag)
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct RawValue {
    pub payload: Payload,
    tag: i32,
}

impl RawValue {
    pub const NIL: Self = Self {
        payload: Payload { address: 0 },
        tag: ffi::LUA_TNIL,
    };

    /// A key keeps its tag in the lowest four bits, and a link to another node above them.
    #[inline]
    pub fn tag(self) -> i32 {
        self.tag & 15
    }

    pub fn table(address: usize) -> Self {
        Self {
            payload: Payload { address },
            tag: ffi::LUA_TTABLE,
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct RawNode {
    pub value: RawValue,
    pub key: RawValue,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct RawTable {
    _header: [u8; 5],
    /// Luau's `safeenv`, which it reads only in the table of globals.
    pub is_sorted: u8,
    pub log_nodes: u8,
    _node_mask: u8,
    pub array_length: u32,
    _last_free: i32,
    _metatable: usize,
    pub array: *const RawValue,
    pub nodes: *const RawNode,
}

/// The bytes follow it.
#[repr(C)]
pub(super) struct RawString {
    _header: [u32; 2],
    _next: usize,
    _hash: u32,
    pub length: u32,
}

/// The start of a `lua_State`. The running call's stack goes from `base` up to just before `top`.
#[repr(C)]
pub(super) struct RawThread {
    _header: u64,
    pub top: *const RawValue,
    pub base: *const RawValue,
    _global: usize,
    pub call: *const RawCall,
}

/// The start of a `CallInfo`.
#[repr(C)]
pub(super) struct RawCall {
    _base: usize,
    _function: usize,
    /// The end of the room that the call may push into.
    pub limit: *const RawValue,
}
