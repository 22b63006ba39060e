//! No thread can switch the interrupt on, so it is always on, and the alarm rings once in so many looks.

use std::cell::Cell;

use mlua_sys as ffi;

use crate::system::Interrupt;

/// Few enough that a loop of slow library calls is soon stopped, and enough that reading the clock costs little.
const LOOKS: u32 = 64;

#[derive(Default)]
pub(crate) struct Alarm {
    looks_left: Cell<u32>,
}

impl Alarm {
    /// # Safety
    /// The state is live.
    pub unsafe fn attach(&self, state: *mut ffi::lua_State, interrupt: Interrupt) {
        // SAFETY: the caller has promised it.
        unsafe { (*ffi::lua_callbacks(state)).interrupt = Some(interrupt) };
    }

    pub fn while_paused<T>(&self, job: impl FnOnce() -> T) -> T {
        job()
    }

    pub fn ring(&self) {
        self.looks_left.set(0);
    }

    #[inline]
    pub fn is_ringing(&self) -> bool {
        let left = self.looks_left.get();
        self.looks_left.set(left.saturating_sub(1));
        left == 0
    }

    pub fn silence(&self) {
        self.looks_left.set(LOOKS);
    }
}
