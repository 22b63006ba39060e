//! Lua values that the host holds on to.
//!
//! Each sits in a numbered slot of Luau's registry. A roll-back can give a slot to another value, so a
//! key also has a serial number, and a key whose value is not in the present state reads as nil.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Keeps a Lua value alive for the host. The value is let go after the last clone is dropped.
#[derive(Clone)]
pub struct Ref {
    key: Key,
    _lease: Rc<Lease>,
}

/// A [`Ref`] that does not keep its value alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    slot: u32,
    serial: u32,
}

struct Lease {
    key: Key,
    dropped: Rc<RefCell<Vec<Key>>>,
}

/// Which key has each slot. It is part of a checkpoint.
#[derive(Clone, Default)]
pub(super) struct Slots {
    holders: Vec<Option<(u32, Weak<Lease>)>>,
    free: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Refs {
    slots: RefCell<Rc<Slots>>,
    /// The keys whose last [`Ref`] has gone, and whose slots may still have to be emptied.
    dropped: Rc<RefCell<Vec<Key>>>,
}

impl Ref {
    #[inline]
    pub fn key(&self) -> Key {
        self.key
    }
}

impl PartialEq for Ref {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl std::fmt::Debug for Ref {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Ref({})", self.key.slot)
    }
}

impl Key {
    /// Luau's arrays start at 1.
    #[inline]
    pub(super) fn registry_index(self) -> i32 {
        self.slot.cast_signed() + 1
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.dropped.borrow_mut().push(self.key);
    }
}

impl Refs {
    /// Takes a slot, which the caller then fills.
    pub fn reserve(&self) -> Ref {
        // One count for all states keeps a key from reading a value of another state.
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let mut slots = self.slots.borrow_mut();
        let slots = Rc::make_mut(&mut slots);
        let slot = slots.free.pop().unwrap_or_else(|| {
            slots.holders.push(None);
            slots.holders.len() as u32 - 1
        });
        let serial = SERIAL.fetch_add(1, Relaxed);
        let key = Key { slot, serial };
        let dropped = self.dropped.clone();
        let lease = Rc::new(Lease { key, dropped });
        slots.holders[slot as usize] = Some((serial, Rc::downgrade(&lease)));
        Ref { key, _lease: lease }
    }

    #[inline]
    pub fn holds(&self, key: Key) -> bool {
        let slots = self.slots.borrow();
        matches!(slots.holders.get(key.slot as usize), Some(Some((serial, _))) if *serial == key.serial)
    }

    #[inline]
    pub fn has_dropped(&self) -> bool {
        !self.dropped.borrow().is_empty()
    }

    /// Frees the slots that no [`Ref`] needs, and gives their keys for the caller to empty them.
    pub fn free_dropped(&self) -> Vec<Key> {
        let mut keys = self.dropped.take();
        // The order in which the host drops its references must not show in the state.
        keys.sort_unstable();
        keys.retain(|&key| {
            let is_unused = self.holds(key) && self.is_unused(key);
            if is_unused {
                let mut slots = self.slots.borrow_mut();
                let slots = Rc::make_mut(&mut slots);
                slots.holders[key.slot as usize] = None;
                slots.free.push(key.slot);
            }
            is_unused
        });
        keys
    }

    /// Serial numbers wrap round, so a match alone does not prove that a slot's holder has gone.
    fn is_unused(&self, key: Key) -> bool {
        self.slots.borrow().holders[key.slot as usize]
            .as_ref()
            .is_some_and(|(_, lease)| lease.strong_count() == 0)
    }

    pub fn save(&self) -> Rc<Slots> {
        self.slots.borrow().clone()
    }

    pub fn restore(&self, slots: &Rc<Slots>) {
        if Rc::ptr_eq(&self.slots.replace(slots.clone()), slots) {
            return;
        }
        let unused = (0..).zip(&slots.holders).filter_map(|(slot, holder)| {
            let &(serial, ref lease) = holder.as_ref()?;
            (lease.strong_count() == 0).then_some(Key { slot, serial })
        });
        self.dropped.replace(unused.collect());
    }
}
