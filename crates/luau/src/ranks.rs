//! An order of keys that depends on what they are, and not on where they lie in memory.

use super::heap::{Heap, HeapTable, HeapValue};
use super::stack::Lua;

/// A table with more entries than this is too costly to tell from others by its contents.
const MOST_ENTRIES: usize = 64;
/// Strings are told apart by their length and by this much of each end.
const STRING_END: usize = 16;
/// How many levels of tables are looked into, for keys that are alike at the first.
const TIE_DEPTH: u32 = 3;

/// Numbers come first and in their order, so a list goes from 1 as it always does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank<'h> {
    Number(i64),
    String(&'h [u8]),
    Boolean(bool),
    Vector([i64; 3]),
    /// The low half counts first. A host that keeps a serial number there gets the order of making.
    Handle(u64),
    Object {
        contents: u64,
        address: usize,
    },
}

/// An integer that sorts as the number does. The two zeros are one key.
fn sortable(number: f64) -> i64 {
    let bits = (number + 0.0).to_bits().cast_signed();
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl<'h> Rank<'h> {
    /// Ranks an object by its address alone.
    pub fn of(key: HeapValue<'h>) -> Self {
        let object = |address| Self::Object {
            contents: 0,
            address,
        };
        match key {
            HeapValue::Number(number) => Self::Number(sortable(number)),
            HeapValue::String(bytes) => Self::String(bytes),
            HeapValue::Boolean(value) => Self::Boolean(value),
            HeapValue::Vector(v) => Self::Vector([v.x, v.y, v.z].map(|part| sortable(part.into()))),
            HeapValue::Handle(bits) => Self::Handle(bits.rotate_left(32)),
            HeapValue::Table(table) => object(table.address()),
            HeapValue::Function(address) | HeapValue::Other(address) => object(address),
        }
    }

    fn is_object(self) -> bool {
        matches!(self, Self::Object { .. })
    }

    /// Whether Luau would place the key by bits that another history could have made different.
    pub fn is_by_chance(self) -> bool {
        matches!(self, Self::Object { .. } | Self::Handle(_))
    }

    fn contents(self) -> Option<u64> {
        match self {
            Self::Object { contents, .. } => Some(contents),
            _ => None,
        }
    }

    fn set_contents(&mut self, digest: u64) {
        if let Self::Object { contents, .. } = self {
            *contents = digest;
        }
    }
}

/// It is written out because the order of loops, and so stored recordings, depend on every value.
fn mix(digest: u64, bits: u64) -> u64 {
    let product = (digest.rotate_left(23) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 29)
}

/// Sums up a value, and `depth` levels of the tables in it.
fn digest(value: HeapValue, depth: u32) -> u64 {
    match value {
        HeapValue::Boolean(value) => mix(1, value.into()),
        HeapValue::Number(number) => mix(2, number.to_bits()),
        HeapValue::Vector(v) => [v.x, v.y, v.z]
            .map(|part| part.to_bits().into())
            .into_iter()
            .fold(3, mix),
        HeapValue::Handle(bits) => mix(4, bits),
        HeapValue::String(bytes) => {
            let tail = bytes.iter().skip(STRING_END).rev().take(STRING_END);
            let ends = bytes.iter().take(STRING_END).chain(tail);
            ends.fold(mix(5, bytes.len() as u64), |digest, &byte| {
                mix(digest, byte.into())
            })
        }
        HeapValue::Table(table) if depth > 0 => table_digest(table, depth),
        HeapValue::Table(_) => 6,
        HeapValue::Function(_) | HeapValue::Other(_) => 7,
    }
}

/// The entries are added up, so their order in the table does not count.
fn table_digest(table: HeapTable, depth: u32) -> u64 {
    if table.entries().nth(MOST_ENTRIES).is_some() {
        return 8;
    }
    let entry = |(key, value)| mix(digest(key, 0), digest(value, depth - 1));
    table.entries().map(entry).fold(9, u64::wrapping_add)
}

impl Lua<'_> {
    /// Sums up more of an entry whose key is like another: its value, and a function's line and upvalues.
    fn tie_digest(self, heap: &Heap, table: i32, slot: usize) -> u64 {
        let top = self.top();
        let at = |index, depth| heap.value(index).map_or(0, |value| digest(value, depth));
        self.push_entry(table, slot);
        let mut sum = mix(at(top + 1, TIE_DEPTH), at(top + 2, 1));
        self.pop(1);
        if let Some(place) = self.definition_on_top() {
            sum = mix(sum, place.line.into());
            for upvalue in (1..).take_while(|&upvalue| self.push_upvalue(top + 1, upvalue)) {
                sum = mix(sum, mix(at(-1, 1), upvalue.cast_unsigned().into()));
                self.pop(1);
            }
        }
        self.truncate(top);
        sum
    }

    /// The slots of the table at an index that hold entries, with their keys' ranks, in that order.
    /// With `by_contents`, objects go by what they hold, and by their addresses only if that is the same.
    pub(super) fn ranked_slots<'h>(
        self,
        heap: &'h Heap,
        index: i32,
        by_contents: bool,
    ) -> Vec<(Rank<'h>, usize)> {
        let Some(table) = heap.table(index) else {
            return Vec::new();
        };
        let ranked = (0..table.slots()).filter_map(|slot| {
            let (key, _) = table.entry(slot)?;
            let mut rank = Rank::of(key);
            if by_contents && rank.is_object() {
                self.check_budget();
                rank.set_contents(digest(key, 1));
            }
            Some((rank, slot))
        });
        let mut slots: Vec<_> = ranked.collect();
        slots.sort_unstable();
        let are_alike =
            |a: Rank, b: Rank| by_contents && a.is_object() && a.contents() == b.contents();
        for alike in slots.chunk_by_mut(|a, b| are_alike(a.0, b.0)) {
            if alike.len() > 1 {
                for (rank, slot) in &mut *alike {
                    self.check_budget();
                    rank.set_contents(self.tie_digest(heap, index, *slot));
                }
                alike.sort_unstable();
            }
        }
        slots
    }
}
