//! Tells which pages of an arena have been written to, without reading them.
//!
//! Luau has no hook for a write to a table. So pages that seldom change are made read-only, and the
//! fault of the first write marks the page and makes it writable again. This starts only when it is
//! asked for, and only on Unix. Any page that is not protected counts as written.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, compiler_fence};

use smallvec::SmallVec;

use super::faults;

/// A fault costs as much as reading many pages, so a page that is written again within this many
/// rounds of being protected waits twice as long as before for its next turn.
const SHORT_LIFE: u64 = 64;
/// The longest wait is 2 to this power, in rounds.
const MOST_STRIKES: u8 = 8;

/// Some pages, as the words of a bit set that are not zero, in order.
#[derive(Clone, Debug, Default)]
pub struct PageSet(SmallVec<[(u32, u64); 2]>);

impl PageSet {
    fn add_word(&mut self, word: u32, bits: u64) {
        match self.0.binary_search_by_key(&word, |&(word, _)| word) {
            Ok(at) => self.0[at].1 |= bits,
            Err(at) => self.0.insert(at, (word, bits)),
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        for &(word, bits) in &other.0 {
            self.add_word(word, bits);
        }
    }
}

/// A moment at which some pages were read.
#[derive(Clone, Debug)]
pub struct Seal {
    pages: PageSet,
    moment: u64,
}

impl Seal {
    pub fn pages(&self) -> &PageSet {
        &self.pages
    }
}

#[derive(Clone, Copy, Default)]
struct PageRecord {
    /// The moment and the round at which the page was last protected.
    moment: u64,
    round: u64,
    strikes: u8,
    /// The round before which it is left alone, once its last write has been seen.
    rests_until: Option<u64>,
}

/// Sixty-four pages.
#[derive(Default)]
struct PageGroup {
    /// The fault handler clears these bits.
    protected: AtomicU64,
    latest_moment: Cell<u64>,
}

pub(super) struct WriteWatch {
    start: *mut u8,
    page_size: usize,
    /// The page that the alarm's thread writes to, which is never protected.
    alarm_page: usize,
    words: Box<[PageGroup]>,
    histories: RefCell<Vec<PageRecord>>,
    wanted: RefCell<PageSet>,
    round: Cell<u64>,
    moment: Cell<u64>,
}

/// Moments are counted for all arenas together, so that a seal never holds in a later arena.
fn next_moment() -> u64 {
    static MOMENTS: AtomicU64 = AtomicU64::new(1);
    MOMENTS.fetch_add(1, Relaxed)
}

fn pages_of(word: u32, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(word as usize * 64 + bit as usize)
    })
}

impl WriteWatch {
    /// # Safety
    /// The range is an arena's and outlives this. Apart from the word at `alarm`, it is written to
    /// only by this thread, within [`Self::while_writing`].
    pub unsafe fn new(start: *mut u8, length: usize, alarm: usize) -> Option<Self> {
        let page_size = faults::start()?;
        let words = (length / page_size).div_ceil(64);
        Some(Self {
            start,
            page_size,
            alarm_page: (alarm - start.addr()) / page_size,
            words: (0..words).map(|_| PageGroup::default()).collect(),
            histories: RefCell::default(),
            wanted: RefCell::default(),
            round: Cell::new(1),
            moment: Cell::new(next_moment()),
        })
    }

    /// Runs a job that may write to the arena.
    pub fn while_writing<T>(&self, job: impl FnOnce() -> T) -> T {
        faults::with_watch(self, job)
    }

    fn page_at(&self, address: usize) -> Option<usize> {
        let page = address.checked_sub(self.start.addr())? >> self.page_size.trailing_zeros();
        (page / 64 < self.words.len()).then_some(page)
    }

    /// Adds the pages of some memory. What is outside the arena is constant, and is left out.
    pub fn add_pages(&self, memory: Range<usize>, pages: &mut PageSet) {
        if !memory.is_empty()
            && let Some(first) = self.page_at(memory.start)
            && let Some(last) = self.page_at(memory.end - 1)
        {
            for page in first..=last {
                pages.add_word((page / 64) as u32, 1 << (page % 64));
            }
        }
    }

