//! Decides when the garbage collector works.
//!
//! Luau's own pacing reads the wall clock, which would make addresses and weak tables differ from run
//! to run. So its collector is stopped, and is stepped from here by the amount allocated alone.

use mlua_sys as ffi;

/// A cycle starts when the heap has grown by this share of what the last one left.
const GROWTH_DIVISOR: i32 = 4;
/// A step is taken for this many kilobytes of allocation, which keeps each one short.
const STEP_KILOBYTES: i32 = 4;
/// The collector is paid this many times what was allocated, so that a cycle ends soon after it starts.
const SPEED: i32 = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Collector {
    /// The heap's size in kilobytes up to which no work is owed.
    paid_up_to: i32,
}

impl Collector {
    /// Does the work that is owed for what has been allocated.
    ///
    /// # Safety
    /// `state` is live, and at a point where Luau may collect.
    pub unsafe fn step(self, state: *mut ffi::lua_State) -> Self {
        // SAFETY: the caller has promised it.
        let control = |what, amount| unsafe { ffi::lua_gc(state, what, amount) };
        let owed = control(ffi::LUA_GCCOUNT, 0) - self.paid_up_to;
        if owed < STEP_KILOBYTES {
            return self;
        }
        let has_finished = control(ffi::LUA_GCSTEP, owed * SPEED) != 0;
        control(ffi::LUA_GCSTOP, 0);
        let size = control(ffi::LUA_GCCOUNT, 0);
        if has_finished {
            Self::resting(size)
        } else {
            Self { paid_up_to: size }
        }
    }

    /// Collects all garbage at once.
    ///
    /// # Safety
    /// As for [`Self::step`].
    pub unsafe fn collect(state: *mut ffi::lua_State) -> Self {
        // SAFETY: the caller has promised it.
        unsafe {
            ffi::lua_gc(state, ffi::LUA_GCCOLLECT, 0);
            ffi::lua_gc(state, ffi::LUA_GCSTOP, 0);
            Self::resting(ffi::lua_gc(state, ffi::LUA_GCCOUNT, 0))
        }
    }

    /// Owes nothing until a heap of `size` kilobytes has grown.
    pub fn resting(size: i32) -> Self {
        Self {
            paid_up_to: size + size / GROWTH_DIVISOR,
        }
    }
}
