//! The memory of one Lua state: a single range of addresses, with a limit.
//!
//! Luau cuts small objects from pages of its own, so only pages and large blocks are asked for here.

use std::collections::{BTreeMap, BTreeSet};

const MEGABYTE: usize = 1 << 20;
/// A mod whose live memory is over this is stopped.
pub(super) const LIMIT: usize = 256 * MEGABYTE;
/// Garbage may take it this far before the next interrupt collects it. Past this, allocation fails.
const CEILING: usize = 400 * MEGABYTE;
const GRAIN: usize = 64;

pub(super) struct Arena {
    pages: pages::Pages,
    books: Books,
}

#[derive(Clone, Default)]
struct Books {
    /// The gaps below `top`, as start to length and as (length, start).
    gaps: BTreeMap<usize, usize>,
    gaps_by_length: BTreeSet<(usize, usize)>,
    top: usize,
    used: usize,
    /// Large blocks outrun the incremental collector, so at this much a full collection is due.
    collect_at: usize,
    exhausted: bool,
}

pub(super) struct Snapshot {
    bytes: Vec<std::mem::MaybeUninit<u8>>,
    books: Books,
}

impl Arena {
    pub fn reserve() -> Option<Self> {
        Some(Self {
            pages: pages::Pages::reserve()?,
            books: Books {
                collect_at: 64 * MEGABYTE,
                ..Books::default()
            },
        })
    }

    pub fn start(&self) -> usize {
        self.pages.start as usize
    }

    pub fn used(&self) -> usize {
        self.books.used
    }

    pub fn is_exhausted(&self) -> bool {
        self.books.exhausted
    }

    pub fn needs_attention(&self) -> bool {
        self.books.exhausted || self.books.used > self.books.collect_at
    }

    /// Takes note of what a full collection has left.
    pub fn collected(&mut self) {
        let books = &mut self.books;
        books.exhausted |= books.used > LIMIT;
        books.collect_at = (books.used * 2 + 64 * MEGABYTE)
            .min(LIMIT)
            .max(books.used + 8 * MEGABYTE);
    }

    /// C's `realloc`.
    ///
    /// # Safety
    /// `block` is null, or came from here with the size `old`.
    pub unsafe fn reallocate(&mut self, block: *mut u8, old: usize, new: usize) -> *mut u8 {
        let old = if block.is_null() { 0 } else { old };
        let mut fresh = std::ptr::null_mut();
        if new > 0 {
            let allowed = new <= old || (new <= LIMIT && self.books.used + new - old <= CEILING);
            let Some(offset) = allowed
                .then(|| self.take(new.next_multiple_of(GRAIN)))
                .flatten()
            else {
                self.books.exhausted = true;
                return fresh;
            };
            // SAFETY: both blocks are inside the committed pages, and the old one is still taken, so they are apart.
            unsafe {
                fresh = self.pages.start.add(offset);
                if old > 0 {
                    std::ptr::copy_nonoverlapping(block, fresh, old.min(new));
                }
            }
        }
        if old > 0 {
            self.books
                .give_back(block as usize - self.start(), old.next_multiple_of(GRAIN));
        }
        fresh
    }

    fn take(&mut self, length: usize) -> Option<usize> {
        let books = &mut self.books;
        let start = match books.gaps_by_length.range((length, 0)..).next().copied() {
            Some((gap, start)) => {
                books.close_gap(start, gap);
                if gap > length {
                    books.open_gap(start + length, gap - length);
                }
                start
            }
            None => {
                self.pages.commit(books.top + length)?;
                books.top += length;
                books.top - length
            }
        };
        books.used += length;
        Some(start)
    }

    pub fn snapshot(&self) -> Snapshot {
        // SAFETY: all below `top` is committed, and no Lua code is running.
        let bytes =
            unsafe { std::slice::from_raw_parts(self.pages.start.cast(), self.books.top) }.to_vec();
        Snapshot {
            bytes,
            books: self.books.clone(),
        }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        assert!(
            self.pages.commit(snapshot.bytes.len()).is_some(),
            "a snapshot fits the arena that it was taken of"
        );
        // SAFETY: that much is committed, and no Lua code is running.
        unsafe {
            std::ptr::copy_nonoverlapping(
                snapshot.bytes.as_ptr(),
                self.pages.start.cast(),
                snapshot.bytes.len(),
            )
        };
        self.books = snapshot.books.clone();
    }
}