    /// Notes that the pages have been read in this round.
    pub fn seal(&self, pages: PageSet) -> Seal {
        compiler_fence(SeqCst);
        for &(word, bits) in &pages.0 {
            let protected = self.words.get(word as usize);
            let open = protected.map_or(0, |word| bits & !word.protected.load(Relaxed));
            if open != 0 {
                self.wanted.borrow_mut().add_word(word, open);
            }
        }
        let moment = self.moment.get();
        Seal { pages, moment }
    }

    /// Whether every page has been protected ever since the seal was made.
    pub fn is_unbroken(&self, seal: &Seal) -> bool {
        // The compiler cannot see that a write to the arena may clear a page's bit.
        compiler_fence(SeqCst);
        let is_old = |page: usize| self.histories.borrow()[page].moment <= seal.moment;
        seal.pages.0.iter().all(|&(index, bits)| {
            self.words.get(index as usize).is_some_and(|word| {
                word.protected.load(Relaxed) & bits == bits
                    && (word.latest_moment.get() <= seal.moment
                        || pages_of(index, bits).all(is_old))
            })
        })
    }

    /// Protects the pages that were sealed in this round, but for those that keep being written.
    pub fn end_round(&self) {
        let wanted = self.wanted.take();
        if !wanted.0.is_empty() {
            let pages = wanted
                .0
                .iter()
                .flat_map(|&(word, bits)| pages_of(word, bits));
            let due: Vec<_> = pages.filter(|&page| self.is_due(page)).collect();
            for run in due.chunk_by(|a, b| a + 1 == *b) {
                self.protect(run[0]..run[0] + run.len());
            }
            self.round.set(self.round.get() + 1);
        }
        self.moment.set(next_moment());
    }

    fn is_due(&self, page: usize) -> bool {
        let round = self.round.get();
        let mut histories = self.histories.borrow_mut();
        if histories.len() <= page {
            histories.resize(page + 1, PageRecord::default());
        }
        let history = &mut histories[page];
        let rests_until = history.rests_until.get_or_insert_with(|| {
            let was_short = history.round != 0 && round - history.round < SHORT_LIFE;
            history.strikes = if was_short {
                MOST_STRIKES.min(history.strikes + 1)
            } else {
                0
            };
            round + (1 << history.strikes) - 1
        });
        *rests_until <= round && page != self.alarm_page
    }

    fn protect(&self, pages: Range<usize>) {
        if !self.set_writable(pages.clone(), false) {
            // Part of the range may have been protected all the same.
            self.set_writable(pages, true);
            return;
        }
        for page in pages {
            let word = &self.words[page / 64];
            word.protected.fetch_or(1 << (page % 64), Relaxed);
            word.latest_moment.set(self.moment.get());
            let history = &mut self.histories.borrow_mut()[page];
            history.moment = self.moment.get();
            history.round = self.round.get();
            history.rests_until = None;
        }
    }

    fn set_writable(&self, pages: Range<usize>, is_writable: bool) -> bool {
        let start = self.start.wrapping_add(pages.start * self.page_size);
        // SAFETY: the pages are the arena's, and a write to a protected one comes to `on_fault`.
        unsafe { faults::set_writable(start, pages.len() * self.page_size, is_writable) }
    }

    /// Lets the write to an address go on, if its page is protected. A signal handler calls this, so
    /// it takes no lock and allocates nothing.
    #[cfg(unix)]
    pub fn on_fault(&self, address: usize) -> bool {
        let Some(page) = self.page_at(address) else {
            return false;
        };
        let bit = 1 << (page % 64);
        if self.words[page / 64].protected.fetch_and(!bit, Relaxed) & bit == 0 {
            return false;
        }
        if self.set_writable(page..page + 1, true) {
            return true;
        }
        // The system has a limit on separate mappings, which opening all the pages gets back under.
        let mut end = page + 1;
        for (index, word) in (0..).zip(&self.words) {
            let last = pages_of(index, word.protected.swap(0, Relaxed)).last();
            end = end.max(last.map_or(0, |last| last + 1));
        }
        self.set_writable(0..end, true)
    }
}
