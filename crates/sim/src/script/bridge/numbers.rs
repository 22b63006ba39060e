//! The quick comparison of a small state with its copy.
//!
//! Thousands of things may each count a number up on every tick. For those, a journal of the numbers
//! is twenty times smaller than one of their tables.

use std::rc::Rc;

use super::scalars::is_same;
use crate::script::model::plain::{Content, Plain, Table};
use teacup_luau::{Heap, HeapTable, HeapValue, Key, Lua};

/// A state with more entries is captured in the ordinary way, which can skip what is unchanged.
const HEAVIEST: u32 = 32;
/// Most things of a level have the same few keys, so this many paths are kept to be shared.
const MOST_PATHS: usize = 16;

#[derive(Default)]
pub struct ChangedNumbers {
    /// The keys that lead to each number, what it was, and what it is.
    pub found: Vec<(Rc<[Plain]>, f64, f64)>,
    paths: Vec<Rc<[Plain]>>,
}

/// A key, and the keys that lead to its table.
#[derive(Clone, Copy)]
struct Path<'a> {
    key: &'a Plain,
    outer: Option<&'a Path<'a>>,
}

impl<'a> Path<'a> {
    fn innermost_first(self) -> impl Iterator<Item = &'a Plain> {
        std::iter::successors(Some(self), |path| path.outer.copied()).map(|path| path.key)
    }
}

impl ChangedNumbers {
    /// Says whether a kept table differs from the copy in nothing but numbers, and finds those.
    #[inline]
    pub fn find(&mut self, lua: Lua, table: Key, copy: &Table) -> bool {
        self.found.clear();
        let heap = lua.heap();
        copy.whole.weight <= HEAVIEST
            && heap
                .kept_table(table)
                .is_some_and(|table| self.compare(&heap, table, copy, None))
    }

    fn compare(
        &mut self,
        heap: &Heap,
        table: HeapTable,
        copy: &Table,
        outer: Option<&Path>,
    ) -> bool {
        let Content::Entries(entries) = &copy.whole.content else {
            return false;
        };
        if table.slots() > HEAVIEST as usize {
            return false;
        }
        heap.sort_loops_over(table);
        let mut entries = entries.iter();
        for slot in 0..table.slots() {
            let Some((key, value)) = table.entry(slot) else {
                continue;
            };
            let Some((key, former)) = entries.next().filter(|(own, _)| is_same(key, own)) else {
                return false;
            };
            let path = Path { key, outer };
            match (value, former) {
                _ if is_same(value, former) => {}
                (HeapValue::Number(now), &Plain::Number(before)) => self.note(path, before, now),
                (HeapValue::Table(inner), Plain::Table(copy))
                    if copy.identity.address == inner.address()
                        && self.compare(heap, inner, copy, Some(&path)) => {}
                _ => return false,
            }
        }
        entries.next().is_none()
    }

    fn note(&mut self, path: Path, before: f64, now: f64) {
        let is_it = |known: &&Rc<[Plain]>| known.iter().rev().eq(path.innermost_first());
        let keys = self.paths.iter().find(is_it).cloned().unwrap_or_else(|| {
            let mut keys: Vec<_> = path.innermost_first().cloned().collect();
            keys.reverse();
            if self.paths.len() == MOST_PATHS {
                self.paths.remove(0);
            }
            let keys = Rc::<[Plain]>::from(keys);
            self.paths.push(keys.clone());
            keys
        });
        self.found.push((keys, before, now));
    }
}
