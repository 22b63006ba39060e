//! One Luau state: making it, entering it, and going back to a checkpoint.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::{Rc, Weak};
use std::time::Duration;

use mlua_sys as ffi;

use super::arena::{Arena, ArenaSnapshot};
use super::budget::Allowance;
use super::calls::handle_error;
use super::error::Error;
use super::heap::Heap;
use super::limits::{allocate, interrupt};
use super::refs::{Key, Refs, Slots};
use super::shared::{Loan, Shared, VmStatus};
use super::stack::Lua;
use super::system::{Alarm, called_by_luau, finally};
use super::{guards, loops};

/// Where the two functions that every entry needs stay, on the main thread's stack.
const ENTRY: i32 = 1;
const HANDLER: i32 = 2;

pub(super) const LIBRARIES: [ffi::lua_CFunction; 8] = [
    ffi::luaopen_base,
    ffi::luaopen_coroutine,
    ffi::luaopen_table,
    ffi::luaopen_string,
    ffi::luaopen_bit32,
    ffi::luaopen_utf8,
    ffi::luaopen_math,
    ffi::luaopen_vector,
];

thread_local! {
    /// One state runs at a time, because a state's protected call would catch another state's errors.
    static IS_THREAD_IN_LUA: Cell<bool> = const { Cell::new(false) };
}

/// There is no `lua_close`: the state owns nothing outside its arena, which is unmapped whole.
pub struct Vm {
    state: *mut ffi::lua_State,
    /// Luau holds a pointer to this, which an `Rc` allows while the `Vm` moves.
    shared: Rc<Shared>,
    /// It stays set if a job panics, since the state is then in the middle of a call.
    is_running: Cell<bool>,
    /// The checkpoint that was last taken or restored, with which the next shares what is unchanged.
    latest: RefCell<Option<Rc<SavedVm>>>,
}

/// A state as it was. The keys that the host had then must be kept beside it.
#[derive(Clone)]
pub struct Checkpoint(Option<Rc<SavedVm>>);

struct SavedVm {
    owner: Weak<Shared>,
    heap: ArenaSnapshot,
    slots: Rc<Slots>,
    status: VmStatus,
}

type Job<'a> = &'a mut dyn FnMut(Lua);

/// Marks the thread as being in Lua until it is dropped, which a panic does too.
struct InLua;

impl Drop for InLua {
    fn drop(&mut self) {
        IS_THREAD_IN_LUA.set(false);
    }
}

impl Vm {
    /// Native functions reach `context`. Files whose names begin with `library_prefix` are a library's.
    pub fn new(context: Rc<dyn Any>, library_prefix: &'static str) -> Result<Self, Error> {
        let no_memory = || Error::new(None, "the system has no memory for another Lua state");
        let shared = Rc::new(Shared {
            context_type: (*context).type_id(),
            context,
            library_prefix,
            alarm: Alarm::default(),
            arena: RefCell::new(Arena::reserve().ok_or_else(no_memory)?),
            loan: RefCell::default(),
            has_changed: Cell::new(true),
            heap_views: Cell::new(0),
            refs: Refs::default(),
            registry: Cell::new(0),
            status: RefCell::default(),
            has_grown: Cell::new(false),
            raised: Cell::new(None),
            caught: Cell::new(None),
        });
        let pointer = Rc::as_ptr(&shared).cast_mut().cast::<c_void>();
        // SAFETY: `allocate` takes this pointer, whose target owns the state's memory.
        let state = unsafe { ffi::lua_newstate(allocate, pointer) };
        if state.is_null() {
            return Err(no_memory());
        }
        let start = shared.arena.borrow().start() as u64;
        // SAFETY: the state is new, and its memory outlives the alarm. What is made here fits in the
        // pages that the state has already committed, so no error is raised.
        unsafe {
            (*ffi::lua_callbacks(state)).userdata = pointer;
            shared.alarm.attach(state, interrupt);
            let registry = ffi::lua_topointer(state, ffi::LUA_REGISTRYINDEX);
            shared.registry.set(registry as usize);
            ffi::lua_gc(state, ffi::LUA_GCSTOP, 0);
            // Printed addresses count from the arena's start.
            ffi::lua_setpointerencodekey(state, 0, 1, 0, start.wrapping_neg());
            for open in LIBRARIES {
                ffi::lua_pushcfunction(state, open);
                ffi::lua_call(state, 0, 0);
            }
            ffi::lua_pushcfunction(state, run_job);
            ffi::lua_pushcfunction(state, handle_error);
        }
        let vm = Self {
            state,
            shared,
            is_running: Cell::new(false),
            latest: RefCell::default(),
        };
        vm.enter(Allowance::Load, guards::install)?;
        vm.enter(Allowance::Load, loops::install)?;
        Ok(vm)
    }

