//! Reads tables where they lie in memory, several times faster than through the stack.

use std::marker::PhantomData;
use std::ops::Range;

use glam::Vec3;
use mlua_sys as ffi;

use super::layout::{RawString, RawTable, RawValue};
use super::refs::Key;
use super::stack::{Lua, LuaType};
use super::writes::{PageSet, Seal};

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

    /// Puts a number in place of the one under a name. Says whether there was one, in a table that can be changed.
    #[inline]
    pub fn replace_number(&self, table: HeapTable, name: &str, number: f64) -> bool {
        let Some((slot, HeapValue::Number(_))) = table.find(name).filter(|_| !table.is_frozen())
        else {
            return false;
        };
        let node = table.header().nodes.cast_mut();
        // SAFETY: the slot is in the hash part of a live table. The collector need not hear of a number.
        unsafe {
            (*node.add(slot - table.hash_slots().start))
                .value
                .payload
                .number = number
        };
        true
    }

    /// Makes loops over the table, and `next`, go in the order of its keys from now on.
    #[inline]
    pub fn sort_loops_over(&self, table: HeapTable) {
        if !table.has_sorted_loops() && table.address() != self.lua.identity(Lua::GLOBALS) {
            // SAFETY: the table is live, and the byte means nothing to Luau outside the globals.
            unsafe { (*table.raw).is_sorted = 1 };
        }
    }

    /// Makes [`Self::seal`] work from the next job on, where the system allows.
    pub fn watch_writes(&self) {
        self.lua.shared().wants_write_watch.set(true);
    }

    #[inline]
    pub fn watches_writes(&self) -> bool {
        self.lua.shared().writes.get().is_some()
    }

    /// Adds the pages of some memory, such as a table's header or its slots.
    pub fn add_pages(&self, memory: &[Range<usize>], pages: &mut PageSet) {
        if let Some(writes) = self.lua.shared().writes.get() {
            for range in memory {
                writes.add_pages(range.clone(), pages);
            }
        }
    }

    /// Notes that the pages have just been read. No table may be changed between that reading and
    /// the next [`Self::protect_sealed`].
    pub fn seal(&self, pages: PageSet) -> Option<Seal> {
        Some(self.lua.shared().writes.get()?.seal(pages))
    }

    /// Starts to watch the pages that have been sealed.
    pub fn protect_sealed(&self) {
        if let Some(writes) = self.lua.shared().writes.get() {
            writes.end_round();
        }
    }

    /// If so, nothing on the seal's pages has changed since it was made. If not, something may have.
    pub fn is_unbroken(&self, seal: &Seal) -> bool {
        let writes = self.lua.shared().writes.get();
        writes.is_some_and(|writes| writes.is_unbroken(seal))
    }
}

impl<'h> HeapValue<'h> {
    #[inline]
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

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
                ffi::LUA_TLIGHTUSERDATA => HeapValue::Handle(payload.address as u64),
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

    #[inline]
    pub fn is_frozen(self) -> bool {
        self.header().is_frozen != 0
    }

    #[inline]
    pub fn has_metatable(self) -> bool {
        self.header().metatable != 0
    }

    /// The value at a position in the array part, counted from 1.
    #[inline(always)]
    pub fn item(self, position: usize) -> Option<HeapValue<'h>> {
        if !(1..=self.hash_slots().start).contains(&position) {
            return None;
        }
        Some(self.entry(position - 1)?.1)
    }

    /// The value under a name. This looks through the whole hash part, so it is for small tables.
    #[inline(always)]
    pub fn field(self, name: &str) -> Option<HeapValue<'h>> {
        self.find(name).map(|(_, value)| value)
    }

    #[inline(always)]
    fn find(self, name: &str) -> Option<(usize, HeapValue<'h>)> {
        for slot in self.hash_slots() {
            if let Some((HeapValue::String(key), value)) = self.entry(slot)
                && key == name.as_bytes()
            {
                return Some((slot, value));
            }
        }
        None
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

    /// The memory that says where the table's slots are.
    pub fn header_memory(self) -> Range<usize> {
        self.address()..self.address() + size_of::<RawTable>()
    }

    /// The memory of some slots, in the array part and in the hash part.
    pub fn slot_memory(self, slots: Range<usize>) -> [Range<usize>; 2] {
        let header = self.header();
        let hash_slots = self.hash_slots();
        let item = |slot: usize| header.array.wrapping_add(slot.min(hash_slots.start)).addr();
        let node = |slot: usize| {
            let index = slot.clamp(hash_slots.start, hash_slots.end) - hash_slots.start;
            header.nodes.wrapping_add(index).addr()
        };
        [
            item(slots.start)..item(slots.end),
            node(slots.start)..node(slots.end),
        ]
    }
}
