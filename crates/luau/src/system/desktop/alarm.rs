//! Switches a state's interrupt on a hundred times a second.
//!
//! Calling the host at every call and loop would cost more than most scripts do. So the interrupt is
//! off, and costs Luau one test, until a shared thread sets it. Luau allows that from any thread.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::Duration;

use mlua_sys as ffi;

use crate::system::Interrupt;

const PERIOD: Duration = Duration::from_millis(10);

/// A state's pointer to its interrupt, and the value that switches it on.
#[derive(Clone, Copy)]
struct Switch {
    pointer: &'static AtomicUsize,
    on: usize,
}

/// The thread's way to a switch. It is emptied before the state's memory goes.
type SharedSwitch = Mutex<Option<Switch>>;

static SWITCHES: Mutex<Vec<Weak<SharedSwitch>>> = Mutex::new(Vec::new());

#[derive(Default)]
pub(crate) struct Alarm {
    switch: OnceCell<Switch>,
    shared: Arc<SharedSwitch>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn ring_for_ever() {
    loop {
        std::thread::sleep(PERIOD);
        lock(&SWITCHES).retain(|shared| {
            let Some(shared) = shared.upgrade() else {
                return false;
            };
            if let Ok(held) = shared.try_lock()
                && let Some(switch) = *held
            {
                switch.pointer.store(switch.on, Relaxed);
            }
            true
        });
    }
}

impl Alarm {
    /// # Safety
    /// The state's memory outlives this alarm.
    pub unsafe fn attach(&self, state: *mut ffi::lua_State, interrupt: Interrupt) {
        // SAFETY: an optional function pointer is an aligned word, in which zero is none. The
        // reference is given up when the alarm is dropped.
        let pointer = unsafe {
            AtomicUsize::from_ptr((&raw mut (*ffi::lua_callbacks(state)).interrupt).cast())
        };
        let on = interrupt as usize;
        *lock(&self.shared) = Some(*self.switch.get_or_init(|| Switch { pointer, on }));
        lock(&SWITCHES).push(Arc::downgrade(&self.shared));
        static STARTED: Once = Once::new();
        STARTED.call_once(|| drop(std::thread::spawn(ring_for_ever)));
    }

    /// Runs a job during which the thread does not write to the state.
    pub fn while_paused<T>(&self, job: impl FnOnce() -> T) -> T {
        let _held = lock(&self.shared);
        self.silence();
        job()
    }

    pub fn ring(&self) {
        if let Some(switch) = self.switch.get() {
            switch.pointer.store(switch.on, Relaxed);
        }
    }

    #[inline]
    pub fn is_ringing(&self) -> bool {
        self.switch
            .get()
            .is_some_and(|switch| switch.pointer.load(Relaxed) != 0)
    }

    pub fn silence(&self) {
        if let Some(switch) = self.switch.get() {
            switch.pointer.store(0, Relaxed);
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        *lock(&self.shared) = None;
    }
}
