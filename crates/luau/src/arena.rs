//! The memory of one Lua state: a single range of addresses, with a limit.
//!
//! Luau cuts small objects from pages of its own, so only pages and large blocks are asked for here.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::rc::Rc;

use super::pages::Pages;

const MEGABYTE: usize = 1 << 20;
/// A mod whose live memory is over this is stopped.
const LIMIT: usize = 256 * MEGABYTE;
/// Garbage may take it this far before the next interrupt collects it. Past this, allocation fails.
const CEILING: usize = 400 * MEGABYTE;
/// Blocks are a whole number of cache lines.
const GRAIN: usize = 64;
/// A full collection is due when the arena has doubled, and grown by this much besides.
const HEADROOM: usize = 64 * MEGABYTE;
/// Close to the limit, this much growth between full collections keeps them from running without pause.
const LEAST_HEADROOM: usize = 8 * MEGABYTE;
/// Snapshots share unchanged memory in pieces of this size.
const CHUNK: usize = 2048;

/// Luau copies the padding of its values into the arena, so a byte may be uninitialised.
type Chunk = [MaybeUninit<u8>; CHUNK];

/// Rust may not compare uninitialised bytes, so C does. Whichever way padding compares, no harm is done.
fn are_same(a: &Chunk, b: &Chunk) -> bool {
    unsafe extern "C" {
        fn memcmp(a: *const c_void, b: *const c_void, length: usize) -> i32;
    }
    // SAFETY: both have that length.
    unsafe { memcmp(a.as_ptr().cast(), b.as_ptr().cast(), CHUNK) == 0 }
}

pub(super) struct Arena {
    pages: Pages,
    blocks: Blocks,
}

#[derive(Clone, Default)]
struct Blocks {
    /// The gaps below `top`, as start to length and as (length, start).
    gaps: BTreeMap<usize, usize>,
    gaps_by_length: BTreeSet<(usize, usize)>,
    top: usize,
    used: usize,
    /// Large blocks outrun the incremental collector, so at this much a full collection is due.
    collect_at: usize,
    exhausted: bool,
}

pub(super) struct ArenaSnapshot {
    chunks: Vec<Rc<Chunk>>,
    blocks: Blocks,
}

impl Arena {
    pub fn reserve() -> Option<Self> {
        Some(Self {
            pages: Pages::reserve()?,
            blocks: Blocks {
                collect_at: HEADROOM,
                ..Blocks::default()
            },
        })
    }

    pub fn start(&self) -> usize {
        self.pages.start() as usize
    }

    pub fn used(&self) -> usize {
        self.blocks.used
    }

    pub fn is_exhausted(&self) -> bool {
        self.blocks.exhausted
    }

    pub fn is_due_for_full_collection(&self) -> bool {
        !self.blocks.exhausted && self.blocks.used > self.blocks.collect_at
    }

    /// Takes note of what a full collection has left.
    pub fn collected(&mut self) {
        let blocks = &mut self.blocks;
        blocks.exhausted |= blocks.used > LIMIT;
        blocks.collect_at = (blocks.used * 2 + HEADROOM)
            .min(LIMIT)
            .max(blocks.used + LEAST_HEADROOM);
    }

    /// C's `realloc`.
    ///
    /// # Safety
    /// `block` is null, or came from here with the size `old`.
    pub unsafe fn reallocate(&mut self, block: *mut u8, old: usize, new: usize) -> *mut u8 {
        let old = if block.is_null() { 0 } else { old };
        let mut fresh = std::ptr::null_mut();
        if new > 0 {
            let allowed = new <= old || (new <= LIMIT && self.blocks.used + new - old <= CEILING);
            let Some(offset) = allowed
                .then(|| self.take(new.next_multiple_of(GRAIN)))
                .flatten()
            else {
                self.blocks.exhausted = true;
                return fresh;
            };
            // SAFETY: both blocks are inside the committed pages, and the old one is still taken, so they are apart.
            unsafe {
                fresh = self.pages.start().add(offset);
                if old > 0 {
                    std::ptr::copy_nonoverlapping(block, fresh, old.min(new));
                }
            }
        }
        if old > 0 {
            self.blocks
                .give_back(block as usize - self.start(), old.next_multiple_of(GRAIN));
        }
        fresh
    }

