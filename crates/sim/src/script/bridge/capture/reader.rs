//! The walk through one table and all that is in it, beside the copy that was made before.

use std::ops::Range;
use std::rc::Rc;

use bevy_platform::collections::HashMap;

use super::{Capture, LeftOut, OVERHEAD, TooLarge};
use crate::script::bridge::handles;
use crate::script::bridge::scalars::{is_same, scalar};
use crate::script::model::plain::{
    Content, DEEPEST, Identity, KeyValue, Plain, Provenance, Table, TablePart,
};
use teacup_luau::{Heap, HeapTable, HeapValue, PageSet};

const MOST_FAULTS: usize = 10;
/// A message shows this many keys of a path, and this many bytes of each.
const KEYS_SHOWN: usize = 8;
const KEY_BYTES_SHOWN: usize = 60;
/// A part has this many slots, or this many parts. One write copies a part at each level.
const FAN_OUT: usize = 16;
/// A lighter part is read sooner than its seal is checked and kept.
const LIGHTEST_SEALED: u32 = 48;

pub fn read<'a, 'h>(
    capture: &mut Capture<'a>,
    heap: &'h Heap<'a>,
    root: HeapTable<'h>,
    before: Option<&Rc<Table>>,
) -> Result<Rc<Table>, TooLarge> {
    let mut reader = TableReader {
        seals: capture.is_of_states && heap.watches_writes(),
        capture,
        heap,
        root: root.address(),
        seen: HashMap::new(),
        path: Vec::new(),
    };
    reader.table(root, before, &mut PagesRead::default())
}

/// The memory that something was read from.
#[derive(Clone, Default)]
struct PagesRead {
    set: PageSet,
    /// What was left out must be looked at again, since it may be left out for what is around it.
    has_fault: bool,
}

impl PagesRead {
    fn add(&mut self, other: &Self) {
        self.set.add_all(&other.set);
        self.has_fault |= other.has_fault;
    }
}

struct TableReader<'r, 'a, 'h> {
    capture: &'r mut Capture<'a>,
    heap: &'h Heap<'a>,
    seals: bool,
    root: usize,
    /// The tables met so far, by address. One that is still being read has no value yet.
    seen: HashMap<usize, Option<(Rc<Table>, PagesRead)>>,
    /// The keys that lead to the table being read.
    path: Vec<HeapValue<'h>>,
}

impl<'h> TableReader<'_, '_, 'h> {
    fn table(
        &mut self,
        table: HeapTable<'h>,
        before: Option<&Rc<Table>>,
        pages: &mut PagesRead,
    ) -> Result<Rc<Table>, TooLarge> {
        self.capture.spend(size_of::<KeyValue>())?;
        if self.capture.is_of_states {
            self.heap.sort_loops_over(table);
        }
        if self.seals {
            self.heap
                .add_pages(&[table.header_memory()], &mut pages.set);
        }
        let identity = Identity {
            origin: self.capture.origin,
            address: table.address(),
        };
        let old = before.map(|before| &before.whole);
        let whole = match (self.part(table, 0..table.slots(), old, pages)?, before) {
            (Some(changed), _) => changed,
            (None, Some(before)) if before.identity == identity || self.path.is_empty() => {
                return Ok(before.clone());
            }
            (None, _) => self.count_fresh(old.cloned().unwrap_or_default()),
        };
        Ok(Rc::new(Table { identity, whole }))
    }

    fn count_fresh(&mut self, part: TablePart) -> TablePart {
        let content = match &part.content {
            Content::Entries(entries) => size_of_val(&**entries),
            Content::Parts(parts) => size_of_val(&**parts),
        };
        self.capture.fresh += size_of::<Table>() + OVERHEAD + content;
        part
    }

