//! The mods' Lua states beside the model that they work on, and calls into them.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use super::failure::{self, Failure};
use super::types::{self, Type};
use crate::level::Id;
use crate::luau::{Allowance, Checkpoint, Error, Lua, Vm};
use crate::script::model::Model;
use crate::script::model::ids::ModId;
use crate::script::model::value::{Callback, Value};

#[derive(Default)]
pub struct Runtime {
    pub model: Rc<RefCell<Model>>,
    /// By the mod's id. One that is not loaded has none.
    pub vms: Vec<Option<Vm>>,
}

/// The model and every Lua state at one moment.
pub struct Snapshot {
    model: Model,
    checkpoints: Vec<Option<Checkpoint>>,
}

impl Runtime {
    /// It must be let go before any Lua code runs.
    pub fn model(&self) -> Ref<'_, Model> {
        self.model.borrow()
    }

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

    /// Calls a callback, and reads as many results as there are `returns`. `what` names it in errors.
    pub fn call<const N: usize>(
        &self,
        callback: &Callback,
        what: &str,
        arguments: &[Value],
        returns: [&[Type]; N],
    ) -> Option<[Value; N]> {
        self.enter(callback.owner, |lua| {
            self.call_within(lua, callback, what, arguments, returns)
        })?
    }

    /// The same, from a job that has entered the callback's mod.
    pub fn call_within<const N: usize>(
        &self,
        lua: Lua,
        callback: &Callback,
        what: &str,
        arguments: &[Value],
        returns: [&[Type]; N],
    ) -> Option<[Value; N]> {
        let push = || {
            arguments
                .iter()
                .for_each(|argument| types::push(lua, argument))
        };
        self.call_pushing(lua, callback, what, push, returns)
    }

    /// The same again, with arguments that `push` puts on the stack.
    pub fn call_pushing<const N: usize>(
        &self,
        lua: Lua,
        callback: &Callback,
        what: &str,
        push: impl FnOnce(),
        returns: [&[Type]; N],
    ) -> Option<[Value; N]> {
        if self.model().mods.is_off(callback) {
            return None;
        }
        let made = self.model().things.newborn.len();
        let top = lua.top();
        let function = callback.key();
        lua.push_key(function);
        push();
        let called = lua.try_call(lua.top() - top - 1, N as i32);
        let results = called.and_then(|()| read_results(lua, top + 1, what, returns));
        lua.truncate(top);
        let report = |error| {
            let failure = Failure {
                function,
                error,
                made,
            };
            failure::fail(
                lua,
                &mut self.model_mut(),
                Some(callback.clone()),
                failure,
                what,
            );
        };
        results.map_err(report).ok()
    }

    pub fn snapshot(&self) -> Snapshot {
        let checkpoints = self.vms.iter().map(|vm| vm.as_ref().map(Vm::checkpoint));
        Snapshot {
            model: self.model().clone(),
            checkpoints: checkpoints.collect(),
        }
    }

    /// # Panics
    /// If the snapshot is of other Lua states.
    pub fn restore(&self, snapshot: &Snapshot) {
        self.model_mut().clone_from(&snapshot.model);
        for (vm, checkpoint) in self.vms.iter().zip(&snapshot.checkpoints) {
            if let Some((vm, checkpoint)) = vm.as_ref().zip(checkpoint.as_ref()) {
                vm.roll_back(checkpoint)
                    .expect("no mod is loaded between a snapshot and its use");
            }
        }
    }
}

fn read_results<const N: usize>(
    lua: Lua,
    first: i32,
    what: &str,
    returns: [&[Type]; N],
) -> Result<[Value; N], Error> {
    let mut results = [const { Value::Nil }; N];
    for ((result, types), index) in results.iter_mut().zip(returns).zip(first..) {
        let wrong = |cause| Error::new(None, format!("what {what} returns {cause}"));
        *result = types::read(lua, index, types).map_err(wrong)?;
    }
    Ok(results)
}
