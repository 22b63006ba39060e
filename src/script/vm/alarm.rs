//! Switches a state's interrupt on a hundred times a second.
//!
//! Calling the host at every call and loop would cost more than most scripts do. So the interrupt is
//! off, and costs Luau one test, until a shared thread sets it: the use that Luau allows from any thread.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use mlua::ffi;

const PERIOD: Duration = Duration::from_millis(10);

/// Each live state's pointer to its interrupt.
static SLOTS: Mutex<Vec<&'static AtomicUsize>> = Mutex::new(Vec::new());
/// Stands in until the state exists.
static NO_SLOT: AtomicUsize = AtomicUsize::new(0);

pub(super) struct Alarm(Cell<&'static AtomicUsize>);

/// While this is held, the thread writes to no state.
pub(super) fn hold() -> MutexGuard<'static, Vec<&'static AtomicUsize>> {
    SLOTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn ring(slot: &AtomicUsize) {
    slot.store(super::budget::interrupt as *const () as usize, Relaxed);
}

impl Alarm {
    pub fn new() -> Self {
        static STARTED: Once = Once::new();
        STARTED.call_once(|| {
            std::thread::spawn(|| {
                loop {
                    std::thread::sleep(PERIOD);
                    hold().iter().copied().for_each(ring);
                }
            });
        });
        Self(Cell::new(&NO_SLOT))
    }

    /// # Safety
    /// The state outlives this alarm.
    pub unsafe fn attach(&self, state: *mut ffi::lua_State) {
        // SAFETY: an optional function pointer is an aligned word, and zero is none.
        self.0.set(unsafe {
            AtomicUsize::from_ptr((&raw mut (*ffi::lua_callbacks(state)).interrupt).cast())
        });
        hold().push(self.0.get());
    }

    pub fn ring(&self) {
        ring(self.0.get());
    }

    #[inline]
    pub fn is_ringing(&self) -> bool {
        self.0.get().load(Relaxed) != 0
    }

    pub fn silence(&self) {
        self.0.get().store(0, Relaxed);
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        hold().retain(|&slot| !std::ptr::eq(slot, self.0.get()));
    }
}
