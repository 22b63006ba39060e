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
    /// How many times a search on this thread has left something out.
    static OMISSIONS: Cell<u64> = const { Cell::new(0) };
}

/// A query stopped at a limit on its work, so its answer could have been wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("has too many things or triangles to look through; ask about a smaller space")]
pub struct CutShort;

/// While it lives, searches on this thread share its steps. Once they are spent, meshes seem empty,
/// and [`Effort::check`] says so.
pub(crate) struct Effort {
    granted: usize,
    /// What the effort around this one keeps back.
    withheld: usize,
    omissions_before: u64,
    thread: PhantomData<*const ()>,
}

impl Effort {
    pub fn of(steps: usize) -> Self {
        let granted = steps.min(LEFT.get());
        Self {
            granted,
            withheld: LEFT.replace(granted) - granted,
            omissions_before: OMISSIONS.get(),
            thread: PhantomData,
        }
    }

    /// Whether every search since this began has looked at all that it should.
    pub fn check(&self) -> Result<(), CutShort> {
        if OMISSIONS.get() == self.omissions_before {
            Ok(())
        } else {
            Err(CutShort)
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
    let had_steps = LEFT.replace(LEFT.get().saturating_sub(steps)) > 0;
    if !had_steps {
        note_omission();
    }
    had_steps
}

pub(super) fn note_omission() {
    OMISSIONS.set(OMISSIONS.get() + 1);
}

/// The first `most` items. If there are more, the search counts as cut short.
pub(super) fn at_most<T>(most: usize, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    items.enumerate().map_while(move |(count, item)| {
        if count == most {
            note_omission();
        }
        (count < most).then_some(item)
    })
}

/// The answer to a query, unless a limit on work made it leave something out.
pub fn in_full<T>(query: impl FnOnce() -> T) -> Result<T, CutShort> {
    let effort = Effort::of(usize::MAX);
    let answer = query();
    effort.check().map(|()| answer)
}

/// The answer to a query, and the steps that it took.
pub fn counted<T>(query: impl FnOnce() -> T) -> (T, usize) {
    let before = LEFT.get();
    let answer = query();
    (answer, before - LEFT.get())
}
