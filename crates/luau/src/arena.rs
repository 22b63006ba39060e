//! The memory of one Lua state: a range of offsets into its pages, with a limit.
//!
//! Luau cuts small objects from pages of its own, so only pages and large blocks are asked for here.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::rc::Rc;

use super::memory_limit::MemoryLimit;
use super::system::Pages;

const MEGABYTE: usize = 1 << 20;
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
    limit: MemoryLimit,
    /// Memory outside the arena that the mod has made the host lose. No roll-back brings it back.
    #[cfg(target_family = "wasm")]
    stranded: usize,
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
        let limit = MemoryLimit::imposed();
        Some(Self {
            pages: Pages::reserve()?,
            limit,
            #[cfg(target_family = "wasm")]
            stranded: 0,
            blocks: Blocks {
                collect_at: HEADROOM.min(limit.bytes()),
                ..Blocks::default()
            },
        })
    }

    pub fn start(&self) -> usize {
        self.pages.address(0).addr()
    }

    /// How far into the arena an address is.
    #[inline]
    pub fn offset(&self, address: usize) -> usize {
        self.pages.offset(address)
    }

    pub fn used(&self) -> usize {
        self.blocks.used
    }

    /// Why the mod must be stopped, if it has passed its limit.
    pub fn complaint(&self) -> Option<&'static str> {
        self.blocks.exhausted.then(|| self.limit.complaint())
    }

    /// Charges the mod for memory that the host has lost, of which it may have `most`.
    #[cfg(target_family = "wasm")]
    pub fn strand(&mut self, bytes: usize, most: usize) {
        self.stranded = self.stranded.saturating_add(bytes);
        self.blocks.exhausted |= self.stranded > most;
    }

    pub fn is_due_for_full_collection(&self) -> bool {
        !self.blocks.exhausted && self.blocks.used > self.blocks.collect_at
    }

    /// Takes note of what a full collection has left.
    pub fn collected(&mut self) {
        let blocks = &mut self.blocks;
        blocks.exhausted |= blocks.used > self.limit.bytes();
        blocks.collect_at = (blocks.used * 2 + HEADROOM)
            .min(self.limit.bytes())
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
            let allowed = new <= old
                || (new <= self.limit.bytes()
                    && self.blocks.used + new - old <= self.limit.ceiling());
            let Some(offset) = allowed
                .then(|| self.take(new.next_multiple_of(GRAIN)))
                .flatten()
            else {
                self.blocks.exhausted = true;
                return fresh;
            };
            // SAFETY: both blocks are inside the committed pages, and the old one is still taken, so they are apart.
            unsafe {
                fresh = self.pages.address(offset);
                if old > 0 {
                    std::ptr::copy_nonoverlapping(block, fresh, old.min(new));
                }
            }
        }
        if old > 0 {
            self.blocks
                .give_back(self.pages.offset(block.addr()), old.next_multiple_of(GRAIN));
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
            None => loop {
                // A piece of memory ends with a grain that is never used, so no gap spans two pieces.
                let start = blocks.top;
                let end = self.pages.commit(start, start + length + GRAIN)?;
                let room = end - GRAIN - start;
                if length <= room {
                    blocks.top = start + length;
                    break start;
                }
                if room > 0 {
                    blocks.open_gap(start, room);
                }
                blocks.top = end;
            },
        };
        blocks.used += length;
        Some(start)
    }

    fn chunk(&self, at: usize) -> *mut Chunk {
        self.pages.address(at * CHUNK).cast()
    }

    /// Copies the arena, but for the chunks that are still as in `earlier`.
    ///
    /// # Safety
    /// Nothing writes to the arena meanwhile.
    pub unsafe fn snapshot(&self, earlier: Option<&ArenaSnapshot>) -> ArenaSnapshot {
        let count = self.blocks.top.div_ceil(CHUNK);
        let chunks = (0..count).map(|at| {
            // SAFETY: memory is committed in whole chunks, up to `top` at least.
            let chunk = unsafe { &*self.chunk(at) };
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
        for (at, chunk) in snapshot.chunks.iter().enumerate() {
            if !now.is_some_and(|now| snapshot.shares(at, now)) {
                // SAFETY: that much was committed when the snapshot was taken, and stays so.
                unsafe { *self.chunk(at) = **chunk };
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
