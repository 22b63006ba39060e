//! A range of addresses that costs no memory until it is committed.

const MEGABYTE: usize = 1 << 20;
/// Room for the arena's ceiling and for fragmentation.
const SPAN: usize = 768 * MEGABYTE;
/// Luau hashes the low 32 bits of an address, so these must be the same on every run.
const ALIGNMENT: usize = 1 << 32;
/// Memory is committed this much at a time, to keep system calls rare.
const COMMIT_STEP: usize = MEGABYTE / 2;

pub(crate) struct Pages {
    reservation: system::Reservation,
    committed: usize,
}

impl Pages {
    pub fn reserve() -> Option<Self> {
        let reservation = system::Reservation::new(SPAN, ALIGNMENT)?;
        Some(Self {
            reservation,
            committed: 0,
        })
    }

    /// Where a committed offset is.
    pub fn address(&self, offset: usize) -> *mut u8 {
        self.reservation.start.wrapping_add(offset)
    }

    /// The offset of an address in the state.
    #[inline]
    pub fn offset(&self, address: usize) -> usize {
        address.wrapping_sub(self.reservation.start.addr())
    }

    /// Makes all up to `to` usable for good, and gives the end of what is.
    pub fn commit(&mut self, _from: usize, to: usize) -> Option<usize> {
        if to > self.committed {
            let length = to.next_multiple_of(COMMIT_STEP);
            self.reservation
                .commit(self.committed, length)
                .then_some(())?;
            self.committed = length;
        }
        Some(self.committed)
    }
}

#[cfg(unix)]
mod system {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    /// The aligned places that are tried. They begin above a program's own image.
    const FIRST_PLACE: usize = 16;
    const PLACES: usize = 8192;

    pub struct Reservation {
        pub start: *mut u8,
        length: usize,
        /// How much of the length is mapped.
        mapped: usize,
    }

    /// Maps a range that cannot be used yet, unless something else is there.
    fn map(address: usize, length: usize) -> Option<*mut u8> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
        let wish = std::ptr::without_provenance_mut(address);
        // SAFETY: the address is only a wish, so this is a new mapping that replaces none.
        unsafe {
            let start = libc::mmap(wish, length, libc::PROT_NONE, flags, -1, 0);
            if start != wish && start != libc::MAP_FAILED {
                libc::munmap(start, length);
            }
            (start == wish).then_some(start.cast())
        }
    }

    /// Whether addresses count against a limit even while they are unused, as under `ulimit -v`.
    fn are_addresses_scarce() -> bool {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the pointer is to a limit.
        unsafe { libc::getrlimit(libc::RLIMIT_AS, &raw mut limit) };
        limit.rlim_cur != libc::RLIM_INFINITY
    }

    impl Reservation {
        /// Where addresses are scarce, it maps only as it grows. The system hands out no others nearby.
        pub fn new(length: usize, alignment: usize) -> Option<Self> {
            static NEXT_PLACE: AtomicUsize = AtomicUsize::new(0);
            let mapped = if are_addresses_scarce() {
                super::COMMIT_STEP
            } else {
                length
            };
            let places =
                (0..PLACES).map(|_| FIRST_PLACE + NEXT_PLACE.fetch_add(1, Relaxed) % PLACES);
            let start = places
                .map(|place| place * alignment)
                .find_map(|address| map(address, mapped))?;
            Some(Self {
                start,
                length,
                mapped,
            })
        }

        pub fn commit(&mut self, from: usize, to: usize) -> bool {
            if to > self.length {
                return false;
            }
            if to > self.mapped {
                if map(self.start.addr() + self.mapped, to - self.mapped).is_none() {
                    return false;
                }
                self.mapped = to;
            }
            let start = self.start.wrapping_add(from).cast();
            let usable = libc::PROT_READ | libc::PROT_WRITE;
            // SAFETY: the range is within the mapping.
            unsafe { libc::mprotect(start, to - from, usable) == 0 }
        }
    }

    impl Drop for Reservation {
        fn drop(&mut self) {
            // SAFETY: this is the whole of the mapping.
            unsafe { libc::munmap(self.start.cast(), self.mapped) };
        }
    }
}

#[cfg(windows)]
mod system {
    const MEM_COMMIT: u32 = 0x1000;
    const MEM_RESERVE: u32 = 0x2000;
    const MEM_RELEASE: u32 = 0x8000;
    const PAGE_NOACCESS: u32 = 1;
    const PAGE_READWRITE: u32 = 4;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn VirtualAlloc(address: *mut u8, size: usize, kind: u32, protection: u32) -> *mut u8;
        fn VirtualFree(address: *mut u8, size: usize, kind: u32) -> i32;
    }

    /// Windows cannot release part of a reservation, so the slack around the aligned range is kept.
    pub struct Reservation {
        pub start: *mut u8,
        length: usize,
        wide: *mut u8,
    }

    impl Reservation {
        pub fn new(length: usize, alignment: usize) -> Option<Self> {
            let anywhere = std::ptr::null_mut();
            // SAFETY: this reserves new addresses, and touches none that are in use.
            let wide =
                unsafe { VirtualAlloc(anywhere, length + alignment, MEM_RESERVE, PAGE_NOACCESS) };
            (!wide.is_null()).then(|| Self {
                start: wide.map_addr(|address| address.next_multiple_of(alignment)),
                length,
                wide,
            })
        }

        pub fn commit(&mut self, from: usize, to: usize) -> bool {
            let start = self.start.wrapping_add(from);
            // SAFETY: the range is within the reservation.
            to <= self.length
                && !unsafe { VirtualAlloc(start, to - from, MEM_COMMIT, PAGE_READWRITE) }.is_null()
        }
    }

    impl Drop for Reservation {
        fn drop(&mut self) {
            // SAFETY: this is the address that the reservation was given.
            unsafe { VirtualFree(self.wide, 0, MEM_RELEASE) };
        }
    }
}
