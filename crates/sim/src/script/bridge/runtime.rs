//! The mods' Lua states beside the model that they work on, and calls into them.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use super::types::Type;
use super::{calls, failure};
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::value::{Callback, Value};
use teacup_luau::{Allowance, Checkpoint, Lua, Vm};
use teacup_world::level::Id;

#[derive(Default)]
pub struct Runtime {
    pub model: Rc<RefCell<Model>>,
    /// By the mod's id. One that is not loaded has none.
    pub vms: Vec<Option<Vm>>,
}

/// The model and every Lua state at one moment.
pub struct ScriptSnapshot {
    model: Model,
    checkpoints: Vec<Option<Checkpoint>>,
}

impl Runtime {
    /// It must be let go before any Lua code runs.
    #[inline]
    pub fn model(&self) -> Ref<'_, Model> {
        self.model.borrow()
    }

    #[inline]
    pub fn model_mut(&self) -> RefMut<'_, Model> {
        self.model.borrow_mut()
    }

    pub fn loaded(&self) -> impl Iterator<Item = (ModId, &Vm)> {
        let vms = self.vms.iter().enumerate();
        vms.filter_map(|(mod_id, vm)| Some((mod_id, vm.as_ref()?)))
    }

    /// Runs a job on a mod's time, unless the mod is stopped.
    pub fn enter<T>(&self, mod_id: ModId, job: impl FnOnce(Lua) -> T) -> Option<T> {
        let vm = self.vms[mod_id].as_ref()?;
        if self.model().mods[mod_id].problems.is_stopped {
            return None;
        }
        self.model_mut().mods[mod_id].states.is_stale = true;
        let result = vm.enter(Allowance::Tick, job);
        if let Some(error) = vm.overrun().or_else(|| result.as_ref().err().cloned()) {
            failure::stop(&mut self.model_mut(), mod_id, error);
        }
        result.ok()
    }

    /// Enters each mod once for each run of its things.
    pub fn for_each(&self, things: &[(Id, ModId)], mut visit: impl FnMut(Lua, Id)) {
        for run in things.chunk_by(|a, b| a.1 == b.1) {
            self.enter(run[0].1, |lua| {
                run.iter().for_each(|&(id, _)| visit(lua, id))
            });
        }
    }

    /// The same for a look of the host's own, which has a load's allowance and is not counted in the tick's.
    pub fn for_each_as_host(&self, things: &[(Id, ModId)], mut visit: impl FnMut(Lua, Id)) {
        for run in things.chunk_by(|a, b| a.1 == b.1) {
            if let Some(vm) = &self.vms[run[0].1] {
                // A limit that is passed here stops the mod at its next callback.
                let _ = vm.enter(Allowance::Load, |lua| {
                    run.iter().for_each(|&(id, _)| visit(lua, id))
                });
            }
        }
    }

    /// Calls a callback, and reads as many results as there are `returns`. `what` names it in errors.
    pub fn call<const N: usize>(
        &self,
        callback: &Callback,
        what: &str,
        arguments: &[Value],
        returns: [&[Type]; N],
    ) -> Option<[Value; N]> {
        self.enter(callback.owner, |lua| {
            calls::call(lua, callback, what, arguments, returns)
        })?
    }

    pub fn snapshot(&self) -> ScriptSnapshot {
        let checkpoints = self.vms.iter().map(|vm| vm.as_ref().map(Vm::checkpoint));
        ScriptSnapshot {
            model: self.model().clone(),
            checkpoints: checkpoints.collect(),
        }
    }

    /// # Panics
    /// If the snapshot is of other Lua states.
    pub fn restore(&self, snapshot: &ScriptSnapshot) {
        self.model_mut().clone_from(&snapshot.model);
        for (vm, checkpoint) in self.vms.iter().zip(&snapshot.checkpoints) {
            if let Some((vm, checkpoint)) = vm.as_ref().zip(checkpoint.as_ref()) {
                vm.roll_back(checkpoint)
                    .expect("no mod is loaded between a snapshot and its use");
            }
        }
    }
}
