//! A mod's limits on time and memory.
//!
//! While the state's alarm rings, Luau calls [`interrupt`] at its next call, return or loop. Once a
//! limit is passed the alarm stays on and every later interrupt fails too, so `pcall` cannot outlast it.

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::time::{Duration, Instant};

use mlua::ffi;

use super::arena::Arena;
use super::stack::Lua;

const OUT_OF_MEMORY: &str = "the mod has used more than its 256 MB of memory";

/// Whose time a job is.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::script) enum Allowance {
    Load,
    Tick,
    /// The host's own work on the state, which runs none of the mod's code.
    Host,
}

#[derive(Clone)]
pub(super) struct Budget {
    allowance: Cell<Allowance>,
    deadline: Cell<Instant>,
    spent: Cell<Duration>,
    overrun: RefCell<Option<String>>,
    /// The allowance that ran out.
    out_of_time: Cell<Option<Allowance>>,
}

impl Budget {
    pub fn new() -> Self {
        Self {
            allowance: Cell::new(Allowance::Host),
            deadline: Cell::new(Instant::now()),
            spent: Cell::default(),
            overrun: RefCell::default(),
            out_of_time: Cell::default(),
        }
    }

    pub fn copy_from(&self, other: &Self) {
        self.spent.set(other.spent.get());
        self.out_of_time.set(other.out_of_time.get());
        self.overrun.replace(other.overrun.borrow().clone());
    }

    pub fn open(&self, allowance: Allowance) -> Instant {
        let now = Instant::now();
        let limit = if allowance == Allowance::Load {
            Duration::from_secs(3)
        } else {
            Duration::from_millis(250)
        };
        self.allowance.set(allowance);
        self.deadline
            .set(now + limit.saturating_sub(self.spent.get()));
        now
    }

    pub fn close(&self, opened: Instant) {
        if self.allowance.replace(Allowance::Host) == Allowance::Tick {
            self.spent.set(self.spent.get() + opened.elapsed());
        }
    }

    pub fn renew(&self) -> Duration {
        self.spent.take()
    }

    pub fn is_overdue_by(&self, grace: Duration) -> bool {
        let is_overdue =
            self.allowance.get() != Allowance::Host && Instant::now() > self.deadline.get() + grace;
        self.out_of_time.set(
            self.out_of_time
                .get()
                .or(is_overdue.then_some(self.allowance.get())),
        );
        is_overdue
    }

    fn cause(&self, arena: &Arena) -> Option<&'static str> {
        match self.out_of_time.get() {
            _ if arena.is_exhausted() => Some(OUT_OF_MEMORY),
            None => None,
            Some(Allowance::Load) => {
                Some("the mod took more than 3 s to load; is there a loop that never ends?")
            }
            _ => Some(
                "the mod ran for more than 250 ms in one tick; is there a loop that never ends?",
            ),
        }
    }

    pub fn overrun(&self, arena: &Arena) -> Option<String> {
        self.overrun
            .borrow()
            .clone()
            .or_else(|| self.cause(arena).map(String::from))
    }
}

pub(super) unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector: c_int) {
    // The collector calls this too, and cannot survive an error.
    if collector < 0 {
        // SAFETY: Luau is at a point where errors may be raised.
        unsafe { Lua::new(state) }.check_budget();
    }
}

impl Lua<'_> {
    /// Raises an error if the mod has passed a limit. A long loop of the host's calls this.
    #[inline]
    pub fn check_budget(self) {
        if self.core().alarm.is_ringing() {
            self.audit();
        }
    }

    #[cold]
    fn audit(self) {
        let core = self.core();
        let budget = &core.budget;
        core.alarm.silence();
        if budget.allowance.get() == Allowance::Host {
            return;
        }
        if !budget.is_overdue_by(Duration::ZERO)
            && !core.arena.borrow().is_exhausted()
            && core.arena.borrow().needs_attention()
        {
            self.collect_garbage();
            core.arena.borrow_mut().collected();
        }
        let Some(cause) = budget.cause(&core.arena.borrow()) else {
            return;
        };
        let message = budget
            .overrun
            .borrow_mut()
            .get_or_insert_with(|| self.placed(cause))
            .clone();
        core.alarm.ring();
        self.raise(message)
    }

    /// Why the mod has been stopped, if it has passed a limit.
    pub fn overrun(self) -> Option<String> {
        self.core().budget.overrun(&self.core().arena.borrow())
    }
}
