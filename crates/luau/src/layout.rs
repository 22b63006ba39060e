//! Luau's own structures, as its lobject.h and lstate.h lay them out.
//!
//! Reading them directly is several times faster than a call into Luau for each value. A test compares
//! what they show with what the API gives, and fails if an upgrade moves anything.

use mlua_sys as ffi;

/// Only the part that the tag calls for is initialised.
#[repr(C, packed(4))]
#[derive(Clone, Copy)]
pub(super) union Payload {
    pub boolean: i32,
    pub number: f64,
    pub vector: [f32; 3],
    pub address: usize,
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
    _header: [u32; 5],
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