    /// Runs `job` with errors caught. What it leaves on the stack is dropped. A job cannot enter a
    /// state, neither this one nor another.
    pub fn enter<T>(&self, allowance: Allowance, job: impl FnOnce(Lua) -> T) -> Result<T, Error> {
        let mut job = Some(job);
        let mut result = None;
        self.run(allowance, &mut |lua| {
            lua.release_dropped();
            lua.forget_cursors();
            result = job.take().map(|job| job(lua));
            lua.truncate(0);
            lua.collect_garbage(allowance);
        })?;
        Ok(result.expect("a call that raised no error has run its job"))
    }

    /// The same as [`Self::enter`], with a value lent to the job and to the natives that it calls.
    pub fn enter_with<L: Any, T>(
        &self,
        allowance: Allowance,
        lent: &mut L,
        job: impl FnOnce(Lua) -> T,
    ) -> Result<T, Error> {
        self.enter(allowance, |lua| {
            let loan = Loan(Some((TypeId::of::<L>(), std::ptr::from_mut(lent).cast())));
            self.shared.loan.replace(loan);
            // The job's own borrows must be over before the loan ends, also after an error.
            let job = || called_by_luau(&self.shared, || job(lua));
            finally(job, || _ = self.shared.loan.take())
        })
    }

    /// A view of the state's tables. Reading through it changes nothing, and needs no job.
    pub fn heap(&self) -> Heap<'_> {
        // SAFETY: a view only reads the stack, so it raises no error and needs no protected call.
        unsafe { Lua::new(self.state) }.heap()
    }

    /// How many values have been kept since [`Self::keep_only`] was last called.
    pub fn newly_kept(&self) -> usize {
        self.shared.refs.fresh()
    }

    /// Lets go of every kept value but these. During a job, which may hold more, it does nothing.
    pub fn keep_only(&self, keys: impl IntoIterator<Item = Key>) {
        if !self.is_running.get() {
            self.shared.has_changed.set(true);
            self.shared.refs.keep_only(keys);
        }
    }

    pub(super) fn run(&self, allowance: Allowance, mut job: Job) -> Result<(), Error> {
        if self.is_running.get() || IS_THREAD_IN_LUA.replace(true) {
            return Err(Error::new(None, "a Lua state is already running"));
        }
        let _in_lua = InLua;
        let shared = &self.shared;
        self.is_running.set(true);
        shared.has_changed.set(true);
        shared.status.borrow_mut().budget.open(allowance);
        shared.has_grown.set(false);
        // The first interrupt stops a script that passed a limit in an earlier job.
        shared.alarm.ring();
        // SAFETY: no call is running, so the stack holds ENTRY and HANDLER and has room to spare.
        // `job` outlives the call, and whatever can raise an error runs inside it.
        let status = unsafe {
            ffi::lua_pushvalue(self.state, ENTRY);
            ffi::lua_pushvalue(self.state, HANDLER);
            ffi::lua_pushlightuserdatatagged(self.state, (&raw mut job).cast(), 0);
            let status = ffi::lua_pcall(self.state, 2, 0, HANDLER);
            ffi::lua_settop(self.state, HANDLER);
            status
        };
        shared.status.borrow_mut().budget.close();
        self.is_running.set(false);
        if status == ffi::LUA_OK {
            return Ok(());
        }
        let caught = shared.caught.take().map(|error| *error);
        Err(caught
            .or_else(|| self.overrun())
            .unwrap_or_else(|| Error::new(None, "error in error handling")))
    }

    /// Gives the mod a new tick's time, and says how much of the last it used.
    pub fn renew_budget(&self) -> Duration {
        self.shared.status.borrow_mut().budget.renew()
    }

    /// Why the mod has been stopped, if it has passed a limit.
    pub fn overrun(&self) -> Option<Error> {
        self.shared.overrun()
    }

    /// The bytes in use, garbage included.
    pub fn memory(&self) -> usize {
        self.shared.arena.borrow().used()
    }

    /// A checkpoint that is taken during a job holds nothing, and [`Self::roll_back`] refuses it.
    pub fn checkpoint(&self) -> Checkpoint {
        if self.is_running.get() {
            return Checkpoint(None);
        }
        let shared = &self.shared;
        let mut latest = self.latest.borrow_mut();
        if shared.has_changed.replace(false) {
            let earlier = latest.as_ref().map(|saved| &saved.heap);
            // SAFETY: neither Luau nor the alarm's thread is using the arena.
            let copy = || unsafe { shared.arena.borrow().snapshot(earlier) };
            *latest = Some(Rc::new(SavedVm {
                owner: Rc::downgrade(shared),
                heap: shared.alarm.while_paused(copy),
                slots: shared.refs.0.borrow().clone(),
                status: shared.status.borrow().clone(),
            }));
        }
        Checkpoint(latest.clone())
    }

    /// Goes to any checkpoint of this state, as often as is wanted. A key that the state did
    /// not have then reads as nil.
    pub fn roll_back(&self, checkpoint: &Checkpoint) -> Result<(), Error> {
        let shared = &self.shared;
        let is_in_use = self.is_running.get() || shared.heap_views.get() > 0;
        let Some(saved) = checkpoint.0.as_ref().filter(|_| !is_in_use) else {
            return Err(Error::new(
                None,
                "a running Lua state cannot be saved or restored",
            ));
        };
        if saved.owner.as_ptr() != Rc::as_ptr(shared) {
            return Err(Error::new(None, "the checkpoint is of another Lua state"));
        }
        let latest = self.latest.replace(Some(saved.clone()));
        let now = latest.filter(|_| !shared.has_changed.get());
        let now = now.as_ref().map(|latest| &latest.heap);
        // SAFETY: both snapshots are of this arena between calls, and nothing is using the arena.
        let copy = || unsafe { shared.arena.borrow_mut().restore(&saved.heap, now) };
        shared.alarm.while_paused(copy);
        shared.has_changed.set(false);
        shared.refs.0.replace(saved.slots.clone());
        shared.status.replace(saved.status.clone());
        // Time is no part of the state, and what a tick had used must not be charged twice.
        self.renew_budget();
        Ok(())
    }
}

impl Checkpoint {
    /// The memory that it holds and does not share with `other`.
    pub fn bytes_apart_from(&self, other: Option<&Self>) -> usize {
        let other = other.and_then(|other| other.0.as_deref());
        match (self.0.as_deref(), other) {
            (Some(own), Some(other)) if std::ptr::eq(own, other) => 0,
            (Some(own), _) => own.heap.bytes_apart_from(other.map(|other| &other.heap)),
            (None, _) => 0,
        }
    }
}

unsafe extern "C-unwind" fn run_job(state: *mut ffi::lua_State) -> i32 {
    // SAFETY: only `Vm::run` calls this, in a protected call, with the error handler and then a pointer
    // to its job. The handler stays at index 1.
    unsafe {
        let job = ffi::lua_tolightuserdata(state, 2).cast::<Job>();
        ffi::lua_settop(state, 1);
        let lua = Lua::new(state);
        called_by_luau(lua.shared(), || (*job)(lua));
    }
    0
}
