//! A walk through nested tables, which gives each of them sorted loops.

use super::heap::{Heap, HeapTable, HeapValue};

/// No two tables start within this many bytes of each other.
const LEAST_TABLE: usize = 32;

/// What a walk has found.
#[derive(Clone, Copy, Default)]
pub struct Survey {
    /// How many slots it has looked at.
    pub slots: usize,
    /// How many entries are not plain data, close a cycle, or lie too deep.
    pub oddities: usize,
}

struct Walk<'h> {
    heap: &'h Heap<'h>,
    found: Survey,
    most_slots: usize,
    deepest: usize,
    /// A bit for each table that has been met.
    seen: Vec<u64>,
    /// The addresses of the tables that the walk is inside.
    path: Vec<usize>,
}

impl Heap<'_> {
    /// Sorts the loops over these tables and over all that they hold, as far as the two limits allow.
    pub fn sort_loops_within<'h>(
        &'h self,
        roots: impl IntoIterator<Item = HeapTable<'h>>,
        most_slots: usize,
        deepest: usize,
    ) -> Survey {
        let mut walk = Walk {
            heap: self,
            found: Survey::default(),
            most_slots,
            deepest,
            seen: Vec::new(),
            path: Vec::new(),
        };
        for root in roots {
            if walk.found.slots >= most_slots {
                break;
            }
            walk.table(root);
        }
        walk.found
    }
}

impl Walk<'_> {
    fn table(&mut self, table: HeapTable) {
        if self.path.len() >= self.deepest {
            self.found.oddities += 1;
            return;
        }
        if !self.is_new(table) {
            self.found.oddities += usize::from(self.path.contains(&table.address()));
            return;
        }
        self.heap.sort_loops_over(table);
        let slots = table.slots().min(self.most_slots - self.found.slots);
        self.found.slots += slots;
        self.path.push(table.address());
        for (key, value) in (0..slots).filter_map(|slot| table.entry(slot)) {
            match value {
                _ if !key.is_scalar() => self.found.oddities += 1,
                HeapValue::Table(inner) => self.table(inner),
                _ => self.found.oddities += usize::from(!value.is_scalar()),
            }
        }
        self.path.pop();
    }

    fn is_new(&mut self, table: HeapTable) -> bool {
        let at = self.heap.offset_of(table) / LEAST_TABLE;
        let (word, bit) = (at / 64, 1 << (at % 64));
        if self.seen.len() <= word {
            self.seen.resize(word + 1, 0);
        }
        let is_new = self.seen[word] & bit == 0;
        self.seen[word] |= bit;
        is_new
    }
}

impl HeapValue<'_> {
    #[inline]
    fn is_scalar(self) -> bool {
        matches!(
            self,
            Self::Boolean(_) | Self::Number(_) | Self::Vector(_) | Self::String(_)
        )
    }
}
