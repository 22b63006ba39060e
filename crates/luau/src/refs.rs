//! Lua values that the host holds on to.
//!
//! Each sits in a numbered slot of Luau's registry. A roll-back can give a slot to another value, so a
//! key also has a serial number, and a key whose value is not in the present state reads as nil.
//!
//! A key is plain data, and the host says which it still has. If dropping one freed its slot, a state
//! would depend on which snapshots were being kept, and a replay would not repeat it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Names a kept value, until [`Vm::keep_only`](crate::Vm::keep_only) lets that go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    slot: u32,
    serial: u32,
}

/// Which key has each slot. It is part of a checkpoint.
#[derive(Clone, Default)]
pub(super) struct Slots {
    serials: Vec<Option<u32>>,
    free: Vec<u32>,
    /// The keys that have been let go, whose slots have yet to be emptied.
    dropped: Vec<Key>,
    /// How many values have been kept since the host last said which it has.
    fresh: usize,
}

#[derive(Default)]
pub(super) struct Refs(pub RefCell<Rc<Slots>>);

impl Key {
    /// Luau's arrays start at 1.
    #[inline]
    pub(super) fn registry_index(self) -> i32 {
        self.slot.cast_signed() + 1
    }
}

impl Refs {
    fn change<T>(&self, job: impl FnOnce(&mut Slots) -> T) -> T {
        job(Rc::make_mut(&mut self.0.borrow_mut()))
    }

    /// Takes a slot, which the caller then fills.
    pub fn reserve(&self) -> Key {
        // One count for all states keeps a key from reading a value of another state.
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let serial = SERIAL.fetch_add(1, Relaxed);
        self.change(|slots| {
            let slot = slots.free.pop().unwrap_or_else(|| {
                slots.serials.push(None);
                slots.serials.len() as u32 - 1
            });
            slots.serials[slot as usize] = Some(serial);
            slots.fresh += 1;
            Key { slot, serial }
        })
    }

    #[inline]
    pub fn holds(&self, key: Key) -> bool {
        self.0.borrow().serials.get(key.slot as usize) == Some(&Some(key.serial))
    }

    pub fn fresh(&self) -> usize {
        self.0.borrow().fresh
    }

    pub fn let_go(&self, key: Key) {
        self.change(|slots| {
            slots.serials[key.slot as usize] = None;
            slots.dropped.push(key);
        });
    }

    pub fn keep_only(&self, keys: impl IntoIterator<Item = Key>) {
        let mut unused = self.0.borrow().serials.clone();
        for key in keys.into_iter().filter(|&key| self.holds(key)) {
            unused[key.slot as usize] = None;
        }
        for (slot, serial) in (0..).zip(unused) {
            if let Some(serial) = serial {
                self.let_go(Key { slot, serial });
            }
        }
        self.change(|slots| slots.fresh = 0);
    }

    #[inline]
    pub fn has_dropped(&self) -> bool {
        !self.0.borrow().dropped.is_empty()
    }

    /// Frees the slots of the keys that were let go, and gives those keys for the caller to empty them.
    pub fn free_dropped(&self) -> Vec<Key> {
        self.change(|slots| {
            slots.free.extend(slots.dropped.iter().map(|key| key.slot));
            std::mem::take(&mut slots.dropped)
        })
    }
}
