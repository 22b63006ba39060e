//! Stands in for the destructors that a Lua error skips.
//!
//! Rust for WebAssembly cannot unwind, so a C++ exception passes its frames without running any of their
//! code. `runtime.cpp` can run code then, and calls back here.

use std::ffi::c_void;
use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bevy_platform::time::Instant;

use super::c_library::{self, ALLOCATED};
use crate::shared::Shared;

/// What the frames that errors have skipped may leave allocated, before their mod counts as out of memory.
const MOST_STRANDED: usize = 64 << 20;

type Callback = unsafe extern "C-unwind" fn(*mut c_void) -> bool;

unsafe extern "C-unwind" {
    fn teacup_call_or_undo(
        job: Callback,
        of_job: *mut c_void,
        undo: Callback,
        of_undo: *mut c_void,
    );
    fn teacup_call_until(job: Callback, of_job: *mut c_void, is_due: Callback, of_due: *mut c_void);
}

/// A closure as C++ takes it. It must outlive the use of the result.
fn callback<F: FnMut() -> bool>(closure: &mut F) -> (Callback, *mut c_void) {
    unsafe extern "C-unwind" fn call<F: FnMut() -> bool>(closure: *mut c_void) -> bool {
        // SAFETY: the pointer is the one that was paired with this function.
        unsafe { (*closure.cast::<F>())() }
    }
    (call::<F>, std::ptr::from_mut(closure).cast())
}

/// Has one of the two C++ functions run `job`, and gives its result if it came to its end.
fn through<T>(
    runner: unsafe extern "C-unwind" fn(Callback, *mut c_void, Callback, *mut c_void),
    job: impl FnOnce() -> T,
    mut other: impl FnMut() -> bool,
) -> Option<T> {
    let mut job = Some(job);
    let mut result = None;
    let mut run = || {
        result = job.take().map(|job| job());
        true
    };
    let (run, of_run) = callback(&mut run);
    let (other, of_other) = callback(&mut other);
    // SAFETY: both closures outlive the call.
    unsafe { runner(run, of_run, other, of_other) };
    result
}

fn or_undo<T>(job: impl FnOnce() -> T, mut undo: impl FnMut()) -> T {
    let undo = || {
        undo();
        true
    };
    through(teacup_call_or_undo, job, undo).expect("an error would have passed this")
}

/// Runs `job`, and then `clean_up` even if a Lua error has ended the job.
pub fn finally<T>(job: impl FnOnce() -> T, mut clean_up: impl FnMut()) -> T {
    let result = or_undo(job, &mut clean_up);
    clean_up();
    result
}

/// Runs the host's code when Luau has called it. An error ends the borrows and the views of the heap that
/// the job began. What it had allocated cannot be freed, so that is charged to the mod.
#[inline]
pub(crate) fn called_by_luau<T>(shared: &Shared, job: impl FnOnce() -> T) -> T {
    let loan = std::ptr::from_ref(&shared.loan).cast_mut();
    // SAFETY: the cell and its value are plain data.
    let loan_before = unsafe { loan.read() };
    let views = shared.heap_views.get();
    let allocated = ALLOCATED.load(Relaxed);
    or_undo(job, || {
        // SAFETY: all of a `RefCell` may change while it is shared. The borrowers that the old count
        // leaves out were in the frames that have just been left.
        unsafe { loan.copy_from_nonoverlapping(&raw const loan_before, 1) };
        shared.heap_views.set(views);
        let stranded = ALLOCATED.swap(allocated, Relaxed).wrapping_sub(allocated);
        let stranded = usize::try_from(stranded.cast_signed()).unwrap_or(0);
        shared.arena.borrow_mut().strand(stranded, MOST_STRANDED);
    })
}

/// What `compile` gives, or none if it takes longer than `limit`. The compiler meets no interrupt, so
/// it is stopped when it allocates.
pub(crate) fn run_compiler<T>(
    limit: Duration,
    compile: impl FnOnce() -> T,
) -> io::Result<Option<T>> {
    c_library::start();
    let start = Instant::now();
    Ok(through(teacup_call_until, compile, || {
        start.elapsed() > limit
    }))
}