    fn take(&mut self, length: usize) -> Option<usize> {
        let blocks = &mut self.blocks;
        let start = match blocks.gaps_by_length.range((length, 0)..).next().copied() {
            Some((gap, start)) => {
                blocks.close_gap(start, gap);
                if gap > length {
                    blocks.open_gap(start + length, gap - length);
                }
                start
            }
            None => {
                let start = blocks.top;
                self.pages.commit(start + length)?;
                blocks.top = start + length;
                start
            }
        };
        blocks.used += length;
        Some(start)
    }

    /// Copies the arena, but for the chunks that are still as in `earlier`.
    ///
    /// # Safety
    /// Nothing writes to the arena meanwhile.
    pub unsafe fn snapshot(&self, earlier: Option<&ArenaSnapshot>) -> ArenaSnapshot {
        let count = self.blocks.top.div_ceil(CHUNK);
        // SAFETY: memory is committed in whole chunks, up to `top` at least.
        let now: &[Chunk] = unsafe { std::slice::from_raw_parts(self.pages.start().cast(), count) };
        let chunks = now.iter().enumerate().map(|(at, chunk)| {
            match earlier.and_then(|earlier| earlier.chunks.get(at)) {
                Some(old) if are_same(old, chunk) => old.clone(),
                _ => Rc::new(*chunk),
            }
        });
        ArenaSnapshot {
            chunks: chunks.collect(),
            blocks: self.blocks.clone(),
        }
    }

    /// `now` is a snapshot that the arena is known to be as, if there is one. It saves copying.
    ///
    /// # Safety
    /// The snapshots are of this arena, and nothing uses the arena meanwhile.
    pub unsafe fn restore(&mut self, snapshot: &ArenaSnapshot, now: Option<&ArenaSnapshot>) {
        let count = snapshot.chunks.len();
        // SAFETY: that much was committed when the snapshot was taken, and stays so.
        let chunks: &mut [Chunk] =
            unsafe { std::slice::from_raw_parts_mut(self.pages.start().cast(), count) };
        for (at, chunk) in chunks.iter_mut().enumerate() {
            if !now.is_some_and(|now| snapshot.shares(at, now)) {
                *chunk = *snapshot.chunks[at];
            }
        }
        self.blocks.clone_from(&snapshot.blocks);
    }
}

impl ArenaSnapshot {
    fn shares(&self, at: usize, other: &Self) -> bool {
        let others = other.chunks.get(at);
        others.is_some_and(|others| Rc::ptr_eq(others, &self.chunks[at]))
    }

    pub fn bytes_apart_from(&self, other: Option<&Self>) -> usize {
        let is_own = |&at: &usize| !other.is_some_and(|other| self.shares(at, other));
        (0..self.chunks.len()).filter(is_own).count() * CHUNK + size_of_val(&*self.chunks)
    }
}

impl Blocks {
    fn open_gap(&mut self, start: usize, length: usize) {
        self.gaps.insert(start, length);
        self.gaps_by_length.insert((length, start));
    }

    fn close_gap(&mut self, start: usize, length: usize) {
        self.gaps.remove(&start);
        self.gaps_by_length.remove(&(length, start));
    }

    fn give_back(&mut self, mut start: usize, length: usize) {
        self.used -= length;
        let mut end = start + length;
        if let Some((&before, &gap)) = self
            .gaps
            .range(..start)
            .next_back()
            .filter(|&(before, gap)| before + gap == start)
        {
            self.close_gap(before, gap);
            start = before;
        }
        if let Some(&gap) = self.gaps.get(&end) {
            self.close_gap(end, gap);
            end += gap;
        }
        if end == self.top {
            self.top = start
        } else {
            self.open_gap(start, end - start)
        }
    }
}

#[cfg(test)]
mod tests;