impl Books {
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

#[cfg(unix)]
mod pages {
    use super::MEGABYTE;

    /// Room for the ceiling and for fragmentation.
    const SPAN: usize = 768 * MEGABYTE;
    /// Luau hashes the low 32 bits of an address, so these must be the same on every run.
    const ALIGNMENT: usize = 1 << 32;

    /// Addresses that cost nothing until they are committed.
    pub struct Pages {
        pub start: *mut u8,
        committed: usize,
    }

    impl Pages {
        pub fn reserve() -> Option<Self> {
            // Under a tight limit on address space, an unaligned range is better than none.
            Self::reserve_aligned(ALIGNMENT).or_else(|| Self::reserve_aligned(MEGABYTE))
        }

        fn reserve_aligned(alignment: usize) -> Option<Self> {
            // SAFETY: a new private mapping, of which only the parts around the aligned range are unmapped.
            unsafe {
                let wide = libc::mmap(
                    std::ptr::null_mut(),
                    SPAN + alignment,
                    libc::PROT_NONE,
                    libc::MAP_PRIVATE | libc::MAP_ANON,
                    -1,
                    0,
                );
                if wide == libc::MAP_FAILED {
                    return None;
                }
                let lead = (wide as usize).next_multiple_of(alignment) - wide as usize;
                if lead > 0 {
                    libc::munmap(wide, lead);
                }
                libc::munmap(wide.add(lead + SPAN), alignment - lead);
                Some(Self {
                    start: wide.add(lead).cast(),
                    committed: 0,
                })
            }
        }

        pub fn commit(&mut self, length: usize) -> Option<()> {
            if length > self.committed {
                let length = length.next_multiple_of(2 * MEGABYTE);
                // SAFETY: the range is within the mapping.
                let done = length <= SPAN
                    && unsafe {
                        libc::mprotect(
                            self.start.cast(),
                            length,
                            libc::PROT_READ | libc::PROT_WRITE,
                        )
                    } == 0;
                self.committed = done.then_some(length)?;
            }
            Some(())
        }
    }

    impl Drop for Pages {
        fn drop(&mut self) {
            // SAFETY: this is the whole of what is left of the mapping.
            unsafe { libc::munmap(self.start.cast(), SPAN) };
        }
    }
}

#[cfg(not(unix))]
mod pages {
    use std::alloc::Layout;

    /// Untouched pages of so large a block take no physical memory.
    const LAYOUT: Layout = Layout::new::<[u128; super::CEILING / 16]>();

    pub struct Pages {
        pub start: *mut u8,
    }

    impl Pages {
        pub fn reserve() -> Option<Self> {
            // SAFETY: the layout is not empty.
            let start = unsafe { std::alloc::alloc(LAYOUT) };
            (!start.is_null()).then(|| Self { start })
        }

        pub fn commit(&mut self, length: usize) -> Option<()> {
            (length <= LAYOUT.size()).then_some(())
        }
    }

    impl Drop for Pages {
        fn drop(&mut self) {
            // SAFETY: allocated above, with this layout.
            unsafe { std::alloc::dealloc(self.start, LAYOUT) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_never_overlap_and_all_comes_back() {
        let (mut arena, mut rng) = (Arena::reserve().unwrap(), fastrand::Rng::with_seed(3));
        let mut blocks = [(std::ptr::null_mut::<u8>(), 0); 64];
        for round in 0..20_000 + blocks.len() {
            let (which, size) = if round < 20_000 {
                (rng.usize(..64), rng.usize(..5000) * rng.usize(..2))
            } else {
                (round - 20_000, 0)
            };
            let (old, old_size) = blocks[which];
            // SAFETY: each block is used within the size that it was given.
            unsafe {
                let block = arena.reallocate(old, old_size, size);
                if size > 0 {
                    let bytes = std::slice::from_raw_parts_mut(block, size);
                    assert!(
                        bytes[..size.min(old_size)]
                            .iter()
                            .all(|&byte| byte == which as u8)
                    );
                    bytes.fill(which as u8);
                }
                blocks[which] = (block, size);
            }
        }
        assert_eq!(
            (arena.used(), arena.books.top, arena.books.gaps.len()),
            (0, 0, 0)
        );
    }
}
