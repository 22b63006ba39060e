//! A bound on the work of a whole search, however many solids it goes through.
//!
//! One model can be placed thousands of times in one spot, so a cap for each solid is not enough.
//! Steps are counted and not time, which keeps every run the same.

use std::cell::Cell;
use std::marker::PhantomData;

/// For measuring one primitive or triangle. Testing a box of a mesh's tree is one step.
pub(super) const PIECE: usize = 8;
/// For one cast, overlap or placing of the camera: about 200,000 triangles, with their boxes.
pub(crate) const QUERY: usize = 2_000_000;
/// For a part of a tick that asks many questions: the player's move, or a pass over the props.
pub(crate) const PHASE: usize = QUERY * 4;

thread_local! {
    static LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// While it lives, searches on this thread share its steps. Once they are spent, meshes seem empty.
pub(crate) struct Effort {
    granted: usize,
    /// What the effort around this one keeps back.
    withheld: usize,
    thread: PhantomData<*const ()>,
}

impl Effort {
    pub fn of(steps: usize) -> Self {
        let granted = steps.min(LEFT.get());
        Self {
            granted,
            withheld: LEFT.replace(granted) - granted,
            thread: PhantomData,
        }
    }

    pub fn is_half_spent(&self) -> bool {
        LEFT.get() < self.granted / 2
    }

    pub fn is_spent(&self) -> bool {
        LEFT.get() == 0
    }
}

impl Drop for Effort {
    fn drop(&mut self) {
        LEFT.set(LEFT.get() + self.withheld);
    }
}

/// Says whether there were any steps left.
pub(super) fn spend(steps: usize) -> bool {
    LEFT.replace(LEFT.get().saturating_sub(steps)) > 0
}
