//! Stops a script that has passed its limit on time or memory.
//!
//! While the state's alarm rings, Luau calls [`interrupt`] at its next call, return or loop. Once a
//! limit is passed the alarm stays on and every later interrupt fails too, so `pcall` cannot outlast it.

use std::ffi::c_void;
use std::time::Duration;

use mlua_sys as ffi;

use super::budget::Allowance;
use super::collector::Collector;
use super::error::Error;
use super::shared::Shared;
use super::stack::Lua;
use super::system::finally;

/// Reading the clock costs little beside filling a block of this size.
const LARGE_BLOCK: usize = 1 << 16;
/// An interrupt can name the line at fault and the allocator cannot, so one is given this long to come.
const ALLOCATOR_GRACE: Duration = Duration::from_millis(250);

pub(super) unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector_phase: i32) {
    // The collector calls this too, and cannot survive an error.
    if collector_phase < 0 {
        // SAFETY: Luau is running a script, at a point where errors may be raised.
        unsafe { Lua::new(state) }.check_budget();
    }
}

pub(super) unsafe extern "C" fn allocate(
    shared: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
) -> *mut c_void {
    // SAFETY: Luau hands back the pointer that `lua_newstate` was given.
    let shared = unsafe { &*shared.cast::<Shared>() };
    let grows = new_size > old_size;
    // A library function that builds something huge meets no interrupt, but it does come here.
    if grows
        && new_size >= LARGE_BLOCK
        && shared
            .status
            .borrow_mut()
            .budget
            .is_overdue_by(ALLOCATOR_GRACE)
    {
        return std::ptr::null_mut();
    }
    if grows {
        shared.has_grown.set(true);
        shared.alarm.ring();
    }
    let mut arena = shared.arena.borrow_mut();
    // SAFETY: Luau hands back a block that came from here, with its size.
    unsafe { arena.reallocate(block.cast(), old_size, new_size) }.cast()
}

impl Lua<'_> {
    /// Raises an error if the mod has passed a limit. A long loop of the host's calls this.
    #[inline]
    pub fn check_budget(self) {
        if self.shared().alarm.is_ringing() {
            self.enforce_limits();
        }
    }

    /// Runs work of the host's, such as decoding a file, outside the time limit. The caller must bound
    /// how much of it a script can ask for.
    pub fn untimed<T>(self, work: impl FnOnce() -> T) -> T {
        let status = &self.shared().status;
        let pause = status.borrow_mut().budget.pause();
        finally(work, || status.borrow_mut().budget.resume(pause))
    }

    /// Why the mod has been stopped, if it has passed a limit.
    pub fn overrun(self) -> Option<Error> {
        self.shared().overrun()
    }

    #[cold]
    fn enforce_limits(self) {
        let shared = self.shared();
        shared.alarm.silence();
        let allowance = shared.status.borrow().budget.allowance();
        if allowance == Allowance::Host {
            return;
        }
        shared
            .status
            .borrow_mut()
            .budget
            .is_overdue_by(Duration::ZERO);
        // The alarm also rings by the clock, which must not decide when garbage is collected.
        if shared.overrun_cause().is_none() && shared.has_grown.take() {
            self.collect_garbage(allowance);
        }
        let Some(cause) = shared.overrun_cause() else {
            return;
        };
        let placed = self.placed(cause);
        let error = shared
            .status
            .borrow_mut()
            .overrun
            .get_or_insert(placed)
            .clone();
        shared.alarm.ring();
        self.raise(error)
    }

    /// Does the collector's work for what has been allocated since it last ran.
    pub(super) fn collect_garbage(self, allowance: Allowance) {
        let shared = self.shared();
        if shared.heap_views.get() > 0 {
            return;
        }
        let before = shared.status.borrow().collector;
        let is_due_in_full = shared.arena.borrow().is_due_for_full_collection();
        // SAFETY, for the three calls: the host has no view of the heap, so all that it holds is on
        // the stack or in the registry.
        let after = if is_due_in_full {
            let after = unsafe { Collector::collect(self.state) };
            shared.arena.borrow_mut().collected();
            after
        } else if allowance == Allowance::Load {
            // Most of what a load makes stays.
            Collector::resting(unsafe { ffi::lua_gc(self.state, ffi::LUA_GCCOUNT, 0) })
        } else {
            unsafe { before.step(self.state) }
        };
        shared.status.borrow_mut().collector = after;
    }
}
