//! Rust's side of the C library that Luau is linked with.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What `malloc` and `realloc` align a block to.
const C_ALIGNMENT: usize = 16;

unsafe extern "C" {
    pub(super) fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    pub(super) fn free(block: *mut u8);
    fn realloc(block: *mut u8, size: usize) -> *mut u8;
    fn __wasm_call_ctors();
}

/// Runs C++'s static constructors, unless that has been done. A library has no `main` to do it.
pub(super) fn start() {
    static STARTED: Once = Once::new();
    // SAFETY: the linker has made this function, and it is called once, before any of Luau.
    STARTED.call_once(|| unsafe { __wasm_call_ctors() });
}

/// The bytes that Rust has allocated and may still free. It may wrap around, so only its changes count.
pub(super) static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

/// Two allocators would each claim the memory that the module starts with, so Rust uses C's.
#[global_allocator]
static ALLOCATOR: CAllocator = CAllocator;

struct CAllocator;

// SAFETY: each method keeps to the contract of the C function that it calls.
unsafe impl GlobalAlloc for CAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.fetch_add(layout.size(), Relaxed);
        unsafe { aligned_alloc(layout.align(), layout.size()) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        ALLOCATED.fetch_sub(layout.size(), Relaxed);
        unsafe { free(block) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        ALLOCATED.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
        unsafe {
            if layout.align() <= C_ALIGNMENT {
                return realloc(block, size);
            }
            let moved = aligned_alloc(layout.align(), size);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                free(block);
            }
            moved
        }
    }
}

/// Luau reads it only for its collector's pacing, which is switched off.
#[unsafe(no_mangle)]
extern "C" fn clock() -> i64 {
    0
}

/// The C library is WASI's, and a page has no WASI. Scripts reach none of these, so each refuses.
macro_rules! refuse {
    ($($name:ident($($parameter:ty),*))*) => {$(
        #[unsafe(export_name = concat!("__imported_wasi_snapshot_preview1_", stringify!($name)))]
        extern "C" fn $name($(_: $parameter),*) -> i32 {
            const NOT_IMPLEMENTED: i32 = 52;
            NOT_IMPLEMENTED
        }
    )*};
}

refuse! {
    clock_time_get(i32, i64, i32)
    fd_close(i32)
    fd_fdstat_get(i32, i32)
    fd_seek(i32, i64, i32, i32)
    fd_write(i32, i32, i32, i32)
}
