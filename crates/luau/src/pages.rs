//! A range of addresses that costs no memory until it is committed.

const MEGABYTE: usize = 1 << 20;
/// Room for the arena's ceiling and for fragmentation.
pub(super) const SPAN: usize = 768 * MEGABYTE;
/// Luau hashes the low 32 bits of an address, so these must be the same on every run.
const ALIGNMENT: usize = 1 << 32;
/// Memory is committed this much at a time, to keep system calls rare.
const COMMIT_STEP: usize = 2 * MEGABYTE;

pub(super) struct Pages {
    reservation: system::Reservation,
    committed: usize,
}

impl Pages {
    pub fn reserve() -> Option<Self> {
        // Under a tight limit on address space, an unaligned range is better than none.
        let reservation = system::Reservation::new(SPAN, ALIGNMENT)
            .or_else(|| system::Reservation::new(SPAN, MEGABYTE))?;
        Some(Self {
            reservation,
            committed: 0,
        })
    }

    pub fn start(&self) -> *mut u8 {
        self.reservation.start
    }

    /// Makes the first `length` bytes usable. They start as zeros, and stay usable.
    pub fn commit(&mut self, length: usize) -> Option<()> {
        if length > self.committed {
            let length = length.next_multiple_of(COMMIT_STEP);
            self.reservation
                .commit(self.committed, length)
                .then_some(())?;
            self.committed = length;
        }
        Some(())
    }
}

#[cfg(unix)]
mod system {
    pub struct Reservation {
        pub start: *mut u8,
        length: usize,
    }

    impl Reservation {
        pub fn new(length: usize, alignment: usize) -> Option<Self> {
            let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
            let anywhere = std::ptr::null_mut();
            // SAFETY: this is a new private mapping, of which only the parts around the aligned range
            // are unmapped.
            unsafe {
                let wide = libc::mmap(anywhere, length + alignment, libc::PROT_NONE, flags, -1, 0);
                if wide == libc::MAP_FAILED {
                    return None;
                }
                let lead = wide.addr().next_multiple_of(alignment) - wide.addr();
                if lead > 0 {
                    libc::munmap(wide, lead);
                }
                libc::munmap(wide.add(lead + length), alignment - lead);
                let start = wide.add(lead).cast();
                Some(Self { start, length })
            }
        }

        pub fn commit(&self, from: usize, to: usize) -> bool {
            let start = self.start.wrapping_add(from).cast();
            let usable = libc::PROT_READ | libc::PROT_WRITE;
            // SAFETY: the range is within the mapping.
            to <= self.length && unsafe { libc::mprotect(start, to - from, usable) } == 0
        }
    }

    impl Drop for Reservation {
        fn drop(&mut self) {
            // SAFETY: this is the whole of what is left of the mapping.
            unsafe { libc::munmap(self.start.cast(), self.length) };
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

        pub fn commit(&self, from: usize, to: usize) -> bool {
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
