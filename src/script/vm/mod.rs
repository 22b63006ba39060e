//! One mod's Luau state, and the only unsafe code in the crate.
//!
//! It is driven through mlua's C bindings and not its `Lua` type, which keeps part of the state on the
//! Rust side. With all of it in one [`arena`], a run can be checkpointed and undone exactly, locals and
//! coroutines included, and addresses (so the order of `pairs`) are the same on every run.

mod alarm;
mod arena;
mod budget;
mod bytecode;
mod guards;
mod pacing;
mod places;
pub(super) mod source;
mod stack;

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::rc::Rc;
use std::time::Duration;

use mlua::ffi;

use self::alarm::Alarm;
use self::arena::Arena;
pub(super) use self::budget::Allowance;
use self::budget::Budget;
pub(super) use self::places::Place;
pub(super) use self::stack::{Kind, Lua, Native};
use super::Context;
use super::host::ModId;

/// What the C callbacks reach. It is boxed, so that it never moves.
struct Core {
    context: Context,
    /// It points into the arena, so it is dropped first.
    alarm: Alarm,
    arena: RefCell<Arena>,
    budget: Budget,
    released: Rc<RefCell<Vec<c_int>>>,
    /// Whether Luau may run its built-in functions without looking them up.
    fast: Cell<bool>,
}

pub(super) struct Vm {
    state: *mut ffi::lua_State,
    core: Box<Core>,
}

/// Keeps a Lua value alive for the host. It is let go when the last clone is dropped.
#[derive(Clone, Debug)]
pub(super) struct Ref {
    index: c_int,
    pub module: ModId,
    lease: Rc<Lease>,
}

#[derive(Debug)]
struct Lease {
    index: c_int,
    released: Rc<RefCell<Vec<c_int>>>,
}

/// A [`Ref`] that does not keep its value alive: for the moment between finding a function and pushing it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(c_int);

impl Ref {
    pub fn key(&self) -> Key {
        Key(self.index)
    }
}

impl PartialEq for Ref {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.lease, &other.lease)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.released.borrow_mut().push(self.index);
    }
}

pub(super) struct Checkpoint {
    heap: arena::Snapshot,
    budget: Budget,
    released: Vec<c_int>,
    fast: bool,
}

/// Where the two functions that every entry needs stay, on the main thread's stack.
const ENTRY: c_int = 1;
const HANDLER: c_int = 2;

type Job<'a> = &'a mut dyn FnMut(Lua);

impl Vm {
    pub fn new(context: Context) -> Result<Self, String> {
        let arena =
            RefCell::new(Arena::reserve().ok_or("the system has no memory for another Lua state")?);
        let (alarm, budget) = (Alarm::new(), Budget::new());
        let core = Box::new(Core {
            context,
            alarm,
            arena,
            budget,
            released: Rc::default(),
            fast: Cell::new(true),
        });
        let pointer = std::ptr::from_ref::<Core>(&core)
            .cast_mut()
            .cast::<c_void>();
        // SAFETY: the state lives in `core`'s arena, and as long. The arena is empty, so nothing here runs out of memory.
        let state = unsafe {
            let state = ffi::lua_newstate(allocate, pointer);
            if state.is_null() {
                return Err("the system has no memory for another Lua state".into());
            }
            (*ffi::lua_callbacks(state)).userdata = pointer;
            core.alarm.attach(state);
            // With no headroom the collector never rests. Its work then follows allocation and not the
            // clock, which makes every tick pay the same, and every run collect at the same moments.
            ffi::lua_gc(state, ffi::LUA_GCSETGOAL, 100);
            // Printed addresses count from the arena's start.
            ffi::lua_setpointerencodekey(
                state,
                0,
                1,
                0,
                (core.arena.borrow().start() as u64).wrapping_neg(),
            );
            let libraries = [
                ffi::luaopen_base,
                ffi::luaopen_coroutine,
                ffi::luaopen_table,
                ffi::luaopen_string,
            ];
            for open in libraries.into_iter().chain([
                ffi::luaopen_bit32,
                ffi::luaopen_utf8,
                ffi::luaopen_math,
                ffi::luaopen_vector,
            ]) {
                ffi::lua_pushcfunction(state, open);
                ffi::lua_call(state, 0, 0);
            }
            ffi::lua_pushcfunction(state, run_job);
            ffi::lua_pushcfunction(state, stack::describe_error);
            state
        };
        let vm = Self { state, core };
        vm.enter(Allowance::Host, guards::install)?;
        Ok(vm)
    }