    /// Reads some of a table's slots. Gives nothing if they hold what `before` does.
    fn part(
        &mut self,
        table: HeapTable<'h>,
        slots: Range<usize>,
        before: Option<&TablePart>,
        pages: &mut PagesRead,
    ) -> Result<Option<TablePart>, TooLarge> {
        if self.seals && before.is_some_and(|before| self.skip(table, &slots, before, pages)) {
            return Ok(None);
        }
        let mut own = PagesRead::default();
        let old = before.map(|before| &before.content);
        let content = if slots.len() <= FAN_OUT {
            self.entries(table, slots.clone(), old, &mut own)?
        } else {
            self.parts(table, slots.clone(), old, &mut own)?
        };
        let changed = content.map(|content| self.count_fresh(TablePart::new(content)));
        if self.seals {
            pages.add(&own);
            if let Some(part) = changed.as_ref().or(before)
                && part.weight >= LIGHTEST_SEALED
                && !own.has_fault
                && let Some(seal) = self.heap.seal(own.set)
            {
                let memory = table.slot_memory(slots.clone());
                part.source.replace(Some(Box::new(Provenance {
                    slots,
                    memory,
                    seal,
                })));
            }
        }
        Ok(changed)
    }

    /// Says whether the slots are sure to hold this part still, and if so adds its pages.
    fn skip(
        &self,
        table: HeapTable,
        slots: &Range<usize>,
        part: &TablePart,
        pages: &mut PagesRead,
    ) -> bool {
        let source = part.source.borrow();
        let unchanged = source.as_ref().filter(|source| {
            source.slots == *slots
                && source.memory == table.slot_memory(slots.clone())
                && self.heap.is_unbroken(&source.seal)
                && self.path.len() + usize::from(part.height) < DEEPEST
        });
        unchanged
            .inspect(|source| pages.set.add_all(source.seal.pages()))
            .is_some()
    }

    fn parts(
        &mut self,
        table: HeapTable<'h>,
        slots: Range<usize>,
        before: Option<&Content>,
        pages: &mut PagesRead,
    ) -> Result<Option<Content>, TooLarge> {
        let old = match before {
            Some(Content::Parts(parts)) => &parts[..],
            _ => &[],
        };
        let span = FAN_OUT.pow((slots.len() - 1).ilog(FAN_OUT));
        let mut parts = Vec::with_capacity(slots.len().div_ceil(span));
        let mut has_changed = old.len() != slots.len().div_ceil(span);
        for (at, start) in slots.clone().step_by(span).enumerate() {
            self.capture.spend(size_of::<KeyValue>())?;
            let former = old.get(at);
            let run = start..slots.end.min(start + span);
            let changed = self.part(table, run, former.map(|part| &**part), pages)?;
            has_changed |= changed.is_some();
            parts.extend(changed.map(Rc::new).or_else(|| former.cloned()));
        }
        Ok(has_changed.then_some(Content::Parts(parts)))
    }

    fn entries(
        &mut self,
        table: HeapTable<'h>,
        slots: Range<usize>,
        before: Option<&Content>,
        pages: &mut PagesRead,
    ) -> Result<Option<Content>, TooLarge> {
        let old = match before {
            Some(Content::Entries(entries)) if entries.len() <= FAN_OUT => Some(&entries[..]),
            _ => None,
        };
        // Nothing is copied until an entry differs.
        let mut copy = old.is_none().then(Vec::new);
        let old = old.unwrap_or_default();
        let mut same = 0;
        if self.seals {
            self.heap
                .add_pages(&table.slot_memory(slots.clone()), &mut pages.set);
        }
        for (key, value) in slots.filter_map(|slot| table.entry(slot)) {
            self.capture
                .spend(size_of::<KeyValue>() + text_length(key) + text_length(value))?;
            let next = old
                .get(same)
                .filter(|(own, _)| copy.is_none() && is_same(key, own));
            if next.is_some_and(|(_, own)| is_same(value, own)) {
                same += 1;
                continue;
            }
            self.path.push(key);
            let entry = self.entry(key, value, next, old, pages)?;
            self.path.pop();
            match entry {
                None => pages.has_fault = true,
                Some(entry) if next == Some(&entry) => same += 1,
                Some(entry) => copy.get_or_insert_with(|| old[..same].to_vec()).push(entry),
            }
        }
        let copy = copy.or_else(|| (same < old.len()).then(|| old[..same].to_vec()));
        Ok(copy.map(|mut entries| {
            entries.shrink_to_fit();
            Content::Entries(entries)
        }))
    }

