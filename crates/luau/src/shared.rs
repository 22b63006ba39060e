//! The Rust side of a state, which Luau's callbacks reach through a pointer.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use super::arena::Arena;
use super::budget::TimeBudget;
use super::collector::Collector;
use super::error::{Error, Mistake};
use super::refs::Refs;
use super::system::Alarm;

pub(super) struct Shared {
    pub context: Rc<dyn Any>,
    pub context_type: TypeId,
    /// Files that begin with this are a library's, whose mistakes belong to the line that called it.
    pub library_prefix: &'static str,
    /// It points into the arena, so it is dropped first.
    pub alarm: Alarm,
    pub arena: RefCell<Arena>,
    pub loan: RefCell<Loan>,
    /// Whether the arena may differ from the checkpoint that was last taken or restored.
    pub has_changed: Cell<bool>,
    /// How many views of the heap there are. The collector waits until there is none.
    pub heap_views: Cell<usize>,
    pub refs: Refs,
    /// The address of the table that holds the kept values.
    pub registry: Cell<usize>,
    pub status: RefCell<VmStatus>,
    /// Set when the arena has grown, so that the next interrupt steps the collector.
    pub has_grown: Cell<bool>,
    /// The last mistake that a native function raised. Lua carries only its text to the handler.
    pub raised: Cell<Option<Mistake>>,
    /// What the error handler made of the error that is being caught.
    pub caught: Cell<Option<Box<Error>>>,
}

/// What the host has lent to the running job.
#[derive(Default)]
pub(super) struct Loan(pub Option<(TypeId, *mut ())>);

impl Loan {
    #[inline]
    pub fn of<T: Any>(&self) -> *mut T {
        match self.0 {
            Some((kind, value)) if kind == TypeId::of::<T>() => value.cast(),
            _ => panic!("nothing of that type has been lent"),
        }
    }
}

/// What a checkpoint holds beside the arena and the references.
#[derive(Clone, Default)]
pub(super) struct VmStatus {
    pub budget: TimeBudget,
    pub collector: Collector,
    /// The error with which an interrupt stopped the script.
    pub overrun: Option<Error>,
    /// The names of the scripts, by which a place at the start of a message is recognised.
    pub files: Rc<BTreeSet<Arc<str>>>,
    /// The one of those that was last asked for. A loop that makes things asks for it each time.
    pub last_file: Option<Arc<str>>,
    /// Set once a script may have replaced a built-in function, which Luau must then look up each time.
    pub looks_up_built_ins: bool,
    /// Whether `next` has kept a place in some table during this job.
    pub has_cursors: bool,
}

impl Shared {
    /// Which limit has been passed, if any.
    pub fn overrun_cause(&self) -> Option<&'static str> {
        let of_memory = self.arena.borrow().complaint();
        of_memory.or_else(|| self.status.borrow().budget.cause())
    }

    pub fn overrun(&self) -> Option<Error> {
        let cause = self.overrun_cause()?;
        let placed = self.status.borrow().overrun.clone();
        placed.or_else(|| Some(Error::new(None, cause)))
    }

    /// The one copy of a script's name.
    pub fn file_name(&self, file: &[u8]) -> Arc<str> {
        let status = &mut *self.status.borrow_mut();
        if let Some(last) = status
            .last_file
            .as_ref()
            .filter(|last| last.as_bytes() == file)
        {
            return last.clone();
        }
        let file = String::from_utf8_lossy(file);
        let name = status.files.get(&*file).cloned().unwrap_or_else(|| {
            let name = Arc::<str>::from(file);
            Rc::make_mut(&mut status.files).insert(name.clone());
            name
        });
        status.last_file.insert(name).clone()
    }
}