    /// Runs `job` with errors caught. What the job leaves on the stack is dropped.
    pub fn enter<T>(&self, allowance: Allowance, job: impl FnOnce(Lua) -> T) -> Result<T, String> {
        let (mut job, mut result) = (Some(job), None);
        let mut once = |lua: Lua| result = job.take().map(|job| job(lua));
        let mut job: Job = &mut once;
        let started = self.core.budget.open(allowance);
        self.core.alarm.ring();
        // SAFETY: the stack holds ENTRY and HANDLER and has room to spare, `job` outlives the call, and
        // whatever can raise an error runs inside it.
        let fault = unsafe {
            for index in self.core.released.borrow_mut().drain(..) {
                ffi::lua_unref(self.state, index);
            }
            // Most of what a load makes stays, so the collector rests. The arena still calls for it if memory runs high.
            if allowance == Allowance::Load {
                ffi::lua_gc(self.state, ffi::LUA_GCSTOP, 0);
            }
            let top = ffi::lua_gettop(self.state);
            ffi::lua_pushvalue(self.state, ENTRY);
            ffi::lua_pushvalue(self.state, HANDLER);
            ffi::lua_pushlightuserdatatagged(self.state, (&raw mut job).cast(), 0);
            let failed = ffi::lua_pcall(self.state, 2, 0, HANDLER) != ffi::LUA_OK;
            let fault = failed.then(|| Lua::new(self.state).error_text());
            ffi::lua_settop(self.state, top);
            if allowance == Allowance::Load {
                ffi::lua_gc(self.state, ffi::LUA_GCRESTART, 0);
            }
            fault
        };
        self.core.budget.close(started);
        result.ok_or_else(|| fault.unwrap_or_default())
    }

    pub fn context(&self) -> &Context {
        &self.core.context
    }

    /// Gives the mod a new tick's time, and says how much of the last it used.
    pub fn renew_budget(&self) -> Duration {
        self.core.budget.renew()
    }

    /// Why the mod has been stopped, if it has passed a limit.
    pub fn overrun(&self) -> Option<String> {
        self.core.budget.overrun(&self.core.arena.borrow())
    }

    pub fn memory(&self) -> usize {
        self.core.arena.borrow().used()
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let (core, _held) = (&self.core, alarm::hold());
        Checkpoint {
            heap: core.arena.borrow().snapshot(),
            budget: core.budget.clone(),
            released: core.released.borrow().clone(),
            fast: core.fast.get(),
        }
    }

    /// Every [`Ref`] made since the checkpoint must have been dropped, and every older one kept.
    pub fn roll_back(&mut self, checkpoint: &Checkpoint) {
        let _held = alarm::hold();
        self.core.arena.borrow_mut().restore(&checkpoint.heap);
        self.core.budget.copy_from(&checkpoint.budget);
        self.core.released.replace(checkpoint.released.clone());
        self.core.fast.set(checkpoint.fast);
    }
}

// No `lua_close`: the state owns nothing outside its arena, which is unmapped whole.

unsafe extern "C" fn allocate(
    core: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // SAFETY: Luau hands back the pointer given to `lua_newstate`, and a block that came from here with its size.
    unsafe {
        let core = &*core.cast::<Core>();
        // A library function that builds something huge meets no interrupt, but it does come here. An
        // interrupt can name the line and this cannot, so one is given time to come first.
        if new > old && new >= 1 << 16 && core.budget.is_overdue_by(Duration::from_millis(250)) {
            return std::ptr::null_mut();
        }
        let mut arena = core.arena.borrow_mut();
        let block = arena.reallocate(block.cast(), old, new);
        if arena.needs_attention() {
            core.alarm.ring();
        }
        block.cast()
    }
}

unsafe extern "C-unwind" fn run_job(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only `enter` calls this, with the error handler and then a pointer to its job. The handler stays at 1.
    unsafe {
        let job = ffi::lua_tolightuserdata(state, 2).cast::<Job>();
        ffi::lua_settop(state, 1);
        (*job)(Lua::new(state));
    }
    0
}