    /// `former` is the entry that had this key, if that is known. It would be one of `old`.
    fn entry(
        &mut self,
        key: HeapValue<'h>,
        value: HeapValue<'h>,
        former: Option<&KeyValue>,
        old: &[KeyValue],
        pages: &mut PagesRead,
    ) -> Result<Option<KeyValue>, TooLarge> {
        let former = former.or_else(|| old.iter().find(|(own, _)| is_same(key, own)));
        let known_key = former.map(|(key, _)| key.clone());
        let Some(key) = known_key.or_else(|| self.capture.scalar(key)) else {
            return Ok(self.fault("has a key that is not plain data"));
        };
        let former = former.map(|(_, value)| value);
        let value = match value {
            HeapValue::Table(table) => {
                // A list that has lost or gained an item has the others in new slots.
                let is_it = |own: &&Rc<Table>| own.identity.address == table.address();
                let neighbours = old.iter().filter_map(|(_, value)| value.as_table());
                let former = former.and_then(Plain::as_table);
                let before = former.into_iter().chain(neighbours).find(is_it).or(former);
                self.inner_table(table, before, pages)?.map(Plain::Table)
            }
            _ if former.is_some_and(|own| is_same(value, own)) => former.cloned(),
            _ => self.capture.scalar(value).or_else(|| {
                let what = self.describe(value);
                self.fault(&format!("is {what}, which is not plain data"))
            }),
        };
        Ok(value.map(|value| (key, value)))
    }

    fn inner_table(
        &mut self,
        table: HeapTable<'h>,
        before: Option<&Rc<Table>>,
        pages: &mut PagesRead,
    ) -> Result<Option<Rc<Table>>, TooLarge> {
        let address = table.address();
        let depth = self.path.len();
        let copy = match self.seen.get(&address) {
            Some(Some((copy, own))) => {
                pages.add(own);
                Some(copy.clone())
            }
            None if address != self.root && depth < DEEPEST => {
                self.seen.insert(address, None);
                let mut own = PagesRead::default();
                let copy = self.table(table, before, &mut own)?;
                pages.add(&own);
                self.seen.insert(address, Some((copy.clone(), own)));
                Some(copy)
            }
            None if address != self.root => None,
            _ => return Ok(self.fault("holds a table that it is inside, which is a cycle")),
        };
        let fits = |copy: &Rc<Table>| depth + usize::from(copy.whole.height) < DEEPEST;
        Ok(copy.filter(fits).or_else(|| {
            self.capture.too_deep = true;
            self.fault(&format!("is more than {DEEPEST} tables deep"))
        }))
    }

    fn describe(&self, value: HeapValue) -> String {
        let lua = self.capture.lua;
        match value {
            HeapValue::Table(_) => "a table".into(),
            HeapValue::Function(_) => "a function".into(),
            HeapValue::Other(_) => "a coroutine".into(),
            HeapValue::Handle(bits) => {
                lua.push_handle(bits);
                let words = handles::describe(lua, lua.top());
                lua.pop(1);
                words
            }
            _ => scalar(value).map(|value| value.show(0)).unwrap_or_default(),
        }
    }

    #[cold]
    fn fault<T>(&mut self, cause: &str) -> Option<T> {
        if self.capture.faults.len() >= MOST_FAULTS {
            return None;
        }
        let name = |key: &HeapValue| match key {
            HeapValue::String(bytes) => {
                let start = &bytes[..bytes.len().min(KEY_BYTES_SHOWN)];
                Some(String::from_utf8_lossy(start).into_owned())
            }
            _ => None,
        };
        let step = |key: &HeapValue| match name(key) {
            Some(name) => format!(".{name}"),
            None => format!("[{}]", self.describe(*key)),
        };
        let path: String = self.path.iter().take(KEYS_SHOWN).map(step).collect();
        let more = if self.path.len() > KEYS_SHOWN {
            "..."
        } else {
            ""
        };
        self.capture.faults.push(LeftOut {
            names: self.path.iter().filter_map(name).collect(),
            message: format!("{path}{more} {cause}"),
        });
        None
    }
}

fn text_length(value: HeapValue) -> usize {
    match value {
        HeapValue::String(bytes) => bytes.len(),
        _ => 0,
    }
}
