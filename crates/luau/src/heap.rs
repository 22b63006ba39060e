//! Reads tables where they lie in memory, several times faster than through the stack.

use std::marker::PhantomData;
use std::ops::Range;

use glam::Vec3;
use mlua_sys as ffi;

use super::layout::{RawString, RawTable, RawValue};
use super::refs::Key;
use super::stack::{Lua, LuaType};

/// A view of the heap. While there is one, nothing is collected, so what it gives stays valid.
pub struct Heap<'a> {
    lua: Lua<'a>,
}

/// A value that is not nil.
#[derive(Clone, Copy)]
pub enum HeapValue<'h> {
    Boolean(bool),
    Number(f64),
    Vector(Vec3),
    String(&'h [u8]),
    Table(HeapTable<'h>),
    Handle(u64),
    /// These two have the value's address.
    Function(usize),
    Other(usize),
}

/// A table is a row of slots, each empty or with an entry: first its array part, then its hash part.
#[derive(Clone, Copy)]
pub struct HeapTable<'h> {
    raw: *mut RawTable,
    heap: PhantomData<&'h ()>,
}

impl<'a> Lua<'a> {
    #[inline]
    pub fn heap(self) -> Heap<'a> {
        let views = &self.shared().heap_views;
        views.set(views.get() + 1);
        Heap { lua: self }
    }
}

impl Drop for Heap<'_> {
    #[inline]
    fn drop(&mut self) {
        let views = &self.lua.shared().heap_views;
        views.set(views.get() - 1);
    }
}

impl Heap<'_> {
    /// The value at an index of the stack.
    #[inline]
    pub fn value(&self, index: i32) -> Option<HeapValue<'_>> {
        // SAFETY: what is on the stack is live, and this view keeps it so.
        unsafe { self.lua.raw(index).decode() }
    }

    #[inline]
    pub fn table(&self, index: i32) -> Option<HeapTable<'_>> {
        (self.lua.kind(index) == LuaType::Table).then(|| HeapTable {
            raw: self.lua.identity(index) as *mut RawTable,
            heap: PhantomData,
        })
    }

    /// The bytes from the state's start to a table, which no other table of the state has.
    #[inline]
    pub(super) fn offset_of(&self, table: HeapTable) -> usize {
        self.lua.shared().arena.borrow().offset(table.address())
    }

    /// A kept value, if it is a table. Luau keeps a list with no gaps wholly in its array part.
    #[inline]
    pub fn kept_table(&self, key: Key) -> Option<HeapTable<'_>> {
        let shared = self.lua.shared();
        let registry = HeapTable {
            raw: shared.registry.get() as *mut RawTable,
            heap: PhantomData,
        };
        shared.refs.holds(key).then_some(())?;
        registry.item(key.registry_index() as usize)?.table()
    }

    /// Makes loops over the table, and `next`, go in the order of its keys from now on.
    #[inline]
    pub fn sort_loops_over(&self, table: HeapTable) {
        if !table.has_sorted_loops() && table.address() != self.lua.identity(Lua::GLOBALS) {
            // SAFETY: the table is live, and the byte means nothing to Luau outside the globals.
            unsafe { (*table.raw).is_sorted = 1 };
            self.lua.shared().has_changed.set(true);
        }
    }
}

impl<'h> HeapValue<'h> {
    #[inline]
    pub fn table(self) -> Option<HeapTable<'h>> {
        match self {
            Self::Table(table) => Some(table),
            _ => None,
        }
    }
}

impl RawValue {
    /// # Safety
    /// If it refers to an object, that object is live for `'h`.
    #[inline(always)]
    unsafe fn decode<'h>(self) -> Option<HeapValue<'h>> {
        let payload = self.payload;
        // SAFETY: the tag says which part of the payload is set. A string's bytes follow its header,
        // and never change.
        Some(unsafe {
            match self.tag() {
                ffi::LUA_TNIL => return None,
                ffi::LUA_TBOOLEAN => HeapValue::Boolean(payload.boolean != 0),
                ffi::LUA_TNUMBER => HeapValue::Number(payload.number),
                ffi::LUA_TVECTOR => HeapValue::Vector(payload.vector.into()),
                ffi::LUA_TLIGHTUSERDATA => HeapValue::Handle(payload.handle()),
                ffi::LUA_TSTRING => {
                    let string = payload.address as *const RawString;
                    let length = (*string).length as usize;
                    HeapValue::String(std::slice::from_raw_parts(string.add(1).cast(), length))
                }
                ffi::LUA_TTABLE => HeapValue::Table(HeapTable {
                    raw: payload.address as *mut RawTable,
                    heap: PhantomData,
                }),
                ffi::LUA_TFUNCTION => HeapValue::Function(payload.address),
                _ => HeapValue::Other(payload.address),
            }
        })
    }
}

impl<'h> HeapTable<'h> {
    /// It is read afresh for each use, since a write to the table may move its parts.
    #[inline]
    fn header(self) -> RawTable {
        // SAFETY: the table is live for 'h.
        unsafe { *self.raw }
    }

    /// The same as `Lua::identity`.
    #[inline]
    pub fn address(self) -> usize {
        self.raw.addr()
    }

    #[inline]
    pub fn has_sorted_loops(self) -> bool {
        self.header().is_sorted != 0
    }

    /// The value at a position in the array part, counted from 1.
    #[inline(always)]
    fn item(self, position: usize) -> Option<HeapValue<'h>> {
        if !(1..=self.hash_slots().start).contains(&position) {
            return None;
        }
        Some(self.entry(position - 1)?.1)
    }

    /// The value under a name. This looks through the whole hash part, so it is for small tables.
    #[inline(always)]
    pub fn field(self, name: &str) -> Option<HeapValue<'h>> {
        self.hash_slots().find_map(|slot| match self.entry(slot)? {
            (HeapValue::String(key), value) if key == name.as_bytes() => Some(value),
            _ => None,
        })
    }

    #[inline]
    pub fn slots(self) -> usize {
        self.hash_slots().end
    }

    #[inline]
    pub(super) fn hash_slots(self) -> Range<usize> {
        let header = self.header();
        let start = header.array_length as usize;
        start..start + (1 << header.log_nodes)
    }

    /// The key and the value in a slot.
    #[inline(always)]
    pub fn entry(self, slot: usize) -> Option<(HeapValue<'h>, HeapValue<'h>)> {
        let header = self.header();
        let hash_slots = self.hash_slots();
        // SAFETY: each part is read within its length. What a live table holds is live, but for the
        // key of a nil value, which is not decoded.
        unsafe {
            if slot < hash_slots.start {
                let value = (*header.array.add(slot)).decode()?;
                Some((HeapValue::Number((slot + 1) as f64), value))
            } else if slot < hash_slots.end {
                let node = *header.nodes.add(slot - hash_slots.start);
                let value = node.value.decode()?;
                Some((node.key.decode()?, value))
            } else {
                None
            }
        }
    }

    pub fn entries(self) -> impl Iterator<Item = (HeapValue<'h>, HeapValue<'h>)> {
        (0..self.slots()).filter_map(move |slot| self.entry(slot))
    }
}
